/* Derives a key from each phrase with PBKDF2-HMAC-SHA1, and gives its check value: a block encrypted with AES-128. */
#define PHRASE_SIZE 32
#define BLOCK_WORDS 16
#define DIGEST_WORDS 5
#define ROUND_KEYS 44

typedef struct {
    uint state[DIGEST_WORDS];
    uint block[BLOCK_WORDS];
    int size;
} sha1_context;

typedef struct {
    sha1_context inner, outer;
} hmac_context;

#define CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define PARITY(x, y, z) ((x) ^ (y) ^ (z))
#define MAJORITY(x, y, z) (((x) & (y)) | ((z) & ((x) ^ (y))))

#define WORD(t) \
    ((t) < 16 ? w[(t) & 15] \
              : (w[(t) & 15] = rotate(w[((t) + 13) & 15] ^ w[((t) + 8) & 15] ^ w[((t) + 2) & 15] ^ w[(t) & 15], 1u)))

#define STEP(f, k, a, b, c, d, e, t) \
    (e) += rotate(a, 5u) + f(b, c, d) + (k) + WORD(t); \
    (b) = rotate(b, 30u)

#define FIVE_STEPS(f, k, t) \
    STEP(f, k, a, b, c, d, e, t); \
    STEP(f, k, e, a, b, c, d, (t) + 1); \
    STEP(f, k, d, e, a, b, c, (t) + 2); \
    STEP(f, k, c, d, e, a, b, (t) + 3); \
    STEP(f, k, b, c, d, e, a, (t) + 4)

static void sha1_transform(uint *state, const uint *block)
{
    uint w[BLOCK_WORDS];
    for (int i = 0; i < BLOCK_WORDS; i++)
        w[i] = block[i];
    uint a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];

    FIVE_STEPS(CHOOSE, 0x5a827999u, 0);
    FIVE_STEPS(CHOOSE, 0x5a827999u, 5);
    FIVE_STEPS(CHOOSE, 0x5a827999u, 10);
    FIVE_STEPS(CHOOSE, 0x5a827999u, 15);
    FIVE_STEPS(PARITY, 0x6ed9eba1u, 20);
    FIVE_STEPS(PARITY, 0x6ed9eba1u, 25);
    FIVE_STEPS(PARITY, 0x6ed9eba1u, 30);
    FIVE_STEPS(PARITY, 0x6ed9eba1u, 35);
    FIVE_STEPS(MAJORITY, 0x8f1bbcdcu, 40);
    FIVE_STEPS(MAJORITY, 0x8f1bbcdcu, 45);
    FIVE_STEPS(MAJORITY, 0x8f1bbcdcu, 50);
    FIVE_STEPS(MAJORITY, 0x8f1bbcdcu, 55);
    FIVE_STEPS(PARITY, 0xca62c1d6u, 60);
    FIVE_STEPS(PARITY, 0xca62c1d6u, 65);
    FIVE_STEPS(PARITY, 0xca62c1d6u, 70);
    FIVE_STEPS(PARITY, 0xca62c1d6u, 75);

    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
    state[4] += e;
}

static void clear_block(uint *block)
{
    for (int i = 0; i < BLOCK_WORDS; i++)
        block[i] = 0;
}

static void sha1_start(sha1_context *context)
{
    context->state[0] = 0x67452301u;
    context->state[1] = 0xefcdab89u;
    context->state[2] = 0x98badcfeu;
    context->state[3] = 0x10325476u;
    context->state[4] = 0xc3d2e1f0u;
    clear_block(context->block);
    context->size = 0;
}

static void sha1_add_byte(sha1_context *context, uint byte)
{
    int position = context->size++ & 63;
    context->block[position / 4] |= byte << (24 - 8 * (position & 3));
    if (position == 63) {
        sha1_transform(context->state, context->block);
        clear_block(context->block);
    }
}

static void sha1_finish(sha1_context *context)
{
    int bits = 8 * context->size;
    sha1_add_byte(context, 0x80);
    if ((context->size & 63) > 56) {
        sha1_transform(context->state, context->block);
        clear_block(context->block);
    }
    context->block[15] = bits;
    sha1_transform(context->state, context->block);
}

static void absorb_key(sha1_context *context, const uint *key, uint pad)
{
    uint block[BLOCK_WORDS];
    for (int i = 0; i < BLOCK_WORDS; i++)
        block[i] = key[i] ^ pad;
    sha1_start(context);
    sha1_transform(context->state, block);
    context->size = 64;
}

static void hmac_start(hmac_context *context, global const uchar *phrase, int size)
{
    uint key[BLOCK_WORDS];
    clear_block(key);
    for (int i = 0; i < size; i++)
        key[i / 4] |= (uint)phrase[i] << (24 - 8 * (i & 3));
    absorb_key(&context->inner, key, 0x36363636u);
    absorb_key(&context->outer, key, 0x5c5c5c5cu);
}

/* Replaces a digest with the hash of the key's block followed by that digest. */
static void hash_digest(const sha1_context *keyed, uint *digest)
{
    uint block[BLOCK_WORDS];
    clear_block(block);
    for (int i = 0; i < DIGEST_WORDS; i++) {
        block[i] = digest[i];
        digest[i] = keyed->state[i];
    }
    block[DIGEST_WORDS] = 0x80000000u;
    block[15] = (64 + 4 * DIGEST_WORDS) * 8;
    sha1_transform(digest, block);
}

static void derive_key(uint *key, const hmac_context *context, global const uchar *salt, int salt_size, int rounds)
{
    sha1_context first = context->inner;
    for (int i = 0; i < salt_size + 4; i++)
        sha1_add_byte(&first, i < salt_size ? salt[i] : i == salt_size + 3);
    sha1_finish(&first);

    uint digest[DIGEST_WORDS];
    for (int i = 0; i < DIGEST_WORDS; i++)
        digest[i] = first.state[i];
    hash_digest(&context->outer, digest);
    for (int i = 0; i < DIGEST_WORDS; i++)
        key[i] = digest[i];
    for (int turn = 1; turn < rounds; turn++) {
        hash_digest(&context->inner, digest);
        hash_digest(&context->outer, digest);
        for (int i = 0; i < DIGEST_WORDS; i++)
            key[i] ^= digest[i];
    }
}

/* An entry of the table holds the S-box's value times 2, 1, 1 and 3. */
static uint substitute(constant uint *table, uint a, uint b, uint c, uint d)
{
    return (table[a >> 24] << 8 & 0xff000000u) | (table[b >> 16 & 255] & 0xff0000u) |
           (table[c >> 8 & 255] & 0xff00u) | (table[d & 255] >> 8 & 0xffu);
}

static uint mix_column(constant uint *table, uint a, uint b, uint c, uint d)
{
    return table[a >> 24] ^ rotate(table[b >> 16 & 255], 24u) ^ rotate(table[c >> 8 & 255], 16u) ^
           rotate(table[d & 255], 8u);
}

static void expand_key(uint *keys, const uint *key, constant uint *table)
{
    uint round_constant = 1;
    for (int i = 0; i < 4; i++)
        keys[i] = key[i];
    for (int i = 4; i < ROUND_KEYS; i += 4) {
        uint last = rotate(keys[i - 1], 8u);
        keys[i] = keys[i - 4] ^ substitute(table, last, last, last, last) ^ round_constant << 24;
        keys[i + 1] = keys[i - 3] ^ keys[i];
        keys[i + 2] = keys[i - 2] ^ keys[i + 1];
        keys[i + 3] = keys[i - 1] ^ keys[i + 2];
        round_constant = round_constant << 1 ^ (round_constant >> 7) * 0x11b;
    }
}

static void encrypt_block(uint *block, const uint *keys, constant uint *table)
{
    uint a = block[0] ^ keys[0], b = block[1] ^ keys[1], c = block[2] ^ keys[2], d = block[3] ^ keys[3];
    for (int i = 4; i < ROUND_KEYS - 4; i += 4) {
        uint next_a = mix_column(table, a, b, c, d) ^ keys[i];
        uint next_b = mix_column(table, b, c, d, a) ^ keys[i + 1];
        uint next_c = mix_column(table, c, d, a, b) ^ keys[i + 2];
        d = mix_column(table, d, a, b, c) ^ keys[i + 3];
        a = next_a;
        b = next_b;
        c = next_c;
    }
    block[0] = substitute(table, a, b, c, d) ^ keys[40];
    block[1] = substitute(table, b, c, d, a) ^ keys[41];
    block[2] = substitute(table, c, d, a, b) ^ keys[42];
    block[3] = substitute(table, d, a, b, c) ^ keys[43];
}

kernel void stretch_keys(global const uchar *phrases, global const int *sizes, global const uchar *salt,
                         constant uint *table, global uint *checks, int salt_size, int rounds)
{
    uint_id id = get_global_id(0);
    hmac_context context;
    hmac_start(&context, phrases + id * PHRASE_SIZE, sizes[id]);
    uint key[DIGEST_WORDS], keys[ROUND_KEYS], block[4] = {0, 0, 0, 0};
    derive_key(key, &context, salt, salt_size, rounds);
    expand_key(keys, key, table);
    for (int turn = 0; turn < rounds; turn++)
        encrypt_block(block, keys, table);
    for (int i = 0; i < 4; i++)
        checks[4 * id + i] = block[i];
}
