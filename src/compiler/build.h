/* Builds programs for targets, on all cores. This is the compiler as the commands see it. */
#ifndef ANYCL_COMPILER_BUILD_H
#define ANYCL_COMPILER_BUILD_H

#include "bundle/format/protocol.h"
#include "compiler/front/input.h"

struct build_settings {
    const char *targets;       /* as for -t, or NULL for the default */
    const char *plan;          /* see cpu_options.plan */
    uint32_t absent_features;  /* enum device_feature: make no image that needs one of these */
    uint32_t runtime_abi;      /* of the runtime that asks, or 0 for any: see abi.h */
    uint32_t request_flags;    /* enum request_flag */
    const char *kernel;        /* for generate_code: the only one, or NULL */
    const uint32_t *span_size; /* for generate_code: NULL, or as in struct compiler_request */
    const char *source_folder; /* under REQUEST_DEBUG: where debuggers are to look for files, or NULL */
    const char *guise;         /* or NULL: see front/guise.h */
    bool with_source, native_only, report;
};

/* Start from {0}. Everything belongs to it until build_result_free. */
struct build_result {
    enum reply_status status; /* of the first input that failed */
    struct bundle bundle;     /* a program for each input that got an image, in order */
    struct bytes module;      /* if the one image is an outline: see struct compiler_reply */
    struct buffer log, report;
    struct reply_file *files; /* the headers that were used or looked for */
    size_t file_count;
    bool uncertain_files; /* the result may depend on more than those */
    struct pool pool;
};

/* Returns whether every input was built. */
bool build_programs(const struct build_input *inputs, size_t count, const struct build_settings *settings,
                    struct build_result *result);

/* The two halves of a build that takes an outline, for one CPU target. The first may also give the whole code. */
bool build_outline(const struct build_input *input, const struct request_header *files, size_t file_count,
                   const struct build_settings *settings, struct build_result *result);
bool generate_code(struct bytes module, const char *options, const struct build_settings *settings,
                   struct build_result *result);

/* The two halves of a separate build, as in enum request_action. Each gives a bundle of one program. */
bool compile_object(const struct build_input *input, const struct request_header *headers, size_t header_count,
                    const struct build_settings *settings, struct build_result *result);
bool link_objects(const struct bytes *objects, size_t count, const char *options, const struct build_settings *settings,
                  struct build_result *result);

/* Whether the program is an object or a library, which holds bitcode and no code to run. */
bool is_unlinked(const struct bundle_program *program);

void build_result_free(struct build_result *result);

/* Whether the settings name valid targets. If not, `log` says what is. */
bool check_targets(const struct build_settings *settings, struct buffer *log);

#endif
