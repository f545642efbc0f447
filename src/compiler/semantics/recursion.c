/* OpenCL forbids recursion, but other drivers take what their optimisers remove: a call in tail position becomes a
 * loop, and calls whose depth follows from constants unfold. LLVM inlines no function that calls itself, so such a call
 * goes to a placeholder, which each round of inlining brings into the kernels for the next round to fill. */
#include "compiler/semantics/semantics.h"

#include "compiler/analysis/map.h"
#include "compiler/editing/editing.h"
#include "compiler/support/llvm.h"

enum { MOST_ROUNDS = 256, MOST_ADDED_INSTRUCTIONS = 50000 };

/* These bring no type or operation that a back end lacks. */
#define FOLD "mem2reg,sccp,early-cse,simplifycfg"
#define MAKE_LOOPS "function(" FOLD ",tailcallelim)"
#define UNROLL "loop(loop-rotate),loop-unroll<O3;no-partial;no-peeling;no-runtime;no-upperbound>"
/* Unrolling a loop may make the turns of one within it constant. */
#define UNFOLD "always-inline,function(" FOLD "," UNROLL "," FOLD "," UNROLL "," FOLD ")"

struct function {
    LLVMValueRef llvm, placeholder;
    bool is_open, recurs; /* the search is within it; it reaches a cycle of calls */
};

struct graph {
    struct map functions; /* by the function, and by its placeholder */
    LLVMValueRef *back_calls;
    size_t back_call_count;
};

static LLVMValueRef defined_callee(LLVMValueRef instruction)
{
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    return callee && !LLVMIsDeclaration(callee) ? callee : NULL;
}

static struct function *search_calls(struct graph *graph, LLVMValueRef llvm)
{
    struct function *function = map_get(&graph->functions, llvm);
    if (function)
        return function;
    function = pool_allocate(graph->functions.pool, 1, sizeof *function);
    *function = (struct function){llvm, .is_open = true};
    map_put(&graph->functions, llvm, function);
    FOR_EACH_IN_FUNCTION (call, llvm) {
        const struct function *callee = defined_callee(call) ? search_calls(graph, defined_callee(call)) : NULL;
        if (callee && callee->is_open)
            POOL_APPEND(graph->functions.pool, graph->back_calls, graph->back_call_count, call);
        function->recurs |= callee && (callee->is_open || callee->recurs);
    }
    function->is_open = false;
    return function;
}

static bool is_entry(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage;
}

static struct graph find_cycles(LLVMModuleRef module, struct pool *pool)
{
    struct graph graph = {.functions = {.pool = pool}};
    FOR_EACH_FUNCTION (function, module)
        if (is_entry(function))
            search_calls(&graph, function);
    return graph;
}

/* Afterwards every function that reached a cycle can be inlined, and is kept even when it has been. */
static void cut_cycles(LLVMModuleRef module, struct graph *graph)
{
    FOR_EACH_FUNCTION (llvm, module) {
        const struct function *function = map_get(&graph->functions, llvm);
        if (!function || !function->recurs || is_entry(llvm))
            continue;
        remove_attribute(llvm, LLVMAttributeFunctionIndex, "optnone");
        remove_attribute(llvm, LLVMAttributeFunctionIndex, "noinline");
        add_attribute(llvm, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    }
    for (size_t i = 0; i < graph->back_call_count; i++) {
        struct function *callee = map_get(&graph->functions, LLVMGetCalledValue(graph->back_calls[i]));
        if (!callee->placeholder) {
            callee->placeholder = LLVMAddFunction(module, "", LLVMGlobalGetValueType(callee->llvm));
            LLVMSetFunctionCallConv(callee->placeholder, LLVMGetFunctionCallConv(callee->llvm));
            LLVMSetLinkage(callee->llvm, LLVMWeakODRLinkage);
            map_put(&graph->functions, callee->placeholder, callee);
        }
        set_callee(graph->back_calls[i], callee->placeholder);
    }
}

static const struct function *find_placeholder(const struct graph *graph, LLVMValueRef instruction)
{
    LLVMValueRef callee = LLVMIsACallInst(instruction) ? LLVMGetCalledValue(instruction) : NULL;
    const struct function *function = callee ? map_get(&graph->functions, callee) : NULL;
    return function && function->placeholder == callee ? function : NULL;
}

/* Makes the caller's calls of placeholders real ones. Returns how many instructions inlining them will add. */
static size_t fill_placeholders(const struct graph *graph, LLVMValueRef caller)
{
    size_t added = 0;
    FOR_EACH_IN_FUNCTION (call, caller) {
        const struct function *callee = find_placeholder(graph, call);
        if (callee) {
            set_callee(call, callee->llvm);
            added += count_instructions(callee->llvm);
        }
    }
    return added;
}

static void join_cycles(LLVMModuleRef module, const struct graph *graph)
{
    FOR_EACH_FUNCTION (function, module) {
        fill_placeholders(graph, function);
        if (LLVMGetLinkage(function) == LLVMWeakODRLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

/* Functions that call each other become one that calls itself, and then perhaps a loop. */
static bool make_loops(LLVMModuleRef module, struct pool *pool, struct buffer *log)
{
    if (!run_passes(module, MAKE_LOOPS, NULL, log))
        return false;
    struct graph graph = find_cycles(module, pool);
    cut_cycles(module, &graph);
    bool is_inlined = run_passes(module, "always-inline", NULL, log);
    join_cycles(module, &graph);
    return is_inlined && run_passes(module, "globaldce," MAKE_LOOPS, NULL, log);
}

static bool unfold_calls(LLVMModuleRef module, struct pool *pool, struct buffer *log)
{
    struct graph graph = find_cycles(module, pool);
    cut_cycles(module, &graph);
    size_t total = 0;
    for (unsigned round = 0; round < MOST_ROUNDS && total <= MOST_ADDED_INSTRUCTIONS; round++) {
        if (!run_passes(module, UNFOLD, NULL, log))
            return false;
        size_t before = total;
        FOR_EACH_FUNCTION (function, module)
            total += is_entry(function) ? fill_placeholders(&graph, function) : 0;
        if (total == before) {
            join_cycles(module, &graph);
            return run_passes(module, "globaldce", NULL, log);
        }
    }
    return false;
}

LLVMModuleRef remove_recursion(LLVMModuleRef module, struct buffer *log)
{
    struct pool pool = {0};
    if (find_cycles(module, &pool).back_call_count && make_loops(module, &pool, log) &&
        find_cycles(module, &pool).back_call_count) {
        LLVMModuleRef copy = LLVMCloneModule(module);
        bool is_unfolded = unfold_calls(copy, &pool, log);
        LLVMDisposeModule(is_unfolded ? module : copy);
        module = is_unfolded ? copy : module;
    }
    anycl__pool_free(&pool);
    return module;
}

bool has_recursion(LLVMModuleRef module)
{
    struct pool pool = {0};
    bool has_cycles = find_cycles(module, &pool).back_call_count > 0;
    anycl__pool_free(&pool);
    return has_cycles;
}
