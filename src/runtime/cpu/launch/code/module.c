/* Checks the tables of a mapped image, and runs its constructor and destructor. */
#include "runtime/cpu/launch/code/module.h"

#include "os/thread.h"
#include "runtime/cpu/launch/code/groups.h"
#include "runtime/cpu/launch/code/print.h"
#include "runtime/cpu/launch/code/symbols.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

#include <stdlib.h>
#include <string.h>

/* These only keep later arithmetic from overflowing. A launch checks the device's real limits. */
enum { LARGEST_ARGUMENT_BLOCK = 1 << 30, LARGEST_LANE_COUNT = 1024 };
#define LARGEST_MEMORY_SIZE (UINT64_C(1) << 48)

struct lone_run {
    const struct abi_kernel *kernel;
    cl_int status;
};

static bool is_sound_kernel(const struct elf_image *image, const struct abi_kernel *kernel)
{
    return anycl__elf_holds(image, kernel, sizeof *kernel, _Alignof(struct abi_kernel)) &&
           anycl__elf_holds_code(image, (uintptr_t)kernel->run) && kernel->vector_dimension < 3 &&
           is_power_of_two(kernel->lane_count) && kernel->lane_count <= LARGEST_LANE_COUNT &&
           kernel->argument_block_size <= LARGEST_ARGUMENT_BLOCK && kernel->local_memory_size <= LARGEST_MEMORY_SIZE &&
           kernel->private_memory_fixed <= LARGEST_MEMORY_SIZE &&
           kernel->private_memory_per_item <= LARGEST_MEMORY_SIZE;
}

static bool has_sound_privatized_atomics(const struct elf_image *image, const struct abi_kernel *kernel)
{
    if (kernel->privatized_count > kernel->argument_count ||
        (kernel->privatized_count &&
         !anycl__elf_holds(image, kernel->privatized, kernel->privatized_count * sizeof *kernel->privatized,
                           _Alignof(struct abi_privatized_atomic))))
        return false;
    for (uint64_t i = 0; i < kernel->privatized_count; i++) {
        const struct abi_privatized_atomic *atomic = &kernel->privatized[i];
        if (atomic->argument >= kernel->argument_count || atomic->operation >= ABI_ATOMIC_OPERATION_COUNT ||
            (atomic->element_size != sizeof(uint32_t) && atomic->element_size != sizeof(uint64_t)))
            return false;
    }
    return true;
}

static bool has_sound_interface(const struct elf_image *image, const struct abi_kernel *kernel)
{
    uint64_t offsets_size = (uint64_t)kernel->argument_count * sizeof(uint32_t);
    return anycl__elf_holds_text(image, kernel->name) && has_sound_privatized_atomics(image, kernel) &&
           (offsets_size == 0 || anycl__elf_holds(image, kernel->argument_offsets, offsets_size, sizeof(uint32_t)));
}

void anycl__kernel_add_build(struct loaded_kernel *kernel, const struct abi_kernel *build)
{
    if (build->lane_count == 1 && kernel->scalar_build == 0 && kernel->builds[0].lane_count > 1)
        kernel->scalar_build = kernel->build_count;
    if (build->flags & ABI_KERNEL_SPANS)
        kernel->spanning_build = kernel->build_count;
    kernel->builds[kernel->build_count++] = *build;
    kernel->lane_count = (uint32_t)larger(kernel->lane_count, build->lane_count);
    kernel->private_memory_fixed = larger(kernel->private_memory_fixed, build->private_memory_fixed);
    kernel->private_memory_per_item = larger(kernel->private_memory_per_item, build->private_memory_per_item);
    for (unsigned i = 0; i < TUNING_CLASS_COUNT; i++)
        atomic_init(&kernel->narrow_tunings[i].leader, kernel->scalar_build);
}

/* Alternatives beyond MAX_BUILDS are left unused. */
static bool load_kernel(const struct elf_image *image, const struct abi_kernel *first, struct loaded_kernel *kernel)
{
    for (const struct abi_kernel *build = first; build && kernel->build_count < MAX_BUILDS;
         build = build->alternative) {
        if (!is_sound_kernel(image, build) || build->local_memory_size > first->local_memory_size)
            return false;
        anycl__kernel_add_build(kernel, build);
    }
    return first && has_sound_interface(image, first);
}

static bool is_twin_of(const struct loaded_kernel *twin, const struct loaded_kernel *kernel)
{
    return kernel_has_flag(twin, ABI_KERNEL_FOR_LONE_ITEMS) &&
           twin->builds[0].argument_count == kernel->builds[0].argument_count &&
           twin->builds[0].argument_block_size == kernel->builds[0].argument_block_size &&
           twin->builds[0].privatized_count == kernel->builds[0].privatized_count;
}

static bool is_sound_or_absent(const struct elf_image *image, const struct abi_kernel *kernel)
{
    return !kernel || (is_sound_kernel(image, kernel) && kernel->argument_count == 0);
}

static bool is_sound_module(const struct elf_image *image, const struct abi_module *contents)
{
    if (!anycl__elf_holds(image, contents, sizeof *contents, _Alignof(struct abi_module)) ||
        !is_sound_or_absent(image, contents->constructor) || !is_sound_or_absent(image, contents->destructor))
        return false;
    uint64_t table_size = (uint64_t)contents->kernel_count * contents->kernel_stride;
    return contents->kernel_count == 0 || (contents->kernel_stride >= sizeof(struct abi_kernel) &&
                                           anycl__elf_holds(image, contents->kernels, table_size, 1));
}

static cl_int read_tables(struct module *module, const char **reason)
{
    const void *entry = module->image.base + module->image.entry;
    *reason = "has a damaged table of kernels";
    if (!anycl__elf_holds(&module->image, entry, 0, _Alignof(struct abi_module)) ||
        !is_sound_module(&module->image, entry))
        return CL_INVALID_BINARY;
    const struct abi_module *contents = module->contents = entry;
    module->kernels = calloc(larger(contents->kernel_count, 1), sizeof *module->kernels);
    if (!module->kernels) {
        *reason = "does not fit in memory";
        return CL_OUT_OF_HOST_MEMORY;
    }
    for (; module->kernel_count < contents->kernel_count; module->kernel_count++) {
        const void *kernel = (const char *)contents->kernels + (size_t)module->kernel_count * contents->kernel_stride;
        struct loaded_kernel *loaded = &module->kernels[module->kernel_count];
        if (!load_kernel(&module->image, kernel, loaded))
            return CL_INVALID_BINARY;
        if (module->kernel_count > 0 && is_twin_of(loaded, loaded - 1))
            loaded[-1].twin = loaded;
    }
    return CL_SUCCESS;
}

cl_int anycl__module_check(const void *image, size_t size, struct module *module, const char **reason)
{
    *module = (struct module){0};
    TRY(anycl__elf_map(image, size, &module->image, reason));
    cl_int status = read_tables(module, reason);
    if (status != CL_SUCCESS)
        anycl__module_unload(module);
    return status;
}

static void run_one_item(void *argument)
{
    struct lone_run *run = argument;
    const struct abi_kernel *kernel = run->kernel;
    struct abi_launch launch = {.work_dim = 1,
                                .global_size = {1, 1, 1},
                                .local_size = {1, 1, 1},
                                .group_count = {1, 1, 1},
                                .print = anycl__print};
    struct group_needs needs = {kernel->local_memory_size, abi_private_memory_size(kernel, launch.local_size),
                                kernel->flags, 0};
    struct group_runner runner;
    if (!anycl__groups_begin(&runner, &anycl__common_workspace, &needs))
        return;
    kernel->run(&launch, &runner.worker, 0, 1);
    anycl__groups_end(&runner);
    run->status = CL_SUCCESS;
}

static cl_int run_alone(const struct abi_kernel *kernel)
{
    struct lone_run run = {kernel, CL_OUT_OF_RESOURCES};
    struct os_thread thread;
    if (anycl__stack_left() >= KERNEL_STACK_SIZE)
        run_one_item(&run);
    else if (anycl__thread_start(&thread, run_one_item, &run, WORKER_STACK_SIZE))
        anycl__thread_join(&thread);
    return run.status;
}

cl_int anycl__module_load(const void *image, size_t size, struct module *module, const char **reason)
{
    TRY(anycl__module_check(image, size, module, reason));
    anycl__symbols_show(module, (struct bytes){image, size});
    const struct abi_module *contents = module->contents;
    if (contents->constructor && run_alone(contents->constructor) != CL_SUCCESS) {
        anycl__module_unload(module);
        *reason = "has global constructors, and there is no memory or thread to run them";
        return CL_OUT_OF_RESOURCES;
    }
    module->destructor = contents->destructor;
    return CL_SUCCESS;
}

void anycl__module_unload(struct module *module)
{
    if (module->destructor && run_alone(module->destructor) != CL_SUCCESS)
        anycl__report(NULL, CL_OUT_OF_RESOURCES, "there is no memory or thread to run a program's global destructors");
    anycl__symbols_hide(module);
    free(module->kernels);
    anycl__elf_unmap(&module->image);
    *module = (struct module){0};
}

const struct abi_kernel *anycl__module_find_kernel(const struct module *module, const char *name)
{
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        if (strcmp(module->kernels[i].builds[0].name, name) == 0)
            return &module->kernels[i].builds[0];
    }
    return NULL;
}

uint64_t anycl__largest_group(const struct loaded_kernel *code)
{
    if (code->private_memory_per_item == 0 || kernel_has_flag(code, ABI_KERNEL_GROUP_INDEPENDENT))
        return ABI_MAX_GROUP_SIZE;
    uint64_t room = DEVICE_PRIVATE_MEMORY_SIZE - smaller(code->private_memory_fixed, DEVICE_PRIVATE_MEMORY_SIZE);
    return clamped(room / code->private_memory_per_item, 1, ABI_MAX_GROUP_SIZE);
}
