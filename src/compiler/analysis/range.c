/* Follows the operations that usually bound a table's index: masks, shifts, remainders and clamps. */
#include "compiler/analysis/range.h"

#include "compiler/analysis/address.h"

enum { MOST_DEPTH = 6 };

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static struct range whole_range(LLVMValueRef value)
{
    return (struct range){0, UINT64_MAX >> (64 - bit_width(LLVMTypeOf(value)))};
}

static bool is_never_negative(LLVMValueRef value, struct range range)
{
    return range.greatest <= whole_range(value).greatest / 2;
}

static struct range combine_ranges(LLVMValueRef value, struct range a, struct range b)
{
    struct range whole = whole_range(value);
    bool is_shift = b.least == b.greatest && b.least < bit_width(LLVMTypeOf(value));
    if (primitive_of(value) == PRIMITIVE_UMIN ||
        (primitive_of(value) == PRIMITIVE_SMIN && is_never_negative(value, a) && is_never_negative(value, b)))
        return (struct range){lesser(a.least, b.least), lesser(a.greatest, b.greatest)};
    if (primitive_of(value) == PRIMITIVE_SMAX && is_never_negative(value, b))
        return (struct range){b.least, greater(lesser(a.greatest, whole.greatest / 2), b.greatest)};
    switch (is_exact_sum(value, false) ? LLVMAdd : opcode_of(value)) {
    case LLVMAdd:
        return a.greatest <= whole.greatest - b.greatest ? (struct range){a.least + b.least, a.greatest + b.greatest}
                                                         : whole;
    case LLVMAnd:
        return (struct range){0, lesser(a.greatest, b.greatest)};
    case LLVMOr:
    case LLVMXor:
        return (struct range){0, UINT64_MAX >> __builtin_clzll(a.greatest | b.greatest | 1)};
    case LLVMLShr:
        return is_shift ? (struct range){a.least >> b.least, a.greatest >> b.least} : whole;
    case LLVMShl:
        return is_shift && a.greatest <= whole.greatest >> b.least
                   ? (struct range){a.least << b.least, a.greatest << b.least}
                   : whole;
    case LLVMURem:
        return b.least ? (struct range){0, b.greatest - 1} : whole;
    default:
        return whole;
    }
}

static struct range find_range(LLVMValueRef value, unsigned depth)
{
    struct range whole = whole_range(value);
    if (LLVMIsAConstantInt(value))
        return (struct range){LLVMConstIntGetZExtValue(value), LLVMConstIntGetZExtValue(value)};
    LLVMOpcode opcode = depth < MOST_DEPTH ? opcode_of(value) : 0;
    if ((opcode == LLVMZExt || opcode == LLVMTrunc) && bit_width(LLVMTypeOf(LLVMGetOperand(value, 0))) <= 64) {
        struct range source = find_range(LLVMGetOperand(value, 0), depth + 1);
        return source.greatest <= whole.greatest ? source : whole;
    }
    if (!opcode || (opcode != LLVMSelect && !LLVMIsABinaryOperator(value) && !is_minimum_or_maximum(value)))
        return whole;
    unsigned first = opcode == LLVMSelect;
    struct range a = find_range(LLVMGetOperand(value, first), depth + 1),
                 b = find_range(LLVMGetOperand(value, first + 1), depth + 1);
    return opcode == LLVMSelect ? (struct range){lesser(a.least, b.least), greater(a.greatest, b.greatest)}
                                : combine_ranges(value, a, b);
}

struct range range_of(LLVMValueRef value)
{
    return find_range(value, 0);
}

bool keeps_low_bits(LLVMValueRef value)
{
    int64_t amount = 0;
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMAnd || opcode == LLVMOr ||
           opcode == LLVMXor ||
           (opcode == LLVMShl && constant_integer(LLVMGetOperand(value, 1), &amount) && amount >= 0 && amount < 32);
}
