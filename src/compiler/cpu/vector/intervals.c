/* Bounds on a region's 32-bit integers, as signed numbers. Unlike range_of, this follows sums of any length and goes
 * round loops. An operation that may wrap around has no bounds, whatever its flags say. */
#include "compiler/cpu/vector/shorts.h"

enum { MOST_GROWTHS = 3 }; /* of a phi's interval, before it is taken to grow for ever */

struct bounds {
    struct interval interval;
    unsigned growths;
};

static const struct interval any_word = {INT32_MIN, INT32_MAX};

static int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static struct interval join(struct interval a, struct interval b)
{
    return (struct interval){lesser(a.least, b.least), greater(a.greatest, b.greatest)};
}

static struct interval point(int64_t number)
{
    return (struct interval){number, number};
}

struct interval interval_of(const struct map *intervals, LLVMValueRef value)
{
    int64_t number = 0;
    const struct bounds *bounds = map_get(intervals, value);
    return constant_integer(value, &number) ? point(number) : bounds ? bounds->interval : any_word;
}

static struct interval multiply(struct interval a, struct interval b)
{
    return join(join(point(a.least * b.least), point(a.least * b.greatest)),
                join(point(a.greatest * b.least), point(a.greatest * b.greatest)));
}

static struct interval bound_extreme(LLVMValueRef call, struct interval a, struct interval b)
{
    bool are_natural = a.least >= 0 && b.least >= 0;
    if (primitive_of(call) == PRIMITIVE_SMIN || (primitive_of(call) == PRIMITIVE_UMIN && are_natural))
        return (struct interval){lesser(a.least, b.least), lesser(a.greatest, b.greatest)};
    if (primitive_of(call) == PRIMITIVE_SMAX || (primitive_of(call) == PRIMITIVE_UMAX && are_natural))
        return (struct interval){greater(a.least, b.least), greater(a.greatest, b.greatest)};
    return is_minimum_or_maximum(call) ? join(a, b) : any_word;
}

static struct interval bound_by_constant(LLVMOpcode opcode, struct interval a, int64_t number)
{
    if (opcode == LLVMShl && number < 31)
        return multiply(a, point(INT64_C(1) << number));
    if ((opcode == LLVMAShr || (opcode == LLVMLShr && a.least >= 0)) && number < 32)
        return (struct interval){a.least >> number, a.greatest >> number};
    if (opcode == LLVMSDiv || (opcode == LLVMUDiv && a.least >= 0))
        return (struct interval){a.least / number, a.greatest / number};
    if (opcode == LLVMURem || opcode == LLVMSRem)
        return (struct interval){opcode == LLVMSRem && a.least < 0 ? 1 - number : 0, number - 1};
    return any_word;
}

static struct interval bound_operation(LLVMValueRef value, struct interval a, struct interval b)
{
    switch (opcode_of(value)) {
    case LLVMAdd:
        return (struct interval){a.least + b.least, a.greatest + b.greatest};
    case LLVMSub:
        return (struct interval){a.least - b.greatest, a.greatest - b.least};
    case LLVMMul:
        return multiply(a, b);
    case LLVMAnd:
        return a.least >= 0 || b.least >= 0
                   ? (struct interval){0, a.least >= 0 && b.least >= 0 ? lesser(a.greatest, b.greatest)
                                                                       : (a.least >= 0 ? a : b).greatest}
                   : any_word;
    case LLVMOr:
    case LLVMXor:
        return a.least >= 0 && b.least >= 0
                   ? (struct interval){0, UINT32_MAX >> __builtin_clz((uint32_t)(a.greatest | b.greatest | 1))}
                   : any_word;
    case LLVMCall:
        return bound_extreme(value, a, b);
    default:
        return b.least == b.greatest && b.least > 0 ? bound_by_constant(opcode_of(value), a, b.least) : any_word;
    }
}

/* What comes round a loop counts once it has been seen. */
static struct interval bound_phi(const struct map *intervals, LLVMValueRef phi)
{
    struct interval all = {INT32_MAX, INT32_MIN};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef incoming = LLVMGetIncomingValue(phi, i);
        if (!LLVMIsAInstruction(incoming) || map_get(intervals, incoming))
            all = join(all, interval_of(intervals, incoming));
    }
    return all;
}

static struct interval bound(const struct map *intervals, LLVMValueRef value)
{
#define OPERAND(index) interval_of(intervals, LLVMGetOperand(value, index))
    if (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)) {
        int64_t count = INT64_C(1) << bit_width(LLVMTypeOf(LLVMGetOperand(value, 0)));
        return LLVMIsAZExtInst(value) ? (struct interval){0, count - 1} : (struct interval){-count / 2, count / 2 - 1};
    }
    if (LLVMIsAPHINode(value))
        return bound_phi(intervals, value);
    if (LLVMIsASelectInst(value))
        return join(OPERAND(1), OPERAND(2));
    if (primitive_of(value) == PRIMITIVE_ABS)
        return (struct interval){0, greater(-OPERAND(0).least, OPERAND(0).greatest)};
    return LLVMIsABinaryOperator(value) || is_minimum_or_maximum(value) ? bound_operation(value, OPERAND(0), OPERAND(1))
                                                                        : any_word;
#undef OPERAND
}

/* Returns whether the value's interval has grown. */
static bool update(struct map *intervals, LLVMValueRef value)
{
    struct interval found = bound(intervals, value);
    if (found.least > found.greatest || !is_within(found, INT32_MIN, INT32_MAX))
        found = any_word;
    struct bounds *bounds = map_get(intervals, value);
    if (!bounds) {
        bounds = pool_allocate(intervals->pool, 1, sizeof *bounds);
        bounds->interval = found;
        map_put(intervals, value, bounds);
        return true;
    }
    if (is_within(found, bounds->interval.least, bounds->interval.greatest))
        return false;
    bool is_endless = LLVMIsAPHINode(value) && ++bounds->growths > MOST_GROWTHS;
    bounds->interval = is_endless ? any_word : join(bounds->interval, found);
    return true;
}

void refresh_interval(struct map *intervals, LLVMValueRef value)
{
    struct bounds *bounds = map_get(intervals, value);
    struct interval found = bound(intervals, value);
    bounds->interval = is_within(found, INT32_MIN, INT32_MAX) ? found : any_word;
}

struct map find_intervals(struct backend *backend, const struct cfg *cfg)
{
    struct map intervals = {.pool = backend->pool};
    for (bool grows = true; grows;) {
        grows = false;
        for (unsigned i = 0; i < cfg->block_count; i++)
            FOR_EACH_INSTRUCTION (value, cfg->blocks[i]->llvm)
                grows |= LLVMTypeOf(value) == backend->i32 && update(&intervals, value);
    }
    return intervals;
}
