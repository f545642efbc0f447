/* Finds the files that a source includes without a preprocessor, which the runtime does not have. Every #include is
 * followed, whatever conditions stand around it, and so is a quoted name in a macro once a macro is included. */
#ifndef ANYCL_BUNDLE_SOURCE_INCLUDES_H
#define ANYCL_BUNDLE_SOURCE_INCLUDES_H

#include "bundle/format/bundle.h"
#include "bundle/source/options.h"

/* One place where a name was looked for. It is valid during the visit only. */
struct include_attempt {
    const char *name, *path;
    const struct buffer *bytes, *text; /* as stored and decoded; both NULL if the file cannot be read */
};

struct include_walk {
    const char *text; /* decoded */
    size_t size;
    const char *folder; /* that of the source's file, or NULL for the working folder, which is also searched last */
    const struct build_options *options;
    /* Appends a file's bytes, or returns false. */
    bool (*read)(void *context, const char *path, struct buffer *bytes);
    void (*visit)(void *context, const struct include_attempt *attempt);
    void *context;
    bool misses_named_headers; /* the compiler is given some that `read` does not know */
};

enum walk_result {
    WALK_COMPLETE,
    WALK_GUESSED,   /* a macro names a header, which only a preprocessor is sure to find */
    WALK_UNCERTAIN, /* the source looks at files in a way that cannot be followed, or at too many */
    WALK_OUT_OF_MEMORY
};

/* Reads the directive that follows a '#', if it is an #include. `name` is then what stands between the quotes or angle
 * brackets, and has no data if a macro stands there. */
bool anycl__read_include_directive(const char *directive, const char *end, struct bytes *name, bool *is_quoted);

/* Equal for paths that differ only by "./" and "name/../". */
struct hash anycl__hash_of_place(const char *path);

enum walk_result anycl__includes_walk(const struct include_walk *walk);

/* Appends the names that the text gives to __has_include where that can affect its code, each with a NUL. */
void anycl__list_optional_headers(struct bytes text, struct buffer *names);

enum header_match {
    HEADERS_DIFFER,  /* one is readable and differs, an optional one has come or gone, or memory ran out */
    HEADERS_TRUSTED, /* one is absent, so that the source cannot be compiled as anything else */
    HEADERS_SEEN
};

/* Compares the headers of `program` with those that the walk finds. It sets walk.visit itself. */
enum header_match anycl__includes_match(const struct bundle_program *program, struct include_walk walk);

#endif
