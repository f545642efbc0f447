/* A stage on a GPU, for a power of two from 16 to 4096 points. A group of 256 work-items holds 4096 numbers in its
 * registers: those at place seat + 256 i, where a place is point * lanes + lane. It runs Stockham's passes of radix 16,
 * and a last of a smaller one, and uses local memory only to exchange the numbers between them.
 *
 * A work-item's seat is its number, so that neighbours have neighbouring lanes. While it reads or writes rows, it takes
 * the seat that gives neighbours neighbouring points instead. Short rows go through local memory once more. */

#define EACH(i) UNROLLED for (uint i = 0; i < 16; i++)

/* Spreads every pattern of access that is used here over the banks. It distributes over the union of distinct bits. */
INLINE uint scramble(uint place)
{
    return place ^ ((place >> 4 ^ place >> 8) & 15);
}

/* The places first + (i << shift). */
typedef struct {
    uint first, shift;
} pattern;

INLINE pattern pattern_of(uint first, uint shift)
{
    pattern result = {scramble(first), shift};
    return result;
}

INLINE uint place_in(pattern where, uint i)
{
    return where.first ^ scramble(i << where.shift);
}

/* Doubles go one part at a time, so that the tile is no larger than with floats. */
INLINE void exchange(number *x, local ulong *tile, pattern to, pattern from)
{
#ifdef ANYCL_DOUBLES
    EACH(i) tile[place_in(to, i)] = as_ulong(x[i].re);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(i) x[i].re = as_double(tile[place_in(from, i)]);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(i) tile[place_in(to, i)] = as_ulong(x[i].im);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(i) x[i].im = as_double(tile[place_in(from, i)]);
#else
    EACH(i) ((local PAIR *)tile)[place_in(to, i)] = (PAIR)(x[i].re, x[i].im);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH(i) {
        PAIR z = ((local PAIR *)tile)[place_in(from, i)];
        x[i] = make(z.x, z.y);
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Multiplies number i by far[i / 4] * near[i % 4]. To load all sixteen would take as many registers as the numbers. */
INLINE void apply_products(number *x, const PAIR *near, PAIR far, uint first)
{
    UNROLLED for (uint j = 0; j < 4; j++)
        x[first + j] = rotated(x[first + j], j ? multiply(far, near[j]) : far);
}

/* Point `first` + i * `step` gets the root to the power of that times `power`. */
INLINE void apply_twiddles(number *x, global const PAIR *twiddles, uint first, uint step, uint power)
{
    PAIR near[4];
    UNROLLED for (uint i = 1; i < 4; i++)
        near[i] = twiddle(twiddles, i * step * power);
    UNROLLED for (uint i = 0; i < 16; i += 4)
        apply_products(x, near, twiddle(twiddles, (first + i * step) * power), i);
}

/* A pass after the first. `roots` has been moved to the work-item's column. */
INLINE void run_pass_16(number *x, global const PAIR *roots, uint span)
{
    PAIR near[4];
    UNROLLED for (uint i = 1; i < 4; i++) {
        near[i] = roots[16 + (i - 1) * span];
        x[i] = rotated(x[i], near[i]);
    }
    UNROLLED for (uint i = 4; i < 16; i += 4)
        apply_products(x, near, roots[16 + (i - 1) * span], i);
    transform_16(x);
}

/* Where a pass leaves its outputs, if the lanes and the earlier passes take `bits` of a place. */
INLINE pattern outputs_of(uint seat, uint bits)
{
    uint low = seat & ((1 << bits) - 1);
    return pattern_of((seat - low) << 4 | low, bits);
}

/* A work-item has 16 / radix butterflies, whose outputs stay in its registers. */
INLINE void run_last_pass(number *x, int radix, global const PAIR *roots, uint span, uint seat, uint lane_bits)
{
    const int step = 16 / radix;
    UNROLLED for (int own = 0; own < step; own++) {
        uint k = (seat + 256 * own) >> lane_bits;
        UNROLLED for (int input = 1; input < radix; input++)
            x[own + input * step] = rotated(x[own + input * step], roots[radix + (input - 1) * span + k]);
        if (radix == 2)
            transform_2(x + own, step);
        else if (radix == 4)
            transform_4(x + own, step);
        else
            transform_8(x + own, step);
    }
}

/* The two seats are the same where there is no exchange. */
INLINE void run_passes_16(number *x, local ulong *tile, global const PAIR *roots, uint lane_bits, uint seat, uint last_seat)
{
    const uint item = get_local_id(0);
    uint span = 16;
    transform_16(x);
    if (lane_bits == 8)
        return;
    exchange(x, tile, outputs_of(seat, lane_bits), pattern_of(lane_bits < 4 ? item : last_seat, 8));
    roots += 16 + 15;
    if (lane_bits <= 4) {
        run_pass_16(x, roots + ((lane_bits < 4 ? item : last_seat) >> lane_bits & 15), 16);
        roots += 16 + 15 * 16;
        span = 256;
    }
    if (lane_bits < 4)
        exchange(x, tile, outputs_of(item, lane_bits + 4), pattern_of(last_seat, 8));
    if (lane_bits == 0)
        run_pass_16(x, roots + last_seat, 256);
    else if (lane_bits % 4 == 3)
        run_last_pass(x, 2, roots, span, last_seat, lane_bits);
    else if (lane_bits % 4 == 2)
        run_last_pass(x, 4, roots, span, last_seat, lane_bits);
    else if (lane_bits % 4 == 1)
        run_last_pass(x, 8, roots, span, last_seat, lane_bits);
}

kernel void anycl_stage_16(STAGE_PARAMETERS)
{
    local ulong tile[4096];
    const uint item = get_local_id(0), lane_bits = stage.share, point_bits = 12 - lane_bits, step = 256 >> lane_bits;
    const long first_lane = (long)get_group_id(0) << lane_bits;
    const uint in_rows = min(stage.lanes * stage.middles * stage.runs - first_lane, 1L << lane_bits) << point_bits;
    const bool has_short_rows = point_bits <= 6;
    const uint row = item >> (8 - lane_bits), row_seat = has_short_rows ? item : (item & (step - 1)) << lane_bits | row;
    const pattern in_order = pattern_of((item & (16 * step - 1)) << lane_bits | item >> point_bits, 8 - point_bits);

    /* Number i is at start + i * stride, and exists if 256 i is below the limit. */
    const long row_start = (first_lane << point_bits) + (has_short_rows ? item : (row << point_bits) + (item & (step - 1)));
    const int row_limit = has_short_rows ? (int)(in_rows - item) : row << point_bits < in_rows ? 4096 : 0;
    long start = row_start, stride = has_short_rows ? 256 : step, output_start = row_start;
    int limit = row_limit, output_limit = row_limit;
    uint twiddle_step = 0;
    if (!stage.reads_rows) {
        lane_place place = find_lane(stage, first_lane + (item & ((1 << lane_bits) - 1)));
        start = place.from + (item >> lane_bits) * stage.input_point;
        stride = step * stage.input_point;
        limit = place.exists ? 4096 : 0;
        twiddle_step = place.twiddle_step;
        output_start = stage.writes_rows ? row_start : place.to + (item >> lane_bits) * stage.output_point;
        output_limit = stage.writes_rows ? row_limit : limit;
    }

    number x[16];
    input += stage.input_offset + start;
    EACH(i) {
        PAIR z = 256 * (int)i < limit ? input[i * stride] : 0;
        x[i] = make(z.x, z.y * sign);
    }
    if (stage.reads_rows && has_short_rows)
        exchange(x, tile, in_order, pattern_of(item, 8));
    if (stage.has_twiddles)
        apply_twiddles(x, twiddles, item >> lane_bits, step, twiddle_step);
    run_passes_16(x, tile, roots, lane_bits, stage.reads_rows ? row_seat : item, stage.writes_rows ? row_seat : item);
    if (stage.writes_rows && has_short_rows)
        exchange(x, tile, pattern_of(item, 8), in_order);

    stride = stage.writes_rows && has_short_rows ? 256 : step * stage.output_point;
    output += stage.output_offset + output_start;
    EACH(i) {
        if (256 * (int)i < output_limit)
            output[i * stride] = (PAIR)(x[i].re * scale, x[i].im * (scale * sign));
    }
}
