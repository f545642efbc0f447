/* Where the two precisions of complex numbers meet, the result has doubles. */

ANYCL_OVERLOAD anycl_c32 anycl_to_c32(anycl_c64 z) { return anycl_make_c32(z.re, z.im); }
ANYCL_OVERLOAD anycl_c32 anycl_to_c32(double x) { return anycl_make_c32(x, 0); }
ANYCL_OVERLOAD anycl_c64 anycl_to_c64(anycl_c32 z) { return anycl_make_c64(z.re, z.im); }

#define ANYCL_MIX(result, function) \
    ANYCL_OVERLOAD result function(anycl_c32 a, anycl_c64 b) { return function(anycl_to_c64(a), b); } \
    ANYCL_OVERLOAD result function(anycl_c64 a, anycl_c32 b) { return function(a, anycl_to_c64(b)); } \
    ANYCL_OVERLOAD result function(anycl_c32 a, double b) { return function(anycl_to_c64(a), b); } \
    ANYCL_OVERLOAD result function(double a, anycl_c32 b) { return function(a, anycl_to_c64(b)); }

ANYCL_MIX(anycl_c64, anycl_plus)
ANYCL_MIX(anycl_c64, anycl_minus)
ANYCL_MIX(anycl_c64, anycl_times)
ANYCL_MIX(anycl_c64, anycl_over)
ANYCL_MIX(int, anycl_equals)
ANYCL_MIX(int, anycl_differs)
