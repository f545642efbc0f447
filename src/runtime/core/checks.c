/* The reports that reach the application when a call fails. */
#include "runtime/core/checks.h"

#include "runtime/core/checker.h"
#include "runtime/core/log.h"
#include "runtime/core/object.h"

#include <stdarg.h>
#include <stdio.h>

void anycl__report(cl_context context, cl_int code, const char *format, ...)
{
    char message[320];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    anycl__log("error %d: %s", code, message);
    if (anycl__checker())
        anycl__checker()->explain(message);
    const struct context_header *listener = (const struct context_header *)context;
    if (listener && listener->on_error)
        listener->on_error(message, NULL, 0, listener->user_data);
}

/* Programs probe for queries that a device may lack, so this one is not worth a call to their error callback. */
cl_int anycl__refuse_query(cl_uint name)
{
    anycl__report(NULL, CL_INVALID_VALUE, "the object has no query 0x%x", name);
    return CL_INVALID_VALUE;
}
