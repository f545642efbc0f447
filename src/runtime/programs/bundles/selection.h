/* Which images of a program suit a device, and in what order. */
#ifndef ANYCL_RUNTIME_PROGRAMS_BUNDLES_SELECTION_H
#define ANYCL_RUNTIME_PROGRAMS_BUNDLES_SELECTION_H

#include "runtime/programs/bundles/profile.h"

/* The best image after `previous`, or the best of all if that is NULL. NULL when there are no more. */
const struct bundle_image *anycl__next_image(const struct device_profile *device, const struct bundle_program *variant,
                                             const struct bundle_image *previous);

/* Whether the image is source, or of a kind that source outranks. */
bool anycl__image_ranks_as_source(const struct device_profile *device, const struct bundle_program *variant,
                                  const struct bundle_image *image);

/* What an image for the device must do without, as in a request to the compiler. */
uint32_t anycl__absent_features(const struct device_profile *device);

/* The -t that compiles for the device, or NULL if its driver has no compiler and takes no image. */
const char *anycl__target_for_device(const struct device_profile *device);

/* Says what the device needs, what the program has, and on a last line the command that would mend it. */
void anycl__explain_targets(const struct device_profile *device, const struct bundle_program *variant,
                            struct buffer *text);

#endif
