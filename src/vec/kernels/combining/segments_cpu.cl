/* A scan with any operator, in two passes with a work-item for each chunk. */

/* Only the last segment of a chunk matters to those after it. */
CHUNK_KERNEL void anycl_sum_chunks(TARGET, long chunk, KEY_PARAMETERS PARAMETERS)
{
    const long count = extents.count;
    long begin = OWN_CHUNK * chunk, end = min(begin + chunk, count), start = end - 1;
    while (start > begin && !RESTARTS(start))
        start--;
    TOTAL total = IDENTITY;
    for (long index = start; index < end; index++)
        total = COMBINE(total, ELEMENT(index));
    STRETCHES[OWN_CHUNK] = stretch_of(total, RESTARTS(start));
}

CHUNK_KERNEL void anycl_scan_chunks(TARGET, long chunk, KEY_PARAMETERS PARAMETERS)
{
    const long count = extents.count;
    stretch earlier = stretch_of(IDENTITY, 0);
    for (long other = 0; other < OWN_CHUNK; other++)
        earlier = join(earlier, STRETCHES[other]);
    TOTAL total = earlier.total;
    long begin = OWN_CHUNK * chunk, end = min(begin + chunk, count);
    for (long index = begin; index < end; index++) {
        TOTAL before = RESTARTS(index) ? IDENTITY : total;
        total = COMBINE(before, ELEMENT(index));
        output[output_offset + index] = INCLUSIVE ? total : before;
    }
}
