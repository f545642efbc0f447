/* The ICD dispatch table, which every OpenCL handle points to in its first word. It has the layout and member names
 * of Khronos's cl_icd_dispatch, whose header would bring in <windows.h> and Direct3D. */
#ifndef ANYCL_RUNTIME_CORE_DISPATCH_H
#define ANYCL_RUNTIME_CORE_DISPATCH_H

#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <stdbool.h>
#include <stdint.h>

typedef void(CL_CALLBACK *context_error_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *context_callback)(cl_context, void *);
typedef void(CL_CALLBACK *memory_callback)(cl_mem, void *);
typedef void(CL_CALLBACK *program_callback)(cl_program, void *);
typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);
typedef void(CL_CALLBACK *svm_free_callback)(cl_command_queue, cl_uint, void **, void *);
typedef void(CL_CALLBACK *native_function)(void *);

struct dispatch {
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names */
#define STATUS(version, name, ...) cl_int(CL_API_CALL *name)(__VA_ARGS__);
#define OBJECT(version, result, name, ...) result(CL_API_CALL *name)(__VA_ARGS__);
#define CUSTOM OBJECT
#define ABSENT(name) void (*name)(void);
/* NOLINTEND(bugprone-macro-parentheses) */
#include "runtime/core/entry_points.def"
#undef STATUS
#undef OBJECT
#undef CUSTOM
#undef ABSENT
};

/* CL_ICD2_TAG_KHR, of version 2.0 of cl_khr_icd, which stands in the slots of clGetPlatformIDs and clUnloadCompiler. */
#define MANAGED_DISPATCH_TAG ((uintptr_t)0x4F50454E434C3331)

struct icd_handle {
    const struct dispatch *dispatch;
    const struct dispatch *managed; /* only where `dispatch` has the tag */
};

static inline bool is_managed(const struct dispatch *table)
{
    return (uintptr_t)table->clGetPlatformIDs == MANAGED_DISPATCH_TAG;
}

/* The table that serves a handle of any kind, which must not be NULL. A driver leaves out what its OpenCL version
 * lacks, so check a slot newer than OpenCL 1.1 for NULL before calling it. A table may end before the slots of
 * OpenCL 3.1, so check the platform's version before reading those. */
const struct dispatch *anycl__dispatch_of(const void *handle);

/* Leaves that question to a function from now on, for a system whose handles need have no table. */
typedef const struct dispatch *handle_router(const void *handle);
void anycl__route_handles(handle_router *router);

/* Calls an entry point on whoever serves its first argument. The runtime calls drivers in this way, never through the
 * public names, which another library in the process may have taken. */
#define DISPATCH(name, handle, ...) (anycl__dispatch_of(handle)->name((handle), __VA_ARGS__))

#endif
