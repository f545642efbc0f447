/* Finds the source of bundled programs in a linked program. A bundle has only a hash of each, so the search guesses
 * which strings make up a source, and the hash says when a guess is right. */
#ifndef ANYCL_CLI_SEALING_SEARCH_H
#define ANYCL_CLI_SEALING_SEARCH_H

#include "bundle/format/bundle.h"
#include "cli/sealing/text.h"

struct found_source {
    const struct bundle_program *program; /* one of those that have it */
    struct hash text;                     /* see anycl__text_hash */
    const struct span *pieces;            /* in order; they may overlap, also with those of another source */
    size_t piece_count;
    unsigned stage; /* of the search that found it */
};

struct source_search {
    struct bytes file;
    const struct bundle_program **programs;
    size_t program_count;
    struct pool *pool;

    struct found_source *found; /* the result, for the caller to free */
    size_t found_count;
};

void find_sources(struct source_search *search);

/* Whether the program was built from the text with that hash. */
bool has_source(const struct bundle_program *program, struct hash text);

/* Appends the decoded text that the pieces make, as clCreateProgramWithSource would join them. */
void join_pieces(struct bytes file, const struct span *pieces, size_t count, struct buffer *text);

#endif
