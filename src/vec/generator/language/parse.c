/* Reads statements by recursive descent, and hands each operation to value.c. It never refuses: what it does not know
 * it passes over, and the OpenCL compiler judges. */
#include "vec/generator/language/value.h"
#include "vec/generator/type.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_NESTING = 400, MAX_VARIABLES = 1024, MAX_ARGUMENTS = 16 };

/* What a call must know of a function, whose body is read once. */
struct summary {
    const struct anycl__descriptor *function;
    struct value result, parameters[MAX_ARGUMENTS];
    bool converts_parameter;
};

struct variable {
    struct token name;
    struct value value;
};

/* Shared by the expression and its functions. */
struct tables {
    struct variable variables[MAX_VARIABLES];
    struct summary summaries[MAX_FUNCTIONS];
    size_t variable_count, summary_count;
    int nesting;
};

struct parser {
    struct typing *typing;
    struct tables *tables;
    struct summary *function; /* NULL in the expression */
    size_t first_variable;
    struct token token;
    const char *passed; /* the end of the token before it */
};

static struct value parse_expression(struct parser *parser);
static struct value parse_assignment(struct parser *parser);
static struct value parse_unary(struct parser *parser);
static struct value parse_statements(struct parser *parser);

static struct token advance(struct parser *parser)
{
    struct token token = parser->token;
    parser->passed = token.start + token.length;
    parser->token = next_token(token);
    return token;
}

static bool accept(struct parser *parser, const char *words)
{
    bool found = anycl__vec_token_among(parser->token, words);
    if (found)
        advance(parser);
    return found;
}

static struct value spanning(const struct parser *parser, const char *start, struct value value)
{
    value.start = start;
    value.end = parser->passed;
    return value;
}

/* `complex` is a word of a type only beside `float` or `double`, so it is still free to name a variable. */
static bool parse_complex_type(struct parser *parser, struct value *type)
{
    struct token first = parser->token, second = next_token(first);
    bool starts_with_real = anycl__vec_token_among(first, "float double ");
    struct token real = starts_with_real ? first : second, other = starts_with_real ? second : first;
    if (!anycl__vec_token_among(real, "float double ") || !anycl__vec_token_among(other, "complex _Complex ") ||
        anycl__vec_token_among(next_token(second), "= ; , "))
        return false;
    anycl__vec_type_word(real, type);
    type->is_complex = parser->typing->uses_complex = true;
    anycl__vec_replace(parser->typing, advance(parser), type->kind == VALUE_FLOAT ? "anycl_c32" : "anycl_c64");
    anycl__vec_replace(parser->typing, advance(parser), "");
    return true;
}

static bool parse_type(struct parser *parser, struct value *type)
{
    *type = (struct value){0};
    for (bool found = false;; found = true) {
        if (parse_complex_type(parser, type))
            continue;
        if (found && anycl__vec_token_is(parser->token, "*"))
            type->indirection++;
        else if (!anycl__vec_type_word(parser->token, type))
            return found;
        advance(parser);
    }
}

static struct value *declare(struct parser *parser, struct token name, struct value type)
{
    struct tables *tables = parser->tables;
    if (tables->variable_count == MAX_VARIABLES)
        return NULL;
    struct variable *variable = &tables->variables[tables->variable_count++];
    *variable = (struct variable){name, type};
    return variable->value.variable = &variable->value;
}

static void parse_parameters(struct parser *parser)
{
    for (size_t count = 0; accept(parser, "( , "); count++) {
        struct value type;
        parse_type(parser, &type);
        type.indirection += anycl__vec_token_is(next_token(parser->token), "[");
        if (count < MAX_ARGUMENTS)
            parser->function->parameters[count] = type;
        type.origin.from_parameter = true;
        if (parser->token.kind == TOKEN_NAME)
            declare(parser, advance(parser), type);
        while (parser->token.kind != TOKEN_END && !anycl__vec_token_is(parser->token, ","))
            advance(parser);
    }
}

static const struct summary *summarize(const struct parser *caller, const struct anycl__descriptor *function)
{
    struct tables *tables = caller->tables;
    for (size_t index = 0; index < tables->summary_count; index++) {
        if (tables->summaries[index].function == function)
            return &tables->summaries[index];
    }
    if (tables->summary_count == MAX_FUNCTIONS)
        return &tables->summaries[0];
    struct summary *summary = &tables->summaries[tables->summary_count++];
    *summary = (struct summary){.function = function};
    struct parser parser = {caller->typing, tables, summary, .first_variable = tables->variable_count};
    bool caller_converts = parser.typing->converts_parameter;
    parser.typing->converts_parameter = false;
    parser.token = anycl__vec_first_token(anycl__vec_field(function, FIELD_FUNCTION_RESULT));
    parse_type(&parser, &summary->result);
    summary->result.variable = &summary->result;
    parser.token = anycl__vec_first_token(anycl__vec_field(function, FIELD_FUNCTION_PARAMETERS));
    parse_parameters(&parser);
    parser.token = anycl__vec_first_token(anycl__vec_field(function, FIELD_FUNCTION_BODY));
    parse_statements(&parser);
    summary->converts_parameter = parser.typing->converts_parameter;
    parser.typing->converts_parameter = caller_converts;
    tables->variable_count = parser.first_variable;
    return summary;
}

static struct value call_function(struct parser *parser, const struct summary *summary, const struct value *arguments,
                                  size_t count)
{
    struct value result = summary->result;
    result.variable = NULL;
    result.origin.from_parameter = false;
    for (size_t index = 0; index < count; index++) {
        struct value passed = anycl__vec_convert(parser->typing, arguments[index], summary->parameters[index]);
        if (summary->converts_parameter)
            anycl__vec_make_real(parser->typing, passed);
        if (summary->result.origin.from_parameter && passed.kind == VALUE_INTEGER)
            result = anycl__vec_either(parser->typing, result, passed);
    }
    return result;
}

static struct value parse_call(struct parser *parser, struct token name)
{
    struct value arguments[MAX_ARGUMENTS];
    size_t count = 0;
    while (accept(parser, "( , ") && !anycl__vec_token_is(parser->token, ")")) {
        struct value argument = parse_assignment(parser);
        if (count < MAX_ARGUMENTS)
            arguments[count++] = argument;
    }
    accept(parser, ") ");
    const struct anycl__descriptor *function = anycl__vec_called_function(parser->typing->scope->functions, name);
    return function ? call_function(parser, summarize(parser, function), arguments, count)
                    : anycl__vec_built_in(parser->typing, name, arguments, count);
}

static struct value coordinate(struct parser *parser, struct token name)
{
    char text[sizeof((struct edit *)NULL)->text];
    snprintf(text, sizeof text, "((long)anycl_here.%.*s_)", name.length, name.start);
    anycl__vec_replace(parser->typing, name, text);
    parser->typing->uses_grid = true;
    return (struct value){.kind = VALUE_INTEGER, .origin.precision = PREFERS_DOUBLES};
}

static struct value parse_name(struct parser *parser)
{
    struct token name = advance(parser);
    if (anycl__vec_token_is(parser->token, "("))
        return parse_call(parser, name);
    for (size_t index = parser->tables->variable_count; index-- > parser->first_variable;) {
        if (anycl__vec_tokens_equal(name, parser->tables->variables[index].name))
            return parser->tables->variables[index].value;
    }
    size_t operand = anycl__vec_find_operand(parser->typing->scope, name);
    if (!parser->function && operand < parser->typing->scope->operand_count)
        return anycl__vec_operand_value(parser->typing, operand);
    if (!parser->function && anycl__vec_token_among(name, "LAYER ROW COLUMN LAYERS ROWS COLUMNS "))
        return coordinate(parser, name);
    return anycl__vec_constant(parser->typing, name);
}

/* After the opening bracket. */
static struct value parse_bracketed(struct parser *parser)
{
    struct value type, value;
    if (!parse_type(parser, &type)) {
        value = parse_expression(parser);
        accept(parser, ") ");
        return value;
    }
    accept(parser, ") ");
    value = parse_unary(parser);
    return anycl__vec_convert(parser->typing, value, type);
}

static struct value parse_primary(struct parser *parser)
{
    if (parser->token.kind == TOKEN_NAME)
        return parse_name(parser);
    if (parser->token.kind == TOKEN_NUMBER)
        return anycl__vec_number(parser->typing, advance(parser));
    if (parser->token.kind == TOKEN_QUOTED)
        return (struct value){.kind = advance(parser).start[0] == '"' ? VALUE_UNKNOWN : VALUE_INTEGER};
    return accept(parser, "( ") ? parse_bracketed(parser) : (struct value){0};
}

static struct value member_of(struct value whole, struct token name)
{
    bool is_single = name.length == 1 || (name.length == 2 && (name.start[0] | 0x20) == 's');
    if (whole.kind != VALUE_FLOATS)
        return (struct value){0};
    return (struct value){.kind = is_single ? VALUE_FLOAT : VALUE_FLOATS};
}

static struct value parse_postfix(struct parser *parser)
{
    struct value value = parse_primary(parser);
    for (;;) {
        if (accept(parser, "[ ")) {
            parse_expression(parser);
            accept(parser, "] ");
            value.indirection -= value.indirection > 0;
        } else if (accept(parser, ". -> ")) {
            value = member_of(value, advance(parser));
        } else if (!accept(parser, "++ -- ")) {
            return value;
        }
    }
}

static struct value parse_prefixed(struct parser *parser)
{
    struct token sign = parser->token;
    if (!accept(parser, "+ - ! ~ * & ++ -- sizeof "))
        return parse_postfix(parser);
    if (anycl__vec_token_is(sign, "sizeof")) {
        parser->token = anycl__vec_closing_token(parser->token);
        advance(parser);
        return (struct value){.kind = VALUE_INTEGER};
    }
    struct value value = parse_unary(parser);
    if (anycl__vec_token_is(sign, "&"))
        value.indirection++;
    else if (anycl__vec_token_is(sign, "*"))
        value.indirection -= value.indirection > 0;
    else if (is_complex_number(value))
        anycl__vec_complex_unary(parser->typing, sign, value);
    return anycl__vec_token_is(sign, "!") ? (struct value){.kind = VALUE_INTEGER} : value;
}

/* Every recursion passes through this. */
static struct value parse_nested(struct parser *parser, struct value (*parse)(struct parser *parser))
{
    const char *start = parser->token.start;
    struct value value = {0};
    if (++parser->tables->nesting < MAX_NESTING)
        value = parse(parser);
    else
        anycl__vec_refuse(parser->typing->source, "the expression is nested too deeply");
    parser->tables->nesting--;
    return spanning(parser, start, value);
}

static struct value parse_unary(struct parser *parser)
{
    return parse_nested(parser, parse_prefixed);
}

/* 0 for what is no binary operator. */
static int precedence_of(struct token token)
{
    static const char *const levels[] = {"|| ",    "&& ",        "| ",     "^ ",   "& ",
                                         "== != ", "< > <= >= ", "<< >> ", "+ - ", "* / % "};
    int level = token.kind == TOKEN_PUNCTUATOR ? (int)(sizeof levels / sizeof *levels) : 0;
    while (level > 0 && !anycl__vec_token_among(token, levels[level - 1]))
        level--;
    return level;
}

static struct value parse_binary(struct parser *parser, int above)
{
    struct value left = parse_unary(parser);
    while (precedence_of(parser->token) > above) {
        struct token sign = advance(parser);
        struct value right = parse_binary(parser, precedence_of(sign));
        left = spanning(parser, left.start, anycl__vec_binary(parser->typing, left, sign, right));
    }
    return left;
}

static struct value parse_choice_or_assignment(struct parser *parser)
{
    struct value left = parse_binary(parser, 0);
    struct token sign = parser->token;
    if (accept(parser, "? ")) {
        struct value first = parse_expression(parser);
        accept(parser, ": ");
        struct value second = parse_assignment(parser), result = anycl__vec_either(parser->typing, first, second);
        if (is_complex_number(result)) {
            anycl__vec_make_complex(parser->typing, first, result.kind);
            anycl__vec_make_complex(parser->typing, second, result.kind);
        }
        return result;
    }
    if (!accept(parser, "= += -= *= /= %= &= |= ^= <<= >>= "))
        return left;
    struct value right = parse_assignment(parser);
    sign.length--;
    if (sign.length)
        right = spanning(parser, left.start, anycl__vec_binary(parser->typing, left, sign, right));
    return anycl__vec_convert(parser->typing, right, left);
}

static struct value parse_assignment(struct parser *parser)
{
    return parse_nested(parser, parse_choice_or_assignment);
}

static struct value parse_expression(struct parser *parser)
{
    const char *start = parser->token.start;
    struct value value = parse_assignment(parser);
    while (accept(parser, ", "))
        value = parse_assignment(parser);
    return spanning(parser, start, value);
}

static void parse_initializer(struct parser *parser, struct value variable)
{
    int depth = 0;
    do {
        for (; accept(parser, "{ "); depth++)
            variable.indirection = 0;
        if (!anycl__vec_token_is(parser->token, "}"))
            anycl__vec_convert(parser->typing, parse_assignment(parser), variable);
        while (depth > 0 && accept(parser, "} "))
            depth--;
    } while (depth > 0 && accept(parser, ", "));
}

static void parse_declarators(struct parser *parser, struct value type)
{
    do {
        while (accept(parser, "* "))
            type.indirection++;
        struct token name = parser->token.kind == TOKEN_NAME ? advance(parser) : parser->token;
        for (; accept(parser, "[ "); type.indirection++) {
            parse_expression(parser);
            accept(parser, "] ");
        }
        type.variable = declare(parser, name, type);
        if (accept(parser, "= "))
            parse_initializer(parser, type);
        type.indirection = 0;
    } while (accept(parser, ", "));
}

/* Returns no value. */
static struct value give_result(struct parser *parser, struct value value)
{
    const struct anycl__descriptor *site = parser->typing->scope->site;
    if (parser->function) {
        anycl__vec_convert(parser->typing, value, parser->function->result);
    } else if (anycl__vec_type(site->result_type)) {
        if (anycl__vec_convert(parser->typing, value, anycl__vec_element_value(site->result_type)).is_complex)
            anycl__vec_wrap(parser->typing, value, "anycl_pair(", ")");
    } else if (site->kind != ANYCL__EVAL) {
        anycl__vec_convert(parser->typing, value,
                           (struct value){.kind = site->kind == ANYCL__HISTOGRAM ? VALUE_INTEGER : VALUE_FLOAT});
    }
    return (struct value){0};
}

static bool starts_with_unknown_type(const struct parser *parser)
{
    return parser->token.kind == TOKEN_NAME && next_token(parser->token).kind == TOKEN_NAME &&
           !anycl__vec_token_among(parser->token, "else do case goto sizeof ");
}

/* Such as one from a typedef. Its variables still hide I, ROW and their kin. */
static void parse_unknown_type(struct parser *parser)
{
    struct value type = {0};
    advance(parser);
    if (!starts_with_unknown_type(parser) && !anycl__vec_type_word(parser->token, &type))
        parse_declarators(parser, type);
}

/* Control flow does not matter to types, so its words and brackets are passed over. Returns the last value. */
static struct value parse_block(struct parser *parser)
{
    struct value last = {0}, type;
    size_t variable_count = parser->tables->variable_count;
    while (parser->token.kind != TOKEN_END && !accept(parser, "} ")) {
        const char *start = parser->token.start;
        if (accept(parser, "{ "))
            parse_statements(parser);
        else if (accept(parser, "if for while switch "))
            accept(parser, "( ");
        else if (accept(parser, "return "))
            last = give_result(parser, parse_expression(parser));
        else if (parse_type(parser, &type))
            parse_declarators(parser, type);
        else if (starts_with_unknown_type(parser))
            parse_unknown_type(parser);
        else if (!accept(parser, "; ) : else do case default break continue goto "))
            last = parse_expression(parser);
        if (parser->token.start == start)
            advance(parser);
    }
    if (!parser->function && parser->tables->nesting == 1 && last.start)
        give_result(parser, last);
    parser->tables->variable_count = variable_count;
    return last;
}

static struct value parse_statements(struct parser *parser)
{
    return parse_nested(parser, parse_block);
}

void anycl__vec_follow_types(struct typing *typing)
{
    struct parser parser = {.typing = typing, .tables = malloc(sizeof *parser.tables)};
    parser.token = anycl__vec_first_token(typing->scope->text);
    if (!parser.tables) {
        typing->source->text.failed = true;
        return;
    }
    parser.tables->variable_count = parser.tables->summary_count = 0;
    parser.tables->nesting = 0;
    if (typing->scope->combining)
        summarize(&parser, typing->scope->combining);
    parse_statements(&parser);
    free(parser.tables);
}
