/* One walk down the expression serves both questions. They differ only in which values are its leaves. */
#include "compiler/analysis/slope.h"

#include "compiler/analysis/address.h"

#include <math.h>

enum { MOST_INSTRUCTIONS = 64, LONGEST_SHIFT = 16 };

struct walk {
    const struct shapes *shapes;
    const struct loop *loop; /* whose turns are followed, or NULL to follow the lanes */
    unsigned count;          /* of samples */
    unsigned budget;         /* of instructions still to look at */
};

/* Every small number divides it. */
static const int64_t round_number = INT64_C(720720) << 8;

/* Pictures are seldom shrunk by more. */
static const double usual_scale = 2;

static const struct slope unknown = {.rise = INFINITY, .granule = 1};

bool is_edge_step(const struct shapes *shapes, LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if ((opcode != LLVMZExt && opcode != LLVMSExt && opcode != LLVMSelect) ||
        !LLVMIsAICmpInst(LLVMGetOperand(value, 0)))
        return false;
    for (unsigned i = 1; i < data_operand_count(value); i++)
        if (!is_uniform(shape_of(shapes, LLVMGetOperand(value, i))))
            return false;
    LLVMValueRef test = LLVMGetOperand(value, 0);
    struct shape left = shape_of(shapes, LLVMGetOperand(test, 0)), right = shape_of(shapes, LLVMGetOperand(test, 1));
    return left.kind == SHAPE_LINEAR && right.kind == SHAPE_LINEAR && left.stride != right.stride;
}

static uint64_t lowest_bit(uint64_t number)
{
    return number & -number;
}

static void set_line(const struct walk *walk, struct slope *slope, int64_t first, int64_t stride)
{
    slope->has_samples = true;
    for (unsigned i = 0; i < walk->count; i++)
        slope->samples[i] = (int64_t)(first + (uint64_t)stride * i);
}

static struct slope line(const struct walk *walk, LLVMValueRef value, int64_t stride)
{
    struct slope slope = {.rise = stride < 0 ? INFINITY : (double)stride, .granule = lowest_bit(stride)};
    int64_t first = round_number;
    constant_integer(value, &first);
    set_line(walk, &slope, first, stride);
    return slope;
}

static bool is_still(const struct walk *walk, LLVMValueRef value)
{
    return walk->loop ? !loop_contains(walk->loop, cfg_block_of(walk->shapes->cfg, value))
                      : is_uniform(shape_of(walk->shapes, value));
}

static void take_traits(struct slope *slope, const struct slope *other)
{
    slope->granule = lowest_bit(slope->granule | other->granule);
    slope->has_factor |= other->has_factor;
    slope->has_stairs |= other->has_stairs;
    slope->is_rounded |= other->is_rounded;
    slope->is_divided |= other->is_divided;
    slope->is_recalled |= other->is_recalled;
}

static struct slope follow(struct walk *walk, LLVMValueRef value);

static bool rises(const struct walk *walk, const struct slope *slope)
{
    return slope->has_samples && slope->samples[walk->count - 1] > slope->samples[0];
}

/* Of several choices, the usual one rises with the id. The others handle an edge. */
static struct slope follow_choices(struct walk *walk, LLVMValueRef choice, unsigned first)
{
    struct slope usual = {0};
    for (unsigned i = first; i < data_operand_count(choice); i++) {
        struct slope other = follow(walk, LLVMGetOperand(choice, i));
        double rise = fmax(usual.rise, other.rise);
        take_traits(&other, &usual);
        take_traits(&usual, &other);
        if (!usual.has_samples && rises(walk, &other))
            usual = other;
        usual.rise = rise;
    }
    return usual;
}

/* A loop that ends with another value than it was given mostly brings an index into range, and usually leaves it as it
 * was. Returns the value that it was given, or NULL if the phi is not such a result. */
static LLVMValueRef find_loop_input(const struct cfg *cfg, LLVMValueRef phi)
{
    LLVMValueRef result = LLVMGetIncomingValue(phi, 0);
    const struct block *block = cfg_block_of(cfg, result);
    const struct loop *loop = block ? block->loop : NULL;
    if (!loop || loop_contains(loop, cfg_block_of(cfg, phi)))
        return NULL;
    FOR_EACH_PHI (carried, loop->header->llvm)
        for (unsigned i = 0; LLVMCountIncoming(carried) == 2 && i < 2; i++)
            if (LLVMGetIncomingValue(carried, i) == result)
                return LLVMGetIncomingValue(carried, !i);
    return NULL;
}

LLVMValueRef find_counter_start(LLVMValueRef phi, LLVMValueRef *step)
{
    for (unsigned i = 0; LLVMCountIncoming(phi) == 2 && i < 2; i++) {
        LLVMValueRef next = LLVMGetIncomingValue(phi, i);
        if ((opcode_of(next) != LLVMAdd && opcode_of(next) != LLVMGetElementPtr) || data_operand_count(next) != 2)
            continue;
        unsigned own = LLVMGetOperand(next, 1) == phi;
        *step = LLVMGetOperand(next, !own);
        if (LLVMGetOperand(next, own) == phi)
            return LLVMGetIncomingValue(phi, !i);
    }
    return NULL;
}

static struct slope follow_phi(struct walk *walk, LLVMValueRef phi)
{
    const struct block *block = cfg_block_of(walk->shapes->cfg, phi);
    if (!walk->loop && !is_loop_header(block)) {
        LLVMValueRef input = find_loop_input(walk->shapes->cfg, phi);
        struct slope slope = input ? follow(walk, input) : follow_choices(walk, phi, 0);
        slope.rise = input ? INFINITY : slope.rise;
        slope.has_samples &= rises(walk, &slope);
        return slope;
    }
    LLVMValueRef increment = NULL, start = walk->loop ? NULL : find_counter_start(phi, &increment);
    if (start && is_still(walk, increment))
        return follow(walk, start);
    if (!walk->loop || block != walk->loop->header)
        return unknown;
    LLVMValueRef next = incoming_from(phi, walk->loop->last->llvm);
    int64_t step = 0;
    bool counts = has_kind(LLVMTypeOf(phi), LLVMPointerTypeKind)
                      ? constant_distance(phi, next, &step)
                      : opcode_of(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi &&
                            constant_integer(LLVMGetOperand(next, 1), &step);
    return counts ? line(walk, phi, step) : unknown;
}

static bool apply(LLVMOpcode opcode, int64_t *left, int64_t right)
{
    switch (opcode) {
    case LLVMAdd:
        return !__builtin_add_overflow(*left, right, left);
    case LLVMSub:
        return !__builtin_sub_overflow(*left, right, left);
    case LLVMMul:
        return !__builtin_mul_overflow(*left, right, left);
    case LLVMUDiv:
    case LLVMURem:
        if (right > 0)
            *left = opcode == LLVMUDiv ? *left / right : *left % right;
        return right > 0;
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
        *left = opcode == LLVMAnd ? *left & right : opcode == LLVMOr ? *left | right : *left ^ right;
        return true;
    default:
        return false;
    }
}

static struct slope add_slopes(const struct walk *walk, LLVMOpcode opcode, struct slope left, const struct slope *right)
{
    take_traits(&left, right);
    left.rise = opcode == LLVMAdd || (left.rise == 0 && right->rise == 0) ? left.rise + right->rise
                : left.rise < right->rise                                 ? INFINITY
                                                                          : left.rise;
    left.has_samples &= right->has_samples;
    for (unsigned i = 0; left.has_samples && i < walk->count; i++)
        left.has_samples = apply(opcode, &left.samples[i], right->samples[i]);
    return left;
}

static struct slope apply_constant(const struct walk *walk, LLVMOpcode opcode, struct slope slope, int64_t number)
{
    slope.has_samples &= opcode == LLVMMul || !slope.is_recalled;
    for (unsigned i = 0; slope.has_samples && i < walk->count; i++)
        slope.has_samples = apply(opcode, &slope.samples[i], number);
    if (opcode == LLVMXor || ((opcode == LLVMMul || opcode == LLVMUDiv) && number <= 0))
        slope.rise = INFINITY;
    else if (opcode == LLVMMul || opcode == LLVMUDiv)
        slope.rise *= opcode == LLVMMul ? (double)number : 1 / (double)number;
    slope.granule = opcode == LLVMMul ? lowest_bit(slope.granule * number) : 1;
    return slope;
}

static bool is_argument(LLVMValueRef value)
{
    return LLVMIsAArgument(LLVMIsACastInst(value) ? LLVMGetOperand(value, 0) : value);
}

/* An argument that scales the id is a step, and steps are mostly 1. A coordinate that was rounded and is then scaled is
 * a row of a rotation or a warp, whose lanes cross rows. */
static struct slope apply_uniform(const struct walk *walk, LLVMOpcode opcode, struct slope slope, LLVMValueRef other)
{
    if (opcode == LLVMMul && !walk->loop && walk->shapes->request.row_pitch && slope.has_stairs && slope.has_samples) {
        slope = apply_constant(walk, LLVMMul, slope, walk->shapes->request.row_pitch);
        slope.granule = 1;
        return slope;
    }
    slope.has_samples &= opcode == LLVMMul && is_argument(other);
    if (opcode == LLVMXor || (opcode == LLVMMul && slope.is_rounded))
        slope.rise = INFINITY;
    else if (opcode == LLVMUDiv)
        slope.rise /= 2;
    slope.has_factor |= opcode == LLVMMul && !slope.is_divided;
    slope.is_divided |= opcode == LLVMUDiv;
    slope.granule = opcode == LLVMMul ? slope.granule : 1;
    return slope;
}

/* Samples are positive, so that signs do not matter, and shifts are products and quotients. */
static LLVMOpcode plain_opcode(LLVMValueRef value)
{
    switch (opcode_of(value)) {
    case LLVMShl:
        return LLVMMul;
    case LLVMLShr:
    case LLVMAShr:
    case LLVMSDiv:
        return LLVMUDiv;
    case LLVMSRem:
        return LLVMURem;
    default:
        return is_exact_sum(value, true) ? LLVMAdd : opcode_of(value);
    }
}

static struct slope follow_integer_operation(struct walk *walk, LLVMValueRef value)
{
    LLVMOpcode opcode = plain_opcode(value), own = opcode_of(value);
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    if (opcode == LLVMAdd || opcode == LLVMSub ||
        (opcode == LLVMOr && !is_still(walk, left) && !is_still(walk, right))) {
        struct slope other = follow(walk, right);
        return add_slopes(walk, opcode == LLVMSub ? LLVMSub : LLVMAdd, follow(walk, left), &other);
    }
    bool commutes = own == LLVMMul || own == LLVMAnd || own == LLVMOr || own == LLVMXor;
    if (commutes && is_still(walk, left))
        return apply_uniform(walk, opcode, follow(walk, right), left);
    int64_t number = 0;
    if (!constant_integer(right, &number))
        return is_still(walk, right) ? apply_uniform(walk, opcode, follow(walk, left), right) : unknown;
    if (own != LLVMShl && own != LLVMLShr && own != LLVMAShr)
        return apply_constant(walk, opcode, follow(walk, left), number);
    return number >= 0 && number < LONGEST_SHIFT
               ? apply_constant(walk, opcode, follow(walk, left), INT64_C(1) << number)
               : unknown;
}

/* The factors of floats are not followed. The conversion to an integer allows for them all at once. */
static struct slope follow_float_operation(struct walk *walk, LLVMValueRef value)
{
    struct slope slope = follow_choices(walk, value, opcode_of(value) == LLVMSelect);
    slope.has_samples = false;
    slope.is_rounded = true;
    slope.granule = 1;
    if (has_kind(LLVMTypeOf(value), LLVMIntegerTypeKind))
        slope.rise = isinf(slope.rise) ? slope.rise : usual_scale;
    return slope;
}

static struct slope follow_gep(struct walk *walk, LLVMValueRef gep)
{
    struct slope sum = follow(walk, LLVMGetOperand(gep, 0));
    for (unsigned i = 1; i < data_operand_count(gep); i++) {
        struct gep_step step = gep_step(gep, i);
        if (!step.index)
            continue;
        struct slope term = apply_constant(walk, LLVMMul, follow(walk, step.index), step.scale);
        sum = add_slopes(walk, LLVMAdd, sum, &term);
    }
    return sum;
}

/* An index that a work-item has kept, in a private array or across a barrier, is mostly its own or a neighbour's. */
static struct slope follow_load(const struct walk *walk, LLVMValueRef load)
{
    LLVMValueRef pointer = access_pointer(load);
    enum address_space space = address_space_of(pointer);
    if (walk->loop || (space != SPACE_SCRATCH && space != SPACE_CONTEXT) ||
        !is_linear(shape_of(walk->shapes, pointer)) || !has_kind(LLVMTypeOf(load), LLVMIntegerTypeKind) ||
        bit_width(LLVMTypeOf(load)) < 32)
        return unknown;
    struct slope slope = line(walk, load, 1);
    slope.rise = INFINITY;
    slope.is_recalled = true;
    return slope;
}

static struct slope follow_operands(struct walk *walk, LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if (!opcode || !walk->budget)
        return unknown;
    walk->budget--;
    if (opcode == LLVMPHI)
        return follow_phi(walk, value);
    if (opcode == LLVMGetElementPtr)
        return follow_gep(walk, value);
    if (opcode == LLVMLoad)
        return follow_load(walk, value);
    if (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc || opcode == LLVMAddrSpaceCast ||
        opcode == LLVMFreeze || primitive_of(value) == PRIMITIVE_ABS)
        return bit_width(LLVMTypeOf(LLVMGetOperand(value, 0))) > 1 ? follow(walk, LLVMGetOperand(value, 0)) : unknown;
    if (opcode == LLVMSelect || is_minimum_or_maximum(value))
        return follow_choices(walk, value, opcode == LLVMSelect);
    if (LLVMIsABinaryOperator(value) && has_kind(LLVMTypeOf(value), LLVMIntegerTypeKind))
        return follow_integer_operation(walk, value);
    bool is_smooth = LLVMIsABinaryOperator(value) || (LLVMIsACastInst(value) && opcode != LLVMBitCast) ||
                     called_primitive(value)->shape_rule == RULE_SMOOTH;
    return is_smooth ? follow_float_operation(walk, value) : unknown;
}

static struct slope follow(struct walk *walk, LLVMValueRef value)
{
    if (is_still(walk, value))
        return line(walk, value, 0);
    if (walk->loop)
        return follow_operands(walk, value);
    struct shape shape = shape_of(walk->shapes, value);
    if (is_linear(shape) || (shape.kind == SHAPE_LINEAR && (LLVMIsAPHINode(value) || LLVMIsAArgument(value))))
        return line(walk, value, shape.stride);
    if (is_edge_step(walk->shapes, value)) {
        struct slope slope = line(walk, value, 0);
        slope.has_stairs = slope.is_rounded = true;
        slope.granule = 1;
        return slope;
    }
    struct slope slope = follow_operands(walk, value);
    slope.has_stairs |= shape.kind == SHAPE_VARYING || shape.guard == GUARD_BITS_SET || shape.guard == GUARD_BITS_CLEAR;
    if (shape.kind == SHAPE_LINEAR)
        set_line(walk, &slope, round_number, shape.stride);
    return slope;
}

struct slope slope_across_lanes(const struct shapes *shapes, LLVMValueRef value, unsigned count)
{
    return follow(&(struct walk){shapes, NULL, count, MOST_INSTRUCTIONS}, value);
}

bool find_turn_step(const struct shapes *shapes, const struct loop *loop, LLVMValueRef value, int64_t *step)
{
    struct slope slope = follow(&(struct walk){shapes, loop, 3, MOST_INSTRUCTIONS}, value);
    *step = (int64_t)((uint64_t)slope.samples[1] - (uint64_t)slope.samples[0]);
    return slope.has_samples && !slope.has_factor &&
           (uint64_t)slope.samples[2] - (uint64_t)slope.samples[1] == (uint64_t)*step;
}
