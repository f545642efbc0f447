/* Complex numbers in an expression. The generator turns their operators into these macros. */

typedef struct __attribute__((aligned(8))) {
    float re, im;
} anycl_c32;

#ifdef ANYCL_DOUBLES
typedef struct __attribute__((aligned(16))) {
    double re, im;
} anycl_c64;
#endif

#define ANYCL_OVERLOAD static inline __attribute__((overloadable))
#define ANYCL_PASTE(first, second) first##second
#define ANYCL_JOIN(first, second) ANYCL_PASTE(first, second)

#define anycl_operate(function, a, b) function(anycl_real(a), anycl_real(b))
#define anycl_update(function, bits, a, b) ((a) = anycl_to_c##bits(anycl_operate(function, a, b)))
