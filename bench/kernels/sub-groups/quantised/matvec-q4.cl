/* A matrix of 4-bit weights times a vector of 8-bit values, as in a language model. Each block of 32 has a half for its
 * scale. A sub-group takes a row, and a lane takes half a block at a time. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
    half scale;
    ushort nibbles[8]; /* byte i has weight i, and above it weight i + 16, each plus 8 */
} weight_block;

typedef struct {
    half scale, sum; /* the sum of the scaled values */
    uint values[8];
} value_block;

kernel void multiply(global const weight_block *weights, global const value_block *values, global float *out,
                     int blocks, int rows)
{
    int size = get_max_sub_group_size(), lane = get_sub_group_local_id(), part = lane % 2 * 2;
    int_id first = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
    for (int_id row = first; row < rows; row += get_num_groups(0) * get_num_sub_groups()) {
        float sum = 0.0f;
        for (int b = lane / 2; b < blocks; b += size / 2) {
            global const weight_block *w = weights + row * blocks + b;
            global const value_block *v = values + b;
            int products = 0;
            for (int i = part; i < part + 2; i++) {
                uint word = w->nibbles[2 * i] | (uint)w->nibbles[2 * i + 1] << 16;
                products += dot_4x8packed_us_int(word & 0x0f0f0f0f, v->values[i]);
                products += dot_4x8packed_us_int(word >> 4 & 0x0f0f0f0f, v->values[i + 4]);
            }
            sum += w->scale * (products * (float)v->scale - 4.0f * v->sum);
        }
        sum = sub_group_reduce_add(sum);
        if (lane == 0)
            out[row] = sum;
    }
}
