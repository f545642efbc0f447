/* A bundle in memory, with its reader and writer. docs/bundle-format.md describes the bytes.
 *
 * These are plain structs that own nothing. The writer takes any arrangement of them, so a bundle of some programs or
 * images of others is made by copying structs. No numeric value here may ever change. */
#ifndef ANYCL_BUNDLE_FORMAT_BUNDLE_H
#define ANYCL_BUNDLE_FORMAT_BUNDLE_H

#include "bundle/containers/buffer.h"
#include "bundle/containers/hash.h"
#include "bundle/containers/pool.h"

/* A bundle states the oldest version that can hold it: see anycl__bundle_version. */
enum { OLDEST_BUNDLE_VERSION = 1, BUNDLE_FORMAT_VERSION = 2 };

enum argument_kind {
    ARGUMENT_VALUE,
    ARGUMENT_GLOBAL, /* pointers, by address space */
    ARGUMENT_CONSTANT,
    ARGUMENT_LOCAL,
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER
};

struct bundle_argument {
    uint32_t kind;                /* enum argument_kind */
    uint32_t size;                /* of a value, as clSetKernelArg must be given it; 0 for the other kinds */
    uint32_t image_type;          /* CL_MEM_OBJECT_IMAGE2D and its kin, or 0 */
    uint32_t access;              /* CL_KERNEL_ARG_ACCESS_* */
    uint32_t type_qualifiers;     /* CL_KERNEL_ARG_TYPE_* */
    const char *name, *type_name; /* "" unless the program is PROGRAM_HAS_ARGUMENT_INFO */
};

enum kernel_flag {
    KERNEL_UNIFORM_GROUPS = 1 << 0, /* the local size must divide the global size */
    KERNEL_USES_SUB_GROUPS = 1 << 1
};

struct bundle_kernel {
    const char *name;
    const char *attributes;    /* the answer to CL_KERNEL_ATTRIBUTES */
    uint32_t flags;            /* enum kernel_flag */
    uint32_t required_size[3]; /* reqd_work_group_size, or zeros */
    uint32_t argument_count;
    const struct bundle_argument *arguments;
};

enum image_kind {
    IMAGE_CPU = 1, /* an ELF as in kernel_abi.h, for "x86-64-v1" to "x86-64-v4" or "aarch64" */
    IMAGE_PTX,     /* "ptx" */
    IMAGE_CUBIN,   /* "sm_90" and so on */
    IMAGE_SPIRV,   /* "spirv" */
    IMAGE_AMDGPU,  /* "gfx1030", "gfx11-generic" and so on */
    IMAGE_SOURCE,  /* "source": text with its headers in place; it lists no kernels */
    /* What clCompileProgram and clLinkProgram -create-library make, for the target "cpu". Only the compiler can
     * read them, and a shipped bundle has them only as empty tokens. */
    IMAGE_OBJECT,
    IMAGE_LIBRARY,
    IMAGE_OPENCL_C /* "opencl-c": generated text, of version 102, or 200 if it needs a later OpenCL C */
};

/* Such a text has kernel number n of its list only if this function-like macro, which it lets others define, gives 1.
 */
#define OPENCL_C_KERNEL_TEST "any_wanted"

/* What an image may need of a device. An image that needs a feature unknown to the runtime is not for it. */
enum device_feature {
    FEATURE_DOUBLE = 1 << 0,
    FEATURE_HALF = 1 << 1,
    FEATURE_IMAGES = 1 << 2,
    FEATURE_INT64_ATOMICS = 1 << 3,
    FEATURE_GENERIC_ADDRESS_SPACE = 1 << 4,
    FEATURE_PROGRAM_SCOPE_VARIABLES = 1 << 5,
    FEATURE_WORK_GROUP_COLLECTIVES = 1 << 6,
    FEATURE_SUB_GROUPS = 1 << 7,
    FEATURE_SUB_GROUP_TYPES = 1 << 8, /* this and the next seven are extensions of those */
    FEATURE_SUB_GROUP_VOTES = 1 << 9,
    FEATURE_SUB_GROUP_BALLOTS = 1 << 10,
    FEATURE_SUB_GROUP_ARITHMETIC = 1 << 11,
    FEATURE_SUB_GROUP_SHUFFLES = 1 << 12,
    FEATURE_SUB_GROUP_RELATIVE_SHUFFLES = 1 << 13,
    FEATURE_SUB_GROUP_CLUSTERS = 1 << 14,
    FEATURE_SUB_GROUP_ROTATION = 1 << 15,
    FEATURES_OF_SUB_GROUPS = (1 << 16) - FEATURE_SUB_GROUPS,
    FEATURE_ALL = (1 << 16) - 1
};

/* The code is the same for any value of the macro in this range, where 0 is undefined: see device_macros.h. */
struct bundle_assumption {
    const char *macro;
    uint32_t least, most;
};

/* A place in an image where the runtime writes a parameter's value, lowest byte first or as hexadecimal digits. */
struct bundle_patch {
    uint32_t parameter; /* its index in the program's list */
    uint32_t offset, size;
    bool is_text;
};

/* The images of one target stand best first, so take the first whose needs the device meets. */
struct bundle_image {
    uint32_t kind; /* enum image_kind, or a later one, which a runtime skips */
    const char *target;
    uint32_t needs;   /* enum device_feature */
    uint32_t abi;     /* the oldest KERNEL_ABI_VERSION of a runtime that can run it */
    uint32_t version; /* of the image's own format as major * 100 + minor (SPIR-V 1.2 is 102), or 0 */
    uint32_t kernel_count;
    const struct bundle_kernel *kernels;
    const void *data; /* at any alignment, with no NUL after it; unchecked until anycl__image_is_intact */
    size_t size;
    struct hash checksum;   /* of data; whoever makes an image sets it, so that copying never hides damage */
    bool lists_assumptions; /* false for source, and in the first bundles */
    uint32_t assumption_count;
    const struct bundle_assumption *assumptions;
    uint32_t patch_count; /* only a program with PROGRAM_HAS_PARAMETERS keeps these */
    const struct bundle_patch *patches;
};

struct bundle_include {
    struct hash name;    /* as spelled between the quotes or angle brackets */
    struct hash content; /* anycl__text_hash of its decoded text */
};

enum scalar_type {
    SCALAR_BOOL,
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE
};

enum parameter_flag {
    PARAMETER_IS_OUTER =
        1 << 0, /* its value is that of a -D or a leading #define: see source/parameters/parameters.h */
    PARAMETER_HAS_DEFAULT = 1 << 1,
    PARAMETER_IS_REQUIRED = 1 << 2, /* it needs a value even if no patch refers to it */
    PARAMETER_IS_TESTED = 1 << 3    /* as by #ifdef, so source that gives it no value is another program */
};

/* A value that is given when the program is built from its bundle. */
struct bundle_parameter {
    const char *name;
    uint32_t type;  /* enum scalar_type */
    uint32_t flags; /* enum parameter_flag */
    uint32_t place; /* the placed #define that gives its value, or 0. For an outer one, that is a fallback. */
    uint64_t value; /* the default, as images hold it */
};

enum program_flag {
    PROGRAM_HAS_ARGUMENT_INFO = 1 << 0,
    PROGRAM_IS_PRIVATE = 1 << 2,        /* built with --private */
    PROGRAM_HAS_PARAMETERS = 1 << 3,    /* built with --param */
    PROGRAM_HAS_DEBUG_INFO = 1 << 4,    /* in its images for CPUs */
    PROGRAM_FROM_IL = 1 << 8,           /* it was made of SPIR-V */
    PROGRAM_HAS_UNLISTED_FILES = 1 << 1 /* it depends on files that only a preprocessor can find */
};

/* One variant of a program. Variants share a name and differ in their options. */
struct bundle_program {
    const char *name;
    const char *options; /* in canonical form: see options.h */
    struct hash key;     /* see key.h */
    uint32_t flags;      /* enum program_flag */
    uint32_t include_count, image_count;
    const struct bundle_include *includes;
    const struct bundle_image *images;
    uint32_t parameter_count; /* only a program with PROGRAM_HAS_PARAMETERS keeps these */
    const struct bundle_parameter *parameters;
    struct bytes fingerprint; /* of a recorded program, or empty: see source/parameters/fingerprint.h */
};

struct bundle {
    uint32_t program_count;
    const struct bundle_program *programs;
};

enum bundle_status {
    BUNDLE_OK,
    BUNDLE_NOT_A_BUNDLE,
    BUNDLE_TOO_NEW,
    BUNDLE_TRUNCATED,
    BUNDLE_DAMAGED,
    BUNDLE_TOO_LARGE,
    BUNDLE_OUT_OF_MEMORY
};

/* Words that follow "the bundle", such as "is truncated". */
const char *anycl__bundle_status_text(enum bundle_status status);

/* Whether the bytes begin as a bundle does. */
bool anycl__is_bundle(const void *data, size_t size);

/* Checks and reads all but the images' bytes. The result points into `data` and into `pool`, which the caller frees
 * whatever the outcome. */
enum bundle_status anycl__bundle_read(const void *data, size_t size, struct pool *pool, struct bundle *bundle);

bool anycl__image_is_intact(const struct bundle_image *image);
bool anycl__bundle_is_intact(const struct bundle *bundle); /* every image */

/* The format's version that the bundle is written in. It is above 1 only if an older runtime would misread it. */
uint32_t anycl__bundle_version(const struct bundle *bundle);

/* Appends the bundle's bytes. Equal images and equal lists of kernels are stored once. */
enum bundle_status anycl__bundle_write(const struct bundle *bundle, struct buffer *output);

/* "cpu", "ptx" and so on, or "unknown". */
const char *anycl__image_kind_name(uint32_t kind);

#endif
