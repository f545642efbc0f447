/* The kernels section. Each kernel is built with 32-bit and with 64-bit ids, checked, and timed. */
#include "execution.h"
#include "failure.h"
#include "kernels/suite.h"
#include "sampling.h"
#include "sections.h"
#include "worker.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { ID_WIDTHS = 2 };

static const double turn_seconds = 0.015;

static const struct id_width {
    const char *bits, *defines;
} id_widths[ID_WIDTHS] = {
    {"32", "-Dint_id=int -Duint_id=uint"},
    {"64", "-Dint_id=long -Duint_id=size_t"},
};

/* What the options chose, and the kernel being measured. */
struct trial {
    const struct options *options;
    const struct id_width *widths[ID_WIDTHS];
    size_t width_count;
    const struct benchmark_set *set;
    const struct benchmark *benchmark;
    struct workload *workload;
    struct execution executions[ID_WIDTHS];
    bool is_right[ID_WIDTHS];
};

struct table_name {
    char text[NAME_SIZE];
};

static struct table_name table_name(const struct benchmark_set *set, const struct id_width *width)
{
    struct table_name name;
    snprintf(name.text, sizeof name.text, "%s-%s", set->name, width->bits);
    return name;
}

struct build_options {
    char text[2 * NAME_SIZE];
};

static struct build_options build_options(const struct benchmark_set *set, const struct id_width *width)
{
    struct build_options options;
    snprintf(options.text, sizeof options.text, "%s%s", width->defines,
             set->family == FAMILY_SUB_GROUPS ? " -cl-std=CL3.0" : "");
    return options;
}

static void find_source(const struct trial *trial, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/kernels/%s/%s/%s.cl", trial->options->folder, trial->set->folder,
             trial->benchmark->category, trial->benchmark->name);
}

static cl_program build_program(const struct trial *trial, const struct device *device, const struct runtime *runtime,
                                const struct id_width *width)
{
    char path[PATH_MAX];
    if (runtime->bundles) {
        snprintf(path, sizeof path, "%s/%s-%s.clb", runtime->bundles, trial->benchmark->name, width->bits);
        return device_build_binary(device, path, build_options(trial->set, width).text);
    }
    find_source(trial, path);
    return device_build_source(device, path, build_options(trial->set, width).text);
}

static void prepare(void *state, const struct device *device, const struct runtime *runtime)
{
    struct trial *trial = state;
    execution_create(&trial->executions[0], device, trial->workload);
    for (size_t i = 0; i < trial->width_count; i++) {
        char label[3 * NAME_SIZE];
        snprintf(label, sizeof label, "%s: %s with %s-bit ids", runtime->name, trial->benchmark->name,
                 trial->widths[i]->bits);
        trial->executions[i] = trial->executions[0];
        execution_bind(&trial->executions[i], build_program(trial, device, runtime, trial->widths[i]));
        trial->is_right[i] = execution_verify(&trial->executions[i], label);
    }
}

/* A clock errs only upwards. A GPU's events also now and then give a microsecond too little. */
static double measure(void *state, size_t width)
{
    const struct trial *trial = state;
    if (!trial->is_right[width])
        return NAN;
    bool has_events = trial->options->timer == TIMER_EVENTS;
    return (has_events ? execution_median_run : execution_best_run)(&trial->executions[width], turn_seconds);
}

static void measure_benchmark(struct trial *trial, struct results *results)
{
    const struct benchmark *benchmark = trial->benchmark;
    double costs[ID_WIDTHS][MAX_RUNTIMES];
    trial->workload = workload_create(trial->options->scale);
    benchmark->describe(trial->workload);
    struct task task = {prepare, measure, trial, trial->options->timer};
    take_turns(&task, trial->options, trial->width_count, costs);
    workload_free(trial->workload);

    for (size_t i = 0; i < trial->width_count; i++)
        for (size_t runtime = 0; runtime < trial->options->runtime_count; runtime++)
            results_record(results, table_name(trial->set, trial->widths[i]).text, benchmark->name, runtime,
                           costs[i][runtime]);
}

static void print_row(const struct trial *trial, const struct results *results)
{
    printf("%-13s %-18s", trial->benchmark->category, trial->benchmark->name);
    for (size_t i = 0; i < trial->width_count; i++) {
        printf(" |");
        results_print_cells(results, table_name(trial->set, trial->widths[i]).text, trial->benchmark->name,
                            trial->options->timer == TIMER_EVENTS ? 1e6 : 1e3);
    }
    putchar('\n');
}

static void print_heading(const struct trial *trial, const struct results *results)
{
    printf("\n%-18s %-13s", trial->set->name, trial->options->timer == TIMER_EVENTS ? "microseconds" : "milliseconds");
    for (size_t i = 0; i < trial->width_count; i++)
        printf(" | %s-bit ids%*s", trial->widths[i]->bits, (int)results->runtime_count * 10 - 4, "");
    printf("\n%32s", "");
    for (size_t i = 0; i < trial->width_count; i++) {
        printf(" |");
        results_print_heading(results);
    }
    putchar('\n');
}

static bool is_chosen(const struct options *options, const struct benchmark_set *set, const struct benchmark *benchmark)
{
    const char *list = options->selection;
    return list_has(list, set->name) || list_has(list, benchmark->category) || list_has(list, benchmark->name);
}

/* Calls `visit` for each chosen kernel, with whether it is the first of its set. */
static void for_each_chosen(struct trial *trial, struct results *results,
                            void (*visit)(struct trial *, struct results *, bool is_first))
{
    size_t total = 0;
    for (trial->set = benchmark_sets; trial->set < benchmark_sets + BENCHMARK_SETS; trial->set++) {
        size_t before = total;
        for (const struct benchmark *const *group = trial->set->groups; *group; group++)
            for (trial->benchmark = *group; trial->benchmark->name; trial->benchmark++)
                if (is_chosen(trial->options, trial->set, trial->benchmark))
                    visit(trial, results, total++ == before);
    }
    if (!total)
        fail("no kernel, category or set is called %s", trial->options->selection);
}

static void start_trials(struct trial *trial, const struct options *options)
{
    trial->options = options;
    for (size_t i = 0; i < ID_WIDTHS; i++)
        if (list_has(options->ids, id_widths[i].bits))
            trial->widths[trial->width_count++] = &id_widths[i];
    if (!trial->width_count)
        fail("--ids takes 32, 64 or 32,64");
}

static void print_means(const struct results *results, const struct id_width *width, enum family family)
{
    double log_sum = 0;
    size_t total = 0;
    for (const struct benchmark_set *set = benchmark_sets; set < benchmark_sets + BENCHMARK_SETS; set++) {
        struct summary summary = results_summarize(results, table_name(set, width).text);
        if (summary.count && set->family == family) {
            if (!total)
                printf("  %s-bit ids:", width->bits);
            printf("  %.2f on %zu %s (least %.2f),", summary.mean, summary.count, set->name, summary.least);
            log_sum += log(summary.mean) * (double)summary.count;
            total += summary.count;
        }
    }
    if (total)
        printf("  %.2f on all %zu\n", exp(log_sum / (double)total), total);
}

static void measure_and_print(struct trial *trial, struct results *results, bool is_first)
{
    measure_benchmark(trial, results);
    if (trial->options->is_blind && trial->set->is_held_out)
        return;
    if (is_first)
        print_heading(trial, results);
    print_row(trial, results);
}

void measure_kernels(const struct options *options, struct results *results)
{
    static struct trial trial;
    start_trials(&trial, options);
    for_each_chosen(&trial, results, measure_and_print);
    printf("\nGeometric mean of the ratios, each the best other time over %s's\n", results->runtimes[0]);
    for (enum family family = 0; family < FAMILIES; family++)
        for (size_t i = 0; i < trial.width_count; i++)
            print_means(results, trial.widths[i], family);
}

static void print_files(struct trial *trial, struct results *results, bool is_first)
{
    (void)results;
    (void)is_first;
    const char *name = trial->benchmark->name;
    for (size_t i = 0; i < trial->width_count; i++)
        printf("%s-%s.clb kernels/%s/%s/%s.cl %s\n", name, trial->widths[i]->bits, trial->set->folder,
               trial->benchmark->category, name, build_options(trial->set, trial->widths[i]).text);
}

void list_kernels(const struct options *options, struct results *results)
{
    static struct trial trial;
    start_trials(&trial, options);
    for_each_chosen(&trial, results, print_files);
}

/* Describes the workload, and returns the first runtime's device. */
static const struct device *begin_in_process(struct trial *trial)
{
    static struct device device;
    const struct runtime *runtime = &trial->options->runtimes[0];
    if (!device.context) {
        runtime_apply_settings(runtime);
        device_open(&device, runtime->library, trial->options->timer);
    }
    trial->workload = workload_create(trial->options->scale);
    trial->benchmark->describe(trial->workload);
    return &device;
}

static void run_repeatedly(struct trial *trial, struct results *results, bool is_first)
{
    static const double seconds = 2;
    (void)results;
    (void)is_first;
    prepare(trial, begin_in_process(trial), &trial->options->runtimes[0]);
    printf("%s with %s-bit ids: %.3f ms\n", trial->benchmark->name, trial->widths[0]->bits,
           execution_best_run(&trial->executions[0], seconds) * 1e3);
    workload_free(trial->workload);
}

void repeat_kernels(const struct options *options, struct results *results)
{
    static struct trial trial;
    start_trials(&trial, options);
    for_each_chosen(&trial, results, run_repeatedly);
}

static void time_first_launch(struct trial *trial, struct results *results, bool is_first)
{
    static const double seconds = 0.1;
    (void)results;
    (void)is_first;
    prepare(trial, begin_in_process(trial), &trial->options->runtimes[0]);
    if (!trial->is_right[0])
        fail("%s gave wrong results", trial->benchmark->name);
    trial->workload->launch_count = 1;
    execution_write_inputs(&trial->executions[0]);
    printf("%.9f\n", execution_best_run(&trial->executions[0], seconds));
    workload_free(trial->workload);
}

void time_first_launches(const struct options *options, struct results *results)
{
    static struct trial trial;
    start_trials(&trial, options);
    for_each_chosen(&trial, results, time_first_launch);
}

static void sample_first_launch(struct trial *trial, struct results *results, bool is_first)
{
    char path[PATH_MAX];
    (void)results;
    (void)is_first;
    find_source(trial, path);
    const struct device *device = begin_in_process(trial);
    printf("%.9f\n",
           estimate_first_launch(device, trial->workload, path, build_options(trial->set, trial->widths[0]).text));
    workload_free(trial->workload);
}

void sample_first_launches(const struct options *options, struct results *results)
{
    static struct trial trial;
    start_trials(&trial, options);
    for_each_chosen(&trial, results, sample_first_launch);
}
