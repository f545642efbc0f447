/* Rewrites token by token, with no parser: the OpenCL compiler judges the syntax. A vector becomes an lvalue, so an
 * expression means what it would in a C loop. Writes are recognised by the tokens around them; a vector with no
 * recognised write is declared const, so a missed one is a compile error and not a wrong answer. */
#include "vec/generator/rewrite.h"

#include <string.h>

enum { MAX_DEPTH = 64 };

/* An index or an argument that is being wrapped in a call. */
struct wrapping {
    const char *end;     /* its closing bracket */
    struct token vector; /* whose index it is, or of no length */
};

struct rewriter {
    const struct scope *scope;
    struct vec_text *output;
    struct vec_source *source;
    struct token before[2]; /* the last token, and the one before it */
    int depth;
    struct wrapping open[MAX_DEPTH];
};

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

static bool is_floating_without_suffix(struct token number)
{
    bool hexadecimal = number.length > 1 && (number.start[1] | 0x20) == 'x';
    return strcspn(number.start, hexadecimal ? "pP" : ".eE") < (size_t)number.length &&
           strchr("0123456789.", number.start[number.length - 1]);
}

static bool has_address_taken(const struct rewriter *rewriter)
{
    struct token left = rewriter->before[1];
    bool is_binary = left.kind == TOKEN_NAME || left.kind == TOKEN_NUMBER || left.kind == TOKEN_QUOTED ||
                     anycl__vec_token_among(left, ") ] ");
    return anycl__vec_token_is(rewriter->before[0], "&") && !is_binary;
}

enum assignment { UNASSIGNED, REPLACED, UPDATED };

/* `last` is the vector's name, or the bracket that ends its index. */
static enum assignment find_assignment(const struct rewriter *rewriter, struct token last)
{
    struct token after = next_token(last);
    if (anycl__vec_token_among(rewriter->before[0], "++ -- ") || anycl__vec_token_among(after, "++ -- "))
        return UPDATED;
    while (anycl__vec_token_is(rewriter->before[0], "(") && anycl__vec_token_is(after, ")"))
        after = next_token(after);
    if (anycl__vec_token_among(after, "+= -= *= /= %= &= |= ^= <<= >>= "))
        return UPDATED;
    return anycl__vec_token_is(after, "=") ? REPLACED : UNASSIGNED;
}

/* The operand's number, or their count. */
static size_t find_operand(const struct scope *scope, struct token name)
{
    size_t operand = 0;
    while (operand < scope->operand_count && !anycl__vec_tokens_equal(name, scope->operands[operand]))
        operand++;
    return operand;
}

/* Whether an index is like `first + 2 * INDEX`, which differs for each element. */
static bool is_strided(const struct scope *scope, struct token token, const char *end)
{
    int mentions = 0;
    for (; token.start < end; token = next_token(token)) {
        size_t operand = find_operand(scope, token);
        bool is_scalar = operand < scope->operand_count && !(scope->site->types[operand] & ANYCL__VECTOR);
        mentions += anycl__vec_token_is(token, "INDEX");
        if (!is_scalar && token.kind != TOKEN_NUMBER && !anycl__vec_token_among(token, "INDEX COUNT + - * ( ) "))
            return false;
    }
    return mentions == 1;
}

static void note_use(struct rewriter *rewriter, size_t operand, struct token name, struct token last)
{
    bool indexed = last.start != name.start;
    struct token index = next_token(next_token(name));
    bool here = !indexed || (anycl__vec_token_is(index, "INDEX") && next_token(index).start == last.start);
    bool constant = rewriter->scope->site->types[operand] & ANYCL__CONSTANT;
    enum assignment assigned = find_assignment(rewriter, last);
    if (assigned && constant)
        anycl__vec_refuse(rewriter->source, "the expression assigns to '%.*s', which is const", name.length,
                          name.start);

    int use = indexed ? USE_INDEXED : USE_PLAIN;
    if (assigned || (has_address_taken(rewriter) && !constant))
        use |= here ? USE_WRITE_HERE : USE_WRITE_ELSEWHERE;
    else
        use |= here ? USE_READ_HERE : USE_READ_ELSEWHERE;
    if (assigned == UPDATED && !here && !is_strided(rewriter->scope, index, last.start))
        use |= USE_ACCUMULATED;
    rewriter->source->uses[operand] |= use;
}

static void begin_wrapping(struct rewriter *rewriter, const char *function, struct wrapping wrapping)
{
    if (rewriter->depth == MAX_DEPTH) {
        anycl__vec_refuse(rewriter->source, "indices and functions are nested more than %d deep", MAX_DEPTH);
        return;
    }
    rewriter->open[rewriter->depth++] = wrapping;
    anycl__vec_print(rewriter->output, "%s(", function);
}

static void end_wrapping(struct rewriter *rewriter)
{
    struct token vector = rewriter->open[--rewriter->depth].vector;
    if (vector.length)
        anycl__vec_print(rewriter->output, ", anycl_count_%.*s", vector.length, vector.start);
    anycl__vec_print(rewriter->output, ")");
}

/* Returns the last token that it has dealt with, as do the next ones. */
static struct token rewrite_vector(struct rewriter *rewriter, size_t operand, struct token name)
{
    struct token bracket = next_token(name);
    anycl__vec_print(rewriter->output, "%.*s_[", name.length, name.start);
    if (!anycl__vec_token_is(bracket, "[")) {
        note_use(rewriter, operand, name, name);
        anycl__vec_print(rewriter->output, "INDEX]");
        return name;
    }
    struct token closing = anycl__vec_closing_token(bracket);
    if (!anycl__vec_token_is(closing, "]")) {
        anycl__vec_refuse(rewriter->source, "the index of '%.*s' has no ']'", name.length, name.start);
    } else {
        note_use(rewriter, operand, name, closing);
        begin_wrapping(rewriter, "anycl_integer_index", (struct wrapping){closing.start, name});
    }
    return bracket;
}

static struct token rewrite_operand(struct rewriter *rewriter, size_t operand, struct token name)
{
    if (rewriter->before[0].kind == TOKEN_NAME &&
        !anycl__vec_token_among(rewriter->before[0], "return else do sizeof "))
        anycl__vec_refuse(rewriter->source, "'%.*s' is an operand, so it cannot follow '%.*s' or name a variable",
                          name.length, name.start, rewriter->before[0].length, rewriter->before[0].start);
    if (rewriter->scope->site->types[operand] & ANYCL__VECTOR)
        return rewrite_vector(rewriter, operand, name);
    if (find_assignment(rewriter, name))
        anycl__vec_refuse(rewriter->source, "the expression assigns to '%.*s', which is a scalar", name.length,
                          name.start);
    anycl__vec_print(rewriter->output, "%.*s_", name.length, name.start);
    return name;
}

/* Such names are not spelt out, so that whoever searches a sealed program for their own M_PI finds none. */
static bool is_prefixed_among(struct token name, const char *prefix, const char *endings)
{
    int length = (int)strlen(prefix);
    return strncmp(name.start, prefix, length) == 0 &&
           anycl__vec_token_among((struct token){TOKEN_NAME, name.start + length, name.length - length}, endings);
}

static bool is_maths_constant(struct token name)
{
    return is_prefixed_among(name, "M_", "E LOG2E LOG10E LN2 LN10 PI PI_2 PI_4 1_PI 2_PI 2_SQRTPI SQRT2 SQRT1_2 ");
}

static const char *suffix_of_name(const struct scope *scope, struct token name)
{
    if (anycl__vec_called_function(scope->functions, name))
        return "_function";
    if (anycl__vec_token_among(name, "random_uniform random_normal "))
        return scope->double_literals ? "_f64" : "_f32";
    /* A variable x_ must not hide what the operand x has become. */
    if (name.start[name.length - 1] == '_' &&
        find_operand(scope, (struct token){TOKEN_NAME, name.start, name.length - 1}) < scope->operand_count)
        return "own";
    return is_maths_constant(name) && !scope->double_literals ? "_F" : "";
}

/* Functions of three reals are left out: without Clang, their macro would triple its text at each level of a nested
 * fma. */
static const char *converting_macro(struct token name)
{
    if (anycl__vec_token_among(name, "min max "))
        return "anycl_alike";
    if (anycl__vec_token_is(name, "clamp"))
        return "anycl_between";
    if (anycl__vec_token_among(name, "atan2 atan2pi copysign fdim fmax fmin fmod hypot pow powr remainder step "))
        return "anycl_two_reals";
    return NULL;
}

static bool takes_one_real(struct token name)
{
    return anycl__vec_token_among(
        name, "acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi degrees erf erfc exp "
              "exp10 exp2 expm1 fabs floor lgamma log log10 log1p log2 radians rint round rsqrt sign sin sinh sinpi "
              "sqrt tan tanh tanpi tgamma trunc ");
}

/* C has a name for each type, such as sqrtf, where OpenCL has overloads. */
static struct token without_float_suffix(struct token name)
{
    struct token stem = {TOKEN_NAME, name.start, name.length - 1};
    bool has_suffix = name.kind == TOKEN_NAME && name.start[stem.length] == 'f' &&
                      (converting_macro(stem) || takes_one_real(stem) || anycl__vec_token_among(stem, "fma ldexp "));
    return has_suffix ? stem : name;
}

bool anycl__vec_converts_arguments(struct token name)
{
    name = without_float_suffix(name);
    return converting_macro(name) || takes_one_real(name);
}

static struct token rewrite_built_in(struct rewriter *rewriter, struct token name)
{
    struct token bracket = next_token(name);
    name = without_float_suffix(name);
    if (takes_one_real(name)) {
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
           is_prefixed_among(name, "get_", "global_id global_size local_id local_size group_id num_groups ");
}

static struct token rewrite_name(struct rewriter *rewriter, struct token name)
{
    const struct scope *scope = rewriter->scope;
    bool is_call = anycl__vec_token_is(next_token(name), "(");
    size_t operand = find_operand(scope, name);
    if (operand < scope->operand_count && !is_call)
        return rewrite_operand(rewriter, operand, name);
    const char *suffix = suffix_of_name(scope, name);
    if (is_call && !*suffix && anycl__vec_converts_arguments(name))
        return rewrite_built_in(rewriter, name);
    if (is_call && !*suffix && depends_on_launch(name))
        anycl__vec_refuse(rewriter->source, "'%.*s' has no meaning in an expression, which has INDEX and COUNT",
                          name.length, name.start);
    const char *prefix = is_call && !*suffix && anycl__vec_token_is(name, "abs") ? "anycl_" : "";
    int length = is_call && !*suffix ? without_float_suffix(name).length : name.length;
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
                         !rewriter->scope->double_literals && is_floating_without_suffix(number) ? "f" : "");
}

static struct token rewrite_token(struct rewriter *rewriter, struct token token)
{
    if (is_second_long(rewriter, token))
        return token;
    if (token.kind == TOKEN_NAME && !anycl__vec_token_among(rewriter->before[0], ". -> "))
        return rewrite_name(rewriter, token);
    if (rewriter->depth > 0 && token.start == rewriter->open[rewriter->depth - 1].end)
        end_wrapping(rewriter);
    if (token.kind == TOKEN_NUMBER)
        rewrite_number(rewriter, token);
    else
        anycl__vec_print(rewriter->output, "%.*s", token.length, token.start);
    return token;
}

void anycl__vec_rewrite(const struct scope *scope, const char *start, const char *end, struct vec_text *output,
                        struct vec_source *source)
{
    struct token none = anycl__vec_first_token("");
    struct rewriter rewriter = {scope, output, source, .before = {none, none}};
    struct token token = anycl__vec_first_token(start);
    while (token.start < end && !source->problem[0]) {
        struct token last = rewrite_token(&rewriter, token);
        rewriter.before[1] = rewriter.before[0];
        rewriter.before[0] = last;
        token = next_token(last);
        if (token.start > last.start + last.length && token.start < end)
            anycl__vec_print(output, " ");
    }
}
