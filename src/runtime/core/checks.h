/* How the runtime's entry points refuse bad arguments and pass failures on. */
#ifndef ANYCL_RUNTIME_CORE_CHECKS_H
#define ANYCL_RUNTIME_CORE_CHECKS_H

#include <CL/cl.h>

/* Tells the context's callback and ANYCL_LOG why a call failed. The context is NULL or the built-in device's.
 * Hold no lock. */
void anycl__report(cl_context context, cl_int code, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

/* A check names the standard's code and tells the user what to change. */
#define REQUIRE(context, condition, code, ...)         \
    do {                                               \
        if (!(condition)) {                            \
            anycl__report(context, code, __VA_ARGS__); \
            return code;                               \
        }                                              \
    } while (0)

#define REQUIRE_MEMORY(context, allocation) REQUIRE(context, allocation, CL_OUT_OF_HOST_MEMORY, "memory has run out")

/* Passes a failure on to the caller. */
#define TRY(call)                       \
    do {                                \
        cl_int tried_status = (call);   \
        if (tried_status != CL_SUCCESS) \
            return tried_status;        \
    } while (0)

#endif
