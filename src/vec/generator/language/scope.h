/* What the names in a piece of text stand for. */
#ifndef ANYCL_VEC_GENERATOR_SCOPE_H
#define ANYCL_VEC_GENERATOR_SCOPE_H

#include "vec/generator/language/token.h"
#include "vec/generator/source.h"

/* A change to the user's text, which is made as it is rewritten. */
struct edit {
    enum edit_place { BEFORE_TOKEN, INSTEAD_OF_TOKEN, AFTER_TOKEN } place;
    const char *at; /* the token's start, or for AFTER_TOKEN its end */
    char text[40];
};

struct scope {
    const struct anycl__descriptor *site;
    const struct anycl__function *functions;
    const char *text;                          /* of the expression */
    const struct anycl__descriptor *combining; /* a function that applies the user's operator, or NULL */
    const struct token *operands;              /* their names */
    size_t operand_count;                      /* 0 inside a function */
    bool doubles;                              /* whether a literal without a suffix is one */
    struct edit *edits;                        /* for free(); those of inner values come first */
    size_t edit_count;
};

/* The operand's number, or their count. */
size_t anycl__vec_find_operand(const struct scope *scope, struct token name);

/* The function that `name` calls, or NULL if it is not a call of one. */
const struct anycl__descriptor *anycl__vec_called_function(const struct anycl__function *functions, struct token name);

/* Where the names of an operation's operands stand in its text. An operand without a name gives all of its text, as
 * a token of another kind. Returns how many there are, up to one more than ANYCL__MAX_OPERANDS. */
size_t anycl__vec_operand_names(const struct anycl__descriptor *site, struct token names[ANYCL__MAX_OPERANDS + 1]);

void anycl__vec_edit(struct scope *scope, struct vec_source *source, enum edit_place place, const char *at,
                     const char *text);

/* Whether it is ROW or one of its kin, and no variable or operand of that name. The types must have been followed. */
bool anycl__vec_is_coordinate(const struct scope *scope, struct token name, const char *spelling);

/* ---- Built-in names ---- */

bool anycl__vec_is_maths_constant(struct token name);
bool anycl__vec_takes_one_real(struct token name);
bool anycl__vec_takes_two_reals(struct token name);
bool anycl__vec_is_atomic(struct token name);

/* C has a name for each type, such as sqrtf, where OpenCL has overloads. */
struct token anycl__vec_without_float_suffix(struct token name);

#endif
