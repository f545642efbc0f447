/* Real numbers from digits to bits, with integers alone. The C library's results would depend on the application's
 * locale and rounding mode, and it knows no halves. */
#ifndef ANYCL_BUNDLE_SOURCE_PARAMETERS_REALS_H
#define ANYCL_BUNDLE_SOURCE_PARAMETERS_REALS_H

#include "bundle/format/bundle.h"

/* Its magnitude is significand * 2^exponent. A 1 in the lowest bit also stands for any that did not fit. */
struct real {
    uint64_t significand;
    long exponent;
    bool is_negative;
};

/* The digits before and after the point. The exponent is of 10, or of 2 for base 16. */
struct real anycl__real_of_digits(struct bytes whole, struct bytes fraction, unsigned base, long exponent);

/* The nearest half, float or double, or the even one of two. Returns false if that is infinite. */
bool anycl__round_real(struct real real, enum scalar_type type, uint64_t *bits);

struct real anycl__real_of_bits(uint64_t bits, enum scalar_type type);

#endif
