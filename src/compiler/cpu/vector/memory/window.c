/* A table is known by the range of its index or by its variable. A sliding window is a guess from the index's form. */
#include "compiler/cpu/vector/memory/window.h"

#include "bundle/kernel_abi.h"
#include "compiler/analysis/range.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/vector/memory/pattern.h"

enum {
    LARGEST_REGION = 1500, /* in instructions: a window is much more code than a gather */
    MOST_OVERLAPPING = 4,  /* records that share an element */
    MOST_SLICE = 40
};

/* Picking from this many vectors takes about half as long as gathering. */
static unsigned affordable_vectors(const struct cpu_target *plan, const struct record *record)
{
    if (plan->has_mask_registers)
        return MOST_WINDOW_VECTORS / record->used_count;
    return plan->has_gathers && record->unit <= sizeof(uint32_t) ? 2 / record->used_count : 0;
}

static unsigned count_vectors(const struct cpu_target *plan, uint64_t size)
{
    unsigned count = 1;
    while (count <= MOST_WINDOW_VECTORS && count * plan->vector_bits / 8 < size)
        count *= 2;
    return count;
}

/* Finds the indices that a table has, which for a constant variable are those that stay within it. */
static bool find_indices(const struct backend *backend, const struct indexed_address *address, int64_t begin,
                         int64_t *first, uint64_t *count)
{
    struct range range = range_of(address->index);
    bool is_negative = address->is_signed && range.greatest >> (bit_width(LLVMTypeOf(address->index)) - 1);
    *first = (int64_t)range.least;
    *count = is_negative || range.greatest > INT32_MAX ? UINT32_MAX : range.greatest - range.least + 1;
    if (LLVMIsAGlobalVariable(address->base) && LLVMIsGlobalConstant(address->base) && address->offset + begin >= 0 &&
        address->offset + begin < address->scale) {
        uint64_t size = size_of(backend, LLVMGlobalGetValueType(address->base));
        if (size / address->scale < *count) {
            *first = 0;
            *count = round_up(size, address->scale) / address->scale;
        }
    }
    return *count > 0 && *count <= ABI_MEMORY_SLACK;
}

/* A table is read beyond its end, and LLVM concludes that a load which is wider than a variable does not touch it. It
 * would then move the load past the variable's stores. The sizes of buffers it never learns. */
static bool may_be_program_variable(const struct backend *backend, LLVMValueRef pointer)
{
    enum address_space space = address_space_of(pointer);
    if (LLVMIsAArgument(underlying_object(pointer)) || (space != SPACE_GLOBAL && space != SPACE_GENERIC))
        return false;
    FOR_EACH_GLOBAL (global, backend->module)
        if (address_space_of(global) == SPACE_GLOBAL && !LLVMIsGlobalConstant(global))
            return true;
    return false;
}

struct slice {
    const struct shapes *shapes;
    unsigned budget;
    bool has_steps; /* it is not linear even far from any edge */
};

static bool is_smooth_operation(LLVMValueRef value)
{
    enum shape_rule rule = called_primitive(value)->shape_rule;
    return rule == RULE_SMOOTH || rule == RULE_CLAMP || LLVMIsACastInst(value) || opcode_of(value) == LLVMFreeze ||
           opcode_of(value) == LLVMSelect || (LLVMIsABinaryOperator(value) && opcode_of(value) != LLVMXor);
}

/* Whether the value follows from the ids by plain arithmetic. A coordinate that was a float and is scaled to a row
 * is that of a rotation or a warp, whose lanes cross rows. */
static bool is_smooth(struct slice *slice, LLVMValueRef value, bool is_scaled)
{
    enum { LARGEST_FACTOR = 4 };
    struct shape shape = shape_of(slice->shapes, value);
    if (!is_linear(shape) && is_edge_step(slice->shapes, value)) {
        slice->has_steps = true;
        return !is_scaled;
    }
    if (is_linear(shape) || (shape.kind == SHAPE_LINEAR && !is_smooth_operation(value)))
        return shape.stride >= 0 && shape.stride <= LARGEST_FACTOR;
    LLVMOpcode opcode = opcode_of(value);
    if (slice->budget == 0 || !is_smooth_operation(value) ||
        (is_scaled && !has_kind(LLVMTypeOf(value), LLVMIntegerTypeKind)))
        return false;
    slice->budget--;
    int64_t factor = 0;
    if ((opcode == LLVMMul || opcode == LLVMShl) && constant_integer(LLVMGetOperand(value, 1), &factor) &&
        (factor < 0 || factor > LARGEST_FACTOR))
        return false;
    slice->has_steps |= shape.kind == SHAPE_VARYING || shape.guard == GUARD_BITS_SET || shape.guard == GUARD_BITS_CLEAR;
    for (unsigned i = opcode == LLVMSelect; i < data_operand_count(value); i++)
        if (!is_smooth(slice, LLVMGetOperand(value, i), is_scaled || (opcode == LLVMMul && !factor)))
            return false;
    return true;
}

static bool may_slide(const struct backend *backend, const struct shapes *shapes, const struct record *record,
                      LLVMValueRef index)
{
    struct slice slice = {shapes, MOST_SLICE, false};
    bool can_mask = backend->plan->has_mask_registers || record->unit >= sizeof(uint32_t);
    return is_on(backend, USE_SLIDING_WINDOWS) && can_mask && bit_width(LLVMTypeOf(index)) >= 32 &&
           is_smooth(&slice, index, false) && slice.has_steps;
}

bool find_window(const struct backend *backend, const struct shapes *shapes, LLVMValueRef leader,
                 const struct record *record, unsigned width, struct window *window)
{
    struct indexed_address *address = &window->address;
    LLVMValueRef pointer = access_pointer(leader);
    unsigned affordable = affordable_vectors(backend->plan, record), size = record->length * record->unit;
    if (!affordable || !LLVMIsALoadInst(leader) || is_linear(shape_of(shapes, pointer)) ||
        !split_address(pointer, address) || !is_uniform(shape_of(shapes, address->base)) ||
        bit_width(LLVMTypeOf(address->index)) > 64 || address->scale <= 0 || address->scale % record->unit ||
        size > MOST_OVERLAPPING * address->scale || address->scale > MOST_RECORD_BYTES ||
        shapes->cfg->instruction_count > LARGEST_REGION)
        return false;
    uint64_t count = 0;
    window->slides = false;
    if (is_on(backend, USE_TABLES) && shape_of(shapes, pointer).kind == SHAPE_VARYING &&
        !may_be_program_variable(backend, address->base) &&
        find_indices(backend, address, record->begin, &window->first_index, &count)) {
        window->vector_count = count_vectors(backend->plan, (count - 1) * address->scale + size);
        if (window->vector_count <= affordable)
            return true;
    }
    window->slides = true;
    window->vector_count = count_vectors(backend->plan, 2 * width * address->scale);
    bool has_byte_numbers = window->vector_count * backend->plan->vector_bits / 8 / record->unit <= UINT8_MAX + 1;
    return window->vector_count <= (affordable > 2 ? affordable / 2 : affordable) && has_byte_numbers &&
           may_slide(backend, shapes, record, address->index);
}
