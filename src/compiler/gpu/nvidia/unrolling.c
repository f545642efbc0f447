/* Unrolls loops about as far as NVIDIA's own compiler does, which is much further than LLVM would. */
#include "compiler/analysis/address.h"
#include "compiler/editing/loop_hints.h"
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>

/* A work-item has 255 registers of 4 bytes. */
enum { LARGEST_ARRAY_IN_REGISTERS = 1024 };

/* How many operations may lie between an index and a loop's counter. */
enum { MAX_DEPTH = 8 };

/* For loops with a sliding window. Other loops gain nothing from more than four turns at once. */
enum { WINDOW_TURNS = 8, LONGEST_WINDOW_LOOP = 32 };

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

static void visit_shuffle(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)builder, (void)state;
    if (is_assembly(instruction, "shfl.") && LLVMGetNumArgOperands(instruction) > 1)
        unroll_doubling_loops(LLVMGetOperand(instruction, 1));
}

void unroll_loops_over_lanes(LLVMModuleRef module)
{
    visit_instructions(module, visit_shuffle, NULL);
}

/* Whether the index has a term that each turn of the loop, which `latch` ends, raises by one. */
static bool counts_turns(LLVMValueRef index, LLVMBasicBlockRef latch, unsigned depth)
{
    int64_t step = 0;
    for (unsigned i = 0; LLVMIsAPHINode(index) && i < LLVMCountIncoming(index); i++)
        if (LLVMGetIncomingBlock(index, i) == latch && opcode_of(LLVMGetIncomingValue(index, i)) == LLVMAdd &&
            is_step_of(LLVMGetIncomingValue(index, i), index))
            return constant_integer(LLVMGetOperand(LLVMGetIncomingValue(index, i), 1), &step) && step == 1;
    bool passes_on = opcode_of(index) == LLVMAdd || LLVMIsASExtInst(index) || LLVMIsAZExtInst(index);
    for (int i = 0; passes_on && depth < MAX_DEPTH && i < LLVMGetNumOperands(index); i++)
        if (counts_turns(LLVMGetOperand(index, i), latch, depth + 1))
            return true;
    return false;
}

static bool slides(LLVMValueRef load)
{
    int64_t size = (int64_t)LLVMStoreSizeOfType(layout_of(load), LLVMTypeOf(load));
    for (LLVMValueRef gep = access_pointer(load); LLVMIsAGetElementPtrInst(gep); gep = LLVMGetOperand(gep, 0)) {
        struct gep_step step = data_operand_count(gep) == 2 ? gep_step(gep, 1) : (struct gep_step){0};
        if (step.index && counts_turns(step.index, LLVMGetInstructionParent(load), 0))
            return 2 * step.scale < size;
    }
    return false;
}

/* A `for` loop with a short body of one block. One with a constant bound is better unrolled in full. */
static bool is_short_open_loop(LLVMBasicBlockRef body)
{
    unsigned length = 0;
    FOR_EACH_INSTRUCTION (instruction, body)
        length++;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(body);
    if (length > LONGEST_WINDOW_LOOP || LLVMGetNumSuccessors(end) != 1)
        return false;
    LLVMValueRef test = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(end, 0));
    return LLVMIsABranchInst(test) && LLVMIsConditional(test) && LLVMIsAICmpInst(LLVMGetCondition(test)) &&
           !LLVMIsAConstant(LLVMGetOperand(LLVMGetCondition(test), 1));
}

static void visit_load(LLVMValueRef load, LLVMBuilderRef builder, void *state)
{
    (void)builder, (void)state;
    if (LLVMIsALoadInst(load) && slides(load) && is_short_open_loop(LLVMGetInstructionParent(load)))
        ask_for_unrolling(LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(load)), WINDOW_TURNS);
}

void unroll_sliding_windows(LLVMModuleRef module)
{
    visit_instructions(module, visit_load, NULL);
}
