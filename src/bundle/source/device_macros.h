/* The macros that differ between OpenCL's compilers, and where a source uses them. The code of an image is that of its
 * source only under a compiler that defines these alike, so the image lists what it assumes of each. */
#ifndef ANYCL_BUNDLE_SOURCE_DEVICE_MACROS_H
#define ANYCL_BUNDLE_SOURCE_DEVICE_MACROS_H

#include "bundle/format/bundle.h"
#include "bundle/source/options.h"

enum macro_kind {
    MACRO_OF_THE_PROGRAM,
    MACRO_EXTENSION,
    MACRO_FEATURE, /* of OpenCL C 3.0 */
    MACRO_LANGUAGE_VERSION,
    MACRO_DEVICE_VERSION,
    MACRO_IMAGE_SUPPORT,
    MACRO_EMBEDDED_PROFILE,
    /* No query reveals the rest. They say whose compilers may define them. */
    MACRO_OF_NVIDIA,
    MACRO_OF_AMD,
    MACRO_OF_APPLE,
    MACRO_OF_POCL,
    MACRO_OF_CPUS,
    MACRO_OF_ANY_COMPILER
};

enum macro_kind anycl__macro_kind(const char *name, size_t length);

/* What AnyCL's compiler gives a macro for the CPU device, or 0. */
uint32_t anycl__own_macro_value(const char *name, enum language language);

/* Whether it names an extension or feature that the compiler of the first bundles, which list no assumptions, lacked.
 */
bool anycl__is_newer_than_first_bundles(const char *name);

/* Appends what of a tidy text can affect its code, a line for each directive: no comments, no pragmas that only allow
 * or advise, no #error or #warning, and no conditions that guard nothing else. */
void anycl__text_code(struct bytes text, struct buffer *code);

/* Whether such a line is a directive that starts with this word, as "#ifdef" does with "if". */
bool anycl__is_directive(const char *line, const char *start);

/* One use of a macro. Where it is only compared, all values on one side of each boundary have the same effect. */
struct macro_use {
    const char *name;
    size_t length;
    uint32_t boundaries[2]; /* each is the least value above it; both are 0 if the very value counts */
};

/* Finds the next use in such code of a macro that is not the program's and that no option sets. Start from {0}. */
bool anycl__next_macro_use(struct bytes code, const struct build_options *options, struct macro_use *use);

/* Start from {.pool}, which owns the names. It fails only as `list` or the pool does. */
struct assumptions {
    uint32_t device_version; /* __OPENCL_VERSION__ for anycl__assume_own_values, or 0 for that of GPUs' images */
    struct buffer list;      /* of struct bundle_assumption */
    struct pool *pool;
};

/* Notes that the macro had this value at a use. */
void anycl__assume(struct assumptions *assumptions, const struct macro_use *use, uint32_t value);

/* Notes every use in a tidy text, whatever conditions stand around it, with the value of anycl__own_macro_value. */
void anycl__assume_own_values(struct assumptions *assumptions, struct bytes text, const struct build_options *options);

/* Moves the list into the image and the pool. */
void anycl__give_assumptions(struct assumptions *assumptions, struct bundle_image *image);

#endif
