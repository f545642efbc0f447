/* OpenCL build options: parsed, checked, and put in a canonical form. */
#ifndef ANYCL_BUNDLE_SOURCE_OPTIONS_H
#define ANYCL_BUNDLE_SOURCE_OPTIONS_H

#include "bundle/containers/buffer.h"
#include "bundle/containers/pool.h"

#include <stdint.h>

enum language {
    LANGUAGE_CL_1_2, /* the default */
    LANGUAGE_CL_1_0,
    LANGUAGE_CL_1_1,
    LANGUAGE_CL_2_0,
    LANGUAGE_CL_3_0,  /* and every later version */
    LANGUAGE_CPP_1_0, /* also plain CLC++ */
    LANGUAGE_CPP_2021
};

/* The newest -cl-std that AnyCL's compiler takes. A later one is valid only for a device that reports it. */
enum { NEWEST_LANGUAGE_VERSION = 310 };

/* An option that implies others sets their flags too. */
enum option_flag {
    OPTION_SINGLE_PRECISION_CONSTANT = 1 << 0,
    OPTION_CORRECT_DIVIDE_SQRT = 1 << 1,
    OPTION_UNIFORM_WORK_GROUP_SIZE = 1 << 2,
    OPTION_DENORMS_ARE_ZERO = 1 << 3,
    OPTION_MAD_ENABLE = 1 << 4,
    OPTION_NO_SIGNED_ZEROS = 1 << 5,
    OPTION_UNSAFE_MATH = 1 << 6,
    OPTION_FINITE_MATH_ONLY = 1 << 7,
    OPTION_FAST_RELAXED_MATH = 1 << 8,
    /* The rest do not affect code, and are not in the canonical form. */
    OPTION_OPT_DISABLE = 1 << 9,
    OPTION_KERNEL_ARG_INFO = 1 << 10,
    OPTION_NO_WARNINGS = 1 << 11,
    OPTION_WARNINGS_ARE_ERRORS = 1 << 12,
    OPTION_CREATE_LIBRARY = 1 << 13,
    OPTION_ENABLE_LINK_OPTIONS = 1 << 14,
    OPTION_DEBUG = 1 << 15
};

struct macro_option {
    const char *name;       /* "SQUARE" */
    const char *parameters; /* "(x)", or "" */
    const char *value;      /* "1" where none was given; NULL for -U */
};

struct build_options {
    enum language language;
    uint32_t named_version; /* that of -cl-std as __OPENCL_C_VERSION__ would give it, or 0 without that option */
    uint32_t flags;         /* enum option_flag */
    size_t macro_count, include_folder_count, warning_count;
    const struct macro_option *macros; /* sorted by name; of several with one name, the last */
    const char *const *include_folders;
    const char *const *warnings; /* clang's, such as "-Wall" */
    /* All that affects code, in one order and spelling, without -I. It parses to itself, and drivers accept it. */
    const char *canonical;
};

enum options_use { OPTIONS_FOR_COMPILING, OPTIONS_FOR_LINKING };
enum options_status { OPTIONS_OK, OPTIONS_INVALID, OPTIONS_OUT_OF_MEMORY };

/* `text` may be NULL. Other vendors' harmless flags are dropped. What is invalid is explained in `log`, which may be
 * NULL. The result points into `pool`, which the caller frees whatever the outcome. */
enum options_status anycl__options_parse(const char *text, enum options_use use, struct pool *pool,
                                         struct build_options *options, struct buffer *log);

/* Whether the word after this one is its value, as after "-I". */
bool anycl__option_takes_value(const char *word);

/* Appends one word to a string of options, after a space and in quotes where those are needed. */
void anycl__options_append_word(struct buffer *text, const char *word);

/* As in -cl-std: "CL1.2", "CLC++2021". */
const char *anycl__language_name(enum language language);

/* The version of OpenCL C that it is or builds on, such as 120. */
uint32_t anycl__language_version(enum language language);

/* The same options under another language. It fails only as the pool does. */
struct build_options anycl__options_in_language(const struct build_options *options, enum language language,
                                                struct pool *pool);

static inline bool language_is_cpp(enum language language)
{
    return language == LANGUAGE_CPP_1_0 || language == LANGUAGE_CPP_2021;
}

#endif
