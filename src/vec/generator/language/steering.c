/* Finds the operands on which it may depend which elements are read and written: those in an index or a condition, and
 * those that reach one through variables. A dry run holds for as long as they stay the same. Too many do no harm. */
#include "vec/generator/language/access.h"

enum { MAX_NAMES = 256 };

struct steering {
    struct token names[MAX_NAMES];
    size_t count;
    bool is_everything;
};

static bool steers(const struct steering *steering, struct token name)
{
    for (size_t index = 0; index < steering->count; index++) {
        if (anycl__vec_tokens_equal(name, steering->names[index]))
            return true;
    }
    return false;
}

static void add_names(struct steering *steering, struct token token, const char *end)
{
    for (; token.start < end; token = next_token(token)) {
        if (token.kind != TOKEN_NAME || steers(steering, token))
            continue;
        steering->is_everything |= steering->count == MAX_NAMES;
        if (steering->count < MAX_NAMES)
            steering->names[steering->count++] = token;
    }
}

static bool is_assignment(struct token token)
{
    return anycl__vec_token_among(token, "= += -= *= /= %= &= |= ^= <<= >>= ");
}

/* Conditions, indices, and what stands before ?, && and ||. A variable whose address is taken cannot be followed. */
static void add_conditions(struct steering *steering, const struct scope *scope)
{
    struct token before = anycl__vec_first_token(""), value = anycl__vec_first_token(scope->text);
    for (struct token token = value; token.kind != TOKEN_END; before = token, token = next_token(token)) {
        if (anycl__vec_token_is(token, "[") || anycl__vec_token_among(before, "if for while switch "))
            add_names(steering, token, anycl__vec_closing_token(token).start);
        else if (anycl__vec_token_among(token, "? && || "))
            add_names(steering, value, token.start);
        else if (is_assignment(token) || anycl__vec_token_among(token, "; { } "))
            value = token;
        steering->is_everything |= anycl__vec_token_is(token, "&") && (anycl__vec_token_among(before, "( , = ")) &&
                                   anycl__vec_find_operand(scope, next_token(token)) == scope->operand_count;
    }
}

/* Adds all of each statement that assigns to a name that steers. */
static void add_sources(struct steering *steering, const char *text)
{
    for (struct token name = anycl__vec_first_token(text); name.kind != TOKEN_END; name = next_token(name)) {
        if (!steers(steering, name))
            continue;
        struct token after = next_token(name);
        while (anycl__vec_token_among(after, "[ . ) "))
            after = next_token(anycl__vec_token_is(after, ".") ? next_token(after) : anycl__vec_closing_token(after));
        if (!is_assignment(after))
            continue;
        struct token end = after;
        while (end.kind != TOKEN_END && !anycl__vec_token_among(end, "; ) } "))
            end = next_token(anycl__vec_closing_token(end));
        add_names(steering, after, end.start);
    }
}

void anycl__vec_find_steering(const struct scope *scope, struct vec_source *source)
{
    struct steering steering = {.count = 0};
    add_conditions(&steering, scope);
    for (size_t known = 0; known < steering.count;) {
        known = steering.count;
        add_sources(&steering, scope->text);
    }
    for (size_t operand = 0; operand < scope->operand_count; operand++) {
        if (source->uses[operand] & USE_ABSENT ||
            (scope->site->types[operand] & ANYCL__VECTOR && !source->uses[operand]))
            continue;
        if (steering.is_everything || steers(&steering, scope->operands[operand]))
            source->uses[operand] |= USE_STEERS;
    }
}
