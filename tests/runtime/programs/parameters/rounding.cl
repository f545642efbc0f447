/* Source has constants here, whose products are rounded before they join a sum. */
kernel void answer(global ulong *out)
{
    size_t i = get_global_id(0);
    float x = i * 0.37f, w = F;
    out[8 * i + 1] = as_uint(F * 3.3f + x);
    out[8 * i + 2] = as_uint(w * w - x);
    out[8 * i + 3] = as_uint(x * F + 1.1f);
    out[8 * i + 4] = as_uint(x / F);
    out[8 * i + 5] = as_uint(x * (F * F - 0.49f));
    out[8 * i + 6] = as_uint(x * sqrt(F));
}
