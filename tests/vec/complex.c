/* Complex numbers in expressions, against the C compiler and its library. */
#include "fixture.h"
#include "support/random.h"

#include <complex.h>
#include <float.h>
#include <math.h>

enum { COUNT = 400 };

ANYCL_FUNC(float complex, mirrored, (float complex z, float complex shift), float complex sum = conj(z); sum += shift;
           return sum;)
ANYCL_FUNC(double _Complex, total_of, (global const double complex *first, int count), complex double total = 0;
           for (int i = 0; i < count; i++) total += *(first + i); return total;)

static void assert_near(double complex found, double complex plain, double tolerance, int line, size_t index)
{
    if (!(cabs(found - plain) <= tolerance * cabs(plain)))
        fail_msg("result %d at %lu is %g%+gi, not %g%+gi", line, (unsigned long)index, creal(found), cimag(found),
                 creal(plain), cimag(plain));
}

/* On and beside the axes, where the branch cuts are, and all around. */
static double complex argument(size_t index)
{
    static const double parts[] = {0.0, -0.0, 0.5, -0.5, 2, -2, 1e-5, -30};
    uint64_t random = index;
    if (index > 1 && index < 64 && index / 2 != 4)
        return __builtin_complex(parts[index / 8], parts[index % 8]);
    return __builtin_complex((float)(next_random(&random) % 6001) / 1000 - 3.0005F,
                             (float)(next_random(&random) % 6001) / 1000 - 3.0005F);
}

static double complex (*const functions[])(double complex) = {
    cexp,
    clog,
    csqrt,
    csin,
    ccos,
    ctan,
    csinh,
    ccosh,
    ctanh,
    casin,
    cacos,
    catan,
    casinh,
    cacosh,
    catanh,
    conj
};
enum { FUNCTIONS = sizeof functions / sizeof *functions };

static void functions_match_the_c_library(void **state)
{
    anycl_c32 *z = anycl_new_c32(*state, COUNT), *narrow = anycl_new_matrix(c32, *state, FUNCTIONS, COUNT);
    anycl_c64 *wide = anycl_new_matrix(c64, *state, FUNCTIONS, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        anycl_set(z, i, (float complex)argument(i));
    /* clang-format off */
    ANYCL_EVAL(float complex v = z[COLUMN];
               narrow = ROW == 0 ? cexpf(v) : ROW == 1 ? clogf(v) : ROW == 2 ? sqrt(v) : ROW == 3 ? sin(v) : ROW == 4 ? cos(v) :
                        ROW == 5 ? tan(v) : ROW == 6 ? sinh(v) : ROW == 7 ? cosh(v) : ROW == 8 ? tanh(v) : ROW == 9 ? asin(v) :
                        ROW == 10 ? acos(v) : ROW == 11 ? atan(v) : ROW == 12 ? asinh(v) : ROW == 13 ? acosh(v) :
                        ROW == 14 ? atanh(v) : conjf(v),
               narrow, z);
    ANYCL_EVAL(double complex v = z[COLUMN];
               wide = ROW == 0 ? cexp(v) : ROW == 1 ? clog(v) : ROW == 2 ? csqrt(v) : ROW == 3 ? csin(v) : ROW == 4 ? ccos(v) :
                      ROW == 5 ? ctan(v) : ROW == 6 ? csinh(v) : ROW == 7 ? ccosh(v) : ROW == 8 ? ctanh(v) : ROW == 9 ? casin(v) :
                      ROW == 10 ? cacos(v) : ROW == 11 ? catan(v) : ROW == 12 ? casinh(v) : ROW == 13 ? cacosh(v) :
                      ROW == 14 ? catanh(v) : conj(v),
               wide, z);
    /* clang-format on */
    static float complex found[FUNCTIONS][COUNT];
    static double found_wide[FUNCTIONS][COUNT][2];
    anycl_read(narrow, found);
    anycl_read(wide, found_wide);
    assert_working(*state);
    for (int function = 0; function < FUNCTIONS; function++) {
        for (size_t i = 0; i < COUNT; i++) {
            double complex plain = functions[function]((float complex)argument(i));
            assert_near(found[function][i], plain, 16 * FLT_EPSILON, function, i);
            assert_near(__builtin_complex(found_wide[function][i][0], found_wide[function][i][1]), plain,
                        16 * DBL_EPSILON, function, i);
        }
    }
}

static void operators_mix_types_as_in_c(void **state)
{
    anycl_c32 *a = anycl_new_c32(*state, COUNT);
    anycl_c64 *b = anycl_new_c64(*state, COUNT), *y = anycl_new_c64(*state, COUNT);
    anycl_f64 *r = anycl_new_f64(*state, COUNT);
    const double complex gain = 0.25 - 3 * I;
    const float complex shift = 1 + 2 * I;
    int three = 3;
    for (size_t i = 0; i < COUNT; i++) {
        anycl_set(a, i, (float complex)argument(100 + i));
        anycl_set(b, i, argument(1000 + i));
    }
    /* clang-format off */
    ANYCL_EVAL(y = -a * b + gain / b - three * (2 - b) / 0.5 + (double complex)INDEX * I;
               y *= cexp(2 * M_PI * I * INDEX / COUNT); y -= 1; y /= +gain;
               y += (INDEX % 2 ? b : 1.5) + cpow(b, 3) + pow(2.0, b) + CMPLX(1, INDEX) + polar(2.0, 0.5) + total_of(&b[0], 2);
               r = creal(b) + 2 * cimag(b) + cabs(b) + fabs(b) + carg(b) + norm(b) + (a == a) + (b != 1) + cabs(csqrt(-4));
               a = mirrored(b, shift),
               y, r, a, b, gain, shift, three);
    /* clang-format on */
    for (size_t i = 0; i < COUNT; i++) {
        double complex u = (float complex)argument(100 + i), v = argument(1000 + i), n = (double)i;
        double complex plain =
            ((-u * v + gain / v - 3 * (2 - v) / 0.5 + n * I) * cexp(2 * M_PI * I * n / COUNT) - 1) / gain;
        plain += (i % 2 ? v : 1.5) + cpow(v, 3) + cpow(2, v) + 1 + n * I + 2 * cexp(0.5 * I) + argument(1000) +
                 argument(1001);
        assert_near(anycl_get(y, i), plain, 1e-13, 0, i);
        assert_near(anycl_get(r, i), creal(v) + 2 * cimag(v) + 2 * cabs(v) + carg(v) + cabs(v * v) + 4, 1e-13, 1, i);
        assert_near(anycl_get(a, i), conjf((float complex)v) + shift, 0, 2, i);
    }
    assert_working(*state);
}

static void floats_stay_floats_and_do_not_overflow(void **state)
{
    anycl_c32 *z = anycl_new_c32(*state, 3);
    anycl_write(z, ((const float[]){3e30F, 4e30F, 3e-30F, 4e-30F, 1, 0}));
    float complex product = 0;
    ANYCL_EVAL(z = z / conj(z) * 25 + sizeof(0.5) * I, z);
    assert_near(anycl_get(z, 0), -7 + 28 * I, 1e-6, 0, 0);
    assert_near(anycl_get(z, 1), -7 + 28 * I, 1e-6, 0, 1);
    ANYCL_REDUCE(&product, a * b, 1, z, z);
    assert_near(product, (-7 + 28 * I) * (-7 + 28 * I) * (25 + 4 * I), 1e-6, 1, 0);
    assert_working(*state);
}

/* clang-format off */
static void mistakes(void **state)
{
    anycl_ctx *ctx = *state;
    anycl_c32 *z = anycl_new_c32(ctx, 4);
    anycl_f32 *x = anycl_new_f32(ctx, 4);
    size_t index;
    ASSERT_FAILS(ctx, "'2 * z' is complex, where a real number is needed", ANYCL_EVAL(x = 2 * z, x, z));
    ASSERT_FAILS(ctx, "is complex, where a real number is needed", ANYCL_EVAL(x *= z, x, z));
    ASSERT_FAILS(ctx, "is complex, where a real number is needed", ANYCL_ARGMAX(&index, z, z));
    ASSERT_FAILS(ctx, "no operator '<'", ANYCL_EVAL(x = z < 1, x, z));
    ASSERT_FAILS(ctx, "'floor' takes no complex number", ANYCL_EVAL(z = floor(z), z));
    ASSERT_FAILS(ctx, "side effect", ANYCL_EVAL(int i = 0; z[i++] += 1, z));
}
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_match_the_c_library),
        cmocka_unit_test(operators_mix_types_as_in_c),
        cmocka_unit_test(floats_stay_floats_and_do_not_overflow),
        cmocka_unit_test(mistakes),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
