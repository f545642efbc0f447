#include "builtins/expressions.h"

#include <CL/cl_half.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Every vector width divides SAMPLE_STEP. */
enum { SAMPLE_STEP = 48, EXPRESSIONS_PER_KERNEL = 12, SLOT_SIZE = 8 };

const struct type_facts types[HALF + 1] = {
    {"char", 8, INT8_MIN, INT8_MAX},    {"uchar", 8, 0, UINT8_MAX},        {"short", 16, INT16_MIN, INT16_MAX},
    {"ushort", 16, 0, UINT16_MAX},      {"int", 32, INT32_MIN, INT32_MAX}, {"uint", 32, 0, UINT32_MAX},
    {"long", 64, INT64_MIN, INT64_MAX}, {"ulong", 64, 0, UINT64_MAX},      {"float", 32, -FLT_MAX, FLT_MAX},
    {"double", 64, -DBL_MAX, DBL_MAX},  {"half", 16, -65504, 65504},
};

size_t wanted_samples = 4000;
int vector_width = 1;

#define FOR_EACH_INTEGER(X) \
    X(CHAR, int8_t)         \
    X(UCHAR, uint8_t)       \
    X(SHORT, int16_t)       \
    X(USHORT, uint16_t)     \
    X(INT, int32_t)         \
    X(UINT, uint32_t)       \
    X(LONG, int64_t)        \
    X(ULONG, uint64_t)

static long double load(enum type type, const void *array, size_t index)
{
#define LOAD(name, c_type) \
    case name:             \
        return ((const c_type *)array)[index];
    switch (type) {
        FOR_EACH_INTEGER(LOAD)
        LOAD(FLOAT, float)
    case HALF:
        return cl_half_to_float(((const cl_half *)array)[index]);
    default:
        return ((const double *)array)[index];
    }
}

/* Returns the value as it was stored. */
static long double store(enum type type, void *array, size_t index, long double value)
{
#define STORE(name, c_type) \
    case name:              \
        return ((c_type *)array)[index] = (c_type)(__int128)value;
    switch (type) {
        FOR_EACH_INTEGER(STORE)
    case HALF:
        ((cl_half *)array)[index] = cl_half_from_double((double)value, CL_HALF_RTE);
        return load(HALF, array, index);
    case FLOAT:
        return ((float *)array)[index] = (float)value;
    default:
        return ((double *)array)[index] = (double)value;
    }
}

long double random_value(enum type type)
{
    union {
        uint64_t bits;
        cl_half as_half;
        float as_float;
        double as_double;
    } value = {random_bits()};
    return load(type, &value, 0);
}

void read_command_line(int argc, char **argv)
{
    if (argc > 1)
        wanted_samples = strtoul(argv[1], NULL, 10);
    if (argc > 2)
        vector_width = (int)strtol(argv[2], NULL, 10);
}

void open_batch(struct batch *batch, enum type type, size_t least)
{
    size_t count = ((least > wanted_samples ? least : wanted_samples) / SAMPLE_STEP + 1) * SAMPLE_STEP;
    *batch = (struct batch){.type = type, .options = "", .sample_count = count};
    batch->samples = calloc(count, sizeof *batch->samples);
    assert_non_null(batch->samples);
}

void add_expression(struct batch *batch, enum type type, const char *format, ...)
{
    assert_true(batch->expression_count < COUNT_OF(batch->expressions));
    struct expression *expression = &batch->expressions[batch->expression_count++];
    expression->type = type;
    va_list values;
    va_start(values, format);
    int length = vsnprintf(expression->text, sizeof expression->text, format, values);
    va_end(values);
    assert_in_range(length, 1, sizeof expression->text - 1);
}

static void write_prelude(FILE *source, const struct batch *batch)
{
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", source);
    if (vector_width == 1)
        fputs("#define WIDE(name) name\n#define LOAD(i, p) (p)[i]\n#define STORE(v, i, p) (p)[i] = (v)\n", source);
    else
        fprintf(source, "#define WIDE(name) name##%d\n#define LOAD WIDE(vload)\n#define STORE WIDE(vstore)\n",
                vector_width);
    fprintf(source,
            "#define ROUNDED(name, mode) JOIN(WIDE(name), mode)\n#define JOIN(a, b) PASTE(a, b)\n"
            "#define PASTE(a, b) a##b\n#define VECTOR(width) %s##width\n"
            "typedef VECTOR() scalar;\ntypedef WIDE(%s) T;\n",
            types[batch->type].name, types[batch->type].name);
}

static void write_kernel(FILE *source, const struct batch *batch, size_t first)
{
    size_t count = batch->sample_count;
    fprintf(source,
            "kernel void from_%zu(global scalar *in, global int *ns, global long *out) {\n"
            "    size_t i = get_global_id(0);\n"
            "    T x = LOAD(i, in), y = LOAD(i, in + %zu), z = LOAD(i, in + %zu), other;\n"
            "    WIDE(int) n = LOAD(i, ns), whole;\n",
            first, count, 2 * count);
    for (size_t i = first; i < first + EXPRESSIONS_PER_KERNEL && i < batch->expression_count; i++)
        fprintf(source, "    STORE((%s), i, (global %s *)(out + %zu));\n", batch->expressions[i].text,
                types[batch->expressions[i].type].name, (i - first) * count);
    fputs("}\n", source);
}

static cl_program build_batch(const struct batch *batch)
{
    char *text, options[128];
    size_t size;
    FILE *source = open_memstream(&text, &size);
    write_prelude(source, batch);
    for (size_t first = 0; first < batch->expression_count; first += EXPRESSIONS_PER_KERNEL)
        write_kernel(source, batch, first);
    assert_int_equal(fclose(source), 0);
    snprintf(options, sizeof options, "-cl-std=CL3.0 %s", batch->options);
    cl_program program = build_source(text, options);
    free(text);
    return program;
}

/* Each kernel's results are one block, which belongs to its first expression. */
static void run_from(cl_program program, struct batch *batch, size_t first, struct argument *arguments)
{
    size_t column_size = batch->sample_count * SLOT_SIZE;
    char name[32], *results = calloc(EXPRESSIONS_PER_KERNEL, column_size);
    arguments[2] = (struct argument){results, EXPRESSIONS_PER_KERNEL * column_size, false};
    batch->expressions[first].results = results;
    for (size_t i = 1; i < EXPRESSIONS_PER_KERNEL && first + i < batch->expression_count; i++)
        batch->expressions[first + i].results = results + i * column_size;
    snprintf(name, sizeof name, "from_%zu", first);
    run_kernel(program, name, (struct range){.global = {batch->sample_count / vector_width}}, arguments);
}

void evaluate(struct batch *batch)
{
    size_t count = batch->sample_count;
    void *values = calloc(3 * count, SLOT_SIZE);
    int *integers = calloc(count, sizeof(int));
    for (size_t i = 0; i < count; i++) {
        struct operands *sample = &batch->samples[i];
        sample->x = store(batch->type, values, i, sample->x);
        sample->y = store(batch->type, values, count + i, sample->y);
        sample->z = store(batch->type, values, 2 * count + i, sample->z);
        integers[i] = sample->n;
    }
    cl_program program = build_batch(batch);
    struct argument arguments[4] = {{values, 3 * count * SLOT_SIZE, false}, {integers, count * sizeof(int), false}};
    for (size_t first = 0; first < batch->expression_count; first += EXPRESSIONS_PER_KERNEL)
        run_from(program, batch, first, arguments);
    assert_success(clReleaseProgram(program));
    free(values);
    free(integers);
}

long double result_of(const struct batch *batch, size_t expression, size_t sample)
{
    return load(batch->expressions[expression].type, batch->expressions[expression].results, sample);
}

void close_batch(struct batch *batch)
{
    for (size_t first = 0; first < batch->expression_count; first += EXPRESSIONS_PER_KERNEL)
        free(batch->expressions[first].results);
    free(batch->samples);
}

bool is_same(long double a, long double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

int report_mismatch(const struct batch *batch, size_t expression, size_t sample, long double expected)
{
    const struct operands *at = &batch->samples[sample];
    print_error("%s for %s x = %.20Lg, y = %.20Lg, z = %.20Lg, n = %d gives %.20Lg, not %.20Lg\n",
                batch->expressions[expression].text, types[batch->type].name, at->x, at->y, at->z, at->n,
                result_of(batch, expression, sample), expected);
    return 1;
}
