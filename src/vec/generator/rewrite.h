/* From the text of an expression or of a function to OpenCL C.
 *
 * Operands and functions get a suffix, so that they may have the names of OpenCL's keywords and built-ins. A vector x
 * becomes the parameters x_ and, if it is indexed, anycl_count_x; a function f becomes f_function. */
#ifndef ANYCL_VEC_GENERATOR_REWRITE_H
#define ANYCL_VEC_GENERATOR_REWRITE_H

#include "vec/generator/source.h"
#include "vec/generator/token.h"

struct scope {
    const struct anycl__descriptor *site;
    const struct anycl__function *functions;
    const struct token *operands; /* their names */
    size_t operand_count;         /* 0 inside a function */
    bool double_literals;
};

/* Adds the text from `start` up to `end` to `output`, and notes uses and problems in `source`. */
void anycl__vec_rewrite(const struct scope *scope, const char *start, const char *end, struct vec_text *output,
                        struct vec_source *source);

/* The function that `name` calls, or NULL if it is not a call of one. */
const struct anycl__descriptor *anycl__vec_called_function(const struct anycl__function *functions, struct token name);

/* Whether a call of the built-in of that name needs conversions.cl. */
bool anycl__vec_converts_arguments(struct token name);

/* Where the names of an operation's operands stand in its text. An operand without a name gives all of its text, as
 * a token of another kind. Returns how many there are, up to one more than ANYCL__MAX_OPERANDS. */
size_t anycl__vec_operand_names(const struct anycl__descriptor *site, struct token names[ANYCL__MAX_OPERANDS + 1]);

#endif
