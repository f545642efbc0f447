#include "grammar.h"

#include "basics.h"

#include <ctype.h>
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SYMBOLS = 192, MAX_FLAGS = 32 };

static struct symbol symbols[MAX_SYMBOLS];
static const char *flag_names[MAX_FLAGS];

/* A symbol may be used before its rules are read, so the first mention makes it. */
static struct symbol *symbol_named(const char *name)
{
    for (struct symbol *symbol = symbols; symbol < symbols + MAX_SYMBOLS; symbol++) {
        if (!symbol->name)
            symbol->name = name;
        if (strcmp(symbol->name, name) == 0)
            return symbol;
    }
    fail("the grammar has too many symbols");
}

const struct symbol *grammar_symbol(const char *name)
{
    const struct symbol *symbol = symbol_named(name);
    if (!symbol->rule_count)
        fail("the grammar has no rule for <%s>", name);
    return symbol;
}

uint32_t grammar_flag(const char *name)
{
    for (int i = 0; i < MAX_FLAGS; i++) {
        if (!flag_names[i])
            flag_names[i] = name;
        if (strcmp(flag_names[i], name) == 0)
            return 1u << i;
    }
    fail("the grammar has too many flags");
}

static unsigned parse_number(char **text)
{
    return (unsigned)strtoul(*text, text, 10);
}

static struct part parse_placeholder(char *text)
{
    static const char *const names[] = {
        [PART_SERIAL] = "#", [PART_NEW_COUNTER] = "new", [PART_OLD_COUNTER] = "old", [PART_EXIT] = "exit"};
    for (enum part_kind kind = PART_SERIAL; kind <= PART_EXIT; kind++)
        if (strcmp(text, names[kind]) == 0)
            return (struct part){.kind = kind};
    if (isdigit((unsigned char)*text)) {
        struct part number = {.kind = PART_NUMBER, .low = parse_number(&text)};
        text += strspn(text, ".");
        number.high = parse_number(&text);
        return number;
    }
    struct part part = {.kind = PART_SYMBOL, .symbol = symbol_named(strsep(&text, " "))};
    for (char *word = NULL; (word = strsep(&text, " "));)
        *(*word == '+' ? &part.flags_set : &part.flags_cleared) |= grammar_flag(word + 1);
    return part;
}

/* A "<" that is an operator has a space, "=" or another "<" after it, or ends the text. */
static char *find_placeholder(char *text)
{
    while ((text = strchr(text, '<')) && !isalnum((unsigned char)text[1]) && text[1] != '#')
        text++;
    return text;
}

static void parse_text(struct rule *rule, char *text)
{
    rule->parts = allocate(MAX_PARTS, sizeof *rule->parts);
    while (text) {
        char *open = find_placeholder(text);
        if (rule->part_count + 2 > MAX_PARTS)
            fail("a rule is too long at: %s", text);
        rule->parts[rule->part_count++] = (struct part){.kind = PART_TEXT, .text = text};
        if (!open)
            return;
        *open = '\0';
        text = open + 1;
        rule->parts[rule->part_count++] = parse_placeholder(strsep(&text, ">"));
    }
    fail("a placeholder is not closed");
}

static void parse_rule(struct symbol *symbol, char *line)
{
    char *heading = strsep(&line, ":");
    if (!symbol || !line || symbol->rule_count == MAX_RULES)
        fail("a rule has no symbol, no colon or no room: %s", heading);
    struct rule *rule = &symbol->rules[symbol->rule_count++];
    rule->weight = parse_number(&heading);
    for (char *word = NULL; (word = strsep(&heading, " "));)
        if (*word)
            *(*word == '!' ? &rule->flags_excluded : &rule->flags_needed) |= grammar_flag(word + (*word == '!'));
    parse_text(rule, line + (*line == ' '));
}

static char *read_joined_lines(const char *path)
{
    static const char continuation[] = "\n        ";
    FILE *stream = fopen(path, "r");
    char *text = NULL;
    size_t capacity = 0;
    if (!stream || getdelim(&text, &capacity, '\0', stream) < 0)
        fail("cannot read %s: %s", path, strerror(errno));
    fclose(stream);
    for (char *at = text; (at = strstr(at, continuation));) {
        const char *rest = at + strlen(continuation) - 1;
        memmove(at, rest, strlen(rest) + 1);
    }
    return text;
}

static struct symbol *parse_heading(char *line)
{
    static const char fixed[] = "fixed ";
    struct symbol *symbol = symbol_named(strsep(&line, " "));
    if (!line)
        fail("<%s> has no budget", symbol->name);
    if (strncmp(line, fixed, strlen(fixed)) == 0) {
        line += strlen(fixed);
        symbol->key = parse_number(&line);
    } else {
        symbol->least = parse_number(&line);
        symbol->most = parse_number(&line);
    }
    return symbol;
}

static void read_file(const char *path)
{
    struct symbol *symbol = NULL;
    char *text = read_joined_lines(path);
    for (char *line = NULL; (line = strsep(&text, "\n"));) {
        if (*line == ' ')
            parse_rule(symbol, line);
        else if (*line && *line != '#')
            symbol = parse_heading(line);
    }
}

void grammar_read(const char *pattern)
{
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0)
        fail("no file matches %s", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++)
        read_file(files.gl_pathv[i]);
    globfree(&files);
    for (const struct symbol *symbol = symbols; symbol < symbols + MAX_SYMBOLS && symbol->name; symbol++)
        grammar_symbol(symbol->name);
}
