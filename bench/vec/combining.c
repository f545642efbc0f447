/* Times a library's reductions along an axis and by key, and its selection, and checks their results. It prints a line
 * for each: the table, the item and the least time in milliseconds, which is left out after a wrong result. */
#include "combining.h"
#include "timing.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1 << 22, LEAST_RUNS = 2, MILLISECONDS_PER_ITEM = 60 };

static const struct item {
    const char *table, *name;
    enum operation operation;
    size_t outputs; /* for a selection, one in how many is kept */
} items[] = {
    {"axes", "sums of rows of 4", SUM_ROWS, COUNT / 4},
    {"axes", "sums of rows of 64", SUM_ROWS, COUNT / 64},
    {"axes", "sums of rows of 2048", SUM_ROWS, COUNT / 2048},
    {"axes", "sums of 4 rows", SUM_ROWS, 4},
    {"axes", "sums of 4 columns", SUM_COLUMNS, 4},
    {"axes", "sums of 64 columns", SUM_COLUMNS, 64},
    {"axes", "sums of 2048 columns", SUM_COLUMNS, 2048},
    {"axes", "sums of columns of 4", SUM_COLUMNS, COUNT / 4},
    {"keys", "sums by 16 keys in order", SUM_BY_SORTED_KEYS, 16},
    {"keys", "sums by 65536 keys in order", SUM_BY_SORTED_KEYS, 65536},
    {"keys", "sums by 16 keys", SUM_BY_KEYS, 16},
    {"keys", "sums by 65536 keys", SUM_BY_KEYS, 65536},
    {"selections", "selection of a half", SELECT_POSITIVE, 2},
    {"selections", "selection of a hundredth", SELECT_POSITIVE, 100},
};

static float values[COUNT], found[COUNT], expected[COUNT];
static int32_t keys[COUNT];

/* What is added up is -1, 0 or 1, so sums are exact in any order. Returns how many results there are. */
static size_t make_input(const struct item *item)
{
    uint64_t state = 1;
    size_t kept = 0;
    memset(expected, 0, sizeof expected);
    for (size_t i = 0; i < COUNT; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        size_t drawn = (state >> 24) % item->outputs;
        values[i] = (float)((state >> 50) % 3) - 1;
        keys[i] = (int32_t)(item->operation == SUM_BY_KEYS   ? drawn
                            : item->operation == SUM_COLUMNS ? i % item->outputs
                                                             : i / (COUNT / item->outputs));
        if (item->operation != SELECT_POSITIVE)
            expected[keys[i]] += values[i];
        else
            values[i] = drawn ? -1 : (expected[kept++] = (float)(i + 1));
    }
    return item->operation == SELECT_POSITIVE ? kept : item->outputs;
}

static bool is_right(size_t count)
{
    combining_read(found);
    for (size_t i = 0; i < count; i++) {
        if (found[i] != expected[i])
            return false;
    }
    return true;
}

/* The first run compiles the kernels, and is the one that is checked. Returns NaN if it is wrong. */
static double measure(const struct item *item)
{
    size_t results = make_input(item);
    combining_load(values, keys, COUNT, item->operation == SELECT_POSITIVE ? COUNT : item->outputs);
    if (combining_run(item->operation) != results || !is_right(results))
        return NAN;
    double least = INFINITY, end = milliseconds_now() + MILLISECONDS_PER_ITEM;
    for (int run = 0; run < LEAST_RUNS || milliseconds_now() < end; run++) {
        double start = milliseconds_now();
        combining_run(item->operation);
        least = fmin(least, milliseconds_now() - start);
    }
    return least;
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    for (const struct item *item = items; item < items + sizeof items / sizeof *items; item++) {
        double time = measure(item);
        printf("%s\t%s\t", item->table, item->name);
        if (!isnan(time))
            printf("%.5f", time);
        putchar('\n');
    }
    return EXIT_SUCCESS;
}
