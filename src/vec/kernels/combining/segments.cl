/* A stretch of a scan that may start again wherever the key changes. */

typedef struct {
    TOTAL total; /* since the last start */
    int restarts;
} stretch;

static inline stretch stretch_of(TOTAL total, int restarts)
{
    stretch result = {total, restarts};
    return result;
}

static inline stretch join(stretch a, stretch b)
{
    return stretch_of(b.restarts ? b.total : COMBINE(a.total, b.total), a.restarts | b.restarts);
}

#define STRETCHES ((global stretch *)partials)
#ifdef GIVEN_KEY
#define RESTARTS(index) (KEY_AT(index) != KEY_AT(max((index) - 1, 0L)))
#else
#define RESTARTS(index) 0
#endif
