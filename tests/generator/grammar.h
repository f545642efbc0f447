/* The grammar, whose format grammar/kernels.grammar describes. It is read once and lasts as long as the process. */
#ifndef ANYCL_TESTS_GENERATOR_GRAMMAR_H
#define ANYCL_TESTS_GENERATOR_GRAMMAR_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_PARTS = 160, MAX_RULES = 64 };

enum part_kind { PART_TEXT, PART_SYMBOL, PART_NUMBER, PART_SERIAL, PART_NEW_COUNTER, PART_OLD_COUNTER, PART_EXIT };

struct part {
    enum part_kind kind;
    const char *text;
    const struct symbol *symbol;
    uint32_t flags_set, flags_cleared;
    unsigned low, high;
};

struct rule {
    unsigned weight;
    uint32_t flags_needed, flags_excluded;
    struct part *parts;
    size_t part_count;
};

struct symbol {
    const char *name;
    unsigned least, most;
    unsigned key; /* 0 unless it is fixed */
    struct rule rules[MAX_RULES];
    size_t rule_count;
};

/* Reads the files that match a shell pattern. */
void grammar_read(const char *pattern);
const struct symbol *grammar_symbol(const char *name);

/* The bit that stands for a flag's name. */
uint32_t grammar_flag(const char *name);

#endif
