/* Every type of parameter but half, each as its own type and in arithmetic. */
#define PUT(index, value) (out[8 * get_global_id(0) + (index)] = (value))

kernel void answer(global ulong *out)
{
    int i = get_global_id(0);
    PUT(0, (B ? C : -C) + UC * 1000 + i);
    PUT(1, S * i + US);
    PUT(2, I - i);
    PUT(3, U + i);
    PUT(4, L ^ i);
    PUT(5, UL - i);
    PUT(6, as_uint(F * i));
    PUT(7, as_ulong(D + i));
}
