/* A pattern is read from the samples of the index's slope. */
#include "compiler/cpu/vector/memory/pattern.h"

#include <math.h>

_Static_assert((int)MOST_LANES <= (int)MOST_SAMPLES, "a slope has a sample for each lane");

static bool usually_has_stride(const struct shapes *shapes, LLVMValueRef value, int64_t stride)
{
    return shape_of(shapes, value).kind == SHAPE_LINEAR && shape_of(shapes, value).stride == stride;
}

bool find_butterfly(const struct shapes *shapes, LLVMValueRef pointer, unsigned unit, struct butterfly *butterfly)
{
    struct indexed_address address;
    if (!split_address(pointer, &address) || address.scale != unit || bit_width(LLVMTypeOf(address.index)) < 32 ||
        !is_uniform(shape_of(shapes, address.base)))
        return false;
    LLVMValueRef twisted = address.index, start = NULL;
    if (opcode_of(twisted) == LLVMAdd || is_exact_sum(twisted, true)) {
        unsigned other = opcode_of(LLVMGetOperand(twisted, 0)) == LLVMXor;
        start = LLVMGetOperand(twisted, other);
        twisted = LLVMGetOperand(twisted, !other);
    }
    if (opcode_of(twisted) != LLVMXor || (start && !usually_has_stride(shapes, start, 0)))
        return false;
    unsigned operand = guarded_operand(shapes, twisted);
    *butterfly =
        (struct butterfly){address, start, LLVMGetOperand(twisted, operand), LLVMGetOperand(twisted, !operand)};
    return usually_has_stride(shapes, butterfly->counting, 1) && is_uniform(shape_of(shapes, butterfly->distance));
}

/* The index of a getelementptr that has just one, of 64 bits, or NULL for any other value. */
static LLVMValueRef sole_index(const struct backend *backend, LLVMValueRef gep)
{
    bool has_one = LLVMIsAGetElementPtrInst(gep) && data_operand_count(gep) == 2;
    return has_one && LLVMTypeOf(LLVMGetOperand(gep, 1)) == backend->i64 ? LLVMGetOperand(gep, 1) : NULL;
}

static bool steps_from_varying_index(const struct backend *backend, const struct shapes *shapes, LLVMValueRef gep)
{
    LLVMValueRef step = sole_index(backend, gep);
    if (!step || !is_edge_step(shapes, step))
        return false;
    LLVMValueRef inner = LLVMGetOperand(gep, 0), index = sole_index(backend, inner);
    return index && !is_uniform(shape_of(shapes, index)) && is_uniform(shape_of(shapes, LLVMGetOperand(inner, 0))) &&
           gep_step(inner, 1).scale == gep_step(gep, 1).scale;
}

bool join_edge_steps(struct backend *backend, const struct shapes *shapes)
{
    LLVMValueRef *found = NULL;
    size_t count = 0;
    FOR_EACH_IN_FUNCTION (gep, shapes->cfg->function)
        if (steps_from_varying_index(backend, shapes, gep))
            POOL_APPEND(backend->pool, found, count, gep);
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef gep = found[i], inner = LLVMGetOperand(gep, 0);
        build_before(backend, gep);
        LLVMSetOperand(gep, 1, LLVMBuildAdd(backend->builder, LLVMGetOperand(inner, 1), LLVMGetOperand(gep, 1), ""));
        LLVMSetOperand(gep, 0, LLVMGetOperand(inner, 0));
        LLVMGEPSetNoWrapFlags(gep, 0);
        if (!LLVMGetFirstUse(inner))
            LLVMInstructionEraseFromParent(inner);
    }
    return count > 0;
}

static bool is_kernel_argument(LLVMValueRef value)
{
    for (unsigned i = 0; LLVMIsAArgument(value) && i < ITEM_ARGUMENTS; i++)
        if (LLVMGetParam(LLVMGetParamParent(value), i) == value)
            return false;
    return LLVMIsAArgument(value);
}

/* Whether a term of the address is an id or a counter that no variable scales. */
static bool has_unscaled_term(LLVMValueRef sum, unsigned depth)
{
    enum { DEEPEST = 8 };
    LLVMOpcode opcode = depth < DEEPEST ? opcode_of(sum) : 0;
    if (opcode == LLVMMul && !LLVMIsConstant(LLVMGetOperand(sum, 1)))
        return false;
    LLVMValueRef step = NULL, start = opcode == LLVMPHI ? find_counter_start(sum, &step) : NULL;
    if (start && !LLVMIsConstant(step))
        return has_unscaled_term(start, depth + 1) || has_unscaled_term(step, depth + 1);
    if (opcode != LLVMAdd && opcode != LLVMMul && opcode != LLVMShl && opcode != LLVMGetElementPtr &&
        opcode != LLVMSExt && opcode != LLVMZExt)
        return !LLVMIsConstant(sum) && !is_kernel_argument(sum) &&
               !(LLVMIsAArgument(sum) && has_kind(LLVMTypeOf(sum), LLVMPointerTypeKind));
    for (unsigned i = 0; i < data_operand_count(sum); i++)
        if (has_unscaled_term(LLVMGetOperand(sum, i), depth + 1))
            return true;
    return false;
}

/* In `x * n + y`, n is the length of a row. In `x * a + y * b` and `x * a + offset`, the factors are steps. */
static bool has_rows(const struct shapes *shapes, LLVMValueRef access)
{
    return (cfg_block_of(shapes->cfg, access)->loop || uses_dimension(shapes->cfg->function, 1)) &&
           has_unscaled_term(access_pointer(access), 0);
}

struct indexing find_indexing(const struct shapes *shapes, LLVMValueRef access, unsigned width)
{
    struct indexed_address address;
    if (!split_address(access_pointer(access), &address) || !is_uniform(shape_of(shapes, address.base)) ||
        bit_width(LLVMTypeOf(address.index)) > 64 || address.scale <= 0)
        address = (struct indexed_address){.index = access_pointer(access), .scale = 1};
    struct slope slope = slope_across_lanes(shapes, address.index, width);
    if (slope.has_factor && has_rows(shapes, access))
        slope = (struct slope){.rise = INFINITY, .granule = 1};
    return (struct indexing){address, slope};
}

static bool is_evenly_spaced(const int64_t *samples, unsigned width, uint64_t *spacing)
{
    *spacing = (uint64_t)samples[1] - (uint64_t)samples[0];
    for (unsigned i = 2; i < width; i++)
        if ((uint64_t)samples[i] - (uint64_t)samples[i - 1] != *spacing)
            return false;
    return *spacing > 0 && *spacing <= MOST_RECORD_BYTES;
}

bool guess_pattern(const struct indexing *indexing, unsigned unit, unsigned width, struct lane_pattern *pattern)
{
    const int64_t *samples = indexing->slope.samples;
    int64_t lowest = INT64_MAX, scale = indexing->address.scale;
    if (!indexing->slope.has_samples)
        return false;
    *pattern = (struct lane_pattern){indexing->address, .length = 1};
    pattern->is_counting = is_evenly_spaced(samples, width, &pattern->spacing);
    if (!pattern->is_counting)
        pattern->spacing = unit / scale;
    if ((!pattern->is_counting && (unit % scale || !indexing->address.base)) ||
        bit_width(LLVMTypeOf(indexing->address.index)) < (pattern->spacing == 1 ? 8 : 32))
        return false;
    for (unsigned i = 0; i < width; i++)
        lowest = samples[i] < lowest ? samples[i] : lowest;
    for (unsigned i = 0; i < width; i++) {
        uint64_t distance = (uint64_t)samples[i] - (uint64_t)lowest, step = distance / pattern->spacing;
        if (distance % pattern->spacing || step >= 2 * width)
            return false;
        pattern->steps[i] = step;
        pattern->length = step < pattern->length ? pattern->length : step + 1;
    }
    return true;
}

bool guess_record_pattern(const struct shapes *shapes, LLVMValueRef pointer, const struct record *record,
                          unsigned width, unsigned most_bytes, struct lane_pattern *pattern)
{
    struct slope slope = slope_across_lanes(shapes, pointer, width);
    if (!slope.has_samples || slope.has_factor)
        return false;
    int64_t lowest = INT64_MAX;
    for (unsigned i = 0; i < width; i++)
        lowest = slope.samples[i] < lowest ? slope.samples[i] : lowest;
    uint64_t bits = record->unit, furthest = 0, size = (uint64_t)record->length * record->unit;
    for (unsigned i = 0; i < width; i++) {
        uint64_t distance = (uint64_t)slope.samples[i] - (uint64_t)lowest;
        bits |= distance;
        furthest = distance > furthest ? distance : furthest;
    }
    if (furthest > most_bytes || furthest + size > most_bytes)
        return false;
    *pattern = (struct lane_pattern){.spacing = bits & -bits, .has_records = true};
    pattern->length = (furthest + size) / pattern->spacing;
    for (unsigned i = 0; i < width; i++)
        pattern->steps[i] = (slope.samples[i] - lowest) / pattern->spacing;
    return true;
}
