/* Warns of launches that ask for more than common GPUs have. */
#include "bundle/format/bundle.h"
#include "watch/check/launch.h"

#include <inttypes.h>

struct limit {
    const char *kind;
    uint64_t most;
    const char *format; /* it takes the amount */
};

static const struct limit group_size = {"group-size", 256,
                                        "groups of %" PRIu64
                                        " work-items are too large for some GPUs: AMD's take 256, and NVIDIA's 1024"};
static const struct limit local_memory = {
    "local-memory", 32 << 10,
    "%" PRIu64 " bytes of local memory are too many for some GPUs: OpenCL promises 32768, and NVIDIA's have 49152"};
static const struct limit constant_memory = {
    "constant-memory", 64 << 10,
    "a constant argument of %" PRIu64 " bytes is too large for some GPUs: OpenCL promises 65536, as NVIDIA's have"};

static void check_limit(const struct checked_launch *launch, const struct limit *limit, uint64_t amount)
{
    struct buffer finding;
    if (amount <= limit->most ||
        !begin_finding(&finding, place_of("%s %s", limit->kind, launch->kernel_name), limit->kind, 0))
        return;
    add_text(&finding, "kernel", "%s", launch->kernel_name);
    add_text(&finding, "message", limit->format, amount);
    send_finding(&finding);
}

void check_portability(const struct checked_launch *launch, const struct check_kernel *description)
{
    const uint64_t *size = launch->chosen_local_size;
    if (size)
        check_limit(launch, &group_size, size[0] * size[1] * size[2]);
    uint64_t local_size = description->local_memory_size;
    for (uint32_t i = 0; i < launch->code->argument_count; i++) {
        const struct checked_argument *argument = &launch->arguments[i];
        local_size += argument->kind == ARGUMENT_LOCAL ? argument->memory.size : 0;
        if (argument->kind == ARGUMENT_CONSTANT)
            check_limit(launch, &constant_memory, argument->memory.size);
    }
    check_limit(launch, &local_memory, local_size);
}
