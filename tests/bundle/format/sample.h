/* A bundle and messages in which every field has a value of its own, and their comparison. */
#ifndef ANYCL_TESTS_BUNDLE_FORMAT_SAMPLE_H
#define ANYCL_TESTS_BUNDLE_FORMAT_SAMPLE_H

#include "bundle/format/protocol.h"

const struct bundle *sample_bundle(void);
extern const struct compiler_request sample_request;
extern const struct compiler_reply sample_reply;

bool equal_bundles(const struct bundle *a, const struct bundle *b);
bool equal_requests(const struct compiler_request *a, const struct compiler_request *b);
bool equal_replies(const struct compiler_reply *a, const struct compiler_reply *b);

#endif
