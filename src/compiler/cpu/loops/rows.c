/* The loops that run one region for a whole group. A row of work-items is covered by the widest variant that fits and
 * does not give up. */
#include "compiler/cpu/loops/rows.h"

#include "bundle/kernel_abi.h"
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/passes.h"

#include <string.h>

static LLVMValueRef local_size(const struct row_runner *runner, unsigned dimension)
{
    return LLVMBuildZExt(runner->backend->builder, runner->values[ITEM_LOCAL_SIZE + dimension], runner->backend->i64,
                         "");
}

static void set_ids(struct row_runner *runner, unsigned dimension, LLVMValueRef local_id)
{
    struct backend *backend = runner->backend;
    LLVMValueRef global_id =
        LLVMBuildAdd(backend->builder, LLVMGetParam(runner->function, ITEM_GLOBAL_ID + dimension), local_id, "");
    LLVMValueRef narrow_id = LLVMBuildTrunc(backend->builder, local_id, backend->i32, "");
    if (LLVMIsATruncInst(narrow_id)) {
        LLVMSetNUW(narrow_id, true);
        LLVMSetNSW(narrow_id, true);
    }
    runner->values[ITEM_LOCAL_ID + dimension] = narrow_id;
    runner->values[ITEM_GLOBAL_ID + dimension] = global_id;
    runner->values[ITEM_NARROW_GLOBAL_ID + dimension] = LLVMBuildTrunc(backend->builder, global_id, backend->i32, "");
}

static void copy_shared(const struct row_runner *runner, LLVMValueRef to, LLVMValueRef from)
{
    struct backend *backend = runner->backend;
    for (unsigned i = 0; i < runner->build->shared_count; i++) {
        struct shared_slot slot = runner->build->shared[i];
        LLVMValueRef value = build_load(backend, slot.type, build_constant_offset(backend, from, slot.offset), 1);
        build_store(backend, value, build_constant_offset(backend, to, slot.offset), 1);
    }
}

/* The callee gets a copy of the group's shared values, so that the other variants can have them in registers. */
static LLVMValueRef call_apart(struct row_runner *runner, LLVMValueRef function)
{
    struct backend *backend = runner->backend;
    LLVMValueRef *values = runner->values, own[] = {values[ITEM_SHARED_IN], values[ITEM_SHARED_OUT]};
    for (unsigned i = 0; i < COUNT_OF(own); i++) {
        LLVMValueRef copy = build_variable(backend, LLVMArrayType2(backend->i8, runner->build->shared_size));
        LLVMSetAlignment(copy, ABI_ALIGNMENT);
        copy_shared(runner, copy, own[i]);
        values[ITEM_SHARED_IN + i] = copy;
    }
    LLVMValueRef result = build_call(backend, function, values);
    copy_shared(runner, own[1], values[ITEM_SHARED_OUT]);
    memcpy(&values[ITEM_SHARED_IN], own, sizeof own);
    return result;
}

LLVMValueRef call_variant(struct row_runner *runner, struct variant variant, LLVMValueRef position,
                          LLVMValueRef active_count)
{
    struct backend *backend = runner->backend;
    set_ids(runner, runner->build->dimension, position);
    runner->values[ITEM_INDEX] = LLVMBuildAdd(backend->builder, runner->row_start, position, "");
    runner->values[ITEM_LANE] = constant_of(backend->i64, 0);
    runner->values[ITEM_LANE_COUNT] = constant_of(backend->i64, variant.lanes);
    runner->values[ITEM_ACTIVE_COUNT] = LLVMBuildTrunc(backend->builder, active_count, backend->i32, "");
    if (is_apart(variant))
        return call_apart(runner, variant.function);
    add_attribute(variant.function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    return build_call(backend, variant.function, runner->values);
}

void repeat_variant(struct row_runner *runner, struct variant variant, LLVMValueRef position, LLVMValueRef end)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMBasicBlockRef test = add_block(backend, ""), attempt = add_block(backend, "fast");
    LLVMBasicBlockRef success = add_block(backend, ""), after = add_block(backend, "");
    LLVMValueRef lanes = constant_of(backend->i64, variant.lanes);
    LLVMValueRef last = LLVMBuildSelect(builder, runner->row_is_regular, LLVMBuildSub(builder, end, lanes, ""),
                                        constant_of(backend->i64, -1), "");
    LLVMBuildBr(builder, test);
    build_in(backend, test);
    LLVMValueRef start = build_read(backend, position);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntSLE, start, last, ""), attempt, after);
    build_in(backend, attempt);
    build_likely_branch(backend, call_variant(runner, variant, start, lanes), success, after);
    build_in(backend, success);
    LLVMBuildStore(builder, LLVMBuildNSWAdd(builder, start, lanes, ""), position);
    LLVMBuildBr(builder, test);
    build_in(backend, after);
}

/* A stencil gives up at both ends of a row. If it starts again after half a step, the other half is all that is left at
 * the far end. */
unsigned lanes_passed_on(const struct row_runner *runner, const struct region *region, unsigned level)
{
    unsigned lanes = region->variants[level].lanes;
    bool has_long_halves = level + 1 < region->variant_count && lanes >= MOST_PARTS * region->variants[level + 1].lanes;
    return runner->build->item->is_group_independent && has_long_halves ? lanes / 2 : lanes;
}

/* Sets the start of the row that a position among joined rows lies in, and returns the position within that. */
static LLVMValueRef enter_joined_row(struct row_runner *runner, LLVMValueRef position)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef within = build_variable(backend, backend->i64);
    LLVMBasicBlockRef later = add_block(backend, ""), done = add_block(backend, "");
    LLVMBuildStore(builder, position, within);
    build_likely_branch(backend, LLVMBuildICmp(builder, LLVMIntULT, position, runner->row_length, ""), done, later);
    build_in(backend, later);
    LLVMBuildStore(builder, LLVMBuildURem(builder, position, runner->row_length, ""), within);
    LLVMBuildBr(builder, done);
    build_in(backend, done);
    runner->row_start = LLVMBuildSub(builder, position, build_read(backend, within), "");
    return build_read(backend, within);
}

void cover_row(struct row_runner *runner, const struct region *region, unsigned level, LLVMValueRef position,
               LLVMValueRef end)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    struct variant variant = region->variants[level];
    bool is_last = level + 1 == region->variant_count;
    LLVMBasicBlockRef top = add_block(backend, ""), rest = add_block(backend, ""), done = add_block(backend, "");
    LLVMBuildBr(builder, top);
    build_in(backend, top);
    if (!is_last)
        repeat_variant(runner, variant, position, end);
    LLVMValueRef start = build_read(backend, position);
    LLVMValueRef is_done = LLVMBuildICmp(builder, LLVMIntUGE, start, end, "");
    if (is_last)
        LLVMBuildCondBr(builder, is_done, done, rest);
    else
        build_likely_branch(backend, is_done, done, rest);
    build_in(backend, rest);
    LLVMValueRef step = build_minimum(backend, LLVMBuildSub(builder, end, start, ""),
                                      constant_of(backend->i64, lanes_passed_on(runner, region, level)));
    if (is_last) {
        step = LLVMBuildSelect(builder, runner->row_is_regular, step, constant_of(backend->i64, 1), "");
        call_variant(runner, variant, runner->joins_rows ? enter_joined_row(runner, start) : start, step);
        LLVMBuildStore(builder, LLVMBuildAdd(builder, start, step, ""), position);
    } else {
        cover_row(runner, region, level + 1, position, LLVMBuildAdd(builder, start, step, ""));
    }
    LLVMBuildBr(builder, top);
    build_in(backend, done);
}

LLVMValueRef build_position(struct backend *backend, LLVMValueRef start)
{
    LLVMValueRef position = build_variable(backend, backend->i64);
    LLVMBuildStore(backend->builder, start, position);
    return position;
}

/* The work-items beyond the bound do nothing, so a vector that it cuts need not go to the general variant. */
static LLVMValueRef build_row_end(const struct row_runner *runner, const struct region *region)
{
    struct backend *backend = runner->backend;
    if (!runner->row_bound)
        return runner->row_length;
    LLVMValueRef operands[] = {build_call(backend, runner->row_bound, runner->values), constant_of(backend->i64, 1)};
    LLVMValueRef count = build_intrinsic(backend, "llvm.umax", (LLVMTypeRef[]){backend->i64, NULL}, operands);
    int64_t lanes = region->variant_count ? region->variants[region->variant_count - 1].lanes : 1;
    count = LLVMBuildAdd(backend->builder, count, constant_of(backend->i64, lanes - 1), "");
    count = LLVMBuildAnd(backend->builder, count, constant_of(backend->i64, -lanes), "");
    return build_minimum(backend, count, runner->row_length);
}

static void run_row(struct row_runner *runner, const struct region *region)
{
    struct backend *backend = runner->backend;
    if (region->peels_edges) {
        cover_peeled_row(runner, region);
    } else if (region->variant_count) {
        LLVMValueRef end = build_row_end(runner, region);
        cover_row(runner, region, 0, build_position(backend, constant_of(backend->i64, 0)), end);
    } else {
        struct counted_loop loop = begin_loop(backend, build_row_end(runner, region));
        call_variant(runner, (struct variant){region->function, .lanes = 1}, loop.index, constant_of(backend->i64, 1));
        end_loop(backend, loop);
    }
}

/* The rows of one plane of the group, which follow one another in `dimension` and are numbered from `first_row`. */
struct plane {
    unsigned dimension;
    LLVMValueRef first_row;
};

static void enter_row(struct row_runner *runner, struct plane plane, LLVMValueRef row)
{
    LLVMBuilderRef builder = runner->backend->builder;
    set_ids(runner, plane.dimension, row);
    runner->row_start = LLVMBuildMul(builder, LLVMBuildAdd(builder, plane.first_row, row, ""), runner->row_length, "");
}

static void leave_row(struct row_runner *runner, struct plane plane, LLVMValueRef row, LLVMBasicBlockRef again,
                      LLVMBasicBlockRef done)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef next = LLVMBuildNUWAdd(builder, build_read(backend, row), constant_of(backend->i64, 1), "");
    LLVMBuildStore(builder, next, row);
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, local_size(runner, plane.dimension), ""), again,
                    done);
}

struct column {
    LLVMValueRef start, fits; /* whether the widest variant does */
    LLVMValueRef row;         /* a variable */
};

/* Goes down the column for as long as a whole stack of rows fits and succeeds. */
static void run_stacks(struct row_runner *runner, const struct region *region, struct plane plane, struct column column)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    struct variant stack = {region->stack.function, .lanes = region->variants[0].lanes};
    LLVMBasicBlockRef test = add_block(backend, ""), attempt = add_block(backend, "stack");
    LLVMBasicBlockRef success = add_block(backend, ""), after = add_block(backend, "");
    LLVMBuildCondBr(builder, column.fits, test, after);
    build_in(backend, test);
    LLVMValueRef first = build_read(backend, column.row);
    LLVMValueRef end = LLVMBuildNUWAdd(builder, first, constant_of(backend->i64, region->stack.row_count), "");
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULE, end, local_size(runner, plane.dimension), ""), attempt,
                    after);
    build_in(backend, attempt);
    enter_row(runner, plane, first);
    build_likely_branch(backend, call_variant(runner, stack, column.start, constant_of(backend->i64, stack.lanes)),
                        success, after);
    build_in(backend, success);
    LLVMBuildStore(builder, end, column.row);
    LLVMBuildBr(builder, test);
    build_in(backend, after);
}

/* The widest variant has a loop of its own, so that what the rows have in common is loaded before it. */
static void run_column(struct row_runner *runner, const struct region *region, struct plane plane, LLVMValueRef start)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef lanes = constant_of(backend->i64, region->variants[0].lanes),
                 end = LLVMBuildAdd(builder, start, lanes, "");
    LLVMValueRef fits = LLVMBuildAnd(builder, runner->row_is_regular,
                                     LLVMBuildICmp(builder, LLVMIntULE, end, runner->row_length, ""), "");
    end = build_minimum(backend, end, runner->row_length);
    LLVMValueRef row = build_position(backend, constant_of(backend->i64, 0));
    LLVMBasicBlockRef top = add_block(backend, ""), attempt = add_block(backend, "fast"),
                      success = add_block(backend, "");
    LLVMBasicBlockRef rest = add_block(backend, ""), done = add_block(backend, "");
    if (region->stack.function) {
        run_stacks(runner, region, plane, (struct column){start, fits, row});
        LLVMValueRef height = local_size(runner, plane.dimension);
        LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, build_read(backend, row), height, ""), top, done);
    } else {
        LLVMBuildBr(builder, top);
    }
    build_in(backend, top);
    build_likely_branch(backend, fits, attempt, rest);
    build_in(backend, attempt);
    enter_row(runner, plane, build_read(backend, row));
    build_likely_branch(backend, call_variant(runner, region->variants[0], start, lanes), success, rest);
    build_in(backend, success);
    leave_row(runner, plane, row, attempt, done);
    build_in(backend, rest);
    enter_row(runner, plane, build_read(backend, row));
    cover_row(runner, region, 1, build_position(backend, start), end);
    leave_row(runner, plane, row, top, done);
    build_in(backend, done);
}

/* The rows of a tile are about as long as the widest variant, so the loop worth making tight is the one down them. */
static void run_columns(struct row_runner *runner, const struct region *region, struct plane plane)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef lanes = constant_of(backend->i64, region->variants[0].lanes);
    LLVMValueRef padded =
        LLVMBuildAdd(builder, runner->row_length, constant_of(backend->i64, region->variants[0].lanes - 1), "");
    struct counted_loop columns = begin_loop(backend, LLVMBuildUDiv(builder, padded, lanes, ""));
    run_column(runner, region, plane, LLVMBuildMul(builder, columns.index, lanes, ""));
    end_loop(backend, columns);
}

/* Between barriers, a loop over rows can cost as much as the region. So several rows count as one irregular one. */
static void run_joined_rows(struct row_runner *runner, const struct region *region, LLVMValueRef items)
{
    struct backend *backend = runner->backend;
    LLVMValueRef is_lone = LLVMBuildICmp(backend->builder, LLVMIntEQ, items, runner->row_length, "");
    LLVMValueRef end = LLVMBuildSelect(backend->builder, is_lone, build_row_end(runner, region), items, "");
    runner->row_is_regular = LLVMBuildAnd(backend->builder, runner->row_is_regular, is_lone, "");
    runner->row_start = constant_of(backend->i64, 0);
    runner->joins_rows = true;
    cover_row(runner, region, 0, build_position(backend, runner->row_start), end);
}

/* A kernel that asks for no id in the other dimensions is hardly ever launched with more than one row. */
static void run_lone_row(struct row_runner *runner, const struct region *region)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef items = LLVMBuildMul(builder, local_size(runner, 1), local_size(runner, 2), "");
    items = LLVMBuildMul(builder, items, runner->row_length, "");
    if (region->variant_count && runner->build->item->has_barriers) {
        run_joined_rows(runner, region, items);
        return;
    }
    LLVMValueRef start = build_position(backend, constant_of(backend->i64, 0));
    LLVMBasicBlockRef row = add_block(backend, "row"), done = add_block(backend, "");
    LLVMBuildBr(builder, row);
    build_in(backend, row);
    runner->row_start = build_read(backend, start);
    run_row(runner, region);
    LLVMValueRef next = LLVMBuildAdd(builder, runner->row_start, runner->row_length, "");
    LLVMBuildStore(builder, next, start);
    build_likely_branch(backend, LLVMBuildICmp(builder, LLVMIntUGE, next, items, ""), done, row);
    build_in(backend, done);
}

static void run_rows(struct row_runner *runner, const struct region *region)
{
    struct backend *backend = runner->backend;
    unsigned along = runner->build->dimension, across = along != 1, through = along == 2 ? 0 : 2;
    struct counted_loop planes = begin_loop(backend, local_size(runner, through));
    set_ids(runner, through, planes.index);
    struct plane plane = {across, LLVMBuildMul(backend->builder, planes.index, local_size(runner, across), "")};
    if (region->stack.function || (region->variant_count > 1 && is_tiled(runner->build->item))) {
        run_columns(runner, region, plane);
    } else {
        struct counted_loop rows = begin_loop(backend, local_size(runner, across));
        enter_row(runner, plane, rows.index);
        run_row(runner, region);
        end_loop(backend, rows);
    }
    end_loop(backend, planes);
}

static LLVMValueRef build_regularity(const struct row_runner *runner)
{
    struct backend *backend = runner->backend;
    unsigned dimension = runner->build->dimension;
    if (!uses_parameter(runner->build->item->function, ITEM_NARROW_GLOBAL_ID + dimension))
        return constant_of(backend->i1, 1);
    LLVMValueRef first = LLVMBuildAnd(backend->builder, runner->values[ITEM_GLOBAL_ID + dimension],
                                      constant_of(backend->i64, INT32_MAX), "");
    LLVMValueRef end = LLVMBuildAdd(backend->builder, first, runner->row_length, "");
    return LLVMBuildICmp(backend->builder, LLVMIntULE, end, constant_of(backend->i64, INT64_C(1) << 31), "");
}

LLVMValueRef add_row_loops(struct backend *backend, const struct kernel_build *build, const struct region *region)
{
    LLVMValueRef function = add_function(backend, "rows", LLVMGlobalGetValueType(build->item->function));
    struct row_runner runner = {backend, build, function,
                                .values =
                                    pool_allocate(backend->pool, LLVMCountParams(function), sizeof *runner.values)};
    LLVMGetParams(function, runner.values);
    if (backend->plan && is_on(backend, USE_ROW_BOUNDS))
        runner.row_bound = add_row_bound(backend, region->function, build->dimension);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    runner.row_length = local_size(&runner, build->dimension);
    runner.row_is_regular = build_regularity(&runner);
    if (region->peels_edges)
        begin_peeling(&runner, region);
    bool has_rows =
        build->dimension != 0 || uses_dimension(build->item->function, 1) || uses_dimension(build->item->function, 2);
    (has_rows ? run_rows : run_lone_row)(&runner, region);
    LLVMBuildRetVoid(backend->builder);
    return function;
}
