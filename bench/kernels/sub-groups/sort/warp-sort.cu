#include "../warps.cuh"

constexpr unsigned GROUP = 256;

__device__ unsigned keep(unsigned key, unsigned other, unsigned id, unsigned size, unsigned distance)
{
    bool ascends = (id & size) == 0, is_lower = (id & distance) == 0;
    return ascends == is_lower ? min(key, other) : max(key, other);
}

extern "C" __global__ void sort_segments(const unsigned *in, unsigned *out)
{
    __shared__ unsigned shared[GROUP];
    uint_id id = threadIdx.x, i = (uint_id)blockIdx.x * blockDim.x + threadIdx.x;
    unsigned key = in[i];
    for (unsigned size = 2; size <= GROUP; size *= 2) {
        unsigned distance = size / 2;
        for (; distance >= WARP; distance /= 2) {
            shared[id] = key;
            __syncthreads();
            key = keep(key, shared[id ^ distance], id, size, distance);
            __syncthreads();
        }
        for (; distance > 0; distance /= 2)
            key = keep(key, __shfl_xor_sync(ALL, key, distance), id, size, distance);
    }
    out[i] = key;
}
