/* Decides when a kernel's code is generated, and loads it. */
#include "runtime/cpu/launch/code/deferred.h"

#include "os/clock.h"
#include "runtime/core/log.h"
#include "runtime/core/observer.h"
#include "runtime/cpu/launch/code/prefetch.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

#include <stdlib.h>
#include <string.h>

/* Better code is due after one long launch, so that the pause comes early, or else after many short ones. */
struct threshold {
    uint64_t launch, total; /* in nanoseconds */
};

static const struct threshold warm = {NANOSECONDS_PER_MILLISECOND / 5, 100 * NANOSECONDS_PER_MILLISECOND}; /* drafts */
static const struct threshold hot = {NANOSECONDS_PER_MILLISECOND, 500 * NANOSECONDS_PER_MILLISECOND};

#define HOT_BUSY_TIME (2 * NANOSECONDS_PER_MILLISECOND)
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

static void start_kernel(struct deferred_program *program, struct deferred_kernel *kernel)
{
    static const uint32_t flags[FORM_COUNT] = {
        [FORM_DRAFT] = REQUEST_DRAFT,
        [FORM_FOR_LONE_ITEMS] = REQUEST_FOR_LONE_ITEMS,
        [FORM_FOR_SEVERAL_ITEMS] = REQUEST_FOR_LONE_ITEMS | REQUEST_FOR_SEVERAL_ITEMS,
        [FORM_FOR_FEW_ITEMS] = REQUEST_FOR_LONE_ITEMS | REQUEST_FOR_FEW_ITEMS,
    };
    kernel->program = program;
    for (unsigned i = 0; i < FORM_COUNT; i++) {
        kernel->forms[i].kernel = kernel;
        kernel->forms[i].request_flags = flags[i];
    }
}

bool anycl__deferred_start(struct deferred_program *program, const struct bundle_image *image, struct pool *pool)
{
    program->kernels = anycl__pool_allocate(pool, (size_t)image->kernel_count + 1, sizeof *program->kernels);
    for (uint32_t i = 0; program->kernels && i < image->kernel_count; i++) {
        start_kernel(program, &program->kernels[i]);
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
    anycl__prefetch_forget(program);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        for (unsigned kind = 0; kind < FORM_COUNT; kind++) {
            free_code(program->kernels[i].forms[kind].first_slot.code);
            free_code(program->kernels[i].forms[kind].omitted_slot.code);
        }
    }
    free_code(program->whole.code);
    anycl__outline_close(&program->outline);
}

static cl_int load_code(struct outline *outline, struct code_wish wish, struct generated_code *code,
                        struct buffer *problem)
{
    TRY(anycl__outline_generate(outline, wish, &code->pool, &code->image, problem));
    const char *reason = "";
    memcpy(code->span_size, wish.span_size, sizeof code->span_size);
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
        uint64_t start = anycl__clock_now();
        status = code ? load_code(&program->outline, wish, code, &problem) : CL_OUT_OF_HOST_MEMORY;
        const struct observer *observer = anycl__observer;
        if (observer)
            observer->has_generated(wish.kernel, start);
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

static struct code_wish wish_for(const struct kernel_form *form, uint32_t builds)
{
    return (struct code_wish){.kernel = form->kernel->interface.name, .flags = form->request_flags | builds};
}

/* A build that is forced may be any of them. */
static cl_int prepare(struct kernel_form *form, cl_context context)
{
    struct deferred_program *program = form->kernel->program;
    struct code_wish wish = wish_for(form, anycl__device_forced_alternative() < 0 ? REQUEST_FIRST_BUILDS : 0);
    struct code_slot *slot = program->whole.code ? &program->whole : &form->first_slot;
    TRY(fill_slot(program, slot, wish, context));
    struct loaded_kernel *code = find_kernel(slot, &form->kernel->interface);
    REQUIRE(context, code, CL_OUT_OF_RESOURCES, "the code of kernel %s does not match its signature", wish.kernel);
    if (kernel_has_flag(code, ABI_KERNEL_OMITS_BUILDS) && anycl__outline_was_hot(&program->outline, wish_for(form, 0)))
        form->total_time = hot.total;
    set_once(&form->first, code);
    return CL_SUCCESS;
}

static _Atomic enum form_kind latest_kind;

cl_int anycl__deferred_prepare(struct kernel_form *form, cl_context context)
{
    if (form->first)
        return CL_SUCCESS;
    form->kernel->is_wanted = true;
    latest_kind = form == &form->kernel->forms[FORM_DRAFT] ? FORM_DRAFT : FORM_FOR_ANY_LAUNCH;
    anycl__prefetch_begin();
    cl_int status = prepare(form, context);
    anycl__prefetch_end();
    return status;
}

void anycl__deferred_anticipate(struct deferred_kernel *kernel)
{
    if (!kernel->is_wanted)
        prepare(&kernel->forms[atomic_load(&latest_kind)], NULL);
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
static struct loaded_kernel *join_builds(struct kernel_form *form, const struct loaded_kernel *omitted)
{
    struct loaded_kernel *all = &form->omitted_slot.code->joined;
    *all = (struct loaded_kernel){0};
    anycl__kernel_add_build(all, form->first->builds);
    all->builds[0].flags &= ~(uint32_t)ABI_KERNEL_OMITS_BUILDS;
    for (unsigned i = 0; i < omitted->build_count && all->build_count < MAX_BUILDS; i++)
        anycl__kernel_add_build(all, &omitted->builds[i]);
    return can_take_over(omitted, form->first) && can_take_over(all, form->first) ? all : NULL;
}

/* If that fails, the first code is still right. */
static void add_omitted_builds(struct kernel_form *form)
{
    struct code_slot *slot = &form->omitted_slot;
    struct code_wish wish = wish_for(form, REQUEST_OMITTED_BUILDS);
    bool is_filled = fill_slot(form->kernel->program, slot, wish, NULL) == CL_SUCCESS;
    const struct loaded_kernel *omitted = is_filled ? find_kernel(slot, &form->kernel->interface) : NULL;
    anycl__mutex_lock(&slot->lock);
    if (!form->best) {
        struct loaded_kernel *all = omitted ? join_builds(form, omitted) : NULL;
        anycl__log("kernel %s is hot, and has %u builds", wish.kernel, all ? all->build_count : 1);
        form->best = all ? all : form->first;
    }
    anycl__mutex_unlock(&slot->lock);
}

/* The cache is told at once, because there may be no further launch in this run. */
static void add_heat(struct kernel_form *form, uint64_t nanoseconds)
{
    uint64_t before = atomic_fetch_add(&form->total_time, nanoseconds);
    if (before < hot.total && before + nanoseconds >= hot.total)
        anycl__outline_note_hot(&form->kernel->program->outline, wish_for(form, 0));
}

/* A kernel that is launched again and again with little between is most of the program's work, however short. */
static bool keeps_device_busy(struct kernel_form *form)
{
    enum { LONGEST_GAP = 3 }; /* in launches */
    uint64_t now = anycl__clock_now(), gap = now - atomic_exchange(&form->latest_start, now);
    uint64_t time = smaller(form->latest_time, HOT_BUSY_TIME / 2);
    form->busy_time = gap / LONGEST_GAP <= form->latest_time ? form->busy_time + time : 0;
    return form->busy_time >= HOT_BUSY_TIME;
}

/* Launches that are still queued count too, since a program may enqueue all its work before any has run. */
static bool is_hot(struct kernel_form *form, struct threshold threshold)
{
    uint64_t launch_time = form->latest_time ? form->latest_time : UNKNOWN_LAUNCH_TIME;
    return saturating_add(form->total_time, saturating_multiply(form->pending_count++, launch_time)) >=
               threshold.total ||
           form->latest_time >= threshold.launch || keeps_device_busy(form);
}

const struct loaded_kernel *anycl__deferred_replace_draft(struct kernel_form *draft)
{
    struct deferred_kernel *kernel = draft->kernel;
    struct kernel_form *proper = &kernel->forms[FORM_FOR_ANY_LAUNCH];
    if (!kernel->keeps_draft && anycl__deferred_prepare(proper, NULL) != CL_SUCCESS)
        kernel->keeps_draft = true;
    const struct loaded_kernel *code = proper->first;
    bool takes_tiles = code && kernel_has_flag(code, ABI_KERNEL_GROUP_INDEPENDENT);
    bool fits = code && can_take_over(code, draft->first) &&
                (takes_tiles || !kernel_has_flag(draft->first, ABI_KERNEL_GROUP_INDEPENDENT));
    return fits ? code : draft->first;
}

/* Whoever chooses a plan or a build wants to see it run. */
static bool may_use_draft(const struct kernel_form *proper)
{
    const struct outline *outline = &proper->kernel->program->outline;
    return !proper->kernel->program->whole.code && !*outline->compiler.plan && anycl__device_forced_alternative() < 0 &&
           !anycl__outline_has_code(outline, wish_for(proper, REQUEST_FIRST_BUILDS));
}

enum form_kind anycl__deferred_draft_if_cold(struct deferred_kernel *kernel)
{
    struct kernel_form *proper = &kernel->forms[FORM_FOR_ANY_LAUNCH], *draft = &kernel->forms[FORM_DRAFT];
    if (proper->first || (!draft->first && !may_use_draft(proper)))
        return FORM_FOR_ANY_LAUNCH;
    if (is_hot(draft, warm) && draft->first) {
        proper->latest_time = draft->latest_time; /* so a hot kernel pauses once, and not twice */
        anycl__deferred_replace_draft(draft);
    }
    return proper->first ? FORM_FOR_ANY_LAUNCH : FORM_DRAFT;
}

struct loaded_kernel *anycl__deferred_choose(struct kernel_form *form)
{
    if (form->best)
        return form->best;
    if (!kernel_has_flag(form->first, ABI_KERNEL_OMITS_BUILDS))
        return set_once(&form->best, form->first);
    if (!is_hot(form, hot))
        return form->first;
    add_heat(form, hot.total);
    anycl__prefetch_begin();
    add_omitted_builds(form);
    anycl__prefetch_end();
    return form->best;
}

/* NULL if it cannot be used. */
static struct loaded_kernel *join_spanning_build(struct kernel_form *form, const struct loaded_kernel *ordinary)
{
    const struct loaded_kernel *spanning = find_kernel(&form->first_slot, &form->kernel->interface);
    if (!spanning || !kernel_has_flag(spanning, ABI_KERNEL_SPANS) || spanning->lane_count == 1 ||
        ordinary->build_count == MAX_BUILDS)
        return NULL;
    struct loaded_kernel *all = &form->first_slot.code->joined;
    for (unsigned i = 0; i <= ordinary->build_count; i++)
        anycl__kernel_add_build(all, i == 1 ? spanning->builds : &ordinary->builds[i ? i - 1 : 0]);
    return can_take_over(spanning, ordinary) && can_take_over(all, ordinary) ? all : NULL;
}

static void add_spanning_build(struct kernel_form *form, struct loaded_kernel *ordinary, const uint32_t size[3])
{
    struct code_wish wish = {form->kernel->interface.name, REQUEST_FIRST_BUILDS, {size[0], size[1], size[2]}};
    anycl__prefetch_begin();
    bool is_filled = fill_slot(form->kernel->program, &form->first_slot, wish, NULL) == CL_SUCCESS;
    anycl__prefetch_end();
    anycl__mutex_lock(&form->first_slot.lock);
    if (!form->best) {
        struct loaded_kernel *all = is_filled ? join_spanning_build(form, ordinary) : NULL;
        anycl__log("kernel %s is hot in short rows, and has %s build that spans them", wish.kernel, all ? "a" : "no");
        form->best = all ? all : ordinary;
    }
    anycl__mutex_unlock(&form->first_slot.lock);
}

/* The two forms share the cache's note, so a kernel that is known to be hot pauses once for all its builds. */
static bool wants_spanning_build(struct kernel_form *form)
{
    if (anycl__device_forced_alternative() >= 0 || form->kernel->forms[FORM_FOR_ANY_LAUNCH].total_time >= hot.total)
        return true;
    bool is_first = !form->latest_start;
    return is_hot(form, hot) ||
           (is_first && anycl__outline_was_hot(&form->kernel->program->outline, wish_for(form, 0)));
}

struct loaded_kernel *anycl__deferred_choose_spanning(struct deferred_kernel *kernel, struct loaded_kernel *ordinary,
                                                      const uint32_t span_size[3])
{
    struct kernel_form *form = &kernel->forms[FORM_FOR_SHORT_ROWS];
    if (!form->best) {
        if (!wants_spanning_build(form))
            return NULL;
        add_heat(form, hot.total);
        add_spanning_build(form, ordinary, span_size);
    }
    const struct generated_code *code = form->first_slot.code;
    return code && memcmp(code->span_size, span_size, sizeof code->span_size) == 0 ? form->best : ordinary;
}

void anycl__deferred_count(struct kernel_form *form, uint64_t nanoseconds)
{
    form->pending_count--;
    form->latest_time = larger(nanoseconds, 1);
    add_heat(form, nanoseconds);
}
