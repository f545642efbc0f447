/* Turns a value of any type into an integer that is least for the extreme that is sought. ANYCL_FLIP is 0 for the
 * minimum and -1 for the maximum. The two zeros rank the same, and NaNs rank last. */

/* A type uses one member and leaves the other at its greatest, so the compiler drops all work on that one. */
typedef struct {
    int narrow;
    long wide;
} anycl_ranks;

#define ANYCL_RANK static inline __attribute__((overloadable)) anycl_ranks anycl_rank

ANYCL_RANK(int value)
{
    return (anycl_ranks){value ^ ANYCL_FLIP, LONG_MAX};
}

ANYCL_RANK(uint value)
{
    return anycl_rank(as_int(value) ^ INT_MIN);
}

ANYCL_RANK(long value)
{
    return (anycl_ranks){INT_MAX, value ^ ANYCL_FLIP};
}

ANYCL_RANK(ulong value)
{
    return anycl_rank(as_long(value) ^ LONG_MIN);
}

ANYCL_RANK(float value)
{
    int magnitude = as_int(value) & INT_MAX, number = as_int(value) < 0 ? -magnitude : magnitude;
    return anycl_rank(magnitude > 0x7f800000 ? INT_MAX ^ ANYCL_FLIP : number);
}

#ifdef ANYCL_DOUBLES
ANYCL_RANK(double value)
{
    long magnitude = as_long(value) & LONG_MAX, number = as_long(value) < 0 ? -magnitude : magnitude;
    return anycl_rank(magnitude > 0x7ff0000000000000 ? LONG_MAX ^ ANYCL_FLIP : number);
}
#endif
