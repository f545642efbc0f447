/* Whether elements that update a vector at first + step * INDEX keep out of each other's way. An index beyond the
 * vector does not, since it is clamped to the end. */

typedef struct {
    long first, step;
} anycl_stride;

static inline bool anycl_stays_within(anycl_stride stride, long count, long length)
{
    ulong room = stride.step < 0 ? stride.first : length - 1 - stride.first, step = abs(stride.step);
    return stride.first >= 0 && stride.first < length && step != 0 && mul_hi(step, (ulong)count - 1) == 0 &&
           step * (count - 1) <= room;
}

/* Both stay within the vector. */
static inline bool anycl_never_meet(anycl_stride a, anycl_stride b, long count)
{
    long a_last = a.first + a.step * (count - 1), b_last = b.first + b.step * (count - 1);
    if (max(a.first, a_last) < min(b.first, b_last) || max(b.first, b_last) < min(a.first, a_last))
        return true;
    return a.step == b.step && (a.first == b.first || (a.first - b.first) % a.step != 0);
}
