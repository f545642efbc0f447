/* Writes are recognised by the tokens around them. A vector with no recognised write is declared const, so a missed one
 * is a compile error and not a wrong answer. A pointer is followed into variables and functions, and one that cannot be
 * followed is taken to change any element. */
#include "vec/generator/language/access.h"

#include <string.h>

enum { HISTORY = 16, MAX_POINTER_STEPS = 64 };

/* A token of some text, with those before it. */
struct cursor {
    const char *text;
    struct token token, before[HISTORY];
};

enum effect {
    READS = 1 << 0,
    REPLACES = 1 << 1,
    UPDATES = 1 << 2,
    UPDATES_ATOMICALLY = 1 << 3,
    STRAYS = 1 << 4, /* to other elements than the one that is named */
    WRITES = REPLACES | UPDATES | UPDATES_ATOMICALLY,
    ANY_EFFECT = UPDATES | STRAYS
};

struct follower {
    const struct anycl__function *functions;
    int steps;
};

static struct cursor start_of(const char *text)
{
    struct cursor cursor = {.text = text, .token = anycl__vec_first_token(text)};
    for (size_t index = 0; index < HISTORY; index++)
        cursor.before[index] = anycl__vec_first_token("");
    return cursor;
}

static void step(struct cursor *cursor)
{
    memmove(cursor->before + 1, cursor->before, (HISTORY - 1) * sizeof *cursor->before);
    cursor->before[0] = cursor->token;
    cursor->token = next_token(cursor->token);
}

static bool is_variable(const struct cursor *cursor)
{
    return cursor->token.kind == TOKEN_NAME && !anycl__vec_token_among(cursor->before[0], ". -> ") &&
           !anycl__vec_token_is(next_token(cursor->token), "(");
}

/* A value that starts `back` tokens before the cursor, and that `after` follows. */
struct phrase {
    const struct cursor *cursor;
    size_t back;
    struct token after;
};

static struct token preceding(struct phrase phrase, size_t distance)
{
    return phrase.back + distance < HISTORY ? phrase.cursor->before[phrase.back + distance]
                                            : anycl__vec_first_token("");
}

static bool ends_value(struct token token)
{
    return (token.kind == TOKEN_NAME && !anycl__vec_token_among(token, "return else do sizeof ")) ||
           token.kind == TOKEN_NUMBER || token.kind == TOKEN_QUOTED || anycl__vec_token_is(token, "]");
}

static struct phrase with_brackets(struct phrase phrase)
{
    while (anycl__vec_token_is(preceding(phrase, 0), "(") && anycl__vec_token_is(phrase.after, ")") &&
           !ends_value(preceding(phrase, 1)))
        phrase = (struct phrase){phrase.cursor, phrase.back + 1, next_token(phrase.after)};
    return phrase;
}

/* After a bracket, an ampersand takes an address only if the bracket ends a cast to a pointer. */
static bool has_address_taken(struct phrase phrase)
{
    struct token left = preceding(phrase, 1);
    return anycl__vec_token_is(preceding(phrase, 0), "&") && !ends_value(left) &&
           !anycl__vec_token_among(left, "++ -- ") &&
           (!anycl__vec_token_is(left, ")") || anycl__vec_token_is(preceding(phrase, 2), "*"));
}

static int effect_of_pointer(struct follower *follower, struct phrase pointer);

static int effect_on_element(struct follower *follower, struct phrase element)
{
    element = with_brackets(element);
    while (anycl__vec_token_is(element.after, "."))
        element.after = next_token(next_token(element.after));
    if (anycl__vec_token_among(preceding(element, 0), "++ -- ") ||
        anycl__vec_token_among(element.after, "++ -- += -= *= /= %= &= |= ^= <<= >>= "))
        return UPDATES;
    if (anycl__vec_token_is(element.after, "="))
        return REPLACES;
    if (!has_address_taken(element))
        return READS;
    element.back++;
    return effect_of_pointer(follower, element);
}

/* Of the mentions of a pointer after `declared`. Reading an element and replacing it may well be an update. */
static int effect_of_variable(struct follower *follower, const char *text, struct token name, const char *declared)
{
    int effect = 0;
    if (++follower->steps > MAX_POINTER_STEPS)
        return ANY_EFFECT;
    for (struct cursor cursor = start_of(text); cursor.token.kind != TOKEN_END; step(&cursor)) {
        if (cursor.token.start >= declared && is_variable(&cursor) && anycl__vec_tokens_equal(cursor.token, name))
            effect |= effect_of_pointer(follower, (struct phrase){&cursor, 0, next_token(cursor.token)});
    }
    bool changes_atomically = effect & UPDATES_ATOMICALLY;
    return effect & REPLACES && effect & READS ? effect | UPDATES : changes_atomically ? effect & ~READS : effect;
}

/* The name of the function that has an argument starting at `start`, and in *position that argument's number. */
static struct token find_callee(const char *text, const char *start, size_t *position)
{
    for (struct token name = anycl__vec_first_token(text); name.start < start; name = next_token(name)) {
        struct token token = next_token(name);
        if (name.kind != TOKEN_NAME || !anycl__vec_token_is(token, "("))
            continue;
        *position = 0;
        for (token = next_token(token); token.start < start && !anycl__vec_token_is(token, ")");
             token = next_token(anycl__vec_closing_token(token)))
            *position += anycl__vec_token_is(token, ",");
        if (token.start == start)
            return name;
    }
    return anycl__vec_first_token("");
}

static struct token parameter_name(const struct anycl__descriptor *function, size_t position)
{
    struct token token = next_token(anycl__vec_first_token(anycl__vec_field(function, FIELD_FUNCTION_PARAMETERS))),
                 name = token;
    for (size_t passed = 0; token.kind != TOKEN_END && passed <= position;
         token = next_token(anycl__vec_closing_token(token))) {
        passed += anycl__vec_token_is(token, ",");
        name = token.kind == TOKEN_NAME ? token : name;
    }
    return name;
}

static int effect_of_argument(struct follower *follower, struct phrase argument)
{
    size_t position = 0;
    const struct cursor *cursor = argument.cursor;
    struct token callee = find_callee(cursor->text, next_token(preceding(argument, 0)).start, &position);
    const struct anycl__descriptor *function = anycl__vec_called_function(follower->functions, callee);
    if (function) {
        const char *body = anycl__vec_field(function, FIELD_FUNCTION_BODY);
        return effect_of_variable(follower, body, parameter_name(function, position), body);
    }
    if (anycl__vec_is_atomic(callee))
        return UPDATES_ATOMICALLY;
    if (anycl__vec_token_among(callee, "fract frexp lgamma_r modf remquo sincos "))
        return REPLACES;
    if (anycl__vec_after_prefix(callee, "vstore").length)
        return REPLACES | STRAYS;
    return anycl__vec_after_prefix(callee, "vload").length ? READS | STRAYS : ANY_EFFECT;
}

/* Takes in a cast and an offset, and returns STRAYS if it may then reach another element. */
static int widen_pointer(struct phrase *pointer)
{
    int effect = 0;
    *pointer = with_brackets(*pointer);
    if (anycl__vec_token_is(preceding(*pointer, 0), ")") && anycl__vec_token_is(preceding(*pointer, 1), "*")) {
        while (preceding(*pointer, 0).kind != TOKEN_END && !anycl__vec_token_is(preceding(*pointer, 0), "("))
            pointer->back++;
        pointer->back++;
        effect = STRAYS;
    }
    if (anycl__vec_token_among(pointer->after, "+ - ") && anycl__vec_token_among(preceding(*pointer, 0), "( , = ")) {
        while (pointer->after.kind != TOKEN_END && !anycl__vec_token_among(pointer->after, ") , ; "))
            pointer->after = next_token(anycl__vec_closing_token(pointer->after));
        effect = STRAYS;
    }
    *pointer = with_brackets(*pointer);
    return effect;
}

static int effect_of_pointer(struct follower *follower, struct phrase pointer)
{
    int strays = widen_pointer(&pointer);
    struct token before = preceding(pointer, 0), after = pointer.after;
    if (anycl__vec_token_is(after, "[")) {
        pointer.after = next_token(anycl__vec_closing_token(after));
        return STRAYS | effect_on_element(follower, pointer);
    }
    if (anycl__vec_token_is(before, "*")) {
        bool moves = anycl__vec_token_among(after, "++ -- ");
        struct phrase element = {pointer.cursor, pointer.back + 1, moves ? next_token(after) : after};
        return (moves ? STRAYS : strays) | effect_on_element(follower, element);
    }
    if (anycl__vec_token_among(before, "( , ") && anycl__vec_token_among(after, ") , "))
        return strays | effect_of_argument(follower, pointer);
    bool is_kept = anycl__vec_token_is(before, "=") && preceding(pointer, 1).kind == TOKEN_NAME &&
                   anycl__vec_token_among(preceding(pointer, 2), "* const restrict ");
    if (is_kept && anycl__vec_token_among(after, "; , "))
        return strays | effect_of_variable(follower, pointer.cursor->text, preceding(pointer, 1), after.start);
    return anycl__vec_token_among(after, "+= -= ") ? STRAYS : ANY_EFFECT;
}

/* Whether an index is like `first + 2 * INDEX`. */
static bool is_strided(const struct scope *scope, struct token token, const char *end)
{
    int mentions = 0;
    for (; token.start < end; token = next_token(token)) {
        size_t operand = anycl__vec_find_operand(scope, token);
        bool is_scalar = operand < scope->operand_count && !(scope->site->types[operand] & ANYCL__VECTOR);
        mentions += anycl__vec_token_is(token, "INDEX");
        if (!is_scalar && token.kind != TOKEN_NUMBER && !anycl__vec_token_among(token, "INDEX COUNT + - * ( ) "))
            return false;
    }
    return mentions == 1;
}

struct survey {
    const struct scope *scope;
    struct vec_source *source;
    struct strides strides;
    int effects[ANYCL__MAX_OPERANDS], effects_elsewhere[ANYCL__MAX_OPERANDS];
    bool has_irregular_write[ANYCL__MAX_OPERANDS];
};

static void note_write_elsewhere(struct survey *survey, struct stride index, int effect)
{
    survey->effects_elsewhere[index.operand] |= effect;
    if (effect & STRAYS || survey->strides.count == MAX_STRIDES ||
        !is_strided(survey->scope, anycl__vec_first_token(index.start), index.end))
        survey->has_irregular_write[index.operand] = true;
    else
        survey->strides.list[survey->strides.count++] = index;
}

int anycl__vec_count_indices(struct token name, struct token *last)
{
    int count = 0;
    for (*last = name; count < 3 && anycl__vec_token_is(next_token(*last), "["); count++)
        *last = anycl__vec_closing_token(next_token(*last));
    return count;
}

static bool is_here(const struct scope *scope, struct token name, int indices)
{
    static const char *const coordinates[] = {"LAYER", "ROW", "COLUMN"};
    for (int axis = 3 - indices; axis < 3; axis++) {
        struct token index = next_token(next_token(name));
        name = next_token(index);
        if (!anycl__vec_token_is(name, "]") ||
            !(indices == 1 ? anycl__vec_token_is(index, "INDEX")
                           : anycl__vec_is_coordinate(scope, index, coordinates[axis])))
            return false;
    }
    return true;
}

bool anycl__vec_is_written(const struct scope *scope, struct token name)
{
    struct cursor cursor = start_of(scope->text);
    while (cursor.token.start < name.start)
        step(&cursor);
    struct token last;
    anycl__vec_count_indices(name, &last);
    return effect_on_element(&(struct follower){.functions = scope->functions},
                             (struct phrase){&cursor, 0, next_token(last)}) &
           WRITES;
}

static void note_use(struct survey *survey, const struct cursor *cursor, size_t operand)
{
    static const int use_by_indices[] = {USE_PLAIN, USE_INDEXED, USE_INDEXED | USE_TWO_INDICES,
                                         USE_INDEXED | USE_THREE_INDICES};
    struct token name = cursor->token, index = next_token(next_token(name)), last;
    int indices = anycl__vec_count_indices(name, &last);
    struct follower follower = {.functions = survey->scope->functions};
    struct phrase element = {cursor, 0, next_token(last)};
    int type = survey->scope->site->types[operand], effect = effect_on_element(&follower, element);
    bool is_fixed = !(type & ANYCL__VECTOR) || type & ANYCL__CONSTANT;
    if (is_fixed && effect == ANY_EFFECT)
        effect = READS | STRAYS;
    if (is_fixed && effect & WRITES)
        anycl__vec_refuse(survey->source, "the expression assigns to '%.*s', which is %s", name.length, name.start,
                          type & ANYCL__VECTOR ? "const" : "a scalar");
    if (!(type & ANYCL__VECTOR))
        return;

    bool here = !(effect & STRAYS) && is_here(survey->scope, name, indices);
    int use = use_by_indices[indices];
    survey->effects[operand] |= effect;
    if (effect & WRITES)
        use |= here ? USE_WRITE_HERE : USE_WRITE_ELSEWHERE;
    else
        use |= here ? USE_READ_HERE : USE_READ_ELSEWHERE;
    if (use & USE_WRITE_ELSEWHERE)
        note_write_elsewhere(survey, (struct stride){operand, index.start, last.start}, effect);
    if (!is_fixed && has_address_taken(with_brackets(element)))
        survey->source->is_addressed[operand] = true;
    survey->source->uses[operand] |= use;
}

/* Atomic updates are safe among themselves, but not beside a plain write. */
static bool may_lose_updates(int effect)
{
    return effect & UPDATES || (effect & UPDATES_ATOMICALLY && effect & REPLACES);
}

/* A vector that is written and also used at another index is left to a dry run, which does not see past a pointer. */
static void watch_if_needed(struct survey *survey, size_t operand)
{
    int use = survey->source->uses[operand];
    struct token name = survey->scope->operands[operand];
    if (!(use & USE_WRITE_HERE && use & USE_ELSEWHERE) &&
        !(use & USE_WRITE_ELSEWHERE && use & (USE_READ_HERE | USE_READ_ELSEWHERE)))
        return;
    if (survey->effects[operand] & STRAYS)
        anycl__vec_refuse(
            survey->source,
            "'%.*s' is written and also used at another index through a pointer, so the result may depend on "
            "the order of the elements: write to another vector, or use ANYCL_EVAL_INDEPENDENT if it does not",
            name.length, name.start);
    survey->source->uses[operand] |= USE_WATCHED;
    survey->effects_elsewhere[operand] = 0;
}

void anycl__vec_find_uses(const struct scope *scope, struct vec_source *source, struct strides *strides)
{
    struct survey survey = {.scope = scope, .source = source};
    for (struct cursor cursor = start_of(scope->text); cursor.token.kind != TOKEN_END; step(&cursor)) {
        size_t operand = anycl__vec_find_operand(scope, cursor.token);
        if (operand < scope->operand_count && is_variable(&cursor))
            note_use(&survey, &cursor, operand);
    }
    strides->count = 0;
    if (scope->site->options & ANYCL__INDEPENDENT)
        return;
    for (size_t operand = 0; operand < scope->operand_count; operand++) {
        watch_if_needed(&survey, operand);
        if (may_lose_updates(survey.effects_elsewhere[operand]) && survey.has_irregular_write[operand])
            source->uses[operand] |= USE_ACCUMULATED;
    }
    for (size_t index = 0; index < survey.strides.count && !(anycl__vec_all_uses(source->uses) & USE_ACCUMULATED);
         index++) {
        if (may_lose_updates(survey.effects_elsewhere[survey.strides.list[index].operand]))
            strides->list[strides->count++] = survey.strides.list[index];
    }
}
