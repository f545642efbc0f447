#include "../warps.cuh"

constexpr int ROWS = 8;

struct __align__(8) half4 {
    half2 low, high;
};

extern "C" __global__ void multiply(const half *a, const half4 *b, float4 *c, int columns, int depth)
{
    int_id x = (int_id)blockIdx.x * blockDim.x + threadIdx.x,
           y = ((int_id)blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
    int size = WARP, lane = lane_id();
    float4 sums[ROWS] = {};
    for (int start = 0; start < depth; start += size) {
        float strip[ROWS];
        for (int r = 0; r < ROWS; r++)
            strip[r] = a[(y + r) * depth + start + lane];
        for (int k = 0; k < size; k++) {
            half4 row = b[(start + k) * (columns / 4) + x];
            float2 low = __half22float2(row.low), high = __half22float2(row.high);
            for (int r = 0; r < ROWS; r++) {
                float factor = __shfl_sync(ALL, strip[r], k);
                sums[r].x += factor * low.x;
                sums[r].y += factor * low.y;
                sums[r].z += factor * high.x;
                sums[r].w += factor * high.y;
            }
        }
    }
    for (int r = 0; r < ROWS; r++)
        c[(y + r) * (columns / 4) + x] = sums[r];
}
