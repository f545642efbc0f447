/* Gives an image the values of its program's parameters: see docs/parameters.md. */
#ifndef ANYCL_RUNTIME_PROGRAMS_PARAMETERS_H
#define ANYCL_RUNTIME_PROGRAMS_PARAMETERS_H

#include "runtime/programs/translation.h"

/* A failed build that ends the search for code: no other image would fare better, and no compiler is to be asked. */
enum { PARAMETER_FAILURE = CL_INVALID_ARG_VALUE };

/* Replaces a whole image of the variant by a copy in the product's pool that has the task's values and no patches. If a
 * value is missing or wrong, the log says so. */
cl_int anycl__bind_parameters(struct translation *translation, const struct bundle_program *variant,
                              const struct bundle_image **image);

#endif
