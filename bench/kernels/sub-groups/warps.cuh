/* What a CUDA programmer writes in place of OpenCL's sub-group functions. Blocks have one row of whole warps. */
#pragma once

#include <cuda_fp16.h>

constexpr unsigned WARP = 32, ALL = 0xffffffff;

__device__ inline unsigned lane_id()
{
    return threadIdx.x % WARP;
}

__device__ inline unsigned warp_id()
{
    return threadIdx.x / WARP;
}

__device__ inline unsigned warp_count()
{
    return blockDim.x / WARP;
}

__device__ inline float warp_sum(float value)
{
    for (int distance = WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(ALL, value, distance);
    return value;
}

__device__ inline float warp_max(float value)
{
    for (int distance = WARP / 2; distance; distance /= 2)
        value = fmaxf(value, __shfl_xor_sync(ALL, value, distance));
    return value;
}

__device__ inline int warp_inclusive_sum(int value)
{
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        int before = __shfl_up_sync(ALL, value, distance);
        if (lane_id() >= distance)
            value += before;
    }
    return value;
}
