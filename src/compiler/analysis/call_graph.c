/* Measures a kernel's functions, and keeps the costliest apart. */
#include "compiler/analysis/call_graph.h"

#include <math.h>
#include <string.h>

/* In scalar operations. */
enum { SMALLEST_NOINLINE = 12, CALL_SIZE = 8 };

static double instruction_size(LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMExtractElement || opcode == LLVMInsertElement || opcode == LLVMShuffleVector ||
        opcode == LLVMAlloca || opcode == LLVMPHI || opcode == LLVMBitCast ||
        called_primitive(instruction)->effects == EFFECTS_HINT)
        return 0;
    return has_kind(LLVMTypeOf(instruction), LLVMVectorTypeKind) ? component_count(LLVMTypeOf(instruction)) : 1;
}

static bool has_loop_hints(LLVMValueRef instruction)
{
    return LLVMIsABranchInst(instruction) &&
           LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(LLVMGetValueContext(instruction), "llvm.loop",
                                                                 strlen("llvm.loop")));
}

static struct graph_function *add_to_graph(struct call_graph *graph, LLVMValueRef llvm)
{
    enum { UNROLLING = 4 }; /* a guess at what loops with hints will grow by */
    struct graph_function *function = map_get(&graph->by_llvm, llvm);
    graph->has_cycle |= function && function->is_open;
    if (function)
        return function;
    function = pool_allocate(graph->by_llvm.pool, 1, sizeof *function);
    *function = (struct graph_function){llvm, .is_open = true};
    map_put(&graph->by_llvm, llvm, function);
    bool has_hints = false;
    FOR_EACH_IN_FUNCTION (instruction, llvm) {
        function->own_size += instruction_size(instruction);
        function->own_length += instruction_size(instruction) > 0;
        function->must_be_inlined |= graph->policy->belongs_in_kernel(instruction);
        has_hints |= has_loop_hints(instruction);
        LLVMValueRef called = graph->policy->inlinable_callee(instruction);
        if (!called)
            continue;
        struct graph_function *callee = add_to_graph(graph, called);
        function->must_be_inlined |= callee->must_be_inlined;
        POOL_APPEND(graph->by_llvm.pool, function->callees, function->callee_count, callee);
    }
    function->own_size *= has_hints ? UNROLLING : 1;
    function->is_open = false;
    POOL_APPEND(graph->by_llvm.pool, graph->order, graph->count, function);
    return function;
}

/* Returns the size of all the kernel's code. */
static double measure(const struct call_graph *graph)
{
    double total = 0;
    for (unsigned i = 0; i < graph->count; i++) {
        struct graph_function *function = graph->order[i];
        function->size = function->own_size;
        function->length = function->own_length;
        function->copy_count = i + 1 == graph->count;
        for (unsigned c = 0; c < function->callee_count; c++) {
            const struct graph_function *callee = function->callees[c];
            function->size += callee->is_kept ? CALL_SIZE : callee->size;
            function->length += callee->is_kept ? CALL_SIZE : callee->length;
        }
        total += function->is_kept || i + 1 == graph->count ? function->size : 0;
    }
    for (unsigned i = graph->count; i-- > 0;)
        for (unsigned c = 0; c < graph->order[i]->callee_count; c++)
            graph->order[i]->callees[c]->copy_count += graph->order[i]->is_kept ? 1 : graph->order[i]->copy_count;
    return total;
}

/* A call passes each component of its vectors on its own, which counts for those of eight or more. */
static double passing_cost(LLVMValueRef function)
{
    enum { COMPONENT_COST = 4 };
    double count = 0;
    for (LLVMValueRef parameter = LLVMGetFirstParam(function); parameter; parameter = LLVMGetNextParam(parameter))
        count +=
            has_kind(LLVMTypeOf(parameter), LLVMVectorTypeKind) ? LLVMGetVectorSize(LLVMTypeOf(parameter)) / 8 * 8 : 0;
    return COMPONENT_COST * count;
}

static double saving_of(const struct inlining_policy *policy, const struct graph_function *function, bool is_crowded)
{
    double saving = (function->copy_count - 1) * function->size - function->copy_count * CALL_SIZE;
    if (function->is_kept || function->must_be_inlined || function->copy_count < 2 ||
        (policy->can_be_kept && !policy->can_be_kept(function->llvm)))
        return 0;
    if (policy->asks_to_be_kept && policy->asks_to_be_kept(function->llvm) && function->size >= SMALLEST_NOINLINE)
        return fmax(saving, 1);
    if (function->copy_count == 2 && function->size <= policy->largest_doubled)
        return 0;
    return is_crowded && function->length >= policy->smallest_kept + passing_cost(function->llvm) &&
                   saving >= policy->least_saving
               ? saving
               : 0;
}

static bool keep_another(const struct call_graph *graph)
{
    bool is_crowded = measure(graph) > graph->policy->largest_inlined;
    struct graph_function *best = NULL;
    double most = 0;
    for (unsigned i = 0; i < graph->count; i++) {
        double saving = saving_of(graph->policy, graph->order[i], is_crowded);
        best = saving > most ? graph->order[i] : best;
        most = fmax(saving, most);
    }
    if (best)
        best->is_kept = true;
    return best;
}

struct call_graph choose_kept_functions(LLVMValueRef kernel, const struct inlining_policy *policy, struct pool *pool)
{
    struct call_graph graph = {policy, .by_llvm = {.pool = pool}};
    add_to_graph(&graph, kernel);
    while (!graph.has_cycle && keep_another(&graph))
        continue;
    for (unsigned i = 0; i < graph.count; i++) {
        struct graph_function *function = graph.order[i];
        function->reaches_kept = function->is_kept;
        for (unsigned c = 0; c < function->callee_count; c++)
            function->reaches_kept |= function->callees[c]->reaches_kept;
    }
    return graph;
}
