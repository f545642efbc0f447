/* The part of a program that comes from the user's text. It stands before the kernel and in a function of its own,
 * so that a misspelt name cannot find one of the kernel's variables or macros. */
#include "vec/generator/expression.h"

#include "vec/generator/language/access.h"
#include "vec/generator/language/rewrite.h"
#include "vec/generator/language/value.h"
#include "vec/generator/parameters.h"
#include "vec/generator/type.h"

#include <stdlib.h>
#include <string.h>

struct expression {
    struct scope scope;
    struct vec_source *source;
    struct token names[ANYCL__MAX_OPERANDS + 1];
    const struct anycl__descriptor *called[MAX_FUNCTIONS]; /* in the order of their first mention */
    size_t called_count;
    struct strides strides;
    bool uses_indices, uses_conversions, uses_abs, uses_stdint, uses_random, uses_complex;
};

/* A scan has no text, so this names its input and stands for it. */
static const char scanned_name[] = "anycl_input";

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
        if (index < count_roles(site)) {
            expression->source->uses[index] = USE_ROLE;
            expression->names[index] = (struct token){TOKEN_QUOTED, "@", 1};
            continue;
        }
        if (is_general_scan(site)) {
            expression->names[index] = anycl__vec_first_token(scanned_name);
            continue;
        }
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
    const char *text = expression->scope.text;
    bool doubles = has_double_parts(site->result_type) || mentions_doubles(text);
    for (size_t index = 0; index < expression->scope.operand_count; index++) {
        bool is_identity = index < count_roles(site) && !(site->types[index] & ANYCL__VECTOR);
        doubles |= has_double_parts(site->types[index]) && !is_identity;
        expression->uses_complex |= anycl__vec_type(site->types[index])->complex_name != NULL;
    }
    if (expression->scope.combining)
        note_call(expression, expression->scope.combining);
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
    source->traits |= (int)typing.precision | (typing.uses_grid ? TRAIT_GRID : 0);
    expression->uses_complex |= typing.uses_complex || expression->scope.site->result_type > ANYCL__TYPE_f64;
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

static void add_complex_numbers(const struct expression *expression)
{
    struct vec_source *source = expression->source;
    anycl__vec_add_template(source, "complex_types");
    for (int bits = 32; bits <= (expression->scope.doubles ? 64 : 32); bits *= 2) {
        anycl__vec_define(source, "ANYCL_PART", bits == 32 ? "float" : "double");
        anycl__vec_define_number(source, "ANYCL_BITS", bits);
        anycl__vec_add_template(source, "complex");
    }
    if (expression->scope.doubles)
        anycl__vec_add_template(source, "complex_mixed");
}

/* What the value of an element is made with. */
static void add_result_functions(const struct anycl__descriptor *site, struct vec_source *source)
{
    if (finds_index(site)) {
        anycl__vec_define_number(source, "ANYCL_FLIP", combiner_of(site) == ANYCL__ARGMIN ? 0 : -1);
        anycl__vec_add_template(source, "rank");
    } else if (site->kind == ANYCL__HISTOGRAM) {
        anycl__vec_add_template(source, "bin");
    } else if (site->kind == ANYCL__SELECT) {
        anycl__vec_define(source, "ANYCL_CHOSEN", anycl__vec_type(site->result_type)->name);
        anycl__vec_add_template(source, "choice");
    }
}

static void add_prelude(const struct expression *expression)
{
    struct vec_source *source = expression->source;
    if (expression->scope.doubles)
        anycl__vec_add_template(source, "doubles");
    anycl__vec_add_template(source, "strict");
    if (expression->uses_indices)
        anycl__vec_add_template(source, "index");
    if (expression->uses_conversions || expression->uses_complex)
        anycl__vec_add_template(source, "conversions");
    if (expression->uses_abs)
        anycl__vec_add_template(source, "absolute");
    if (expression->uses_stdint)
        anycl__vec_add_template(source, "stdint");
    if (expression->uses_random)
        anycl__vec_add_template(source, "random");
    if (expression->uses_complex)
        add_complex_numbers(expression);
    if (source->traits & TRAIT_GRID)
        anycl__vec_add_template(source, "grid");
    add_result_functions(expression->scope.site, source);
    for (size_t index = 0; index < expression->called_count; index++)
        add_function(expression, expression->called[index], false);
    for (size_t index = 0; index < expression->called_count; index++)
        add_function(expression, expression->called[index], true);
}

/* A reduction's value is its last statement before `limit`. Returns where that starts, and sets *end to where it ends.
 */
static const char *find_value(const char *text, const char *limit, const char **end)
{
    const char *start = *end = text;
    bool ended = false;
    for (struct token token = anycl__vec_first_token(text); token.start < limit; token = next_token(token)) {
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
    if (!(anycl__vec_all_uses(expression->source->uses) & USE_WRITE))
        anycl__vec_refuse(expression->source, "\"%.300s\" assigns to none of the vectors that are listed as operands",
                          text);
}

/* Ends with the opening of the call that takes the value. */
static void write_condition(const struct expression *expression, const char *text, const char *label,
                            struct vec_text *body)
{
    const char *end, *condition = find_value(text, label, &end);
    anycl__vec_rewrite(&expression->scope, text, condition, body, expression->source);
    anycl__vec_print(body, "return anycl_choose((");
    anycl__vec_rewrite(&expression->scope, condition, end, body, expression->source);
    anycl__vec_print(body, ") ? 1 : 0, ");
}

/* Some operations run the text twice, and some must change nothing if a key is wrong. */
static void check_assignments(const struct expression *expression)
{
    int kind = expression->scope.site->kind, uses = anycl__vec_all_uses(expression->source->uses);
    if (kind > ANYCL__COLUMNS && uses & USE_WRITE)
        anycl__vec_refuse(expression->source, "this operation cannot assign to a vector: use ANYCL_EVAL first");
    if (uses & USE_ACCUMULATED || (kind >= ANYCL__FOLD && expression->strides.count))
        anycl__vec_refuse(expression->source, "a reduction cannot update a vector at an index that elements may share: "
                                              "use an atomic function, or ANYCL_EVAL");
}

static void write_reduction(const struct expression *expression, const char *text, struct vec_text *body)
{
    const struct anycl__descriptor *site = expression->scope.site;
    const char *end, *value = find_value(text, text + strlen(text), &end);
    if (returns_nothing(text))
        anycl__vec_refuse(expression->source, "a reduction needs a value for every element, which 'return;' does not "
                                              "give: write 'condition ? value : other'");
    struct token first = anycl__vec_first_token(value);
    if (site->kind == ANYCL__SELECT) {
        if (!anycl__vec_token_is(first, "anycl_value"))
            anycl__vec_refuse(expression->source,
                              "the value is one expression: put other statements before the condition");
        write_condition(expression, text, value, body);
        value = next_token(next_token(first)).start;
    } else {
        anycl__vec_rewrite(&expression->scope, text, value, body, expression->source);
        anycl__vec_print(body, "%sreturn %s(", value > text ? "\n    " : "",
                         finds_index(site)                ? "anycl_rank"
                         : site->kind == ANYCL__HISTOGRAM ? "anycl_bin"
                                                          : "");
        value = anycl__vec_token_is(first, "return") ? next_token(first).start : value;
    }
    anycl__vec_rewrite(&expression->scope, value, end, body, expression->source);
    anycl__vec_print(body, ")");
    check_assignments(expression);
}

static const char *result_of_element(const struct anycl__descriptor *site)
{
    if (site->kind == ANYCL__EVAL)
        return "void";
    if (site->kind == ANYCL__SELECT)
        return "anycl_choice";
    if (site->kind == ANYCL__HISTOGRAM)
        return "long";
    return finds_index(site) ? "anycl_ranks" : anycl__vec_type(site->result_type)->name;
}

static void add_element(const struct expression *expression)
{
    const struct scope *scope = &expression->scope;
    struct vec_text body = {0}, *text = &expression->source->text;
    (scope->site->kind == ANYCL__EVAL ? write_assignments : write_reduction)(expression, scope->text, &body);
    anycl__vec_print(text, "static inline %s anycl_element(const long INDEX, const long COUNT%s",
                     result_of_element(scope->site),
                     expression->source->traits & TRAIT_GRID ? ", const anycl_place anycl_here" : "");
    anycl__vec_add_element_parameters(scope, expression->source);
    anycl__vec_print(text, ")\n{\n    %s;\n}\n\n", body.data ? body.data : "");
    text->failed |= body.failed;
    free(body.data);
}

/* The user's operator becomes a function like the user's own. The result is for free(), or NULL. */
static struct anycl__descriptor *describe_operator(const struct anycl__descriptor *site)
{
    const struct element_type *element = anycl__vec_type(site->result_type);
    const char *type = element->name, *text = anycl__vec_field(site, FIELD_OPERATOR);
    if (element->complex_name)
        type = has_double_parts(site->result_type) ? "double complex" : "float complex";
    struct token first = anycl__vec_first_token(text);
    bool is_name =
        first.kind == TOKEN_NAME && next_token(first).kind == TOKEN_END && !anycl__vec_token_among(first, "a b ");
    struct vec_text bytes = {0};
    anycl__vec_print(&bytes, "%*s%c%canycl_operator%c%s%c(%s a, %s b)%creturn %s%s;", (int)sizeof *site, "", 0, 0, 0,
                     type, 0, type, type, 0, text, is_name ? "(a, b)" : "");
    if (bytes.failed) {
        free(bytes.data);
        return NULL;
    }
    /* It has no magic number, which sealing would find in this library. */
    struct anycl__descriptor head = {.kind = ANYCL__FUNCTION};
    for (size_t index = 0; index < sizeof head.text_size; index++)
        head.text_size[index] = (unsigned char)((bytes.length + 1 - sizeof head) >> 8 * index);
    return memcpy(bytes.data, &head, sizeof head);
}

static void add_program(struct expression *expression, bool has_doubles)
{
    struct vec_source *source = expression->source;
    choose_precision(expression, find_needs(expression), has_doubles);
    anycl__vec_find_uses(&expression->scope, source, &expression->strides);
    if (anycl__vec_all_uses(source->uses) & USE_WATCHED)
        anycl__vec_find_steering(&expression->scope, source);
    add_prelude(expression);
    anycl__vec_add_marks(&expression->scope, source);
    add_element(expression);
    anycl__vec_add_stride_check(&expression->scope, &expression->strides, source);
    anycl__vec_add_kernel_macros(&expression->scope, source);
}

void anycl__vec_add_expression(const struct anycl__descriptor *site, const struct anycl__function *functions,
                               bool has_doubles, struct vec_source *source)
{
    struct expression expression = {.scope = {.site = site, .functions = functions}, .source = source};
    expression.scope.text = is_general_scan(site) ? scanned_name : anycl__vec_field(site, FIELD_EXPRESSION);
    struct anycl__descriptor *combining = NULL;
    if (combiner_of(site) == ANYCL__OWN_OPERATOR) {
        expression.scope.combining = combining = describe_operator(site);
        source->text.failed |= !combining;
    }
    read_operands(&expression);
    if (!source->problem[0] && !source->text.failed)
        add_program(&expression, has_doubles);
    free(expression.scope.edits);
    free(combining);
}
