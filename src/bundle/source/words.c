/* Words in build options. The standard says nothing of quoting and programs are written for many drivers, so this
 * takes what a shell would, while leaving alone the backslashes of Windows paths and C's character constants. */
#include "bundle/source/words.h"

#include "bundle/source/options.h"

#include <string.h>

#define BLANKS " \t\n\r\v\f"

struct splitter {
    const char *in;
    char *out, *word;
    bool follows_define; /* the word before was "-D" */
    bool in_quotes;
    size_t open_parentheses;
    const char *last_parenthesis; /* the last ')' of the text, or NULL */
};

static bool is_blank(char c)
{
    return c && strchr(BLANKS, c);
}

static void copy(struct splitter *splitter, size_t size)
{
    memcpy(splitter->out, splitter->in, size);
    splitter->out += size;
    splitter->in += size;
}

static bool word_begins_with(const struct splitter *splitter, const char *option)
{
    return splitter->out - splitter->word >= 2 && memcmp(splitter->word, option, 2) == 0;
}

/* Backslashes escape each other before a double quote, as on Windows. One escapes a space unless an option follows. */
static void read_backslashes(struct splitter *splitter)
{
    size_t count = strspn(splitter->in, "\\");
    const char *next = splitter->in + count;
    if (*next == '"') {
        splitter->in += count - count / 2;
        copy(splitter, count / 2 + count % 2);
    } else if (count == 1 && *next == ' ' && !splitter->in_quotes && !strchr("-", next[strspn(next, BLANKS)])) {
        splitter->in++;
        copy(splitter, 1);
    } else {
        copy(splitter, count);
    }
}

/* An apostrophe quotes only where a word or a value begins, and not around one character. */
static void read_apostrophe(struct splitter *splitter)
{
    const char *in = splitter->in;
    size_t length = (size_t)(splitter->out - splitter->word);
    bool may_quote = !length || splitter->out[-1] == '=' || (length == 2 && splitter->word[0] == '-');
    bool is_escape = in[1] == '\\' && in[2];
    const char *close = may_quote && in[1] ? strchr(in + (is_escape ? 3 : 1), '\'') : NULL;
    if (!close) {
        copy(splitter, 1);
    } else if (length && splitter->out[-1] == '=' && (close == in + 2 || is_escape)) {
        copy(splitter, (size_t)(close + 1 - in));
    } else {
        splitter->in++;
        copy(splitter, (size_t)(close - splitter->in));
        splitter->in++;
    }
}

/* The blank in -DADD(a, b)=a+b does not end the word. */
static bool is_inside_macro_parentheses(const struct splitter *splitter)
{
    return splitter->open_parentheses && splitter->last_parenthesis && splitter->in < splitter->last_parenthesis &&
           (splitter->follows_define || word_begins_with(splitter, "-D"));
}

static void read_word(struct splitter *splitter)
{
    while (*splitter->in &&
           (splitter->in_quotes || !is_blank(*splitter->in) || is_inside_macro_parentheses(splitter))) {
        char c = *splitter->in;
        if (c == '"') {
            splitter->in_quotes = !splitter->in_quotes;
            splitter->in++;
        } else if (c == '\\') {
            read_backslashes(splitter);
        } else if (c == '\'' && !splitter->in_quotes) {
            read_apostrophe(splitter);
        } else {
            splitter->open_parentheses += c == '(' && !splitter->in_quotes;
            splitter->open_parentheses -= c == ')' && !splitter->in_quotes && splitter->open_parentheses;
            copy(splitter, 1);
        }
    }
    *splitter->out++ = '\0';
}

bool anycl__split_words(const char *text, char *words, size_t *count)
{
    struct splitter splitter = {
        .in = text + strspn(text, BLANKS), .out = words, .last_parenthesis = strrchr(text, ')')};
    for (*count = 0; *splitter.in; ++*count) {
        splitter.word = splitter.out;
        splitter.open_parentheses = 0;
        read_word(&splitter);
        splitter.follows_define = strcmp(splitter.word, "-D") == 0;
        splitter.in += strspn(splitter.in, BLANKS);
    }
    return !splitter.in_quotes;
}

static bool needs_quotes(const char *word)
{
    size_t open_parentheses = 0;
    for (const char *c = word; *c; c++) {
        open_parentheses += *c == '(';
        open_parentheses -= *c == ')' && open_parentheses;
    }
    return !*word || open_parentheses || strpbrk(word, BLANKS "\"'\\");
}

void anycl__options_append_word(struct buffer *text, const char *word)
{
    if (text->size)
        anycl__buffer_append_text(text, " ");
    if (!needs_quotes(word)) {
        anycl__buffer_append_text(text, word);
        return;
    }
    anycl__buffer_append_text(text, "\"");
    for (const char *c = word; *c;) {
        size_t backslashes = strspn(c, "\\");
        anycl__buffer_append(text, c, backslashes);
        if (c[backslashes] == '"' || !c[backslashes])
            anycl__buffer_append(text, c, backslashes);
        c += backslashes;
        if (*c == '"')
            anycl__buffer_append_text(text, "\\");
        if (*c)
            anycl__buffer_append(text, c++, 1);
    }
    anycl__buffer_append_text(text, "\"");
}
