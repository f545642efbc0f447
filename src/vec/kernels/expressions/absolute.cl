/* abs as C++ has it. OpenCL's takes no floats, and gives an unsigned result, so that abs(k) - 5 would wrap. */

#define ANYCL_ABS_OF(type, function) \
    static inline __attribute__((overloadable)) type anycl_abs(type value) { return convert_##type(function(value)); }
#define ANYCL_ABS(type, function) \
    ANYCL_ABS_OF(type##2, function) ANYCL_ABS_OF(type##3, function) ANYCL_ABS_OF(type##4, function) \
    ANYCL_ABS_OF(type##8, function) ANYCL_ABS_OF(type##16, function)
#define ANYCL_ABS_WITH_SCALAR(type, function) ANYCL_ABS_OF(type, function) ANYCL_ABS(type, function)

ANYCL_ABS(char, abs) ANYCL_ABS(uchar, abs) ANYCL_ABS(short, abs) ANYCL_ABS(ushort, abs)
ANYCL_ABS_WITH_SCALAR(int, abs) ANYCL_ABS_WITH_SCALAR(uint, abs)
ANYCL_ABS_WITH_SCALAR(long, abs) ANYCL_ABS_WITH_SCALAR(ulong, abs)
ANYCL_ABS_WITH_SCALAR(float, fabs)
#ifdef ANYCL_DOUBLES
ANYCL_ABS_WITH_SCALAR(double, fabs)
#endif
