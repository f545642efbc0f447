/* Options that parse have a canonical form that parses to itself, and any word survives being quoted. */
#include "bundle/source/options.h"
#include "bundle/source/words.h"
#include "support/fuzz.h"

#include <string.h>

static void try_options(const char *text, enum options_use use, struct pool *pool)
{
    struct build_options options, again;
    struct buffer log = {0};
    if (anycl__options_parse(text, use, pool, &options, &log) == OPTIONS_OK) {
        ENSURE(anycl__options_parse(options.canonical, use, pool, &again, NULL) == OPTIONS_OK);
        ENSURE(strcmp(options.canonical, again.canonical) == 0);
        ENSURE(options.language == again.language && options.macro_count == again.macro_count);
    } else {
        ENSURE(log.size);
    }
    anycl__buffer_free(&log);
}

static void try_word(const char *word, struct pool *pool)
{
    struct buffer text = {0};
    anycl__options_append_word(&text, word);
    anycl__options_append_word(&text, word);
    char *words = anycl__pool_allocate(pool, text.size + 1, 1);
    size_t count;
    ENSURE(words && anycl__split_words(text.data, words, &count) && count == 2);
    ENSURE(strcmp(words, word) == 0 && strcmp(words + strlen(word) + 1, word) == 0);
    anycl__buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct pool pool = {0};
    const char *text = anycl__pool_copy(&pool, data, size);
    ENSURE(text);
    try_options(text, OPTIONS_FOR_COMPILING, &pool);
    try_options(text, OPTIONS_FOR_LINKING, &pool);
    try_word(text, &pool);
    anycl__pool_free(&pool);
    return 0;
}

void make_seeds(void)
{
    add_text_seed("-cl-std=CL3.0 -D N=4 -UN -DM -cl-fast-relaxed-math -w -Werror -cl-kernel-arg-info");
    add_text_seed("-I \"my kernels/include\" -I'other folder' -IC:\\kernels\\ -I a\\ b");
    add_text_seed("-DADD(a, b)=((a) + (b)) -D \"NAME=\\\"text\\\"\" -DC='\\n' -DD='x'");
    add_text_seed("-cl-nv-maxrregcount 32 -x clc++ -O3 -create-library -enable-link-options");
}
