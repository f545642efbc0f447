/* Gathers what a recording's processes left in its folder (see runtime/programs/recording.h) into one bundle. */
#ifndef ANYCL_CLI_RECORDED_PROGRAMS_H
#define ANYCL_CLI_RECORDED_PROGRAMS_H

#include "bundle/bundle.h"

/* Start from {0}. */
struct recorded_programs {
    struct bundle_program *programs;
    size_t count;
    size_t fresh_count; /* of files that the folder gave */
    bool has_gaps;      /* a program was built and could not be recorded */
    struct pool pool;
};

/* Starts from the programs of an earlier recording. Reports a failure. */
bool add_earlier_recording(struct recorded_programs *recorded, const char *path);

/* Adds the folder's programs, prints its warnings, and removes it. */
void gather_recording(struct recorded_programs *recorded, const char *folder);

void drop_portable_images(struct recorded_programs *recorded);

void recorded_programs_free(struct recorded_programs *recorded);

#endif
