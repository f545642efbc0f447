/* A stage on a GPU, for any radices. A group takes 2 to the power of `share` lanes into local memory, and decimates in
 * time there, in place. The lanes of all runs are numbered together, so rows of one group lie side by side. */

/* How many loads a work-item has in flight. */
#define AT_ONCE 8

/* Where a lane's first point is read and written, if that is not in a row. */
typedef struct {
    long from, to;
    uint twiddle_step;
    bool exists;
} lane_place;

INLINE ulong quotient(ulong dividend, ulong divisor)
{
    return divisor == 1 ? dividend : (dividend | divisor) >> 32 ? dividend / divisor : (uint)dividend / (uint)divisor;
}

INLINE lane_place find_lane(layout stage, long number)
{
    long line = quotient(number, stage.lanes), lane = number - line * stage.lanes;
    long run = quotient(line, stage.middles), middle = line - run * stage.middles;
    long cycle = quotient(middle, stage.period), phase = middle - cycle * stage.period, start = run * stage.run_size + lane;
    lane_place place = {start + middle * stage.input_middle, start + cycle * stage.output_middle + phase * stage.inner,
                        stage.inner == 1 ? lane : phase, run < stage.runs};
    return place;
}

/* `twiddles` has the first powers of a root, and then those of its power by their number. */
INLINE PAIR twiddle(global const PAIR *twiddles, uint power)
{
    return multiply(twiddles[power & ((1 << FINE_BITS) - 1)], twiddles[(1 << FINE_BITS) + (power >> FINE_BITS)]);
}

/* A point's lanes take `pitch` places, which is odd so that a row is spread over the banks. */
INLINE void run_pass(local PAIR *tile, layout stage, uint pitch, uint span, int radix, global const PAIR *roots)
{
    const uint lane_bits = stage.share;
#pragma unroll 1
    for (uint job = get_local_id(0); job < (uint)stage.points / radix << lane_bits; job += get_local_size(0)) {
        uint butterfly = job >> lane_bits, k = butterfly % span;
        local PAIR *first = tile + ((butterfly - k) * radix + k) * pitch + (job & ((1 << lane_bits) - 1));
        number x[13];
        UNROLLED for (int input = 0; input < radix; input++) {
            PAIR z = first[input * span * pitch];
            z = input > 0 && span > 1 ? multiply(z, roots[radix + (input - 1) * span + k]) : z;
            x[input] = make(z.x, z.y);
        }
        transform(x, radix, roots);
        UNROLLED for (int output = 0; output < radix; output++)
            first[output * span * pitch] = (PAIR)(x[output].re, x[output].im);
    }
}

INLINE void run_stage(STAGE_PARAMETERS, local PAIR *tile, bool has_large_radices)
{
    const uint item = get_local_id(0), size = get_local_size(0), points = stage.points;
    const uint lane_bits = stage.share, lanes = 1 << lane_bits, pitch = lanes | 1, lane = item & (lanes - 1);
    const long first_lane = (long)get_group_id(0) << lane_bits;
    const uint in_rows = min(stage.lanes * stage.middles * stage.runs - first_lane, (long)lanes) * points;
    const lane_place place = find_lane(stage, first_lane + lane);
    global const int *places = passes + MOST_PASSES;
    input += stage.input_offset;
    output += stage.output_offset;

    if (stage.reads_rows) {
        for (uint first = item; first < in_rows; first += AT_ONCE * size) {
            PAIR z[AT_ONCE];
            UNROLLED for (uint k = 0; k < AT_ONCE; k++)
                z[k] = input[first_lane * points + min(first + k * size, in_rows - 1)];
            UNROLLED for (uint k = 0; k < AT_ONCE; k++) {
                uint index = first + k * size;
                if (index < in_rows)
                    tile[places[index % points] * pitch + index / points] = z[k] * (PAIR)(1, sign);
            }
        }
    } else {
        const uint step = size >> lane_bits;
        for (uint first = item >> lane_bits; first < points && place.exists; first += AT_ONCE * step) {
            PAIR z[AT_ONCE];
            UNROLLED for (uint k = 0; k < AT_ONCE; k++)
                z[k] = input[place.from + min(first + k * step, points - 1) * stage.input_point] * (PAIR)(1, sign);
            UNROLLED for (uint k = 0; k < AT_ONCE; k++) {
                uint point = first + k * step;
                if (point < points)
                    tile[places[point] * pitch + lane] = stage.has_twiddles ? multiply(z[k], twiddle(twiddles, point * place.twiddle_step)) : z[k];
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint span = 1; span < points; span *= *passes++) {
        switch (*passes) {
        case 2: run_pass(tile, stage, pitch, span, 2, roots); break;
        case 3: run_pass(tile, stage, pitch, span, 3, roots); break;
        case 4: run_pass(tile, stage, pitch, span, 4, roots); break;
        case 5: run_pass(tile, stage, pitch, span, 5, roots); break;
        case 7: run_pass(tile, stage, pitch, span, 7, roots); break;
        case 8: run_pass(tile, stage, pitch, span, 8, roots); break;
        }
        if (has_large_radices && *passes == 11)
            run_pass(tile, stage, pitch, span, 11, roots);
        if (has_large_radices && *passes == 13)
            run_pass(tile, stage, pitch, span, 13, roots);
        roots += *passes + (*passes - 1) * span;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const PAIR factors = (PAIR)(scale, scale * sign);
    if (stage.writes_rows) {
        for (uint index = item; index < in_rows; index += size)
            output[first_lane * points + index] = tile[index % points * pitch + index / points] * factors;
    } else {
        for (uint point = item >> lane_bits; point < points && place.exists; point += size >> lane_bits)
            output[place.to + point * stage.output_point] = tile[point * pitch + lane] * factors;
    }
}

/* The large radices take so many registers that they would slow the others. */
kernel void anycl_stage(STAGE_PARAMETERS)
{
    local PAIR tile[TILE_POINTS];
    run_stage(output, input, passes, roots, twiddles, stage, sign, scale, tile, false);
}

kernel void anycl_stage_13(STAGE_PARAMETERS)
{
    local PAIR tile[TILE_POINTS];
    run_stage(output, input, passes, roots, twiddles, stage, sign, scale, tile, true);
}
