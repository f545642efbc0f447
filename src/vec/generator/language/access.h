/* What an expression does with its vectors, and whether its elements can run at once. */
#ifndef ANYCL_VEC_GENERATOR_ACCESS_H
#define ANYCL_VEC_GENERATOR_ACCESS_H

#include "vec/generator/language/scope.h"

enum { MAX_STRIDES = 16 };

/* The indices like `first + step * INDEX` at which vectors are updated. Only a kernel can tell whether two elements
 * meet there. */
struct strides {
    struct stride {
        size_t operand;
        const char *start, *end;
    } list[MAX_STRIDES];
    size_t count;
};

/* Fills source->uses. */
void anycl__vec_find_uses(const struct scope *scope, struct vec_source *source, struct strides *strides);

/* Whether the mention of a vector that starts with `name` may change it. */
bool anycl__vec_is_written(const struct scope *scope, struct token name);

/* How many indices follow a vector's name, up to three, and in *last the token that ends them. */
int anycl__vec_count_indices(struct token name, struct token *last);

/* Adds USE_STEERS to source->uses. */
void anycl__vec_find_steering(const struct scope *scope, struct vec_source *source);

#endif
