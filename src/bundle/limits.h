/* Limits on input, all far above real use. Past one, the refusal names it. */
#ifndef ANYCL_BUNDLE_LIMITS_H
#define ANYCL_BUNDLE_LIMITS_H

enum {
    MEBIBYTE = 1 << 20,
    LIMIT_SOURCE_SIZE = 64 * MEBIBYTE, /* of a source, and of a header that is followed */
    LIMIT_IL_SIZE = 28 * MEBIBYTE,     /* of SPIR-V, whose text then stays within that */
    LIMIT_OPTIONS_SIZE = MEBIBYTE,
    LIMIT_BUNDLE_SIZE = 2047 * MEBIBYTE, /* and of a request to the compiler or its reply */
    LIMIT_INCLUDED_FILES = 10000         /* that are followed; a source with more builds, but is not cached */
};

/* The work-items in a sub-group of a PTX, cubin or AMD image. */
enum { GPU_SUB_GROUP_SIZE = 32 };

#endif
