/* A blast in a wavy flow, part of which is faster than sound. */
#include "kernels/as_c.h"

#include "euler-flux.cl"

void describe_euler_flux(struct workload *w)
{
    enum { WIDTH = 500, HEIGHT = 400, CELLS = WIDTH * HEIGHT };
    const float time_over_size = 0.1f, gravity_step = 1e-3f;
    float *cells = new_array(w, 4 * CELLS, sizeof *cells), *next = new_array(w, 4 * CELLS, sizeof *next);
    float *speeds = new_array(w, CELLS, sizeof *speeds);
    for (int y = 0, i = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++, i++) {
            const float pressure = (hypot(x - 200.0f, y - 200.0f) < 80 ? 5.0f : 1.0f) * next_float(w, 0.99f, 1.01f);
            const conserved c = to_conserved(
                (primitive){1 + 0.3f * sin(0.05f * (x + y)), 1.4f * sin(0.02f * y), 0.5f * cos(0.03f * x), pressure});
            cells[i] = c.mass;
            cells[CELLS + i] = c.momentum_x;
            cells[2 * CELLS + i] = c.momentum_y;
            cells[3 * CELLS + i] = c.energy;
        }
    }
    const struct range range = range_2d(WIDTH, HEIGHT, 32, 4);
    LAUNCH(w, "advance", range, ARRAY(cells), ARRAY(next), ARRAY(speeds), INT(WIDTH), INT(HEIGHT), INT(CENTRAL),
           INT(HLLC), FLOAT(time_over_size), FLOAT(gravity_step));
    FOR_EACH_ITEM (range)
        advance(cells, next, speeds, WIDTH, HEIGHT, CENTRAL, HLLC, time_over_size, gravity_step);
    check(w, next, CHECK_FLOATS, 1e-4);
    check(w, speeds, CHECK_FLOATS, 1e-4);
}
