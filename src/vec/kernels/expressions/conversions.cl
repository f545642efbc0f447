/* Built-in functions with the conversions of C's <tgmath.h>. In OpenCL C, max(x, 0) and sqrt(2) are ambiguous. */

#define ANYCL_REAL(from, to) static inline __attribute__((overloadable)) to anycl_real(from value) { return value; }
#define ANYCL_KEEP(type) \
    ANYCL_REAL(type, type) ANYCL_REAL(type##2, type##2) ANYCL_REAL(type##3, type##3) ANYCL_REAL(type##4, type##4) \
    ANYCL_REAL(type##8, type##8) ANYCL_REAL(type##16, type##16)
#define ANYCL_INTEGERS_TO(type) ANYCL_REAL(int, type) ANYCL_REAL(uint, type) ANYCL_REAL(long, type) ANYCL_REAL(ulong, type)

ANYCL_KEEP(float)
#ifdef ANYCL_DOUBLES
ANYCL_KEEP(double)
ANYCL_INTEGERS_TO(double)
#else
ANYCL_INTEGERS_TO(float)
#endif

/* A conditional gives both values their common type. Naming them first keeps the text from doubling at each level of a
 * nest, but needs Clang. The plus drops an address space. */
#ifdef __clang__
#define ANYCL_CALL(function, convert, a, b) ({ \
    __auto_type anycl_first = +(a); __auto_type anycl_second = +(b); \
    function(convert(1 ? anycl_first : anycl_second), convert(0 ? anycl_first : anycl_second)); })
#else
#define ANYCL_CALL(function, convert, a, b) function(convert(1 ? (a) : (b)), convert(0 ? (a) : (b)))
#endif

#define anycl_alike(function, a, b) ANYCL_CALL(function, , a, b)
#define anycl_between(function, value, low, high) anycl_alike(min, anycl_alike(max, value, low), high)
#define anycl_two_reals(function, a, b) ANYCL_CALL(function, anycl_real, a, b)
