/* What serves each exported function when no watcher does: clFoo is anycl__api_clFoo. */
#ifndef ANYCL_RUNTIME_API_ENTRY_POINTS_H
#define ANYCL_RUNTIME_API_ENTRY_POINTS_H

#include "runtime/core/dispatch.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define STATUS(version, name, ...) cl_int CL_API_CALL anycl__api_##name(__VA_ARGS__);
#define OBJECT(version, result, name, ...) result CL_API_CALL anycl__api_##name(__VA_ARGS__);
#define CUSTOM OBJECT
#define ABSENT(name)
/* NOLINTEND(bugprone-macro-parentheses) */
#include "runtime/core/entry_points.def"
#undef STATUS
#undef OBJECT
#undef CUSTOM
#undef ABSENT

#endif
