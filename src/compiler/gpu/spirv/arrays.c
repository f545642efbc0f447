/* Rids a module of the arrays that SPIR-V cannot describe: very long constant ones, and those without elements. */
#include "compiler/analysis/address.h"
#include "compiler/gpu/spirv/writer.h"
#include "compiler/support/memory.h"

#include <stdlib.h>

static LLVMValueRef slice_array(LLVMValueRef array, uint64_t start, uint64_t count)
{
    LLVMValueRef *elements = allocate(count, sizeof *elements);
    for (uint64_t i = 0; i < count; i++)
        elements[i] = LLVMGetAggregateElement(array, (unsigned)(start + i));
    LLVMValueRef slice = LLVMConstArray2(LLVMTypeOf(elements[0]), elements, count);
    free(elements);
    return slice;
}

/* The same bytes, with each array that one instruction cannot list cut into a struct of shorter ones. */
static LLVMValueRef split_long_arrays(LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    bool is_struct = LLVMIsAConstantStruct(constant);
    bool is_array = LLVMIsAConstantArray(constant) || LLVMIsAConstantDataArray(constant);
    uint64_t length = is_struct ? LLVMCountStructElementTypes(type) : is_array ? LLVMGetArrayLength2(type) : 0;
    bool is_long = is_array && length > MAX_OPERANDS, changed = is_long;
    LLVMValueRef *parts = NULL;
    size_t count = 0;
    for (uint64_t i = 0; i < length; i += is_long ? MAX_OPERANDS : 1) {
        LLVMValueRef part = is_long ? slice_array(constant, i, length - i < MAX_OPERANDS ? length - i : MAX_OPERANDS)
                                    : LLVMGetAggregateElement(constant, (unsigned)i);
        APPEND(parts, count, split_long_arrays(part));
        changed |= parts[count - 1] != part;
    }
    if (changed)
        constant = LLVMConstStructInContext(LLVMGetTypeContext(type), parts, (unsigned)count,
                                            is_struct && LLVMIsPackedStruct(type));
    free(parts);
    return constant;
}

void split_long_tables(LLVMModuleRef module)
{
    FOR_EACH_GLOBAL (variable, module) {
        LLVMValueRef values = LLVMGetInitializer(variable), split = values ? split_long_arrays(values) : NULL;
        if (split == values)
            continue;
        LLVMValueRef table = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(split), "", space_of(variable));
        LLVMSetInitializer(table, split);
        LLVMSetAlignment(table, LLVMGetAlignment(variable));
        LLVMReplaceAllUsesWith(variable, table);
    }
}

static bool holds_empty_array(LLVMTypeRef type)
{
    if (has_kind(type, LLVMArrayTypeKind))
        return LLVMGetArrayLength2(type) == 0 || holds_empty_array(LLVMGetElementType(type));
    for (unsigned i = 0; has_kind(type, LLVMStructTypeKind) && i < LLVMCountStructElementTypes(type); i++)
        if (holds_empty_array(LLVMStructGetTypeAtIndex(type, i)))
            return true;
    return false;
}

static void count_in_bytes(LLVMValueRef offset, LLVMBuilderRef builder, void *state)
{
    (void)state;
    LLVMTypeRef type = LLVMIsAGetElementPtrInst(offset) ? LLVMGetGEPSourceElementType(offset) : NULL;
    if (!type || !holds_empty_array(type))
        return;
    LLVMTypeRef integer = LLVMInt64TypeInContext(LLVMGetValueContext(offset));
    LLVMValueRef bytes = LLVMConstNull(integer);
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(offset); i++) {
        struct gep_step step = gep_step(offset, i);
        bytes = LLVMBuildAdd(builder, bytes, LLVMConstInt(integer, step.offset, true), "");
        if (!step.index)
            continue;
        LLVMValueRef index = LLVMBuildSExt(builder, step.index, integer, "");
        bytes =
            LLVMBuildAdd(builder, bytes, LLVMBuildMul(builder, index, LLVMConstInt(integer, step.scale, true), ""), "");
    }
    LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetValueContext(offset));
    replace_instruction(offset, LLVMBuildGEP2(builder, byte, LLVMGetOperand(offset, 0), &bytes, 1, ""));
}

void address_flexible_arrays(LLVMModuleRef module)
{
    visit_instructions(module, count_in_bytes, NULL);
}
