/* One program on its way from source or objects to images. */
#ifndef ANYCL_COMPILER_PROGRAM_H
#define ANYCL_COMPILER_PROGRAM_H

#include "compiler/front/source.h"
#include "compiler/support/jobs.h"
#include "compiler/targets.h"

struct program {
    const struct build_settings *settings;
    const char *label; /* for messages */
    enum input_devices devices;
    struct source source;  /* that of a linked program has only options */
    struct buffer bitcode; /* for the CPUs, if the front end has run already */
    struct bytes module;   /* or what an outline has kept of that */
    enum reply_status status;
    struct buffer log;
    struct bundle_program description; /* all but the images */
    struct bundle_image *images;
    size_t image_count;
};

/* One job's share of the work. */
struct task {
    struct program *program;
    const struct target *target;
    bool shows_warnings;
};

/* Jobs that take a task. The first gives the bitcode for the CPUs, the second a bundle with the target's images. */
bool run_front_end(const void *task, struct job_result *result);
bool run_back_end(const void *task, struct job_result *result);

/* Sets the program's bitcode, or its status. */
void build_bitcode(struct program *program);

/* Adds the images for the targets to each program whose status is REPLY_OK. They point into the result's pool. */
void build_images(struct program *programs, size_t count, const struct target_list *targets,
                  struct build_result *result);

/* Adds an image with a copy of the data. */
void add_image(struct program *program, struct bundle_image image, const struct buffer *data, struct pool *pool);

/* Moves the programs into the result and frees them. Returns whether all were built. */
bool gather_programs(struct program *programs, size_t count, struct build_result *result);

#endif
