/* Unrolls loops about as far as NVIDIA's own compiler does, which is much further than LLVM would. */
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <string.h>

/* A work-item has 255 registers of 4 bytes. */
enum { LARGEST_ARRAY_IN_REGISTERS = 1024 };

/* How many operations may lie between an index and a loop's counter. */
enum { MAX_DEPTH = 8 };

/* With a higher threshold the loop over a tile's depth is unrolled, which costs registers and gains no speed. */
void raise_unrolling_limits(void)
{
    static const char *const options[] = {"anycl",
                                          "-unroll-threshold=300",
                                          "-unroll-partial-threshold=200",
                                          "-unroll-max-count=4",
                                          "-unroll-max-upperbound=16",
                                          "-unroll-remainder",
                                          "-scev-cheap-expansion-budget=16",
                                          "-pragma-unroll-threshold=12000"};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
}

static bool has_unrolling_hint(LLVMValueRef hints)
{
    for (unsigned i = 1; hints && i < LLVMGetMDNodeNumOperands(hints); i++) {
        LLVMValueRef hint = LLVMGetOperand(hints, i);
        unsigned length = 0;
        const char *name =
            LLVMGetMDNodeNumOperands(hint) > 0 ? LLVMGetMDString(LLVMGetOperand(hint, 0), &length) : NULL;
        if (name && length > strlen("llvm.loop.unroll.") && starts_with(name, "llvm.loop.unroll."))
            return true;
    }
    return false;
}

static LLVMMetadataRef make_hint(LLVMContextRef context, const char *name)
{
    LLVMMetadataRef text = LLVMMDStringInContext2(context, name, strlen(name));
    return LLVMMDNodeInContext2(context, &text, 1);
}

/* A loop's hints are a list that starts with itself, on the branch that repeats it. `full` serves a known number of
 * turns, and `enable` one that is only known to be small, as at the edge of a tile. */
static void ask_for_full_unrolling(LLVMValueRef branch)
{
    LLVMContextRef context = LLVMGetValueContext(branch);
    unsigned kind = LLVMGetMDKindIDInContext(context, "llvm.loop", strlen("llvm.loop"));
    if (has_unrolling_hint(LLVMGetMetadata(branch, kind)))
        return;
    LLVMMetadataRef items[] = {LLVMTemporaryMDNode(context, NULL, 0), make_hint(context, "llvm.loop.unroll.full"),
                               make_hint(context, "llvm.loop.unroll.enable")};
    LLVMMetadataRef hints = LLVMMDNodeInContext2(context, items, COUNT_OF(items));
    LLVMMetadataReplaceAllUsesWith(items[0], hints);
    LLVMSetMetadata(branch, kind, LLVMMetadataAsValue(context, hints));
}

static bool is_step_of(LLVMValueRef value, LLVMValueRef counter)
{
    return LLVMIsABinaryOperator(value) && LLVMGetOperand(value, 0) == counter &&
           LLVMIsAConstant(LLVMGetOperand(value, 1));
}

static bool reads_constant_table(LLVMValueRef value)
{
    LLVMValueRef table =
        LLVMIsALoadInst(value) ? LLVMIsAGlobalVariable(underlying_object(access_pointer(value))) : NULL;
    return table && LLVMIsGlobalConstant(table);
}

/* Whether constant operands make it a constant. */
static bool can_be_folded(LLVMValueRef value)
{
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) || LLVMIsAICmpInst(value) ||
           LLVMIsASelectInst(value) || LLVMIsAGetElementPtrInst(value) || is_minimum_or_maximum(value) ||
           reads_constant_table(value);
}

/* Whether the index is made of constants and loops' counters alone. With `marks`, those loops are marked. */
static bool follow_counters(LLVMValueRef index, unsigned depth, bool marks)
{
    if (LLVMIsAConstant(index))
        return true;
    bool is_phi = LLVMIsAPHINode(index), counts = false;
    if (depth == MAX_DEPTH || !(is_phi || can_be_folded(index)))
        return false;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(index); i++) {
        LLVMValueRef operand = LLVMGetOperand(index, i);
        bool is_step = is_phi && is_step_of(operand, index);
        if (is_step && marks)
            ask_for_full_unrolling(LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(index, i)));
        if (!is_step && !follow_counters(operand, depth + 1, marks))
            return false;
        counts |= is_step;
    }
    return counts || !is_phi;
}

static bool follow_indices(LLVMValueRef pointer, bool marks)
{
    for (LLVMUseRef use = LLVMGetFirstUse(pointer); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (!LLVMIsAGetElementPtrInst(user))
            continue;
        for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(user); i++)
            if (!follow_counters(LLVMGetOperand(user, i), 0, marks))
                return false;
        if (!follow_indices(user, marks))
            return false;
    }
    return true;
}

static void visit_variable(LLVMValueRef instruction, LLVMBuilderRef builder, void *module)
{
    (void)builder;
    if (!LLVMIsAAllocaInst(instruction))
        return;
    unsigned long long size = LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGetAllocatedType(instruction));
    if (size <= LARGEST_ARRAY_IN_REGISTERS && follow_indices(instruction, false))
        follow_indices(instruction, true);
}

void unroll_loops_over_private_arrays(LLVMModuleRef module)
{
    visit_instructions(module, visit_variable, module);
}
