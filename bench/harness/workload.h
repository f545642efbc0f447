/* Describes a benchmark apart from any runtime: its arrays, its launches, and the results that they must give.
 *
 * A describing function fills arrays, lists its launches, and then computes the same thing in plain C, in place.
 * What an array holds when a launch first names it is its input. What it holds at the end is its expected result. */
#ifndef ANYCL_BENCH_WORKLOAD_H
#define ANYCL_BENCH_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum check_kind { CHECK_NONE, CHECK_BYTES, CHECK_SHORTS, CHECK_INTS, CHECK_FLOATS, CHECK_DOUBLES };

struct array {
    void *data, *input;
    size_t size;
    size_t image_width; /* 0 for a buffer, else the width of an 8-bit RGBA image */
    bool is_consumed;
    enum check_kind check;
    double tolerance, share_excused;
};

enum argument_kind { ARGUMENT_END, ARGUMENT_ARRAY, ARGUMENT_VALUE, ARGUMENT_LOCAL };

struct argument {
    enum argument_kind kind;
    size_t size;
    const void *array;
    size_t array_index; /* set when the launch is added */
    union {
        int32_t as_int;
        float as_float;
        double as_double;
    };
};

/* A local size of 0 leaves the choice to the runtime. */
struct range {
    unsigned dimensions;
    size_t global[3], local[3];
};

enum { MAX_ARRAYS = 8, MAX_ARGUMENTS = 12, MAX_LAUNCHES = 256 };

struct launch {
    const char *kernel;
    struct range range;
    struct argument arguments[MAX_ARGUMENTS + 1];
};

struct workload {
    struct array arrays[MAX_ARRAYS];
    struct launch launches[MAX_LAUNCHES];
    size_t array_count, launch_count;
    uint64_t random_state;
    int scale; /* for the benchmarks that can grow to suit a GPU */
};

struct workload *workload_create(int scale);
void workload_free(struct workload *w);

/* Arrays belong to the workload. new_array's are zeroed, and random values lie in [low, high). */
void *new_array(struct workload *w, size_t count, size_t element_size);
float *random_floats(struct workload *w, size_t count, float low, float high);
double *random_doubles(struct workload *w, size_t count, double low, double high);
uint32_t *random_words(struct workload *w, size_t count);
int32_t *random_ints(struct workload *w, size_t count, int32_t low, int32_t high);
uint32_t next_random(struct workload *w);
float next_float(struct workload *w, float low, float high);

/* Smooth shading with edges and noise, as in a photograph. */
uint8_t *new_picture(struct workload *w, size_t width, size_t height, size_t channels);

/* Makes an array of RGBA bytes an image2d_t. */
void use_as_image(struct workload *w, const void *array, size_t width);

/* The launches use this array's input up, so it is written again before each run, outside the timing. */
void mark_consumed(struct workload *w, const void *array);

/* These round the global size up to a multiple of the local size, as host programs do. */
struct range range_1d(size_t size, size_t local);
struct range range_2d(size_t width, size_t height, size_t local_width, size_t local_height);

#define ARRAY(pointer) {ARGUMENT_ARRAY, .array = (pointer)}
#define INT(value) {ARGUMENT_VALUE, sizeof(int32_t), .as_int = (int32_t)(value)}
#define FLOAT(value) {ARGUMENT_VALUE, sizeof(float), .as_float = (value)}
#define DOUBLE(value) {ARGUMENT_VALUE, sizeof(double), .as_double = (value)}
#define LOCAL(bytes) {ARGUMENT_LOCAL, .size = (bytes)}
#define LAUNCH(w, kernel, range, ...) add_launch(w, &(struct launch){kernel, range, {__VA_ARGS__}})
void add_launch(struct workload *w, const struct launch *launch);

/* Integers may be off by `tolerance`, and floating-point values by tolerance * (1 + |expected|). */
void check(struct workload *w, const void *array, enum check_kind kind, double tolerance);

/* Lets a share of the elements differ, for chaotic iterations whose result depends on where multiply-adds fuse. */
void excuse_share(struct workload *w, const void *array, double share);

/* Says on standard error where `actual` is wrong. */
bool array_matches(const struct array *array, const void *actual, const char *label);

static inline int clamp_int(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

#endif
