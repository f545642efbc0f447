/* A literal that ends in LL has 128 bits in OpenCL C, and no driver need have such an integer. Arithmetic on one is
 * done here on its halves. What only moves the value remains, and a writer takes its type for ulong2. */
#include "compiler/gpu/spir.h"

struct halves {
    LLVMValueRef low, high;
};

bool is_wide(LLVMTypeRef type)
{
    return has_kind(type, LLVMIntegerTypeKind) && LLVMGetIntTypeWidth(type) == 128;
}

static LLVMValueRef number_like(LLVMValueRef value, uint64_t number)
{
    return LLVMConstInt(LLVMTypeOf(value), number, false);
}

static LLVMValueRef lane(LLVMValueRef value, unsigned index)
{
    return LLVMConstInt(LLVMInt32TypeInContext(LLVMGetValueContext(value)), index, false);
}

LLVMValueRef wide_constant_as_pair(LLVMValueRef constant)
{
    LLVMContextRef context = LLVMGetValueContext(constant);
    LLVMBuilderRef folder = LLVMCreateBuilderInContext(context);
    LLVMValueRef high = LLVMBuildLShr(folder, constant, number_like(constant, 64), "");
    LLVMDisposeBuilder(folder);
    LLVMTypeRef half = LLVMInt64TypeInContext(context);
    return LLVMConstVector((LLVMValueRef[]){LLVMConstTrunc(constant, half), LLVMConstTrunc(high, half)}, 2);
}

static struct halves split(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMValueRef pair = LLVMIsABitCastInst(value) ? LLVMGetOperand(value, 0) : NULL;
    LLVMTypeRef type = LLVMVectorType(LLVMInt64TypeInContext(LLVMGetValueContext(value)), 2);
    if (!pair || LLVMTypeOf(pair) != type)
        pair = LLVMIsAConstantInt(value) ? wide_constant_as_pair(value) : LLVMBuildBitCast(builder, value, type, "");
    return (struct halves){LLVMBuildExtractElement(builder, pair, lane(value, 0), ""),
                           LLVMBuildExtractElement(builder, pair, lane(value, 1), "")};
}

static LLVMValueRef join(LLVMBuilderRef builder, struct halves x)
{
    LLVMValueRef pair = LLVMConstNull(LLVMVectorType(LLVMTypeOf(x.low), 2));
    pair = LLVMBuildInsertElement(builder, pair, x.low, lane(pair, 0), "");
    pair = LLVMBuildInsertElement(builder, pair, x.high, lane(pair, 1), "");
    return LLVMBuildBitCast(builder, pair, LLVMInt128TypeInContext(LLVMGetValueContext(pair)), "");
}

/* Whether a value that join() made is seen to have no high half. */
static bool is_small(LLVMValueRef value)
{
    if (LLVMIsAConstantInt(value))
        return LLVMIsNull(LLVMGetAggregateElement(wide_constant_as_pair(value), 1));
    LLVMValueRef pair = LLVMIsABitCastInst(value) ? LLVMGetOperand(value, 0) : NULL;
    return LLVMIsAInsertElementInst(pair) && LLVMIsNull(LLVMGetOperand(pair, 1)) &&
           LLVMGetOperand(pair, 2) == lane(pair, 1);
}

static struct halves add_or_subtract(LLVMBuilderRef builder, LLVMOpcode opcode, struct halves a, struct halves b)
{
    LLVMValueRef low = LLVMBuildBinOp(builder, opcode, a.low, b.low, "");
    LLVMValueRef carries = LLVMBuildICmp(builder, opcode == LLVMAdd ? LLVMIntULT : LLVMIntUGT, low, a.low, "");
    LLVMValueRef high = LLVMBuildBinOp(builder, opcode, a.high, b.high, "");
    return (struct halves){
        low, LLVMBuildBinOp(builder, opcode, high, LLVMBuildZExt(builder, carries, LLVMTypeOf(low), ""), "")};
}

static struct halves multiply(LLVMBuilderRef builder, struct halves a, struct halves b)
{
    LLVMValueRef high = call_by_name(builder, "_Z6mul_himm", LLVMTypeOf(a.low), (LLVMValueRef[]){a.low, b.low}, 2);
    high = LLVMBuildAdd(builder, high, LLVMBuildMul(builder, a.low, b.high, ""), "");
    high = LLVMBuildAdd(builder, high, LLVMBuildMul(builder, a.high, b.low, ""), "");
    return (struct halves){LLVMBuildMul(builder, a.low, b.low, ""), high};
}

/* Bits leave the `source` half and enter the `target` half, by two shifts, since one cannot be by 64. */
static struct halves shift(LLVMBuilderRef builder, LLVMOpcode opcode, struct halves x, LLVMValueRef count)
{
    bool is_left = opcode == LLVMShl;
    LLVMValueRef source = is_left ? x.low : x.high, target = is_left ? x.high : x.low, last = number_like(count, 63);
    LLVMOpcode forwards = is_left ? LLVMShl : LLVMLShr, backwards = is_left ? LLVMLShr : LLVMShl;
    LLVMValueRef near = LLVMBuildAnd(builder, count, last, "");
    LLVMValueRef crossing = LLVMBuildBinOp(builder, backwards, source, number_like(count, 1), "");
    crossing = LLVMBuildBinOp(builder, backwards, crossing, LLVMBuildSub(builder, last, near, ""), "");
    LLVMValueRef mixed = LLVMBuildOr(builder, LLVMBuildBinOp(builder, forwards, target, near, ""), crossing, "");
    LLVMValueRef moved = LLVMBuildBinOp(builder, opcode, source, near, "");
    LLVMValueRef filling = opcode == LLVMAShr ? LLVMBuildAShr(builder, source, last, "") : number_like(count, 0);

    LLVMValueRef is_far = LLVMBuildICmp(builder, LLVMIntUGT, count, last, "");
    source = LLVMBuildSelect(builder, is_far, filling, moved, "");
    target = LLVMBuildSelect(builder, is_far, moved, mixed, "");
    return is_left ? (struct halves){source, target} : (struct halves){target, source};
}

/* NULL for a division that is left to LLVM's expansion. */
static LLVMValueRef compute_binary(LLVMBuilderRef builder, LLVMValueRef operation)
{
    LLVMOpcode opcode = opcode_of(operation);
    bool divides = opcode == LLVMUDiv || opcode == LLVMSDiv, leaves_rest = opcode == LLVMURem || opcode == LLVMSRem;
    if ((divides || leaves_rest) && !(is_small(LLVMGetOperand(operation, 0)) && is_small(LLVMGetOperand(operation, 1))))
        return NULL;
    struct halves a = split(builder, LLVMGetOperand(operation, 0)), b = split(builder, LLVMGetOperand(operation, 1));
    if (divides || leaves_rest)
        return join(builder, (struct halves){LLVMBuildBinOp(builder, divides ? LLVMUDiv : LLVMURem, a.low, b.low, ""),
                                             number_like(a.low, 0)});
    if (opcode == LLVMAdd || opcode == LLVMSub)
        return join(builder, add_or_subtract(builder, opcode, a, b));
    if (opcode == LLVMMul)
        return join(builder, multiply(builder, a, b));
    if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr)
        return join(builder, shift(builder, opcode, a, b.low));
    return join(builder, (struct halves){LLVMBuildBinOp(builder, opcode, a.low, b.low, ""),
                                         LLVMBuildBinOp(builder, opcode, a.high, b.high, "")});
}

static LLVMValueRef compare(LLVMBuilderRef builder, LLVMValueRef comparison)
{
    struct halves a = split(builder, LLVMGetOperand(comparison, 0)), b = split(builder, LLVMGetOperand(comparison, 1));
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    LLVMIntPredicate without_sign = predicate >= LLVMIntSGT ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, a.high, b.high, ""),
                           LLVMBuildICmp(builder, without_sign, a.low, b.low, ""),
                           LLVMBuildICmp(builder, predicate, a.high, b.high, ""), "");
}

static LLVMValueRef count_leading_zeros(LLVMBuilderRef builder, struct halves x)
{
    LLVMValueRef high = call_by_name(builder, "_Z3clzm", LLVMTypeOf(x.low), &x.high, 1);
    LLVMValueRef all = LLVMBuildAdd(builder, high, call_by_name(builder, "_Z3clzm", LLVMTypeOf(x.low), &x.low, 1), "");
    LLVMValueRef count = LLVMBuildSelect(builder, LLVMBuildIsNull(builder, x.high, ""), all, high, "");
    return join(builder, (struct halves){count, number_like(count, 0)});
}

static LLVMValueRef extend(LLVMBuilderRef builder, LLVMValueRef value, bool is_signed)
{
    LLVMValueRef low =
        LLVMBuildIntCast2(builder, value, LLVMInt64TypeInContext(LLVMGetValueContext(value)), is_signed, "");
    return join(builder, (struct halves){low, is_signed ? LLVMBuildAShr(builder, low, number_like(low, 63), "")
                                                        : number_like(low, 0)});
}

static LLVMValueRef rewrite(LLVMBuilderRef builder, LLVMValueRef operation)
{
    LLVMValueRef first = LLVMGetOperand(operation, 0);
    LLVMOpcode opcode = opcode_of(operation);
    if (!is_wide(LLVMTypeOf(first))) {
        bool extends = is_wide(LLVMTypeOf(operation)) && (opcode == LLVMZExt || opcode == LLVMSExt);
        return extends ? extend(builder, first, opcode == LLVMSExt) : NULL;
    }
    if (LLVMIsABinaryOperator(operation))
        return compute_binary(builder, operation);
    if (opcode == LLVMICmp)
        return compare(builder, operation);
    if (opcode == LLVMTrunc)
        return LLVMBuildTrunc(builder, split(builder, first).low, LLVMTypeOf(operation), "");
    if ((opcode == LLVMUIToFP || opcode == LLVMSIToFP) && is_small(first))
        return LLVMBuildUIToFP(builder, split(builder, first).low, LLVMTypeOf(operation), "");
    return calls_intrinsic(operation, "ctlz") ? count_leading_zeros(builder, split(builder, first)) : NULL;
}

static void rewrite_instruction(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)state;
    LLVMValueRef replacement = LLVMGetNumOperands(instruction) > 0 ? rewrite(builder, instruction) : NULL;
    if (replacement)
        replace_instruction(instruction, replacement);
}

static void notice_wide_value(LLVMValueRef instruction, LLVMBuilderRef builder, void *found)
{
    (void)builder;
    *(bool *)found |= is_wide(LLVMTypeOf(instruction));
}

/* The first round shows which high halves are zero, so that the second can spare most divisions their expansion. */
bool split_wide_integers(LLVMModuleRef module, LLVMTargetMachineRef machine, struct buffer *log)
{
    static const char *const before_each_round[] = {"function(lower-switch)", "function(early-cse)",
                                                    "require<libcall-lowering-info>,function(expand-ir-insts<O2>)"};
    bool found = false;
    visit_instructions(module, notice_wide_value, &found);
    for (size_t i = 0; found && i < sizeof before_each_round / sizeof *before_each_round; i++) {
        if (!run_passes(module, before_each_round[i], machine, log))
            return false;
        visit_instructions(module, rewrite_instruction, NULL);
    }
    return true;
}
