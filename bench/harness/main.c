/* The benchmark harness: runs one section on any OpenCL runtimes. It fails if the first of them does. */
#include "failure.h"
#include "sections.h"

#include <stdio.h>
#include <string.h>

static void print_table(const struct options *options, struct results *results)
{
    if (!options->selection || !options->title)
        fail("table needs --only and --title");
    results_print_table(results, options->selection, options->title, 1);
}

static const struct section {
    const char *name;
    void (*run)(const struct options *options, struct results *results);
    bool needs_runtime;
} sections[] = {
    {"kernels", measure_kernels, true},      {"latency", measure_latency, true},
    {"startup", measure_startup, true},      {"scaling", measure_scaling, true},
    {"repeat", repeat_kernels, true},        {"list", list_kernels, false},
    {"table", print_table, false},           {"chart", draw_chart, false},
    {"programs", summarize_programs, false}, {"first-launch", time_first_launches, true},
    {"sample", sample_first_launches, true},
};

static const struct section *find_section(const char *name)
{
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++)
        if (strcmp(sections[i].name, name) == 0)
            return &sections[i];
    fail("there is no section called %s", name);
}

int main(int argc, char **argv)
{
    static struct options options;
    static struct results results;
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    options_parse(argc, argv, &options);
    const struct section *section = find_section(options.section);
    if (section->needs_runtime && !options.runtime_count)
        fail("%s needs a --runtime", section->name);

    for (size_t i = 0; i < options.runtime_count; i++)
        if (results_add_runtime(&results, options.runtimes[i].name) != i)
            fail("two runtimes are called %s", options.runtimes[i].name);
    if (options.load_path)
        results_load(&results, options.load_path);
    section->run(&options, &results);
    if (options.save_path)
        results_save(&results, options.save_path);
    return results_have_failure(&results);
}
