/* The built-in device's entry points: anycl__cpu_clFinish serves clFinish, and so on. Those that take a program as
 * their subject are in program.h instead. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_ENTRY_POINTS_H
#define ANYCL_RUNTIME_CPU_OBJECTS_ENTRY_POINTS_H

#include "runtime/core/dispatch.h"
#include "runtime/core/info.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define STATUS(version, name, ...) cl_int CL_API_CALL anycl__cpu_##name(__VA_ARGS__);
#define OBJECT(version, result, name, ...) result CL_API_CALL anycl__cpu_##name(__VA_ARGS__);
#define CUSTOM OBJECT
#define ABSENT(name)
/* NOLINTEND(bugprone-macro-parentheses) */
#include "runtime/core/entry_points.def"
#undef STATUS
#undef OBJECT
#undef CUSTOM
#undef ABSENT

#endif
