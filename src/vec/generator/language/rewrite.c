/* Rewrites token by token: the OpenCL compiler judges the syntax. A vector becomes an lvalue, so an expression means
 * what it would in a C loop. */
#include "vec/generator/language/rewrite.h"

#include "vec/generator/language/access.h"

#include <string.h>

enum { MAX_DEPTH = 64 };

/* An index or an argument that is being wrapped in a call. */
struct wrapping {
    const char *end;     /* its closing bracket */
    struct token vector; /* whose index it is, or of no length */
    int indices, later;  /* how many the vector is given, and how many of those follow this one */
    bool is_watched;
};

struct rewriter {
    const struct scope *scope;
    struct vec_text *output;
    struct vec_source *source;
    struct token before[2]; /* the last token, and the one before it */
    int depth;
    struct wrapping open[MAX_DEPTH];
};

static void begin_wrapping(struct rewriter *rewriter, const char *function, struct wrapping wrapping)
{
    if (rewriter->depth == MAX_DEPTH) {
        anycl__vec_refuse(rewriter->source, "indices and functions are nested more than %d deep", MAX_DEPTH);
        return;
    }
    rewriter->open[rewriter->depth++] = wrapping;
    anycl__vec_print(rewriter->output, "%s(", function);
}

static void begin_index(struct rewriter *rewriter, struct token bracket, struct wrapping wrapping)
{
    struct token closing = anycl__vec_closing_token(bracket);
    wrapping.end = closing.start;
    struct token index = next_token(bracket);
    if (wrapping.later == 0 && next_token(index).start == closing.start &&
        anycl__vec_is_coordinate(rewriter->scope, index, "COLUMN")) {
        rewriter->source->is_by_column[anycl__vec_find_operand(rewriter->scope, wrapping.vector)] = true;
        begin_wrapping(rewriter, "anycl_column_index", wrapping);
    } else {
        begin_wrapping(rewriter, "anycl_integer_index", wrapping);
    }
    if (!anycl__vec_token_is(closing, "]"))
        anycl__vec_refuse(rewriter->source, "the index of '%.*s' has no ']'", wrapping.vector.length,
                          wrapping.vector.start);
}

/* Returns the last token that it has dealt with, as do the next ones. Three indices become
 * (layer * rows + row) * columns + column, each clamped to its own side. */
static struct token end_wrapping(struct rewriter *rewriter, struct token closing)
{
    static const char *const sides[] = {"columns", "rows", "layers"};
    struct wrapping wrapping = rewriter->open[--rewriter->depth];
    struct token vector = wrapping.vector;
    if (vector.length)
        anycl__vec_print(rewriter->output, ", anycl_%s_%.*s", wrapping.indices == 1 ? "count" : sides[wrapping.later],
                         vector.length, vector.start);
    if (wrapping.later == 0) {
        anycl__vec_print(rewriter->output, ")%s%.*s", wrapping.is_watched ? ")" : "", closing.length, closing.start);
        return closing;
    }
    wrapping.later--;
    anycl__vec_print(rewriter->output, ")%s * anycl_%s_%.*s + ", wrapping.later == 0 ? ")" : "", sides[wrapping.later],
                     vector.length, vector.start);
    begin_index(rewriter, next_token(closing), wrapping);
    return next_token(closing);
}

static struct token rewrite_vector(struct rewriter *rewriter, size_t operand, struct token name)
{
    struct token last;
    int indices = anycl__vec_count_indices(name, &last);
    bool is_watched = rewriter->source->uses[operand] & USE_WATCHED;
    anycl__vec_print(rewriter->output, "%.*s_[", name.length, name.start);
    if (is_watched)
        anycl__vec_print(rewriter->output, "anycl_watched(anycl_watch, %zu, ANYCL_MARKS_%zu, %d, ", operand, operand,
                         anycl__vec_is_written(rewriter->scope, name));
    if (indices == 0) {
        anycl__vec_print(rewriter->output, "INDEX%s]", is_watched ? ")" : "");
        return name;
    }
    anycl__vec_print(rewriter->output, "%s", indices > 1 ? "(" : "");
    begin_index(rewriter, next_token(name), (struct wrapping){NULL, name, indices, indices - 1, is_watched});
    return next_token(name);
}

static bool follows_type(const struct rewriter *rewriter)
{
    return rewriter->before[0].kind == TOKEN_NAME &&
           !anycl__vec_token_among(rewriter->before[0], "return else do sizeof ");
}

static struct token rewrite_operand(struct rewriter *rewriter, size_t operand, struct token name)
{
    if (follows_type(rewriter))
        anycl__vec_refuse(rewriter->source, "'%.*s' is an operand, so it cannot follow '%.*s' or name a variable",
                          name.length, name.start, rewriter->before[0].length, rewriter->before[0].start);
    if (rewriter->scope->site->types[operand] & ANYCL__VECTOR)
        return rewrite_vector(rewriter, operand, name);
    anycl__vec_print(rewriter->output, "%.*s_", name.length, name.start);
    return name;
}

static const char *suffix_of_name(const struct scope *scope, struct token name)
{
    if (anycl__vec_called_function(scope->functions, name))
        return "_function";
    if (anycl__vec_token_among(name, "random_uniform random_normal "))
        return scope->doubles ? "_f64" : "_f32";
    /* A variable x_ must not hide what the operand x has become. */
    if (name.start[name.length - 1] == '_' &&
        anycl__vec_find_operand(scope, (struct token){TOKEN_NAME, name.start, name.length - 1}) < scope->operand_count)
        return "own";
    return anycl__vec_is_maths_constant(name) && !scope->doubles ? "_F" : "";
}

/* Functions of three reals are left out: without Clang, their macro would triple its text at each level of a nested
 * fma. */
static const char *converting_macro(struct token name)
{
    if (anycl__vec_token_among(name, "min max "))
        return "anycl_alike";
    if (anycl__vec_token_is(name, "clamp"))
        return "anycl_between";
    return anycl__vec_takes_two_reals(name) ? "anycl_two_reals" : NULL;
}

bool anycl__vec_converts_arguments(struct token name)
{
    name = anycl__vec_without_float_suffix(name);
    return converting_macro(name) || anycl__vec_takes_one_real(name);
}

static struct token rewrite_built_in(struct rewriter *rewriter, struct token name)
{
    struct token bracket = next_token(name);
    name = anycl__vec_without_float_suffix(name);
    if (anycl__vec_takes_one_real(name)) {
        anycl__vec_print(rewriter->output, "%.*s(", name.length, name.start);
        begin_wrapping(rewriter, "anycl_real", (struct wrapping){.end = anycl__vec_closing_token(bracket).start});
    } else {
        anycl__vec_print(rewriter->output, "%s(%.*s, ", converting_macro(name), name.length, name.start);
    }
    return bracket;
}

/* How elements are shared among work-items varies with the device and the length. */
static bool depends_on_launch(struct token name)
{
    return anycl__vec_token_is(name, "barrier") ||
           anycl__vec_token_among(anycl__vec_after_prefix(name, "get_"),
                                  "global_id global_size local_id local_size group_id num_groups ");
}

static struct token rewrite_name(struct rewriter *rewriter, struct token name)
{
    const struct scope *scope = rewriter->scope;
    bool is_call = anycl__vec_token_is(next_token(name), "(");
    size_t operand = anycl__vec_find_operand(scope, name);
    if (operand < scope->operand_count && !is_call)
        return rewrite_operand(rewriter, operand, name);
    if (scope->operand_count && anycl__vec_token_among(name, "INDEX COUNT ") && follows_type(rewriter))
        anycl__vec_refuse(rewriter->source, "'%.*s' cannot name a variable", name.length, name.start);
    const char *suffix = suffix_of_name(scope, name);
    if (is_call && !*suffix && anycl__vec_converts_arguments(name))
        return rewrite_built_in(rewriter, name);
    if (is_call && !*suffix && depends_on_launch(name))
        anycl__vec_refuse(rewriter->source, "'%.*s' has no meaning in an expression, which has INDEX and COUNT",
                          name.length, name.start);
    const char *prefix = is_call && !*suffix && anycl__vec_token_is(name, "abs") ? "anycl_" : "";
    int length = is_call && !*suffix ? anycl__vec_without_float_suffix(name).length : name.length;
    anycl__vec_print(rewriter->output, "%s%.*s%s", prefix, length, name.start, suffix);
    return name;
}

/* C's `long long` is OpenCL's `long`. OpenCL's own would have 128 bits, and so would a literal that ends in LL. */
static bool is_second_long(const struct rewriter *rewriter, struct token token)
{
    bool skips = anycl__vec_token_among(rewriter->before[0], "signed unsigned int const volatile ");
    return anycl__vec_token_is(token, "long") && anycl__vec_token_is(rewriter->before[skips], "long");
}

static void rewrite_number(const struct rewriter *rewriter, struct token number)
{
    const char *suffix = number.start + strcspn(number.start, "lL"), *end = number.start + number.length;
    if (suffix + 1 < end && suffix[0] == suffix[1])
        anycl__vec_print(rewriter->output, "%.*s%.*s", (int)(suffix - number.start), number.start,
                         (int)(end - suffix - 1), suffix + 1);
    else
        anycl__vec_print(rewriter->output, "%.*s%s", number.length, number.start,
                         !rewriter->scope->doubles && anycl__vec_is_floating_without_suffix(number) ? "f" : "");
}

static struct token rewrite_token(struct rewriter *rewriter, struct token token)
{
    if (is_second_long(rewriter, token))
        return token;
    if (token.kind == TOKEN_NAME && !anycl__vec_token_among(rewriter->before[0], ". -> "))
        return rewrite_name(rewriter, token);
    if (rewriter->depth > 0 && token.start == rewriter->open[rewriter->depth - 1].end)
        return end_wrapping(rewriter, token);
    if (token.kind == TOKEN_NUMBER)
        rewrite_number(rewriter, token);
    else
        anycl__vec_print(rewriter->output, "%.*s", token.length, token.start);
    return token;
}

/* Returns whether there were any. An outer value's text opens before an inner one's, and closes after it. */
static bool apply_edits(const struct rewriter *rewriter, enum edit_place place, const char *at)
{
    const struct scope *scope = rewriter->scope;
    bool found = false;
    for (size_t step = 0; step < scope->edit_count; step++) {
        const struct edit *edit = &scope->edits[place == BEFORE_TOKEN ? scope->edit_count - 1 - step : step];
        if (edit->at == at && edit->place == place) {
            anycl__vec_print(rewriter->output, "%s", edit->text);
            found = true;
        }
    }
    return found;
}

void anycl__vec_rewrite(const struct scope *scope, const char *start, const char *end, struct vec_text *output,
                        struct vec_source *source)
{
    struct token none = anycl__vec_first_token("");
    struct rewriter rewriter = {scope, output, source, .before = {none, none}};
    struct token token = anycl__vec_first_token(start);
    while (token.start < end && !source->problem[0]) {
        apply_edits(&rewriter, BEFORE_TOKEN, token.start);
        struct token last =
            apply_edits(&rewriter, INSTEAD_OF_TOKEN, token.start) ? token : rewrite_token(&rewriter, token);
        apply_edits(&rewriter, AFTER_TOKEN, last.start + last.length);
        rewriter.before[1] = rewriter.before[0];
        rewriter.before[0] = last;
        token = next_token(last);
        if (token.start > last.start + last.length && token.start < end)
            anycl__vec_print(output, " ");
    }
}
