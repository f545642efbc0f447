/* Reads the command line. bench/run is the usual caller. */
#include "options.h"

#include "failure.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: harness SECTION [OPTION...] [--runtime NAME --library FILE [RUNTIME OPTION...]]...\n"
    "The first runtime is compared with the best of the others.\n"
    "SECTION is kernels, latency, startup or scaling; list, which names the kernels' files; repeat, which runs\n"
    "kernels for a profiler; first-launch and sample, which time a kernel's first launch, or a part of it;\n"
    "table, which prints loaded results; programs, which sums up those of the programs; or\n"
    "chart, which draws them as SVG.\n"
    "  --folder DIR     the project's bench folder (default: bench)\n"
    "  --scratch DIR    an empty folder for startup\n"
    "  --only LIST      kernels, categories or sets; or a table\n"
    "  --ids LIST       32, 64 or both\n"
    "  --rounds N       how often the runtimes take turns (default: 7)\n"
    "  --scale N        give the kernels with sub-groups N times as much data\n"
    "  --device-time    time kernels by profiling events, for GPUs\n"
    "  --cpu-time       time kernels in CPU time, for one thread on a busy machine\n"
    "  --blind          print only the mean and the least ratio of the held-out kernels\n"
    "  --save FILE      append the results\n"
    "  --load FILE      take the results of runtimes that are not run from an earlier --save\n"
    "  --title TEXT     the chart's subtitle, or the table's heading\n"
    "Runtime options:\n"
    "  --set NAME=VALUE        set an environment variable\n"
    "  --bundles DIR           load NAME-32.clb, NAME-64.clb and startup.clb instead of source\n"
    "  --cache-variable NAME   the variable that names its cache folder";

static const struct option long_options[] = {
    {"folder", required_argument, NULL, 'f'},
    {"scratch", required_argument, NULL, 'w'},
    {"only", required_argument, NULL, 'o'},
    {"ids", required_argument, NULL, 'i'},
    {"rounds", required_argument, NULL, 'n'},
    {"scale", required_argument, NULL, 'x'},
    {"device-time", no_argument, NULL, 'd'},
    {"cpu-time", no_argument, NULL, 'c'},
    {"blind", no_argument, NULL, 'b'},
    {"save", required_argument, NULL, 's'},
    {"load", required_argument, NULL, 'l'},
    {"title", required_argument, NULL, 't'},
    {"runtime", required_argument, NULL, 'R'},
    {"library", required_argument, NULL, 'L'},
    {"set", required_argument, NULL, 'S'},
    {"bundles", required_argument, NULL, 'B'},
    {"cache-variable", required_argument, NULL, 'C'},
    {0},
};

void runtime_add_setting(struct runtime *runtime, char *setting)
{
    size_t count = 0;
    while (runtime->settings[count])
        count++;
    if (count == MAX_SETTINGS || !strchr(setting, '='))
        fail("--set takes NAME=VALUE, up to %d times a runtime", MAX_SETTINGS);
    runtime->settings[count] = setting;
}

static void parse_runtime_option(int letter, char *value, struct options *options)
{
    if (letter == 'R') {
        if (options->runtime_count == MAX_RUNTIMES)
            fail("at most %d runtimes can be compared", MAX_RUNTIMES);
        options->runtimes[options->runtime_count++] = (struct runtime){.name = value, .library = "libOpenCL.so.1"};
        return;
    }
    if (letter == '?' || !options->runtime_count)
        fail("%s", usage);
    struct runtime *runtime = &options->runtimes[options->runtime_count - 1];
    if (letter == 'L')
        runtime->library = value;
    else if (letter == 'B')
        runtime->bundles = value;
    else if (letter == 'C')
        runtime->cache_variable = value;
    else
        runtime_add_setting(runtime, value);
}

static void parse_option(int letter, char *value, struct options *options)
{
    static const char text_letters[] = "fwoislt";
    const char **texts[] = {&options->folder,    &options->scratch,   &options->selection, &options->ids,
                            &options->save_path, &options->load_path, &options->title};
    const char *text_letter = strchr(text_letters, letter);
    if (text_letter)
        *texts[text_letter - text_letters] = value;
    else if (letter == 'n')
        options->rounds = (int)strtol(value, NULL, 10);
    else if (letter == 'x')
        options->scale = (int)strtol(value, NULL, 10);
    else if (letter == 'd' || letter == 'c')
        options->timer = letter == 'd' ? TIMER_EVENTS : TIMER_CPU;
    else if (letter == 'b')
        options->is_blind = true;
    else
        parse_runtime_option(letter, value, options);
}

void options_parse(int argc, char **argv, struct options *options)
{
    *options = (struct options){.folder = "bench", .rounds = 7, .scale = 1};
    for (int letter = 0; (letter = getopt_long(argc, argv, "", long_options, NULL)) != -1;)
        parse_option(letter, optarg, options);
    if (optind != argc - 1 || options->rounds < 1 || options->scale < 1 || options->scale > MAX_SCALE)
        fail("%s", usage);
    options->section = argv[optind];
}

bool list_has(const char *list, const char *word)
{
    if (!list)
        return true;
    for (size_t length = 0; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

void runtime_apply_settings(const struct runtime *runtime)
{
    for (char *const *setting = runtime->settings; *setting; setting++)
        if (putenv(*setting) != 0)
            fail("out of memory");
}
