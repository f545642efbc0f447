/* Every operation that has a short form starts as a member, and those that would go wrong leave, until none does.
 *
 * A member's short form has the low bits that its users demand, up to 16. Sums and products need no more from their
 * operands. Comparisons, quotients and users that are no members need the whole value, so that must fit. Members start
 * from extended bytes and shorts, and from uniform values: no vector is ever truncated for them. */
#include "compiler/cpu/vector/shorts.h"

#include "compiler/analysis/range.h"
#include "compiler/cpu/vector/memory/plan.h"

enum { SHORT_BITS = 16, WORD_BITS = 32, LARGEST_REGION = 3000 };

struct member {
    LLVMValueRef whole, half;
    unsigned demand; /* how many of the low bits matter */
    bool has_left, has_other_users;
};

struct shorts {
    struct backend *backend;
    const struct shapes *shapes;
    LLVMTypeRef type;
    struct map intervals, by_value;
    struct member **members; /* each after its operands, except for a loop's phi */
    size_t count;
};

static struct member *member_of(const struct shorts *shorts, LLVMValueRef value)
{
    struct member *member = map_get(&shorts->by_value, value);
    return member && !member->has_left ? member : NULL;
}

static bool fits(const struct shorts *shorts, LLVMValueRef value, bool is_signed)
{
    return is_within(interval_of(&shorts->intervals, value), is_signed ? INT16_MIN : 0,
                     is_signed ? INT16_MAX : UINT16_MAX);
}

static bool operands_fit(const struct shorts *shorts, LLVMValueRef value, bool is_signed)
{
    return fits(shorts, LLVMGetOperand(value, 0), is_signed) && fits(shorts, LLVMGetOperand(value, 1), is_signed);
}

static bool is_extension(LLVMValueRef value)
{
    return (LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)) &&
           bit_width(LLVMTypeOf(LLVMGetOperand(value, 0))) <= SHORT_BITS;
}

static bool is_short_truncation(LLVMValueRef value)
{
    return LLVMIsATruncInst(value) && bit_width(LLVMTypeOf(value)) <= SHORT_BITS;
}

static bool is_right_shift(LLVMValueRef value)
{
    return opcode_of(value) == LLVMLShr || opcode_of(value) == LLVMAShr;
}

/* The second operand if it is a positive constant, or else more than any short. */
static int64_t constant_operand(LLVMValueRef value)
{
    int64_t number = 0;
    return constant_integer(LLVMGetOperand(value, 1), &number) && number > 0 ? number : INT32_MAX;
}

/* A threshold of any size can be brought into range, if the other side never reaches the ends of that. */
static bool is_threshold_test(const struct shorts *shorts, LLVMValueRef test)
{
    unsigned varying = is_uniform(shape_of(shorts->shapes, LLVMGetOperand(test, 0)));
    return is_uniform(shape_of(shorts->shapes, LLVMGetOperand(test, !varying))) &&
           is_within(interval_of(&shorts->intervals, LLVMGetOperand(test, varying)), INT16_MIN + 1, INT16_MAX - 1);
}

static bool has_short_form(const struct shorts *shorts, LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    if (LLVMTypeOf(opcode == LLVMICmp ? LLVMGetOperand(value, 0) : value) != shorts->backend->i32)
        return false;
    if (opcode == LLVMShl || is_right_shift(value))
        return constant_operand(value) < SHORT_BITS;
    if (is_division(value))
        return constant_operand(value) <= INT16_MAX &&
               (operands_fit(shorts, value, false) ||
                (operands_fit(shorts, value, true) && (opcode == LLVMSDiv || opcode == LLVMSRem)));
    if (opcode == LLVMICmp || is_minimum_or_maximum(value))
        return operands_fit(shorts, value, false) || operands_fit(shorts, value, true) ||
               (opcode == LLVMICmp && is_threshold_test(shorts, value));
    if (primitive_of(value) == PRIMITIVE_ABS)
        return fits(shorts, LLVMGetOperand(value, 0), true);
    return is_extension(value) || keeps_low_bits(value) || opcode == LLVMSelect || opcode == LLVMPHI;
}

/* Of a member's operands. */
static unsigned demand_of(const struct member *member)
{
    LLVMValueRef value = member->whole;
    if (is_right_shift(value))
        return member->demand + constant_operand(value);
    if (opcode_of(value) == LLVMAnd && constant_operand(value) <= UINT16_MAX) {
        unsigned kept = WORD_BITS - __builtin_clz(constant_operand(value));
        return kept < member->demand ? kept : member->demand;
    }
    return keeps_low_bits(value) || LLVMIsASelectInst(value) || LLVMIsAPHINode(value) ? member->demand : WORD_BITS;
}

static bool may_stay(const struct shorts *shorts, const struct member *member)
{
    LLVMValueRef value = member->whole;
    for (unsigned i = 0; !is_extension(value) && i < data_operand_count(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (LLVMTypeOf(operand) == shorts->backend->i32 && !member_of(shorts, operand) &&
            !is_uniform(shape_of(shorts->shapes, operand)))
            return false;
    }
    if (is_right_shift(value) && demand_of(member) > SHORT_BITS && !operands_fit(shorts, value, false) &&
        !(opcode_of(value) == LLVMAShr && operands_fit(shorts, value, true)))
        return false;
    return !member->has_other_users || fits(shorts, value, false) || fits(shorts, value, true);
}

/* Returns whether anything has changed. */
static bool review(const struct shorts *shorts, struct member *member)
{
    unsigned before = member->demand;
    if (member->has_left)
        return false;
    for (LLVMUseRef use = LLVMIsAICmpInst(member->whole) ? NULL : LLVMGetFirstUse(member->whole); use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        const struct member *other = member_of(shorts, user);
        unsigned demand = other                       ? demand_of(other)
                          : is_short_truncation(user) ? bit_width(LLVMTypeOf(user))
                                                      : WORD_BITS;
        member->has_other_users |= !other && !is_short_truncation(user);
        if (demand > member->demand)
            member->demand = demand < WORD_BITS ? demand : WORD_BITS;
    }
    member->has_left = !may_stay(shorts, member);
    return member->has_left || member->demand != before;
}

static bool is_small_term(const struct shorts *shorts, LLVMValueRef value)
{
    return shape_of(shorts->shapes, value).kind == SHAPE_VARYING &&
           (fits(shorts, value, false) || fits(shorts, value, true));
}

/* Makes total + (a + b) of (total + a) + b, so that a running total takes one extension for many small terms. */
static void regroup_sum(struct shorts *shorts, LLVMValueRef sum)
{
    unsigned side = is_small_term(shorts, LLVMGetOperand(sum, 0));
    LLVMValueRef inner = LLVMGetOperand(sum, side), b = LLVMGetOperand(sum, !side);
    if (opcode_of(inner) != LLVMAdd || LLVMGetNextUse(LLVMGetFirstUse(inner)) || is_small_term(shorts, inner) ||
        LLVMGetInstructionParent(inner) != LLVMGetInstructionParent(sum) || !is_small_term(shorts, b))
        return;
    side = is_small_term(shorts, LLVMGetOperand(inner, 0));
    LLVMValueRef total = LLVMGetOperand(inner, side), a = LLVMGetOperand(inner, !side);
    struct interval first = interval_of(&shorts->intervals, a), second = interval_of(&shorts->intervals, b);
    struct interval both = {first.least + second.least, first.greatest + second.greatest};
    if (!is_small_term(shorts, a) || !(is_within(both, 0, UINT16_MAX) || is_within(both, INT16_MIN, INT16_MAX)))
        return;
    LLVMInstructionRemoveFromParent(inner);
    build_before(shorts->backend, sum);
    LLVMInsertIntoBuilder(shorts->backend->builder, inner);
    const LLVMValueRef sums[][3] = {{inner, a, b}, {sum, total, inner}};
    for (unsigned i = 0; i < COUNT_OF(sums); i++) {
        LLVMSetOperand(sums[i][0], 0, sums[i][1]);
        LLVMSetOperand(sums[i][0], 1, sums[i][2]);
        LLVMSetNSW(sums[i][0], false);
        LLVMSetNUW(sums[i][0], false);
    }
    refresh_interval(&shorts->intervals, inner);
}

static bool extends_narrow_values(const struct shapes *shapes)
{
    FOR_EACH_IN_FUNCTION (value, shapes->cfg->function)
        if (is_extension(value) && bit_width(LLVMTypeOf(LLVMGetOperand(value, 0))) > 1 &&
            shape_of(shapes, value).kind == SHAPE_VARYING)
            return true;
    return false;
}

static void find_members(struct shorts *shorts)
{
    const struct cfg *cfg = shorts->shapes->cfg;
    for (unsigned i = 0; i < cfg->block_count; i++) {
        FOR_EACH_INSTRUCTION (value, cfg->blocks[i]->llvm) {
            if (shape_of(shorts->shapes, value).kind != SHAPE_VARYING || !has_short_form(shorts, value))
                continue;
            struct member *member = pool_allocate(shorts->backend->pool, 1, sizeof *member);
            member->whole = value;
            map_put(&shorts->by_value, value, member);
            POOL_APPEND(shorts->backend->pool, shorts->members, shorts->count, member);
        }
    }
    for (bool changes = true; changes;) {
        changes = false;
        for (size_t i = 0; i < 2 * shorts->count; i++)
            changes |= review(shorts, shorts->members[i < shorts->count ? i : 2 * shorts->count - 1 - i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < shorts->count; i++)
        if (!shorts->members[i]->has_left)
            shorts->members[kept++] = shorts->members[i];
    shorts->count = kept;
}

/* 1 for an operation on narrow lanes, and -2 for one on wider lanes. Fields that are packed in words start as those. */
static int count_votes(const struct shorts *shorts, const struct map *plans, LLVMValueRef value)
{
    const struct member *member = member_of(shorts, value);
    const struct access_plan *plan = map_get(plans, value);
    if (plan && plan->is_packed)
        return -4 * (int)component_count(access_type(value));
    if (member)
        return member->has_other_users ? -2 : 1;
    bool has_operand_type = LLVMIsACmpInst(value) || LLVMIsAStoreInst(value);
    LLVMTypeRef type = LLVMTypeOf(has_operand_type ? LLVMGetOperand(value, 0) : value);
    unsigned bits = component_count(type) ? bit_width(component_type(type, 0)) : 0;
    bool is_address = LLVMIsAGetElementPtrInst(value) || (LLVMIsACastInst(value) && bits == 64);
    return bits <= 1 || is_address ? 0 : bits <= SHORT_BITS ? 1 : -2;
}

/* Only a region that is mostly narrow gets more lanes. In any other, the conversions would be a loss. */
static bool is_mostly_narrow(const struct shorts *shorts)
{
    enum { LOOP_WEIGHT = 16 };
    struct backend *backend = shorts->backend;
    const struct shapes *shapes = shorts->shapes;
    struct map plans = plan_accesses(backend, shapes, shapes->request.lanes, backend->pool);
    double votes = 0;
    FOR_EACH_IN_FUNCTION (value, shapes->cfg->function) {
        if (shape_of(shapes, value).kind != SHAPE_VARYING || LLVMIsAPHINode(value))
            continue;
        double weight = 1;
        for (const struct loop *loop = cfg_block_of(shapes->cfg, value)->loop; loop; loop = loop->parent)
            weight *= LOOP_WEIGHT;
        votes += weight * count_votes(shorts, &plans, value);
    }
    return votes > 0;
}

static LLVMValueRef build_half(const struct shorts *shorts, LLVMValueRef value)
{
    const struct member *member = member_of(shorts, value);
    return member ? member->half : LLVMBuildTrunc(shorts->backend->builder, value, shorts->type, "");
}

static LLVMValueRef build_threshold(const struct shorts *shorts, LLVMValueRef value)
{
    struct backend *backend = shorts->backend;
    if (member_of(shorts, value))
        return build_half(shorts, value);
    LLVMTypeRef overloads[] = {backend->i32, NULL};
    value =
        build_intrinsic(backend, "llvm.smax", overloads, (LLVMValueRef[]){value, constant_of(backend->i32, INT16_MIN)});
    value =
        build_intrinsic(backend, "llvm.smin", overloads, (LLVMValueRef[]){value, constant_of(backend->i32, INT16_MAX)});
    return build_half(shorts, value);
}

/* Extending with the sign keeps both orders. Without it, both are the unsigned one. */
static LLVMValueRef build_short_test(const struct shorts *shorts, LLVMValueRef test)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_signed = operands_fit(shorts, test, true), is_unsigned = !is_signed && operands_fit(shorts, test, false);
    if (is_unsigned && predicate >= LLVMIntSGT)
        predicate -= LLVMIntSGT - LLVMIntUGT;
    LLVMValueRef sides[2];
    for (unsigned i = 0; i < 2; i++)
        sides[i] = (is_signed || is_unsigned ? build_half : build_threshold)(shorts, LLVMGetOperand(test, i));
    return LLVMBuildICmp(shorts->backend->builder, predicate, sides[0], sides[1], "");
}

static LLVMValueRef build_short_call(const struct shorts *shorts, LLVMValueRef call)
{
    const char *name = called_primitive(call)->name;
    LLVMValueRef operands[] = {build_half(shorts, LLVMGetOperand(call, 0)), constant_of(shorts->backend->i1, 0)};
    if (is_minimum_or_maximum(call)) {
        operands[1] = build_half(shorts, LLVMGetOperand(call, 1));
        if (!operands_fit(shorts, call, true))
            name = primitive_of(call) == PRIMITIVE_SMIN || primitive_of(call) == PRIMITIVE_UMIN ? "llvm.umin"
                                                                                                : "llvm.umax";
    }
    return build_intrinsic(shorts->backend, name, (LLVMTypeRef[]){shorts->type, NULL}, operands);
}

static LLVMValueRef build_short_form(const struct shorts *shorts, LLVMValueRef value)
{
    LLVMBuilderRef builder = shorts->backend->builder;
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMPHI)
        return LLVMBuildPhi(builder, shorts->type, "");
    if (is_extension(value))
        return LLVMBuildIntCast2(builder, LLVMGetOperand(value, 0), shorts->type, opcode == LLVMSExt, "");
    if (opcode == LLVMICmp)
        return build_short_test(shorts, value);
    if (opcode == LLVMCall)
        return build_short_call(shorts, value);
    LLVMValueRef first = build_half(shorts, LLVMGetOperand(value, opcode == LLVMSelect));
    LLVMValueRef second = build_half(shorts, LLVMGetOperand(value, 1 + (opcode == LLVMSelect)));
    if (opcode == LLVMSelect)
        return LLVMBuildSelect(builder, LLVMGetOperand(value, 0), first, second, "");
    if (operands_fit(shorts, value, false))
        opcode = opcode == LLVMAShr ? LLVMLShr : opcode == LLVMSDiv ? LLVMUDiv : opcode == LLVMSRem ? LLVMURem : opcode;
    return LLVMBuildBinOp(builder, opcode, first, second, "");
}

static void complete_phi(const struct shorts *shorts, const struct member *phi)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi->whole); i++) {
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi->whole, i);
        build_before(shorts->backend, LLVMGetBasicBlockTerminator(block));
        LLVMValueRef half = build_half(shorts, LLVMGetIncomingValue(phi->whole, i));
        LLVMAddIncoming(phi->half, &half, &block, 1);
    }
}

/* Users that are members get the extension too, and die with it. */
static void replace_whole(const struct shorts *shorts, const struct member *member)
{
    struct backend *backend = shorts->backend;
    LLVMValueRef whole = member->whole;
    if (is_extension(whole))
        return;
    build_before(backend, LLVMIsAPHINode(whole) ? first_after_phis(LLVMGetInstructionParent(whole)) : whole);
    LLVMReplaceAllUsesWith(
        whole, LLVMBuildIntCast2(backend->builder, member->half, LLVMTypeOf(whole), !fits(shorts, whole, false), ""));
}

static void rewrite_members(const struct shorts *shorts)
{
    struct member **members = shorts->members;
    size_t count = shorts->count;
    for (size_t i = 0; i < count; i++) {
        build_before(shorts->backend, members[i]->whole);
        members[i]->half = build_short_form(shorts, members[i]->whole);
    }
    for (size_t i = 0; i < count; i++)
        if (LLVMIsAPHINode(members[i]->whole))
            complete_phi(shorts, members[i]);
    for (size_t i = 0; i < count; i++)
        replace_whole(shorts, members[i]);
}

static void bypass_extensions(const struct shorts *shorts)
{
    FOR_EACH_IN_FUNCTION (truncation, shorts->shapes->cfg->function) {
        LLVMValueRef source = is_short_truncation(truncation) ? LLVMGetOperand(truncation, 0) : NULL;
        if (!source || !is_extension(source) || LLVMTypeOf(LLVMGetOperand(source, 0)) != shorts->type)
            continue;
        build_before(shorts->backend, truncation);
        replace_instruction(truncation, LLVMBuildTrunc(shorts->backend->builder, LLVMGetOperand(source, 0),
                                                       LLVMTypeOf(truncation), ""));
    }
}

bool shorten_lanes(struct backend *backend, const struct shapes *shapes)
{
    const struct cfg *cfg = shapes->cfg;
    if (cfg->instruction_count > LARGEST_REGION || !extends_narrow_values(shapes))
        return false;
    struct shorts shorts = {backend, shapes, LLVMInt16TypeInContext(backend->context), find_intervals(backend, cfg),
                            .by_value = {.pool = backend->pool}};
    FOR_EACH_IN_FUNCTION (sum, cfg->function)
        if (opcode_of(sum) == LLVMAdd && LLVMTypeOf(sum) == backend->i32)
            regroup_sum(&shorts, sum);
    find_members(&shorts);
    bool has_arithmetic = false;
    for (size_t i = 0; i < shorts.count; i++)
        has_arithmetic |= !is_extension(shorts.members[i]->whole);
    if (!has_arithmetic || !is_mostly_narrow(&shorts))
        return false;
    rewrite_members(&shorts);
    bypass_extensions(&shorts);
    optimize_function(backend, cfg->function, "dce");
    return true;
}
