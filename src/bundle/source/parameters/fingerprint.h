/* Tells a recording that two programs differ only in the numbers that their macros are given.
 *
 * A fingerprint is a hash of the text and the options without those numbers, then DIGEST_SIZE bytes for each number.
 * Bundles keep it, so it must not reveal them: each digest depends on the whole text too. */
#ifndef ANYCL_BUNDLE_SOURCE_PARAMETERS_FINGERPRINT_H
#define ANYCL_BUNDLE_SOURCE_PARAMETERS_FINGERPRINT_H

#include "bundle/containers/hash.h"
#include "bundle/source/options.h"

enum { DIGEST_SIZE = 4 };

/* Appends the fingerprint of decoded text, unless no macro is a number. `names` gets a line NAME:TYPE for each digest.
 * It fails only as those two do. */
void anycl__take_fingerprint(struct bytes text, const struct build_options *options, struct buffer *fingerprint,
                             struct buffer *names);

#endif
