/* Selection in two passes, with a work-item for each chunk: it counts, and then moves what it keeps. */

#define BATCH 256

CHUNK_KERNEL void anycl_count_kept(global long *counts, long chunk, PARAMETERS)
{
    const long count = extents.count;
    long begin = OWN_CHUNK * chunk, end = min(begin + chunk, count);
    uint kept = 0;
    for (long index = begin; index < end; index++)
        kept += ELEMENT(index).is_kept;
    counts[OWN_CHUNK] = kept;
}

/* Every value is stored, and overwritten by the next unless it is kept, so there is no branch to predict. */
CHUNK_KERNEL void anycl_move_kept(global const long *counts, long chunk, global OUTPUT *output, long output_offset, PARAMETERS)
{
    const long count = extents.count;
    for (long other = 0; other < OWN_CHUNK; other++)
        output_offset += counts[other];
    long begin = OWN_CHUNK * chunk, end = min(begin + chunk, count), room = counts[OWN_CHUNK];
    for (long first = begin; first < end && room > 0; first += BATCH) {
        OUTPUT values[BATCH], kept[BATCH];
        uint marks[BATCH];
        long length = min(end - first, (long)BATCH), filled = 0;
        for (long place = 0; place < length; place++) {
            anycl_choice choice = ELEMENT(first + place);
            values[place] = choice.value;
            marks[place] = choice.is_kept;
        }
#pragma unroll 8
        for (long place = 0; place < length; place++) {
            kept[filled] = values[place];
            filled += marks[place];
        }
        filled = min(filled, room);
        for (long place = 0; place < filled; place++)
            output[output_offset + place] = kept[place];
        output_offset += filled;
        room -= filled;
    }
}
