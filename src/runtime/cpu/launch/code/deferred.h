/* A program that was built from source as an outline. Each kernel's code comes from the cache or the compiler when it
 * is first needed, and its costly alternatives once it has run long enough to repay them. The thread that needs the
 * code waits for it. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_DEFERRED_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_DEFERRED_H

#include "runtime/cpu/launch/code/module.h"
#include "runtime/programs/source/outline.h"

/* One image of the program, with one kernel or all. */
struct generated_code {
    struct pool pool;
    const struct bundle_image *image;
    struct module module;
    uint32_t span_size[3];       /* that it was made for */
    struct loaded_kernel joined; /* for omitted or spanning builds: those and the kernel's others */
};

/* The lock is held while the code is made, which is whole before it is published, and then stays. */
struct code_slot {
    struct os_mutex lock;
    struct generated_code *_Atomic code;
};

/* A kernel is generated apart for each kind of launch that it gets. The first two can run every launch. */
enum form_kind {
    FORM_FOR_ANY_LAUNCH,
    FORM_DRAFT,             /* scalar code, which is quick to generate, for as long as the kernel has hardly run */
    FORM_FOR_LONE_ITEMS,    /* see ABI_KERNEL_FOR_LONE_ITEMS */
    FORM_FOR_SEVERAL_ITEMS, /* the same, with under a vector's worth for each thread */
    FORM_FOR_FEW_ITEMS,     /* the same, and too few to fill vectors */
    FORM_FOR_SHORT_ROWS,    /* the form for any launch with a spanning build added, which has only a `best` */
    FORM_COUNT
};

struct kernel_form {
    struct deferred_kernel *kernel;
    uint32_t request_flags;
    struct code_slot first_slot, omitted_slot;
    /* Each is set once. Queries and limits are always those of the first, so they do not depend on timing. */
    struct loaded_kernel *_Atomic first, *_Atomic best;
    /* Hints, until there is a best. Times are in nanoseconds, summed over the threads. */
    _Atomic uint64_t total_time, latest_time, pending_count;
    _Atomic uint64_t latest_start, busy_time; /* the latter is the time of launches that came close on one another */
};

struct deferred_kernel {
    struct deferred_program *program;
    struct abi_kernel interface; /* only its name and the layout of its arguments */
    struct kernel_form forms[FORM_COUNT];
    atomic_bool is_expected, is_wanted; /* the latter once the application has asked for some form */
    atomic_bool keeps_draft;            /* since the proper code could not be had */
    struct deferred_kernel *next_expected;
};

struct deferred_program {
    struct outline outline;
    struct code_slot whole; /* made for CL_PROGRAM_BINARIES */
    uint32_t kernel_count;
    struct deferred_kernel *kernels; /* in the order of the image's */
};

/* For a program whose outline is set. Returns false if memory has run out. */
bool anycl__deferred_start(struct deferred_program *program, const struct bundle_image *image, struct pool *pool);
void anycl__deferred_unload(struct deferred_program *program);

/* These two fail with CL_OUT_OF_HOST_MEMORY or CL_OUT_OF_RESOURCES, and tell the context why. */
cl_int anycl__deferred_whole(struct deferred_program *program, cl_context context, const struct bundle_image **image);
cl_int anycl__deferred_prepare(struct kernel_form *form, cl_context context);

/* Prepares the form that the last kernel needed, unless the application has asked for this one meanwhile. */
void anycl__deferred_anticipate(struct deferred_kernel *kernel);

/* For a launch that may well be brief: the draft, whose launch must be counted, or else the form for any launch. */
enum form_kind anycl__deferred_draft_if_cold(struct deferred_kernel *kernel);

/* Code that can go on with a launch that the draft began. It is the draft's own if there is no other. */
const struct loaded_kernel *anycl__deferred_replace_draft(struct kernel_form *draft);

/* The code for one launch of a prepared form. If that has ABI_KERNEL_OMITS_BUILDS, the launch must be counted. */
struct loaded_kernel *anycl__deferred_choose(struct kernel_form *form);

/* The same for a launch with short rows, given what that chose. Once such launches are hot, those of one size get a
 * spanning build. Until then this returns NULL, and the launch must be counted for FORM_FOR_SHORT_ROWS. */
struct loaded_kernel *anycl__deferred_choose_spanning(struct deferred_kernel *kernel, struct loaded_kernel *ordinary,
                                                      const uint32_t span_size[3]);

void anycl__deferred_count(struct kernel_form *form, uint64_t nanoseconds);

#endif
