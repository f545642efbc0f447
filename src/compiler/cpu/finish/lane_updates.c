/* AMD's Zen 4 guesses that a load reads what a store wrote if both name the same registers. It can overlook that an
 * instruction such as vpextrb has changed the index in between, and each wrong guess costs as much as twenty updates.
 * So an update whose index comes straight out of a vector, as in a histogram, gets its address in a register first. */
#include "compiler/cpu/passes.h"
#include "os/ascii.h"

/* Whether no instruction need stand between taking a lane and using it in an address. */
static bool comes_from_lane(LLVMValueRef index)
{
    LLVMOpcode opcode = LLVMIsAInstruction(index) ? opcode_of(index) : LLVMUnreachable;
    bool is_folded = opcode == LLVMZExt || opcode == LLVMFreeze ||
                     ((opcode == LLVMShl || opcode == LLVMMul) && LLVMIsConstant(LLVMGetOperand(index, 1)));
    return is_folded ? comes_from_lane(LLVMGetOperand(index, 0)) : opcode == LLVMExtractElement;
}

static bool is_indexed_by_lane(LLVMValueRef pointer)
{
    if (LLVMIsAAddrSpaceCastInst(pointer))
        return is_indexed_by_lane(LLVMGetOperand(pointer, 0));
    if (!LLVMIsAGetElementPtrInst(pointer))
        return false;
    for (int i = 1; i < LLVMGetNumOperands(pointer); i++)
        if (comes_from_lane(LLVMGetOperand(pointer, i)))
            return true;
    return is_indexed_by_lane(LLVMGetOperand(pointer, 0));
}

/* NULL, or an earlier load in the same block of what the store replaces. */
static LLVMValueRef find_load(LLVMValueRef store)
{
    enum { MOST_DISTANCE = 8 };
    LLVMValueRef earlier = LLVMGetPreviousInstruction(store);
    for (unsigned i = 0; earlier && i < MOST_DISTANCE; i++, earlier = LLVMGetPreviousInstruction(earlier))
        if (LLVMIsALoadInst(earlier) && access_pointer(earlier) == access_pointer(store))
            return earlier;
    return NULL;
}

void form_update_addresses(struct backend *backend, LLVMValueRef function)
{
    if (!starts_with(backend->target->triple, "x86"))
        return;
    FOR_EACH_IN_FUNCTION (store, function) {
        LLVMValueRef load = LLVMIsAStoreInst(store) ? find_load(store) : NULL;
        if (!load || !is_indexed_by_lane(access_pointer(store)))
            continue;
        build_before(backend, load);
        LLVMValueRef address = pin_to_register(backend, access_pointer(store));
        LLVMSetOperand(load, 0, address);
        LLVMSetOperand(store, 1, address);
    }
}
