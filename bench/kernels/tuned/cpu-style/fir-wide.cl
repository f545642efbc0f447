/* A FIR filter written for CPUs: a work-item filters a long block, eight outputs at a time. */
kernel void fir(global const float *in, global const float *taps, global float *out, int tap_count, int block)
{
    int_id start = get_global_id(0) * block;
    for (int_id i = start; i < start + block; i += 8) {
        float8 sum = 0.0f;
        for (int t = 0; t < tap_count; t++)
            sum += taps[t] * vload8(0, in + i + t);
        vstore8(sum, 0, out + i);
    }
}
