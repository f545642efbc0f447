/* Marks loops for LLVM's unroller. */
#include "compiler/editing/loop_hints.h"

#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* How many operations may lie between a value and a loop's counter. */
enum { MAX_DEPTH = 8 };

static unsigned kind_of_hints(LLVMValueRef branch)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(branch), "llvm.loop", strlen("llvm.loop"));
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

/* `number` may be NULL. */
static LLVMMetadataRef make_hint(LLVMContextRef context, const char *name, LLVMValueRef number)
{
    LLVMMetadataRef items[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                               number ? LLVMValueAsMetadata(number) : NULL};
    return LLVMMDNodeInContext2(context, items, number ? 2 : 1);
}

/* A loop's hints are a list that starts with itself, on the branch that repeats it. `enable` serves a number of turns
 * that is only known to be small, as at the edge of a tile. */
static void add_hint(LLVMValueRef branch, const char *name, LLVMValueRef number)
{
    LLVMContextRef context = LLVMGetValueContext(branch);
    unsigned kind = kind_of_hints(branch);
    if (has_unrolling_hint(LLVMGetMetadata(branch, kind)))
        return;
    LLVMMetadataRef items[] = {LLVMTemporaryMDNode(context, NULL, 0), make_hint(context, name, number),
                               make_hint(context, "llvm.loop.unroll.enable", NULL)};
    LLVMMetadataRef hints = LLVMMDNodeInContext2(context, items, COUNT_OF(items));
    LLVMMetadataReplaceAllUsesWith(items[0], hints);
    LLVMSetMetadata(branch, kind, LLVMMetadataAsValue(context, hints));
}

void ask_for_full_unrolling(LLVMValueRef branch)
{
    add_hint(branch, "llvm.loop.unroll.full", NULL);
}

void ask_for_unrolling(LLVMValueRef branch, unsigned turns)
{
    LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetValueContext(branch));
    add_hint(branch, "llvm.loop.unroll.count", LLVMConstInt(type, turns, false));
}

void insist_on_unrolling(LLVMValueRef branch, unsigned turns)
{
    LLVMSetMetadata(branch, kind_of_hints(branch), NULL);
    ask_for_unrolling(branch, turns);
}

static bool is_scaling_of(LLVMValueRef value, LLVMValueRef counter)
{
    if (!LLVMIsABinaryOperator(value) || LLVMGetOperand(value, 0) != counter ||
        !LLVMIsAConstantInt(LLVMGetOperand(value, 1)))
        return false;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr || opcode == LLVMMul || opcode == LLVMUDiv ||
           opcode == LLVMSDiv;
}

static bool is_arithmetic(LLVMValueRef value)
{
    return LLVMIsABinaryOperator(value) || LLVMIsACastInst(value);
}

/* Whether the value is made of constants and such counters alone. It marks the counters that it finds either way. */
static bool follow_doublings(LLVMValueRef value, unsigned depth)
{
    if (depth == MAX_DEPTH || !(LLVMIsAPHINode(value) || is_arithmetic(value)))
        return LLVMIsAConstant(value);
    LLVMValueRef branch = NULL;
    bool is_known = true;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++) {
        if (LLVMIsAPHINode(value) && is_scaling_of(LLVMGetOperand(value, i), value))
            branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(value, i));
        else
            is_known &= follow_doublings(LLVMGetOperand(value, i), depth + 1);
    }
    if (is_known && branch)
        ask_for_full_unrolling(branch);
    return is_known;
}

void unroll_doubling_loops(LLVMValueRef value)
{
    follow_doublings(value, 0);
}
