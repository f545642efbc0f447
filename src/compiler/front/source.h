/* A program's text, options and headers, made ready for clang. */
#ifndef ANYCL_COMPILER_FRONT_SOURCE_H
#define ANYCL_COMPILER_FRONT_SOURCE_H

#include "bundle/source/options.h"
#include "bundle/source/parameters/parameters.h"
#include "compiler/front/input.h"

/* Named headers stand in this folder, which is on no disk. */
#define NAMED_HEADER_FOLDER "/<headers>"

/* Text that clang must see at a path, whatever is stored there. */
struct virtual_file {
    const char *path;
    struct bytes text;
};

/* Where a name in an #include was found. */
struct found_header {
    const char *name, *path;
    struct hash place; /* see anycl__hash_of_place */
    struct bytes text;
};

/* Everything belongs to it until source_close. */
struct source {
    const char *path; /* as messages name it, or NULL */
    const char *folder;
    struct buffer text;               /* decoded */
    struct build_options options;     /* with every folder that is searched */
    struct parameter_list parameters; /* which belong to the program: see parameters/parameters.h */
    const struct buffer *linked;      /* NULL, or the bitcode of a linked program, which has no text */
    const char *guise;                /* or NULL: see guise.h */
    unsigned guise_depth;             /* enum guise_depth */
    bool line_tables, keeps_names, no_warnings, preprocesses_only;
    bool variables;           /* with line tables: those too */
    const char *debug_folder; /* NULL, or where debuggers are to look for files */

    struct virtual_file *virtual_files;
    struct found_header *headers;
    struct reply_file *files; /* those on disk that were looked for */
    size_t virtual_file_count, header_count, file_count;
    bool uncertain_files;
    struct buffer opened; /* the headers that clang has opened, a path on each line */
    struct pool pool;
};

/* `headers` come before any file of their names. Close the source whatever the outcome. */
enum reply_status source_open(struct source *source, const struct build_input *input,
                              const struct request_header *headers, size_t header_count, struct buffer *log);

/* Has clang see these texts at the paths that name them, whatever is stored there by now. */
void source_replace_files(struct source *source, const struct request_header *files, size_t count);

/* Adds to `files` those in `opened` that only a preprocessor could find. */
void source_add_opened_files(struct source *source);

/* Sets all of a program but its name and images. The result points into `pool`. */
void source_describe(const struct source *source, struct pool *pool, struct bundle_program *program);

/* Appends the text with each header that was found in place of its #include, for a driver that has no such files.
 * Returns false if a macro names a header, since that directive has to stay. */
bool source_flatten(const struct source *source, struct buffer *text);

void source_close(struct source *source);

#endif
