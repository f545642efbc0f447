/* The work of one clBuildProgram, clCompileProgram or clLinkProgram for one device.
 *
 * Whatever the action, its steps fail with CL_BUILD_PROGRAM_FAILURE and CL_INVALID_BUILD_OPTIONS. The entry point
 * turns those into its own codes. */
#ifndef ANYCL_RUNTIME_PROGRAMS_TRANSLATION_H
#define ANYCL_RUNTIME_PROGRAMS_TRANSLATION_H

#include "bundle/source/options.h"
#include "runtime/programs/bundles/profile.h"
#include "runtime/programs/program.h"

/* What is to be translated, and how. The translations of a call share one. */
struct task {
    enum request_action action;
    const char *options_text;            /* never NULL */
    const struct build_options *options; /* NULL if they do not parse, though a driver may still know them */
    const char *options_problem;         /* what is wrong with them then */
    struct bytes source;                 /* decoded */
    bool is_private;                     /* a bundle is, or the source is sealed: only images may serve */
    cl_uint header_count, input_count;
    const cl_program *headers;
    const char *const *header_names;
    const cl_program *inputs;
};

/* Why a translation failed, where that is no fault of its source. */
enum trouble { TROUBLE_NONE, TROUBLE_NO_CODE, TROUBLE_REFUSED, TROUBLE_DAMAGED };

struct translation {
    struct program *program;
    struct program_device *device;
    struct device_profile profile;
    const struct task *task;

    cl_int result;
    enum trouble trouble;
    struct product product;
    struct compiler_reply reply; /* the latest that anycl__translation_compile got */
    struct buffer options;       /* the device's copy of the task's */
    struct buffer log;           /* a compiler's messages */
    struct buffer notes;         /* what was passed over and why, which joins the log if nothing works */
};

/* Sets the task's options. Returns false if memory ran out. */
bool anycl__task_set_options(struct task *task, const char *text, struct pool *pool);

/* Tries the ways to do the translation in order, and sets its result. */
void anycl__translation_run(struct translation *translation);

/* For a backend that has no driver to leave the options to: fails unless they are valid. */
cl_int anycl__translation_require_options(struct translation *translation);

/* Tries each image of the variant that suits the device, best first, until one loads. */
cl_int anycl__translation_load_variant(struct translation *translation, const struct bundle_program *variant);

/* Has `anycl` serve a request, and logs its messages. The variant has an image, and lives in the product's pool. */
cl_int anycl__translation_compile(struct translation *translation, struct compiler_request request,
                                  const struct bundle_program **variant);

/* Notes why a search for the translation's source found no variant, if it came close. */
void anycl__translation_explain_match(struct translation *translation, const struct source_match *match);

/* Adds a line to the translation's notes and to ANYCL_LOG. */
void anycl__translation_note(struct translation *translation, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
