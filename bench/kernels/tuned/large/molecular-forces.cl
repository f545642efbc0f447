/* The force on each atom of chain molecules in a periodic box: bonds, angles and torsions along its chain, and
 * switched Lennard-Jones and screened Coulomb forces from tiles of atoms in local memory. */
#define TILE 64
#define CHAIN 8
#define COULOMB 138.935f
#define BOND_LENGTH 0.153f
#define BOND_STIFFNESS 2000.0f
#define REST_ANGLE 1.95f
#define ANGLE_STIFFNESS 50.0f
#define TORSION_TERMS 3

typedef struct {
    float x, y, z;
} vector;

typedef struct {
    vector position;
    float charge, half_sigma, root_epsilon;
} atom;

typedef struct {
    vector force;
    float energy;
} totals;

typedef struct {
    float box, cutoff, switch_start, screening;
} settings;

constant float torsion_heights[TORSION_TERMS] = {2.9f, -0.57f, 6.6f};
constant float torsion_phases[TORSION_TERMS] = {0, M_PI_F, 0};

static vector make_vector(float x, float y, float z)
{
    vector v = {x, y, z};
    return v;
}

static vector scaled(vector a, float factor)
{
    return make_vector(a.x * factor, a.y * factor, a.z * factor);
}

static vector plus(vector a, vector b)
{
    return make_vector(a.x + b.x, a.y + b.y, a.z + b.z);
}

static float inner(vector a, vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static vector outer(vector a, vector b)
{
    return make_vector(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/* From a to the nearest image of b. */
static vector separation(vector a, vector b, float box)
{
    vector d = make_vector(b.x - a.x, b.y - a.y, b.z - a.z);
    float inverse = 1 / box;
    d.x -= box * floor(d.x * inverse + 0.5f);
    d.y -= box * floor(d.y * inverse + 0.5f);
    d.z -= box * floor(d.z * inverse + 0.5f);
    return d;
}

static vector position_of(global const float4 *positions, int_id i)
{
    float4 p = positions[i];
    return make_vector(p.x, p.y, p.z);
}

static atom load_atom(global const float4 *positions, global const int *types, constant float *table, int_id i)
{
    atom a;
    a.position = position_of(positions, i);
    a.charge = positions[i].w;
    a.half_sigma = table[2 * types[i]];
    a.root_epsilon = table[2 * types[i] + 1];
    return a;
}

/* Neighbours in a chain do not interact, and those three bonds apart do so at half strength. */
static float pair_strength(int_id i, int_id j)
{
    if (i / CHAIN != j / CHAIN)
        return 1;
    int_id bonds = i > j ? i - j : j - i;
    return bonds < 3 ? 0 : bonds == 3 ? 0.5f : 1;
}

static void add_pair(totals *sum, const atom *own, atom other, float strength, const settings *s)
{
    vector d = separation(own->position, other.position, s->box);
    float square = inner(d, d);
    if (square >= s->cutoff * s->cutoff || strength == 0)
        return;
    float inverse = rsqrt(square), r = square * inverse;

    float ratio = (own->half_sigma + other.half_sigma) * inverse;
    float sixth = ratio * ratio * ratio;
    sixth *= sixth;
    float depth = 4 * own->root_epsilon * other.root_epsilon;
    float energy = depth * sixth * (sixth - 1);
    float virial = depth * sixth * (12 * sixth - 6);
    if (r > s->switch_start) {
        float width = s->cutoff - s->switch_start, t = (r - s->switch_start) / width;
        float value = 1 + t * t * t * (-10 + t * (15 - 6 * t));
        float slope = t * t * (-30 + t * (60 - 30 * t)) / width;
        virial = virial * value - energy * slope * r;
        energy *= value;
    }

    float product = COULOMB * own->charge * other.charge * inverse;
    float x = s->screening * r, screened = erfc(x);
    energy += product * screened;
    virial += product * (screened + 1.1283792f * x * exp(-x * x));

    sum->force = plus(sum->force, scaled(d, -strength * virial * inverse * inverse));
    sum->energy += 0.5f * strength * energy;
}

static void add_bond(totals *sum, vector to_other)
{
    float r = sqrt(inner(to_other, to_other)), stretch = r - BOND_LENGTH;
    sum->force = plus(sum->force, scaled(to_other, BOND_STIFFNESS * stretch / r));
    sum->energy += 0.25f * BOND_STIFFNESS * stretch * stretch;
}

/* The arms go out from the middle atom. `role` is this atom's place among the three. */
static void add_angle(totals *sum, vector first, vector second, int role)
{
    vector normal = outer(first, second);
    float area = fmax(sqrt(inner(normal, normal)), 1e-6f);
    float first_square = inner(first, first), second_square = inner(second, second);
    float bend = acos(clamp(inner(first, second) * rsqrt(first_square * second_square), -1.0f, 1.0f)) - REST_ANGLE;
    float torque = ANGLE_STIFFNESS * bend / area;
    vector on_first = scaled(outer(normal, first), torque / first_square);
    vector on_last = scaled(outer(second, normal), torque / second_square);
    sum->force = plus(sum->force, role == 0 ? on_first : role == 2 ? on_last : scaled(plus(on_first, on_last), -1));
    sum->energy += ANGLE_STIFFNESS * bend * bend / 6;
}

static void add_torsion(totals *sum, vector first, vector axis, vector last, int role)
{
    vector near_normal = outer(first, axis), far_normal = outer(axis, last);
    float axis_square = inner(axis, axis), axis_length = sqrt(axis_square);
    float angle = atan2(axis_length * inner(first, far_normal), inner(near_normal, far_normal));
    float slope = 0;
    for (int n = 1; n <= TORSION_TERMS; n++) {
        float phase = n * angle - torsion_phases[n - 1];
        sum->energy += 0.25f * torsion_heights[n - 1] * (1 + cos(phase));
        slope -= n * torsion_heights[n - 1] * sin(phase);
    }
    vector on_first = scaled(near_normal, slope * axis_length / inner(near_normal, near_normal));
    vector on_last = scaled(far_normal, -slope * axis_length / inner(far_normal, far_normal));
    vector shared = plus(scaled(on_first, -inner(first, axis) / axis_square),
                         scaled(on_last, inner(last, axis) / axis_square));
    switch (role) {
    case 0:
        sum->force = plus(sum->force, on_first);
        break;
    case 1:
        sum->force = plus(sum->force, plus(shared, scaled(on_first, -1)));
        break;
    case 2:
        sum->force = plus(sum->force, scaled(plus(shared, on_last), -1));
        break;
    default:
        sum->force = plus(sum->force, on_last);
    }
}

static vector bond_after(global const float4 *positions, int_id i, float box)
{
    return separation(position_of(positions, i), position_of(positions, i + 1), box);
}

static totals bonded_terms(global const float4 *positions, int_id i, float box)
{
    totals sum = {{0, 0, 0}, 0};
    for (int role = 0; role < 4; role++) {
        int start = (int)(i % CHAIN) - role;
        if (start < 0 || start + 1 >= CHAIN)
            continue;
        vector first = bond_after(positions, i - role, box);
        if (role < 2)
            add_bond(&sum, scaled(first, role ? -1 : 1));
        if (start + 2 >= CHAIN)
            continue;
        vector second = bond_after(positions, i - role + 1, box);
        if (role < 3)
            add_angle(&sum, scaled(first, -1), second, role);
        if (start + 3 < CHAIN)
            add_torsion(&sum, first, second, bond_after(positions, i - role + 2, box), role);
    }
    return sum;
}

kernel void compute_forces(global const float4 *positions, global const int *types, constant float *table,
                           global totals *results, local atom *tile, int count, float box, float cutoff,
                           float switch_start, float screening)
{
    const settings s = {box, cutoff, switch_start, screening};
    int_id i = get_global_id(0), lane = get_local_id(0);
    atom own = load_atom(positions, types, table, i);
    totals sum = bonded_terms(positions, i, box);
    for (int start = 0; start < count; start += TILE) {
        tile[lane] = load_atom(positions, types, table, start + lane);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < TILE; j++)
            add_pair(&sum, &own, tile[j], pair_strength(i, start + j), &s);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    results[i] = sum;
}
