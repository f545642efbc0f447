/* What the runtime and its compiler say to each other. The runtime starts `anycl compiler` in its own working folder,
 * writes one request to the child's standard input, and reads one reply from its standard output. The child reads all
 * of the request before it writes. Neither side needs a file.
 *
 * A program linked today will meet a newer compiler, so both messages are records that grow only at their ends, and
 * the request says what the runtime can take. Equal requests have equal bytes, which makes them good cache keys. */
#ifndef ANYCL_BUNDLE_FORMAT_PROTOCOL_H
#define ANYCL_BUNDLE_FORMAT_PROTOCOL_H

#include "bundle/format/bundle.h"
#include "os/file.h"

/* Where a relocatable package has the programs that the compiler runs, from the folder above the compiler's own. */
#define CARRIED_TOOLS "lib/anycl/llvm/bin"

/* What messages and debuggers call source that came as a string. */
#define DEBUG_SOURCE_NAME "<source>"

#define COMPILER_SUBCOMMAND "compiler"
/* The request will come later, or not at all, and is likely to have source. After no reply or a quick failure, the
 * runtime asks again without this option. */
#define COMPILER_SPARE_OPTION "--spare"

enum { PROTOCOL_VERSION = 1 };

enum request_action {
    REQUEST_BUILD = 1, /* source to an image for each target */
    REQUEST_COMPILE,   /* source and headers to an IMAGE_OBJECT */
    REQUEST_LINK,      /* inputs to an image for each target, or under -create-library to an IMAGE_LIBRARY */
    REQUEST_GENERATE   /* an outline's module, as the one input, to an image of one kernel or of all */
};

enum request_flag {
    /* CPU code for `anycl check`: see bundle/check_abi.h. The first is needed for any of the others. */
    REQUEST_CHECK_BOUNDS = 1 << 24,
    REQUEST_CHECK_RACES = 1 << 25,
    REQUEST_CHECK_BARRIERS = 1 << 26,
    REQUEST_CHECK_UNSET = 1 << 27,
    REQUEST_CHECKS = REQUEST_CHECK_BOUNDS | REQUEST_CHECK_RACES | REQUEST_CHECK_BARRIERS | REQUEST_CHECK_UNSET,

    REQUEST_TAKES_OUTLINE = 1 << 0,     /* a build for one CPU target may leave the code to REQUEST_GENERATE */
    REQUEST_HEADERS_ARE_FILES = 1 << 1, /* their names are paths, and they take the place of what is stored there */
    REQUEST_FIRST_BUILDS = 1 << 2,      /* a kernel may have ABI_KERNEL_OMITS_BUILDS */
    REQUEST_OMITTED_BUILDS = 1 << 3,    /* it has only the builds that were omitted then */
    REQUEST_FOR_LONE_ITEMS = 1 << 4,    /* only for launches as in ABI_KERNEL_FOR_LONE_ITEMS, so a twin stands alone */
    REQUEST_FOR_FEW_ITEMS = 1 << 5,     /* launches have too few work-items to fill vectors */
    REQUEST_DRAFT = 1 << 6,             /* the time to generate it matters more than its speed */
    REQUEST_FOR_SEVERAL_ITEMS = 1 << 7, /* launches have under eight work-items for each thread */
    REQUEST_LINE_TABLES = 1 << 8,       /* the CPU back end is given source lines; the image does not keep them */
    REQUEST_DEBUG = 1 << 9,             /* the same, and CPU images keep them */
    REQUEST_VARIABLES = 1 << 10,        /* with that: and variables, in code that is not optimised */
    REQUEST_GUISE_FOR_GPUS = 1 << 11    /* CPU images are for real CPUs, and do not see the guise */
};

struct request_header {
    const char *name;
    struct bytes text;
};

struct compiler_request {
    uint32_t action;          /* enum request_action */
    uint32_t runtime_abi;     /* KERNEL_ABI_VERSION */
    uint32_t bundle_version;  /* BUNDLE_FORMAT_VERSION */
    uint32_t absent_features; /* enum device_feature: what the device lacks */
    const char *targets;      /* as for -t, such as "x86-64-v3" or "ptx"; NULL for the default */
    const char *options;      /* as the application gave them; may be NULL */
    const char *plan;         /* NULL, or the value of ANYCL_PLAN */
    struct bytes source;      /* decoded or not */
    uint32_t header_count, input_count;
    const struct request_header *headers;
    const struct bytes *inputs; /* bundles that earlier replies held */
    uint32_t flags;             /* enum request_flag */
    const char *kernel;         /* the one to generate; NULL for all */
    const char *source_folder;  /* under REQUEST_DEBUG: where debuggers are to look for files, or NULL */
    const char *guise;          /* NULL, or the macros of the device that the CPU poses as: see front/guise.h */
    const char *parameters;     /* of a recording, as for --param, or NULL */
    /* Zeros, or only the build with ABI_KERNEL_SPANS is to be generated, for launches in whole groups of this size. For
     * an ABI_KERNEL_GROUP_INDEPENDENT kernel it is the first one or two global sizes, and then zeros. Its tiles must
     * cover those dimensions, and have at most ABI_MAX_GROUP_SIZE work-items. */
    uint32_t span_size[3];
};

enum reply_status {
    REPLY_OK,
    REPLY_FAILED, /* the program is at fault, and the log says how */
    REPLY_INVALID_OPTIONS,
    REPLY_UNSUPPORTED /* this compiler cannot serve this runtime or target */
};

/* A file that the result depends on. The path is as the compiler opened it, so it may be relative. */
struct reply_file {
    const char *path;
    bool absent;         /* it was looked for, and would have been used had it been there */
    struct hash content; /* of its bytes as stored */
};

/* A program that the compiler ran. It is too large to hash at each start, so its size and time stand for it. */
struct reply_tool {
    const char *path;
    struct hash stamp;
};

static inline struct hash tool_stamp(const struct os_file_status *status)
{
    const uint64_t facts[] = {status->size, status->modified};
    return anycl__hash(facts, sizeof facts);
}

struct compiler_reply {
    uint32_t status; /* enum reply_status */
    const char *log;
    struct bytes bundle; /* of one program, if the status is REPLY_OK */
    bool cacheable; /* its bundle is no bitcode, and depends only on the lists below, the request and the compiler */
    uint32_t file_count;
    const struct reply_file *files;
    uint32_t tool_count;
    const struct reply_tool *tools;
    /* An outline's image lists the kernels and has no code. The module is bitcode, which the cache leaves out. */
    bool is_outline;
    struct hash module_hash;
    struct bytes module;
};

/* The writers append, and fail only as `output` does. */
void anycl__request_write(const struct compiler_request *request, struct buffer *output);
void anycl__reply_write(const struct compiler_reply *reply, struct buffer *output);

/* The results point into `data` and `pool`. Strings are never NULL: what was absent is "". BUNDLE_NOT_A_BUNDLE means
 * that the bytes are not such a message. A checksum covers all of it, so a reply may be stored as it is. */
enum bundle_status anycl__request_read(const void *data, size_t size, struct pool *pool,
                                       struct compiler_request *request);
enum bundle_status anycl__reply_read(const void *data, size_t size, struct pool *pool, struct compiler_reply *reply);

#endif
