#include "../warps.cuh"

struct weight_block {
    half scale;
    unsigned short nibbles[8];
};

struct value_block {
    half scale, sum;
    int values[8];
};

extern "C" __global__ void multiply(const weight_block *weights, const value_block *values, float *out, int blocks,
                                    int rows)
{
    int size = WARP, lane = lane_id(), part = lane % 2 * 2;
    int_id first = (int_id)blockIdx.x * warp_count() + warp_id();
    for (int_id row = first; row < rows; row += (int_id)gridDim.x * warp_count()) {
        float sum = 0.0f;
        for (int b = lane / 2; b < blocks; b += size / 2) {
            const weight_block *w = weights + row * blocks + b;
            const value_block *v = values + b;
            int products = 0;
            for (int i = part; i < part + 2; i++) {
                int word = w->nibbles[2 * i] | w->nibbles[2 * i + 1] << 16;
                products = __dp4a(word & 0x0f0f0f0f, v->values[i], products);
                products = __dp4a(word >> 4 & 0x0f0f0f0f, v->values[i + 4], products);
            }
            sum += __half2float(w->scale) * (products * __half2float(v->scale) - 4.0f * __half2float(v->sum));
        }
        sum = warp_sum(sum);
        if (lane == 0)
            out[row] = sum;
    }
}
