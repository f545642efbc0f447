/* The first and last few work-items in a stencil's row make the widest variant give up, and the general one is slow
 * just there. So those run as scalar code, and the widest variant takes all between them. Its last run overlaps the one
 * before, which leaves no rest. */
#include "bundle/kernel_abi.h"
#include "compiler/cpu/loops/loops.h"
#include "compiler/cpu/loops/rows.h"
#include "compiler/cpu/lower/aliases.h"

enum {
    WIDEST_EDGE = 4,                /* in work-items */
    MOST_INSTRUCTIONS_PER_LOAD = 15 /* with more, scalar arithmetic costs more than the general variant's loads */
};

struct peeled_row {
    LLVMValueRef peels;
    /* Variables: how many work-items are done, where the widest variant is to try next, and how many work-items its
     * next try at the far end leaves. */
    LLVMValueRef covered, start, margin;
    LLVMBasicBlockRef top;
};

static bool is_guarded(const struct shapes *shapes, LLVMValueRef value, enum guard guard)
{
    return is_linear(shape_of(shapes, value)) && shape_of(shapes, value).guard == guard;
}

/* A test that only turns work-items off costs the general variant no more than a mask. */
static bool bends_at_edge(const struct shapes *shapes, LLVMValueRef index)
{
    if (LLVMIsASelectInst(index) || LLVMIsACastInst(index))
        return is_guarded(shapes, LLVMGetOperand(index, 0), GUARD_SAME_RESULT) &&
               LLVMIsAICmpInst(LLVMGetOperand(index, 0)) && is_linear(shape_of(shapes, index)) &&
               bit_width(LLVMTypeOf(index)) > 1;
    return is_guarded(shapes, index, GUARD_UNCLAMPED) ||
           (is_guarded(shapes, index, GUARD_SAME_QUOTIENT) && shape_of(shapes, index).stride);
}

bool may_peel_edges(const struct item *item, const struct region *region, const struct shapes *widest)
{
    if (!item->is_group_independent || item->span.kind != NO_SPAN || !uses_dimension(item->function, 1))
        return false;
    bool bends = false;
    unsigned load_count = 0;
    FOR_EACH_IN_FUNCTION (instruction, widest->cfg->function) {
        bends |= bends_at_edge(widest, instruction);
        load_count += LLVMIsALoadInst(instruction) && !is_uniform(shape_of(widest, instruction));
    }
    return bends && widest->cfg->instruction_count <= MOST_INSTRUCTIONS_PER_LOAD * load_count &&
           is_repeatable(region->function);
}

static LLVMValueRef build_at_most(struct backend *backend, LLVMValueRef value, int64_t most)
{
    return LLVMBuildICmp(backend->builder, LLVMIntULE, value, constant_of(backend->i64, most), "");
}

static LLVMValueRef build_above(struct backend *backend, LLVMValueRef value, int64_t bound)
{
    return LLVMBuildNot(backend->builder, build_at_most(backend, value, bound), "");
}

/* Only stores that start at a cache line can stream. */
void begin_peeling(struct row_runner *runner, const struct region *region)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef flags = runner->values[ITEM_FLAGS];
    LLVMValueRef peels =
        LLVMBuildAnd(builder, build_has_flag(backend, flags, ABI_LAUNCH_DISTINCT_BUFFERS),
                     LLVMBuildNot(builder, build_has_flag(backend, flags, ABI_LAUNCH_STREAMS), ""), "");
    LLVMValueRef is_long = build_above(backend, runner->row_length, region->variants[0].lanes + WIDEST_EDGE);
    peels = LLVMBuildAnd(builder, peels, LLVMBuildAnd(builder, is_long, runner->row_is_regular, ""), "");
    runner->peels = build_variable(backend, backend->i1);
    LLVMBuildStore(builder, peels, runner->peels);
}

/* Goes on in a block for the case that the row peels and the condition holds. Returns that for the other. */
static LLVMBasicBlockRef begin_case(struct backend *backend, const struct peeled_row *row, LLVMValueRef condition)
{
    LLVMBasicBlockRef then = add_block(backend, ""), otherwise = add_block(backend, "");
    LLVMBuildCondBr(backend->builder, LLVMBuildAnd(backend->builder, row->peels, condition, ""), then, otherwise);
    build_in(backend, then);
    return otherwise;
}

static void go_on_from(struct backend *backend, const struct peeled_row *row, LLVMValueRef position)
{
    LLVMBuildStore(backend->builder, position, row->covered);
    LLVMBuildStore(backend->builder, position, row->start);
    LLVMBuildBr(backend->builder, row->top);
}

/* Returns how many work-items are done by then. */
static LLVMValueRef run_widest(struct row_runner *runner, const struct region *region, const struct peeled_row *row)
{
    struct backend *backend = runner->backend;
    repeat_variant(runner, region->variants[0], row->start, runner->row_length);
    LLVMValueRef ends[] = {build_read(backend, row->start), build_read(backend, row->covered)};
    LLVMValueRef covered = build_intrinsic(backend, "llvm.umax", (LLVMTypeRef[]){backend->i64, NULL}, ends);
    LLVMBuildStore(backend->builder, covered, row->covered);
    return covered;
}

static void try_far_end(struct row_runner *runner, const struct peeled_row *row, unsigned lanes)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef margin = build_read(backend, row->margin),
                 stop = LLVMBuildSub(builder, runner->row_length, margin, "");
    LLVMBuildStore(builder, LLVMBuildSub(builder, stop, constant_of(backend->i64, lanes), ""), row->start);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, margin, constant_of(backend->i64, 1), ""), row->margin);
    LLVMBuildBr(builder, row->top);
}

/* If an edge has turned out to be too wide, so will those of the next rows. */
static void run_general(struct row_runner *runner, const struct region *region, const struct peeled_row *row)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef start = build_read(backend, row->covered);
    LLVMValueRef is_hopeful = LLVMBuildAnd(builder, build_above(backend, start, WIDEST_EDGE),
                                           build_at_most(backend, build_read(backend, row->margin), WIDEST_EDGE), "");
    LLVMBuildStore(builder, LLVMBuildAnd(builder, build_read(backend, runner->peels), is_hopeful, ""), runner->peels);
    LLVMValueRef step = build_minimum(backend, LLVMBuildSub(builder, runner->row_length, start, ""),
                                      constant_of(backend->i64, lanes_passed_on(runner, region, 0)));
    cover_row(runner, region, 1, row->covered, LLVMBuildAdd(builder, start, step, ""));
    go_on_from(backend, row, build_read(backend, row->covered));
}

void cover_peeled_row(struct row_runner *runner, const struct region *region)
{
    struct backend *backend = runner->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef zero = constant_of(backend->i64, 0), one = constant_of(backend->i64, 1);
    unsigned lanes = region->variants[0].lanes;
    struct peeled_row row = {build_read(backend, runner->peels), build_position(backend, zero),
                             build_position(backend, zero), build_position(backend, zero), add_block(backend, "")};
    LLVMBasicBlockRef rest = add_block(backend, ""), done = add_block(backend, "");
    LLVMBuildBr(builder, row.top);
    build_in(backend, row.top);
    LLVMValueRef covered = run_widest(runner, region, &row);
    LLVMValueRef left = LLVMBuildSub(builder, runner->row_length, covered, "");
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, left, ""), done, rest);

    build_in(backend, rest);
    LLVMValueRef is_edge = LLVMBuildOr(builder, build_at_most(backend, covered, WIDEST_EDGE - 1),
                                       build_at_most(backend, left, WIDEST_EDGE), "");
    LLVMBasicBlockRef inner = begin_case(backend, &row, is_edge);
    call_variant(runner, (struct variant){region->function, .lanes = 1}, covered, one);
    go_on_from(backend, &row, LLVMBuildAdd(builder, covered, one, ""));

    build_in(backend, inner);
    LLVMValueRef has_tries = build_at_most(backend, build_read(backend, row.margin), WIDEST_EDGE);
    LLVMBasicBlockRef general =
        begin_case(backend, &row, LLVMBuildAnd(builder, build_at_most(backend, left, lanes), has_tries, ""));
    try_far_end(runner, &row, lanes);

    build_in(backend, general);
    run_general(runner, region, &row);
    build_in(backend, done);
}
