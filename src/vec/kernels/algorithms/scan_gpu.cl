/* A scan in two passes. Each group sums its chunk. Then each adds up the sums before its own, and scans its chunk
 * tile by tile. */

kernel void anycl_sum_chunks(global NUMBER *totals, long chunk, long count, global const NUMBER *input,
                             long input_offset)
{
    local NUMBER sums[GROUP_LIMIT];
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count);
    NUMBER sum = 0, total;
    for (long index = begin + get_local_id(0); index < end; index += get_local_size(0))
        sum += input[input_offset + index];
    sum_before(sum, sums, &total);
    if (get_local_id(0) == 0)
        totals[get_group_id(0)] = total;
}

/* Scans the tile in place from `carry` on, and returns the carry for the next. */
static inline NUMBER scan_tile(local NUMBER *tile, local NUMBER *sums, NUMBER carry)
{
    local NUMBER *run = tile + get_local_id(0) * RUN;
    NUMBER sum = 0, total;
    for (int k = 0; k < RUN; k++)
        sum += run[k];
    sum = carry + sum_before(sum, sums, &total);
    for (int k = 0; k < RUN; k++) {
        NUMBER next = sum + run[k];
        run[k] = INCLUSIVE ? next : sum;
        sum = next;
    }
    return carry + total;
}

kernel void anycl_scan_chunks(global const NUMBER *totals, long chunk, long count, global const NUMBER *input,
                              long input_offset, global NUMBER *output, long output_offset)
{
    local NUMBER tile[GROUP_LIMIT * RUN], sums[GROUP_LIMIT];
    uint item = get_local_id(0), size = get_local_size(0);
    long begin = get_group_id(0) * chunk, end = min(begin + chunk, count);
    NUMBER earlier = 0, carry;
    for (uint group = item; group < get_group_id(0); group += size)
        earlier += totals[group];
    sum_before(earlier, sums, &carry);

    for (long first = begin; first < end; first += size * RUN) {
        uint length = (uint)min(end - first, (long)(size * RUN));
        for (uint k = 0, place = item; k < RUN; k++, place += size)
            tile[place] = place < length ? input[input_offset + first + place] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        carry = scan_tile(tile, sums, carry);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint k = 0, place = item; k < RUN; k++, place += size) {
            if (place < length)
                output[output_offset + first + place] = tile[place];
        }
    }
}
