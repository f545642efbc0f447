/* Chooses which of a kernel's functions stay apart as subroutines, so that its code grows in step with its source.
 *
 * A small kernel has everything inlined. In a larger one, the function whose copies would take the most room is kept,
 * again and again, until the rest is small. The choice depends on the kernel alone, and not on the target or on the
 * program's other kernels, so the kernel gets its own copies of the functions concerned. */
#include "compiler/cpu/copy.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/lower.h"

#include <math.h>

/* In scalar operations. */
enum { LARGEST_INLINED = 3000, SMALLEST_KEPT = 50, SMALLEST_NOINLINE = 12, LEAST_SAVING = 250, CALL_SIZE = 8 };

struct function {
    LLVMValueRef llvm, copy;
    struct function **callees; /* one for each call */
    unsigned callee_count;
    double own_size, size, copy_count; /* the second is with all that is inlined into it */
    bool is_open;                      /* the search is within it */
    bool must_be_inlined, is_kept, reaches_kept;
};

struct graph {
    struct map by_llvm;
    struct function **order; /* callees first */
    unsigned count;
    bool has_cycle;
};

static double instruction_size(LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMExtractElement || opcode == LLVMInsertElement || opcode == LLVMShuffleVector ||
        opcode == LLVMAlloca || opcode == LLVMPHI || opcode == LLVMBitCast ||
        called_primitive(instruction)->effects == EFFECTS_HINT)
        return 0;
    return has_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind) ? component_count(LLVMTypeOf(instruction)) : 1;
}

/* Barriers cut the item function, local variables are placed in it, and waiting and privatised atomics are sought
 * there. */
static bool belongs_in_item(LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (mentions_local_variable(LLVMGetOperand(instruction, i)))
            return true;
    LLVMValueRef pointer = access_pointer(instruction);
    return LLVMIsAFenceInst(instruction) || called_primitive(instruction)->effects == EFFECTS_SYNCHRONIZES ||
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

static struct function *add_to_graph(struct backend *backend, struct graph *graph, LLVMValueRef llvm)
{
    enum { UNROLLING = 4 }; /* a guess at what loops with hints will grow by */
    struct function *function = map_get(&graph->by_llvm, llvm);
    graph->has_cycle |= function && function->is_open;
    if (function)
        return function;
    function = pool_allocate(backend->pool, 1, sizeof *function);
    *function = (struct function){llvm, .is_open = true};
    map_put(&graph->by_llvm, llvm, function);
    bool has_hints = false;
    FOR_EACH_IN_FUNCTION (instruction, llvm) {
        function->own_size += instruction_size(instruction);
        function->must_be_inlined |= belongs_in_item(instruction);
        has_hints |=
            LLVMIsABranchInst(instruction) && LLVMGetMetadata(instruction, metadata_kind(backend, "llvm.loop"));
        if (!inlinable_callee(instruction))
            continue;
        struct function *callee = add_to_graph(backend, graph, inlinable_callee(instruction));
        function->must_be_inlined |= callee->must_be_inlined;
        POOL_APPEND(backend->pool, function->callees, function->callee_count, callee);
    }
    function->own_size *= has_hints ? UNROLLING : 1;
    function->is_open = false;
    POOL_APPEND(backend->pool, graph->order, graph->count, function);
    return function;
}

/* Returns the size of all the kernel's code. */
static double measure(const struct graph *graph)
{
    double total = 0;
    for (unsigned i = 0; i < graph->count; i++) {
        struct function *function = graph->order[i];
        function->size = function->own_size;
        function->copy_count = i + 1 == graph->count;
        for (unsigned c = 0; c < function->callee_count; c++)
            function->size += function->callees[c]->is_kept ? CALL_SIZE : function->callees[c]->size;
        total += function->is_kept || i + 1 == graph->count ? function->size : 0;
    }
    for (unsigned i = graph->count; i-- > 0;)
        for (unsigned c = 0; c < graph->order[i]->callee_count; c++)
            graph->order[i]->callees[c]->copy_count += graph->order[i]->is_kept ? 1 : graph->order[i]->copy_count;
    return total;
}

static double saving_of(const struct function *function, bool is_crowded)
{
    double saving = (function->copy_count - 1) * function->size - function->copy_count * CALL_SIZE;
    if (function->is_kept || function->must_be_inlined || function->copy_count < 2 ||
        !can_be_subroutine(function->llvm))
        return 0;
    if (has_mark(function->llvm, NOINLINE_MARK) && function->size >= SMALLEST_NOINLINE)
        return fmax(saving, 1);
    return is_crowded && function->size >= SMALLEST_KEPT && saving >= LEAST_SAVING ? saving : 0;
}

static bool keep_another(const struct graph *graph)
{
    bool is_crowded = measure(graph) > LARGEST_INLINED;
    struct function *best = NULL;
    double most = 0;
    for (unsigned i = 0; i < graph->count; i++) {
        double saving = saving_of(graph->order[i], is_crowded);
        best = saving > most ? graph->order[i] : best;
        most = fmax(saving, most);
    }
    if (best)
        best->is_kept = true;
    return best;
}

static void copy_if_concerned(struct backend *backend, const struct graph *graph, struct function *function,
                              bool is_item)
{
    function->reaches_kept = function->is_kept;
    for (unsigned c = 0; c < function->callee_count; c++)
        function->reaches_kept |= function->callees[c]->reaches_kept;
    if (!function->reaches_kept)
        return;
    function->copy = is_item ? function->llvm : copy_function(backend, function->llvm);
    if (!is_item)
        add_attribute(function->copy, LLVMAttributeFunctionIndex, function->is_kept ? "noinline" : "alwaysinline", 0);
    if (function->is_kept)
        add_mark(function->copy, SUBROUTINE_MARK);
    FOR_EACH_IN_FUNCTION (call, function->copy) {
        const struct function *callee =
            inlinable_callee(call) ? map_get(&graph->by_llvm, inlinable_callee(call)) : NULL;
        if (callee && callee->copy)
            set_callee(call, callee->copy);
    }
}

void choose_subroutines(struct backend *backend, struct kernel *kernel)
{
    struct graph graph = {.by_llvm = {.pool = backend->pool}};
    add_to_graph(backend, &graph, kernel->item->function);
    while (!graph.has_cycle && keep_another(&graph))
        continue;
    for (unsigned i = 0; i < graph.count; i++)
        copy_if_concerned(backend, &graph, graph.order[i], i + 1 == graph.count);
}
