/* Checks the functions of halves. The first operand takes every value, unless the command line asks for fewer. */
#include "builtins/math_functions.h"

#include <CL/cl_half.h>
#include <math.h>
#include <string.h>

enum { HALF_COUNT = 1 << 16, LEAST_EXPONENT = -24, FRACTION_BITS = 10 };
#define LARGEST 65504.0L

/* A float's error of 16 ULP adds this much to that of rounding. */
#define LIMIT (0.5L + 16.0L / 8192)

static struct batch batch;

static long double unit_of(long double value)
{
    int exponent = value == 0 ? LEAST_EXPONENT : ilogbl(value) - FRACTION_BITS;
    return ldexpl(1, exponent < LEAST_EXPONENT ? LEAST_EXPONENT : exponent);
}

static long double round_by(long double (*rounding)(long double), long double value)
{
    if (!isfinite(value))
        return value;
    long double rounded = rounding(value / unit_of(value)) * unit_of(value);
    bool goes_outward = fabsl(rounding(copysignl(0.75L, value))) == 1;
    return fabsl(rounded) <= LARGEST ? rounded : copysignl(goes_outward ? INFINITY : LARGEST, value);
}

static void open_halves(void)
{
    static const cl_half edges[] = {0, 0x8000, 1, 0x8001, 0x3c00, 0xbc00, 0x4000, 0x7bff, 0x7c00, 0xfc00, 0x7e00};
    open_batch(&batch, HALF, 0);
    for (size_t i = 0; i < batch.sample_count; i++) {
        cl_half x = (cl_half)(i * 40503), y = (cl_half)random_bits();
        y = i % 4 == 0 ? edges[random_bits() % COUNT_OF(edges)] : i % 4 == 1 ? x ^ (y & 0x8fff) : y;
        batch.samples[i] = (struct operands){cl_half_to_float(x), cl_half_to_float(y), random_value(HALF),
                                             (int)(random_bits() % 81) - 40};
    }
}

static long double next_half(long double x, long double y)
{
    if (isnan(x) || isnan(y) || x == y)
        return x == y ? y : NAN;
    return round_by(x < y ? ceill : floorl, nextafter((double)x, (double)y));
}

static long double exact_value(const struct math_function *function, const struct operands *at)
{
    if (strcmp(function->text, "nextafter(x, y)") == 0)
        return next_half(at->x, at->y);
    long double exact = function->exact(at->x, at->y, at->z, at->n, DOUBLE);
    return strcmp(function->text, "fract(x, &other)") == 0 && exact > 0x1.ffcp-1L ? 0x1.ffcp-1L : exact;
}

static bool is_acceptable(const struct math_function *function, long double exact, long double result)
{
    if (exact == UNDEFINED || (function->flags & INT_RESULT))
        return exact == UNDEFINED || result == exact;
    long double rounded = round_by(rintl, exact);
    if (is_same(result, rounded) || (result == rounded && (function->flags & ANY_ZERO)))
        return true;
    long double unit = unit_of(function->flags & ABSOLUTE ? fmaxl(fabsl(exact), 1) : exact);
    return function->float_limit > 0.5 && exact != 0 && fabsl(result - exact) <= LIMIT * unit;
}

static void check_functions(const struct math_function *functions)
{
    const struct math_function *chosen[COUNT_OF(batch.expressions)];
    open_halves();
    for (const struct math_function *function = functions; function->text; function++) {
        if (vector_width > 1 && (function->flags & SCALAR_ONLY))
            continue;
        chosen[batch.expression_count] = function;
        add_expression(&batch, function->flags & INT_RESULT ? INT : HALF, "%s", function->text);
    }
    size_t count = batch.expression_count;
    evaluate(&batch);
    int failures = 0;
    for (size_t f = 0; f < count; f++) {
        int failed = 0;
        for (size_t i = 0; i < batch.sample_count && !failed; i++) {
            long double exact = exact_value(chosen[f], &batch.samples[i]);
            if (!is_acceptable(chosen[f], exact, result_of(&batch, f, i)))
                failed = report_mismatch(&batch, f, i, exact);
        }
        failures += failed;
    }
    close_batch(&batch);
    assert_int_equal(failures, 0);
}

static void maths_functions_round_once(void **state)
{
    (void)state;
    check_functions(standard_functions);
}

#define TEST(X, name, text, value) X(name, "WIDE(convert_int)(" text ")", (value) ? truth() : 0, 0, INT_RESULT)
#define SATURATED(low, high) (isnan(x) ? 0 : fminl(fmaxl(truncl(x), low), high))

/* X(name, text, exact value, limit, flags) */
#define OPERATIONS(X)                                                                                      \
    X(sum, "x + y", x + y, 0, 0)                                                                           \
    X(difference, "x - y", x - y, 0, 0)                                                                    \
    X(product, "x * y", y *x, 0, 0)                                                                        \
    X(quotient, "x / y", x / y, 0, 0)                                                                      \
    X(two_sums, "x + y + z", round_by(rintl, x + y) + z, 0, 0)                                             \
    X(negation, "-x", -x, 0, 0)                                                                            \
    X(magnitude, "fabs(x)", fabsl(x), 0, 0)                                                                \
    X(not_a_number, "nan(WIDE(as_ushort)(x))", NAN, 0, 0)                                                  \
    X(choice, "select(x, y, WIDE(convert_short)(-(n & 1)))", n & 1 ? y : x, 0, 0)                          \
    X(sign_choice, "bitselect(x, y, (T)-0.0h)", isnan(y) ? UNDEFINED : copysignl(x, y), 0, 0)              \
    X(middle, "mix(x, (T)0, 0.5h)", isfinite(x) ? x / 2 : UNDEFINED, 0, ANY_ZERO)                          \
    X(dot, "dot((half2)(x, 1), (half2)(2, 0))", 2 * x, 0, SCALAR_ONLY | ANY_ZERO)                          \
    X(short_cast, "(short)x", SATURATED(INT16_MIN, INT16_MAX), 0, SCALAR_ONLY | INT_RESULT)                \
    X(int_cast, "(int)x", SATURATED(INT32_MIN, INT32_MAX), 0, SCALAR_ONLY | INT_RESULT)                    \
    X(bytes, "WIDE(convert_int)(ROUNDED(convert_uchar, _sat)(x))", SATURATED(0, UINT8_MAX), 0, INT_RESULT) \
    X(upward, "ROUNDED(convert_int, _rtp)(x)", isfinite(x) ? ceill(x) : UNDEFINED, 0, INT_RESULT)          \
    X(from_int, "(half)(n * 1703)", n * 1703, 0, SCALAR_ONLY)                                              \
    TEST(X, less, "isless(x, y)", x < y)                                                                   \
    TEST(X, at_least, "isgreaterequal(x, y)", x >= y)                                                      \
    TEST(X, unequal, "isnotequal(x, y)", x != y)                                                           \
    TEST(X, apart, "islessgreater(x, y)", islessgreater(x, y))                                             \
    TEST(X, unordered, "isunordered(x, y)", isunordered(x, y))                                             \
    TEST(X, finite, "isfinite(x)", isfinite(x))                                                            \
    TEST(X, infinite, "isinf(x)", isinf(x))                                                                \
    TEST(X, nan, "isnan(x)", isnan(x))                                                                     \
    TEST(X, normal, "isnormal(x)", isfinite(x) && fabsl(x) >= 0x1p-14L)                                    \
    TEST(X, negative, "signbit(x)", signbit(x))

static int truth(void)
{
    return vector_width > 1 ? -1 : 1;
}

#define REFERENCE(name, text, value, ...)                                                               \
    static long double exact_##name(long double x, long double y, long double z, int n, enum type type) \
    {                                                                                                   \
        (void)x, (void)y, (void)z, (void)n, (void)type;                                                 \
        return value;                                                                                   \
    }
#define ENTRY(name, text, value, limit, flags) {text, exact_##name, limit, limit, flags},

OPERATIONS(REFERENCE)

static void operators_and_tests_are_exact(void **state)
{
    (void)state;
    static const struct math_function operations[] = {OPERATIONS(ENTRY){0}};
    check_functions(operations);
}

/* Most samples are at a half, or midway between two, or as near to those as the type allows. */
static long double hard_value(enum type type)
{
    long double half = random_value(HALF), nudge = (int)(random_bits() % 3) - 1;
    if (!isfinite(half) || random_bits() % 8 == 0)
        return random_value(type);
    half += random_bits() % 2 ? unit_of(half) / 2 : 0;
    return half + nudge * (type == FLOAT ? half * 0x1p-23L : type == DOUBLE ? half * 0x1p-52L : 1);
}

static void check_conversions_from(enum type type)
{
    static const struct {
        const char *text;
        long double (*rounding)(long double);
    } conversions[] = {{"WIDE(convert_half)(x)", rintl},
                       {"ROUNDED(convert_half, _rtz)(x)", truncl},
                       {"ROUNDED(convert_half, _rtp)(x)", ceill},
                       {"ROUNDED(convert_half, _rtn)(x)", floorl},
                       {"(half)x", rintl}};
    size_t count = COUNT_OF(conversions) - (vector_width > 1);
    open_batch(&batch, type, 0);
    for (size_t i = 0; i < batch.sample_count; i++)
        batch.samples[i].x = hard_value(type);
    for (size_t c = 0; c < count; c++)
        add_expression(&batch, HALF, "%s", conversions[c].text);
    evaluate(&batch);
    for (size_t c = 0; c < count; c++) {
        for (size_t i = 0; i < batch.sample_count; i++) {
            long double expected = round_by(conversions[c].rounding, batch.samples[i].x);
            if (!is_same(result_of(&batch, c, i), expected))
                assert_false(report_mismatch(&batch, c, i, expected));
        }
    }
    close_batch(&batch);
}

static void conversions_round_once(void **state)
{
    (void)state;
    static const enum type sources[] = {FLOAT, DOUBLE, INT, ULONG};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        check_conversions_from(sources[i]);
}

static void images_hold_halves(void **state)
{
    (void)state;
    cl_program program = build_source(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
        "kernel void write(write_only image2d_t image, global half4 *colors)\n"
        "{ int x = get_global_id(0); write_imageh(image, (int2)(x, 0), colors[x]); }\n"
        "constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
        "kernel void read(read_only image2d_t image, global half4 *colors)\n"
        "{ int x = get_global_id(0); colors[x] = read_imageh(image, nearest, (float2)(x + 0.5f, 0.5f)); }\n",
        "");
    enum { WIDTH = 37 };
    cl_half written[4 * WIDTH], read[4 * WIDTH] = {0};
    for (size_t i = 0; i < COUNT_OF(written); i++)
        written[i] = (cl_half)(random_bits() & 0xfbff);
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = WIDTH, .image_height = 1};
    cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_HALF_FLOAT}, &shape, NULL, NULL);
    struct argument handle = {(void *)&image, sizeof(cl_mem), true};
    run_kernel(program, "write", (struct range){.global = {WIDTH}}, (struct argument[]){handle, BUFFER(written), {0}});
    run_kernel(program, "read", (struct range){.global = {WIDTH}}, (struct argument[]){handle, BUFFER(read), {0}});
    assert_memory_equal(read, written, sizeof read);
    assert_success(clReleaseMemObject(image));
    assert_success(clReleaseProgram(program));
}

int main(int argc, char **argv)
{
    wanted_samples = HALF_COUNT;
    read_command_line(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(maths_functions_round_once),
        cmocka_unit_test(operators_and_tests_are_exact),
        cmocka_unit_test(conversions_round_once),
        cmocka_unit_test(images_hold_halves),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
