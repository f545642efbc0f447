/* A stage on a CPU. A work-item takes WIDTH lanes at a time into a block in its cache, with real and imaginary parts
 * apart, so that all arithmetic is on whole vectors whatever the length. It decimates in time, in place. */

#define LOAD JOIN(vload, WIDTH)
#define STORE JOIN(vstore, WIDTH)

/* The first `count` reals are wanted. Others are read too, where the vector has them, and come to nothing. */
INLINE LANES load_some(global const REAL *place, int count, global const REAL *end)
{
    if (place + WIDTH <= end)
        return LOAD(0, place);
    REAL reals[WIDTH];
    for (int index = 0; index < WIDTH; index++)
        reals[index] = 0;
    for (int index = 0; index < min(count, WIDTH); index++)
        reals[index] = place[index];
    return LOAD(0, reals);
}

/* `count` is even. */
INLINE void store_some(LANES reals, global REAL *place, int count)
{
    if (count >= WIDTH) {
        STORE(reals, 0, place);
        return;
    }
    UNROLLED for (int index = 0; index < WIDTH - 2; index += 2) {
        if (index < count)
            vstore2((PAIR)(((REAL *)&reals)[index], ((REAL *)&reals)[index + 1]), 0, place + index);
    }
}

INLINE void transpose(LANES *rows)
{
    UNROLLED for (int turn = 1; turn < WIDTH; turn *= 2) {
        LANES old[WIDTH];
        UNROLLED for (int row = 0; row < WIDTH; row++)
            old[row] = rows[row];
        UNROLLED for (int row = 0; row < WIDTH / 2; row++) {
            rows[row] = (LANES)(old[2 * row].even, old[2 * row + 1].even);
            rows[row + WIDTH / 2] = (LANES)(old[2 * row].odd, old[2 * row + 1].odd);
        }
    }
}

/* What is the same for all of a block's loads, or its stores. */
typedef struct {
    int points, lanes;
    long step; /* in reals, from point to point */
    REAL re_factor, im_factor;
} traffic;

/* Rows are transposed in tiles. The last overlaps the one before it, so that it is whole. */
INLINE int start_of_tile(int done, int points)
{
    return max(min(done, points - WIDTH / 2), 0);
}

INLINE void load_rows(number *block, global const int *places, global const REAL *input, global const REAL *end, traffic in)
{
    for (int done = 0; done < in.points; done += WIDTH / 2) {
        int point = start_of_tile(done, in.points);
        LANES rows[WIDTH];
        if (in.lanes == WIDTH && point + WIDTH / 2 <= in.points) {
            UNROLLED for (int lane = 0; lane < WIDTH; lane++)
                rows[lane] = LOAD(0, input + 2 * (lane * in.points + point));
        } else {
            LANES some[WIDTH];
#pragma unroll 1
            for (int lane = 0; lane < WIDTH; lane++)
                some[lane] = load_some(input + 2 * (min(lane, in.lanes - 1) * in.points + point), 2 * (in.points - point), end);
            UNROLLED for (int lane = 0; lane < WIDTH; lane++)
                rows[lane] = some[lane];
        }
        transpose(rows);
        UNROLLED for (int next = 0; next < WIDTH / 2; next++)
            block[places[point + next]] = make(rows[2 * next], rows[2 * next + 1] * in.im_factor);
    }
}

/* A point's twiddle is that of the block's first lane, times one for each lane unless they all share it. */
INLINE void load_columns(number *block, global const int *places, global const REAL *input, global const REAL *end, traffic in,
                         global const PAIR *twiddles, global const REAL *lane_twiddles)
{
    for (int point = 0; point < in.points; point++, input += in.step) {
        LANES low, high;
        if (input + 2 * WIDTH <= end) {
            low = LOAD(0, input);
            high = LOAD(1, input);
        } else {
            low = load_some(input, 2 * in.lanes, end);
            high = load_some(input + WIDTH, 2 * in.lanes - WIDTH, end);
        }
        number z = make((LANES)(low.even, high.even), (LANES)(low.odd, high.odd) * in.im_factor);
        if (twiddles)
            z = rotated(z, twiddles[point]);
        if (lane_twiddles)
            z = times(z, make(LOAD(2 * point, lane_twiddles), LOAD(2 * point + 1, lane_twiddles)));
        block[places[point]] = z;
    }
}

INLINE void store_rows(const number *block, global REAL *output, traffic out)
{
    for (int done = 0; done < out.points; done += WIDTH / 2) {
        int point = start_of_tile(done, out.points);
        LANES rows[WIDTH];
        UNROLLED for (int next = 0; next < WIDTH / 2; next++) {
            rows[2 * next] = block[point + next].re * out.re_factor;
            rows[2 * next + 1] = block[point + next].im * out.im_factor;
        }
        transpose(rows);
        if (out.lanes == WIDTH && point + WIDTH / 2 <= out.points) {
            UNROLLED for (int lane = 0; lane < WIDTH; lane++)
                STORE(rows[lane], 0, output + 2 * (lane * out.points + point));
        } else {
            LANES some[WIDTH];
            UNROLLED for (int lane = 0; lane < WIDTH; lane++)
                some[lane] = rows[lane];
#pragma unroll 1
            for (int lane = 0; lane < out.lanes; lane++)
                store_some(some[lane], output + 2 * (lane * out.points + point), 2 * (out.points - point));
        }
    }
}

INLINE void store_columns(const number *block, global REAL *output, traffic out)
{
    for (int point = 0; point < out.points; point++, output += out.step) {
        LANES re = block[point].re * out.re_factor, im = block[point].im * out.im_factor, low = 0, high = 0;
        low.even = re.lo;
        low.odd = im.lo;
        high.even = re.hi;
        high.odd = im.hi;
        if (out.lanes == WIDTH) {
            STORE(low, 0, output);
            STORE(high, 1, output);
        } else {
            store_some(low, output, 2 * out.lanes);
            store_some(high, output + WIDTH, 2 * out.lanes - WIDTH);
        }
    }
}

DEFINE_ODD_TRANSFORM(transform_large, , GREATEST_RADIX)

/* Joins transforms of `span` points, `radix` at a time. */
#define DEFINE_PASS(name, LOOP, greatest, transform) \
    INLINE void name(number *block, int points, int span, int radix, global const PAIR *roots) \
    { \
        for (number *first = block; first < block + points; first += span * radix) { \
            _Pragma("unroll 1") for (long k = 0; k < span; k++) { \
                number x[greatest]; \
                LOOP for (int input = 0; input < radix; input++) \
                    x[input] = first[k + input * (long)span]; \
                if (k > 0) { \
                    LOOP for (int input = 1; input < radix; input++) \
                        x[input] = rotated(x[input], roots[radix + (input - 1) * (long)span + k]); \
                } \
                transform(x, radix, roots); \
                LOOP for (int output = 0; output < radix; output++) \
                    first[k + output * (long)span] = x[output]; \
            } \
        } \
    }
DEFINE_PASS(run_pass, UNROLLED, 8, transform)
DEFINE_PASS(run_large_pass, , GREATEST_RADIX, transform_large)

INLINE void run_passes(number *block, int points, global const int *radices, global const PAIR *roots)
{
    for (int span = 1; span < points; span *= *radices++) {
        switch (*radices) {
        case 2: run_pass(block, points, span, 2, roots); break;
        case 3: run_pass(block, points, span, 3, roots); break;
        case 4: run_pass(block, points, span, 4, roots); break;
        case 5: run_pass(block, points, span, 5, roots); break;
        case 7: run_pass(block, points, span, 7, roots); break;
        case 8: run_pass(block, points, span, 8, roots); break;
        default: run_large_pass(block, points, span, *radices, roots);
        }
        roots += *radices + (*radices - 1) * span;
    }
}

/* `twiddles` has those for the lanes, if they differ, and then a row for each block, or for each place in the period.
 * The block has room for the points that round a row up to whole vectors. */
CHUNK_KERNEL void anycl_stage(STAGE_PARAMETERS)
{
    number block[MOST_POINTS + WIDTH / 2];
    const int points = stage.points;
    const long blocks = (stage.lanes + WIDTH - 1) / WIDTH, first = OWN_CHUNK * stage.share;
    global const REAL *end = (global const REAL *)(input + stage.input_end);
    const bool lanes_differ = stage.has_twiddles && stage.inner == 1;
    long own = first % blocks, middle = first / blocks % stage.middles, run = first / blocks / stage.middles;
    for (int spare = 0; spare < WIDTH / 2; spare++)
        block[points + spare] = make(0, 0);
    for (int done = 0; done < stage.share && run < stage.runs; done++) {
        long lane = own * WIDTH, phase = stage.period > 1 ? middle % stage.period : 0;
        long from = run * stage.run_size + middle * stage.input_middle + (stage.reads_rows ? lane * points : lane);
        long to = run * stage.run_size + (stage.period > 1 ? middle / stage.period : middle) * stage.output_middle +
                  phase * stage.inner + (stage.writes_rows ? lane * points : lane);
        global const REAL *source = (global const REAL *)(input + stage.input_offset + from);
        global REAL *target = (global REAL *)(output + stage.output_offset + to);
        int lanes = (int)min(stage.lanes - lane, (long)WIDTH);
        traffic in = {points, lanes, 2 * stage.input_point, 1, sign}, out = {points, lanes, 2 * stage.output_point, scale, scale * sign};
        global const PAIR *row = twiddles + (lanes_differ ? WIDTH + own : phase) * points;

        if (stage.reads_rows)
            load_rows(block, passes + MOST_PASSES, source, end, in);
        else
            load_columns(block, passes + MOST_PASSES, source, end, in, stage.has_twiddles ? row : 0, lanes_differ ? (global const REAL *)twiddles : 0);
        run_passes(block, points, passes, roots);
        if (stage.writes_rows)
            store_rows(block, target, out);
        else
            store_columns(block, target, out);

        own = own + 1 < blocks ? own + 1 : 0;
        middle += own == 0;
        run += middle == stage.middles;
        middle = middle == stage.middles ? 0 : middle;
    }
}
