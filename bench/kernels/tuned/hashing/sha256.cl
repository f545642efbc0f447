/* One SHA-256 compression for each nonce, which replaces the first word of a block. It keeps one word of the digest. */
#define ROTR(x, n) rotate((x), 32u - (n))

kernel void hash_nonces(constant uint *round_constants, constant uint *state, constant uint *block, global uint *out)
{
    uint_id nonce = get_global_id(0);
    uint w[64];
    for (int t = 0; t < 16; t++)
        w[t] = block[t];
    w[0] = nonce;
    for (int t = 16; t < 64; t++) {
        uint s0 = ROTR(w[t - 15], 7) ^ ROTR(w[t - 15], 18) ^ (w[t - 15] >> 3);
        uint s1 = ROTR(w[t - 2], 17) ^ ROTR(w[t - 2], 19) ^ (w[t - 2] >> 10);
        w[t] = w[t - 16] + s0 + w[t - 7] + s1;
    }
    uint a = state[0], b = state[1], c = state[2], d = state[3], e = state[4], f = state[5], g = state[6], h = state[7];
    for (int t = 0; t < 64; t++) {
        uint t1 = h + (ROTR(e, 6) ^ ROTR(e, 11) ^ ROTR(e, 25)) + bitselect(g, f, e) + round_constants[t] + w[t];
        uint t2 = (ROTR(a, 2) ^ ROTR(a, 13) ^ ROTR(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g;
        g = f;
        f = e;
        e = d + t1;
        d = c;
        c = b;
        b = a;
        a = t1 + t2;
    }
    out[nonce] = state[0] + a;
}
