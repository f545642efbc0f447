/* Stores, saves and prints measurements. */
#include "results.h"

#include "failure.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t results_add_runtime(struct results *results, const char *name)
{
    for (size_t i = 0; i < results->runtime_count; i++)
        if (strcmp(results->runtimes[i], name) == 0)
            return i;
    if (results->runtime_count == MAX_RUNTIMES)
        fail("at most %d runtimes can be compared", MAX_RUNTIMES);
    snprintf(results->runtimes[results->runtime_count], NAME_SIZE, "%s", name);
    return results->runtime_count++;
}

/* Returns results->count where there is none. */
static size_t find(const struct results *results, const char *table, const char *item, size_t runtime)
{
    size_t i = 0;
    for (; i < results->count; i++) {
        const struct result *entry = &results->entries[i];
        if (entry->runtime == runtime && strcmp(entry->item, item) == 0 && strcmp(entry->table, table) == 0)
            break;
    }
    return i;
}

void results_record(struct results *results, const char *table, const char *item, size_t runtime, double cost)
{
    size_t index = find(results, table, item, runtime);
    if (index == MAX_RESULTS)
        fail("too many results");
    struct result *entry = &results->entries[index];
    if (index == results->count) {
        results->count++;
        *entry = (struct result){.runtime = runtime, .cost = cost};
        snprintf(entry->table, NAME_SIZE, "%s", table);
        snprintf(entry->item, NAME_SIZE, "%s", item);
    } else if (isnan(cost) || cost < entry->cost) {
        entry->cost = cost;
    }
}

double results_cost(const struct results *results, const char *table, const char *item, size_t runtime)
{
    size_t index = find(results, table, item, runtime);
    return index < results->count ? results->entries[index].cost : NAN;
}

double results_speedup(const struct results *results, const char *table, const char *item)
{
    double best = NAN;
    for (size_t runtime = 1; runtime < results->runtime_count; runtime++)
        best = fmin(best, results_cost(results, table, item, runtime));
    return best / results_cost(results, table, item, 0);
}

static bool is_row_of(const struct result *entry, const char *table)
{
    return entry->runtime == 0 && strcmp(entry->table, table) == 0;
}

struct summary results_summarize(const struct results *results, const char *table)
{
    struct summary summary = {.least = NAN};
    double sum = 0;
    for (const struct result *entry = results->entries; entry < results->entries + results->count; entry++) {
        double speedup = is_row_of(entry, table) ? results_speedup(results, table, entry->item) : NAN;
        if (!isnan(speedup)) {
            sum += log(speedup);
            summary.least = fmin(summary.least, speedup);
            summary.count++;
        }
    }
    summary.mean = summary.count ? exp(sum / (double)summary.count) : NAN;
    return summary;
}

bool results_have_failure(const struct results *results)
{
    for (size_t i = 0; i < results->count; i++)
        if (results->entries[i].runtime == 0 && isnan(results->entries[i].cost) && !results->entries[i].is_loaded)
            return true;
    return false;
}

void results_load(struct results *results, const char *path)
{
    FILE *stream = fopen(path, "r");
    if (!stream)
        fail("cannot read %s: %s", path, strerror(errno));
    size_t measured = results->runtime_count;
    char table[NAME_SIZE], item[NAME_SIZE], name[NAME_SIZE], cost[NAME_SIZE];
    while (fscanf(stream, "%63[^\t]\t%63[^\t]\t%63[^\t]\t%63s\n", table, item, name, cost) == 4) {
        size_t runtime = results_add_runtime(results, name);
        if (runtime >= measured)
            results_record(results, table, item, runtime, strtod(cost, NULL));
    }
    if (!feof(stream))
        fail("%s does not hold saved results", path);
    fclose(stream);
    for (size_t i = 0; i < results->count; i++)
        results->entries[i].is_loaded = true;
}

void results_save(const struct results *results, const char *path)
{
    FILE *stream = fopen(path, "a");
    if (!stream)
        fail("cannot write %s: %s", path, strerror(errno));
    for (const struct result *entry = results->entries; entry < results->entries + results->count; entry++)
        if (!entry->is_loaded)
            fprintf(stream, "%s\t%s\t%s\t%.6g\n", entry->table, entry->item, results->runtimes[entry->runtime],
                    entry->cost);
    if (fclose(stream) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
}

void results_print_heading(const struct results *results)
{
    for (size_t i = 0; i < results->runtime_count; i++)
        printf(" %9s", results->runtimes[i]);
    printf(" %6s", "ratio");
}

void results_print_cells(const struct results *results, const char *table, const char *item, double scale)
{
    for (size_t runtime = 0; runtime < results->runtime_count; runtime++) {
        double cost = results_cost(results, table, item, runtime);
        if (isnan(cost))
            printf(" %9s", find(results, table, item, runtime) < results->count ? "FAILED" : "-");
        else
            printf(" %9.*f", cost * scale < 1e5 ? 3 : 0, cost * scale);
    }
    double speedup = results_speedup(results, table, item);
    if (isnan(speedup))
        printf(" %6s", "-");
    else
        printf(" %6.2f", speedup);
}

void results_print_table(const struct results *results, const char *table, const char *heading, double scale)
{
    printf("\n%-44s", heading);
    results_print_heading(results);
    for (const struct result *entry = results->entries; entry < results->entries + results->count; entry++) {
        if (is_row_of(entry, table)) {
            printf("\n%-44s", entry->item);
            results_print_cells(results, table, entry->item, scale);
        }
    }
    putchar('\n');
}
