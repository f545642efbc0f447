/* Random phrases of different lengths, and the table for AES. */
#include "kernels/as_c.h"

#include "key-stretch.cl"

static uint times_two(uint value)
{
    return value << 1 ^ (value >> 7) * 0x11b;
}

/* The S-box is an affine map of the inverse in GF(2^8), whose elements are the powers of 3. */
static uint *new_table(struct workload *w)
{
    uint *table = new_array(w, 256, sizeof *table), powers[256] = {1}, inverses[256] = {0};
    for (int i = 1; i < 256; i++)
        powers[i] = powers[i - 1] ^ times_two(powers[i - 1]);
    for (int i = 0; i < 255; i++)
        inverses[powers[i]] = powers[255 - i];
    for (int i = 0; i < 256; i++) {
        uint x = inverses[i], spread = x ^ x << 1 ^ x << 2 ^ x << 3 ^ x << 4;
        uint value = (spread ^ spread >> 8 ^ 0x63) & 255;
        table[i] = times_two(value) << 24 | value << 16 | value << 8 | (times_two(value) ^ value);
    }
    return table;
}

void describe_key_stretch(struct workload *w)
{
    enum { N = 2048, SALT_SIZE = 16, ROUNDS = 40 };
    uchar *phrases = (uchar *)random_words(w, N * PHRASE_SIZE / 4), *salt = (uchar *)random_words(w, SALT_SIZE / 4);
    int *sizes = random_ints(w, N, 6, PHRASE_SIZE);
    uint *table = new_table(w), *checks = new_array(w, 4 * N, sizeof *checks);
    const struct range range = range_1d(N, 64);
    LAUNCH(w, "stretch_keys", range, ARRAY(phrases), ARRAY(sizes), ARRAY(salt), ARRAY(table), ARRAY(checks),
           INT(SALT_SIZE), INT(ROUNDS));
    FOR_EACH_ITEM (range)
        stretch_keys(phrases, sizes, salt, table, checks, SALT_SIZE, ROUNDS);
    check(w, checks, CHECK_INTS, 0);
}
