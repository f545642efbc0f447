/* A mosaic of a picture, with some of its highlights near the sensor's limit. */
#include "kernels/as_c.h"

#include "raw-develop.cl"

void describe_raw_develop(struct workload *w)
{
    enum { WIDTH = 750, HEIGHT = 500 };
    const uchar *scene = new_picture(w, WIDTH, HEIGHT, 3);
    ushort *values = new_array(w, WIDTH * HEIGHT, sizeof *values);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int level = scene[3 * i + i % WIDTH % 2 + i / WIDTH % 2];
        values[i] = (ushort)(BLACK_LEVEL + level * level / 4.0f);
    }
    recipe *settings = new_array(w, 1, sizeof *settings);
    *settings = (recipe){
        .balance = {1.3f, 1, 1.1f},
        .camera_to_rgb = {1.5f, -0.4f, -0.1f, -0.2f, 1.4f, -0.2f, 0, -0.4f, 1.4f},
        .band_chroma = {1, 1.1f, 0.9f, 1, 1.2f, 1.1f, 1, 0.95f},
        .exposure = 0.5f,
        .vignetting = 0.3f,
        .vibrance = 0.2f,
        .contrast = 1.5f,
        .hue_shift = 0.1f,
        .shadows = 0.4f,
        .tone_mode = TONE_SIGMOID,
    };
    float *curve = random_floats(w, CURVE_SIZE, 0, 1);
    uchar *pixels = new_array(w, WIDTH * HEIGHT, 4);
    const struct range range = range_2d(WIDTH, HEIGHT, 16, 16);
    LAUNCH(w, "develop", range, ARRAY(values), ARRAY(settings), ARRAY(curve), ARRAY(pixels), INT(WIDTH), INT(HEIGHT));
    FOR_EACH_ITEM (range)
        develop(values, settings, curve, pixels, WIDTH, HEIGHT);
    check(w, pixels, CHECK_BYTES, 1);
}
