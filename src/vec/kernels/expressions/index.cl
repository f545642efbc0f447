/* An index clamped to a vector's ends, in its own width, since a CPU has twice the lanes for 32 bits. */

#define ANYCL_INDEX static inline __attribute__((overloadable)) long anycl_integer_index

ANYCL_INDEX(int index, long count)
{
    return min(max(index, 0), (int)min(count - 1, (long)INT_MAX));
}

ANYCL_INDEX(uint index, long count)
{
    return min(index, (uint)min(count - 1, (long)UINT_MAX));
}

ANYCL_INDEX(long index, long count)
{
    return min(max(index, 0L), count - 1);
}

ANYCL_INDEX(ulong index, long count)
{
    return anycl_integer_index((long)index, count);
}
