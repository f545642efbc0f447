/* Parses build options and writes their canonical form. That form is part of every key, so it must never change. */
#include "bundle/source/options.h"

#include "bundle/limits.h"
#include "bundle/source/words.h"
#include "os/ascii.h"

#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    IMPLIED_BY_UNSAFE = OPTION_MAD_ENABLE | OPTION_NO_SIGNED_ZEROS,
    IMPLIED_BY_FAST = IMPLIED_BY_UNSAFE | OPTION_UNSAFE_MATH | OPTION_FINITE_MATH_ONLY,
    AFFECT_CODE = OPTION_OPT_DISABLE - 1,
    ONLY_FOR_LINKING = OPTION_CREATE_LIBRARY | OPTION_ENABLE_LINK_OPTIONS
};

/* Each stands before those that it implies. */
static const struct flag_option {
    const char *name;
    uint32_t flag, implied;
} flag_options[] = {
    {"-cl-single-precision-constant", OPTION_SINGLE_PRECISION_CONSTANT, 0},
    {"-cl-fp32-correctly-rounded-divide-sqrt", OPTION_CORRECT_DIVIDE_SQRT, 0},
    {"-cl-uniform-work-group-size", OPTION_UNIFORM_WORK_GROUP_SIZE, 0},
    {"-cl-denorms-are-zero", OPTION_DENORMS_ARE_ZERO, 0},
    {"-cl-fast-relaxed-math", OPTION_FAST_RELAXED_MATH, IMPLIED_BY_FAST},
    {"-cl-unsafe-math-optimizations", OPTION_UNSAFE_MATH, IMPLIED_BY_UNSAFE},
    {"-cl-finite-math-only", OPTION_FINITE_MATH_ONLY, 0},
    {"-cl-mad-enable", OPTION_MAD_ENABLE, 0},
    {"-cl-no-signed-zeros", OPTION_NO_SIGNED_ZEROS, 0},
    {"-cl-no-signed-zeroes", OPTION_NO_SIGNED_ZEROS, 0}, /* as OpenCL 1.2 spells it for linking */
    {"-cl-opt-disable", OPTION_OPT_DISABLE, 0},
    {"-cl-kernel-arg-info", OPTION_KERNEL_ARG_INFO, 0},
    {"-g", OPTION_DEBUG, 0},
    {"-g1", OPTION_DEBUG, 0},
    {"-g2", OPTION_DEBUG, 0},
    {"-g3", OPTION_DEBUG, 0},
    {"-gline-tables-only", OPTION_DEBUG, 0},
    {"-w", OPTION_NO_WARNINGS, 0},
    {"-Werror", OPTION_WARNINGS_ARE_ERRORS, 0},
    {"-create-library", OPTION_CREATE_LIBRARY, 0},
    {"-enable-link-options", OPTION_ENABLE_LINK_OPTIONS, 0},
};

static const char *const language_names[] = {
    [LANGUAGE_CL_1_0] = "CL1.0",       [LANGUAGE_CL_1_1] = "CL1.1", [LANGUAGE_CL_1_2] = "CL1.2",
    [LANGUAGE_CL_2_0] = "CL2.0",       [LANGUAGE_CL_3_0] = "CL3.0", [LANGUAGE_CPP_1_0] = "CLC++",
    [LANGUAGE_CPP_2021] = "CLC++2021",
};

/* Hints, and switches for one vendor's optimiser or debugger. A '*' stands for any ending. */
// clang-format off
static const char *const harmless_options[] = {
    /* the standard's, and those of C compilers */
    "-cl-strict-aliasing", "-cl-no-subgroup-ifp", "-g0",
    "-O", "-O0", "-O1", "-O2", "-O3", "-O4", "-O5", "-Os", "-Oz", "-Ofast", "-ffast-math",
    "-funroll-loops", "-fno-unroll-loops", "-fno-inline", "-fstrict-aliasing",
    /* NVIDIA's */
    "-cl-nv-*", "-nv-*",
    /* Intel's */
    "-cl-intel-*", "-ze-*", "-profiling", "-dump-opt-llvm*", "-auto-prefetch-level*",
    /* AMD's */
    "-cl-amd-*", "-fbin-*", "-fno-bin-*", "-fno-alias", "-save-temps*", "-legacy", "-Wb,*", "-Wf,*",
    "-mcumode", "-mno-cumode", "-mwavefrontsize64", "-mno-wavefrontsize64",
    /* Arm's, Qualcomm's and Apple's */
    "-cl-arm-*", "-fkernel-vectorizer*", "-fno-kernel-vectorizer", "-fkernel-unroller*", "-fno-kernel-unroller",
    "-cl-qcom-*", "-qcom-*", "-cl-auto-vectorize-*",
};
// clang-format on

/* The same, with a value in the next word. */
static const char *const harmless_pairs[] = {"-s", "-cl-nv-maxrregcount", "-cl-nv-opt-level", "-cl-nv-arch", "-mllvm"};

struct numbered_macro {
    struct macro_option macro;
    size_t number;
};

struct parser {
    char *next_word;
    size_t words_left;
    enum options_use use;
    struct build_options *options;
    struct numbered_macro *macros;
    const char **folders, **warnings;
    struct pool *pool;
    struct buffer *log;
};

static bool reject(const struct parser *parser, const char *word, const char *reason)
{
    if (parser->log)
        anycl__buffer_printf(parser->log, "error: the option '%.200s' %s\n", word, reason);
    return false;
}

static char *take_word(struct parser *parser)
{
    if (!parser->words_left)
        return NULL;
    char *word = parser->next_word;
    parser->next_word += strlen(word) + 1;
    parser->words_left--;
    return word;
}

static bool is_listed(const char *word, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(patterns[i], "*");
        if (strncmp(word, patterns[i], length) == 0 && (patterns[i][length] || !word[length]))
            return true;
    }
    return false;
}

/* Programs pass on the version that their device reports, which a driver's update may raise. 0 for any other name. */
static uint32_t later_version(const char *name)
{
    bool is_later = starts_ignoring_case(name, "CL") && strlen(name) == strlen("CL3.1") && name[2] >= '3' &&
                    name[2] <= '9' && name[3] == '.' && name[4] >= '0' && name[4] <= '9';
    return is_later ? (uint32_t)(100 * (name[2] - '0') + 10 * (name[4] - '0')) : 0;
}

static bool parse_language(struct parser *parser, const char *word)
{
    const char *name = strchr(word, '=') + 1;
    if (equals_ignoring_case(name, "CLC++1.0"))
        name = language_names[LANGUAGE_CPP_1_0];
    for (size_t i = 0; i < COUNT(language_names); i++) {
        if (equals_ignoring_case(name, language_names[i])) {
            parser->options->language = (enum language)i;
            parser->options->named_version = anycl__language_version((enum language)i);
            return true;
        }
    }
    parser->options->language = LANGUAGE_CL_3_0;
    parser->options->named_version = later_version(name);
    return parser->options->named_version ||
           reject(parser, word,
                  "names no language; use CL1.1, CL1.2, CL2.0, CL3.0, CL3.1, CLC++, CLC++1.0 or CLC++2021");
}

static size_t identifier_length(const char *text)
{
    size_t length = 0;
    for (unsigned char c; (c = (unsigned char)text[length]); length++) {
        bool is_letter = ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$' || c >= 0x80;
        if (!is_letter && !(length && c >= '0' && c <= '9'))
            break;
    }
    return length;
}

static bool parse_macro(struct parser *parser, const char *text, bool defines)
{
    text += strspn(text, " ");
    size_t name_length = identifier_length(text);
    const char *parameters = text + name_length, *rest = parameters;
    if (defines && *rest == '(' && rest[strcspn(rest, ")=")] == ')')
        rest = strchr(rest, ')') + 1;
    if (!name_length || (*rest && !(defines && (*rest == '=' || *rest == ' '))))
        return reject(parser, text, defines ? "is not of the form -D NAME or -D NAME=VALUE" : "is not a name for -U");
    struct macro_option macro = {
        .name = anycl__pool_copy(parser->pool, text, name_length),
        .parameters = anycl__pool_copy(parser->pool, parameters, (size_t)(rest - parameters)),
    };
    if (defines)
        macro.value = *rest ? rest + 1 : "1";
    size_t number = parser->options->macro_count++;
    parser->macros[number] = (struct numbered_macro){macro, number};
    return true;
}

/* -D, -U or -I, with the value in the same word or the next. */
static bool parse_preprocessor_option(struct parser *parser, const char *word)
{
    const char *value = word[2] ? word + 2 : take_word(parser);
    if (!value)
        return reject(parser, word, "needs a value");
    if (word[1] != 'I')
        return parse_macro(parser, value, word[1] == 'D');
    if (*value)
        parser->folders[parser->options->include_folder_count++] = value;
    return true;
}

static bool parse_option(struct parser *parser, const char *word)
{
    for (size_t i = 0; i < COUNT(flag_options); i++) {
        if (strcmp(word, flag_options[i].name) != 0)
            continue;
        parser->options->flags |= flag_options[i].flag | flag_options[i].implied;
        return parser->use == OPTIONS_FOR_LINKING || !(flag_options[i].flag & ONLY_FOR_LINKING) ||
               reject(parser, word, "is only for linking");
    }
    if (word[0] == '-' && word[1] && strchr("DUI", word[1]))
        return parse_preprocessor_option(parser, word);
    if (starts_with(word, "-cl-std="))
        return parse_language(parser, word);
    if (strcmp(word, "-x") == 0 && parser->words_left && equals_ignoring_case(parser->next_word, "CLC++")) {
        parser->options->language = LANGUAGE_CPP_1_0; /* AMD's spelling */
        return take_word(parser);
    }
    if (starts_with(word, "-W") && !strchr(word, ',')) {
        parser->warnings[parser->options->warning_count++] = word;
        return true;
    }
    if (is_listed(word, harmless_pairs, COUNT(harmless_pairs)))
        return take_word(parser) || reject(parser, word, "needs a value");
    return !*word || is_listed(word, harmless_options, COUNT(harmless_options)) || reject(parser, word, "is unknown");
}

static int compare_macros(const void *first, const void *second)
{
    const struct numbered_macro *a = first, *b = second;
    int order = strcmp(a->macro.name, b->macro.name);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

static void keep_last_macros(struct parser *parser)
{
    size_t count = parser->options->macro_count, kept = 0;
    struct macro_option *macros = anycl__pool_allocate(parser->pool, count, sizeof *macros);
    if (!macros)
        return;
    qsort(parser->macros, count, sizeof *parser->macros, compare_macros);
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || strcmp(parser->macros[i].macro.name, parser->macros[i + 1].macro.name) != 0)
            macros[kept++] = parser->macros[i].macro;
    parser->options->macros = macros;
    parser->options->macro_count = kept;
}

static void append_macro(struct buffer *text, const struct macro_option *macro)
{
    struct buffer word = {0};
    if (macro->value)
        anycl__buffer_printf(&word, "-D%s%s=%s", macro->name, macro->parameters, macro->value);
    else
        anycl__buffer_printf(&word, "-U%s", macro->name);
    anycl__options_append_word(text, anycl__buffer_text(&word));
    text->failed |= word.failed;
    anycl__buffer_free(&word);
}

static void write_canonical(struct build_options *options, struct pool *pool)
{
    struct buffer text = {0};
    if (options->language != LANGUAGE_CL_1_2)
        anycl__buffer_printf(&text, "-cl-std=%s", language_names[options->language]);
    uint32_t unwritten = options->flags & AFFECT_CODE;
    for (size_t i = 0; i < COUNT(flag_options); i++) {
        if (unwritten & flag_options[i].flag) {
            anycl__options_append_word(&text, flag_options[i].name);
            unwritten &= ~(flag_options[i].flag | flag_options[i].implied);
        }
    }
    for (size_t i = 0; i < options->macro_count; i++)
        append_macro(&text, &options->macros[i]);
    pool->failed |= text.failed;
    options->canonical = anycl__pool_copy(pool, text.data, text.size);
    anycl__buffer_free(&text);
}

static bool parse_words(struct parser *parser)
{
    for (const char *word; (word = take_word(parser));)
        if (!parse_option(parser, word))
            return false;
    return (parser->options->flags & ONLY_FOR_LINKING) != OPTION_ENABLE_LINK_OPTIONS ||
           reject(parser, "-enable-link-options", "needs -create-library");
}

static bool split(struct parser *parser, const char *text)
{
    size_t size = strlen(text);
    if (size > LIMIT_OPTIONS_SIZE)
        return reject(parser, text, "begins options that are longer than the limit of 1 MiB");
    parser->next_word = anycl__pool_allocate(parser->pool, size + 1, 1);
    if (!parser->next_word)
        return false;
    if (!anycl__split_words(text, parser->next_word, &parser->words_left))
        return reject(parser, strrchr(text, '"'), "has a quote that is not closed");
    parser->macros = anycl__pool_allocate(parser->pool, parser->words_left, sizeof *parser->macros);
    parser->folders = anycl__pool_allocate(parser->pool, parser->words_left, sizeof *parser->folders);
    parser->warnings = anycl__pool_allocate(parser->pool, parser->words_left, sizeof *parser->warnings);
    parser->options->include_folders = parser->folders;
    parser->options->warnings = parser->warnings;
    return parser->macros && parser->folders && parser->warnings;
}

enum options_status anycl__options_parse(const char *text, enum options_use use, struct pool *pool,
                                         struct build_options *options, struct buffer *log)
{
    *options = (struct build_options){0};
    struct parser parser = {.use = use, .options = options, .pool = pool, .log = log};
    bool valid = split(&parser, text ? text : "") && parse_words(&parser);
    if (valid && !pool->failed)
        keep_last_macros(&parser);
    if (valid && !pool->failed)
        write_canonical(options, pool);
    if (valid && !pool->failed)
        return OPTIONS_OK;
    *options = (struct build_options){.canonical = ""};
    return pool->failed ? OPTIONS_OUT_OF_MEMORY : OPTIONS_INVALID;
}

bool anycl__option_takes_value(const char *word)
{
    static const char *const standard[] = {"-D", "-U", "-I", "-x"};
    return is_listed(word, standard, COUNT(standard)) || is_listed(word, harmless_pairs, COUNT(harmless_pairs));
}

struct build_options anycl__options_in_language(const struct build_options *options, enum language language,
                                                struct pool *pool)
{
    struct build_options changed = *options;
    changed.language = language;
    write_canonical(&changed, pool);
    return changed;
}

uint32_t anycl__language_version(enum language language)
{
    static const uint16_t versions[] = {
        [LANGUAGE_CL_1_0] = 100, [LANGUAGE_CL_1_1] = 110,  [LANGUAGE_CL_1_2] = 120,   [LANGUAGE_CL_2_0] = 200,
        [LANGUAGE_CL_3_0] = 300, [LANGUAGE_CPP_1_0] = 200, [LANGUAGE_CPP_2021] = 300,
    };
    return versions[language];
}

const char *anycl__language_name(enum language language)
{
    return language_names[language];
}
