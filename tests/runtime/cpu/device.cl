/* The kernels of the built-in device's tests. */

kernel void increment(global uint *counts)
{
    counts[get_global_linear_id()]++;
}

/* Each work-item adds the number of items in its group, which it learns through local memory. */
kernel void add_group_size(global uint *counts, local uint *marks, local uint *total)
{
    size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);
    marks[get_local_linear_id()] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_linear_id() == 0) {
        *total = 0;
        for (size_t i = 0; i < size; i++)
            *total += marks[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    counts[get_global_linear_id()] += *total;
}

/* The steps of the Collatz sequence, which vary wildly from item to item. */
kernel void count_steps(global uint *steps)
{
    uint count = 0;
    for (ulong n = get_global_id(0) + 1; n != 1; n = n % 2 ? 3 * n + 1 : n / 2)
        count++;
    steps[get_global_id(0)] = count;
}

kernel void store(global uint *target, uint value)
{
    target[get_global_id(0)] = value;
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void store_local_id(global uint *target)
{
    target[get_global_id(0)] = get_local_id(0);
}

kernel void divide(global float *values)
{
    values[0] /= values[1];
}

/* Follows a chain of `length` links through 16 MB of private memory. */
kernel void walk_private_array(global uint *results, uint length)
{
    uint links[1 << 22];
    for (uint i = 0; i < length; i++)
        links[i * 4099 % (1 << 22)] = (i + 1) * 4099 % (1 << 22);
    uint place = 0;
    for (uint i = 0; i < length; i++)
        place = links[place];
    results[get_global_id(0)] = place + get_global_id(0);
}

/* Each work-item's 16 MB outlive a barrier. */
kernel void keep_private_arrays(global uint *results, uint length)
{
    uint values[1 << 22];
    for (uint i = 0; i < length; i++)
        values[i * 4099 % (1 << 22)] = i + get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    results[get_global_id(0)] = values[(length - 1) * 4099 % (1 << 22)];
}

/* Each work-item waits for the one at `before`, as in a triangular solve with no barriers between its levels. This
 * kernel cannot tell how its range is cut into groups. */
kernel void follow(volatile global uint *levels, global const int *before)
{
    size_t id = get_global_linear_id();
    uint level = 0;
    while (before[id] >= 0 && (level = atomic_add(&levels[before[id]], 0)) == 0)
        ;
    atomic_xchg(&levels[id], level + 1);
}

/* The same in a kernel that can. */
kernel void follow_in_groups(volatile global uint *levels, global const int *before)
{
    local uint level;
    size_t id = get_global_linear_id();
    if (get_local_linear_id() == 0) {
        level = 0;
        while (before[id] >= 0 && (level = atomic_add(&levels[before[id]], 0)) == 0)
            ;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_xchg(&levels[id], level + 1);
}

/* Says that it has started, and runs until the host lets it go. */
kernel void wait_for_host(global atomic_int *flags)
{
    atomic_store_explicit(&flags[0], 1, memory_order_seq_cst, memory_scope_all_devices);
    while (!atomic_load_explicit(&flags[1], memory_order_seq_cst, memory_scope_all_devices))
        ;
}

kernel void sample(global float4 *result, read_only image2d_t image, sampler_t sampler, float2 place)
{
    *result = read_imagef(image, sampler, place);
}

/* One run of 64 bins in every three is left out. */
kernel void count_in_runs(global uint *bins, uint bin_count)
{
    uint bin = get_global_id(0) % bin_count;
    if ((bin + 1) / 64 % 3)
        atomic_add(&bins[bin], bin);
}

kernel void count_in_bins(global uint *bins, uint bin_count)
{
    atomic_inc(&bins[get_global_id(0) % bin_count * 2]);
}

kernel void count_between_bins(global uint *bins)
{
    bins[get_global_id(0) * 2 + 1]++;
}

/* It does little but update a few places, so it is fastest on one thread. */
kernel void tally(volatile global uint *counts)
{
    volatile global uint *count = &counts[get_global_id(0) % 3];
    uint seen = *count, expected;
    do
        expected = seen;
    while ((seen = atomic_cmpxchg(count, expected, expected + 1)) != expected);
}

/* Each buffer takes another kind of atomic that can be privatised. */
kernel void update_tables(global uint *sums, global int *least, global uint *greatest, global uint *both,
                         global uint *either, global ulong *parities, global uint *unsigned_least,
                         global int *signed_greatest, uint size)
{
    uint value = get_global_id(0) * 2654435761U, at = get_global_id(0) % size;
    atomic_add(&sums[at], value);
    atomic_min(&least[at], value);
    atomic_max(&greatest[at], value);
    atomic_and(&both[at], value | 0xffff0000);
    atomic_or(&either[at], value & 0xffff);
    atom_xor(&parities[at], (ulong)value * value);
    atomic_min(&unsigned_least[at], value);
    atomic_max(&signed_greatest[at], value);
}

struct fields {
    uint a, b, c, d;
} __attribute__((aligned(16)));

kernel void set_fields(global struct fields *record)
{
    if (get_global_id(0) == 0)
        record->a = record->b = record->c = record->d = 0;
}

#define FOUR_BARRIERS(fence) barrier(fence), barrier(fence), barrier(fence), barrier(fence)

/* It has too many regions for them to be inlined. */
kernel void add_after_barriers(global uint4 *vectors)
{
    FOUR_BARRIERS(CLK_GLOBAL_MEM_FENCE), FOUR_BARRIERS(CLK_GLOBAL_MEM_FENCE), FOUR_BARRIERS(CLK_GLOBAL_MEM_FENCE);
    vectors[0] += vectors[1];
}

/* `address` is that of counts[0]. */
kernel void count_and_peek(global uint *counts, global uint *seen, ulong address)
{
    atomic_inc(&counts[get_global_id(0) % 4]);
    seen[get_global_id(0)] = ((global uint *)address)[get_global_id(0) % 4];
}

kernel void usual_sub_groups(global uint *seen)
{
    seen[0] = get_max_sub_group_size();
    seen[1] = get_num_sub_groups();
}

__attribute__((intel_reqd_sub_group_size(8))) kernel void sub_groups_of_8(global uint *seen)
{
    usual_sub_groups(seen);
}

__attribute__((intel_reqd_sub_group_size(4))) kernel void copy_block(global uint *seen, read_write image2d_t image)
{
    uint2 rows = intel_sub_group_block_read2(image, (int2)(4, 1));
    intel_sub_group_block_write2(seen, rows);
    intel_sub_group_block_write2(image, (int2)(-4, -1), rows);
}
