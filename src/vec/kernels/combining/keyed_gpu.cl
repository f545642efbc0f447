/* Reduces by key with no atomic operation, so that any type and operator will do, and a sum repeats to the bit. An
 * element whose key is out of range leaves its index, plus 1, in *mistake. */

/* For few keys. Each team has a chunk and a table of its own. At each step its members load an element each, and the
 * first that has a key combines the values of all that have it. */
kernel void anycl_fill_tables(TARGET, global long *mistake, long chunk, KEY_PARAMETERS PARAMETERS)
{
    const long count = extents.count;
    local uint keys[GROUP_LIMIT];
    local TOTAL values[GROUP_LIMIT];
    uint item = get_local_id(0), members = min((uint)get_local_size(0), (uint)GPU_TEAM);
    uint member = item & (members - 1), leader = item - member;
    long team = get_global_id(0) / members;
    global TOTAL *table = partials + team * outputs;
    for (long key = member; key < outputs; key += members)
        table[key] = IDENTITY;
    for (long step = 0; step < chunk; step += members) {
        long index = team * chunk + step + member;
        ulong wide_key = index < count ? KEY_AT(index) : ULONG_MAX;
        uint key = keys[item] = (uint)min(wide_key, (ulong)UINT_MAX);
        if (index < count)
            values[item] = VALUE_AT(index);
        if (index < count && key >= outputs)
            *mistake = index + 1;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        TOTAL total = IDENTITY;
        bool is_first = key < outputs;
#pragma unroll 8
        for (uint other = 0; other < members; other++) {
            if (keys[leader + other] == key && is_first) {
                total = COMBINE(total, values[leader + other]);
                is_first = other >= member;
            }
        }
        if (is_first)
            table[key] = COMBINE(table[key], total);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

/* For many keys, the pairs are listed and sorted. */
kernel void anycl_list_pairs(TARGET, global long *mistake, global uint *keys, KEY_PARAMETERS PARAMETERS)
{
    const long count = extents.count;
    long index = get_global_id(0);
    if (index >= count)
        return;
    ulong key = KEY_AT(index);
    if (key >= (ulong)outputs)
        *mistake = index + 1;
    keys[index] = (uint)key;
    partials[index] = VALUE_AT(index);
}

/* Each work-item takes GPU_PAIR_SHARE sorted pairs, and adds the runs that start among them to the output. What it has of
 * an earlier run goes to a shorter list, which follows this one and is for the next launch. */
kernel void anycl_add_runs(TARGET, global uint *keys, long first, long length)
{
    long own = get_global_id(0), index = first + own * GPU_PAIR_SHARE, end = min(index + GPU_PAIR_SHARE, first + length);
    if (index >= end)
        return;
    uint key = keys[index - (own > 0)];
    TOTAL total = IDENTITY;
    for (; own > 0 && index < end && keys[index] == key; index++)
        total = COMBINE(total, partials[index]);
    keys[first + length + own] = key;
    partials[first + length + own] = total;
    while (index < end) {
        key = keys[index];
        for (total = partials[index++]; index < end && keys[index] == key; index++)
            total = COMBINE(total, partials[index]);
        output[output_offset + key] = COMBINE(output[output_offset + key], total);
    }
}
