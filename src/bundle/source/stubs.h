/* What `anycl seal` leaves in place of a program's source. A stub stands for the hash of the original text, and so
 * selects the same programs. It does that only amid the very text that was left around it: a program that adds to a
 * sealed string must get an error, and not the code of the string alone. Executables hold stubs, so they never change.
 */
#ifndef ANYCL_BUNDLE_SOURCE_STUBS_H
#define ANYCL_BUNDLE_SOURCE_STUBS_H

#include "bundle/containers/buffer.h"
#include "bundle/containers/hash.h"

/* A stub is this mark and 24 digits. It has no NUL, and decoding does not change it. */
#define STUB_MARK "\177CL"
enum { STUB_SIZE = 27 };

enum stub_finding { STUB_ABSENT, STUB_FITS, STUB_MISFITS };

/* Sets `original` to the anycl__text_hash that the text stands for, if one of its stubs fits. */
enum stub_finding anycl__read_stubs(struct bytes text, struct hash *original);

/* Of all but the stubs in decoded text. A string that several programs share may hold a stub for each. */
struct hash anycl__hash_around_stubs(struct bytes text);

void anycl__write_stub(char stub[STUB_SIZE], struct hash original, struct hash around);

#endif
