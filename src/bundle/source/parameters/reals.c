/* Doubles and halves a long fixed-point number until its bits can be read off. */
#include "bundle/source/parameters/reals.h"

#include "os/ascii.h"

/* Enough for every double, and for every number midway between two. */
enum { WHOLE_DIGITS = 320, ALL_DIGITS = WHOLE_DIGITS + 1100, FAR_BEYOND = 100000 };

struct fixed_point {
    uint8_t digits[ALL_DIGITS];
    unsigned base;
    bool is_inexact;
};

static const struct format {
    int fraction_bits, exponent_bits;
} formats[] = {[SCALAR_HALF] = {10, 5}, [SCALAR_FLOAT] = {23, 8}, [SCALAR_DOUBLE] = {52, 11}};

/* Returns false if a digit lies before the first. */
static bool place_digits(struct fixed_point *number, struct bytes text, long place)
{
    for (const char *c = text.data; c < (const char *)text.data + text.size; c++, place++) {
        int digit = *c <= '9' ? *c - '0' : ascii_lower(*c) - 'a' + 10;
        if (digit && place < 0)
            return false;
        if (digit && place < ALL_DIGITS)
            number->digits[place] = (uint8_t)digit;
        number->is_inexact |= digit && place >= ALL_DIGITS;
    }
    return true;
}

static bool has_digits(const struct fixed_point *number, size_t count)
{
    while (count && !number->digits[count - 1])
        count--;
    return count > 0;
}

static void halve(struct fixed_point *number)
{
    unsigned rest = 0;
    for (size_t i = 0; i < ALL_DIGITS; i++) {
        rest = rest * number->base + number->digits[i];
        number->digits[i] = (uint8_t)(rest / 2);
        rest %= 2;
    }
    number->is_inexact |= rest;
}

/* Returns the bit that leaves the fraction. */
static unsigned double_fraction(struct fixed_point *number)
{
    unsigned carry = 0;
    for (size_t i = ALL_DIGITS; i-- > WHOLE_DIGITS;) {
        unsigned sum = 2 * number->digits[i] + carry;
        carry = sum >= number->base;
        number->digits[i] = (uint8_t)(sum - carry * number->base);
    }
    return carry;
}

struct real anycl__real_of_digits(struct bytes whole, struct bytes fraction, unsigned base, long exponent)
{
    struct fixed_point number = {.base = base};
    struct real real = {.exponent = base == 10 ? 0 : exponent};
    long point = WHOLE_DIGITS - (base == 10 ? exponent : 0);
    if (!place_digits(&number, whole, point - (long)whole.size) || !place_digits(&number, fraction, point))
        return (struct real){1, FAR_BEYOND, false};
    if (!has_digits(&number, ALL_DIGITS))
        return real;
    for (; has_digits(&number, WHOLE_DIGITS); real.exponent++)
        halve(&number);
    for (; real.significand >> 63 == 0; real.exponent--)
        real.significand = 2 * real.significand + double_fraction(&number);
    real.significand |= number.is_inexact || has_digits(&number, ALL_DIGITS);
    return real;
}

/* Of the last bit of a subnormal number. */
static long least_exponent(struct format format)
{
    return 2 - (1 << (format.exponent_bits - 1)) - format.fraction_bits;
}

bool anycl__round_real(struct real real, enum scalar_type type, uint64_t *bits)
{
    struct format format = formats[type];
    uint64_t infinity = ((UINT64_C(1) << format.exponent_bits) - 1) << format.fraction_bits;
    *bits = (uint64_t)real.is_negative << (format.exponent_bits + format.fraction_bits);
    if (!real.significand)
        return true;
    int zeros = __builtin_clzll(real.significand);
    uint64_t significand = real.significand << zeros;
    long dropped = 63 - format.fraction_bits, steps = real.exponent - zeros + dropped - least_exponent(format);
    dropped -= steps < 0 ? steps : 0;
    if (dropped > 64 || steps >= 1 << format.exponent_bits)
        return dropped > 64;
    uint64_t kept = significand >> 1 >> (dropped - 1), rest = significand << (64 - dropped);
    kept += rest > (UINT64_C(1) << 63) - (kept & 1);
    /* The implicit bit adds one to the exponent, as does a carry out of the fraction. */
    uint64_t magnitude = ((uint64_t)(steps < 0 ? 0 : steps) << format.fraction_bits) + kept;
    *bits |= magnitude;
    return magnitude < infinity;
}

struct real anycl__real_of_bits(uint64_t bits, enum scalar_type type)
{
    struct format format = formats[type];
    uint64_t one = UINT64_C(1) << format.fraction_bits, exponent = bits / one % (1u << format.exponent_bits);
    return (struct real){bits % one + (exponent ? one : 0),
                         least_exponent(format) + (long)(exponent ? exponent - 1 : 0),
                         bits / one >> format.exponent_bits};
}
