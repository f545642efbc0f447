/* A dry run of an expression that works in place, in two launches. In the first, each element marks what it writes.
 * In the second, it checks that what it writes has its own mark, and that what it reads has no other's. If all pass,
 * that launch had no race, so the real one, which starts from the same data, has none. */

typedef struct {
    global uint *marks; /* NULL in the real launch. The first is left with the number of an operand that failed, plus 1. */
    uint own, checks;
} anycl_watcher;

static inline anycl_watcher anycl_new_watcher(global uint *marks, uint own, uint checks)
{
    anycl_watcher watcher = {marks, own, checks};
    return watcher;
}

#define ANYCL_WATCHER anycl_new_watcher(0, 0, 0)

static inline long anycl_watched(anycl_watcher watcher, uint operand, long first_mark, int writes, long index)
{
    if (watcher.marks && watcher.checks) {
        uint mark = watcher.marks[first_mark + index];
        if (mark != watcher.own && (mark != 0 || writes))
            watcher.marks[0] = operand + 1;
    } else if (watcher.marks && writes) {
        watcher.marks[first_mark + index] = watcher.own;
    }
    return index;
}
