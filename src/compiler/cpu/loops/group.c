/* The run function: a loop over groups, and in it a state machine over regions. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/passes.h"

#include <stddef.h>

enum {
    /* The pitch is a whole number of vectors and one more, which keeps blocks from sharing their cache sets. */
    PITCH_STEP = 16,
    /* Up to this context size, there is room for the largest group, so that every address is a constant offset. */
    SMALL_CONTEXT = 1024,
    /* LLVM's time grows with the square of a function's loops. */
    MOST_INLINED_REGIONS = 12
};

enum { RUN_LAUNCH, RUN_WORKER, RUN_FIRST, RUN_COUNT, RUN_PARAMETER_COUNT }; /* of an abi_run_function */

struct runner {
    struct backend *backend;
    struct kernel_build *build;
    LLVMValueRef *values;      /* the item function's parameters, for the group's first work-item */
    LLVMValueRef *rows;        /* by region: see add_row_loops */
    LLVMBasicBlockRef *starts; /* of the regions, with the group's end in place of region 0 */
};

static LLVMValueRef build_field(struct backend *backend, LLVMTypeRef type, LLVMValueRef record, size_t offset)
{
    return LLVMBuildLoad2(backend->builder, type, build_constant_offset(backend, record, offset), "");
}

static LLVMTypeRef type_of_parameter(const struct runner *runner, unsigned parameter)
{
    return LLVMTypeOf(LLVMGetParam(runner->build->item->function, parameter));
}

static LLVMValueRef narrow(struct backend *backend, LLVMValueRef value)
{
    return LLVMBuildTrunc(backend->builder, value, backend->i32, "");
}

static LLVMValueRef wide_value(const struct runner *runner, unsigned parameter)
{
    return LLVMBuildZExt(runner->backend->builder, runner->values[parameter], runner->backend->i64, "");
}

/* NULL unless every launch has the same. */
static const unsigned *fixed_local_size(const struct item *item)
{
    if (item->span.kind != NO_SPAN)
        return item->span.kind == SPAN_ROWS_OF_RANGE ? NULL : item->span.size;
    return item->required_size[0] && !item->is_group_independent ? item->required_size : NULL;
}

static void read_launch(struct runner *runner, LLVMValueRef launch)
{
    struct backend *backend = runner->backend;
    const struct item *item = runner->build->item;
    LLVMValueRef *values = runner->values;
    values[ITEM_LAUNCH] = launch;
    values[ITEM_FLAGS] = build_field(backend, backend->i64, launch, offsetof(struct abi_launch, flags));
    values[ITEM_WORK_DIM] =
        narrow(backend, build_field(backend, backend->i64, launch, offsetof(struct abi_launch, work_dim)));
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef base = build_constant_offset(backend, launch, d * sizeof(uint64_t));
        values[ITEM_GLOBAL_OFFSET + d] =
            build_field(backend, backend->i64, base, offsetof(struct abi_launch, global_offset));
        values[ITEM_GLOBAL_SIZE + d] =
            build_field(backend, backend->i64, base, offsetof(struct abi_launch, global_size));
        values[ITEM_GROUP_COUNT + d] =
            build_field(backend, backend->i64, base, offsetof(struct abi_launch, group_count));
        values[ITEM_ENQUEUED_SIZE + d] =
            fixed_local_size(item)
                ? constant_of(backend->i32, fixed_local_size(item)[d])
                : narrow(backend, build_field(backend, backend->i64, base, offsetof(struct abi_launch, local_size)));
    }
}

static void read_arguments(struct runner *runner)
{
    struct backend *backend = runner->backend;
    const struct item *item = runner->build->item;
    LLVMValueRef block =
        build_field(backend, backend->pointer, runner->values[ITEM_LAUNCH], offsetof(struct abi_launch, arguments));
    set_mark(backend, block, "dereferenceable", constant_of(backend->i64, item->argument_block_size));
    for (unsigned i = 0; i < item->argument_count; i++) {
        LLVMTypeRef type = type_of_parameter(runner, ITEM_ARGUMENTS + i);
        LLVMValueRef value = build_constant_offset(backend, block, item->arguments[i].offset);
        if (type == type_of_parameter(runner, ITEM_LOCAL_MEMORY))
            value =
                build_offset(backend, runner->values[ITEM_LOCAL_MEMORY], build_field(backend, backend->i64, value, 0));
        else if (!item->arguments[i].is_in_place)
            value = build_load(backend, type, value, item->arguments[i].alignment);
        runner->values[ITEM_ARGUMENTS + i] = value;
    }
}

static LLVMValueRef build_pitch(const struct runner *runner)
{
    struct backend *backend = runner->backend;
    LLVMValueRef items = constant_of(backend->i64, 1);
    for (unsigned d = 0; d < 3; d++)
        items = LLVMBuildMul(backend->builder, items, wide_value(runner, ITEM_ENQUEUED_SIZE + d), "");
    if (!LLVMIsConstant(items) && runner->build->context_size <= SMALL_CONTEXT)
        items = constant_of(backend->i64, ABI_MAX_GROUP_SIZE);
    /* Large blocks would be costly to round up, and gain nothing by it. */
    if (!runner->build->interleaves)
        return items;
    items = LLVMBuildAdd(backend->builder, items, constant_of(backend->i64, 2 * PITCH_STEP - 1), "");
    return LLVMBuildAnd(backend->builder, items, constant_of(backend->i64, -PITCH_STEP), "");
}

static void read_worker(struct runner *runner, LLVMValueRef worker)
{
    struct backend *backend = runner->backend;
    struct kernel_build *build = runner->build;
    LLVMValueRef *values = runner->values;
    values[ITEM_LOCAL_MEMORY] = build_field(backend, type_of_parameter(runner, ITEM_LOCAL_MEMORY), worker,
                                            offsetof(struct abi_worker, local_memory));
    values[ITEM_LOCAL_MEMORY_SIZE] =
        build_field(backend, backend->i64, worker, offsetof(struct abi_worker, local_memory_size));
    values[ITEM_SCRATCH] = build_field(backend, type_of_parameter(runner, ITEM_SCRATCH), worker,
                                       offsetof(struct abi_worker, private_memory));

    uint64_t scratch_size = round_up(build->scratch_size * build->lane_count, ABI_ALIGNMENT);
    LLVMValueRef context = build_field(backend, type_of_parameter(runner, ITEM_CONTEXT), worker,
                                       offsetof(struct abi_worker, private_memory));
    values[ITEM_CONTEXT] = build_constant_offset(backend, context, scratch_size);
    values[ITEM_PITCH] = build_pitch(runner);
    values[ITEM_PRIVATE_MEMORY_SIZE] = LLVMBuildAdd(
        backend->builder, constant_of(backend->i64, scratch_size),
        LLVMBuildMul(backend->builder, values[ITEM_PITCH], constant_of(backend->i64, build->context_size), ""), "");
    int64_t pitch = build->interleaves ? 2 * PITCH_STEP : 0;
    build->private_memory_per_item = constant_integer(values[ITEM_PITCH], &pitch) ? 0 : build->context_size;
    build->private_memory_fixed = scratch_size + pitch * build->context_size;

    for (unsigned i = ITEM_SHARED_IN; i <= ITEM_SHARED_OUT; i++) {
        values[i] = build_variable(backend, LLVMArrayType2(backend->i8, build->shared_size));
        LLVMSetAlignment(values[i], ABI_ALIGNMENT);
    }
}

/* A number with several digits, lowest first, each with a limit of its own but the last. */
struct odometer {
    LLVMValueRef variables[3], limits[3];
    unsigned count;
};

static void set_odometer(struct backend *backend, struct odometer *odometer, LLVMValueRef number)
{
    for (unsigned i = 0; i < odometer->count; i++) {
        odometer->variables[i] = build_variable(backend, LLVMTypeOf(number));
        bool is_last = i + 1 == odometer->count;
        LLVMValueRef digit = is_last ? number : LLVMBuildURem(backend->builder, number, odometer->limits[i], "");
        LLVMBuildStore(backend->builder, digit, odometer->variables[i]);
        number = is_last ? number : LLVMBuildUDiv(backend->builder, number, odometer->limits[i], "");
    }
}

static void advance_odometer(struct backend *backend, const struct odometer *odometer)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(odometer->limits[0]);
    LLVMValueRef carry = constant_of(backend->i1, 1);
    for (unsigned i = 0; i < odometer->count; i++) {
        LLVMValueRef digit = LLVMBuildAdd(builder, build_read(backend, odometer->variables[i]),
                                          LLVMBuildZExt(builder, carry, type, ""), "");
        carry = LLVMBuildICmp(builder, LLVMIntEQ, digit, odometer->limits[i], "");
        if (i + 1 < odometer->count)
            digit = LLVMBuildSelect(builder, carry, LLVMConstNull(type), digit, "");
        LLVMBuildStore(builder, digit, odometer->variables[i]);
    }
}

static void enter_group(struct runner *runner, const struct odometer *group)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    const struct item *item = runner->build->item;
    LLVMValueRef *values = runner->values;
    for (unsigned d = 0; d < 3; d++) {
        values[ITEM_GROUP_ID + d] = build_read(backend, group->variables[d]);
        LLVMValueRef size = wide_value(runner, ITEM_ENQUEUED_SIZE + d);
        LLVMValueRef before = LLVMBuildMul(builder, values[ITEM_GROUP_ID + d], size, "");
        values[ITEM_GLOBAL_ID + d] = LLVMBuildAdd(builder, before, values[ITEM_GLOBAL_OFFSET + d], "");
        if (!item->has_uniform_groups || item->is_group_independent)
            size = build_minimum(backend, size, LLVMBuildSub(builder, values[ITEM_GLOBAL_SIZE + d], before, ""));
        values[ITEM_LOCAL_SIZE + d] = narrow(backend, size);
    }
}

/* Lays the group's rows end to end. */
static void join_rows(struct runner *runner, const struct span *span)
{
    struct backend *backend = runner->backend;
    LLVMValueRef *sizes = &runner->values[ITEM_LOCAL_SIZE];
    for (unsigned d = 1; d < span->digit_count; d++) {
        sizes[0] = LLVMBuildMul(backend->builder, sizes[0], sizes[d], "");
        sizes[d] = constant_of(backend->i32, 1);
    }
    for (unsigned d = 0; d < 3; d++)
        runner->values[ITEM_ENQUEUED_SIZE + d] = sizes[d];
}

/* Makes one group of this and those that follow it in dimension 0, and leaves the odometer at the last of them.
 * Returns their number, which is at most `most`. */
static LLVMValueRef join_groups(struct runner *runner, const struct odometer *group, LLVMValueRef most)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef *values = runner->values, first = values[ITEM_GROUP_ID];
    most =
        build_minimum(backend, most, constant_of(backend->i64, ABI_MAX_GROUP_SIZE / runner->build->item->span.size[0]));
    LLVMValueRef count = build_minimum(backend, most, LLVMBuildSub(builder, values[ITEM_GROUP_COUNT], first, ""));
    LLVMValueRef end = LLVMBuildAdd(builder, first, count, "");
    LLVMBuildStore(builder, LLVMBuildSub(builder, end, constant_of(backend->i64, 1), ""), group->variables[0]);
    values[ITEM_LOCAL_SIZE] = LLVMBuildMul(builder, values[ITEM_LOCAL_SIZE], narrow(backend, count), "");
    return count;
}

static void run_region(struct runner *runner, const struct region *region)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef in = runner->values[ITEM_SHARED_IN], out = runner->values[ITEM_SHARED_OUT];
    LLVMBuildStore(builder, constant_of(backend->i32, 0), out);
    build_call(backend, runner->rows[region - runner->build->regions], runner->values);
    for (unsigned i = 0; i < runner->build->shared_count; i++) {
        struct shared_slot slot = runner->build->shared[i];
        LLVMBuildStore(builder, build_field(backend, slot.type, out, slot.offset),
                       build_constant_offset(backend, in, slot.offset));
    }
    if (region->successor_count == 1) {
        LLVMBuildBr(builder, runner->starts[region->successors[0]]);
        return;
    }
    LLVMValueRef choice = LLVMBuildSwitch(builder, build_field(backend, backend->i32, out, 0), runner->starts[0],
                                          region->successor_count);
    for (unsigned i = 0; i < region->successor_count; i++)
        LLVMAddCase(choice, constant_of(backend->i32, region->successors[i]), runner->starts[region->successors[i]]);
}

static void run_groups(struct runner *runner, LLVMValueRef first, LLVMValueRef count)
{
    struct backend *backend = runner->backend;
    const struct kernel_build *build = runner->build;
    const LLVMValueRef *counts = &runner->values[ITEM_GROUP_COUNT];
    struct odometer group = {.count = 3, .limits = {counts[0], counts[1], counts[2]}};
    set_odometer(backend, &group, first);
    struct counted_loop loop = begin_loop(backend, count);
    enter_group(runner, &group);
    if (build->item->span.kind == SPAN_GROUPS) {
        loop.step = join_groups(runner, &group, LLVMBuildSub(backend->builder, count, loop.index, ""));
    } else if (build->item->span.kind != NO_SPAN) {
        join_rows(runner, &build->item->span);
    }
    runner->starts = pool_allocate(backend->pool, build->region_count, sizeof *runner->starts);
    for (unsigned i = 0; i < build->region_count; i++)
        runner->starts[i] = add_block(backend, "region");
    for (unsigned i = 0; i < build->region_count; i++) {
        if (i)
            build_in(backend, runner->starts[i]);
        run_region(runner, &build->regions[i]);
    }
    build_in(backend, runner->starts[0]);
    advance_odometer(backend, &group);
    end_loop(backend, loop);
}

unsigned count_lanes(const struct kernel_build *build)
{
    unsigned count = build->item->has_sub_groups ? build->item->sub_group_size : 1;
    for (unsigned i = 0; i < build->region_count; i++)
        for (unsigned v = 0; v < build->regions[i].variant_count; v++)
            if (build->regions[i].variants[v].lanes > count)
                count = build->regions[i].variants[v].lanes;
    return count;
}

void add_group_loops(struct backend *backend, struct kernel_build *build)
{
    LLVMTypeRef parameters[] = {backend->pointer, backend->pointer, backend->i64, backend->i64};
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(backend->context), parameters, COUNT_OF(parameters), false);
    build->run = add_function(backend, pool_format(backend->pool, "%s.run", build->item->name), type);
    build->lane_count = count_lanes(build);
    if (backend->plan && build->item->may_run_alone)
        add_mark(build->run, MAY_RUN_ALONE_MARK);

    struct runner runner = {
        backend, build,
        .values = pool_allocate(backend->pool, ITEM_ARGUMENTS + build->item->argument_count, sizeof *runner.values)};
    for (unsigned i = 0; i < ITEM_ARGUMENTS; i++)
        runner.values[i] = LLVMConstNull(type_of_parameter(&runner, i));
    runner.rows = pool_allocate(backend->pool, build->region_count, sizeof *runner.rows);
    for (unsigned i = 0; i < build->region_count; i++) {
        runner.rows[i] =
            (build->item->has_sub_groups ? add_sub_group_loops : add_row_loops)(backend, build, &build->regions[i]);
        add_attribute(runner.rows[i], LLVMAttributeFunctionIndex,
                      build->region_count > MOST_INLINED_REGIONS ? "noinline" : "alwaysinline", 0);
    }
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, build->run, ""));
    read_launch(&runner, LLVMGetParam(build->run, RUN_LAUNCH));
    read_worker(&runner, LLVMGetParam(build->run, RUN_WORKER));
    read_arguments(&runner);
    run_groups(&runner, LLVMGetParam(build->run, RUN_FIRST), LLVMGetParam(build->run, RUN_COUNT));
    LLVMBuildRetVoid(backend->builder);
}

/* Makes a build that needs distinct buffers leave other launches to `fallback`. */
static void add_fallback(struct backend *backend, struct kernel_build *build, const struct kernel_build *fallback)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMGlobalGetValueType(build->run);
    LLVMValueRef function = add_function(backend, value_name(build->run), type), arguments[RUN_PARAMETER_COUNT];
    LLVMGetParams(function, arguments);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    LLVMValueRef flags = build_field(backend, backend->i64, arguments[RUN_LAUNCH], offsetof(struct abi_launch, flags));
    LLVMValueRef run = LLVMBuildSelect(builder, build_has_flag(backend, flags, ABI_LAUNCH_DISTINCT_BUFFERS), build->run,
                                       fallback->run, "");
    LLVMBuildCall2(builder, type, run, arguments, RUN_PARAMETER_COUNT, "");
    LLVMBuildRetVoid(builder);
    build->run = function;
    if (fallback->private_memory_fixed > build->private_memory_fixed)
        build->private_memory_fixed = fallback->private_memory_fixed;
    if (fallback->private_memory_per_item > build->private_memory_per_item)
        build->private_memory_per_item = fallback->private_memory_per_item;
}

void add_fallbacks(struct backend *backend, struct kernel *kernel)
{
    for (unsigned i = 0; kernel->fallback && i < kernel->build_count; i++)
        add_fallback(backend, &kernel->builds[i], kernel->fallback);
}
