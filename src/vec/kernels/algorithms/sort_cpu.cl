/* One pass of a least-significant-digit radix sort, with one work-item for each chunk. It counts the chunk's digits;
 * then it works out from all the counts where its keys go, and moves them.
 *
 * Keys are read in batches, and a batch's stores come after its loads. Otherwise, where speculation past stores is
 * off, as it is in many virtual machines, each load waits for the address of the store before it. */

#define BATCH 8
#define FOR_BATCH(k) _Pragma("unroll") for (int k = 0; k < BATCH; k++)

CHUNK_KERNEL void anycl_count_digits(global uint *counts, long chunk, long count, int shift, global const KEY *keys,
                                     long keys_offset)
{
    local uint tally[DIGITS];
    long index = OWN_CHUNK * chunk, end = min(index + chunk, count);
    keys += keys_offset;
    for (int digit = 0; digit < DIGITS; digit++)
        tally[digit] = 0;
    for (; index + BATCH <= end; index += BATCH) {
        uint digits[BATCH];
        FOR_BATCH(k) digits[k] = digit_of(keys[index + k], shift);
        FOR_BATCH(k) tally[digits[k]]++;
    }
    for (; index < end; index++)
        tally[digit_of(keys[index], shift)]++;
    for (int digit = 0; digit < DIGITS; digit++)
        counts[digit * get_num_groups(0) + OWN_CHUNK] = tally[digit];
}

CHUNK_KERNEL void anycl_move_keys(global const uint *counts, long chunk, long count, int shift, global const KEY *keys,
                                  long keys_offset, global KEY *moved_keys, long moved_keys_offset VALUE_PARAMETERS)
{
    local uint next[DIGITS];
    long own = OWN_CHUNK, chunks = get_num_groups(0);
    uint passed = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        for (long other = 0; other < own; other++)
            passed += counts[digit * chunks + other];
        next[digit] = passed;
        for (long other = own; other < chunks; other++)
            passed += counts[digit * chunks + other];
    }

    long index = own * chunk, end = min(index + chunk, count);
    keys += keys_offset;
    moved_keys += moved_keys_offset;
    for (; index + BATCH <= end; index += BATCH) {
        KEY batch[BATCH];
        uint to[BATCH];
        FOR_BATCH(k) batch[k] = keys[index + k];
        FOR_BATCH(k) to[k] = next[digit_of(batch[k], shift)]++;
        FOR_BATCH(k) moved_keys[to[k]] = batch[k];
        FOR_BATCH(k) MOVE_VALUE(to[k], index + k);
    }
    for (; index < end; index++) {
        uint to = next[digit_of(keys[index], shift)]++;
        moved_keys[to] = keys[index];
        MOVE_VALUE(to, index);
    }
}
