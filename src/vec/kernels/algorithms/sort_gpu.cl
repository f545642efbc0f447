/* One pass of a least-significant-digit radix sort, with one group for each chunk. The groups count their digits, one
 * group turns the counts into positions, and the groups move their keys. Each tile is first sorted in local memory,
 * so that neighbouring work-items write neighbouring keys. Tables have a row per digit and a column per work-item. */

kernel void anycl_count_digits(global uint *counts, long chunk, long count, int shift, global const KEY *keys,
                               long keys_offset)
{
    local uint table[DIGITS * GROUP_LIMIT];
    uint item = get_local_id(0), size = get_local_size(0);
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count);
    for (uint digit = 0; digit < DIGITS; digit++)
        table[digit * size + item] = 0;
    for (long index = begin + item; index < end; index += size)
        table[digit_of(keys[keys_offset + index], shift) * size + item]++;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint digit = item; digit < DIGITS; digit += size) {
        uint sum = 0;
        for (uint column = 0; column < size; column++)
            sum += table[digit * size + ((column + digit) & (size - 1))];
        counts[digit * get_num_groups(0) + get_group_id(0)] = sum;
    }
}

kernel void anycl_place_digits(global uint *counts, long length)
{
    local uint sums[GROUP_LIMIT];
    long share = (length + get_local_size(0) - 1) / get_local_size(0);
    long begin = get_local_id(0) * share, end = min(begin + share, length);
    uint sum = 0, total;
    for (long index = begin; index < end; index++)
        sum += counts[index];
    sum = sum_before(sum, sums, &total);
    for (long index = begin; index < end; index++) {
        uint next = sum + counts[index];
        counts[index] = sum;
        sum = next;
    }
}

/* Fills the table with the place in the sorted tile of each work-item's first key of each digit. */
static inline void rank_tile(local const KEY *tile, uint length, int shift, local ushort *table, local uint *sums)
{
    uint item = get_local_id(0), size = get_local_size(0);
    for (uint digit = 0; digit < DIGITS; digit++)
        table[digit * size + item] = 0;
    for (uint place = item * RUN; place < min(item * RUN + RUN, length); place++)
        table[digit_of(tile[place], shift) * size + item]++;
    barrier(CLK_LOCAL_MEM_FENCE);

    local ushort *share = table + item * DIGITS;
    uint sum = 0, total;
    for (uint k = 0; k < DIGITS; k++)
        sum += share[k];
    sum = sum_before(sum, sums, &total);
    for (uint k = 0; k < DIGITS; k++) {
        uint next = sum + share[k];
        share[k] = (ushort)sum;
        sum = next;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

kernel void anycl_move_keys(global const uint *positions, long chunk, long count, int shift, global const KEY *keys,
                            long keys_offset, global KEY *moved_keys, long moved_keys_offset VALUE_PARAMETERS)
{
    local KEY tile[GROUP_LIMIT * RUN];
    local ushort table[DIGITS * GROUP_LIMIT], order[GROUP_LIMIT * RUN];
    local uint sums[GROUP_LIMIT], next[DIGITS], distance[DIGITS];
    uint item = get_local_id(0), size = get_local_size(0);
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count);
    for (uint digit = item; digit < DIGITS; digit += size)
        next[digit] = positions[digit * get_num_groups(0) + get_group_id(0)];

    for (long first = begin; first < end; first += size * RUN) {
        uint length = (uint)min(end - first, (long)(size * RUN));
        for (uint place = item; place < length; place += size)
            tile[place] = keys[keys_offset + first + place];
        barrier(CLK_LOCAL_MEM_FENCE);
        rank_tile(tile, length, shift, table, sums);

        for (uint digit = item; digit < DIGITS; digit += size) {
            distance[digit] = next[digit] - table[digit * size];
            next[digit] = distance[digit] + (digit + 1 < DIGITS ? table[(digit + 1) * size] : length);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint place = item * RUN; place < min(item * RUN + RUN, length); place++)
            order[table[digit_of(tile[place], shift) * size + item]++] = (ushort)place;
        barrier(CLK_LOCAL_MEM_FENCE);

        for (uint place = item; place < length; place += size) {
            KEY key = tile[order[place]];
            uint to = distance[digit_of(key, shift)] + place;
            moved_keys[moved_keys_offset + to] = key;
            MOVE_VALUE(to, first + order[place]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
