#include "launch.h"

#include "basics.h"
#include "work_item.h"

#include <string.h>

enum { INPUT_LENGTH = 4096, WORDS_PER_ITEM = 4, TOTAL_COUNT = 40, RECORD_WORDS = 8 };
enum { BIN_COUNT = 20, CELLS_PER_ITEM = 4, MOST_COMPONENTS = 16 };

const struct parameter parameters[PARAMETERS] = {
    [OUT] = {"global uint *", "out", "uint", 4, ROLE_RESULT},
    [NARROW] = {"global uchar *", "narrow", "uchar", 1, ROLE_RESULT},
    [TRIPLES] = {"global ushort *", "triples", "ushort", 2, ROLE_RESULT},
    [LONGS] = {"global ulong *restrict ", "longs", "ulong", 8, ROLE_RESULT},
    [TOTALS] = {"global uint *", "totals", "uint", 4, ROLE_RESULT},
    [BINS] = {"global ulong *", "bins", "ulong", 8, ROLE_RESULT},
    [CELLS] = {"global ulong *", "cells", "ulong", 8, ROLE_RESULT},
    [PACKS] = {"global ulong *", "packs", "ulong", 8, ROLE_RESULT},
    [POOL] = {"global const ulong *", "pool", "ulong", 8, ROLE_INPUT},
    [INTS] = {"global const int *", "ints", "uint", 4, ROLE_INPUT},
    [BYTES] = {"global const uchar *restrict ", "bytes", "uchar", 1, ROLE_INPUT},
    [FLOATS] = {"global const float *", "floats", "float", 4, ROLE_INPUT},
    [SCRATCH] = {"local uint *", "scratch", "uint", 4, ROLE_LOCAL},
    [GIVEN] = {"record ", "given", "uint8", 4, ROLE_VALUE},
    [SALT] = {"uint ", "salt", "uint", 4, ROLE_VALUE},
    [N] = {"int ", "n", "int", 4, ROLE_VALUE},
    [COUNT] = {"int ", "count", "int", 4, ROLE_VALUE},
    [WIDTH] = {"int ", "width", "int", 4, ROLE_VALUE},
    [HEIGHT] = {"int ", "height", "int", 4, ROLE_VALUE},
    [STRIDE] = {"int ", "stride", "int", 4, ROLE_VALUE},
};

bool parameter_is_used(enum parameter_number number, const char *body)
{
    return number == OUT || mentions(body, parameters[number].name);
}

static bool one_in(uint64_t *random, unsigned odds)
{
    return random_between(random, 1, odds) == 1;
}

static size_t volume(const size_t sizes[3])
{
    return sizes[0] * sizes[1] * sizes[2];
}

static void choose_local_size(uint64_t *random, unsigned dimensions, size_t sizes[3])
{
    do {
        for (unsigned d = 0; d < 3; d++) {
            size_t odd = random_between(random, 1, d ? 5 : 70),
                   even = (size_t)1 << random_between(random, 0, d ? 4 : 8);
            sizes[d] = d >= dimensions ? 1 : one_in(random, 2) ? odd : even;
        }
    } while (volume(sizes) > MAX_GROUP_SIZE);
    if (one_in(random, 6))
        sizes[0] = sizes[1] = sizes[2] = 1;
}

static void choose_dimension(const struct kernel *kernel, uint64_t *random, unsigned d, struct launch *launch)
{
    const size_t local = launch->local_size[d];
    size_t size = local * random_between(random, 1, d == 0 && one_in(random, 2) ? 1 + 200 / local : 3);
    if ((kernel->flags & grammar_flag("modern")) && !kernel->required_size[0] && one_in(random, 2))
        size -= random_between(random, 0, local - 1);
    launch->global_size[d] = launch->extent[d] = size;
    if (d == 0 && (kernel->flags & grammar_flag("far")))
        launch->global_offset[d] = ((size_t)1 << random_between(random, 31, 32)) - random_between(random, 0, size);
    else if (one_in(random, 3))
        launch->extent[d] += launch->global_offset[d] = random_between(random, 1, d ? 2 : 19);
}

struct launch launch_generate(const struct kernel *kernel, uint64_t *random, size_t limit)
{
    struct launch launch;
    if (limit < volume(kernel->required_size))
        limit = volume(kernel->required_size);
    do {
        launch = (struct launch){.global_size = {1, 1, 1}, .extent = {1, 1, 1}};
        choose_local_size(random, kernel->dimensions, launch.local_size);
        if (kernel->required_size[0])
            memcpy(launch.local_size, kernel->required_size, sizeof launch.local_size);
        for (unsigned d = 0; d < kernel->dimensions; d++)
            choose_dimension(kernel, random, d, &launch);
    } while (volume(launch.extent) > limit);
    launch.passes_local_size =
        (kernel->flags & grammar_flag("grouped")) || kernel->required_size[0] || one_in(random, 2);
    launch.data_seed = random_between(random, 1, UINT32_MAX);
    return launch;
}

static uint32_t flag_if(bool condition, const char *name)
{
    return condition ? grammar_flag(name) : 0;
}

struct kernel kernel_generate(uint64_t seed, bool is_modern, bool is_small)
{
    static const unsigned dimensions[] = {1, 1, 1, 2, 2, 3}, budgets[] = {30, 45, 60, 80, 110, 150, 200};
    uint64_t random = seed;
    struct kernel kernel = {.seed = seed, .dimensions = dimensions[random_between(&random, 0, 5)]};
    kernel.flags = flag_if(kernel.dimensions == 1, "flat") | flag_if(kernel.dimensions == 2, "plane");
    kernel.flags |= flag_if(is_modern, "modern") | flag_if(one_in(&random, 8), "far");
    kernel.flags |= flag_if(random_between(&random, 1, 5) <= 2, "grouped");
    kernel.flags |= flag_if(one_in(&random, 3), "interleaved");
    kernel.flags |= flag_if(one_in(&random, 2), "terse");
    kernel.flags |= flag_if(one_in(&random, 3), "real") | flag_if(seed % 8 == 5, "relaying");
    kernel.flags |= flag_if(seed % 4 == 2, "halved");
    if (one_in(&random, 6))
        choose_local_size(&random, kernel.dimensions, kernel.required_size);

    unsigned budget = budgets[random_between(&random, 0, sizeof budgets / sizeof *budgets - 1)];
    if (is_small)
        budget = (unsigned)random_between(&random, 10, 24);
    kernel.tree = tree_generate(grammar_symbol("kernel"), kernel.flags, budget, random_between(&random, 1, UINT64_MAX));
    while (kernel.launch_count < LAUNCHES)
        kernel.launches[kernel.launch_count++] = launch_generate(&kernel, &random, MAX_ITEMS);
    return kernel;
}

/* Mostly small, so that equal values, zeros and valid indices are common. */
static uint32_t random_word(uint64_t *random)
{
    static const uint32_t ranges[][2] = {
        {0, 3}, {0, 20}, {0, 5000}, {0xfffffff0, 0xffffffff}, {0x7ffffffe, 0x80000001}, {0, 0xffffffff}};
    const uint32_t *range = ranges[random_between(random, 0, sizeof ranges / sizeof *ranges - 1)];
    return (uint32_t)random_between(random, range[0], range[1]);
}

static uint64_t choose_element(const struct launch *launch, enum parameter_number number, uint64_t *random)
{
    union {
        float value;
        uint32_t bits;
    } real;
    switch (number) {
    case FLOATS:
        real.value = (float)random_between(random, 0, 4000) / 100 - 20;
        return real.bits;
    case N:
        return (uint32_t)random_between(random, one_in(random, 2) ? 1 : (volume(launch->extent) + 1) * 3 / 4,
                                        volume(launch->extent));
    case OUT:
    case CELLS:
    case PACKS:
        return 0;
    case BINS:
    case POOL:
        return one_in(random, 3) ? random_word(random) : random_between(random, 1, UINT64_MAX);
    case STRIDE:
        return one_in(random, 2) ? 1 : random_between(random, 0, 6);
    case COUNT:
        return (uint32_t)volume(launch->extent);
    case WIDTH:
    case HEIGHT:
        return (uint32_t)launch->extent[number == HEIGHT];
    default:
        return random_word(random);
    }
}

static struct argument argument_shape(const struct launch *launch, enum parameter_number number)
{
    enum { INPUT_PERIOD = 37 };
    switch (number) {
    case OUT:
        return (struct argument){NULL, WORDS_PER_ITEM * volume(launch->extent), 1};
    case TRIPLES:
        return (struct argument){NULL, 3 * volume(launch->extent), 1};
    case NARROW:
    case LONGS:
        return (struct argument){NULL, volume(launch->extent), 1};
    case TOTALS:
        return (struct argument){NULL, TOTAL_COUNT, 1};
    case BINS:
        return (struct argument){NULL, BIN_COUNT, BIN_COUNT};
    case CELLS:
        return (struct argument){NULL, CELLS_PER_ITEM * volume(launch->extent), 1};
    case PACKS:
        return (struct argument){NULL, MOST_COMPONENTS * volume(launch->extent), 1};
    case POOL:
        return (struct argument){NULL, (size_t)MOST_COMPONENTS * MAX_ITEMS, INPUT_PERIOD};
    case SCRATCH:
        return (struct argument){NULL, volume(launch->local_size), 1};
    case GIVEN:
        return (struct argument){NULL, RECORD_WORDS, RECORD_WORDS};
    default:
        return parameters[number].role == ROLE_INPUT ? (struct argument){NULL, INPUT_LENGTH, INPUT_PERIOD}
                                                     : (struct argument){NULL, 1, 1};
    }
}

struct argument argument_create(const struct launch *launch, enum parameter_number number)
{
    const size_t size = parameters[number].element_size;
    struct argument argument = argument_shape(launch, number);
    uint64_t random = launch->data_seed * PARAMETERS + number;
    char *data = argument.data = allocate(argument.length, size);
    for (size_t i = 0; i < argument.period; i++) {
        uint64_t element = choose_element(launch, number, &random);
        memcpy(data + i * size, &element, size);
    }
    for (size_t filled = argument.period * size, total = argument.length * size; filled < total; filled *= 2)
        memcpy(data + filled, data, filled < total - filled ? filled : total - filled);
    return argument;
}
