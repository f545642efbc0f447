/* C leaves signed overflow undefined, yet hashes and random numbers in real kernels count on its wrapping around. The
 * optimiser gains from that freedom only in addresses and in the counting of loops, so only they keep it. */
#include "compiler/semantics/semantics.h"

#include "compiler/analysis/ir.h"
#include "compiler/analysis/map.h"

struct search {
    struct map exact; /* the values that may be taken not to overflow */
    LLVMValueRef *pending;
    size_t pending_count;
};

static void add_exact(struct search *search, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || map_get(&search->exact, value))
        return;
    map_put(&search->exact, value, value);
    POOL_APPEND(search->exact.pool, search->pending, search->pending_count, value);
}

static bool is_sum(LLVMValueRef value)
{
    return opcode_of(value) == LLVMAdd || opcode_of(value) == LLVMSub;
}

static bool may_overflow(LLVMValueRef value)
{
    return is_sum(value) || opcode_of(value) == LLVMMul || opcode_of(value) == LLVMShl;
}

/* Whether an operand that has overflowed would leave the result far out of range too. */
static bool passes_overflow_on(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    return may_overflow(value) || opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMPHI ||
           opcode == LLVMSelect || is_minimum_or_maximum(value);
}

/* A variable that a loop adds to, with perhaps something more added. */
static bool is_counter(LLVMValueRef value)
{
    while (is_sum(value) || opcode_of(value) == LLVMSExt || opcode_of(value) == LLVMZExt)
        value = LLVMGetOperand(value, 0);
    for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value); i++)
        if (is_sum(LLVMGetIncomingValue(value, i)) && LLVMGetOperand(LLVMGetIncomingValue(value, i), 0) == value)
            return true;
    return false;
}

static void add_exact_operands(struct search *search, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        add_exact(search, LLVMGetOperand(instruction, i));
}

/* Whether an operand may turn out to be an index once calls are inlined and structs are taken apart. */
static bool hands_on(LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    return opcode == LLVMCall || opcode == LLVMRet || opcode == LLVMInsertElement || opcode == LLVMInsertValue ||
           (opcode == LLVMStore && address_space_of(access_pointer(instruction)) != SPACE_GLOBAL);
}

static bool tests_counter(LLVMValueRef instruction)
{
    return LLVMIsAICmpInst(instruction) &&
           (is_counter(LLVMGetOperand(instruction, 0)) || is_counter(LLVMGetOperand(instruction, 1)));
}

void wrap_signed_arithmetic(LLVMValueRef function, enum inlining inlining)
{
    struct pool pool = {0};
    struct search search = {.exact = {.pool = &pool}};
    FOR_EACH_IN_FUNCTION (user, function)
        if (LLVMIsAGetElementPtrInst(user) || tests_counter(user) || (inlining == BEFORE_INLINING && hands_on(user)))
            add_exact_operands(&search, user);
    for (size_t i = 0; i < search.pending_count; i++)
        if (passes_overflow_on(search.pending[i]))
            add_exact_operands(&search, search.pending[i]);
    FOR_EACH_IN_FUNCTION (operation, function)
        if (may_overflow(operation) && !map_get(&search.exact, operation))
            LLVMSetNSW(operation, false);
    anycl__pool_free(&pool);
}
