/* The header files that a source includes, as they are on disk now. */
#ifndef ANYCL_RUNTIME_PROGRAMS_SOURCE_HEADERS_H
#define ANYCL_RUNTIME_PROGRAMS_SOURCE_HEADERS_H

#include "bundle/format/protocol.h"
#include "bundle/source/device_macros.h"
#include "bundle/source/includes.h"

/* Every place where a header of a source may be, and what is there. */
struct header_survey {
    struct reply_file *files;
    uint32_t file_count;
    bool is_complete; /* with any compiler, however it searches, the code depends on nothing but these files */
};

/* `source` is decoded and followed by a NUL, here and below. The result points into `pool`. Returns false if memory ran
 * out. */
bool anycl__headers_survey(struct bytes source, const struct build_options *options, struct pool *pool,
                           struct header_survey *survey);

/* Whether each file still has the listed contents, or is still absent. False where that cannot be told. */
bool anycl__headers_are_unchanged(const struct reply_file *files, uint32_t count);

/* Compares the headers with those that the variant was built with. They differ where that cannot be told. */
enum header_match anycl__headers_match_variant(struct bytes source, const struct build_options *options,
                                               bool has_named_headers, const struct bundle_program *variant);

/* anycl__assume_own_values for the source, its readable headers and its options, as compiled with `built`. */
void anycl__headers_assume(struct bytes source, const struct build_options *options, const struct build_options *built,
                           struct assumptions *assumptions);

#endif
