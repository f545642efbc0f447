/* The row ends at the bound, so that work-items beyond it are never visited. */
// after add-loops for x86-64-v3, in row_bound:
//   1 llvm.smax.i32
kernel void first_few(global float *values, int count)
{
    if ((int)get_local_id(0) < count)
        values[get_global_id(0)] *= 2;
}

/* A lone work-item's loop takes eight turns at a time, and then adds their terms one by one. */
// after widen-turns for x86-64-v3, in distances.turns:
//   + llvm.sqrt.v8f32
//   0 phi float
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void distances(global float4 *points, int count)
{
    float sum = 0;
    for (int i = 1; i < count; i++)
        sum += 1 / sqrt(dot(points[i], points[i]));
    points[0].x = sum;
}

/* Four work-items go through their chunks in step, so four sums are in flight. */
// after try-lockstep for x86-64-v3, in in_step:
//   4 call .*fma.*v8f32
kernel void filter_chunks(global const float *in, global float *out, int length, int tap_count)
{
    int start = get_global_id(0) * length;
    for (int at = start; at < start + length; at += 8) {
        float8 sum = 0;
        for (int tap = 0; tap < tap_count; tap++)
            sum = fma(vload8(0, in + at + tap), in[tap], sum);
        vstore8(sum, 0, out + at);
    }
}
