/* Finding operands, functions and built-ins by name. */
#include "vec/generator/language/scope.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t anycl__vec_find_operand(const struct scope *scope, struct token name)
{
    size_t operand = 0;
    while (operand < scope->operand_count && !anycl__vec_tokens_equal(name, scope->operands[operand]))
        operand++;
    return operand;
}

const struct anycl__descriptor *anycl__vec_called_function(const struct anycl__function *functions, struct token name)
{
    if (name.kind != TOKEN_NAME || !anycl__vec_token_is(next_token(name), "("))
        return NULL;
    for (; functions; functions = functions->next) {
        if (anycl__vec_token_is(name, anycl__vec_field(functions->descriptor, FIELD_FUNCTION_NAME)))
            return functions->descriptor;
    }
    return NULL;
}

/* ANYCL_AS stands as it was written, or expanded if it came through a macro of the user's. */
static struct token name_of_operand(struct token first, const char *end)
{
    if (anycl__vec_token_is(first, "ANYCL_AS"))
        return next_token(next_token(first));
    struct token token = first;
    static const char *const expansion[] = {"(", "(", "void", ")", "sizeof"};
    size_t matched = 0;
    for (; matched < sizeof expansion / sizeof *expansion && anycl__vec_token_is(token, expansion[matched]); matched++)
        token = next_token(token);
    if (matched == sizeof expansion / sizeof *expansion && token.kind == TOKEN_QUOTED)
        return anycl__vec_first_token(token.start + 1);
    if (next_token(first).start == end)
        return first;
    return (struct token){TOKEN_QUOTED, first.start, (int)(end - first.start)};
}

size_t anycl__vec_operand_names(const struct anycl__descriptor *site, struct token names[ANYCL__MAX_OPERANDS + 1])
{
    size_t count = 0;
    struct token token = anycl__vec_first_token(anycl__vec_field(site, FIELD_OPERANDS));
    while (token.kind != TOKEN_END && count <= ANYCL__MAX_OPERANDS) {
        struct token first = token;
        while (token.kind != TOKEN_END && !anycl__vec_token_is(token, ","))
            token = next_token(anycl__vec_closing_token(token));
        names[count++] = name_of_operand(first, token.start);
        token = next_token(token);
    }
    return count;
}

void anycl__vec_edit(struct scope *scope, struct vec_source *source, enum edit_place place, const char *at,
                     const char *text)
{
    struct edit *edits = realloc(scope->edits, (scope->edit_count + 1) * sizeof *edits);
    if (!edits) {
        source->text.failed = true;
        return;
    }
    scope->edits = edits;
    struct edit *edit = &edits[scope->edit_count++];
    *edit = (struct edit){.place = place, .at = at};
    snprintf(edit->text, sizeof edit->text, "%s", text);
}

bool anycl__vec_is_coordinate(const struct scope *scope, struct token name, const char *spelling)
{
    for (size_t index = 0; index < scope->edit_count; index++) {
        if (scope->edits[index].at == name.start && scope->edits[index].place == INSTEAD_OF_TOKEN)
            return anycl__vec_token_is(name, spelling);
    }
    return false;
}

/* Such names are not spelt out, so that whoever searches a sealed program for their own M_PI finds none. */
bool anycl__vec_is_maths_constant(struct token name)
{
    return anycl__vec_token_among(anycl__vec_after_prefix(name, "M_"),
                                  "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2 ");
}

bool anycl__vec_takes_one_real(struct token name)
{
    return anycl__vec_token_among(
        name, "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp "
              "exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 radians rint round rsqrt sign sin sinh sinpi "
              "sqrt tan tanh tanpi tgamma trunc ");
}

bool anycl__vec_takes_two_reals(struct token name)
{
    return anycl__vec_token_among(name, "atan2 atan2pi copysign fdim fmax fmin fmod hypot pow powr remainder step ");
}

bool anycl__vec_is_atomic(struct token name)
{
    return anycl__vec_after_prefix(name, "atomic_").length || anycl__vec_after_prefix(name, "atom_").length;
}

struct token anycl__vec_without_float_suffix(struct token name)
{
    struct token stem = {TOKEN_NAME, name.start, name.length - 1};
    bool has_suffix = name.kind == TOKEN_NAME && name.start[stem.length] == 'f' &&
                      (anycl__vec_takes_one_real(stem) || anycl__vec_takes_two_reals(stem) ||
                       anycl__vec_token_among(stem, "min max clamp fma ldexp "));
    return has_suffix ? stem : name;
}
