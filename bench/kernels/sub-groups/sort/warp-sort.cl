/* A bitonic sort of each group's keys, which stay in registers. Partners within a sub-group meet by a shuffle, and
 * others in local memory. */
#define GROUP 256

uint keep(uint key, uint other, uint id, uint size, uint distance)
{
    bool ascends = (id & size) == 0, is_lower = (id & distance) == 0;
    return ascends == is_lower ? min(key, other) : max(key, other);
}

kernel void sort_segments(global const uint *in, global uint *out)
{
    local uint shared[GROUP];
    uint_id id = get_local_id(0), i = get_global_id(0);
    uint key = in[i];
    for (uint size = 2; size <= GROUP; size *= 2) {
        uint distance = size / 2;
        for (; distance >= get_max_sub_group_size(); distance /= 2) {
            shared[id] = key;
            barrier(CLK_LOCAL_MEM_FENCE);
            key = keep(key, shared[id ^ distance], id, size, distance);
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        for (; distance > 0; distance /= 2)
            key = keep(key, sub_group_shuffle_xor(key, distance), id, size, distance);
    }
    out[i] = key;
}
