/* Skin of three layers, under a Gaussian beam. */
#include "kernels/as_c.h"

#include "photon-transport.cl"

void describe_photon_transport(struct workload *w)
{
    enum { N = 4096, PACKETS = 4, LAYERS = 5 };
    static const layer skin[LAYERS] = {
        {.refraction = 1},
        {0, 0.01f, 20, 200, 0.8f, 1.45f},
        {0.01f, 0.12f, 3, 120, 0.85f, 1.4f},
        {0.12f, 0.3f, 5, 40, 0, 1.37f},
        {.refraction = 1},
    };
    layer *layers = memcpy(new_array(w, LAYERS, sizeof *layers), skin, sizeof skin);
    int *absorbed = new_array(w, RINGS * DEPTHS, sizeof *absorbed);
    float *escaped = new_array(w, 3 * N, sizeof *escaped);
    const struct range range = range_1d(N, 64);
    mark_consumed(w, absorbed);
    LAUNCH(w, "transport", range, ARRAY(layers), ARRAY(absorbed), ARRAY(escaped), INT(LAYERS), INT(PACKETS),
           INT(GAUSSIAN_BEAM), FLOAT(0.1f));
    FOR_EACH_ITEM (range)
        transport(layers, absorbed, escaped, LAYERS, PACKETS, GAUSSIAN_BEAM, 0.1f);
    /* Rounding sends a few packets another way, which moves their weight to other cells. */
    check(w, absorbed, CHECK_INTS, FIXED_ONE / 2);
    check(w, escaped, CHECK_FLOATS, 1e-3);
    excuse_share(w, escaped, 0.01);
}
