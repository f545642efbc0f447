/* Divides by parameters, and by the same values after a trip through memory. The others of `out` stay 0 if the results
 * agree, so each work-item's own word serves as a zero that no compiler knows. */
#ifdef ONLY_PARAMETERS
#define CHECK(dividend, divisor) (wrong += (dividend) / (divisor) + (dividend) % (divisor))
#define WRAP CHECK
#else
#define WRAP(sum, divisor) (wrong |= ((sum) % (divisor)) ^ ((sum) % ((divisor) + zero)))
#define CHECK(dividend, divisor)                                                   \
    (wrong |= ((dividend) / (divisor)) ^ ((dividend) / ((divisor) + zero)), \
     wrong |= ((dividend) % (divisor)) ^ ((dividend) % ((divisor) + zero)))
#endif

kernel void answer(global ulong *out)
{
    uint id = get_global_id(0);
    int zero = out[id + 1];
    ulong wrong = 0, x = id * 0x9E3779B97F4A7C15ul;
    x = id % 4 == 0 ? x : id % 4 == 1 ? x >> id % 64 : id % 4 == 2 ? UL * (id / 16) - id / 4 % 2 : (1ul << id / 8) - id / 4 % 2;
    CHECK(id, U);
    CHECK((uint)x, U * 3u + 1u);
    CHECK((int)x, I);
    barrier(CLK_GLOBAL_MEM_FENCE);
    CHECK((uint)x, U);
    CHECK((int)x - 1, I);
    CHECK(x, UL);
    CHECK((long)x, L);
    WRAP(id + 1, U);
    WRAP(id % 3 + U - 1, U);
    WRAP((uint)get_group_id(0) + 1, U);
    WRAP(x + UL, UL);
    CHECK((uchar)x, (uchar)U);
    CHECK(get_group_id(0) * 0x123456789ABCDEFul, UL);
    CHECK((int)get_group_id(0) * -12345, I);
    uint4 lanes = (uint4)(x, x >> 32, id, ~id), divisors = (uint4)(U, I, 7, U + 1);
#ifndef ONLY_PARAMETERS
    wrong |= any(lanes / divisors != lanes / (divisors + zero));
#else
    wrong |= any(lanes / divisors > 5);
#endif
    out[id + 1] = wrong;
    if (id == 0)
        out[0] = I;
}
