/* OpenCL C has neither complex numbers nor operators of one's own. So a complex number is a struct, and each operator
 * on one becomes a call. One that is missed is then a compile error, and not a wrong answer. */
#include "vec/generator/language/value.h"

#include <stdio.h>

enum { CALL_SIZE = sizeof((struct edit *)NULL)->text };

static int bits_of(const struct typing *typing, enum value_kind kind)
{
    return kind == VALUE_FLOAT || !typing->scope->doubles ? 32 : 64;
}

void anycl__vec_make_complex(struct typing *typing, struct value value, enum value_kind kind)
{
    char call[CALL_SIZE];
    snprintf(call, sizeof call, "anycl_to_c%d(anycl_real(", bits_of(typing, kind));
    anycl__vec_wrap(typing, value, call, "))");
}

static void refuse_operator(struct typing *typing, struct token sign)
{
    anycl__vec_refuse(typing->source, "complex numbers have no operator '%.*s'", sign.length, sign.start);
}

void anycl__vec_complex_unary(struct typing *typing, struct token sign, struct value value)
{
    if (!anycl__vec_token_among(sign, "+ - "))
        refuse_operator(typing, sign);
    anycl__vec_replace(typing, sign, "");
    anycl__vec_wrap(typing, value, anycl__vec_token_is(sign, "-") ? "anycl_negate(" : "(", ")");
}

static const char *name_of_operator(struct token sign)
{
    static const char *const names[][2] = {{"+", "plus"}, {"-", "minus"},   {"*", "times"},
                                           {"/", "over"}, {"==", "equals"}, {"!=", "differs"}};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        if (anycl__vec_token_is(sign, names[index][0]))
            return names[index][1];
    }
    return NULL;
}

static bool has_side_effect(struct value value)
{
    for (struct token token = anycl__vec_first_token(value.start); token.start < value.end; token = next_token(token)) {
        if (anycl__vec_token_among(token, "++ -- = += -= *= /= %= &= |= ^= <<= >>= ") || anycl__vec_is_atomic(token))
            return true;
    }
    return false;
}

void anycl__vec_complex_binary(struct typing *typing, struct value left, struct token sign, struct value right)
{
    char call[CALL_SIZE];
    const char *name = name_of_operator(sign);
    if (!name) {
        refuse_operator(typing, sign);
        return;
    }
    if (sign.length == 1 && sign.start[1] == '=') {
        snprintf(call, sizeof call, "anycl_update(anycl_%s, %d, ", name, bits_of(typing, left.kind));
        if (has_side_effect(left))
            anycl__vec_refuse(typing->source, "the index in an update of a complex number cannot have a side effect");
    } else {
        snprintf(call, sizeof call, "anycl_operate(anycl_%s, ", name);
    }
    anycl__vec_replace(typing, sign, ",");
    anycl__vec_wrap(typing, (struct value){.start = left.start, .end = right.end}, call, ")");
}

#define GIVE_COMPLEX "acos acosh asin asinh atan atanh cos cosh exp log pow sin sinh sqrt tan tanh "
#define GIVE_REAL "abs arg imag real "

/* The name without C's prefix and suffix, or one of no length. */
static struct token stem_of(struct token name, bool has_complex_argument)
{
    struct token shorter = {TOKEN_NAME, name.start, name.length - (name.start[name.length - 1] == 'f')};
    if (anycl__vec_token_among(anycl__vec_after_prefix(shorter, "c"), GIVE_COMPLEX GIVE_REAL))
        return anycl__vec_after_prefix(shorter, "c");
    if (anycl__vec_token_is(shorter, "conj") ||
        (has_complex_argument && anycl__vec_token_among(name, GIVE_COMPLEX GIVE_REAL "norm ")))
        return shorter;
    return has_complex_argument && anycl__vec_token_is(name, "fabs") ? anycl__vec_after_prefix(name, "f")
                                                                     : anycl__vec_first_token("");
}

bool anycl__vec_complex_call(struct typing *typing, struct token name, const struct value *arguments, size_t count,
                             struct value *result)
{
    struct value common = {0};
    for (size_t index = 0; index < count; index++) {
        common.kind = arguments[index].kind > common.kind ? arguments[index].kind : common.kind;
        common.is_complex |= is_complex_number(arguments[index]);
    }
    struct token stem = stem_of(name, common.is_complex);
    bool is_made = anycl__vec_token_among(name, "CMPLX CMPLXF polar ");
    if (!stem.length && !is_made) {
        if (common.is_complex)
            anycl__vec_refuse(typing->source, "'%.*s' takes no complex number", name.length, name.start);
        return false;
    }
    typing->uses_complex = true;
    common.kind = anycl__vec_token_is(name, "CMPLXF") ? VALUE_FLOAT
                  : common.kind == VALUE_INTEGER      ? VALUE_LITERAL
                                                      : common.kind;
    for (size_t index = 0; index < count; index++) {
        if (common.kind == VALUE_LITERAL)
            anycl__vec_make_real(typing, arguments[index]);
        if (!is_made)
            anycl__vec_make_complex(typing, arguments[index], common.kind);
    }
    char call[CALL_SIZE];
    if (is_made)
        snprintf(call, sizeof call, "anycl_%s_c%d", name.start[0] == 'p' ? "polar" : "make",
                 bits_of(typing, common.kind));
    else
        snprintf(call, sizeof call, "anycl_c%.*s", stem.length, stem.start);
    anycl__vec_replace(typing, name, call);
    *result =
        (struct value){.kind = common.kind, .is_complex = is_made || !anycl__vec_token_among(stem, GIVE_REAL "norm ")};
    return true;
}
