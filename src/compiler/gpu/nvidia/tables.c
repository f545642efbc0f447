/* Moves reads of the program's constant variables to copies in global memory. A variable whose every use moves is
 * then dead, and later removed. */
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

/* How far back a pointer is followed. A pointer that a loop advances always reaches this. */
enum { MAX_DEPTH = 6 };

static bool is_offset(LLVMValueRef value)
{
    return LLVMIsAGetElementPtrInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMGetElementPtr);
}

static bool leads_to_variables(LLVMValueRef pointer, unsigned depth)
{
    if (LLVMIsAGlobalVariable(pointer))
        return !LLVMIsDeclaration(pointer);
    if (depth == MAX_DEPTH)
        return false;
    if (is_offset(pointer))
        return leads_to_variables(LLVMGetOperand(pointer, 0), depth + 1);
    if (!LLVMIsASelectInst(pointer) && !LLVMIsAPHINode(pointer))
        return false;
    for (int i = LLVMIsASelectInst(pointer) ? 1 : 0; i < LLVMGetNumOperands(pointer); i++)
        if (!leads_to_variables(LLVMGetOperand(pointer, i), depth + 1))
            return false;
    return true;
}

static LLVMValueRef copy_variable(LLVMValueRef variable)
{
    LLVMModuleRef module = LLVMGetGlobalParent(variable);
    char *name = format_text("%s in global memory", value_name(variable));
    LLVMValueRef copy = *value_name(variable) ? LLVMGetNamedGlobal(module, name) : NULL;
    if (!copy) {
        copy = LLVMAddGlobalInAddressSpace(module, LLVMGlobalGetValueType(variable), name, SPACE_GLOBAL);
        LLVMSetInitializer(copy, LLVMGetInitializer(variable));
        LLVMSetAlignment(copy, LLVMGetAlignment(variable));
        LLVMSetGlobalConstant(copy, true);
        LLVMSetLinkage(copy, LLVMInternalLinkage);
    }
    free(name);
    return copy;
}

static LLVMValueRef copy_pointer(LLVMValueRef pointer, LLVMBuilderRef builder);

static LLVMValueRef copy_offset(LLVMValueRef offset, LLVMBuilderRef builder)
{
    LLVMValueRef base = copy_pointer(LLVMGetOperand(offset, 0), builder);
    unsigned count = LLVMGetNumIndices(offset);
    LLVMValueRef *indices = allocate(count, sizeof *indices);
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMGetOperand(offset, i + 1);
    if (LLVMIsAInstruction(offset))
        LLVMPositionBuilderBefore(builder, offset);
    LLVMValueRef copy = LLVMBuildGEPWithNoWrapFlags(builder, LLVMGetGEPSourceElementType(offset), base, indices, count,
                                                    "", LLVMGEPGetNoWrapFlags(offset));
    free(indices);
    return copy;
}

static LLVMValueRef copy_phi(LLVMValueRef phi, LLVMBuilderRef builder)
{
    LLVMPositionBuilderBefore(builder, phi);
    LLVMTypeRef type = LLVMPointerTypeInContext(LLVMGetTypeContext(LLVMTypeOf(phi)), SPACE_GLOBAL);
    LLVMValueRef copy = LLVMBuildPhi(builder, type, "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        unsigned first = 0; /* a block that is listed twice must bring the very same value */
        while (LLVMGetIncomingBlock(phi, first) != block)
            first++;
        LLVMValueRef value =
            first < i ? LLVMGetIncomingValue(copy, first) : copy_pointer(LLVMGetIncomingValue(phi, i), builder);
        LLVMAddIncoming(copy, &value, &block, 1);
    }
    return copy;
}

/* Each new instruction stands just before the one that it copies. */
static LLVMValueRef copy_pointer(LLVMValueRef pointer, LLVMBuilderRef builder)
{
    if (LLVMIsAGlobalVariable(pointer))
        return copy_variable(pointer);
    if (is_offset(pointer))
        return copy_offset(pointer, builder);
    if (LLVMIsAPHINode(pointer))
        return copy_phi(pointer, builder);
    LLVMValueRef if_true = copy_pointer(LLVMGetOperand(pointer, 1), builder);
    LLVMValueRef if_false = copy_pointer(LLVMGetOperand(pointer, 2), builder);
    LLVMPositionBuilderBefore(builder, pointer);
    return LLVMBuildSelect(builder, LLVMGetOperand(pointer, 0), if_true, if_false, "");
}

LLVMValueRef point_to_global_copy(LLVMValueRef pointer, LLVMBuilderRef builder)
{
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) != SPACE_CONSTANT || !leads_to_variables(pointer, 0))
        return NULL;
    return copy_pointer(pointer, builder);
}

static void move_load(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)state;
    LLVMValueRef pointer =
        LLVMIsALoadInst(instruction) ? point_to_global_copy(LLVMGetOperand(instruction, 0), builder) : NULL;
    if (!pointer)
        return;
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(pointer));
    LLVMSetOperand(instruction, 0, pointer);
    LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context, "invariant.load", strlen("invariant.load")),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

void move_tables_to_global_memory(LLVMModuleRef module)
{
    visit_instructions(module, move_load, NULL);
}
