/* The loop of a kernel that is launched over columns and lines. A GPU may have fewer work-items than lines. */

#ifdef ON_CPU
#define FOR_OWN_LINES(line, lines) \
    long line = get_global_id(1); \
    if (line < (lines))
#else
#define FOR_OWN_LINES(line, lines) \
    _Pragma("unroll 1") for (long line = get_global_id(1); line < (lines); line += get_global_size(1))
#endif
