/* A frame whose content has moved since the one before it. */
#include "kernels/as_c.h"

#include "block-encoder.cl"

void describe_block_encoder(struct workload *w)
{
    enum { WIDTH = 1024, HEIGHT = 576, BLOCKS = WIDTH * HEIGHT / AREA };
    uchar *pixels = new_picture(w, WIDTH, HEIGHT, 1), *previous = new_array(w, WIDTH * HEIGHT, 1);
    ushort *reciprocals = new_array(w, AREA, sizeof *reciprocals);
    uint *words = new_array(w, BLOCKS * WORDS_PER_BLOCK, sizeof *words);
    int *sizes = new_array(w, BLOCKS, sizeof *sizes);
    const frame current = {pixels, WIDTH, HEIGHT};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            previous[y * WIDTH + x] = pixel_at(&current, x + x / 200 - 2, y + y / 200 - 1) ^ next_random(w) % 8;
    for (int i = 0; i < AREA; i++)
        reciprocals[i] = 65536 / (48 + 12 * (i / SIDE + i % SIDE));
    const struct range range = range_2d(WIDTH / SIDE, HEIGHT / SIDE, 8, 8);
    LAUNCH(w, "encode_blocks", range, ARRAY(pixels), ARRAY(previous), ARRAY(reciprocals), ARRAY(words), ARRAY(sizes),
           INT(WIDTH), INT(HEIGHT));
    FOR_EACH_ITEM (range)
        encode_blocks(pixels, previous, reciprocals, words, sizes, WIDTH, HEIGHT);
    check(w, words, CHECK_INTS, 0);
    check(w, sizes, CHECK_INTS, 0);
}
