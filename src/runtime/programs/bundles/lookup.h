/* Finds programs in the registered bundles. Bundles that hold the same variant, built for different targets perhaps,
 * count as one that has all their images.
 *
 * What is found is a copy in the caller's pool, and so outlives its bundle. Its images are outlines: they have all
 * but their bytes, which anycl__fetch_image copies for the one that is used. Each function that takes a pool fails if
 * memory runs out. */
#ifndef ANYCL_RUNTIME_PROGRAMS_BUNDLES_LOOKUP_H
#define ANYCL_RUNTIME_PROGRAMS_BUNDLES_LOOKUP_H

#include "bundle/format/protocol.h"
#include "bundle/source/options.h"

#include <CL/cl.h>

/* The variants of the best bundle that has a name. Linked bundles are as good as each other, so there may be several.
 */
struct name_match {
    const struct bundle *holders;
    size_t holder_count;
    const char *refusal; /* why a bundle was last refused, in words that follow "the bundle", or NULL */
};

bool anycl__find_by_name(const char *name, struct pool *pool, struct name_match *match);

struct source_search {
    struct hash key;
    struct bytes source; /* decoded */
    const struct build_options *options;
    bool has_named_headers; /* of clCompileProgram */
};

struct source_match {
    const struct bundle_program *variant; /* or NULL */
    /* Why there is none: the names of a program that has the key but other headers, and of two that fit equally. */
    const char *outdated_name, *rival_names[2];
};

/* The program with that key whose headers are those that the source would include now. */
bool anycl__find_by_key(const struct source_search *search, struct pool *pool, struct source_match *match);

/* One program, without its images, for each distinct list of parameters. A source has another key under each. */
bool anycl__find_parameter_lists(struct pool *pool, struct bundle *holders);

/* Replaces an outline by a whole image, or by NULL if its bundle has been unregistered. Any other image stays. */
bool anycl__fetch_image(const struct bundle_image **image, struct pool *pool);

/* Adds to a build log why the registered bundles did not serve a source, in whole lines. */
void anycl__explain_source_miss(struct bytes source, const struct build_options *options, struct buffer *text);

/* What the registered bundles hold between them. */
struct bundle_survey {
    bool failed;          /* memory ran out */
    bool is_private;      /* one is, so that no source may leave the runtime */
    bool has_recordings;  /* so the application has source of its own */
    uint32_t image_kinds; /* a bit for each enum image_kind */
};

struct bundle_survey anycl__survey_bundles(void);

#endif
