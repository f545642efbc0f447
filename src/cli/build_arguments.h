/* The command line of `anycl build`. */
#ifndef ANYCL_CLI_BUILD_ARGUMENTS_H
#define ANYCL_CLI_BUILD_ARGUMENTS_H

#include "compiler/build.h"

struct file_argument {
    const char *path;
    const char *name; /* from --name, or NULL */
};

/* Start from {0}. Strings point into argv. */
struct build_arguments {
    struct file_argument *files;
    const char **variants; /* at least one, which may be "" */
    size_t file_count, variant_count;
    const char **headers; /* of -include */
    size_t header_count;
    bool debugs, is_verbose;
    const char *output, *symbol, *depfile, *jobs;
    size_t job_count; /* or 0 */
    struct build_settings settings;
    struct buffer options;    /* the OpenCL options, as clBuildProgram would be given them */
    struct buffer parameters; /* every --param, joined */
    struct buffer targets;    /* every -t, joined */
    bool is_private, wants_help;
};

/* Returns 0, or the exit status after saying what is wrong. Free the arguments in either case. */
int parse_build_arguments(int argc, char **argv, struct build_arguments *arguments);
void build_arguments_free(struct build_arguments *arguments);

void print_build_help(void);

#endif
