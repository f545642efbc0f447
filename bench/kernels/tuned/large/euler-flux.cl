/* One finite-volume step of the two-dimensional Euler equations: limited slopes, a choice of Riemann solvers, walls
 * above and below, open ends, and gravity. Each conserved quantity has a plane of its own. */
#define HEAT_RATIO 1.4f
#define LEAST_DENSITY 1e-6f
#define LEAST_PRESSURE 1e-6f

enum limiter { MINMOD, VAN_LEER, CENTRAL };
enum solver { RUSANOV, HLL, HLLC };

typedef struct {
    float mass, momentum_x, momentum_y, energy;
} conserved;

typedef struct {
    float density, u, v, pressure;
} primitive;

typedef struct {
    global const float *cells;
    int width, height, limiter, solver;
} domain;

static conserved combine(conserved a, float a_share, conserved b, float b_share)
{
    conserved sum;
    sum.mass = a_share * a.mass + b_share * b.mass;
    sum.momentum_x = a_share * a.momentum_x + b_share * b.momentum_x;
    sum.momentum_y = a_share * a.momentum_y + b_share * b.momentum_y;
    sum.energy = a_share * a.energy + b_share * b.energy;
    return sum;
}

static primitive to_primitive(conserved c)
{
    primitive p;
    p.density = fmax(c.mass, LEAST_DENSITY);
    p.u = c.momentum_x / p.density;
    p.v = c.momentum_y / p.density;
    p.pressure = fmax((HEAT_RATIO - 1) * (c.energy - 0.5f * p.density * (p.u * p.u + p.v * p.v)), LEAST_PRESSURE);
    return p;
}

static conserved to_conserved(primitive p)
{
    conserved c;
    c.mass = p.density;
    c.momentum_x = p.density * p.u;
    c.momentum_y = p.density * p.v;
    c.energy = p.pressure / (HEAT_RATIO - 1) + 0.5f * p.density * (p.u * p.u + p.v * p.v);
    return c;
}

static float sound_speed(primitive p)
{
    return sqrt(HEAT_RATIO * p.pressure / p.density);
}

static conserved load_cell(const domain *d, int_id x, int_id y)
{
    bool is_mirrored = y < 0 || y >= d->height;
    if (is_mirrored)
        y = y < 0 ? -1 - y : 2 * d->height - 1 - y;
    x = x < 0 ? 0 : x >= d->width ? d->width - 1 : x;
    int_id cell = y * d->width + x, plane = d->width * d->height;
    conserved c = {d->cells[cell], d->cells[plane + cell], d->cells[2 * plane + cell], d->cells[3 * plane + cell]};
    if (is_mirrored)
        c.momentum_y = -c.momentum_y;
    return c;
}

static float limited_slope(float before, float centre, float after, int limiter)
{
    float left = centre - before, right = after - centre;
    if (left * right <= 0)
        return 0;
    float smaller = fmin(fabs(left), fabs(right));
    switch (limiter) {
    case MINMOD:
        return copysign(smaller, left);
    case VAN_LEER:
        return 2 * left * right / (left + right);
    default:
        return copysign(fmin(2 * smaller, 0.5f * fabs(left + right)), left);
    }
}

/* The middle cell's state at one of its faces: `side` is a half, or minus a half. */
static primitive at_face(const primitive *p, float side, int limiter)
{
    primitive face = p[1];
    face.density += side * limited_slope(p[0].density, p[1].density, p[2].density, limiter);
    face.u += side * limited_slope(p[0].u, p[1].u, p[2].u, limiter);
    face.v += side * limited_slope(p[0].v, p[1].v, p[2].v, limiter);
    face.pressure += side * limited_slope(p[0].pressure, p[1].pressure, p[2].pressure, limiter);
    if (face.density < LEAST_DENSITY || face.pressure < LEAST_PRESSURE)
        return p[1];
    return face;
}

static conserved physical_flux(primitive p)
{
    conserved c = to_conserved(p), flux;
    flux.mass = c.momentum_x;
    flux.momentum_x = c.momentum_x * p.u + p.pressure;
    flux.momentum_y = c.momentum_y * p.u;
    flux.energy = (c.energy + p.pressure) * p.u;
    return flux;
}

/* A shock outruns sound, by a factor that depends on the pressure behind it. */
static float wave_factor(float middle_pressure, float pressure)
{
    if (middle_pressure <= pressure)
        return 1;
    return sqrt(1 + (HEAT_RATIO + 1) / (2 * HEAT_RATIO) * (middle_pressure / pressure - 1));
}

static void estimate_waves(primitive left, primitive right, float *slowest, float *fastest)
{
    float left_sound = sound_speed(left), right_sound = sound_speed(right);
    float impedance = 0.25f * (left.density + right.density) * (left_sound + right_sound);
    float middle_pressure = fmax(0.5f * (left.pressure + right.pressure - (right.u - left.u) * impedance), 0.0f);
    *slowest = left.u - left_sound * wave_factor(middle_pressure, left.pressure);
    *fastest = right.u + right_sound * wave_factor(middle_pressure, right.pressure);
}

static conserved star_flux(primitive p, float wave, float contact)
{
    conserved c = to_conserved(p), star;
    star.mass = p.density * (wave - p.u) / (wave - contact);
    star.momentum_x = star.mass * contact;
    star.momentum_y = star.mass * p.v;
    star.energy =
        star.mass * (c.energy / p.density + (contact - p.u) * (contact + p.pressure / (p.density * (wave - p.u))));
    return combine(physical_flux(p), 1, combine(star, 1, c, -1), wave);
}

static conserved solve_riemann(primitive left, primitive right, int solver)
{
    float slowest, fastest;
    estimate_waves(left, right, &slowest, &fastest);
    if (solver == RUSANOV) {
        fastest = fmax(fabs(slowest), fabs(fastest));
        slowest = -fastest;
    }
    if (slowest >= 0)
        return physical_flux(left);
    if (fastest <= 0)
        return physical_flux(right);

    if (solver != HLLC) {
        float spread = fastest - slowest;
        conserved mean = combine(physical_flux(left), fastest / spread, physical_flux(right), -slowest / spread);
        conserved jump = combine(to_conserved(right), 1, to_conserved(left), -1);
        return combine(mean, 1, jump, slowest * fastest / spread);
    }
    float left_mass = left.density * (slowest - left.u), right_mass = right.density * (fastest - right.u);
    float contact =
        (right.pressure - left.pressure + left_mass * left.u - right_mass * right.u) / (left_mass - right_mass);
    return contact >= 0 ? star_flux(left, slowest, contact) : star_flux(right, fastest, contact);
}

/* What flows into the middle one of five cells in a line, less what flows out. */
static conserved net_inflow(const primitive *line, const domain *d)
{
    conserved in = solve_riemann(at_face(line, 0.5f, d->limiter), at_face(line + 1, -0.5f, d->limiter), d->solver);
    conserved out = solve_riemann(at_face(line + 1, 0.5f, d->limiter), at_face(line + 2, -0.5f, d->limiter), d->solver);
    return combine(in, 1, out, -1);
}

static conserved swap_axes(conserved c)
{
    conserved swapped = {c.mass, c.momentum_y, c.momentum_x, c.energy};
    return swapped;
}

kernel void advance(global const float *cells, global float *next, global float *speeds, int width, int height,
                    int limiter, int solver, float time_over_size, float gravity_step)
{
    int_id x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    const domain d = {cells, width, height, limiter, solver};
    primitive row[5], column[5];
    for (int i = 0; i < 5; i++) {
        row[i] = to_primitive(load_cell(&d, x + i - 2, y));
        column[i] = to_primitive(swap_axes(load_cell(&d, x, y + i - 2)));
    }
    conserved old = load_cell(&d, x, y);
    conserved change = combine(net_inflow(row, &d), 1, swap_axes(net_inflow(column, &d)), 1);
    conserved c = combine(old, 1, change, time_over_size);
    c.momentum_y -= gravity_step * old.mass;
    c.energy -= gravity_step * old.momentum_y;

    int_id cell = y * width + x, plane = width * height;
    next[cell] = c.mass;
    next[plane + cell] = c.momentum_x;
    next[2 * plane + cell] = c.momentum_y;
    next[3 * plane + cell] = c.energy;
    primitive p = to_primitive(c);
    speeds[cell] = fmax(fabs(p.u), fabs(p.v)) + sound_speed(p);
}
