/* Compares the maths, common and geometric functions with the host's long double ones.
 * With 100,000 samples or more on the command line, it also prints the largest error of each. */
#include "builtins/math_functions.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { EDGE_COUNT = 2 * 21, PAIR_COUNT = EDGE_COUNT * EDGE_COUNT };

static bool prints_errors;

static int digits_of(enum type type)
{
    return type == FLOAT ? FLT_MANT_DIG : DBL_MANT_DIG;
}

static long double smallest_normal(enum type type)
{
    return type == FLOAT ? FLT_MIN : DBL_MIN;
}

static long double edge(enum type type, size_t index)
{
    long double epsilon = ldexpl(1, 1 - digits_of(type)), tiny = smallest_normal(type), huge = types[type].highest;
    const long double edges[EDGE_COUNT / 2] = {0,
                                               tiny * epsilon,
                                               tiny * (1 - epsilon),
                                               tiny,
                                               epsilon / 2,
                                               0.5L - epsilon / 4,
                                               0.5L,
                                               1 - epsilon / 2,
                                               1,
                                               1 + epsilon,
                                               1.5L,
                                               2,
                                               3,
                                               M_PIl / 2,
                                               10,
                                               1 / epsilon - 0.5L,
                                               1 / epsilon + 1,
                                               sqrtl(huge),
                                               huge,
                                               INFINITY,
                                               NAN};
    return index % 2 ? -edges[index % EDGE_COUNT / 2] : edges[index % EDGE_COUNT / 2];
}

static double small_random(int binades)
{
    return ldexp(random_between(-1, 1), -(int)(random_bits() % binades));
}

/* Mixes the ranges in which the functions change their method, overflow or cancel. */
static long double random_operand(enum type type)
{
    static const double borders[] = {M_SQRT2, M_SQRT1_2, M_SQRT2 - 1, M_SQRT2 + 1, 0.8625, 1.225, M_SQRT1_2 * 0x1p-64};
    double exponent_range = -log((double)smallest_normal(type)) * 1.25;
    switch (random_bits() % 10) {
    case 0:
        return random_value(type);
    case 1:
        return random_between(-1, 1);
    case 2:
        return random_between(-8, 8);
    case 3:
        return exponent_range * small_random(5);
    case 4:
        return 1 + small_random(digits_of(type));
    case 5:
        return small_random(60);
    case 6:
        return 0x1p60 * small_random(60);
    case 7:
        return M_PIl / 2 * rint(0x1p24 * small_random(24));
    case 8:
        return borders[random_bits() % COUNT_OF(borders)] * (1 + small_random(8) / 16);
    default:
        return rint(400 * small_random(8)) / 2;
    }
}

/* Some samples make a power that is just in range, and some a product that z nearly cancels. */
static struct operands random_operands(enum type type)
{
    struct operands sample = {random_operand(type), random_operand(type), random_operand(type), 0};
    long double power = random_between(-1.1, 1.1) * logl(types[type].highest) / logl(fabsl(sample.x));
    sample.n = (int)(random_bits() % 2 ? 2500 * small_random(10) : INT_MAX * small_random(30));
    if (random_bits() % 4 == 0 && fabsl(power) < INT_MAX) {
        sample.y = power;
        sample.n = (int)power;
    }
    if (random_bits() % 4 == 0)
        sample.z = -sample.x * sample.y;
    return sample;
}

static void fill_samples(struct batch *batch)
{
    static const int integers[] = {0, 1, -1, 2, -2, 3, -3, 4, 5, 128, -149, 1024, -1075, INT_MAX, INT_MIN};
    enum type type = batch->type;
    for (size_t i = 0; i < PAIR_COUNT; i++)
        batch->samples[i] = (struct operands){edge(type, i), edge(type, i / EDGE_COUNT), edge(type, random_bits()),
                                              integers[i / EDGE_COUNT % COUNT_OF(integers)]};
    for (size_t i = PAIR_COUNT; i < batch->sample_count; i++)
        batch->samples[i] = random_operands(type);
}

/* Infinity counts as the power of two after the largest value. An exact zero or infinity allows no error. */
static double error_in_ulp(long double value, long double exact, enum type type, unsigned flags)
{
    if (exact == UNDEFINED || is_same(value, exact) || ((flags & (ANY_ZERO | INT_RESULT)) && value == exact))
        return 0;
    long double beyond = ldexpl(1, ilogbl(types[type].highest) + 1);
    bool is_special = !isfinite(exact) || isnan(value) || (!(flags & ABSOLUTE) && !signbit(value) != !signbit(exact));
    if (is_special || (exact == 0 && !(flags & ABSOLUTE)))
        return INFINITY;
    exact = fminl(fmaxl(exact, -beyond), beyond);
    value = fminl(fmaxl(value, -beyond), beyond);
    long double size = fminl(fmaxl(fabsl(exact), flags & ABSOLUTE ? 1 : smallest_normal(type)), types[type].highest);
    return (double)ldexpl(fabsl(value - exact), digits_of(type) - 1 - ilogbl(size));
}

static long double exact_value(const struct batch *batch, const struct math_function *function, size_t sample)
{
    const struct operands *at = &batch->samples[sample];
    return function->exact(at->x, at->y, at->z, at->n, batch->type);
}

static int count_failures(const struct batch *batch, size_t index, const struct math_function *function)
{
    double largest = 0, limit = batch->type == FLOAT ? function->float_limit : function->double_limit;
    size_t worst = 0;
    for (size_t i = 0; i < batch->sample_count; i++) {
        double error =
            error_in_ulp(result_of(batch, index, i), exact_value(batch, function, i), batch->type, function->flags);
        if (error > largest) {
            largest = error;
            worst = i;
        }
    }
    if (prints_errors || largest > limit)
        print_message("%-6s %-40s %8.2f ULP of %g\n", types[batch->type].name, function->text, largest, limit);
    return largest > limit ? report_mismatch(batch, index, worst, exact_value(batch, function, worst)) : 0;
}

static bool applies(const struct math_function *function)
{
    return vector_width == 1 || !(function->flags & SCALAR_ONLY);
}

static void check_functions(const struct math_function *functions, enum type type, const char *options)
{
    static struct batch batch;
    open_batch(&batch, type, PAIR_COUNT);
    batch.options = options;
    fill_samples(&batch);
    for (const struct math_function *function = functions; function->text; function++)
        if (applies(function))
            add_expression(&batch, function->flags & INT_RESULT ? INT : type, "%s", function->text);
    evaluate(&batch);

    int failures = 0;
    size_t index = 0;
    for (const struct math_function *function = functions; function->text; function++)
        if (applies(function))
            failures += count_failures(&batch, index++, function);
    close_batch(&batch);
    assert_int_equal(failures, 0);
}

static void floats_are_within_their_limits(void **state)
{
    (void)state;
    check_functions(standard_functions, FLOAT, "");
}

static void doubles_are_within_their_limits(void **state)
{
    (void)state;
    check_functions(standard_functions, DOUBLE, "");
}

static void approximations_are_within_their_limits(void **state)
{
    (void)state;
    check_functions(approximate_functions, FLOAT, "");
    check_functions(relaxed_functions, FLOAT, "-cl-fast-relaxed-math");
}

/* The limits would allow these to be slightly off, but C requires some of them, and programs rely on the rest. */
static void simple_cases_are_exact(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int value;
    } cases[] = {{"cos(x)", 1},
                 {"exp(x)", 1},
                 {"erfc(x)", 1},
                 {"erf(x + 7)", 1},
                 {"tanh(x + 30)", 1},
                 {"exp2(x + 9)", 512},
                 {"log2(x + 64)", 6},
                 {"pow(x + 2, x + 20)", 1048576},
                 {"atanpi(x + 1) * 4", 1},
                 {"log10(x + 1000)", 3},
                 {"pow(x + 3, x + 13)", 1594323},
                 {"cbrt(x + 27)", 3},
                 {"hypot(x + 3, x + 4)", 5},
                 {"hypot(x + 696, x + 697)", 985},
                 {"tgamma(x + 11)", 3628800},
                 {"lgamma(x + 1)", 0},
                 {"exp10(x + 3)", 1000},
                 /* At 135 degrees, the cosine is no larger than the root of a half. */
                 {"step(x + 0.70710683f, -cos(x + 0x1.2d97c8p+1f))", 0}};
    static struct batch batch;
    for (enum type type = FLOAT; type <= DOUBLE; type++) {
        open_batch(&batch, type, 0);
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            add_expression(&batch, type, "%s", cases[i].text);
        evaluate(&batch);
        int failures = 0;
        for (size_t i = 0; i < COUNT_OF(cases); i++)
            failures += result_of(&batch, i, 0) == cases[i].value ? 0 : report_mismatch(&batch, i, 0, cases[i].value);
        close_batch(&batch);
        assert_int_equal(failures, 0);
    }
}

int main(int argc, char **argv)
{
    read_command_line(argc, argv);
    prints_errors = wanted_samples >= 100000;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_within_their_limits),
        cmocka_unit_test(doubles_are_within_their_limits),
        cmocka_unit_test(simple_cases_are_exact),
        cmocka_unit_test(approximations_are_within_their_limits),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
