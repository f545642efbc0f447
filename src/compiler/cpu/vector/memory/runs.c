/* Where a vector holds several short rows, the lanes of each row tend to access neighbouring elements, or all the same
 * one. After a test, each such run of lanes makes one access. */
#include "compiler/analysis/address.h"
#include "compiler/cpu/vector/memory/move.h"

/* A 32-bit index that wraps around within a run keeps its steps, but falls below the run's first. */
static LLVMValueRef test_runs(const struct move *move)
{
    struct widener *widener = move->widener;
    LLVMBuilderRef builder = widener->builder;
    struct lane_runs runs = move->plan->runs;
    LLVMValueRef pointer = access_pointer(move->access), steps[MOST_LANES];
    struct indexed_address address;
    bool has_index = split_address(pointer, &address) && is_uniform(shape_of(widener->shapes, address.base)) &&
                     LLVMTypeOf(address.index) == widener->backend->i32 && address.scale > 0 &&
                     runs.stride % address.scale == 0;
    LLVMTypeRef type = has_index ? widener->backend->i32 : widener->backend->i64;
    LLVMValueRef values =
        LLVMBuildFreeze(builder, vector_of(widener, has_index ? address.index : pointer, 0, move->part), "");
    values = has_index ? values : LLVMBuildPtrToInt(builder, values, wide_type(widener, type), "");
    int leaders[MOST_LANES];
    for (unsigned i = 0; i < widener->width; i++) {
        leaders[i] = (int)(i - i % runs.length);
        steps[i] = constant_of(type, i % runs.length * runs.stride / (has_index ? address.scale : 1));
    }
    LLVMValueRef firsts = build_shuffle(widener, values, NULL, leaders, widener->width);
    LLVMValueRef strays = LLVMBuildICmp(builder, LLVMIntNE, values,
                                        LLVMBuildAdd(builder, firsts, LLVMConstVector(steps, widener->width), ""), "");
    if (has_index && runs.stride)
        strays =
            LLVMBuildOr(builder, strays,
                        LLVMBuildICmp(builder, address.is_signed ? LLVMIntSLT : LLVMIntULT, values, firsts, ""), "");
    return build_none(widener, strays);
}

static LLVMValueRef move_run(const struct move *move, unsigned lane)
{
    struct widener *widener = move->widener;
    struct lane_runs runs = move->plan->runs;
    LLVMValueRef pointer = lane_of(widener, access_pointer(move->access), move->part * widener->width + lane);
    pointer = build_constant_offset(widener->backend, pointer, move->record->begin);
    if (move->is_store)
        return build_move(move, NULL, build_slice(widener, move->vectors[0], lane, runs.length), pointer);
    if (runs.stride)
        return build_move(move, LLVMVectorType(move->type, runs.length), NULL, pointer);
    return build_shuffle(widener, build_move(move, LLVMVectorType(move->type, 1), NULL, pointer), NULL,
                         (const int[MOST_LANES]){0}, runs.length);
}

void move_in_runs(const struct move *move)
{
    struct widener *widener = move->widener;
    unsigned length = move->plan->runs.length, count = widener->width / length;
    LLVMValueRef pieces[MOST_LANES];
    struct fork fork = begin_usual(widener, test_runs(move), move->vectors, !move->is_store);
    for (unsigned i = 0; i < count; i++)
        pieces[i] = move_run(move, i * length);
    if (!move->is_store)
        move->vectors[0] = build_concatenation(widener, pieces, count);
    begin_rare(widener, &fork);
    move_by_lanes(move);
    end_fork(widener, &fork);
}
