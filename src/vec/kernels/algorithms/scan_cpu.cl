/* A scan with one work-item for each chunk. It adds up the sums of the chunks before its own, and scans that sixteen
 * elements at a time. Meanwhile it sums a chunk of the next wave, so that memory is read and written at once. */

#define PASTE(type, width) type##width
#define WIDEN(type, width) PASTE(type, width)
#define ROW WIDEN(NUMBER, 16)

/* Moves the elements up by 1, 2, 4 or 8 places. The zero that comes in is negative, since for a positive one LLVM
 * picks an instruction that AMD's processors cannot overlap from row to row. */
#define ZERO ((NUMBER)-0.0f)
#define UP_1(row) (ROW)(ZERO, row.s01234567, row.s89ab, row.scde)
#define UP_2(row) (ROW)((WIDEN(NUMBER, 2))ZERO, row.s01234567, row.s89ab, row.scd)
#define UP_4(row) (ROW)((WIDEN(NUMBER, 4))ZERO, row.s01234567, row.s89ab)
#define UP_8(row) (ROW)((WIDEN(NUMBER, 8))ZERO, row.s01234567)

static inline ROW scan_row(ROW row)
{
    row += UP_1(row);
    row += UP_2(row);
    row += UP_4(row);
    return row + UP_8(row);
}

/* A store that goes past the caches does not first read what it replaces. The atomic operation that ends a launch
 * makes it visible. */
static inline void store_row(ROW row, global NUMBER *place, bool bypasses_cache)
{
#ifdef __clang__
    if (bypasses_cache) {
        __builtin_nontemporal_store(row, (global ROW *)place);
        return;
    }
#endif
    vstore16(row, 0, place);
}

static inline NUMBER sum_of(global const NUMBER *numbers, long count)
{
    ROW sums = 0;
    for (long row = 0; row < count / 16; row++)
        sums += vload16(row, numbers);
    NUMBER sum = scan_row(sums).sf;
    for (long index = count / 16 * 16; index < count; index++)
        sum += numbers[index];
    return sum;
}

CHUNK_KERNEL void anycl_sum_chunks(global NUMBER *totals, long chunk, long count, global const NUMBER *input,
                                   long input_offset)
{
    long begin = OWN_CHUNK * chunk;
    totals[OWN_CHUNK] = sum_of(input + input_offset + begin, min(chunk, count - begin));
}

CHUNK_KERNEL void anycl_scan_chunks(global NUMBER *totals, long chunk, long count, global const NUMBER *input,
                                    long input_offset, global NUMBER *output, long output_offset, long wave,
                                    long cache_size)
{
    long begin = OWN_CHUNK * chunk, length = min(chunk, count - begin);
    input += input_offset + begin;
    output += output_offset + begin;
    bool bypasses_cache = 2 * count * sizeof(NUMBER) > cache_size && (size_t)output % sizeof(ROW) == 0;
    bool has_later = begin + (wave + 1) * chunk < count; /* the last chunk's sum is never needed */
    global const NUMBER *later = has_later ? input + wave * chunk : input;

    ROW carry = sum_of(totals, OWN_CHUNK), later_sums = 0;
    for (long row = 0; row < length / 16; row++) {
        later_sums += vload16(row, later);
        ROW sums = scan_row(vload16(row, input));
        store_row(carry + (INCLUSIVE ? sums : UP_1(sums)), output + 16 * row, bypasses_cache);
        carry += sums.sf;
    }
    if (has_later)
        totals[OWN_CHUNK + wave] = scan_row(later_sums).sf;
    NUMBER sum = carry.s0;
    for (long index = length / 16 * 16; index < length; index++) {
        NUMBER next = sum + input[index];
        output[index] = INCLUSIVE ? next : sum;
        sum = next;
    }
}
