/* The commands that run kernels: checking a launch, and capturing its arguments. */
#include "os/thread.h"
#include "runtime/core/guise.h"
#include "runtime/core/observer.h"
#include "runtime/cpu/commands/alone.h"
#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/launch/checked.h"
#include "runtime/cpu/launch/code/draft.h"
#include "runtime/cpu/launch/code/groups.h"
#include "runtime/cpu/launch/code/print.h"
#include "runtime/cpu/launch/kernel.h"
#include "runtime/cpu/launch/privatized_atomics.h"
#include "runtime/cpu/launch/spans.h"
#include "runtime/cpu/launch/tiles.h"
#include "runtime/cpu/memory/memory.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"
#include "runtime/cpu/objects/entry_points.h"

/* As the application gives it. */
struct range_request {
    cl_uint dimension_count;
    const size_t *offset, *global, *local;
};

/* The argument block follows `memory`. */
struct launch_command {
    struct command command;
    struct abi_launch launch;
    struct schedule schedule;
    cl_kernel kernel;             /* retained, as is `memory` */
    struct kernel_form *warming;  /* NULL, or where the launch's time counts */
    struct launch_checks *checks; /* NULL, or what the checker knows of it */
    bool is_draft;
    _Atomic uint64_t draft_time;
    uint64_t local_memory_size;
    struct privatized_sizes privatized;
    uint32_t memory_count;
    cl_mem memory[];
};

static cl_int check_arguments(cl_kernel kernel)
{
    cl_context context = kernel->context;
    const char *name = kernel->signature->name;
    for (uint32_t i = 0; i < kernel->signature->argument_count; i++) {
        const struct argument_state *argument = &kernel->arguments[i];
        REQUIRE(context, argument->is_set, CL_INVALID_KERNEL_ARGS, "argument %u of kernel %s is not set", i, name);
        REQUIRE(context, !argument->memory || is_object(argument->memory, OBJECT_MEMORY), CL_INVALID_KERNEL_ARGS,
                "argument %u of kernel %s is a memory object that has been released", i, name);
    }
    return CL_SUCCESS;
}

static cl_int check_memory(cl_kernel kernel, const struct loaded_kernel *code)
{
    cl_context context = kernel->context;
    const char *name = kernel->signature->name;
    uint64_t local_size = anycl__kernel_local_memory_size(kernel, code);
    unsigned long long room =
        local_size ? smaller(anycl__guise_number(CL_DEVICE_LOCAL_MEM_SIZE, UINT64_MAX), DEVICE_LOCAL_MEMORY_SIZE) : 0;
    REQUIRE(context, local_size <= room, CL_OUT_OF_RESOURCES,
            "kernel %s needs %llu bytes of local memory, and the device has %llu", name, (unsigned long long)local_size,
            room);
    uint64_t private_size = code->private_memory_fixed + code->private_memory_per_item;
    REQUIRE(context, private_size <= DEVICE_PRIVATE_MEMORY_SIZE, CL_OUT_OF_RESOURCES,
            "kernel %s needs %llu bytes of private memory, and the limit is %d", name, (unsigned long long)private_size,
            DEVICE_PRIVATE_MEMORY_SIZE);
    return CL_SUCCESS;
}

static cl_int read_global_range(cl_context context, const struct range_request *range, struct abi_launch *launch)
{
    REQUIRE(context, range->dimension_count >= 1 && range->dimension_count <= 3, CL_INVALID_WORK_DIMENSION,
            "a launch has 1, 2 or 3 dimensions, not %u", range->dimension_count);
    *launch = (struct abi_launch){
        .work_dim = range->dimension_count, .global_size = {1, 1, 1}, .local_size = {1, 1, 1}, .print = anycl__print};
    for (cl_uint d = 0; d < range->dimension_count; d++) {
        launch->global_size[d] = range->global ? range->global[d] : 0;
        launch->global_offset[d] = range->offset ? range->offset[d] : 0;
        REQUIRE(context, fits_within(launch->global_offset[d], launch->global_size[d], SIZE_MAX),
                CL_INVALID_GLOBAL_OFFSET, "the global offset and size overflow in dimension %u", d);
    }
    REQUIRE(context, volume(launch->global_size) <= INT64_MAX, CL_INVALID_GLOBAL_WORK_SIZE,
            "the launch has over 2^63 work-items");
    return CL_SUCCESS;
}

static bool is_empty(const struct abi_launch *launch)
{
    return volume(launch->global_size) == 0;
}

static cl_int check_local_size(cl_kernel kernel, const struct loaded_kernel *code, const struct abi_launch *launch)
{
    cl_context context = kernel->context;
    const uint32_t *required = kernel->signature->required_size;
    bool must_divide = (kernel->signature->flags & KERNEL_UNIFORM_GROUPS) && !is_empty(launch);
    for (unsigned d = 0; d < 3; d++) {
        unsigned long long local = launch->local_size[d], global = launch->global_size[d];
        REQUIRE(context, local > 0, CL_INVALID_WORK_GROUP_SIZE, "the local size is 0 in dimension %u", d);
        REQUIRE(context, !required[0] || local == required[d], CL_INVALID_WORK_GROUP_SIZE,
                "the kernel requires a local size of %u in dimension %u, not %llu", required[d], d, local);
        REQUIRE(context, !must_divide || global % local == 0, CL_INVALID_WORK_GROUP_SIZE,
                "global size %llu is not a multiple of local size %llu in dimension %u", global, local, d);
    }
    unsigned long long items = volume(launch->local_size);
    unsigned long long most =
        smaller(anycl__guise_number(CL_DEVICE_MAX_WORK_GROUP_SIZE, UINT64_MAX), ABI_MAX_GROUP_SIZE);
    REQUIRE(context, items <= most, CL_INVALID_WORK_GROUP_SIZE, "a group has at most %llu work-items, not %llu", most,
            items);
    REQUIRE(context, items <= anycl__largest_group(code), CL_OUT_OF_RESOURCES,
            "the private memory of %llu work-items is over the limit of %d bytes for a group", items,
            DEVICE_PRIVATE_MEMORY_SIZE);
    return CL_SUCCESS;
}

static cl_int read_local_size(cl_kernel kernel, const struct loaded_kernel *code, const struct range_request *range,
                              struct abi_launch *launch)
{
    const uint32_t *required = kernel->signature->required_size;
    if (range->local || required[0]) {
        for (cl_uint d = 0; d < range->dimension_count; d++)
            launch->local_size[d] = range->local ? range->local[d] : required[d];
        return check_local_size(kernel, code, launch);
    }
    if (kernel_has_flag(code, ABI_KERNEL_GROUP_INDEPENDENT))
        launch->local_size[0] = 0;
    else if (!is_empty(launch))
        anycl__choose_local_size(code, anycl__largest_group(code), launch);
    return CL_SUCCESS;
}

static cl_int work(struct command *command, struct participant *participant)
{
    const struct launch_command *self = (struct launch_command *)command;
    const struct loaded_kernel *code = self->schedule.kernel;
    bool is_twin = kernel_has_flag(code, ABI_KERNEL_FOR_LONE_ITEMS);
    uint64_t local_size = is_twin ? abi_lane_room(self->local_memory_size) : self->local_memory_size;
    struct group_needs needs = {
        .local_memory_size = local_size * (is_twin ? code->lane_count : 1),
        .private_memory_size =
            code->private_memory_fixed + code->private_memory_per_item * volume(self->launch.local_size),
        .flags = code->builds[0].flags,
        .spare_size = self->privatized.total,
    };
    struct group_runner runner;
    if (!anycl__groups_begin(&runner, participant->workspace, &needs))
        return CL_OUT_OF_RESOURCES;
    runner.worker.local_memory_size = local_size;
    cl_int status = CL_SUCCESS;
    anycl__schedule_run_alone(&self->schedule, &self->launch, &runner.worker, &participant->share);
    bool has_atomics = !kernel_has_flag(code, ABI_KERNEL_NO_ATOMICS) || self->privatized.total;
    if (has_atomics)
        anycl__atomics_begin();
    if (self->checks) {
        status = anycl__checked_run(self->checks, &self->launch, &runner.worker, &participant->share);
    } else if (self->privatized.total) {
        struct abi_launch own = anycl__privatized_begin(code->builds, &self->privatized, &self->launch, runner.spare);
        anycl__schedule_run(&self->schedule, &own, &runner.worker, participant);
        anycl__privatized_end(code->builds, &self->privatized, &self->launch, &own);
    } else {
        anycl__schedule_run(&self->schedule, &self->launch, &runner.worker, participant);
    }
    if (has_atomics)
        anycl__atomics_end();
    if (self->launch.flags & ABI_LAUNCH_STREAMS)
        anycl__fence_streaming_stores();
    anycl__groups_end(&runner);
    return status;
}

static cl_int work_on_draft(struct command *command, struct participant *participant)
{
    struct launch_command *self = (struct launch_command *)command;
    struct draft_launch launch = {self->warming, &self->launch, self->local_memory_size, &self->draft_time};
    anycl__atomics_begin();
    cl_int status = anycl__draft_run(&launch, participant);
    anycl__atomics_end();
    return status;
}

static void replan(struct command *command)
{
    struct launch_command *self = (struct launch_command *)command;
    command->plan = anycl__schedule_plan(&self->schedule, &self->launch);
}

static uint64_t time_taken(const struct schedule *schedule)
{
    uint64_t item_time = schedule->tuning ? schedule->tuning->item_time : 0;
    return saturating_multiply(schedule->item_count, item_time) / PICOSECONDS_PER_NANOSECOND;
}

static void release(struct command *command)
{
    struct launch_command *self = (struct launch_command *)command;
    if (self->checks)
        anycl__checker()->end(self->checks);
    if (self->warming)
        anycl__deferred_count(self->warming, self->is_draft ? self->draft_time : time_taken(&self->schedule));
    for (uint32_t i = 0; i < self->memory_count; i++)
        anycl__memory_let_go(self->memory[i], &command->event.queue->callback_owner);
    anycl__kernel_release(self->kernel, DEVICE_REFERENCE);
}

/* The application can have stored a pointer into a buffer only if the bytes are its own. */
static bool is_reached_indirectly(cl_kernel kernel, cl_mem memory)
{
    return kernel->has_indirect_access && memory && memory->flags & CL_MEM_USE_HOST_PTR;
}

static bool are_distinct(const cl_mem *memory, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            uintptr_t a = (uintptr_t)memory[i]->data, b = (uintptr_t)memory[j]->data;
            if (a < b + memory[j]->size && b < a + memory[i]->size)
                return false;
        }
    }
    return true;
}

static void capture_arguments(struct launch_command *self, cl_kernel kernel, const struct abi_kernel *code)
{
    char *block = align_pointer((void *)(self->memory + code->argument_count), ABI_ALIGNMENT);
    self->launch.arguments = memcpy(block, kernel->block, code->argument_block_size);
    self->local_memory_size = code->local_memory_size;
    self->memory_count = 0;
    bool has_shared_pointer = false;
    for (uint32_t i = 0; i < code->argument_count; i++) {
        const struct argument_state *argument = &kernel->arguments[i];
        if (argument->memory) {
            object_retain(&argument->memory->object, DEVICE_REFERENCE);
            self->memory[self->memory_count++] = argument->memory;
        } else if (argument->local_size > 0) {
            uint64_t offset = align_up(self->local_memory_size, ABI_ALIGNMENT);
            memcpy(block + code->argument_offsets[i], &offset, sizeof offset);
            self->local_memory_size = offset + argument->local_size;
        }
        has_shared_pointer |= argument->is_shared_pointer || is_reached_indirectly(kernel, argument->memory);
    }
    if (!has_shared_pointer && are_distinct(self->memory, self->memory_count))
        self->launch.flags |= ABI_LAUNCH_DISTINCT_BUFFERS;
    object_retain(&kernel->object, DEVICE_REFERENCE);
    self->kernel = kernel;
}

/* A launch of few work-items is likely to touch only a part of its buffers. */
static bool outgrows_caches(const struct launch_command *self, uint64_t item_count)
{
    enum { LEAST_CACHE = 8 * MEBIBYTE, CACHE_PER_CPU = 4 * MEBIBYTE, MOST_BYTES_PER_ITEM = 128 };
    uint64_t size = 0;
    for (uint32_t i = 0; i < self->memory_count; i++)
        size += self->memory[i]->size;
    size = smaller(size, saturating_multiply(item_count, MOST_BYTES_PER_ITEM));
    return size >= LEAST_CACHE && size >= anycl__device_description()->last_cache_size &&
           size >= (uint64_t)CACHE_PER_CPU * anycl__device_cpu_count();
}

static void choose_ways_to_memory(struct launch_command *self, const struct loaded_kernel *code)
{
    self->privatized.total = 0;
    if (!(self->launch.flags & ABI_LAUNCH_DISTINCT_BUFFERS) || self->is_draft)
        return;
    bool is_forced = anycl__device_forces_ways();
    uint64_t item_count = volume(self->launch.global_size);
    /* A store that streams may be overtaken by the flag that another group waits for. */
    if (!kernel_may_wait(code) && (is_forced || outgrows_caches(self, item_count)))
        self->launch.flags |= ABI_LAUNCH_STREAMS;
    if (!code->builds[0].privatized_count)
        return;
    enum { ITEM_NANOSECONDS = 4 }; /* a work-item that takes longer counts as several */
    uint64_t work = larger(item_count, time_taken(&self->schedule) / ITEM_NANOSECONDS);
    anycl__privatized_measure(self->kernel, code->builds, is_forced ? UINT64_MAX : work / anycl__device_thread_count(),
                              &self->privatized);
}

/* The host may use atomic operations of its own on shared virtual memory, and on its own bytes. */
static bool may_run_alone(const struct launch_command *self)
{
    const struct loaded_kernel *code = self->schedule.kernel;
    bool may = kernel_has_flag(code, ABI_KERNEL_MAY_RUN_ALONE) && !kernel_may_wait(code) &&
               self->launch.flags & ABI_LAUNCH_DISTINCT_BUFFERS && !self->checks &&
               !(self->privatized.total && anycl__device_forces_ways());
    for (uint32_t i = 0; may && i < self->memory_count; i++)
        may = !(self->memory[i]->flags & CL_MEM_USE_HOST_PTR);
    return may;
}

static struct loaded_kernel *twin_if_it_serves(const struct launch_command *self, struct loaded_kernel *code)
{
    const struct abi_launch *launch = &self->launch;
    const struct loaded_kernel *twin = code->twin;
    bool serves = twin && volume(launch->local_size) == 1 && volume(launch->global_size) <= INT32_MAX &&
                  !(launch->global_offset[0] | launch->global_offset[1] | launch->global_offset[2]) &&
                  abi_lane_room(self->local_memory_size) * twin->lane_count + twin->private_memory_fixed <=
                      DEVICE_PRIVATE_MEMORY_SIZE;
    return serves ? code->twin : code;
}

/* Sets *form to NULL, or to where the launch's time counts. */
static struct loaded_kernel *choose_code(struct kernel_form **form, const struct abi_launch *launch)
{
    struct deferred_kernel *kernel = (*form)->kernel;
    struct loaded_kernel *code = anycl__deferred_choose(*form);
    if ((*form)->request_flags & REQUEST_DRAFT || kernel_has_flag(code, ABI_KERNEL_OMITS_BUILDS))
        return code;
    uint32_t span_size[3];
    bool is_short = *form == &kernel->forms[FORM_FOR_ANY_LAUNCH] && anycl__find_span_size(code, launch, span_size);
    struct loaded_kernel *chosen = is_short ? anycl__deferred_choose_spanning(kernel, code, span_size) : code;
    *form = chosen ? NULL : &kernel->forms[FORM_FOR_SHORT_ROWS];
    return chosen ? chosen : code;
}

static cl_int submit(const struct enqueue *enqueue, cl_kernel kernel, struct kernel_form *form,
                     const struct abi_launch *launch, bool has_local_size)
{
    struct loaded_kernel *chosen = form ? choose_code(&form, launch) : kernel->code;
    const struct abi_kernel *code = &chosen->builds[0];
    size_t tail = code->argument_count * sizeof(cl_mem) + ABI_ALIGNMENT + code->argument_block_size;
    struct launch_checks *checks = NULL;
    if (code->flags & ABI_KERNEL_CHECKED)
        TRY(anycl__checked_begin(kernel, code, has_local_size ? launch->local_size : NULL, &checks));
    struct launch_command *self = anycl__command_create(enqueue, sizeof *self + tail);
    if (checks && !self)
        anycl__checker()->end(checks);
    REQUIRE_MEMORY(kernel->context, self);
    self->checks = checks;
    self->launch = *launch;
    self->is_draft = form && form->request_flags & REQUEST_DRAFT;
    atomic_init(&self->draft_time, 0);
    self->warming = form;
    capture_arguments(self, kernel, code);
    anycl__schedule_start(&self->schedule, twin_if_it_serves(self, chosen), launch);
    choose_ways_to_memory(self, chosen);
    if (may_run_alone(self))
        anycl__schedule_allow_alone(&self->schedule);
    const struct observer *observer = anycl__observer;
    if (observer)
        observer->launches(self->is_draft ? 0 : self->schedule.kernel->builds[0].lane_count);
    anycl__schedule_choose_direction(&self->schedule, &enqueue->queue->ended_at_back);

    struct command *command = &self->command;
    command->work = self->is_draft ? work_on_draft : work;
    command->replan = self->schedule.tuning ? replan : NULL;
    command->release = release;
    command->needs_stack = true;
    replan(command);
    return anycl__command_submit(command, enqueue);
}

/* A draft is for a small launch, which must have enough groups for proper code to take over if it is long after all. */
static enum form_kind form_for(cl_kernel kernel, const struct range_request *range, const struct abi_launch *launch)
{
    enum { FEW_ITEMS = 2, SEVERAL_ITEMS = 7, MOST_DRAFT_ITEMS = 512, FEWEST_DRAFT_GROUPS = 4 }; /* for each thread */
    uint64_t item_count = volume(launch->global_size), threads = anycl__device_thread_count(), group_size = 1;
    bool has_offset = false;
    for (cl_uint d = 0; d < range->dimension_count; d++) {
        group_size =
            saturating_multiply(group_size, range->local ? range->local[d] : kernel->signature->required_size[d]);
        has_offset |= launch->global_offset[d] != 0;
    }
    /* Checked code has no twin, so there the form for few work-items is simply scalar. */
    if (kernel->deferred->program->outline.request.flags & REQUEST_CHECKS)
        return group_size && group_size <= FEW_ITEMS ? FORM_FOR_FEW_ITEMS : FORM_FOR_ANY_LAUNCH;
    if (group_size == 1 && !has_offset && item_count <= INT32_MAX)
        return item_count <= FEW_ITEMS * threads       ? FORM_FOR_FEW_ITEMS
               : item_count <= SEVERAL_ITEMS * threads ? FORM_FOR_SEVERAL_ITEMS
                                                       : FORM_FOR_LONE_ITEMS;
    if (group_size && item_count <= MOST_DRAFT_ITEMS * threads &&
        item_count / group_size >= FEWEST_DRAFT_GROUPS * threads)
        return anycl__deferred_draft_if_cold(kernel->deferred);
    return FORM_FOR_ANY_LAUNCH;
}

static cl_int enqueue_kernel(const struct enqueue *enqueue, cl_kernel kernel, const struct range_request *range)
{
    TRY(anycl__enqueue_check(enqueue));
    cl_context context = enqueue->queue->context;
    REQUIRE_OBJECT(kernel, OBJECT_KERNEL, CL_INVALID_KERNEL);
    REQUIRE(context, kernel->context == context, CL_INVALID_CONTEXT, "the kernel and the queue are of two contexts");
    struct abi_launch launch;
    TRY(read_global_range(context, range, &launch));
    TRY(check_arguments(kernel));
    struct kernel_form *form = kernel->deferred ? &kernel->deferred->forms[form_for(kernel, range, &launch)] : NULL;
    if (form)
        TRY(anycl__deferred_prepare(form, context));
    const struct loaded_kernel *code = form ? form->first : kernel->code;
    TRY(check_memory(kernel, code));
    TRY(read_local_size(kernel, code, range, &launch));
    return is_empty(&launch)
               ? anycl__command_submit_empty(enqueue)
               : submit(enqueue, kernel, form, &launch, range->local || kernel->signature->required_size[0]);
}

cl_int CL_API_CALL anycl__cpu_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimension_count,
                                                     const size_t *offset, const size_t *global, const size_t *local,
                                                     cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct enqueue enqueue = {queue, CL_COMMAND_NDRANGE_KERNEL, wait_count, wait_list, event, false};
    return enqueue_kernel(&enqueue, kernel, &(struct range_request){dimension_count, offset, global, local});
}

cl_int CL_API_CALL anycl__cpu_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                            const cl_event *wait_list, cl_event *event)
{
    static const size_t one = 1;
    struct enqueue enqueue = {queue, CL_COMMAND_TASK, wait_count, wait_list, event, false};
    return enqueue_kernel(&enqueue, kernel, &(struct range_request){1, NULL, &one, &one});
}
