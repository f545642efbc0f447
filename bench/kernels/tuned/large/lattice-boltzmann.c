/* A duct with a ball in it. */
#include "kernels/as_c.h"

#include "lattice-boltzmann.cl"

enum { NX = 128, NY = 40, NZ = 40, CELLS = NX * NY * NZ };

static uchar kind_at(int x, int y, int z)
{
    int dx = x - NX / 4, dy = y - NY / 2, dz = z - NZ / 2;
    if (y == 0 || y == NY - 1 || z == 0 || z == NZ - 1 || dx * dx + dy * dy + dz * dz < 64)
        return WALL;
    return x == 0 ? INLET : x == NX - 1 ? OUTLET : FLUID;
}

void describe_lattice_boltzmann(struct workload *w)
{
    const float viscosity = 0.01f, speed = 0.08f, force_x = 1e-3f, force_z = -2e-3f;
    float *from = random_floats(w, DIRECTIONS * CELLS, 0.9f, 1.1f), *to = new_array(w, DIRECTIONS * CELLS, sizeof *to);
    float *flow = new_array(w, 4 * CELLS, sizeof *flow);
    uchar *kinds = new_array(w, CELLS, 1);
    for (int i = 0; i < DIRECTIONS * CELLS; i++)
        from[i] *= weight_of(i / CELLS);
    for (int i = 0; i < CELLS; i++)
        kinds[i] = kind_at(i % NX, i / NX % NY, i / NX / NY);
    const struct range range = range_2d(NX, NY * NZ, 64, 1);
    LAUNCH(w, "stream_and_collide", range, ARRAY(from), ARRAY(to), ARRAY(kinds), ARRAY(flow), INT(NX), INT(NY), INT(NZ),
           FLOAT(viscosity), FLOAT(speed), FLOAT(force_x), FLOAT(force_z));
    FOR_EACH_ITEM (range)
        stream_and_collide(from, to, kinds, flow, NX, NY, NZ, viscosity, speed, force_x, force_z);
    check(w, to, CHECK_FLOATS, 1e-5);
    check(w, flow, CHECK_FLOATS, 1e-5);
}
