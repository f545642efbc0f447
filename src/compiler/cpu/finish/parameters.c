/* Whatever is made of parameters alone is worked out once, when the image is loaded, and kernels only read it. That
 * includes a multiplier for each such divisor, by the method of Granlund and Montgomery, "Division by Invariant
 * Integers using Multiplication" (PLDI 1994). Divisions stay as they are until now, since the vectoriser knows them. */
#include "compiler/editing/parameters.h"

#include "bundle/containers/hash.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/passes.h"
#include "os/ascii.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>

/* A value of the function that runs on loading, and the variables in which it leaves what kernels need of it. */
struct derived {
    LLVMValueRef value, variable;
    LLVMValueRef multiplier, shifts[2]; /* as a divisor */
    LLVMValueRef long_multiplier;       /* as a divisor of one 32-bit number */
};

struct replacement {
    LLVMValueRef value, load;
};

struct derivation {
    struct backend *backend;
    LLVMBasicBlockRef end; /* of that function, so far */
    struct hash_index operations;
    struct derived **by_operation;
    size_t operation_count;

    /* For one function of a kernel. */
    struct map known;  /* see is_parametric */
    struct map copies; /* from its values to struct derived */
    struct replacement *replacements;
    size_t replacement_count;
};

static struct derived *derive(struct derivation *derivation, LLVMValueRef value);

static LLVMValueRef derived_operand(struct derivation *derivation, LLVMValueRef instruction, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, index);
    return LLVMIsConstant(operand) ? operand : derive(derivation, operand)->value;
}

static LLVMFastMathFlags liberties_of(LLVMValueRef instruction)
{
    return LLVMCanValueUseFastMathFlags(instruction) ? LLVMGetFastMathFlags(instruction) : 0;
}

/* Equal for instructions that do the same to the same operands. Each variant of a kernel has its own copy of them. */
static struct hash identify_operation(struct derivation *derivation, LLVMValueRef instruction)
{
    const uintptr_t facts[] = {opcode_of(instruction), (uintptr_t)LLVMTypeOf(instruction),
                               LLVMGetICmpPredicate(instruction), LLVMGetFCmpPredicate(instruction),
                               liberties_of(instruction)};
    struct hash identity = anycl__hash(facts, sizeof facts);
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        identity = anycl__hash_extend(identity, &(LLVMValueRef){derived_operand(derivation, instruction, i)},
                                      sizeof(LLVMValueRef));
    for (unsigned i = 0; LLVMIsAShuffleVectorInst(instruction) && i < LLVMGetNumMaskElements(instruction); i++)
        identity = anycl__hash_extend(identity, &(int){LLVMGetMaskValue(instruction, i)}, sizeof(int));
    return identity;
}

/* A promise such as "no overflow" may hold only in the branch where the instruction stood, and the copy serves all. */
static LLVMValueRef build_without_promises(struct backend *backend, LLVMValueRef instruction, LLVMValueRef *operands)
{
    LLVMBuilderRef builder = backend->builder;
    if (LLVMIsAICmpInst(instruction))
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), operands[0], operands[1], "");
    if (LLVMIsABinaryOperator(instruction))
        return LLVMBuildBinOp(builder, opcode_of(instruction), operands[0], operands[1], "");
    if (LLVMIsACastInst(instruction))
        return LLVMBuildCast(builder, opcode_of(instruction), operands[0], LLVMTypeOf(instruction), "");
    if (LLVMIsAIntrinsicInst(instruction))
        return build_call(backend, LLVMGetCalledValue(instruction), operands);
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < data_operand_count(instruction); i++)
        LLVMSetOperand(copy, i, operands[i]);
    LLVMInsertIntoBuilder(builder, copy);
    return copy;
}

static LLVMValueRef copy_operation(struct derivation *derivation, LLVMValueRef instruction)
{
    struct backend *backend = derivation->backend;
    LLVMValueRef *operands =
        (void *)pool_allocate(backend->pool, data_operand_count(instruction) + 1, sizeof *operands);
    for (unsigned i = 0; i < data_operand_count(instruction); i++)
        operands[i] = derived_operand(derivation, instruction, i);
    build_in(backend, derivation->end);
    LLVMValueRef copy = build_without_promises(backend, instruction, operands);
    if (!LLVMIsAInstruction(copy))
        return copy;
    if (liberties_of(instruction))
        LLVMSetFastMathFlags(copy, liberties_of(instruction));
    LLVMInstructionSetDebugLoc(copy, NULL);
    return copy;
}

static struct derived *derive(struct derivation *derivation, LLVMValueRef value)
{
    struct derived *derived = map_get(&derivation->copies, value);
    if (derived)
        return derived;
    uint32_t number;
    if (anycl__hash_index_add(&derivation->operations, identify_operation(derivation, value), &number)) {
        derived = pool_allocate(derivation->backend->pool, 1, sizeof *derived);
        derived->value = copy_operation(derivation, value);
        APPEND(derivation->by_operation, derivation->operation_count, derived);
    }
    if (derivation->operations.failed)
        out_of_memory();
    map_put(&derivation->copies, value, derivation->by_operation[number]);
    return derivation->by_operation[number];
}

static LLVMValueRef keep(struct derivation *derivation, LLVMValueRef value)
{
    struct backend *backend = derivation->backend;
    LLVMValueRef variable = LLVMAddGlobal(backend->module, LLVMTypeOf(value), "");
    LLVMSetInitializer(variable, LLVMConstNull(LLVMTypeOf(value)));
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    LLVMSetExternallyInitialized(variable, true);
    build_in(backend, derivation->end);
    LLVMBuildStore(backend->builder, value, variable);
    return variable;
}

static LLVMValueRef build_fetch(struct backend *backend, LLVMValueRef variable)
{
    return build_invariant_load(backend->builder, LLVMGlobalGetValueType(variable), variable);
}

static unsigned lane_bits(LLVMTypeRef type)
{
    return bit_width(component_type(type, 0));
}

/* Divides a number of twice the width by a divisor above its high half, a bit at a time, since no instruction is that
 * wide. Each bit of the low half is `low_bit`. */
static LLVMValueRef build_fraction(struct backend *backend, LLVMValueRef rest, int low_bit, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(divisor);
    LLVMValueRef rests = build_variable(backend, type), quotients = build_variable(backend, type);
    LLVMBuildStore(builder, rest, rests);
    LLVMBuildStore(builder, LLVMConstNull(type), quotients);
    struct counted_loop loop = begin_loop(backend, constant_of(backend->i32, lane_bits(type)));
    rest = build_read(backend, rests);
    LLVMValueRef room = LLVMBuildSub(builder, divisor, rest, ""), quotient = build_read(backend, quotients);
    LLVMValueRef rise = LLVMBuildAdd(builder, rest, constant_of(type, low_bit), "");
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntUGE, rise, room, "");
    rest = LLVMBuildSelect(builder, fits, LLVMBuildSub(builder, rise, room, ""), LLVMBuildAdd(builder, rest, rise, ""),
                           "");
    LLVMBuildStore(builder, rest, rests);
    quotient =
        LLVMBuildOr(builder, LLVMBuildAdd(builder, quotient, quotient, ""), LLVMBuildZExt(builder, fits, type, ""), "");
    LLVMBuildStore(builder, quotient, quotients);
    end_loop(backend, loop);
    return quotient;
}

/* With l = ceil(log2(d)), the multiplier is floor(2^bits * (2^l - d) / d) + 1. No work-item divides by 0. */
static void derive_reciprocal(struct derivation *derivation, struct derived *divisor)
{
    struct backend *backend = derivation->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(divisor->value), overloads[] = {type, NULL};
    LLVMValueRef one = constant_of(type, 1);
    build_in(backend, derivation->end);
    LLVMValueRef d = build_intrinsic(backend, "llvm.umax", overloads,
                                     (LLVMValueRef[]){LLVMBuildFreeze(builder, divisor->value, ""), one});
    LLVMValueRef below = LLVMBuildSub(builder, d, one, "");
    LLVMValueRef zeros =
        build_intrinsic(backend, "llvm.ctlz", overloads, (LLVMValueRef[]){below, constant_of(backend->i1, 0)});
    LLVMValueRef ones = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, below, ""), below,
                                        LLVMBuildLShr(builder, LLVMConstAllOnes(type), zeros, ""), "");
    LLVMValueRef multiplier =
        LLVMBuildAdd(builder, build_fraction(backend, LLVMBuildSub(builder, ones, below, ""), 0, d), one, "");
    LLVMValueRef logarithm = LLVMBuildSub(builder, constant_of(type, lane_bits(type)), zeros, "");
    LLVMValueRef first_shift = build_minimum(backend, logarithm, one);
    LLVMValueRef second_shift = LLVMBuildSub(builder, logarithm, first_shift, "");
    derivation->end = LLVMGetInsertBlock(builder);
    divisor->multiplier = keep(derivation, multiplier);
    divisor->shifts[0] = keep(derivation, first_shift);
    divisor->shifts[1] = keep(derivation, second_shift);
}

static LLVMValueRef build_spread(struct backend *backend, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    LLVMValueRef first =
        LLVMBuildInsertElement(backend->builder, LLVMGetPoison(type), value, constant_of(backend->i32, 0), "");
    return LLVMBuildShuffleVector(backend->builder, first, LLVMGetPoison(type),
                                  LLVMConstNull(type_like(type, backend->i32)), "");
}

/* Vector units multiply no more than 32 bits by 32. */
static LLVMValueRef build_high_half_in_parts(struct backend *backend, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef half = constant_of(LLVMTypeOf(a), 32), low_bits = constant_of(LLVMTypeOf(a), UINT32_MAX);
    LLVMValueRef a_low = LLVMBuildAnd(builder, a, low_bits, ""), a_high = LLVMBuildLShr(builder, a, half, "");
    LLVMValueRef b_low = LLVMBuildAnd(builder, b, low_bits, ""), b_high = LLVMBuildLShr(builder, b, half, "");
    LLVMValueRef carry = LLVMBuildLShr(builder, LLVMBuildMul(builder, a_low, b_low, ""), half, "");
    LLVMValueRef first = LLVMBuildAdd(builder, LLVMBuildMul(builder, a_high, b_low, ""), carry, "");
    LLVMValueRef second = LLVMBuildMul(builder, a_low, b_high, "");
    second = LLVMBuildAdd(builder, second, LLVMBuildAnd(builder, first, low_bits, ""), "");
    LLVMValueRef high = LLVMBuildMul(builder, a_high, b_high, "");
    high = LLVMBuildAdd(builder, high, LLVMBuildLShr(builder, first, half, ""), "");
    return LLVMBuildAdd(builder, high, LLVMBuildLShr(builder, second, half, ""), "");
}

/* The even lanes and the odd ones are multiplied where they stand, which takes no shuffle. */
static LLVMValueRef build_high_half_in_pairs(struct backend *backend, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(a), pairs = LLVMVectorType(backend->i64, component_count(type) / 2);
    LLVMValueRef half = constant_of(pairs, 32), low_bits = constant_of(pairs, UINT32_MAX);
    a = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, a, ""), pairs, "");
    b = LLVMBuildBitCast(builder, b, pairs, "");
    LLVMValueRef even = LLVMBuildAnd(builder, a, low_bits, ""), odd = LLVMBuildLShr(builder, a, half, "");
    even = LLVMBuildMul(builder, even, LLVMBuildAnd(builder, b, low_bits, ""), "");
    odd = LLVMBuildMul(builder, odd, LLVMBuildLShr(builder, b, half, ""), "");
    odd = LLVMBuildAnd(builder, odd, LLVMConstNot(low_bits), "");
    return LLVMBuildBitCast(builder, LLVMBuildOr(builder, LLVMBuildLShr(builder, even, half, ""), odd, ""), type, "");
}

static LLVMValueRef build_high_half(struct backend *backend, LLVMValueRef a, LLVMValueRef b)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(a),
                wide = type_like(type, LLVMIntTypeInContext(backend->context, 2 * lane_bits(type)));
    if (has_kind(type, LLVMVectorTypeKind) && lane_bits(type) == 64)
        return build_high_half_in_parts(backend, a, b);
    if (lane_bits(type) == 32 && component_count(type) % 2 == 0 && starts_with(backend->target->triple, "x86"))
        return build_high_half_in_pairs(backend, a, b);
    a = LLVMBuildZExt(builder, a, wide, "");
    LLVMValueRef product = LLVMBuildMul(builder, a, LLVMBuildZExt(builder, b, wide, ""), "");
    return LLVMBuildTrunc(builder, LLVMBuildLShr(builder, product, constant_of(wide, lane_bits(type)), ""), type, "");
}

/* With twice the bits no shift is needed: the quotient is the high half of (n + 1) * floor((2^64 - 1) / d). */
static LLVMValueRef build_word_quotient(struct derivation *derivation, LLVMValueRef division, LLVMValueRef dividend,
                                        struct derived *divisor)
{
    struct backend *backend = derivation->backend;
    LLVMBuilderRef builder = backend->builder;
    if (!divisor->long_multiplier) {
        build_in(backend, derivation->end);
        LLVMValueRef d = LLVMBuildZExt(builder, LLVMBuildFreeze(builder, divisor->value, ""), backend->i64, "");
        LLVMValueRef multiplier = build_fraction(backend, constant_of(backend->i64, 0), 1, d);
        derivation->end = LLVMGetInsertBlock(builder);
        divisor->long_multiplier = keep(derivation, multiplier);
    }
    build_before(backend, division);
    LLVMValueRef next =
        LLVMBuildAdd(builder, LLVMBuildZExt(builder, dividend, backend->i64, ""), constant_of(backend->i64, 1), "");
    return LLVMBuildTrunc(builder, build_high_half(backend, next, build_fetch(backend, divisor->long_multiplier)),
                          backend->i32, "");
}

/* The divisor is parametric, and of the dividend's type or of its lanes'. */
static LLVMValueRef build_unsigned_quotient(struct derivation *derivation, LLVMValueRef division, LLVMValueRef dividend,
                                            LLVMValueRef divisor)
{
    struct backend *backend = derivation->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMTypeOf(dividend);
    struct derived *derived = derive(derivation, divisor);
    if (type == backend->i32)
        return build_word_quotient(derivation, division, dividend, derived);
    if (!derived->multiplier)
        derive_reciprocal(derivation, derived);
    build_before(backend, division);
    LLVMValueRef high =
        build_high_half(backend, dividend, build_spread(backend, build_fetch(backend, derived->multiplier), type));
    LLVMValueRef rest = LLVMBuildSub(builder, dividend, high, "");
    rest = LLVMBuildLShr(builder, rest, build_spread(backend, build_fetch(backend, derived->shifts[0]), type), "");
    rest = LLVMBuildAdd(builder, high, rest, "");
    return LLVMBuildLShr(builder, rest, build_spread(backend, build_fetch(backend, derived->shifts[1]), type), "");
}

static LLVMValueRef build_magnitude(struct backend *backend, LLVMValueRef value)
{
    return build_intrinsic(backend, "llvm.abs", (LLVMTypeRef[]){LLVMTypeOf(value), NULL},
                           (LLVMValueRef[]){value, constant_of(backend->i1, 0)});
}

/* The scalar that each lane of a vector is, or else the value itself. */
static LLVMValueRef common_lane(struct backend *backend, LLVMValueRef value)
{
    while (opcode_of(value) == LLVMFreeze)
        value = LLVMGetOperand(value, 0);
    bool is_splat = LLVMIsAShuffleVectorInst(value);
    for (unsigned i = 0; is_splat && i < LLVMGetNumMaskElements(value); i++)
        is_splat = LLVMGetMaskValue(value, i) == 0;
    return is_splat ? LLVMBuildExtractElement(backend->builder, value, constant_of(backend->i32, 0), "") : value;
}

static LLVMValueRef build_division(struct derivation *derivation, LLVMValueRef division)
{
    struct backend *backend = derivation->backend;
    LLVMBuilderRef builder = backend->builder;
    LLVMOpcode opcode = opcode_of(division);
    LLVMTypeRef type = LLVMTypeOf(division);
    build_before(backend, division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    LLVMValueRef lane = common_lane(backend, divisor), quotient;
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        LLVMValueRef magnitude = build_magnitude(backend, dividend);
        quotient = build_unsigned_quotient(derivation, division, magnitude, build_magnitude(backend, lane));
        LLVMValueRef sign = LLVMBuildXor(builder, dividend, divisor, "");
        sign = LLVMBuildAShr(builder, sign, constant_of(type, lane_bits(type) - 1), "");
        quotient = LLVMBuildSub(builder, LLVMBuildXor(builder, quotient, sign, ""), sign, "");
    } else {
        quotient = build_unsigned_quotient(derivation, division, dividend, lane);
    }
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return quotient;
    return LLVMBuildSub(builder, dividend, LLVMBuildMul(builder, quotient, divisor, ""), "");
}

/* As in (y + 1) % HEIGHT and (y + HEIGHT - 1) % HEIGHT, where the sum is nearly always under twice the divisor. */
static bool wraps_around(struct derivation *derivation, LLVMValueRef division)
{
    LLVMValueRef sum = LLVMGetOperand(division, 0);
    return opcode_of(division) == LLVMURem && opcode_of(sum) == LLVMAdd &&
           (is_constant_or_parametric(LLVMGetOperand(sum, 0), &derivation->known) ||
            is_constant_or_parametric(LLVMGetOperand(sum, 1), &derivation->known));
}

/* One subtraction then does, and addresses need not wait for two multiplications. The remainder moves to a rare path.
 */
static void try_subtraction_first(struct backend *backend, LLVMValueRef remainder)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMValueRef divisor = LLVMGetOperand(remainder, 1), next = LLVMGetNextInstruction(remainder);
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(remainder), head = split_before(backend, remainder);
    LLVMBasicBlockRef rare = add_block(backend, "");
    LLVMValueRef sum = LLVMBuildFreeze(builder, LLVMGetOperand(remainder, 0), "");
    LLVMValueRef guess = build_minimum(backend, sum, LLVMBuildSub(builder, sum, divisor, ""));
    LLVMValueRef is_wrong = LLVMBuildFreeze(builder, LLVMBuildICmp(builder, LLVMIntUGE, guess, divisor, ""), "");
    LLVMTypeRef lanes = LLVMIntTypeInContext(backend->context, component_count(LLVMTypeOf(sum)));
    build_likely_branch(backend, LLVMBuildIsNull(builder, LLVMBuildBitCast(builder, is_wrong, lanes, ""), ""), tail,
                        rare);
    LLVMPositionBuilderAtEnd(builder, rare);
    LLVMInstructionRemoveFromParent(remainder);
    LLVMInsertIntoBuilder(builder, remainder);
    LLVMBuildBr(builder, tail);
    build_before(backend, next);
    LLVMValueRef result = LLVMBuildPhi(builder, LLVMTypeOf(sum), "");
    LLVMReplaceAllUsesWith(remainder, result);
    LLVMAddIncoming(result, (LLVMValueRef[]){guess, remainder}, (LLVMBasicBlockRef[]){head, rare}, 2);
}

static bool divides_by_parameters(struct derivation *derivation, LLVMValueRef instruction)
{
    return is_division(instruction) && lane_bits(LLVMTypeOf(instruction)) >= 8 &&
           lane_bits(LLVMTypeOf(instruction)) <= 64 &&
           is_parametric(LLVMGetOperand(instruction, 1), &derivation->known) &&
           !is_parametric(instruction, &derivation->known);
}

/* The code generator makes good use of seeing these, which cost less than a load. */
static bool is_worth_keeping(LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    return parameter_number(instruction) < 0 && lane_bits(LLVMTypeOf(instruction)) >= 8 && opcode != LLVMFreeze &&
           opcode != LLVMBitCast && opcode != LLVMZExt && opcode != LLVMSExt && opcode != LLVMInsertElement &&
           opcode != LLVMShuffleVector;
}

static void fetch_operands(struct derivation *derivation, LLVMValueRef user, struct map *visited)
{
    struct backend *backend = derivation->backend;
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!LLVMIsAInstruction(operand) || !is_parametric(operand, &derivation->known) || map_get(visited, operand))
            continue;
        map_put(visited, operand, operand);
        if (!is_worth_keeping(operand)) {
            fetch_operands(derivation, operand, visited);
            continue;
        }
        struct derived *derived = derive(derivation, operand);
        if (!derived->variable)
            derived->variable = keep(derivation, derived->value);
        build_before(backend, operand);
        LLVMValueRef load = build_fetch(backend, derived->variable);
        POOL_APPEND(backend->pool, derivation->replacements, derivation->replacement_count,
                    (struct replacement){operand, load});
    }
}

static void derive_for_function(struct derivation *derivation, LLVMValueRef function)
{
    struct pool pool = {0};
    struct map visited = derivation->known = derivation->copies = (struct map){.pool = &pool};
    FOR_EACH_IN_FUNCTION (division, function) {
        if (!divides_by_parameters(derivation, division) || !LLVMGetFirstUse(division))
            continue;
        if (wraps_around(derivation, division))
            try_subtraction_first(derivation->backend, division);
        LLVMReplaceAllUsesWith(division, build_division(derivation, division));
    }
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (!is_parametric(instruction, &derivation->known))
            fetch_operands(derivation, instruction, &visited);
    for (size_t i = 0; i < derivation->replacement_count; i++)
        LLVMReplaceAllUsesWith(derivation->replacements[i].value, derivation->replacements[i].load);
    derivation->replacements = NULL;
    derivation->replacement_count = 0;
    anycl__pool_free(&pool);
    optimize_function(derivation->backend, function, "dce");
}

/* The constructor's own code reads the variables too, so it must not be mixed with the code that sets them. */
static void run_before_constructor(struct backend *backend, LLVMValueRef run, LLVMValueRef function)
{
    LLVMValueRef arguments[LLVMCountParams(run)];
    LLVMGetParams(function, arguments);
    LLVMReplaceAllUsesWith(run, function);
    add_attribute(run, LLVMAttributeFunctionIndex, "noinline", 0);
    build_call(backend, run, arguments);
    LLVMBuildRetVoid(backend->builder);
}

void derive_from_parameters(struct backend *backend)
{
    if (!has_parameters(backend->module))
        return;
    const struct kernel *constructor = backend->kernels;
    while (constructor->role != CONSTRUCTOR)
        constructor++;
    LLVMValueRef run = constructor->builds[0].run;
    LLVMValueRef deriver = add_function(backend, "anycl.derive", LLVMGlobalGetValueType(run));
    struct derivation derivation = {backend, .end = LLVMAppendBasicBlockInContext(backend->context, deriver, "")};
    FOR_EACH_FUNCTION (function, backend->module)
        if (function != deriver && !LLVMIsDeclaration(function))
            derive_for_function(&derivation, function);
    build_in(backend, derivation.end);
    run_before_constructor(backend, run, deriver);
    load_parameters_from_memory(backend->module, SPACE_GENERIC);
    anycl__hash_index_free(&derivation.operations);
    free(derivation.by_operation);
}

void round_parameters(struct backend *backend, LLVMValueRef function)
{
    if (has_parameters(backend->module))
        round_as_constants(function);
}
