/* A bitonic sort. Steps whose partners lie within a group share one launch, in local memory. */
kernel void global_step(global uint *keys, uint size, uint distance)
{
    uint_id i = get_global_id(0);
    uint_id partner = i ^ distance;
    if (partner > i) {
        uint a = keys[i], b = keys[partner];
        if ((a > b) == ((i & size) == 0)) {
            keys[i] = b;
            keys[partner] = a;
        }
    }
}

kernel void local_steps(global uint *keys, local uint *shared, uint first_size, uint last_size)
{
    uint_id lid = get_local_id(0), i = get_global_id(0);
    uint key = keys[i];
    for (uint size = first_size; size <= last_size; size <<= 1) {
        bool ascending = (i & size) == 0;
        for (uint distance = min(size, (uint)get_local_size(0)) / 2; distance > 0; distance >>= 1) {
            shared[lid] = key;
            barrier(CLK_LOCAL_MEM_FENCE);
            uint other = shared[lid ^ distance];
            key = ascending == ((lid & distance) == 0) ? min(key, other) : max(key, other);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
    }
    keys[i] = key;
}
