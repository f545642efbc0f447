/* The arithmetic and the functions of complex numbers with parts of ANYCL_PART and ANYCL_BITS. A program has this once
 * for each precision. The inverse functions take their roots as in Kahan, "Branch cuts for complex elementary
 * functions" (1987), so that the sign of a zero picks the side of a cut. */

#define C ANYCL_JOIN(anycl_c, ANYCL_BITS)
#define R ANYCL_PART
#define MAKE ANYCL_JOIN(anycl_make_c, ANYCL_BITS)

static inline C MAKE(R re, R im)
{
    C z = {re, im};
    return z;
}

static inline C ANYCL_JOIN(anycl_polar_c, ANYCL_BITS)(R radius, R angle)
{
    return MAKE(radius * cos(angle), angle == 0 ? angle : radius * sin(angle));
}

ANYCL_OVERLOAD C anycl_real(C z) { return z; }
ANYCL_OVERLOAD C ANYCL_JOIN(anycl_to_c, ANYCL_BITS)(C z) { return z; }
ANYCL_OVERLOAD C ANYCL_JOIN(anycl_to_c, ANYCL_BITS)(R x) { return MAKE(x, 0); }
ANYCL_OVERLOAD ANYCL_JOIN(R, 2) anycl_pair(C z) { return (ANYCL_JOIN(R, 2))(z.re, z.im); }
ANYCL_OVERLOAD C anycl_unpair(ANYCL_JOIN(R, 2) pair) { return MAKE(pair.x, pair.y); }

ANYCL_OVERLOAD C anycl_negate(C z) { return MAKE(-z.re, -z.im); }
ANYCL_OVERLOAD C anycl_plus(C a, C b) { return MAKE(a.re + b.re, a.im + b.im); }
ANYCL_OVERLOAD C anycl_plus(C a, R b) { return MAKE(a.re + b, a.im); }
ANYCL_OVERLOAD C anycl_plus(R a, C b) { return MAKE(a + b.re, b.im); }
ANYCL_OVERLOAD C anycl_minus(C a, C b) { return MAKE(a.re - b.re, a.im - b.im); }
ANYCL_OVERLOAD C anycl_minus(C a, R b) { return MAKE(a.re - b, a.im); }
ANYCL_OVERLOAD C anycl_minus(R a, C b) { return MAKE(a - b.re, -b.im); }
ANYCL_OVERLOAD C anycl_times(C a, C b) { return MAKE(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re); }
ANYCL_OVERLOAD C anycl_times(C a, R b) { return MAKE(a.re * b, a.im * b); }
ANYCL_OVERLOAD C anycl_times(R a, C b) { return MAKE(a * b.re, a * b.im); }
ANYCL_OVERLOAD int anycl_equals(C a, C b) { return a.re == b.re && a.im == b.im; }
ANYCL_OVERLOAD int anycl_equals(C a, R b) { return a.re == b && a.im == 0; }
ANYCL_OVERLOAD int anycl_equals(R a, C b) { return a == b.re && b.im == 0; }
ANYCL_OVERLOAD int anycl_differs(C a, C b) { return !anycl_equals(a, b); }
ANYCL_OVERLOAD int anycl_differs(C a, R b) { return !anycl_equals(a, b); }
ANYCL_OVERLOAD int anycl_differs(R a, C b) { return !anycl_equals(a, b); }

/* Smith's method, in which no square can overflow. */
ANYCL_OVERLOAD C anycl_over(C a, C b)
{
    if (fabs(b.re) < fabs(b.im)) {
        a = MAKE(a.im, -a.re);
        b = MAKE(b.im, -b.re);
    }
    R ratio = b.im == 0 ? 0 : b.im / b.re, size = b.re + b.im * ratio;
    return MAKE((a.re + a.im * ratio) / size, (a.im - a.re * ratio) / size);
}

ANYCL_OVERLOAD C anycl_over(C a, R b) { return MAKE(a.re / b, a.im / b); }
ANYCL_OVERLOAD C anycl_over(R a, C b) { return anycl_over(MAKE(a, 0), b); }

ANYCL_OVERLOAD R anycl_creal(C z) { return z.re; }
ANYCL_OVERLOAD R anycl_cimag(C z) { return z.im; }
ANYCL_OVERLOAD R anycl_cabs(C z) { return hypot(z.re, z.im); }
ANYCL_OVERLOAD R anycl_carg(C z) { return atan2(z.im, z.re); }
ANYCL_OVERLOAD R anycl_cnorm(C z) { return z.re * z.re + z.im * z.im; }
ANYCL_OVERLOAD C anycl_cconj(C z) { return MAKE(z.re, -z.im); }
ANYCL_OVERLOAD C anycl_cexp(C z) { return ANYCL_JOIN(anycl_polar_c, ANYCL_BITS)(exp(z.re), z.im); }

ANYCL_OVERLOAD C anycl_clog(C z)
{
    R large = fmax(fabs(z.re), fabs(z.im)), small = fmin(fabs(z.re), fabs(z.im));
    bool is_near_1 = large > (R)0.5f && large < 2;
    return MAKE(is_near_1 ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(anycl_cabs(z)), anycl_carg(z));
}

ANYCL_OVERLOAD C anycl_csqrt(C z)
{
    R large = sqrt(fabs(z.re) / 2 + hypot(z.re / 2, z.im / 2)), small = large == 0 ? 0 : fabs(z.im) / (2 * large);
    return z.re >= 0 ? MAKE(large, copysign(small, z.im)) : MAKE(small, copysign(large, z.im));
}

ANYCL_OVERLOAD C anycl_cpow(C z, C power)
{
    if (z.re == 0 && z.im == 0)
        return MAKE(pow((R)0, power.re), 0);
    return anycl_cexp(anycl_times(power, anycl_clog(z)));
}

ANYCL_OVERLOAD C anycl_csinh(C z) { return MAKE(sinh(z.re) * cos(z.im), cosh(z.re) * sin(z.im)); }
ANYCL_OVERLOAD C anycl_ccosh(C z) { return MAKE(cosh(z.re) * cos(z.im), sinh(z.re) * sin(z.im)); }

/* Beyond 20 the real part is 1 in either precision, and the square would overflow a float. */
ANYCL_OVERLOAD C anycl_ctanh(C z)
{
    R x = fabs(z.re) > 20 ? copysign((R)20, z.re) : z.re, s = sinh(x), c = cos(z.im), size = s * s + c * c;
    return MAKE(s * cosh(x) / size, sin(z.im) * c / size * exp(2 * (fabs(x) - fabs(z.re))));
}

ANYCL_OVERLOAD C anycl_casin(C z)
{
    C a = anycl_csqrt(anycl_minus((R)1, z)), b = anycl_csqrt(anycl_plus((R)1, z));
    return MAKE(atan2(z.re, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re));
}

ANYCL_OVERLOAD C anycl_cacos(C z)
{
    C a = anycl_csqrt(anycl_minus((R)1, z)), b = anycl_csqrt(anycl_plus((R)1, z));
    return MAKE(2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re));
}

ANYCL_OVERLOAD C anycl_cacosh(C z)
{
    C a = anycl_csqrt(anycl_minus(z, (R)1)), b = anycl_csqrt(anycl_plus(z, (R)1));
    return MAKE(asinh(a.re * b.re + a.im * b.im), 2 * atan2(a.im, b.re));
}

ANYCL_OVERLOAD C anycl_catanh(C z)
{
    R x = fabs(z.re), y = z.im;
    return MAKE(copysign(log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, z.re), atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2);
}

/* Exchanging the parts before and after turns a circular function into a hyperbolic one, and back. */
ANYCL_OVERLOAD C anycl_exchange(C z) { return MAKE(z.im, z.re); }
ANYCL_OVERLOAD C anycl_csin(C z) { return anycl_exchange(anycl_csinh(anycl_exchange(z))); }
ANYCL_OVERLOAD C anycl_ccos(C z) { return anycl_ccosh(MAKE(-z.im, z.re)); }
ANYCL_OVERLOAD C anycl_ctan(C z) { return anycl_exchange(anycl_ctanh(anycl_exchange(z))); }
ANYCL_OVERLOAD C anycl_casinh(C z) { return anycl_exchange(anycl_casin(anycl_exchange(z))); }
ANYCL_OVERLOAD C anycl_catan(C z) { return anycl_exchange(anycl_catanh(anycl_exchange(z))); }

#undef C
#undef R
#undef MAKE
#undef ANYCL_PART
#undef ANYCL_BITS
