/* generate-case: writes seeded kernels as a case file, or shrinks one on which a command fails. */
#include "basics.h"
#include "case_writer.h"
#include "shrink.h"

#include <stdlib.h>
#include <string.h>

static const char usage[] = "usage: generate-case [--small] CASE.cl FIRST-SEED COUNT\n"
                            "       generate-case [--small] CASE.cl SEED --shrink COMMAND...\n"
                            "Seeds in odd hundreds give OpenCL C 3.0, and a file takes its seeds from one hundred.";

enum { SEEDS_PER_VERSION = 100 };

static uint64_t parse_number(const char *text)
{
    char *end = NULL;
    uint64_t number = strtoull(text, &end, 10);
    if (end == text || *end)
        fail("%s", usage);
    return number;
}

int main(int argc, char **argv)
{
    static struct kernel kernels[SEEDS_PER_VERSION];
    const bool is_small = argc > 1 && strcmp(argv[1], "--small") == 0;
    argc -= is_small;
    argv += is_small;
    const bool shrinks = argc > 4 && strcmp(argv[3], "--shrink") == 0;
    if (argc != 4 && !shrinks)
        fail("%s", usage);
    const char *path = argv[1];
    const uint64_t first = parse_number(argv[2]), count = shrinks ? 1 : parse_number(argv[3]);
    if (count == 0 || count > SEEDS_PER_VERSION - first % SEEDS_PER_VERSION)
        fail("%s", usage);

    grammar_read(GENERATOR_FOLDER "/grammar/*.grammar");
    for (uint64_t i = 0; i < count; i++)
        kernels[i] = kernel_generate(first + i, first / SEEDS_PER_VERSION % 2, is_small);
    if (shrinks && !shrink(kernels, path, (const char *const *)argv + 4))
        fail("%s does not fail on seed %s", argv[4], argv[2]);
    return write_case(path, kernels, count, false) ? 0 : 2;
}
