/* The histogram of a grey picture, counted in local memory and then added to the global one. */
#define BINS 256

kernel void histogram(global const uchar *pixels, global uint *bins, int n)
{
    local uint counts[BINS];
    int_id lid = get_local_id(0), size = get_local_size(0);
    for (int_id bin = lid; bin < BINS; bin += size)
        counts[bin] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int_id i = get_global_id(0); i < n; i += get_global_size(0))
        atomic_inc(&counts[pixels[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int_id bin = lid; bin < BINS; bin += size)
        atomic_add(&bins[bin], counts[bin]);
}
