/* How values are combined into a TOTAL, and what becomes of it. Only an operator of the user's may fail to commute, and
 * it must then meet the values IN_ORDER. */

#if defined(BY_RANK)
typedef struct {
    long rank;
    ulong position;
} ranked;

static inline ranked rank_at(anycl_ranks ranks, ulong position)
{
    ranked result = {ranks.narrow < INT_MAX ? ranks.narrow : ranks.wide, position};
    return result;
}

static inline ranked COMBINE(ranked a, ranked b)
{
    bool is_better = b.rank < a.rank || (b.rank == a.rank && b.position < a.position);
    ranked result = {is_better ? b.rank : a.rank, is_better ? b.position : a.position};
    return result;
}

#define TOTAL ranked
#define IDENTITY rank_at((anycl_ranks){INT_MAX, LONG_MAX}, ULONG_MAX)
#define TOTAL_OF(value, position) rank_at(value, position)
#define RESULT_OF(total) (OUTPUT)(total).position
#else
#define TOTAL OUTPUT
#define TOTAL_OF(value, position) (TOTAL)(value)
#define RESULT_OF(total) (total)

static inline TOTAL COMBINE(TOTAL a, TOTAL b)
{
#if defined(MINIMUM)
    return b < a ? b : a;
#elif defined(MAXIMUM)
    return b > a ? b : a;
#elif defined(IN_ORDER) && defined(IN_PAIRS)
    return anycl_pair(anycl_operator_function(anycl_unpair(a), anycl_unpair(b)));
#elif defined(IN_ORDER)
    return anycl_operator_function(a, b);
#else
    return a + b;
#endif
}
#endif

/* In ANYCL_REDUCE the kernel's one row is not that of the grid. */
#if !defined(ELEMENT_AT) || defined(IN_ONE_ROW)
#undef ELEMENT_AT
#undef COLUMNS_FIT
#define ELEMENT_AT(index, line, column, fits) ELEMENT(index)
#define COLUMNS_FIT true
#endif

/* The first parameters of every kernel. `partials` is working memory. */
#ifdef IN_ORDER
#define IDENTITY identity
#define TARGET TOTAL identity, global TOTAL *partials, global OUTPUT *output, long output_offset, long outputs
#else
#define TARGET global TOTAL *partials, global OUTPUT *output, long output_offset, long outputs
#endif

/* Where the values for each output are cut into several parts, anycl_finish combines those. */
#define DELIVER(total, index, part, parts) \
    if ((parts) > 1) \
        partials[(part) * outputs + (index)] = total; \
    else \
        output[output_offset + (index)] = RESULT_OF(total)
