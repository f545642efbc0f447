#include "tree.h"

#include "basics.h"

enum { MAX_COUNTERS = 3, WEIGHT_SCALE = 256, LARGEST_CLAIM = 40 };

struct deriver {
    uint64_t random;
    unsigned serial;
};

/* What a rule's symbols need of the budget, and can use. */
struct appetite {
    unsigned least, most;
};

static struct appetite appetite_of(const struct rule *rule)
{
    struct appetite total = {0, 1};
    for (const struct part *part = rule->parts; part < rule->parts + rule->part_count; part++) {
        if (part->kind == PART_SYMBOL && part->symbol->most) {
            total.least += part->symbol->least + !total.least;
            total.most += part->symbol->most;
        }
    }
    return total;
}

/* The rules that can use up the budget count for more. Rare rules vary by the tree's taste, and common ones do not. */
static uint64_t weigh(const struct node *node, size_t index, unsigned budget)
{
    static const unsigned tastes[] = {0, 0, 1, 1, 1, 4};
    const struct rule *rule = &node->symbol->rules[index];
    const struct appetite appetite = appetite_of(rule);
    const uint32_t flags = node->scope.flags;
    if ((rule->flags_needed & ~flags) || (rule->flags_excluded & flags) || appetite.least > budget)
        return 0;
    uint64_t state = node->scope.taste + index * 1000 + (unsigned char)node->symbol->name[0] + node->symbol->rule_count;
    bool varies = !node->symbol->key && node->symbol->rule_count > 6 && rule->weight < 10;
    uint64_t weight = rule->weight * (varies ? tastes[random_between(&state, 0, 5)] : 1) * (uint64_t)WEIGHT_SCALE;
    return appetite.most >= budget ? weight : weight * (appetite.most + 2) / (budget + 2);
}

static const struct rule *choose_rule(struct deriver *deriver, const struct node *node, unsigned budget)
{
    const struct rule *chosen = node->symbol->rules;
    uint64_t total = 0;
    for (size_t i = 0; i < node->symbol->rule_count; i++) {
        uint64_t weight = weigh(node, i, budget);
        total += weight;
        if (weight && random_between(&deriver->random, 1, total) <= weight)
            chosen = &node->symbol->rules[i];
    }
    return chosen;
}

static struct scope enter(struct scope scope, const struct part *part, unsigned serial)
{
    scope.flags = (scope.flags | part->flags_set) & ~part->flags_cleared;
    if (part->flags_set & grammar_flag("exit"))
        scope.exit = serial;
    if ((part->flags_set & grammar_flag("deeper")) && ++scope.counters == MAX_COUNTERS)
        scope.flags |= grammar_flag("deepest");
    return scope;
}

static unsigned choose_number(struct deriver *deriver, const struct part *part, struct scope scope, unsigned serial)
{
    switch (part->kind) {
    case PART_NUMBER:
        return (unsigned)random_between(&deriver->random, part->low, part->high);
    case PART_NEW_COUNTER:
        return scope.counters;
    case PART_OLD_COUNTER:
        return (unsigned)random_between(&deriver->random, 0, scope.counters - 1);
    case PART_EXIT:
        return scope.exit;
    default:
        return serial;
    }
}

/* Statements can use far more of the budget than expressions, unless a terse tree keeps those short. */
static unsigned most_for(const struct symbol *symbol, struct scope scope)
{
    bool is_kept_short = (scope.flags & grammar_flag("terse")) && symbol->most && symbol->most < LARGEST_CLAIM;
    return is_kept_short ? symbol->least + 2 : symbol->most;
}

/* Gives each symbol its least, and a random share of the rest. */
static void share_budget(struct deriver *deriver, const struct node *node, unsigned budget, unsigned *budgets)
{
    const struct rule *rule = node->rule;
    const unsigned needed = appetite_of(rule).least, spare = budget > needed ? budget - needed : 0;
    unsigned total = 1;
    for (size_t i = 0; i < rule->part_count; i++) {
        unsigned most = rule->parts[i].symbol ? most_for(rule->parts[i].symbol, node->scope) : 0;
        budgets[i] = (most < LARGEST_CLAIM ? most : LARGEST_CLAIM) * (unsigned)random_between(&deriver->random, 10, 40);
        total += budgets[i];
    }
    for (size_t i = 0; i < rule->part_count; i++) {
        const struct symbol *symbol = rule->parts[i].symbol;
        if (symbol) {
            unsigned wanted = symbol->least + (spare * budgets[i] + total / 2) / total,
                     most = most_for(symbol, node->scope);
            budgets[i] = wanted < most ? wanted : most;
        }
    }
}

static struct node *derive(struct deriver *deriver, const struct symbol *symbol, struct scope scope, unsigned budget,
                           bool is_simplest)
{
    struct deriver fixed = {.random = scope.taste + symbol->key};
    if (symbol->key)
        deriver = &fixed;
    struct node *node = allocate(1, sizeof *node);
    *node = (struct node){.symbol = symbol, .scope = scope};
    const struct rule *rule = node->rule = is_simplest ? symbol->rules : choose_rule(deriver, node, budget);
    const unsigned serial = ++deriver->serial;
    unsigned budgets[MAX_PARTS];
    share_budget(deriver, node, budget, budgets);

    node->fillings = allocate(rule->part_count, sizeof *node->fillings);
    for (size_t i = 0; i < rule->part_count; i++) {
        const struct part *part = &rule->parts[i];
        if (part->kind == PART_SYMBOL)
            node->fillings[i].child = derive(deriver, part->symbol, enter(scope, part, serial), budgets[i], false);
        else
            node->fillings[i].number = choose_number(deriver, part, scope, serial);
    }
    return node;
}

struct node *tree_generate(const struct symbol *symbol, uint32_t flags, unsigned budget, uint64_t seed)
{
    struct deriver deriver = {.random = seed};
    const struct scope scope = {.flags = flags, .taste = random_between(&deriver.random, 1, UINT64_MAX)};
    return derive(&deriver, symbol, scope, budget, false);
}

struct node *tree_simplest(const struct node *node)
{
    return derive(&(struct deriver){0}, node->symbol, node->scope, 0, true);
}

void tree_print(const struct node *node, FILE *stream)
{
    for (size_t i = 0; i < node->rule->part_count; i++) {
        const struct part *part = &node->rule->parts[i];
        bool is_counter = part->kind == PART_NEW_COUNTER || part->kind == PART_OLD_COUNTER;
        if (part->kind == PART_TEXT)
            fputs(part->text, stream);
        else if (part->kind == PART_SYMBOL)
            tree_print(node->fillings[i].child, stream);
        else
            fprintf(stream, is_counter ? "k%u" : "%u", node->fillings[i].number);
    }
}
