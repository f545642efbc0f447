/* Two work-items count at once, each in its own table. */
// after try-lockstep for x86-64-v3, in in_step:
//   2 = lshr i32 .*, 28
kernel void count_in_table(global const uint *keys, global uint *out, int length)
{
    uint counts[16] = {0};
    for (int i = 0; i < length; i++)
        counts[keys[get_global_id(0) * length + i] >> 28]++;
    out[get_global_id(0)] = counts[length & 15];
}
