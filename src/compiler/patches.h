/* Finds where an image holds its parameters, which the back ends have marked: see analysis/parameters.h. */
#ifndef ANYCL_COMPILER_PATCHES_H
#define ANYCL_COMPILER_PATCHES_H

#include "bundle/source/parameters/parameters.h"

/* Gives the image its patches, and zeros in place of the marks. The result points into `pool`. */
void find_patches(struct bundle_image *image, struct parameter_list parameters, struct pool *pool);

#endif
