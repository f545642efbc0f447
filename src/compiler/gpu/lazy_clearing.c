/* A small private array reads as 0 until it is written. Clearing it can cost many times a kernel's own work, as with a
 * stack that holds a few entries. So a register gets a bit for each element that has been written, and a load of any
 * other gives 0. */
#include "compiler/analysis/address.h"
#include "compiler/gpu/back_ends.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SMALLEST_CLEARING = 32, MOST_ELEMENTS = 64 };

static uint64_t size_of_variable(LLVMValueRef variable)
{
    return LLVMABISizeOfType(layout_of(variable), LLVMGetAllocatedType(variable));
}

struct array {
    LLVMValueRef variable;
    LLVMValueRef *accesses; /* loads, stores and clearings */
    size_t access_count;
    uint64_t element_size; /* that of every load */
    uint64_t cleared_size;
    LLVMValueRef written; /* the variable that holds the bits */
};

/* clang marks its own clearings. One that the author wrote suggests that all of the array is used. */
static bool is_implicit_clearing(LLVMValueRef call)
{
    unsigned kind = LLVMGetMDKindIDInContext(LLVMGetValueContext(call), "annotation", strlen("annotation"));
    return calls_intrinsic(call, "memset") && LLVMGetMetadata(call, kind) && LLVMIsNull(LLVMGetOperand(call, 1)) &&
           LLVMIsAConstantInt(LLVMGetOperand(call, 2)) && LLVMIsNull(LLVMGetOperand(call, 3));
}

static uint64_t access_size(LLVMValueRef access)
{
    return LLVMIsACallInst(access) ? LLVMConstIntGetZExtValue(LLVMGetOperand(access, 2))
                                   : LLVMStoreSizeOfType(layout_of(access), access_type(access));
}

/* Fails if the pointer has any other use. */
static bool find_accesses(struct array *array, LLVMValueRef pointer)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        bool escapes = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer;
        if (LLVMIsAGetElementPtrInst(user) ? find_accesses(array, user)
                                           : starts_with(callee_name(user), "llvm.lifetime."))
            continue;
        if (escapes || !(is_plain_access(user) || is_implicit_clearing(user)))
            return false;
        APPEND(array->accesses, array->access_count, user);
        if (LLVMIsALoadInst(user))
            array->element_size = access_size(user);
        if (LLVMIsACallInst(user))
            array->cleared_size += access_size(user);
    }
    return true;
}

static bool covers_whole_elements(const struct array *array, LLVMValueRef access)
{
    uint64_t size = access_size(access);
    unsigned alignment = LLVMIsACallInst(access) ? argument_alignment(access, 0) : LLVMGetAlignment(access);
    if (alignment % array->element_size != 0 || size == 0 || size > size_of_variable(array->variable))
        return false;
    return LLVMIsALoadInst(access) ? size == array->element_size : size % array->element_size == 0;
}

static bool gains_from_bits(struct array *array)
{
    if (!find_accesses(array, array->variable) || array->cleared_size < SMALLEST_CLEARING || array->element_size == 0 ||
        LLVMGetAlignment(array->variable) % array->element_size != 0 ||
        size_of_variable(array->variable) > MOST_ELEMENTS * array->element_size)
        return false;
    for (size_t i = 0; i < array->access_count; i++)
        if (!covers_whole_elements(array, array->accesses[i]))
            return false;
    return true;
}

/* In bytes from the start of the array. */
static LLVMValueRef build_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMTypeRef type)
{
    if (!LLVMIsAGetElementPtrInst(pointer))
        return LLVMConstNull(type);
    LLVMValueRef sum = build_offset(builder, LLVMGetOperand(pointer, 0), type);
    for (unsigned i = 1; i < (unsigned)LLVMGetNumOperands(pointer); i++) {
        struct gep_step step = gep_step(pointer, i);
        sum = LLVMBuildAdd(builder, sum, constant_of(type, step.offset), "");
        if (!step.index)
            continue;
        LLVMValueRef index = LLVMBuildIntCast2(builder, step.index, type, true, "");
        sum = LLVMBuildAdd(builder, sum, LLVMBuildMul(builder, index, constant_of(type, step.scale), ""), "");
    }
    return sum;
}

static LLVMValueRef build_bits(LLVMBuilderRef builder, const struct array *array, LLVMValueRef access)
{
    LLVMTypeRef type = LLVMGetAllocatedType(array->written);
    LLVMValueRef pointer = LLVMIsACallInst(access) ? LLVMGetOperand(access, 0) : access_pointer(access);
    LLVMValueRef first = LLVMBuildExactUDiv(builder, build_offset(builder, pointer, type),
                                            constant_of(type, (int64_t)array->element_size), "");
    uint64_t ones = UINT64_MAX >> (MOST_ELEMENTS - access_size(access) / array->element_size);
    return LLVMBuildShl(builder, LLVMConstInt(type, ones, false), first, "");
}

static void track_access(LLVMBuilderRef builder, const struct array *array, LLVMValueRef access)
{
    LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(access));
    LLVMValueRef bits = build_bits(builder, array, access);
    LLVMValueRef written = LLVMBuildLoad2(builder, LLVMTypeOf(bits), array->written, "");
    if (LLVMIsAStoreInst(access)) {
        LLVMBuildStore(builder, LLVMBuildOr(builder, written, bits, ""), array->written);
    } else if (LLVMIsACallInst(access)) {
        LLVMBuildStore(builder, LLVMBuildAnd(builder, written, LLVMBuildNot(builder, bits, ""), ""), array->written);
        LLVMInstructionEraseFromParent(access);
    } else {
        LLVMValueRef is_written = LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, written, bits, ""), "");
        LLVMValueRef value = LLVMBuildSelect(builder, is_written, access, LLVMConstNull(LLVMTypeOf(access)), "");
        LLVMReplaceAllUsesWith(access, value);
        LLVMSetOperand(value, 1, access);
    }
}

static bool track_array(LLVMValueRef variable, LLVMBuilderRef builder)
{
    struct array array = {.variable = variable};
    bool gains = gains_from_bits(&array);
    if (gains) {
        LLVMPositionBuilderBefore(builder, variable);
        bool is_short = size_of_variable(variable) <= 32 * array.element_size;
        LLVMTypeRef type = LLVMIntTypeInContext(LLVMGetValueContext(variable), is_short ? 32 : MOST_ELEMENTS);
        array.written = LLVMBuildAlloca(builder, type, "");
        LLVMBuildStore(builder, LLVMConstNull(type), array.written);
        for (size_t i = 0; i < array.access_count; i++)
            track_access(builder, &array, array.accesses[i]);
    }
    free(array.accesses);
    return gains;
}

bool track_written_elements(LLVMModuleRef module)
{
    bool has_changed = false;
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    FOR_EACH_FUNCTION (function, module)
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTRUCTION (variable, block)
                has_changed |= LLVMIsAAllocaInst(variable) && track_array(variable, builder);
    LLVMDisposeBuilder(builder);
    return has_changed;
}
