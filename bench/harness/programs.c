/* Sums up the section on other people's programs, whose results bench/programs has saved. */
#include "programs.h"

#include "sections.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char table_prefix[] = "program-", builds_table[] = "first-builds";

static bool is_listed(const struct programs *programs, const char *table)
{
    for (size_t i = 0; i < programs->count; i++)
        if (strcmp(programs->list[i].table, table) == 0)
            return true;
    return false;
}

struct programs find_programs(const struct results *results)
{
    struct programs programs = {0};
    double log_sum = 0;
    for (size_t i = 0; i < results->count && programs.count < MAX_PROGRAMS; i++) {
        const char *table = results->entries[i].table;
        if (strncmp(table, table_prefix, strlen(table_prefix)) != 0 || is_listed(&programs, table))
            continue;
        struct summary summary = results_summarize(results, table);
        if (summary.count) {
            programs.list[programs.count++] = (struct program){table + strlen(table_prefix), table, summary};
            log_sum += log(summary.mean);
        }
    }
    programs.mean = programs.count ? exp(log_sum / (double)programs.count) : NAN;
    return programs;
}

static void print_builds(const struct results *results)
{
    const struct summary builds = results_summarize(results, builds_table);
    if (!builds.count)
        return;
    results_print_table(results, builds_table, "Time that building adds, seconds", 1);
    printf("%s takes %.2f times as long as the quicker peer in geometric mean, and at most %.2f times.\n",
           results->runtimes[0], 1 / builds.mean, 1 / builds.least);
}

void summarize_programs(const struct options *options, struct results *results)
{
    (void)options;
    const struct programs programs = find_programs(results);
    if (!programs.count)
        return;
    print_builds(results);
    printf("\n%-28s %6s %6s %6s\n", "Speed over the faster peer", "items", "mean", "least");
    for (const struct program *program = programs.list; program < programs.list + programs.count; program++)
        printf("%-28s %6zu %6.2f %6.2f\n", program->name, program->summary.count, program->summary.mean,
               program->summary.least);
    printf("Geometric mean over %zu programs: %.2f\n", programs.count, programs.mean);
}
