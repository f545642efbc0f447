/* Evaluates OpenCL C expressions over many operands. A long double holds every value of every scalar type exactly. */
#ifndef ANYCL_TESTS_BUILTINS_EXPRESSIONS_H
#define ANYCL_TESTS_BUILTINS_EXPRESSIONS_H

#include "builtins/device.h"

#include <stdbool.h>

enum type { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE, HALF };
#define TYPE_COUNT HALF /* halves have a test of their own */

struct type_facts {
    const char *name;
    int bits;
    long double lowest, highest;
};

extern const struct type_facts types[HALF + 1];

/* n is an int, whatever the type of the others. */
struct operands {
    long double x, y, z;
    int n;
};

/* An expression sees x, y, z and n. With a vector width they are vectors of consecutive samples. It may use T, the type
 * of x; WIDE(name), which appends the width; ROUNDED(name, mode), which appends a suffix after that; VECTOR(width) of
 * the scalar type; and the variables `T other` and `WIDE(int) whole`. */
struct batch {
    enum type type;
    const char *options;
    size_t sample_count, expression_count;
    struct operands *samples;
    struct expression {
        char text[160];
        enum type type;
        void *results;
    } expressions[128];
};

/* From the command line: [SAMPLES [WIDTH]]. */
extern size_t wanted_samples;
extern int vector_width;
void read_command_line(int argc, char **argv);

/* Makes room for at least wanted_samples and `least` samples, which the caller then fills. */
void open_batch(struct batch *batch, enum type type, size_t least);
void add_expression(struct batch *batch, enum type type, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* First rounds or wraps the samples to their type. */
void evaluate(struct batch *batch);
long double result_of(const struct batch *batch, size_t expression, size_t sample);
void close_batch(struct batch *batch);

/* Equal, with the same sign of zero, or both NaN. */
bool is_same(long double a, long double b);

/* Prints the sample and both values, and returns 1. */
int report_mismatch(const struct batch *batch, size_t expression, size_t sample, long double expected);

/* Any value of the type: its bits are random. */
long double random_value(enum type type);

#endif
