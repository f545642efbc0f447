/* Decides when a kernel's code is generated, and loads it. */
#include "runtime/cpu/launch/code/deferred.h"

#include "os/clock.h"
#include "runtime/core/log.h"
#include "runtime/cpu/launch/kernel.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

#include <stdlib.h>

#define HOT_TIME (100 * NANOSECONDS_PER_MILLISECOND)
#define UNKNOWN_LAUNCH_TIME NANOSECONDS_PER_MILLISECOND

static bool lay_out(const struct bundle_kernel *signature, struct pool *pool, struct abi_kernel *interface)
{
    uint32_t *offsets = anycl__pool_allocate(pool, (size_t)signature->argument_count + 1, sizeof *offsets);
    uint64_t end = 0;
    for (uint32_t i = 0; offsets && i < signature->argument_count; i++) {
        size_t size = argument_size(&signature->arguments[i]);
        offsets[i] = (uint32_t)align_up(end, abi_argument_alignment(size));
        end = offsets[i] + size;
    }
    *interface = (struct abi_kernel){.name = signature->name,
                                     .argument_offsets = offsets,
                                     .argument_count = signature->argument_count,
                                     .argument_block_size = (uint32_t)end};
    return offsets != NULL;
}

bool anycl__deferred_start(struct deferred_program *program, const struct bundle_image *image, struct pool *pool)
{
    program->kernels = anycl__pool_allocate(pool, (size_t)image->kernel_count + 1, sizeof *program->kernels);
    for (uint32_t i = 0; program->kernels && i < image->kernel_count; i++) {
        program->kernels[i].program = program;
        if (!lay_out(&image->kernels[i], pool, &program->kernels[i].interface))
            return false;
    }
    program->kernel_count = image->kernel_count;
    return program->kernels != NULL;
}

static void free_code(struct generated_code *code)
{
    if (!code)
        return;
    anycl__module_unload(&code->module);
    anycl__pool_free(&code->pool);
    free(code);
}

void anycl__deferred_unload(struct deferred_program *program)
{
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        free_code(program->kernels[i].first_slot.code);
        free_code(program->kernels[i].omitted_slot.code);
    }
    free_code(program->whole.code);
    anycl__outline_close(&program->outline);
}

static cl_int load_code(struct outline *outline, struct code_wish wish, struct generated_code *code,
                        struct buffer *problem)
{
    TRY(anycl__outline_generate(outline, wish, &code->pool, &code->image, problem));
    const char *reason = "";
    cl_int status = anycl__module_load(code->image->data, code->image->size, &code->module, &reason);
    if (status != CL_SUCCESS)
        anycl__buffer_printf(problem, "The image %s.", reason);
    if (wish.kernel) { /* its bytes are not needed again */
        anycl__pool_free(&code->pool);
        code->image = NULL;
    }
    return status;
}

static cl_int fill_slot(struct deferred_program *program, struct code_slot *slot, struct code_wish wish,
                        cl_context context)
{
    struct buffer problem = {0};
    cl_int status = CL_SUCCESS;
    anycl__mutex_lock(&slot->lock);
    if (!slot->code) {
        struct generated_code *code = calloc(1, sizeof *code);
        status = code ? load_code(&program->outline, wish, code, &problem) : CL_OUT_OF_HOST_MEMORY;
        if (status == CL_SUCCESS)
            slot->code = code;
        else
            free_code(code);
    }
    anycl__mutex_unlock(&slot->lock);
    if (status != CL_SUCCESS && status != CL_OUT_OF_HOST_MEMORY)
        status = CL_OUT_OF_RESOURCES;
    if (status != CL_SUCCESS)
        anycl__report(context, status, "the code of %s cannot be generated. %s",
                      wish.kernel ? wish.kernel : "the program", anycl__buffer_text(&problem));
    anycl__buffer_free(&problem);
    return status;
}

cl_int anycl__deferred_whole(struct deferred_program *program, cl_context context, const struct bundle_image **image)
{
    TRY(fill_slot(program, &program->whole, (struct code_wish){0}, context));
    *image = program->whole.code->image;
    return CL_SUCCESS;
}

/* NULL unless the slot's code has the kernel, and takes the arguments where they have been put. */
static struct loaded_kernel *find_kernel(const struct code_slot *slot, const struct abi_kernel *interface)
{
    const struct abi_kernel *code = anycl__module_find_kernel(&slot->code->module, interface->name);
    if (!code || code->argument_count != interface->argument_count ||
        code->argument_block_size != interface->argument_block_size)
        return NULL;
    for (uint32_t i = 0; i < code->argument_count; i++)
        if (code->argument_offsets[i] != interface->argument_offsets[i])
            return NULL;
    return loaded_kernel_of(code);
}

static struct loaded_kernel *set_once(struct loaded_kernel *_Atomic *place, struct loaded_kernel *code)
{
    struct loaded_kernel *earlier = NULL;
    return atomic_compare_exchange_strong(place, &earlier, code) ? code : earlier;
}

cl_int anycl__deferred_prepare(struct deferred_kernel *kernel, cl_context context)
{
    if (kernel->first)
        return CL_SUCCESS;
    struct deferred_program *program = kernel->program;
    struct code_wish wish = {kernel->interface.name, anycl__device_forced_alternative() < 0 ? REQUEST_FIRST_BUILDS : 0};
    struct code_slot *slot = program->whole.code ? &program->whole : &kernel->first_slot;
    TRY(fill_slot(program, slot, wish, context));
    struct loaded_kernel *code = find_kernel(slot, &kernel->interface);
    REQUIRE(context, code, CL_OUT_OF_RESOURCES, "the code of kernel %s does not match its signature", wish.kernel);
    if (kernel_has_flag(code, ABI_KERNEL_OMITS_BUILDS) && anycl__outline_was_hot(&program->outline, wish.kernel))
        kernel->total_time = HOT_TIME;
    set_once(&kernel->first, code);
    return CL_SUCCESS;
}

/* Whether it takes every launch that was checked against the first, in the same memory. */
static bool can_take_over(const struct loaded_kernel *other, const struct loaded_kernel *first)
{
    const struct abi_kernel *a = other->builds, *b = first->builds;
    return a->local_memory_size <= b->local_memory_size &&
           other->private_memory_fixed + other->private_memory_per_item <= DEVICE_PRIVATE_MEMORY_SIZE &&
           anycl__largest_group(other) >= anycl__largest_group(first);
}

/* NULL if they cannot be used. */
static struct loaded_kernel *join_builds(struct deferred_kernel *kernel, const struct loaded_kernel *omitted)
{
    struct loaded_kernel *all = &kernel->omitted_slot.code->joined;
    *all = (struct loaded_kernel){0};
    anycl__kernel_add_build(all, kernel->first->builds);
    all->builds[0].flags &= ~(uint32_t)ABI_KERNEL_OMITS_BUILDS;
    for (unsigned i = 0; i < omitted->build_count && all->build_count < MAX_BUILDS; i++)
        anycl__kernel_add_build(all, &omitted->builds[i]);
    return can_take_over(omitted, kernel->first) && can_take_over(all, kernel->first) ? all : NULL;
}

/* If that fails, the first code is still right. */
static void add_omitted_builds(struct deferred_kernel *kernel)
{
    struct code_slot *slot = &kernel->omitted_slot;
    struct code_wish wish = {kernel->interface.name, REQUEST_OMITTED_BUILDS};
    bool is_filled = fill_slot(kernel->program, slot, wish, NULL) == CL_SUCCESS;
    const struct loaded_kernel *omitted = is_filled ? find_kernel(slot, &kernel->interface) : NULL;
    anycl__mutex_lock(&slot->lock);
    if (!kernel->best) {
        struct loaded_kernel *all = omitted ? join_builds(kernel, omitted) : NULL;
        anycl__log("kernel %s is hot, and has %u builds", wish.kernel, all ? all->build_count : 1);
        kernel->best = all ? all : kernel->first;
    }
    anycl__mutex_unlock(&slot->lock);
}

/* Launches that are still queued count too, since a program may enqueue all its work before any has run. */
struct loaded_kernel *anycl__deferred_choose(struct deferred_kernel *kernel)
{
    if (kernel->best)
        return kernel->best;
    if (!kernel_has_flag(kernel->first, ABI_KERNEL_OMITS_BUILDS))
        return set_once(&kernel->best, kernel->first);
    uint64_t launch_time = kernel->latest_time ? kernel->latest_time : UNKNOWN_LAUNCH_TIME;
    if (saturating_add(kernel->total_time, saturating_multiply(kernel->pending_count++, launch_time)) < HOT_TIME)
        return kernel->first;
    add_omitted_builds(kernel);
    return kernel->best;
}

/* The cache is told at once, because there may be no further launch in this run. */
void anycl__deferred_count(struct deferred_kernel *kernel, uint64_t nanoseconds)
{
    kernel->pending_count--;
    kernel->latest_time = larger(nanoseconds, 1);
    uint64_t before = atomic_fetch_add(&kernel->total_time, nanoseconds);
    if (before < HOT_TIME && before + nanoseconds >= HOT_TIME)
        anycl__outline_note_hot(&kernel->program->outline, kernel->interface.name);
}
