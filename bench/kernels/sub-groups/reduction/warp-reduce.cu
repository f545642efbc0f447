#include "../warps.cuh"

constexpr int GROUP = 256, PER_ITEM = 8;

extern "C" __global__ void reduce(const float *in, float *sums, int n)
{
    __shared__ float partial[GROUP / 4];
    int_id first = (int_id)blockIdx.x * GROUP * PER_ITEM + threadIdx.x;
    float sum = 0.0f;
    for (int k = 0; k < PER_ITEM; k++)
        if (first + k * GROUP < n)
            sum += in[first + k * GROUP];
    sum = warp_sum(sum);
    if (lane_id() == 0)
        partial[warp_id()] = sum;
    __syncthreads();

    if (warp_id() == 0) {
        sum = 0.0f;
        for (unsigned i = lane_id(); i < warp_count(); i += WARP)
            sum += partial[i];
        sum = warp_sum(sum);
        if (lane_id() == 0)
            sums[blockIdx.x] = sum;
    }
}
