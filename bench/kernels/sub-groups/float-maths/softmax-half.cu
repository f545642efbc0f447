#include "../warps.cuh"

extern "C" __global__ void softmax(const half *in, half *out, float scale, int width, int rows)
{
    int size = WARP, lane = lane_id();
    int_id first = (int_id)blockIdx.x * warp_count() + warp_id();
    for (int_id row = first; row < rows; row += (int_id)gridDim.x * warp_count()) {
        const half *x = in + row * width;
        half *y = out + row * width;
        float most = -INFINITY, sum = 0.0f;
        for (int i = lane; i < width; i += size)
            most = fmaxf(most, __half2float(x[i]) * scale);
        most = warp_max(most);
        for (int i = lane; i < width; i += size)
            sum += expf(__half2float(x[i]) * scale - most);
        float share = 1.0f / warp_sum(sum);
        for (int i = lane; i < width; i += size)
            y[i] = __float2half(expf(__half2float(x[i]) * scale - most) * share);
    }
}
