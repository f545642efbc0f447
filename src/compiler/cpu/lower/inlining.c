/* Chooses which of a kernel's functions stay apart as subroutines. The choice depends on the kernel alone, and not on
 * the target or on the program's other kernels, so the kernel gets its own copies of the functions concerned. */
#include "compiler/analysis/call_graph.h"
#include "compiler/cpu/copy.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/lower.h"

/* Barriers and sub-group calls cut the item function, local variables are placed in it, and waiting and privatised
 * atomics are sought there. */
static bool belongs_in_item(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (mentions_local_variable(LLVMGetOperand(instruction, i)))
            return true;
    LLVMValueRef pointer = access_pointer(instruction);
    return LLVMIsAFenceInst(instruction) || called_primitive(instruction)->effects == EFFECTS_SYNCHRONIZES ||
           is_sub_group_call(instruction) ||
           (pointer && !is_plain_access(instruction) && !LLVMIsAAllocaInst(underlying_object(pointer)));
}

/* An exponent such as 2 leaves little of a built-in function. */
static bool has_telling_constant(LLVMValueRef call)
{
    for (unsigned i = 0; i < data_operand_count(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        LLVMTypeRef scalar = component_type(LLVMTypeOf(argument), 0);
        if (LLVMIsConstant(argument) && (has_kind(scalar, LLVMFloatTypeKind) || has_kind(scalar, LLVMDoubleTypeKind)))
            return !has_mark(LLVMGetCalledValue(call), USER_FUNCTION_MARK);
    }
    return false;
}

static LLVMValueRef inlinable_callee(LLVMValueRef instruction)
{
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    return callee && find_attribute(callee, LLVMAttributeFunctionIndex, "alwaysinline") && !LLVMIsDeclaration(callee) &&
                   !has_telling_constant(instruction)
               ? callee
               : NULL;
}

static bool can_be_kept(LLVMValueRef function)
{
    return !has_mark(function, ALWAYS_INLINE_MARK) && can_be_subroutine(function);
}

static bool asks_to_be_kept(LLVMValueRef function)
{
    return has_mark(function, NOINLINE_MARK);
}

static const struct inlining_policy policy = {.largest_inlined = 3000,
                                              .largest_doubled = 12000,
                                              .smallest_kept = 40,
                                              .least_saving = 250,
                                              .inlinable_callee = inlinable_callee,
                                              .belongs_in_kernel = belongs_in_item,
                                              .can_be_kept = can_be_kept,
                                              .asks_to_be_kept = asks_to_be_kept};

static void make_own_copy(struct backend *backend, struct map *copies, const struct graph_function *function,
                          bool is_item)
{
    LLVMValueRef copy = is_item ? function->llvm : copy_function(backend, function->llvm);
    map_put(copies, function->llvm, copy);
    if (!is_item)
        add_attribute(copy, LLVMAttributeFunctionIndex, function->is_kept ? "noinline" : "alwaysinline", 0);
    if (function->is_kept)
        add_mark(copy, SUBROUTINE_MARK);
    FOR_EACH_IN_FUNCTION (call, copy) {
        LLVMValueRef callee = inlinable_callee(call) ? map_get(copies, inlinable_callee(call)) : NULL;
        if (callee)
            set_callee(call, callee);
    }
}

void choose_subroutines(struct backend *backend, struct kernel *kernel)
{
    struct call_graph graph = choose_kept_functions(kernel->item->function, &policy, backend->pool);
    struct map copies = {.pool = backend->pool};
    for (unsigned i = 0; i < graph.count; i++) {
        const struct graph_function *function = graph.order[i];
        bool is_item = i + 1 == graph.count;
        if (function->reaches_kept)
            make_own_copy(backend, &copies, function, is_item);
        if (!function->is_kept && !is_item)
            continue;
        kernel->source_size += function->size;
        kernel->repeated_size += map_get(&backend->kept_functions, function->llvm) ? function->size : 0;
        map_put(&backend->kept_functions, function->llvm, function->llvm);
    }
}
