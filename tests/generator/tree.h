/* A derivation from the grammar. Nodes are never freed, so the shrinker may move and drop them at will. */
#ifndef ANYCL_TESTS_GENERATOR_TREE_H
#define ANYCL_TESTS_GENERATOR_TREE_H

#include "grammar.h"

#include <stdio.h>

/* Where in a kernel a node stands. */
struct scope {
    uint32_t flags;
    unsigned counters, exit;
    uint64_t taste; /* the same throughout a tree */
};

struct node {
    const struct symbol *symbol;
    const struct rule *rule;
    struct scope scope;
    struct filling {
        struct node *child; /* for a symbol, and otherwise the number that the part shows */
        unsigned number;
    } *fillings; /* one for each of the rule's parts */
};

/* Derives a tree of about `budget` nodes at most. The seed also mutes or favours rules for the whole tree, since
 * kernels that lean on a few features find faults that an even mix of all does not. */
struct node *tree_generate(const struct symbol *symbol, uint32_t flags, unsigned budget, uint64_t seed);

/* The symbol's first rule in the node's place. */
struct node *tree_simplest(const struct node *node);

void tree_print(const struct node *node, FILE *stream);

#endif
