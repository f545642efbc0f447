/* Expands a list of targets. */
#include "compiler/targets.h"

#include "compiler/gpu/gpu.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"
#include "os/cpu.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TARGETS "x86-64,aarch64,ptx,spirv,opencl-c,amdgpu"

static const char *const cpu_levels[] = {"x86-64-v1", "x86-64-v2", "x86-64-v3", "x86-64-v4", "aarch64"};

struct expansion {
    struct target *targets;
    size_t count;
    bool is_named, native_only;
};

static bool is_cpu_level(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(cpu_levels); i++)
        if (strcmp(name, cpu_levels[i]) == 0)
            return true;
    return false;
}

static bool is_portable(const char *name)
{
    return strcmp(name, "ptx") == 0 || strcmp(name, "spirv") == 0 || strcmp(name, "opencl-c") == 0;
}

static void add_target(struct expansion *expansion, const char *name)
{
    if (expansion->native_only && is_portable(name))
        return;
    for (size_t i = 0; i < expansion->count; i++)
        if (strcmp(expansion->targets[i].name, name) == 0)
            return;
    APPEND(expansion->targets, expansion->count, (struct target){name, is_cpu_level(name), expansion->is_named});
}

/* Takes other tools' spellings of the processors too. */
static const char *usual_spelling(char *name)
{
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    if (starts_with(name, "x86_64"))
        name[strlen("x86")] = '-';
    if (strcmp(name, "host") == 0)
        return anycl__cpu_level_name(anycl__cpu_level());
    return strcmp(name, "arm64") == 0 ? "aarch64" : name;
}

static bool expand_name(struct expansion *expansion, const char *name)
{
    if (strcmp(name, "x86-64") == 0) {
        for (size_t i = 0; i < COUNT_OF(cpu_levels); i++)
            if (starts_with(cpu_levels[i], name))
                add_target(expansion, cpu_levels[i]);
        return true;
    }
    if (!is_cpu_level(name) && !is_gpu_target(name))
        return false;
    add_target(expansion, name);
    if (starts_with(name, "sm_")) /* for a driver that refuses the cubin */
        add_target(expansion, "ptx");
    return true;
}

static bool expand_list(struct expansion *expansion, const char *list, struct pool *pool, struct buffer *log)
{
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        size_t length = strcspn(list, ", ");
        if (!expand_name(expansion, usual_spelling(pool_copy(pool, list, length)))) {
            anycl__buffer_printf(log,
                                 "error: there is no target '%.*s'; use x86-64, x86-64-v1 to x86-64-v4, aarch64, "
                                 "host, ptx, sm_NN, spirv, opencl-c, amdgpu or gfxNNN (gfx803, and from gfx900 on)\n",
                                 (int)length, list);
            return false;
        }
        list += length;
    }
    if (!expansion->count)
        anycl__buffer_printf(log, "error: there is no target to build for%s\n",
                             expansion->native_only ? ", since --native-only leaves out ptx, spirv and opencl-c" : "");
    return expansion->count > 0;
}

static int compare_targets(const void *first, const void *second)
{
    const struct target *a = first, *b = second;
    return a->is_cpu != b->is_cpu ? b->is_cpu - a->is_cpu : strcmp(a->name, b->name);
}

static bool check_plan(const char *plan, struct buffer *log)
{
    if (!plan || strcmp(plan, "scalar") == 0 || is_cpu_level(plan))
        return true;
    anycl__buffer_printf(log, "error: there is no plan '%s'; use scalar, x86-64-v1 to x86-64-v4 or aarch64\n", plan);
    return false;
}

bool expand_targets(const struct build_settings *settings, struct pool *pool, struct target_list *list,
                    struct buffer *log)
{
    struct expansion expansion = {.is_named = settings->targets && !settings->guise,
                                  .native_only = settings->native_only};
    bool valid = check_plan(settings->plan, log) &&
                 expand_list(&expansion, settings->targets ? settings->targets : DEFAULT_TARGETS, pool, log);
    *list = (struct target_list){0};
    if (valid) {
        qsort(expansion.targets, expansion.count, sizeof *expansion.targets, compare_targets);
        list->targets = (void *)pool_copy(pool, expansion.targets, expansion.count * sizeof *expansion.targets);
        list->count = expansion.count;
    }
    free(expansion.targets);
    return valid;
}

bool check_targets(const struct build_settings *settings, struct buffer *log)
{
    struct pool pool = {0};
    struct target_list targets;
    bool valid = expand_targets(settings, &pool, &targets, log);
    anycl__pool_free(&pool);
    return valid;
}
