/* An id that is spelled as in CUDA becomes the global id, with no product left. */
// after simplify for x86-64-v3, in cuda_id.item:
//   0 = mul
// after simplify for x86-64-v3 without simplify-ids, in cuda_id.item:
//   1 = mul
kernel void cuda_id(global int *out)
{
    out[get_group_id(0) * get_local_size(0) + get_local_id(0)] = 1;
}

/* Only the index may be taken not to overflow. */
// after wrap-overflow for x86-64-v3, in overflow.item:
//   1 mul nsw i32
//   1 mul i32
kernel void overflow(global int *out, int a, int b)
{
    out[a * 3] = a * b;
}

/* As a loop, a copy is vectorised like any other code. */
// after expand-block-copies for x86-64-v3, in block_copy.item:
//   0 llvm.memcpy
//   1 store i32
typedef struct {
    int words[100];
} block;

kernel void block_copy(global block *blocks)
{
    blocks[2 * get_global_id(0)] = blocks[1];
}

/* The update has a second form, for a thread's own copy. Where the result is used, it has none. */
// after privatize-atomics for x86-64-v3, in histogram.item:
//   1 atomicrmw .*singlethread
// after privatize-atomics for x86-64-v3, in tickets.item:
//   0 singlethread
kernel void histogram(global int *counts, global const uchar *bytes)
{
    atomic_inc(counts + bytes[get_global_id(0)]);
}

kernel void tickets(global int *counter, global int *out)
{
    out[get_global_id(0)] = atomic_inc(counter);
}

/* No work-item goes round more than twice, so no loop is left. */
// after unroll for x86-64-v3, in load_halo.item:
//   2 store float .* ptr addrspace\(3\)
//   0 phi i32
kernel void load_halo(global const float *in, global float *out, local float *tile)
{
    for (int at = get_local_id(0); at < 68; at += 64)
        tile[at] = in[64 * get_group_id(0) + at];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_id(0) + 4];
}

/* After four rounds each value is back in its own variable. */
// after unroll-rotations for x86-64-v3, in rounds.item:
//   4 mul i32 .*, 40503
kernel void rounds(global uint4 *states)
{
    uint4 s = states[get_global_id(0)];
    uint a = s.x, b = s.y, c = s.z, d = s.w;
    for (uint round = 0; round < 1000; round++) {
        uint mixed = (a ^ b) * 40503 + (c & d) + round;
        d = c, c = b, b = a, a = mixed;
    }
    states[get_global_id(0)] = (uint4)(a, b, c, d);
}
