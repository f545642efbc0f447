/* A stage of a transform: many short transforms of `points` points, each in a lane. src/vec/fft/plan.h says how stages
 * make up a long one. Every kernel transforms forwards, and makes the inverse by conjugating before and after. */

#define PASTE(first, second) first##second
#define JOIN(first, second) PASTE(first, second)
#define PAIR JOIN(REAL, 2)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")

/* As in plan.h. A lane's points are either neighbours, and then lie in a row, or the neighbours of the next lane's. */
typedef struct {
    long input_offset, output_offset, input_end;
    long lanes, middles, runs, run_size;
    long input_middle, input_point, output_middle, output_point, period, inner;
    int points, reads_rows, writes_rows, has_twiddles;
    long share;
} layout;

/* `passes` has the radices, and then each point's place before the first pass. For each pass, `roots` has the radix's
 * roots of unity, and then a row of twiddles for each of its inputs but the first. */
#define STAGE_PARAMETERS \
    global PAIR *output, global const PAIR *input, global const int *passes, global const PAIR *roots, \
    global const PAIR *twiddles, layout stage, REAL sign, REAL scale

INLINE PAIR multiply(PAIR a, PAIR b)
{
    return (PAIR)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
