/* Which program of a bundle serves a build: by key for source, by options for a program that is named. */
#ifndef ANYCL_BUNDLE_SOURCE_KEY_H
#define ANYCL_BUNDLE_SOURCE_KEY_H

#include "bundle/format/bundle.h"
#include "bundle/source/options.h"

/* `text` is decoded: see text.h. Before trusting a program with this key, see anycl__includes_match. */
struct hash anycl__program_key(const char *text, size_t size, const struct build_options *options);

/* The same from the text's anycl__text_hash. */
struct hash anycl__key_of_text(struct hash text, const char *canonical_options);

/* Whether it makes no difference to a result which of two programs serves. */
bool anycl__compute_alike(const struct bundle_program *a, const struct bundle_program *b);

/* Whether two programs were built alike from the same text and headers, so that their images can stand together. */
bool anycl__is_same_program(const struct bundle_program *a, const struct bundle_program *b);

/* The variant of the program `name` to use under `options`, or NULL. It has the same macros, meets every demand in the
 * options, and has no looser arithmetic than they allow. A program's only variant also serves options that
 * name no macro, and is taken whatever it is if they name nothing that affects code. Another version of OpenCL C fits
 * too, so see what its images assume. Returns false if memory ran out. */
bool anycl__choose_variant(const struct bundle *bundle, const char *name, const struct build_options *options,
                           const struct bundle_program **variant);

/* Whether `anycl record` made it, as its name shows: it ends with a hyphen and this many hexadecimal digits. */
enum { RECORDED_NAME_DIGITS = 16 };
bool anycl__is_recorded(const struct bundle_program *program);

#endif
