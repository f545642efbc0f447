/* Transforms of a few numbers in registers. On a CPU, each number is a vector with a lane for each transform. */

#ifdef WIDTH
#define LANES JOIN(REAL, WIDTH)
#else
#define LANES REAL
#endif

typedef struct {
    LANES re, im;
} number;

INLINE number make(LANES re, LANES im)
{
    number z = {re, im};
    return z;
}

INLINE number plus(number a, number b) { return make(a.re + b.re, a.im + b.im); }
INLINE number minus(number a, number b) { return make(a.re - b.re, a.im - b.im); }
INLINE number times(number a, number b) { return make(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }
INLINE number rotated(number z, PAIR root) { return times(z, make(root.x, root.y)); }

#ifdef ANYCL_DOUBLES
#define CONSTANT(digits) digits
#else
#define CONSTANT(digits) digits##f
#endif
#define HALF_ROOT CONSTANT(0.70710678118654752440)
#define COS_16TH CONSTANT(0.92387953251128675613)
#define SIN_16TH CONSTANT(0.38268343236508977173)

/* Clockwise, by a quarter and an eighth of a turn. */
INLINE number quarter(number z) { return make(z.im, -z.re); }
INLINE number eighth(number z) { return make((z.re + z.im) * HALF_ROOT, (z.im - z.re) * HALF_ROOT); }

INLINE void transform_2(number *x, int step)
{
    number a = x[0], b = x[step];
    x[0] = plus(a, b);
    x[step] = minus(a, b);
}

INLINE void transform_4(number *x, int step)
{
    number a = plus(x[0], x[2 * step]), b = minus(x[0], x[2 * step]);
    number c = plus(x[step], x[3 * step]), d = quarter(minus(x[step], x[3 * step]));
    x[0] = plus(a, c);
    x[step] = plus(b, d);
    x[2 * step] = minus(a, c);
    x[3 * step] = minus(b, d);
}

INLINE void transform_8(number *x, int step)
{
    transform_4(x, 2 * step);
    transform_4(x + step, 2 * step);
    number even[] = {x[0], x[2 * step], x[4 * step], x[6 * step]};
    number odd[] = {x[step], eighth(x[3 * step]), quarter(x[5 * step]), quarter(eighth(x[7 * step]))};
    UNROLLED for (int k = 0; k < 4; k++) {
        x[k * step] = plus(even[k], odd[k]);
        x[(k + 4) * step] = minus(even[k], odd[k]);
    }
}

INLINE void transform_16(number *x)
{
    const PAIR first = (PAIR)(COS_16TH, -SIN_16TH), third = (PAIR)(SIN_16TH, -COS_16TH);
    UNROLLED for (int j = 0; j < 4; j++)
        transform_4(x + j, 4);
    number y[] = {x[0], x[4], x[8], x[12],
                  x[1], rotated(x[5], first), eighth(x[9]), rotated(x[13], third),
                  x[2], eighth(x[6]), quarter(x[10]), quarter(eighth(x[14])),
                  x[3], rotated(x[7], third), quarter(eighth(x[11])), rotated(x[15], -first)};
    UNROLLED for (int k = 0; k < 4; k++)
        transform_4(y + k, 4);
    UNROLLED for (int k = 0; k < 16; k++)
        x[k] = y[k];
}

/* Any odd number, from the sums and differences of opposite inputs. Outputs k and radix - k share their products. */
#define DEFINE_ODD_TRANSFORM(name, LOOP, greatest) \
    INLINE void name(number *x, int radix, global const PAIR *roots) \
    { \
        number sums[greatest / 2 + 1], differences[greatest / 2 + 1], first = x[0]; \
        LOOP for (int j = 1; j <= radix / 2; j++) { \
            sums[j] = plus(x[j], x[radix - j]); \
            differences[j] = minus(x[j], x[radix - j]); \
            x[0] = plus(x[0], sums[j]); \
        } \
        LOOP for (int k = 1; k <= radix / 2; k++) { \
            number even = first, odd = make(0, 0); \
            int turn = 0; \
            LOOP for (int j = 1; j <= radix / 2; j++) { \
                turn += turn + k < radix ? k : k - radix; \
                PAIR root = roots[turn]; \
                even = make(even.re + root.x * sums[j].re, even.im + root.x * sums[j].im); \
                odd = make(odd.re - root.y * differences[j].im, odd.im + root.y * differences[j].re); \
            } \
            x[k] = plus(even, odd); \
            x[radix - k] = minus(even, odd); \
        } \
    }
DEFINE_ODD_TRANSFORM(transform_odd, UNROLLED, 13)

/* `radix` is a constant. */
INLINE void transform(number *x, int radix, global const PAIR *roots)
{
    if (radix == 2)
        transform_2(x, 1);
    else if (radix == 4)
        transform_4(x, 1);
    else if (radix == 8)
        transform_8(x, 1);
    else
        transform_odd(x, radix, roots);
}
