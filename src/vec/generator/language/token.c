/* C tokens. Nothing here depends on the locale. */
#include "vec/generator/language/token.h"

#include <string.h>

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Names may hold UTF-8, and the universal character names that some compilers turn it into. */
static bool is_name_part(char character)
{
    char lower = (char)(character | 0x20);
    return (lower >= 'a' && lower <= 'z') || is_digit(character) || character == '_' || character == '$' ||
           character == '\\' || (unsigned char)character >= 0x80;
}

static int name_length(const char *text)
{
    int length = 0;
    while (is_name_part(text[length]))
        length++;
    return length;
}

static int number_length(const char *text)
{
    int length = 1;
    while (is_name_part(text[length]) || text[length] == '.' ||
           ((text[length] == '+' || text[length] == '-') && strchr("eEpP", text[length - 1])))
        length++;
    return length;
}

static int quoted_length(const char *text)
{
    int length = 1;
    while (text[length] && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return text[length] ? length + 1 : length;
}

static int punctuator_length(const char *text)
{
    if (strncmp(text, "<<=", 3) == 0 || strncmp(text, ">>=", 3) == 0)
        return 3;
    bool doubled = text[1] == text[0] && strchr("+-&|<>", text[0]);
    bool with_equals = text[1] == '=' && strchr("+-*/%&|^<>=!", text[0]);
    return doubled || with_equals || strncmp(text, "->", 2) == 0 ? 2 : 1;
}

struct token anycl__vec_first_token(const char *text)
{
    text += strspn(text, " \t\r\n");
    if (!*text)
        return (struct token){TOKEN_END, text, 0};
    if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1])))
        return (struct token){TOKEN_NUMBER, text, number_length(text)};
    if (is_name_part(*text))
        return (struct token){TOKEN_NAME, text, name_length(text)};
    if (*text == '"' || *text == '\'')
        return (struct token){TOKEN_QUOTED, text, quoted_length(text)};
    return (struct token){TOKEN_PUNCTUATOR, text, punctuator_length(text)};
}

bool anycl__vec_token_is(struct token token, const char *text)
{
    return strncmp(token.start, text, (size_t)token.length) == 0 && text[token.length] == '\0';
}

bool anycl__vec_tokens_equal(struct token a, struct token b)
{
    return a.length == b.length && memcmp(a.start, b.start, (size_t)a.length) == 0;
}

bool anycl__vec_token_among(struct token token, const char *words)
{
    while (*words) {
        int same = 0;
        while (same < token.length && words[same] == token.start[same] && words[same] != ' ')
            same++;
        if (same == token.length && words[same] == ' ')
            return true;
        for (words += same; *words++ != ' ';)
            continue;
    }
    return false;
}

struct token anycl__vec_after_prefix(struct token name, const char *prefix)
{
    int length = (int)strlen(prefix);
    if (name.kind != TOKEN_NAME || name.length < length || strncmp(name.start, prefix, (size_t)length) != 0)
        length = name.length;
    return (struct token){TOKEN_NAME, name.start + length, name.length - length};
}

bool anycl__vec_is_floating_without_suffix(struct token number)
{
    bool hexadecimal = number.length > 1 && (number.start[1] | 0x20) == 'x';
    return strcspn(number.start, hexadecimal ? "pP" : ".eE") < (size_t)number.length &&
           strchr("0123456789.", number.start[number.length - 1]);
}

struct token anycl__vec_closing_token(struct token token)
{
    for (int depth = 0; token.kind != TOKEN_END; token = next_token(token)) {
        depth += anycl__vec_token_among(token, "( [ { ") - anycl__vec_token_among(token, ") ] } ");
        if (depth <= 0)
            break;
    }
    return token;
}
