/* Questions about LLVM values. */
#include "compiler/analysis/ir.h"

#include "compiler/analysis/map.h"
#include "compiler/support/llvm.h"

#include <string.h>

LLVMValueRef first_in_function(LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef next_in_function(LLVMValueRef instruction)
{
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

unsigned count_instructions(LLVMValueRef function)
{
    unsigned count = 0;
    FOR_EACH_IN_FUNCTION (instruction, function)
        count++;
    return count;
}

bool has_loops(LLVMValueRef function)
{
    struct pool pool = {0};
    struct map seen = {.pool = &pool};
    bool goes_back = false;
    FOR_EACH_BLOCK (block, function) {
        map_put(&seen, block, block);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            goes_back |= map_get(&seen, LLVMGetSuccessor(terminator, i)) != NULL;
    }
    anycl__pool_free(&pool);
    return goes_back;
}

LLVMValueRef first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

bool has_float_phi(LLVMBasicBlockRef block)
{
    FOR_EACH_PHI (phi, block) {
        LLVMTypeRef type = component_type(LLVMTypeOf(phi), 0);
        if (has_kind(type, LLVMFloatTypeKind) || has_kind(type, LLVMDoubleTypeKind))
            return true;
    }
    return false;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef predecessor)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != predecessor)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

bool is_used_elsewhere(LLVMValueRef instruction)
{
    FOR_EACH_USE (use, instruction) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user) || LLVMGetInstructionParent(user) != LLVMGetInstructionParent(instruction))
            return true;
    }
    return false;
}

LLVMOpcode opcode_of(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

unsigned data_operand_count(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

const char *callee_name(LLVMValueRef value)
{
    LLVMValueRef callee = LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee ? value_name(callee) : "";
}

bool calls_intrinsic(LLVMValueRef value, const char *name)
{
    const char *called = callee_name(value);
    size_t length = strlen(name);
    return strncmp(called, "llvm.", 5) == 0 && strncmp(called + 5, name, length) == 0 &&
           (called[5 + length] == '.' || called[5 + length] == '\0');
}

bool is_division(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}

bool is_minimum_or_maximum(LLVMValueRef value)
{
    return called_primitive(value)->shape_rule == RULE_CLAMP && primitive_of(value) != PRIMITIVE_ABS;
}

bool constant_integer(LLVMValueRef value, int64_t *number)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMIsAConstantInt(value) || !has_kind(type, LLVMIntegerTypeKind) || LLVMGetIntTypeWidth(type) > 64)
        return false;
    *number = LLVMConstIntGetSExtValue(value);
    return true;
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

unsigned argument_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef attribute = LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));
    return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

LLVMTargetDataRef layout_of(LLVMValueRef value)
{
    while (LLVMIsAConstantExpr(value))
        value = LLVMGetOperand(value, 0);
    LLVMValueRef global = LLVMIsAGlobalValue(value) ? value : LLVMGetBasicBlockParent(LLVMGetInstructionParent(value));
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(global));
}

bool has_kind(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

bool is_half(LLVMTypeRef type)
{
    return has_kind(has_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type, LLVMHalfTypeKind);
}

unsigned bit_width(LLVMTypeRef scalar)
{
    switch (LLVMGetTypeKind(scalar)) {
    case LLVMIntegerTypeKind:
        return LLVMGetIntTypeWidth(scalar);
    case LLVMHalfTypeKind:
        return 16;
    case LLVMFloatTypeKind:
        return 32;
    default:
        return 64;
    }
}

unsigned component_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return 0;
    case LLVMVectorTypeKind:
        return LLVMGetVectorSize(type);
    case LLVMStructTypeKind:
        return LLVMCountStructElementTypes(type);
    default:
        return 1;
    }
}

LLVMTypeRef component_type(LLVMTypeRef type, unsigned index)
{
    if (has_kind(type, LLVMVectorTypeKind))
        return LLVMGetElementType(type);
    return has_kind(type, LLVMStructTypeKind) ? LLVMStructGetTypeAtIndex(type, index) : type;
}

LLVMValueRef access_pointer(LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return LLVMGetOperand(instruction, 0);
    case LLVMStore:
        return LLVMGetOperand(instruction, 1);
    default:
        return NULL;
    }
}

LLVMTypeRef access_type(LLVMValueRef instruction)
{
    return LLVMTypeOf(LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0) : instruction);
}

bool is_plain_access(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) && !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingNotAtomic;
}

bool is_atomic_update(LLVMValueRef instruction)
{
    return LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction);
}

LLVMValueRef underlying_object(LLVMValueRef pointer)
{
    for (;;) {
        LLVMOpcode opcode = LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : opcode_of(pointer);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast)
            return pointer;
        pointer = LLVMGetOperand(pointer, 0);
    }
}

enum address_space address_space_of(LLVMValueRef pointer)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    return space != SPACE_GENERIC ? space : LLVMGetPointerAddressSpace(LLVMTypeOf(underlying_object(pointer)));
}

bool is_thread_memory(LLVMValueRef pointer)
{
    enum address_space space = address_space_of(pointer);
    return space == SPACE_LOCAL || space == SPACE_CONTEXT || space == SPACE_SCRATCH;
}

static bool may_write_memory(LLVMValueRef callee)
{
    enum effects effects = find_primitive(callee)->effects;
    if (effects != EFFECTS_UNKNOWN)
        return effects != EFFECTS_NONE;
    /* The attribute has two bits for each kind of memory, of which the upper one means "written". */
    const uint64_t written = 0xaaaaaaaaU;
    unsigned kind = LLVMGetEnumAttributeKindForName("memory", strlen("memory"));
    LLVMAttributeRef memory =
        LLVMIsAFunction(callee) ? LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, kind) : NULL;
    return !memory || (LLVMGetEnumAttributeValue(memory) & written);
}

bool has_side_effects(LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMLoad:
        return !is_plain_access(instruction);
    case LLVMStore:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
    case LLVMFence:
        return true;
    case LLVMCall:
        return may_write_memory(LLVMGetCalledValue(instruction));
    default:
        return false;
    }
}

int rare_successor(LLVMValueRef terminator)
{
    enum { RARE_ODDS = 500, MOST_OPERANDS = 4 };
    LLVMContextRef context = LLVMGetValueContext(terminator);
    LLVMValueRef weights = LLVMGetMetadata(terminator, LLVMGetMDKindIDInContext(context, "prof", strlen("prof")));
    unsigned count = weights && LLVMIsABranchInst(terminator) ? LLVMGetMDNodeNumOperands(weights) : 0;
    if (count < 3 || count > MOST_OPERANDS)
        return -1;
    LLVMValueRef operands[MOST_OPERANDS];
    LLVMGetMDNodeOperands(weights, operands);
    uint64_t taken = LLVMConstIntGetZExtValue(operands[count - 2]);
    uint64_t other = LLVMConstIntGetZExtValue(operands[count - 1]);
    if (taken * RARE_ODDS < other)
        return 0;
    return other * RARE_ODDS < taken ? 1 : -1;
}

void set_callee(LLVMValueRef call, LLVMValueRef callee)
{
    LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, callee);
}

bool is_only_called(LLVMValueRef function)
{
    FOR_EACH_USE (use, function) {
        LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(use));
        if (!call || LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1) != use ||
            LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(function))
            return false;
    }
    return true;
}
