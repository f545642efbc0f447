/* The work-items that come next mostly access what follows in the same row. The processor is quick to see that for a
 * few long rows, but not for the short rows of a tile, for dozens of rows at once, or for masked accesses. */
#include "compiler/cpu/passes.h"
#include "compiler/cpu/vector/memory/move.h"

#include <stdlib.h>

enum { LEAST_DISTANCE = 512, MOST_LINES = 8, FEW_ROWS = 3 };

enum { MOST_TERMS = 8 };

struct terms {
    LLVMValueRef values[MOST_TERMS];
    unsigned count; /* more than there is room for if the search gave up */
};

/* Those terms of an address that all lanes have in common, without constants. */
static void list_uniform_terms(const struct shapes *shapes, LLVMValueRef value, unsigned depth, struct terms *terms)
{
    if (LLVMIsAConstantInt(value))
        return;
    if (depth == MOST_TERMS || terms->count >= MOST_TERMS) {
        terms->count = MOST_TERMS + 1;
        return;
    }
    if (is_uniform(shape_of(shapes, value))) {
        terms->values[terms->count++] = value;
        return;
    }
    LLVMOpcode opcode = opcode_of(value);
    bool is_sum = opcode == LLVMGetElementPtr || opcode == LLVMAdd || is_exact_sum(value, true);
    bool scales = (opcode == LLVMShl || opcode == LLVMMul) && LLVMIsAConstantInt(LLVMGetOperand(value, 1));
    if (is_sum || scales || opcode == LLVMSExt || opcode == LLVMZExt)
        for (unsigned i = 0; i < data_operand_count(value); i++)
            list_uniform_terms(shapes, LLVMGetOperand(value, i), depth + 1, terms);
}

/* Where a column is clamped or wrapped, the distance is not known, but the terms that make the row are the same. */
static bool is_in_same_row(const struct shapes *shapes, LLVMValueRef first, LLVMValueRef second)
{
    int64_t distance = 0, step = 0;
    if (constant_distance(first, second, &distance) || usual_distance(first, second, &distance, &step))
        return llabs(distance) < LEAST_DISTANCE;
    struct terms a = {0}, b = {0};
    list_uniform_terms(shapes, first, 0, &a);
    list_uniform_terms(shapes, second, 0, &b);
    unsigned common = 0;
    for (unsigned i = 0; a.count == b.count && a.count <= MOST_TERMS && i < a.count; i++)
        for (unsigned j = 0; j < b.count; j++)
            common += a.values[i] == b.values[j];
    return common > 0 && common == a.count;
}

/* Whether an earlier access in the block has asked for the same row. */
static bool has_earlier_neighbour(const struct widener *widener, const struct access_plan *own)
{
    enum { FURTHEST = 64 };
    LLVMValueRef pointer = access_pointer(own->group->leader), other = own->group->leader;
    for (unsigned i = 0; i < FURTHEST && (other = LLVMGetPreviousInstruction(other)); i++) {
        const struct access_plan *plan = map_get(&widener->plans, other);
        if (plan && plan->group->leader == other && plan->stride == own->stride &&
            is_in_same_row(widener->shapes, access_pointer(other), pointer))
            return true;
    }
    return false;
}

static bool runs_along_rows(const struct widener *widener)
{
    return widener->item && widener->item->is_group_independent && !widener->shapes->cfg->loop_count;
}

/* The processor follows those by itself, and where they are in the last cache, prefetches cost a fifth of the speed. */
static bool runs_along_few_rows(const struct widener *widener)
{
    const struct cfg *cfg = widener->shapes->cfg;
    if (!runs_along_rows(widener) || uses_dimension(widener->item->function, 1) ||
        uses_dimension(widener->item->function, 2))
        return false;
    unsigned count = 0;
    FOR_EACH_IN_FUNCTION (access, cfg->function) {
        const struct access_plan *plan = map_get(&widener->plans, access);
        count += plan && plan->group->leader == access && plan->usual != ACCESS_UNIFORM &&
                 address_space_of(access_pointer(access)) == SPACE_GLOBAL && !has_earlier_neighbour(widener, plan);
        if (count > FEW_ROWS)
            return false;
    }
    return true;
}

/* As in a product of matrices, each row of work-items then runs through the same data. That is in a cache already, and
 * what was fetched for later work-items would only push other lines out. */
static bool is_shared_by_rows(const struct move *move)
{
    LLVMValueRef function = move->widener->shapes->cfg->function;
    unsigned dimensions = find_dimensions(function, access_pointer(move->access), move->widener->values.pool);
    for (unsigned d = 0; d < 3; d++)
        if (uses_dimension(function, d) && !(dimensions >> d & 1))
            return true;
    return false;
}

void build_prefetch(const struct move *move, LLVMValueRef pointer)
{
    struct backend *backend = move->widener->backend;
    LLVMValueRef writes = constant_of(backend->i32, move->is_store), nearest = constant_of(backend->i32, 3),
                 data = constant_of(backend->i32, 1);
    build_intrinsic(backend, "llvm.prefetch", (LLVMTypeRef[]){LLVMTypeOf(pointer), NULL},
                    (LLVMValueRef[]){pointer, writes, nearest, data});
}

bool prefetch_row(const struct move *move)
{
    struct widener *widener = move->widener;
    struct backend *backend = widener->backend;
    LLVMValueRef pointer = access_pointer(move->access);
    int64_t stride = move->plan->stride;
    if (!is_on(backend, USE_PREFETCHES) || address_space_of(pointer) != SPACE_GLOBAL || stride <= 0 ||
        stride > MOST_LINES * CACHE_LINE / lane_count(widener) || is_invariant(widener, pointer) ||
        has_earlier_neighbour(widener, move->plan) || runs_along_few_rows(widener) ||
        (widener->node->loop && is_shared_by_rows(move)))
        return false;
    if (move->is_store && runs_along_rows(widener) && uses_dimension(widener->item->function, 1))
        return false; /* nothing waits for it, and a picture's rows are long */
    int64_t span = stride * lane_count(widener), distance = 4 * span > LEAST_DISTANCE ? 4 * span : LEAST_DISTANCE;
    for (int64_t offset = 0; offset < span; offset += CACHE_LINE)
        build_prefetch(move, build_constant_offset(backend, move->firsts[0], distance + offset));
    return true;
}

static bool derives_from_float(const struct shapes *shapes, LLVMValueRef value, struct map *seen)
{
    enum { MOST_VALUES = 32 };
    if (!LLVMIsAInstruction(value) || LLVMIsALoadInst(value) || is_linear(shape_of(shapes, value)) ||
        map_get(seen, value) || seen->count > MOST_VALUES)
        return false;
    map_put(seen, value, value);
    bool derives = has_kind(LLVMTypeOf(value), LLVMFloatTypeKind);
    for (unsigned i = 0; !derives && i < data_operand_count(value); i++)
        derives = derives_from_float(shapes, LLVMGetOperand(value, i), seen);
    return derives;
}

/* Coordinates that were floats, as in a warp of a picture, mostly move along slowly from one work-item to the next. */
void prefetch_samples(const struct move *move)
{
    struct widener *widener = move->widener;
    LLVMValueRef pointer = access_pointer(move->access);
    if (!is_on(widener->backend, USE_PREFETCHES) || move->is_store || has_stride(move) || widener->node->loop ||
        address_space_of(pointer) != SPACE_GLOBAL ||
        !derives_from_float(widener->shapes, pointer, &(struct map){.pool = widener->values.pool}))
        return;
    LLVMValueRef last = lane_of(widener, pointer, (move->part + 1) * widener->width - 1);
    last = LLVMBuildFreeze(widener->builder, last, "");
    build_prefetch(move, build_constant_offset(widener->backend, last, LEAST_DISTANCE / 2));
}
