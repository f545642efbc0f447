/* Which runtimes can run an image. Whatever emits code that an older runtime cannot run says so in one line:
 *
 *     require_abi(2, "a kernel that waits for other groups");
 *
 * The image then states that version, and a runtime that asks with an older one is told of the feature. Code that only
 * gains from a newer runtime tests abi_is_offered first. The state is that of the process, since each target is built
 * in a job of its own; that job's own jobs add to it. */
#ifndef ANYCL_COMPILER_SUPPORT_ABI_H
#define ANYCL_COMPILER_SUPPORT_ABI_H

#include "bundle/format/bundle.h"

enum { OLDEST_ABI = 1, ANY_ABI = 0 };

/* Starts on a target's images, for a runtime of that version or for ANY_ABI. */
void begin_abi(uint32_t offered);

bool abi_is_offered(uint32_t version);

/* `feature` is a constant, in words that can start a sentence. */
void require_abi(uint32_t version, const char *feature);

/* Gives the images the oldest version that serves. If that is not offered, it says why in `log` and returns false. */
bool state_abi(struct bundle_image *images, size_t count, struct buffer *log);

#endif
