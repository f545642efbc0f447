/* One step of a D3Q19 lattice-Boltzmann flow: streaming, boundaries, a body force, Smagorinsky's eddy viscosity and a
 * collision with two relaxation times. Each direction has an array of its own, and opposite ones are neighbours. */
#define DIRECTIONS 19
#define WEIGHT_REST (1.0f / 3)
#define WEIGHT_FACE (1.0f / 18)
#define WEIGHT_EDGE (1.0f / 36)
#define SMAGORINSKY 0.17f
#define MAGIC_PARAMETER 0.1875f
#define SPEED_LIMIT 0.57735f

enum cell_kind { FLUID, WALL, INLET, OUTLET };

typedef struct {
    int nx, ny, nz;
} lattice;

typedef struct {
    float density, x, y, z;
} moments;

constant int offset_x[DIRECTIONS] = {0, 1, -1, 0, 0, 0, 0, 1, -1, 1, -1, 0, 0, 1, -1, 1, -1, 0, 0};
constant int offset_y[DIRECTIONS] = {0, 0, 0, 1, -1, 0, 0, 1, -1, 0, 0, 1, -1, -1, 1, 0, 0, 1, -1};
constant int offset_z[DIRECTIONS] = {0, 0, 0, 0, 0, 1, -1, 0, 0, 1, -1, 1, -1, 0, 0, -1, 1, -1, 1};

static float weight_of(int direction)
{
    return direction == 0 ? WEIGHT_REST : direction < 7 ? WEIGHT_FACE : WEIGHT_EDGE;
}

static int opposite_of(int direction)
{
    return direction == 0 ? 0 : direction & 1 ? direction + 1 : direction - 1;
}

/* The cell that each direction arrives from, with the lattice wrapped round. */
static void find_sources(const lattice *size, int_id x, int_id y, int_id z, int_id *sources)
{
    int_id west = x == 0 ? size->nx - 1 : x - 1;
    int_id east = x == size->nx - 1 ? 0 : x + 1;
    int_id row = y * size->nx;
    int_id south = (y + size->ny - 1) % size->ny * size->nx;
    int_id north = (y + 1) % size->ny * size->nx;
    int_id plane = z * size->nx * size->ny;
    int_id below = (z + size->nz - 1) % size->nz * size->nx * size->ny;
    int_id above = (z + 1) % size->nz * size->nx * size->ny;

    sources[0] = x + row + plane;
    sources[1] = west + row + plane;
    sources[2] = east + row + plane;
    sources[3] = x + south + plane;
    sources[4] = x + north + plane;
    sources[5] = x + row + below;
    sources[6] = x + row + above;
    sources[7] = west + south + plane;
    sources[8] = east + north + plane;
    sources[9] = west + row + below;
    sources[10] = east + row + above;
    sources[11] = x + south + below;
    sources[12] = x + north + above;
    sources[13] = west + north + plane;
    sources[14] = east + south + plane;
    sources[15] = west + row + above;
    sources[16] = east + row + below;
    sources[17] = x + south + above;
    sources[18] = x + north + below;
}

/* What would come from a wall is what this cell sent towards it. */
static void stream_in(float *f, global const float *from, global const uchar *kinds, const int_id *sources, int cells)
{
    f[0] = from[sources[0]];
    for (int i = 1; i < DIRECTIONS; i++) {
        if (kinds[sources[i]] == WALL)
            f[i] = from[opposite_of(i) * cells + sources[0]];
        else
            f[i] = from[i * cells + sources[i]];
    }
}

static moments moments_of(const float *f)
{
    moments m;
    m.density = f[0];
    for (int i = 1; i < DIRECTIONS; i++)
        m.density += f[i];
    m.x = (f[1] - f[2] + f[7] - f[8] + f[9] - f[10] + f[13] - f[14] + f[15] - f[16]) / m.density;
    m.y = (f[3] - f[4] + f[7] - f[8] + f[11] - f[12] + f[14] - f[13] + f[17] - f[18]) / m.density;
    m.z = (f[5] - f[6] + f[9] - f[10] + f[11] - f[12] + f[16] - f[15] + f[18] - f[17]) / m.density;
    return m;
}

static void set_pair(float *pair, float weighted_density, float speed, float rest)
{
    float even = rest + 4.5f * speed * speed, odd = 3 * speed;
    pair[0] = weighted_density * (even + odd);
    pair[1] = weighted_density * (even - odd);
}

static void find_equilibrium(float *f, const moments *m)
{
    float rest = 1 - 1.5f * (m->x * m->x + m->y * m->y + m->z * m->z);
    float face = WEIGHT_FACE * m->density, edge = WEIGHT_EDGE * m->density;
    f[0] = WEIGHT_REST * m->density * rest;
    set_pair(f + 1, face, m->x, rest);
    set_pair(f + 3, face, m->y, rest);
    set_pair(f + 5, face, m->z, rest);
    set_pair(f + 7, edge, m->x + m->y, rest);
    set_pair(f + 9, edge, m->x + m->z, rest);
    set_pair(f + 11, edge, m->y + m->z, rest);
    set_pair(f + 13, edge, m->x - m->y, rest);
    set_pair(f + 15, edge, m->x - m->z, rest);
    set_pair(f + 17, edge, m->y - m->z, rest);
}

/* Guo's terms for a force along x and z. */
static void find_forcing(float *terms, const moments *m, float force_x, float force_z)
{
    float work = m->x * force_x + m->z * force_z;
    for (int i = 0; i < DIRECTIONS; i++) {
        float along_force = offset_x[i] * force_x + offset_z[i] * force_z;
        float along_flow = offset_x[i] * m->x + offset_y[i] * m->y + offset_z[i] * m->z;
        terms[i] = weight_of(i) * (3 * (along_force - work) + 9 * along_force * along_flow);
    }
}

static float turbulent_time(const float *f, const float *equilibrium, float density, float laminar_time)
{
    float xx = 0, yy = 0, zz = 0, xy = 0, xz = 0, yz = 0;
    for (int i = 1; i < DIRECTIONS; i++) {
        float excess = f[i] - equilibrium[i];
        float cx = offset_x[i], cy = offset_y[i], cz = offset_z[i];
        xx += cx * cx * excess;
        yy += cy * cy * excess;
        zz += cz * cz * excess;
        xy += cx * cy * excess;
        xz += cx * cz * excess;
        yz += cy * cz * excess;
    }
    float stress = sqrt(2 * (xx * xx + yy * yy + zz * zz + 2 * (xy * xy + xz * xz + yz * yz)));
    float eddy = 18 * SMAGORINSKY * SMAGORINSKY * stress / density;
    return 0.5f * (laminar_time + sqrt(laminar_time * laminar_time + eddy));
}

static void collide(float *f, const float *equilibrium, const float *terms, float relaxation_time)
{
    float even_rate = 1 / relaxation_time;
    float odd_rate = 1 / (MAGIC_PARAMETER / (relaxation_time - 0.5f) + 0.5f);
    f[0] += even_rate * (equilibrium[0] - f[0]) + (1 - 0.5f * even_rate) * terms[0];
    for (int i = 1; i < DIRECTIONS; i += 2) {
        float even = even_rate * (equilibrium[i] + equilibrium[i + 1] - f[i] - f[i + 1]);
        float odd = odd_rate * (equilibrium[i] - equilibrium[i + 1] - f[i] + f[i + 1]);
        even += (1 - 0.5f * even_rate) * (terms[i] + terms[i + 1]);
        odd += (1 - 0.5f * odd_rate) * (terms[i] - terms[i + 1]);
        f[i] += 0.5f * (even + odd);
        f[i + 1] += 0.5f * (even - odd);
    }
}

static moments inflow(const lattice *size, int_id y, int_id z, float peak_speed)
{
    float across = (y + 0.5f) / size->ny, up = (z + 0.5f) / size->nz;
    moments m = {1, 16 * peak_speed * across * (1 - across) * up * (1 - up), 0, 0};
    return m;
}

kernel void stream_and_collide(global const float *from, global float *to, global const uchar *kinds,
                               global float *flow, int nx, int ny, int nz, float viscosity, float peak_speed,
                               float force_x, float force_z)
{
    const lattice size = {nx, ny, nz};
    const int cells = nx * ny * nz;
    int_id x = get_global_id(0), row = get_global_id(1);
    int_id y = row % ny, z = row / ny, cell = row * nx + x;
    uchar kind = kinds[cell];
    if (kind == WALL)
        return;

    int_id sources[DIRECTIONS];
    float f[DIRECTIONS], equilibrium[DIRECTIONS];
    find_sources(&size, x, y, z, sources);
    stream_in(f, from, kinds, sources, cells);
    moments m = moments_of(f);
    if (kind == INLET) {
        m = inflow(&size, y, z, peak_speed);
    } else if (kind == OUTLET) {
        m.density = 1;
    } else {
        m.x = clamp(m.x + 0.5f * force_x / m.density, -SPEED_LIMIT, SPEED_LIMIT);
        m.y = clamp(m.y, -SPEED_LIMIT, SPEED_LIMIT);
        m.z = clamp(m.z + 0.5f * force_z / m.density, -SPEED_LIMIT, SPEED_LIMIT);
    }
    find_equilibrium(equilibrium, &m);

    if (kind == FLUID) {
        float terms[DIRECTIONS];
        find_forcing(terms, &m, force_x, force_z);
        collide(f, equilibrium, terms, turbulent_time(f, equilibrium, m.density, 3 * viscosity + 0.5f));
    }
    for (int i = 0; i < DIRECTIONS; i++)
        to[i * cells + cell] = kind == FLUID ? f[i] : equilibrium[i];
    flow[cell] = m.density;
    flow[cells + cell] = m.x;
    flow[2 * cells + cell] = m.y;
    flow[3 * cells + cell] = m.z;
}
