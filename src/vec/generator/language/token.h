/* C tokens, in text that the preprocessor has made into a string and so has no comments or line breaks. */
#ifndef ANYCL_VEC_GENERATOR_TOKEN_H
#define ANYCL_VEC_GENERATOR_TOKEN_H

#include <stdbool.h>
#include <stddef.h>

enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_PUNCTUATOR };

struct token {
    enum token_kind kind;
    const char *start;
    int length;
};

struct token anycl__vec_first_token(const char *text);

static inline struct token next_token(struct token token)
{
    return anycl__vec_first_token(token.start + token.length);
}

bool anycl__vec_token_is(struct token token, const char *text);
bool anycl__vec_tokens_equal(struct token a, struct token b);

/* Whether the token is in a list of words that each end with a space. */
bool anycl__vec_token_among(struct token token, const char *words);

/* The rest of a name, or a token of no length if it does not start so. */
struct token anycl__vec_after_prefix(struct token name, const char *prefix);

bool anycl__vec_is_floating_without_suffix(struct token number);

/* For an opening bracket of any kind, the one that closes it, or the end. Any other token is returned as it is. */
struct token anycl__vec_closing_token(struct token token);

#endif
