/* Builds workloads from a fixed seed, and compares results with theirs. */
#include "workload.h"

#include "failure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct workload *workload_create(int scale)
{
    struct workload *w = allocate(1, sizeof *w);
    w->scale = scale;
    return w;
}

void workload_free(struct workload *w)
{
    for (size_t i = 0; i < w->array_count; i++) {
        free(w->arrays[i].data);
        free(w->arrays[i].input);
    }
    free(w);
}

void *new_array(struct workload *w, size_t count, size_t element_size)
{
    if (w->array_count == MAX_ARRAYS)
        fail("a workload has too many arrays");
    struct array *array = &w->arrays[w->array_count++];
    array->size = count * element_size;
    array->data = allocate(count, element_size);
    return array->data;
}

/* A linear congruential generator with a multiply and shifts on its output. */
uint32_t next_random(struct workload *w)
{
    uint64_t state = w->random_state = w->random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((state ^ state >> 32) * 0x9e3779b97f4a7c15u >> 32);
}

float next_float(struct workload *w, float low, float high)
{
    return low + (high - low) * ((float)(next_random(w) >> 8) * 0x1p-24f);
}

float *random_floats(struct workload *w, size_t count, float low, float high)
{
    float *values = new_array(w, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = next_float(w, low, high);
    return values;
}

double *random_doubles(struct workload *w, size_t count, double low, double high)
{
    double *values = new_array(w, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = low + (high - low) * (next_random(w) * 0x1p-32);
    return values;
}

uint32_t *random_words(struct workload *w, size_t count)
{
    uint32_t *values = new_array(w, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = next_random(w);
    return values;
}

int32_t *random_ints(struct workload *w, size_t count, int32_t low, int32_t high)
{
    int32_t *values = new_array(w, count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = low + (int32_t)((uint64_t)next_random(w) * (uint32_t)(high - low) >> 32);
    return values;
}

uint8_t *new_picture(struct workload *w, size_t width, size_t height, size_t channels)
{
    uint8_t *pixels = new_array(w, width * height, channels), *next = pixels;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++)
            for (size_t c = 0; c < channels; c++)
                *next++ =
                    (uint8_t)((x * (c + 1) + 2 * y) / 16 % 160 + (x / 97 + y / 61) % 2 * 64 + next_random(w) % 32);
    return pixels;
}

static struct array *find_array(struct workload *w, const void *data)
{
    for (size_t i = 0; i < w->array_count; i++)
        if (w->arrays[i].data == data)
            return &w->arrays[i];
    fail("a workload names an array that is not its own");
}

void use_as_image(struct workload *w, const void *array, size_t width)
{
    find_array(w, array)->image_width = width;
}

void mark_consumed(struct workload *w, const void *array)
{
    find_array(w, array)->is_consumed = true;
}

static size_t round_up(size_t size, size_t multiple)
{
    return multiple ? (size + multiple - 1) / multiple * multiple : size;
}

struct range range_1d(size_t size, size_t local)
{
    return (struct range){1, {round_up(size, local)}, {local}};
}

struct range range_2d(size_t width, size_t height, size_t local_width, size_t local_height)
{
    return (struct range){
        2, {round_up(width, local_width), round_up(height, local_height)}, {local_width, local_height}};
}

void add_launch(struct workload *w, const struct launch *launch)
{
    if (w->launch_count == MAX_LAUNCHES)
        fail("a workload has too many launches");
    struct launch *added = &w->launches[w->launch_count++];
    *added = *launch;
    for (struct argument *argument = added->arguments; argument->kind != ARGUMENT_END; argument++) {
        if (argument->kind != ARGUMENT_ARRAY)
            continue;
        struct array *array = find_array(w, argument->array);
        if (!array->input)
            array->input = memcpy(allocate(array->size, 1), array->data, array->size);
        argument->array_index = (size_t)(array - w->arrays);
    }
}

void check(struct workload *w, const void *array, enum check_kind kind, double tolerance)
{
    struct array *checked = find_array(w, array);
    checked->check = kind;
    checked->tolerance = tolerance;
}

void excuse_share(struct workload *w, const void *array, double share)
{
    find_array(w, array)->share_excused = share;
}

static double element_at(enum check_kind kind, const void *data, size_t index)
{
    switch (kind) {
    case CHECK_BYTES:
        return ((const uint8_t *)data)[index];
    case CHECK_SHORTS:
        return ((const uint16_t *)data)[index];
    case CHECK_INTS:
        return ((const int32_t *)data)[index];
    case CHECK_FLOATS:
        return ((const float *)data)[index];
    default:
        return ((const double *)data)[index];
    }
}

bool array_matches(const struct array *array, const void *actual, const char *label)
{
    static const size_t sizes[] = {
        [CHECK_BYTES] = 1, [CHECK_SHORTS] = 2, [CHECK_INTS] = 4, [CHECK_FLOATS] = 4, [CHECK_DOUBLES] = 8};
    size_t count = array->size / sizes[array->check], wrong = 0, first = 0;
    bool is_relative = array->check == CHECK_FLOATS || array->check == CHECK_DOUBLES;
    for (size_t i = 0; i < count; i++) {
        double expected = element_at(array->check, array->data, i);
        double error = fabs(element_at(array->check, actual, i) - expected);
        if (!(error <= array->tolerance * (is_relative ? 1 + fabs(expected) : 1)) && wrong++ == 0)
            first = i;
    }
    if ((double)wrong <= array->share_excused * (double)count)
        return true;
    fprintf(stderr, "%s: %zu of %zu results are wrong; [%zu] is %.17g, not %.17g\n", label, wrong, count, first,
            element_at(array->check, actual, first), element_at(array->check, array->data, first));
    return false;
}
