/* A product of matrices of halves, summed in floats. A work-item has 8 rows of 4 columns. Its sub-group loads a strip
 * of A, an element of each row for each lane, and broadcasts them in turn. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define ROWS 8

kernel void multiply(global const half *a, global const half4 *b, global float4 *c, int columns, int depth)
{
    int_id x = get_global_id(0), y = get_global_id(1) * ROWS;
    int size = get_max_sub_group_size(), lane = get_sub_group_local_id();
    float4 sums[ROWS];
    for (int r = 0; r < ROWS; r++)
        sums[r] = 0.0f;
    for (int start = 0; start < depth; start += size) {
        float strip[ROWS];
        for (int r = 0; r < ROWS; r++)
            strip[r] = a[(y + r) * depth + start + lane];
        for (int k = 0; k < size; k++) {
            float4 row = convert_float4(b[(start + k) * (columns / 4) + x]);
            for (int r = 0; r < ROWS; r++)
                sums[r] += sub_group_broadcast(strip[r], k) * row;
        }
    }
    for (int r = 0; r < ROWS; r++)
        c[(y + r) * (columns / 4) + x] = sums[r];
}
