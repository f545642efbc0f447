/* The loops that run one region for a whole group, a sub-group at a time: as vectors, or else in steps. */
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/regions/steps.h"

struct runner {
    struct backend *backend;
    const struct item *item;
    const struct region *region;
    LLVMValueRef function;
    LLVMValueRef size, item_count; /* of a whole sub-group and of the group, each an i64 */
    LLVMValueRef first, count;     /* the current sub-group's first ITEM_INDEX, and its size */
};

static LLVMValueRef local_size(const struct runner *runner, unsigned dimension)
{
    return LLVMBuildZExt(runner->backend->builder, LLVMGetParam(runner->function, ITEM_LOCAL_SIZE + dimension),
                         runner->backend->i64, "");
}

static LLVMValueRef build_initialized(struct backend *backend, LLVMTypeRef type, int64_t number)
{
    LLVMValueRef variable = build_variable(backend, type);
    LLVMBuildStore(backend->builder, constant_of(type, number), variable);
    return variable;
}

static LLVMValueRef update(struct backend *backend, LLVMValueRef variable, LLVMOpcode opcode, LLVMValueRef operand)
{
    LLVMValueRef value = LLVMBuildBinOp(backend->builder, opcode, build_read(backend, variable), operand, "");
    LLVMBuildStore(backend->builder, value, variable);
    return value;
}

static LLVMBasicBlockRef begin_block(struct backend *backend)
{
    LLVMBasicBlockRef block = add_block(backend, "");
    LLVMBuildBr(backend->builder, block);
    build_in(backend, block);
    return block;
}

/* Goes on in a new block unless the condition holds. */
static void branch_if(struct backend *backend, LLVMValueRef condition, LLVMBasicBlockRef target)
{
    LLVMBasicBlockRef next = add_block(backend, "");
    LLVMBuildCondBr(backend->builder, condition, target, next);
    build_in(backend, next);
}

static struct counted_loop begin_sub_groups(struct runner *runner)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef padded =
        LLVMBuildAdd(builder, runner->item_count, constant_of(backend->i64, runner->item->sub_group_size - 1), "");
    struct counted_loop loop = begin_loop(backend, LLVMBuildUDiv(builder, padded, runner->size, ""));
    runner->first = LLVMBuildNUWMul(builder, loop.index, runner->size, "");
    runner->count = build_minimum(backend, LLVMBuildSub(builder, runner->item_count, runner->first, ""), runner->size);
    return loop;
}

/* `local_ids` are variables, or NULL for a function that finds its own. */
static LLVMValueRef call_for_lane(const struct runner *runner, LLVMValueRef callee, LLVMValueRef lane,
                                  const LLVMValueRef *local_ids)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef *values = pool_allocate(backend->pool, LLVMCountParams(runner->function), sizeof *values);
    LLVMGetParams(runner->function, values);
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef id = local_ids ? build_read(backend, local_ids[d]) : constant_of(backend->i64, 0);
        values[ITEM_LOCAL_ID + d] = LLVMBuildTrunc(builder, id, backend->i32, "");
        values[ITEM_GLOBAL_ID + d] = LLVMBuildAdd(builder, values[ITEM_GLOBAL_ID + d], id, "");
        values[ITEM_NARROW_GLOBAL_ID + d] = LLVMBuildTrunc(builder, values[ITEM_GLOBAL_ID + d], backend->i32, "");
    }
    values[ITEM_INDEX] = LLVMBuildAdd(builder, runner->first, lane, "");
    values[ITEM_LANE] = lane;
    values[ITEM_LANE_COUNT] = runner->size;
    values[ITEM_ACTIVE_COUNT] = LLVMBuildTrunc(builder, runner->count, backend->i32, "");
    return build_call(backend, callee, values);
}

static void advance_ids(const struct runner *runner, const LLVMValueRef local_ids[3])
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef done = add_block(backend, "");
    update(backend, local_ids[0], LLVMAdd, runner->size);
    LLVMBasicBlockRef again = begin_block(backend);
    branch_if(backend, LLVMBuildICmp(builder, LLVMIntULT, build_read(backend, local_ids[0]), local_size(runner, 0), ""),
              done);
    update(backend, local_ids[0], LLVMSub, local_size(runner, 0));
    LLVMValueRef one = constant_of(backend->i64, 1), row = update(backend, local_ids[1], LLVMAdd, one);
    branch_if(backend, LLVMBuildICmp(builder, LLVMIntULT, row, local_size(runner, 1), ""), again);
    update(backend, local_ids[1], LLVMSub, row);
    update(backend, local_ids[2], LLVMAdd, one);
    LLVMBuildBr(builder, again);
    build_in(backend, done);
}

/* The last start in a row for which a sub-group lies within it, or -1 if the narrow global id wraps around there. */
static LLVMValueRef build_last_start(const struct runner *runner)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef first =
        LLVMBuildAnd(builder, LLVMGetParam(runner->function, ITEM_GLOBAL_ID), constant_of(backend->i64, INT32_MAX), "");
    LLVMValueRef is_regular =
        LLVMBuildICmp(builder, LLVMIntULE, LLVMBuildAdd(builder, first, local_size(runner, 0), ""),
                      constant_of(backend->i64, INT64_C(1) << 31), "");
    return LLVMBuildSelect(builder, is_regular, LLVMBuildSub(builder, local_size(runner, 0), runner->size, ""),
                           constant_of(backend->i64, -1), "");
}

/* The last variant takes any sub-group. One before it is for those within a row. */
static void run_as_vectors(struct runner *runner)
{
    struct backend *backend = runner->backend;
    const struct region *region = runner->region;
    LLVMValueRef zero = constant_of(backend->i64, 0), last_start = build_last_start(runner), local_ids[3];
    for (unsigned d = 0; d < 3; d++)
        local_ids[d] = build_initialized(backend, backend->i64, 0);
    for (unsigned i = 0; i < region->variant_count; i++)
        add_attribute(region->variants[i].function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    struct counted_loop loop = begin_sub_groups(runner);
    LLVMBasicBlockRef done = add_block(backend, "");
    if (region->variant_count > 1) {
        LLVMBasicBlockRef fast = add_block(backend, "fast"), general = add_block(backend, "");
        LLVMValueRef fits =
            LLVMBuildICmp(backend->builder, LLVMIntSLE, build_read(backend, local_ids[0]), last_start, "");
        build_likely_branch(backend, fits, fast, general);
        build_in(backend, fast);
        build_likely_branch(backend, call_for_lane(runner, region->variants[0].function, zero, local_ids), done,
                            general);
        build_in(backend, general);
    }
    call_for_lane(runner, region->variants[region->variant_count - 1].function, zero, NULL);
    LLVMBuildBr(backend->builder, done);
    build_in(backend, done);
    advance_ids(runner, local_ids);
    end_loop(backend, loop);
}

static LLVMValueRef slot_of(const struct runner *runner, LLVMValueRef lane, enum step_slot slot)
{
    return build_step_slot(runner->backend, runner->region,
                           LLVMBuildAdd(runner->backend->builder, runner->first, lane, ""), slot);
}

static LLVMValueRef read_slot(const struct runner *runner, LLVMValueRef lane, enum step_slot slot)
{
    struct backend *backend = runner->backend;
    LLVMValueRef value = LLVMBuildLoad2(backend->builder, backend->i32, slot_of(runner, lane, slot), "");
    return LLVMBuildSExt(backend->builder, value, backend->i64, "");
}

static LLVMValueRef build_is(struct backend *backend, LLVMValueRef value, int64_t number)
{
    return LLVMBuildICmp(backend->builder, LLVMIntEQ, value, constant_of(backend->i64, number), "");
}

static LLVMValueRef build_has_lane(struct backend *backend, LLVMValueRef mask, LLVMValueRef lane)
{
    return build_has_flag(backend, LLVMBuildLShr(backend->builder, mask, lane, ""), 1);
}

static LLVMValueRef find_next_meeting(const struct runner *runner)
{
    struct backend *backend = runner->backend;
    LLVMValueRef least = build_initialized(backend, backend->i64, MEETING_END);
    struct counted_loop lanes = begin_loop(backend, runner->count);
    LLVMValueRef meeting = read_slot(runner, lanes.index, SLOT_MEETING);
    LLVMBuildStore(backend->builder, build_minimum(backend, build_read(backend, least), meeting), least);
    end_loop(backend, lanes);
    return build_read(backend, least);
}

/* The mask of the lanes whose slot has that value. */
static LLVMValueRef find_lanes(const struct runner *runner, enum step_slot slot, LLVMValueRef value)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef mask = build_initialized(backend, backend->i64, 0);
    struct counted_loop lanes = begin_loop(backend, runner->count);
    LLVMValueRef is_equal = LLVMBuildICmp(builder, LLVMIntEQ, read_slot(runner, lanes.index, slot), value, "");
    update(backend, mask, LLVMOr,
           LLVMBuildShl(builder, LLVMBuildZExt(builder, is_equal, backend->i64, ""), lanes.index, ""));
    end_loop(backend, lanes);
    return build_read(backend, mask);
}

/* Each lane receives before any goes on. What an inactive one receives is never read. */
static void exchange_values(const struct runner *runner, LLVMValueRef active)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef zero = constant_of(backend->i64, 0);
    LLVMValueRef ballot =
        LLVMBuildAnd(builder, active, LLVMBuildNot(builder, find_lanes(runner, SLOT_OFFERED, zero), ""), "");
    LLVMValueRef first = build_intrinsic(backend, "llvm.cttz", (LLVMTypeRef[]){backend->i64, NULL},
                                         (LLVMValueRef[]){active, constant_of(backend->i1, 1)});
    struct counted_loop lanes = begin_loop(backend, runner->count);
    LLVMValueRef wanted = read_slot(runner, lanes.index, SLOT_WANTED);
    LLVMValueRef source = LLVMBuildSelect(builder, build_is(backend, wanted, WANTS_FIRST), first,
                                          LLVMBuildURem(builder, wanted, runner->size, ""), "");
    LLVMValueRef is_active = build_has_lane(backend, active, source);
    LLVMValueRef value = read_slot(runner, LLVMBuildSelect(builder, is_active, source, zero, ""), SLOT_OFFERED);
    value = LLVMBuildSelect(builder, build_is(backend, wanted, WANTS_BALLOT), ballot,
                            LLVMBuildSelect(builder, is_active, value, zero, ""), "");
    LLVMBuildStore(builder, LLVMBuildTrunc(builder, value, backend->i32, ""),
                   slot_of(runner, lanes.index, SLOT_RECEIVED));
    end_loop(backend, lanes);
}

static void run_step(const struct runner *runner, LLVMValueRef meeting)
{
    struct backend *backend = runner->backend;
    LLVMValueRef active = find_lanes(runner, SLOT_MEETING, meeting);
    exchange_values(runner, active);
    struct counted_loop lanes = begin_loop(backend, runner->count);
    LLVMBasicBlockRef next = add_block(backend, "");
    branch_if(backend, LLVMBuildNot(backend->builder, build_has_lane(backend, active, lanes.index), ""), next);
    call_for_lane(runner, runner->region->function, lanes.index, NULL);
    LLVMBuildBr(backend->builder, next);
    build_in(backend, next);
    end_loop(backend, lanes);
}

/* Where the private arrays are in the context memory, the sub-groups take turns, so one may wait for another. */
static void run_in_steps(struct runner *runner)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    struct counted_loop items = begin_loop(backend, runner->item_count);
    LLVMBuildStore(builder, constant_of(backend->i32, MEETING_START),
                   build_step_slot(backend, runner->region, items.index, SLOT_MEETING));
    end_loop(backend, items);

    LLVMBasicBlockRef round = begin_block(backend), next = add_block(backend, "");
    LLVMValueRef has_run = build_initialized(backend, backend->i1, 0);
    struct counted_loop sub_groups = begin_sub_groups(runner);
    LLVMBasicBlockRef turn = begin_block(backend);
    LLVMValueRef meeting = find_next_meeting(runner);
    branch_if(backend, build_is(backend, meeting, MEETING_END), next);
    run_step(runner, meeting);
    LLVMBuildStore(builder, constant_of(backend->i1, 1), has_run);
    LLVMBuildBr(builder, runner->item->has_barriers ? next : turn);
    build_in(backend, next);
    end_loop(backend, sub_groups);
    branch_if(backend, build_read(backend, has_run), round);
}

LLVMValueRef add_sub_group_loops(struct backend *backend, const struct kernel_build *build, const struct region *region)
{
    LLVMValueRef function = add_function(backend, "sub_groups", LLVMGlobalGetValueType(build->item->function));
    struct runner runner = {backend, build->item, region, function,
                            .size = constant_of(backend->i64, build->item->sub_group_size)};
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    runner.item_count = local_size(&runner, 0);
    for (unsigned d = 1; d < 3; d++)
        runner.item_count = LLVMBuildMul(backend->builder, runner.item_count, local_size(&runner, d), "");
    (region->variant_count ? run_as_vectors : run_in_steps)(&runner);
    LLVMBuildRetVoid(backend->builder);
    return function;
}
