/* The difference of two addresses is expanded into multiples of opaque values, which cancel if it is a constant. */
#include "compiler/analysis/address.h"

enum { MOST_TERMS = 24, MOST_DEPTH = 10 };

struct gep_step gep_step(LLVMValueRef gep, unsigned operand)
{
    LLVMTargetDataRef layout = layout_of(gep);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    int64_t number = 0;
    for (unsigned i = 2; i <= operand; i++) {
        if (!has_kind(type, LLVMStructTypeKind)) {
            type = LLVMGetElementType(type);
            continue;
        }
        constant_integer(LLVMGetOperand(gep, i), &number);
        if (i == operand)
            return (struct gep_step){.offset = (int64_t)LLVMOffsetOfElement(layout, type, number)};
        type = LLVMStructGetTypeAtIndex(type, number);
    }
    uint64_t size = LLVMABISizeOfType(layout, type);
    if (constant_integer(LLVMGetOperand(gep, operand), &number))
        return (struct gep_step){.offset = (int64_t)(size * number)};
    return (struct gep_step){.index = LLVMGetOperand(gep, operand), .scale = (int64_t)size};
}

bool is_within_local_memory(LLVMValueRef gep)
{
    return LLVMIsInBounds(gep) && address_space_of(gep) == SPACE_LOCAL;
}

bool is_exact_sum(LLVMValueRef value, bool is_signed)
{
    if (opcode_of(value) == LLVMOr)
        return LLVMGetIsDisjoint(value);
    return opcode_of(value) == LLVMAdd && (is_signed ? LLVMGetNSW(value) : LLVMGetNUW(value));
}

/* How a narrow value is brought to 64 bits. */
enum extension { EXTEND_NONE, EXTEND_SIGN, EXTEND_ZERO };

struct term {
    LLVMValueRef value;
    enum extension extension;
    uint64_t scale;
};

struct sum {
    struct term terms[MOST_TERMS];
    unsigned count;
    uint64_t constant;
    bool too_long;
};

static void add_term(struct sum *sum, struct term term)
{
    for (unsigned i = 0; i < sum->count; i++) {
        if (sum->terms[i].value == term.value && sum->terms[i].extension == term.extension) {
            sum->terms[i].scale += term.scale;
            return;
        }
    }
    if (sum->count == MOST_TERMS)
        sum->too_long = true;
    else
        sum->terms[sum->count++] = term;
}

static void expand(struct sum *sum, struct term term, unsigned depth);

static void expand_gep(struct sum *sum, struct term term, unsigned depth)
{
    expand(sum, (struct term){LLVMGetOperand(term.value, 0), EXTEND_NONE, term.scale}, depth);
    for (unsigned i = 1; i < data_operand_count(term.value); i++) {
        struct gep_step step = gep_step(term.value, i);
        sum->constant += term.scale * step.offset;
        if (!step.index)
            continue;
        enum extension extension = bit_width(LLVMTypeOf(step.index)) < 64 ? EXTEND_SIGN : EXTEND_NONE;
        expand(sum, (struct term){step.index, extension, term.scale * step.scale}, depth);
    }
}

/* Expands a sum, or a product with a constant, if the extension distributes over it. */
static bool expand_arithmetic(struct sum *sum, struct term term, unsigned depth)
{
    LLVMOpcode opcode = opcode_of(term.value);
    struct term left = {LLVMGetOperand(term.value, 0), term.extension, term.scale};
    struct term right = {LLVMGetOperand(term.value, 1), term.extension, term.scale};
    if (opcode == LLVMOr ? !LLVMGetIsDisjoint(term.value)
                         : (term.extension == EXTEND_SIGN && !LLVMGetNSW(term.value)) ||
                               (term.extension == EXTEND_ZERO && !LLVMGetNUW(term.value)))
        return false;
    if (opcode == LLVMMul || opcode == LLVMShl) {
        int64_t factor = 0;
        if (!constant_integer(right.value, &factor) || factor < 0 || (opcode == LLVMShl && factor > 62))
            return false;
        left.scale = opcode == LLVMShl ? left.scale << factor : left.scale * factor;
    } else {
        right.scale = opcode == LLVMSub ? -right.scale : right.scale;
        expand(sum, right, depth);
    }
    expand(sum, left, depth);
    return true;
}

static void expand(struct sum *sum, struct term term, unsigned depth)
{
    int64_t number = 0;
    if (constant_integer(term.value, &number)) {
        bool is_unsigned = term.extension == EXTEND_ZERO;
        sum->constant += term.scale * (is_unsigned ? LLVMConstIntGetZExtValue(term.value) : (uint64_t)number);
        return;
    }
    LLVMOpcode opcode = depth < MOST_DEPTH ? opcode_of(term.value) : 0;
    bool is_arithmetic =
        opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMOr || opcode == LLVMMul || opcode == LLVMShl;
    if (opcode == LLVMGetElementPtr) {
        expand_gep(sum, term, depth + 1);
    } else if (opcode == LLVMAddrSpaceCast) {
        expand(sum, (struct term){LLVMGetOperand(term.value, 0), EXTEND_NONE, term.scale}, depth + 1);
    } else if ((opcode == LLVMSExt || opcode == LLVMZExt) && term.extension == EXTEND_NONE) {
        enum extension extension = opcode == LLVMSExt ? EXTEND_SIGN : EXTEND_ZERO;
        expand(sum, (struct term){LLVMGetOperand(term.value, 0), extension, term.scale}, depth + 1);
    } else if (!is_arithmetic || !expand_arithmetic(sum, term, depth + 1)) {
        add_term(sum, term);
    }
}

/* The difference of two values, modulo 2 to the power of their width. */
static bool constant_difference(LLVMValueRef from, LLVMValueRef to, int64_t *difference)
{
    unsigned unused_bits = 64 - bit_width(LLVMTypeOf(from));
    struct sum sum = {0};
    expand(&sum, (struct term){to, EXTEND_NONE, 1}, 0);
    expand(&sum, (struct term){from, EXTEND_NONE, UINT64_MAX}, 0);
    for (unsigned i = 0; i < sum.count; i++)
        if (sum.terms[i].scale << unused_bits)
            return false;
    *difference = (int64_t)(sum.constant << unused_bits) >> unused_bits;
    return !sum.too_long;
}

bool constant_distance(LLVMValueRef origin, LLVMValueRef pointer, int64_t *distance)
{
    return underlying_object(origin) == underlying_object(pointer) && constant_difference(origin, pointer, distance);
}

bool split_address(LLVMValueRef pointer, struct indexed_address *address)
{
    *address = (struct indexed_address){.base = pointer};
    for (; !address->index && opcode_of(address->base) == LLVMGetElementPtr;
         address->base = LLVMGetOperand(address->base, 0)) {
        for (unsigned i = 1; i < data_operand_count(address->base); i++) {
            struct gep_step step = gep_step(address->base, i);
            address->offset += step.offset;
            if (step.index && address->index)
                return false;
            address->scale = step.index ? step.scale : address->scale;
            address->index = step.index ? step.index : address->index;
        }
    }
    if (!address->index)
        return false;
    address->is_signed = opcode_of(address->index) != LLVMZExt || LLVMGetNNeg(address->index);
    if (opcode_of(address->index) == LLVMSExt || opcode_of(address->index) == LLVMZExt)
        address->index = LLVMGetOperand(address->index, 0);
    return true;
}

bool usual_distance(LLVMValueRef origin, LLVMValueRef pointer, int64_t *distance, int64_t *step)
{
    struct indexed_address from, to;
    if (!split_address(origin, &from) || !split_address(pointer, &to) || from.base != to.base ||
        from.scale != to.scale || from.is_signed != to.is_signed || bit_width(LLVMTypeOf(from.index)) != 32 ||
        LLVMTypeOf(to.index) != LLVMTypeOf(from.index) || !constant_difference(from.index, to.index, step) ||
        *step < INT16_MIN || *step > INT16_MAX)
        return false;
    *distance = *step * from.scale + to.offset - from.offset;
    return true;
}
