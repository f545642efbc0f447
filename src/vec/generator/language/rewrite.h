/* From the text of an expression or of a function to OpenCL C.
 *
 * Operands and functions get a suffix, so that they may have the names of OpenCL's keywords and built-ins. A vector x
 * becomes the parameters x_ and, if it is indexed, anycl_count_x; a function f becomes f_function. */
#ifndef ANYCL_VEC_GENERATOR_REWRITE_H
#define ANYCL_VEC_GENERATOR_REWRITE_H

#include "vec/generator/language/scope.h"

/* Adds the text from `start` up to `end` to `output`, and notes problems in `source`. */
void anycl__vec_rewrite(const struct scope *scope, const char *start, const char *end, struct vec_text *output,
                        struct vec_source *source);

/* Whether a call of the built-in of that name needs conversions.cl. */
bool anycl__vec_converts_arguments(struct token name);

#endif
