/* Sorts each block of keys in local memory with Batcher's odd-even merge network. A work-item is one comparator. */
void order(local uint *keys, uint_id low, uint_id high)
{
    uint a = keys[low], b = keys[high];
    if (a > b) {
        keys[low] = b;
        keys[high] = a;
    }
}

kernel void sort_blocks(global const uint *in, global uint *out, local uint *keys)
{
    uint_id lid = get_local_id(0), middle = get_local_size(0);
    uint_id i = get_group_id(0) * 2 * middle + lid;
    keys[lid] = in[i];
    keys[lid + middle] = in[i + middle];
    for (uint run = 1; run <= middle; run <<= 1) {
        for (uint stride = run; stride > 0; stride >>= 1) {
            barrier(CLK_LOCAL_MEM_FENCE);
            uint_id position = 2 * lid - (lid & (stride - 1));
            if (stride == run)
                order(keys, position, position + stride);
            else if ((lid & (run - 1)) >= stride)
                order(keys, position - stride, position);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = keys[lid];
    out[i + middle] = keys[lid + middle];
}
