/* Declares the functions of device_queries.def. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_DEVICE_QUERIES_H
#define ANYCL_RUNTIME_CPU_OBJECTS_DEVICE_QUERIES_H

#include "runtime/core/info.h"

#define VALUE(...)
#define TEXT(...)
#define ARRAY(...)
#define FUNCTION(name, function) \
    cl_int function(struct info_reply reply); /* NOLINT(readability-redundant-declaration) */
#include "runtime/cpu/objects/device_queries.def"
#undef VALUE
#undef TEXT
#undef ARRAY
#undef FUNCTION

#endif
