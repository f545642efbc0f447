/* Half an hour of satellites in low orbits, with a few in eccentric ones. */
#include "kernels/as_c.h"

#include "orbits.cl"

void describe_orbits(struct workload *w)
{
    enum { N = 2048 };
    const double duration = 1800, tolerance = 1e-5;
    satellite *satellites = new_array(w, N, sizeof *satellites);
    state *states = new_array(w, N, sizeof *states);
    for (satellite *s = satellites; s < satellites + N; s++) {
        s->eccentricity = next_random(w) % 8 ? next_float(w, 0, 0.02f) : next_float(w, 0.1f, 0.7f);
        s->axis = (EARTH_RADIUS + next_float(w, 250, 1800)) / (1 - s->eccentricity);
        s->inclination = next_float(w, 0, 1.8f);
        s->node = next_float(w, 0, TURN);
        s->perigee = next_float(w, 0, TURN);
        s->mean_anomaly = next_float(w, 0, TURN);
        s->area_over_mass = next_float(w, 0.002f, 0.05f);
    }
    const struct range range = range_1d(N, 64);
    LAUNCH(w, "propagate", range, ARRAY(satellites), ARRAY(states), DOUBLE(duration), DOUBLE(tolerance));
    FOR_EACH_ITEM (range)
        propagate(satellites, states, duration, tolerance);
    check(w, states, CHECK_DOUBLES, 1e-8);
}
