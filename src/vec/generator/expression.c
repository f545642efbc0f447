/* The part of a program that comes from the user's text. It stands before the kernel and in a function of its own,
 * so that a misspelt name cannot find one of the kernel's variables or macros. */
#include "vec/generator/expression.h"

#include "vec/generator/access.h"
#include "vec/generator/rewrite.h"
#include "vec/generator/type.h"
#include "vec/generator/value.h"

#include <stdlib.h>
#include <string.h>

struct expression {
    struct scope scope;
    struct vec_source *source;
    struct token names[ANYCL__MAX_OPERANDS + 1];
    const struct anycl__descriptor *called[MAX_FUNCTIONS]; /* in the order of their first mention */
    size_t called_count;
    struct strides strides;
    bool uses_indices, uses_conversions, uses_abs, uses_stdint, uses_random;
};

/* Whether a bracket or a quote comes before the name, and not a comma or the start of the list. */
static bool is_given_by_as(struct token name)
{
    char before = name.start[name.start[-1] == ' ' ? -2 : -1];
    return before == '(' || before == '"';
}

/* A macro of the user's may well list one vector twice, but ANYCL_AS could give a name two values. */
static void note_repetition(struct expression *expression, size_t index)
{
    struct token name = expression->names[index];
    for (size_t earlier = 0; earlier < index; earlier++) {
        if (!anycl__vec_tokens_equal(name, expression->names[earlier]))
            continue;
        expression->source->uses[index] = USE_REPEATED;
        if (is_given_by_as(name) || is_given_by_as(expression->names[earlier]))
            anycl__vec_refuse(expression->source, "two operands are named '%.*s'", name.length, name.start);
    }
}

static void read_operands(struct expression *expression)
{
    const struct anycl__descriptor *site = expression->scope.site;
    size_t count = anycl__vec_operand_count(site);
    if (anycl__vec_operand_names(site, expression->names) != count) {
        anycl__vec_refuse(expression->source, "a macro stands for several operands: list each by its name");
        return;
    }
    for (size_t index = 0; index < count; index++) {
        struct token name = expression->names[index];
        if (name.kind != TOKEN_NAME)
            anycl__vec_refuse(expression->source, "the operand '%.*s' is not an identifier: use ANYCL_AS(name, %.*s)",
                              name.length, name.start, name.length, name.start);
        note_repetition(expression, index);
    }
    expression->scope.operands = expression->names;
    expression->scope.operand_count = count;
}

static bool mentions_doubles(const char *text)
{
    for (struct token token = anycl__vec_first_token(text); token.kind != TOKEN_END; token = next_token(token)) {
        if (anycl__vec_token_among(
                token, "double double2 double3 double4 double8 double16 random_uniform_f64 random_normal_f64 ") ||
            anycl__vec_after_prefix(token, "convert_doubl").length ||
            anycl__vec_after_prefix(token, "as_doubl").length || anycl__vec_after_prefix(token, "DBL_").length)
            return true;
    }
    return false;
}

static bool function_mentions_doubles(const struct anycl__descriptor *function)
{
    return mentions_doubles(anycl__vec_field(function, FIELD_FUNCTION_RESULT)) ||
           mentions_doubles(anycl__vec_field(function, FIELD_FUNCTION_PARAMETERS)) ||
           mentions_doubles(anycl__vec_field(function, FIELD_FUNCTION_BODY));
}

static void note_call(struct expression *expression, const struct anycl__descriptor *function)
{
    for (size_t index = 0; index < expression->called_count; index++) {
        if (expression->called[index] == function)
            return;
    }
    if (expression->called_count == MAX_FUNCTIONS)
        anycl__vec_refuse(expression->source, "the expression uses more than %d functions", MAX_FUNCTIONS);
    else
        expression->called[expression->called_count++] = function;
}

static bool is_stdint_limit(struct token name)
{
    return anycl__vec_token_among(name, "INT8_MIN INT8_MAX UINT8_MAX INT16_MIN INT16_MAX UINT16_MAX "
                                        "INT32_MIN INT32_MAX UINT32_MAX INT64_MIN INT64_MAX UINT64_MAX ");
}

static void note_mentions(struct expression *expression, const char *text)
{
    for (struct token token = anycl__vec_first_token(text); token.kind != TOKEN_END; token = next_token(token)) {
        const struct anycl__descriptor *function = anycl__vec_called_function(expression->scope.functions, token);
        if (function) {
            note_call(expression, function);
            continue;
        }
        expression->uses_indices |= anycl__vec_token_is(token, "[");
        expression->uses_conversions |= anycl__vec_converts_arguments(token);
        expression->uses_abs |= anycl__vec_token_is(token, "abs");
        expression->uses_stdint |=
            anycl__vec_token_among(token, "int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t ") ||
            is_stdint_limit(token);
        expression->uses_random |= anycl__vec_token_among(token, "random_bits random_uniform random_normal "
                                                                 "random_uniform_f32 random_normal_f32 "
                                                                 "random_uniform_f64 random_normal_f64 ");
    }
}

/* Returns the precision that the types and the words of the text call for. */
static enum precision find_needs(struct expression *expression)
{
    const struct anycl__descriptor *site = expression->scope.site;
    const char *text = anycl__vec_field(site, FIELD_EXPRESSION);
    bool doubles = site->result_type == ANYCL__TYPE_f64 || mentions_doubles(text);
    for (size_t index = 0; index < expression->scope.operand_count; index++)
        doubles |= (site->types[index] & ANYCL__ELEMENT) == ANYCL__TYPE_f64;
    note_mentions(expression, text);
    for (size_t index = 0; index < expression->called_count; index++) {
        for (int field = FIELD_FUNCTION_RESULT; field <= FIELD_FUNCTION_BODY; field++)
            note_mentions(expression, anycl__vec_field(expression->called[index], field));
        doubles |= function_mentions_doubles(expression->called[index]);
    }
    return doubles ? NEEDS_DOUBLES : FLOATS_SUFFICE;
}

static void choose_precision(struct expression *expression, enum precision stated, bool has_doubles)
{
    struct vec_source *source = expression->source;
    struct typing typing = {.scope = &expression->scope, .source = source, .precision = stated};
    anycl__vec_follow_types(&typing);
    source->traits |= typing.precision;
    for (size_t index = 0; index < expression->scope.operand_count; index++)
        source->uses[index] |= typing.converted_scalars >> index & 1 ? USE_CONVERTED : 0;
    expression->scope.doubles =
        typing.precision == NEEDS_DOUBLES || (typing.precision == PREFERS_DOUBLES && has_doubles);
    expression->scope.edit_count = 0;
    anycl__vec_follow_types(&typing);
}

static void add_field(const struct scope *scope, const char *field, struct vec_source *source)
{
    anycl__vec_rewrite(scope, field, field + strlen(field), &source->text, source);
}

/* OpenCL compilers take a bare `return` in a function that has a result, which is then whatever lies about. */
static bool returns_nothing(const char *text)
{
    for (struct token token = anycl__vec_first_token(text); token.kind != TOKEN_END; token = next_token(token)) {
        if (anycl__vec_token_is(token, "return") && anycl__vec_token_is(next_token(token), ";"))
            return true;
    }
    return false;
}

static void add_function(const struct expression *expression, const struct anycl__descriptor *function, bool with_body)
{
    struct vec_source *source = expression->source;
    struct scope scope = expression->scope;
    scope.operand_count = 0;
    const char *result = anycl__vec_field(function, FIELD_FUNCTION_RESULT);
    const char *name = anycl__vec_field(function, FIELD_FUNCTION_NAME);
    const char *body = anycl__vec_field(function, FIELD_FUNCTION_BODY);
    anycl__vec_print(&source->text, "static inline ");
    add_field(&scope, result, source);
    anycl__vec_print(&source->text, " %s_function", name);
    add_field(&scope, anycl__vec_field(function, FIELD_FUNCTION_PARAMETERS), source);
    anycl__vec_print(&source->text, "%s", with_body ? "\n{\n    " : ";\n");
    if (!with_body)
        return;
    if (strcmp(result, "void") != 0 && returns_nothing(body))
        anycl__vec_refuse(source, "the function '%s' has a 'return' without a value", name);
    add_field(&scope, body, source);
    anycl__vec_print(&source->text, "\n}\n\n");
}

static void add_prelude(const struct expression *expression)
{
    struct vec_source *source = expression->source;
    int kind = expression->scope.site->kind;
    if (expression->scope.doubles)
        anycl__vec_add_template(source, "doubles");
    anycl__vec_add_template(source, "strict");
    if (expression->uses_indices)
        anycl__vec_add_template(source, "index");
    if (expression->uses_conversions)
        anycl__vec_add_template(source, "conversions");
    if (expression->uses_abs)
        anycl__vec_add_template(source, "absolute");
    if (expression->uses_stdint)
        anycl__vec_add_template(source, "stdint");
    if (expression->uses_random)
        anycl__vec_add_template(source, "random");
    if (kind == ANYCL__ARGMIN || kind == ANYCL__ARGMAX) {
        anycl__vec_print(&source->text, "#define ANYCL_FLIP %d\n", kind == ANYCL__ARGMIN ? 0 : -1);
        anycl__vec_add_template(source, "rank");
    }
    for (size_t index = 0; index < expression->called_count; index++)
        add_function(expression, expression->called[index], false);
    for (size_t index = 0; index < expression->called_count; index++)
        add_function(expression, expression->called[index], true);
}

/* A kernel takes a slice as a buffer and an offset, and passes on their sum. */
enum operand_list { KERNEL_PARAMETERS, ARGUMENTS, ELEMENT_PARAMETERS };

/* Each has a comma before it. */
static void add_operands(const struct expression *expression, enum operand_list list)
{
    struct vec_text *text = &expression->source->text;
    for (size_t index = 0; index < expression->scope.operand_count; index++) {
        struct token name = expression->names[index];
        int type = expression->scope.site->types[index], use = expression->source->uses[index];
        if (use & USE_REPEATED)
            continue;
        anycl__vec_print(text, ", ");
        if (list != ARGUMENTS && type & ANYCL__VECTOR)
            anycl__vec_print(text, "global %s%s *",
                             use & USE_WRITE || expression->source->is_addressed[index] ? "" : "const ",
                             anycl__vec_type(type)->name);
        else if (list != ARGUMENTS)
            anycl__vec_print(text, "const %s ", anycl__vec_type(type)->name);
        anycl__vec_print(text, "%.*s_", name.length, name.start);
        if (list == ARGUMENTS && type & ANYCL__VECTOR)
            anycl__vec_print(text, " + extents.%.*s_offset", name.length, name.start);
        if (list != KERNEL_PARAMETERS && use & USE_INDEXED)
            anycl__vec_print(text, ", %sanycl_count_%.*s", list == ARGUMENTS ? "extents." : "long ", name.length,
                             name.start);
    }
}

/* All offsets and lengths share one argument, since a driver takes time for each. */
static void add_extents(const struct expression *expression)
{
    struct vec_text *text = &expression->source->text;
    anycl__vec_print(text, "typedef struct { long count");
    for (size_t index = 0; index < expression->scope.operand_count; index++) {
        struct token name = expression->names[index];
        int use = expression->source->uses[index];
        if (use & USE_REPEATED || !(expression->scope.site->types[index] & ANYCL__VECTOR))
            continue;
        anycl__vec_print(text, ", %.*s_offset", name.length, name.start);
        if (use & USE_INDEXED)
            anycl__vec_print(text, ", anycl_count_%.*s", name.length, name.start);
    }
    anycl__vec_print(text, "; } anycl_extents;\n");
}

/* Whether INDEX is used for more than finding an element's neighbours. */
static bool computes_with_index(const char *text)
{
    bool follows_bracket = false;
    for (struct token token = anycl__vec_first_token(text); token.kind != TOKEN_END; token = next_token(token)) {
        if (anycl__vec_token_is(token, "INDEX") &&
            !(follows_bracket && anycl__vec_token_among(next_token(token), "] + - ")))
            return true;
        follows_bracket = anycl__vec_token_is(token, "[");
    }
    return false;
}

/* A reduction's value is its last statement. Returns where that starts, and sets *end to where it ends. */
static const char *find_value(const char *text, const char **end)
{
    const char *start = *end = text;
    bool ended = false;
    for (struct token token = anycl__vec_first_token(text); token.kind != TOKEN_END; token = next_token(token)) {
        if (!anycl__vec_token_is(token, ";")) {
            start = ended ? token.start : start;
            token = anycl__vec_closing_token(token);
            *end = token.start + token.length;
        }
        ended = anycl__vec_token_among(token, "; } ");
    }
    return start;
}

static void write_assignments(const struct expression *expression, const char *text, struct vec_text *body)
{
    anycl__vec_rewrite(&expression->scope, text, text + strlen(text), body, expression->source);
    int uses = 0;
    for (size_t index = 0; index < expression->scope.operand_count; index++)
        uses |= expression->source->uses[index];
    if (!(uses & USE_WRITE))
        anycl__vec_refuse(expression->source, "\"%.300s\" assigns to none of the vectors that are listed as operands",
                          text);
}

static void write_reduction(const struct expression *expression, const char *text, struct vec_text *body)
{
    const char *end, *value = find_value(text, &end);
    if (returns_nothing(text))
        anycl__vec_refuse(expression->source, "a reduction needs a value for every element, which 'return;' does not "
                                              "give: write 'condition ? value : other'");
    anycl__vec_rewrite(&expression->scope, text, value, body, expression->source);
    anycl__vec_print(body, "%sreturn %s(", value > text ? "\n    " : "",
                     expression->scope.site->result_type ? "" : "anycl_rank");
    struct token first = anycl__vec_first_token(value);
    value = anycl__vec_token_is(first, "return") ? next_token(first).start : value;
    anycl__vec_rewrite(&expression->scope, value, end, body, expression->source);
    anycl__vec_print(body, ")");
    if (anycl__vec_accumulates(expression->source->uses))
        anycl__vec_refuse(expression->source, "a reduction cannot update a vector at an index that elements may share: "
                                              "use an atomic function, or ANYCL_EVAL");
}

static void add_element(const struct expression *expression)
{
    const struct anycl__descriptor *site = expression->scope.site;
    struct vec_text body = {0}, *text = &expression->source->text;
    const struct element_type *result = anycl__vec_type(site->result_type);
    const char *result_name = result ? result->name : "anycl_ranks";
    if (site->kind == ANYCL__EVAL) {
        result_name = "void";
        write_assignments(expression, anycl__vec_field(site, FIELD_EXPRESSION), &body);
    } else {
        write_reduction(expression, anycl__vec_field(site, FIELD_EXPRESSION), &body);
    }
    anycl__vec_print(text, "static inline %s anycl_element(const long INDEX, const long COUNT", result_name);
    add_operands(expression, ELEMENT_PARAMETERS);
    anycl__vec_print(text, ")\n{\n    %s;\n}\n\n", body.data ? body.data : "");
    text->failed |= body.failed;
    free(body.data);
}

static void add_stride(const struct expression *expression, size_t index)
{
    struct vec_text *text = &expression->source->text;
    const struct stride *stride = &expression->strides.list[index];
    struct token name = expression->names[stride->operand];
    anycl__vec_print(text, "#define ANYCL_AT_%zu(INDEX) (long)(", index);
    anycl__vec_rewrite(&expression->scope, stride->start, stride->end, text, expression->source);
    anycl__vec_print(text, ")\n    anycl_stride s%zu = {ANYCL_AT_%zu(0L), ANYCL_AT_%zu(1L) - ANYCL_AT_%zu(0L)};\n",
                     index, index, index, index);
    anycl__vec_print(text, "    if (!anycl_stays_within(s%zu, COUNT, anycl_count_%.*s)", index, name.length,
                     name.start);
    for (size_t other = 0; other < index; other++) {
        if (expression->strides.list[other].operand == stride->operand)
            anycl__vec_print(text, " || !anycl_never_meet(s%zu, s%zu, COUNT)", other, index);
    }
    anycl__vec_print(text, ")\n        return false;\n");
}

static void add_stride_check(const struct expression *expression)
{
    struct vec_source *source = expression->source;
    source->traits |= TRAIT_STRIDED;
    anycl__vec_add_template(source, "strides");
    anycl__vec_print(&source->text, "static inline bool anycl_updates_are_apart(const long COUNT");
    add_operands(expression, ELEMENT_PARAMETERS);
    anycl__vec_print(&source->text, ")\n{\n");
    for (size_t index = 0; index < expression->strides.count; index++)
        add_stride(expression, index);
    anycl__vec_print(&source->text, "    return true;\n}\n\n");
}

void anycl__vec_add_expression(const struct anycl__descriptor *site, const struct anycl__function *functions,
                               bool has_doubles, struct vec_source *source)
{
    struct expression expression = {.scope = {.site = site, .functions = functions}, .source = source};
    read_operands(&expression);
    if (source->problem[0])
        return;
    anycl__vec_find_uses(&expression.scope, source, &expression.strides);
    choose_precision(&expression, find_needs(&expression), has_doubles);
    add_prelude(&expression);
    add_element(&expression);
    if (expression.strides.count)
        add_stride_check(&expression);
    free(expression.scope.edits);
    add_extents(&expression);
    anycl__vec_print(&source->text, "#define PARAMETERS anycl_extents extents");
    add_operands(&expression, KERNEL_PARAMETERS);
    anycl__vec_print(&source->text, "\n#define ARGUMENTS ");
    add_operands(&expression, ARGUMENTS);
    bool with_index = computes_with_index(anycl__vec_field(site, FIELD_EXPRESSION));
    anycl__vec_print(&source->text, "\n%s", with_index ? "#define COMPUTES_WITH_INDEX\n" : "");
    anycl__vec_add_template(source, "element");
}
