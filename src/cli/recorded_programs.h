/* Gathers what a recording's processes left in its folder (see runtime/programs/recording.h) into one bundle. */
#ifndef ANYCL_CLI_RECORDED_PROGRAMS_H
#define ANYCL_CLI_RECORDED_PROGRAMS_H

#include "bundle/format/bundle.h"

/* A program of this run, with the names that go with its fingerprint. */
struct numbered_program {
    struct bundle_program program;
    const char *names;
};

/* Start from {0}. */
struct recorded_programs {
    struct bundle_program *programs;
    size_t count;
    size_t fresh_count; /* of files that the folder gave */
    bool has_gaps;      /* a program was built and could not be recorded */
    bool is_private;    /* as asked for, or as an earlier recording was */
    struct numbered_program *numbered;
    size_t numbered_count;
    struct pool pool;
};

/* Puts the programs of an earlier recording before the others. Reports a failure. */
bool add_earlier_recording(struct recorded_programs *recorded, const char *path);

/* Adds the folder's programs, and prints its messages. */
void gather_recording(struct recorded_programs *recorded, const char *folder);

/* Removes the folder, or if `keeps_programs` all but the programs in it. Returns whether any are left. */
bool clear_recording(const char *folder, bool keeps_programs);

/* The name that a program of such a folder gets in a bundle. */
const char *name_recorded_program(const struct bundle_program *program, struct pool *pool);

void drop_portable_images(struct recorded_programs *recorded);

/* Suggests --param where programs differ in nothing but values. */
void advise_on_values(const struct recorded_programs *recorded);

void recorded_programs_free(struct recorded_programs *recorded);

#endif
