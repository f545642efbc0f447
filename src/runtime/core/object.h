/* What every handle of the built-in device starts with. */
#ifndef ANYCL_RUNTIME_CORE_OBJECT_H
#define ANYCL_RUNTIME_CORE_OBJECT_H

#include "runtime/core/checks.h"
#include "runtime/core/dispatch.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Its address marks the handles of the built-in device. cpu/dispatch.c fills it. */
extern const struct dispatch anycl__cpu_dispatch;

/* The values are unlikely ones, so that a stray pointer seldom passes for a handle. */
enum object_kind {
    OBJECT_DESTROYED,
    OBJECT_CONTEXT = 0x41c17e01,
    OBJECT_QUEUE,
    OBJECT_EVENT,
    OBJECT_MEMORY,
    OBJECT_SAMPLER,
    OBJECT_KERNEL,
    OBJECT_PROGRAM
};

/* The application's references are counted apart from the device's own, so that it sees only those that it took.
 * An object lives until both counts are zero. */
#define APPLICATION_REFERENCE UINT64_C(1)
#define DEVICE_REFERENCE (UINT64_C(1) << 32)

struct object {
    const struct dispatch *dispatch;
    uint32_t kind;
    _Atomic uint64_t references;
};

/* What a context starts with, so that every layer can report to it. */
struct context_header {
    struct object object;
    context_error_callback on_error;
    void *user_data;
};

static inline void object_start(struct object *object, enum object_kind kind, uint64_t references)
{
    object->dispatch = &anycl__cpu_dispatch;
    object->kind = kind;
    atomic_init(&object->references, references);
}

static inline bool is_object(const void *handle, enum object_kind kind)
{
    const struct object *object = handle;
    return object && object->dispatch == &anycl__cpu_dispatch && object->kind == kind;
}

static inline void object_retain(struct object *object, uint64_t reference)
{
    atomic_fetch_add_explicit(&object->references, reference, memory_order_relaxed);
}

/* Returns whether that was the last reference, in which case the caller destroys the object. */
static inline bool object_release(struct object *object, uint64_t reference)
{
    if (atomic_fetch_sub_explicit(&object->references, reference, memory_order_acq_rel) != reference)
        return false;
    object->kind = OBJECT_DESTROYED;
    return true;
}

static inline cl_uint object_reference_count(struct object *object)
{
    return (cl_uint)atomic_load_explicit(&object->references, memory_order_relaxed);
}

/* Returns CL_INVALID_VALUE, for a clGet*Info name that is not known. */
cl_int anycl__refuse_query(cl_uint name);

#define REQUIRE_OBJECT(handle, kind, code) \
    REQUIRE(NULL, is_object(handle, kind), code, "%s is not a valid handle of its kind", #handle)

/* For releasing: an object that only the device keeps alive is no longer the application's. */
#define REQUIRE_OWNED(handle, kind, code)                                                                 \
    REQUIRE(NULL, is_object(handle, kind) && object_reference_count((struct object *)(handle)) > 0, code, \
            "%s is not a valid handle of its kind, or has been released already", #handle)

#endif
