/* Finds which kernels involve doubles, halves or sub-groups, by searching all that each can reach. */
#include "compiler/front/front.h"

#include "compiler/analysis/ir.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

struct search {
    struct hash_index seen; /* values and types */
    LLVMValueRef *pending;
    size_t pending_count;
    uint32_t found;
};

static bool is_first_sight(struct search *search, const void *thing)
{
    bool is_new = anycl__hash_index_add(&search->seen, anycl__hash(&thing, sizeof thing), NULL);
    if (search->seen.failed)
        out_of_memory();
    return is_new;
}

static void search_type(struct search *search, LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    search->found |= kind == LLVMDoubleTypeKind ? FEATURE_DOUBLE : kind == LLVMHalfTypeKind ? FEATURE_HALF : 0;
    unsigned count = LLVMGetNumContainedTypes(type);
    if (!count || !is_first_sight(search, type))
        return;
    LLVMTypeRef *parts = allocate(count, sizeof *parts);
    LLVMGetSubtypes(type, parts);
    for (unsigned i = 0; i < count; i++)
        search_type(search, parts[i]);
    free(parts);
}

static void search_operands(struct search *search, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, (unsigned)i);
        if (operand && LLVMIsAConstant(operand) && is_first_sight(search, operand))
            APPEND(search->pending, search->pending_count, operand);
    }
}

/* Every device can point to halves. */
static void search_instruction(struct search *search, LLVMValueRef instruction)
{
    search_type(search, LLVMTypeOf(instruction));
    if (LLVMIsAAllocaInst(instruction))
        search_type(search, LLVMGetAllocatedType(instruction));
    else if (LLVMIsAGetElementPtrInst(instruction) &&
             !has_kind(LLVMGetGEPSourceElementType(instruction), LLVMHalfTypeKind))
        search_type(search, LLVMGetGEPSourceElementType(instruction));
    search_operands(search, instruction);
}

static bool is_sub_group_builtin(LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && strstr(value_name(function), "sub_group");
}

bool uses_sub_groups(LLVMModuleRef module)
{
    FOR_EACH_FUNCTION (function, module)
        if (is_sub_group_builtin(function))
            return true;
    return false;
}

static void search_constant(struct search *search, LLVMValueRef constant)
{
    search_type(search, LLVMIsAGlobalValue(constant) ? LLVMGlobalGetValueType(constant) : LLVMTypeOf(constant));
    search_operands(search, constant);
    if (!LLVMIsAFunction(constant))
        return;
    search->found |= is_sub_group_builtin(constant) ? FEATURE_SUB_GROUPS : 0;
    FOR_EACH_IN_FUNCTION (instruction, constant)
        search_instruction(search, instruction);
}

uint32_t find_optional_features(LLVMValueRef kernel)
{
    struct search search = {0};
    APPEND(search.pending, search.pending_count, kernel);
    for (size_t i = 0; i < search.pending_count; i++)
        search_constant(&search, search.pending[i]);
    free(search.pending);
    anycl__hash_index_free(&search.seen);
    return search.found;
}

bool remove_kernels_with(LLVMModuleRef module, uint32_t types, struct buffer *log)
{
    FOR_EACH_FUNCTION (function, module)
        if (is_kernel(function) && (find_optional_features(function) & types))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    return run_passes(module, "globaldce", NULL, log);
}
