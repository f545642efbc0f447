#include "../warps.cuh"

constexpr int GROUP = 256;

extern "C" __global__ void scan_rows(const int *in, int *out, int width)
{
    __shared__ int totals[GROUP / 4];
    unsigned lane = lane_id(), part = warp_id(), parts = warp_count();
    int_id row = (int_id)blockIdx.x * width;
    int carry = 0;
    for (int start = 0; start < width; start += GROUP) {
        int_id x = (int_id)start + threadIdx.x;
        int sum = warp_inclusive_sum(x < width ? in[row + x] : 0);
        if (lane == WARP - 1)
            totals[part] = sum;
        __syncthreads();

        if (part == 0) {
            int before = 0;
            for (unsigned first = 0; first < parts; first += WARP) {
                int total = before + warp_inclusive_sum(first + lane < parts ? totals[first + lane] : 0);
                if (first + lane < parts)
                    totals[first + lane] = total;
                before = __shfl_sync(ALL, total, WARP - 1);
            }
        }
        __syncthreads();

        if (x < width)
            out[row + x] = carry + sum + (part > 0 ? totals[part - 1] : 0);
        carry += totals[parts - 1];
        __syncthreads();
    }
}
