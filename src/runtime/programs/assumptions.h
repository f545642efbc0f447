/* Whether an image is the program that the translation's compiler would have made. */
#ifndef ANYCL_RUNTIME_PROGRAMS_ASSUMPTIONS_H
#define ANYCL_RUNTIME_PROGRAMS_ASSUMPTIONS_H

#include "runtime/programs/translation.h"

/* Whether the translation's device has a driver that would compile the translation's source, and may be given it. */
bool anycl__driver_compiles(const struct translation *translation);

/* Fails, with a note that names the macro, if the image assumes something else of it. For source that is what the
 * device's compiler defines. A program that is named has no source to agree with, so only its -cl-std counts. */
cl_int anycl__check_assumptions(struct translation *translation, const struct bundle_program *variant,
                                const struct bundle_image *image);

#endif
