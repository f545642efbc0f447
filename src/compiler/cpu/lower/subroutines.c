/* Gives each subroutine the parameters of an item function, ahead of its own, so that every later pass can treat it as
 * one. Its own parameters and its result become values that the vectoriser can follow: a struct goes as its words, and
 * coordinates as their components. */
#include "compiler/cpu/copy.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/lower/lower.h"

#include <string.h>

enum { MOST_WORDS = 64, MOST_COORDINATES = 4 };

/* How one parameter or result is passed: as `count` values of `word`, or as it is if that is NULL. */
struct passing {
    LLVMTypeRef type, word;
    unsigned count;
    bool is_by_address; /* in clang's code, a pointer to a copy of a `type` stands for it */
};

/* A built-in function of such a name is adopted once for the whole module, and belongs to no kernel or build, so that
 * code which many carry and few run is compiled once. It may use no id, no private array and no other subroutine. */
static bool is_shared(LLVMValueRef function)
{
    static const char prefix[] = "__anycl_shared_";
    return strncmp(value_name(function), prefix, strlen(prefix)) == 0 && !LLVMIsDeclaration(function);
}

static unsigned item_parameter_count(LLVMValueRef old)
{
    return is_shared(old) ? 0 : ITEM_ARGUMENTS;
}

static bool is_aggregate(LLVMTypeRef type)
{
    return has_kind(type, LLVMStructTypeKind) || has_kind(type, LLVMArrayTypeKind);
}

static bool has_only_long_scalars(LLVMTypeRef type)
{
    if (has_kind(type, LLVMArrayTypeKind))
        return has_only_long_scalars(LLVMGetElementType(type));
    for (unsigned i = 0; has_kind(type, LLVMStructTypeKind) && i < component_count(type); i++)
        if (!has_only_long_scalars(component_type(type, i)))
            return false;
    return has_kind(type, LLVMStructTypeKind) || bit_width(component_type(type, 0)) == 64;
}

static struct passing find_passing(LLVMValueRef function, LLVMTypeRef type, bool is_by_address)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    if (!is_aggregate(type) && !is_by_address)
        return (struct passing){type, .count = 1};
    uint64_t size = LLVMABISizeOfType(layout, type), sizes = size | (has_only_long_scalars(type) ? 8 : 4);
    unsigned unit = sizes & -sizes;
    return (struct passing){type, LLVMIntTypeInContext(LLVMGetTypeContext(type), 8 * unit),
                            size / unit > MOST_WORDS ? MOST_WORDS + 1 : size / unit, is_by_address};
}

static struct passing result_passing(LLVMValueRef function)
{
    return find_passing(function, LLVMGetReturnType(LLVMGlobalGetValueType(function)), false);
}

/* More than two floats are mostly a colour or a position, whose components vary together. */
static bool may_be_coordinates(LLVMTypeRef type)
{
    LLVMTypeRef scalar = component_type(type, 0);
    return has_kind(type, LLVMVectorTypeKind) && bit_width(scalar) == 32 &&
           component_count(type) <= (has_kind(scalar, LLVMFloatTypeKind) ? 2 : MOST_COORDINATES);
}

static struct passing parameter_passing(LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef by_value = find_attribute(function, index + 1, "byval");
    LLVMTypeRef type = by_value ? LLVMGetTypeAttributeValue(by_value) : LLVMTypeOf(LLVMGetParam(function, index));
    if (!by_value && may_be_coordinates(type))
        return (struct passing){type, component_type(type, 0), .count = component_count(type)};
    return find_passing(function, type, by_value);
}

bool can_be_subroutine(LLVMValueRef function)
{
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        if (parameter_passing(function, i).count > MOST_WORDS)
            return false;
    return result_passing(function).count <= MOST_WORDS && !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
}

/* These two go through a variable, which is later taken apart. */
static void build_words(struct backend *backend, struct passing passing, LLVMValueRef value, LLVMValueRef *words)
{
    LLVMValueRef memory = value;
    if (!passing.is_by_address)
        LLVMBuildStore(backend->builder, value, memory = build_variable(backend, passing.type));
    for (unsigned i = 0; i < passing.count; i++)
        words[i] = build_load(backend, passing.word,
                              build_constant_offset(backend, memory, i * size_of(backend, passing.word)), 1);
}

static LLVMValueRef build_from_words(struct backend *backend, struct passing passing, const LLVMValueRef *words)
{
    LLVMValueRef memory = build_variable(backend, passing.type);
    for (unsigned i = 0; i < passing.count; i++)
        build_store(backend, words[i], build_constant_offset(backend, memory, i * size_of(backend, passing.word)), 1);
    return passing.is_by_address ? memory : build_read(backend, memory);
}

static LLVMTypeRef subroutine_type(struct backend *backend, LLVMValueRef old, LLVMValueRef item_function)
{
    LLVMTypeRef *types = NULL, words[MOST_WORDS];
    unsigned count = 0;
    while (count < item_parameter_count(old)) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(item_function, count));
        POOL_APPEND(backend->pool, types, count, type);
    }
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        struct passing passing = parameter_passing(old, i);
        for (unsigned w = 0; w < passing.count; w++)
            POOL_APPEND(backend->pool, types, count, passing.word ? passing.word : passing.type);
    }
    struct passing result = result_passing(old);
    for (unsigned w = 0; w < result.count; w++)
        words[w] = result.word;
    return LLVMFunctionType(result.word ? LLVMStructTypeInContext(backend->context, words, result.count, false)
                                        : result.type,
                            types, count, false);
}

/* What every call gives for the parameter, such as a sampler, or NULL. */
static LLVMValueRef common_constant(LLVMValueRef function, unsigned index)
{
    LLVMValueRef first = LLVMGetOperand(LLVMGetUser(LLVMGetFirstUse(function)), index);
    FOR_EACH_USE (use, function)
        if (LLVMGetOperand(LLVMGetUser(use), index) != first)
            return NULL;
    return LLVMIsConstant(first) && !find_attribute(function, index + 1, "byval") ? first : NULL;
}

/* The new function calls the old one, which is then inlined into it. */
static void build_body(struct backend *backend, LLVMValueRef function, LLVMValueRef old)
{
    LLVMValueRef *parameters = pool_allocate(backend->pool, LLVMCountParams(function), sizeof *parameters);
    LLVMValueRef *arguments = pool_allocate(backend->pool, LLVMCountParams(old), sizeof *arguments);
    LLVMGetParams(function, parameters);
    parameters += item_parameter_count(old);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        struct passing passing = parameter_passing(old, i);
        arguments[i] = is_shared(old) ? NULL : common_constant(old, i);
        if (!arguments[i])
            arguments[i] = passing.word ? build_from_words(backend, passing, parameters) : *parameters;
        parameters += passing.count;
    }
    struct passing passing = result_passing(old);
    LLVMValueRef result = build_call(backend, old, arguments), words[MOST_WORDS];
    if (passing.word) {
        build_words(backend, passing, result, words);
        result = LLVMGetPoison(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
        for (unsigned w = 0; w < passing.count; w++)
            result = LLVMBuildInsertValue(backend->builder, result, words[w], w, "");
    }
    if (has_kind(passing.type, LLVMVoidTypeKind))
        LLVMBuildRetVoid(backend->builder);
    else
        LLVMBuildRet(backend->builder, result);
}

/* The item's parameters are null for now: the caller may be an old function, which has none. */
static void redirect_call(struct backend *backend, LLVMValueRef call, LLVMValueRef function)
{
    LLVMValueRef old = LLVMGetCalledValue(call), words[MOST_WORDS];
    LLVMValueRef *arguments = pool_allocate(backend->pool, LLVMCountParams(function), sizeof *arguments),
                 *next = arguments;
    build_before(backend, call);
    for (unsigned i = 0; i < item_parameter_count(old); i++)
        *next++ = LLVMConstNull(LLVMTypeOf(LLVMGetParam(function, i)));
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        struct passing passing = parameter_passing(old, i);
        if (passing.word)
            build_words(backend, passing, LLVMGetOperand(call, i), next);
        else
            *next = LLVMGetOperand(call, i);
        next += passing.count;
    }
    struct passing passing = result_passing(old);
    LLVMValueRef result = build_call(backend, function, arguments);
    for (unsigned w = 0; passing.word && w < passing.count; w++)
        words[w] = LLVMBuildExtractValue(backend->builder, result, w, "");
    replace_instruction(call, passing.word ? build_from_words(backend, passing, words) : result);
}

static struct item *adopt(struct backend *backend, const struct item *owner, LLVMValueRef old)
{
    const char *name = value_name(old);
    struct item *item = pool_allocate(backend->pool, 1, sizeof *item);
    *item = (struct item){owner->name, .has_uniform_groups = owner->has_uniform_groups};
    memcpy(item->required_size, owner->required_size, sizeof item->required_size);
    item->function = add_function(backend, pool_format(backend->pool, "%.*s.subroutine", (int)strcspn(name, "."), name),
                                  subroutine_type(backend, old, owner->function));
    add_attribute(item->function, LLVMAttributeFunctionIndex, "noinline", 0);
    if (!is_shared(old)) {
        add_mark(item->function, SUBROUTINE_MARK);
        describe_ranges(backend, item);
    }
    LLVMValueRef *calls = NULL;
    size_t count = 0;
    FOR_EACH_USE (use, old)
        POOL_APPEND(backend->pool, calls, count, LLVMGetUser(use));
    build_body(backend, item->function, old);
    for (size_t i = 0; i < count; i++)
        redirect_call(backend, calls[i], item->function);
    remove_attribute(old, LLVMAttributeFunctionIndex, "noinline");
    add_attribute(old, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    return item;
}

struct adoptions {
    struct map items;
    struct item **shared;
    unsigned shared_count;
};

static void adopt_callees(struct backend *backend, struct kernel *kernel, LLVMValueRef caller,
                          struct adoptions *adopted)
{
    for (LLVMValueRef call = first_in_function(caller); call;) {
        LLVMValueRef old = called_subroutine(call), before = LLVMGetPreviousInstruction(call);
        if (!old || map_get(&adopted->items, old)) {
            call = next_in_function(call);
            continue;
        }
        LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
        adopt_callees(backend, kernel, old, adopted);
        struct item *item = adopt(backend, kernel->item, old);
        map_put(&adopted->items, item->function, item);
        if (is_shared(old))
            POOL_APPEND(backend->pool, adopted->shared, adopted->shared_count, item);
        else
            POOL_APPEND(backend->pool, kernel->subroutines, kernel->subroutine_count, item);
        call = before ? before : LLVMGetFirstInstruction(block);
    }
}

/* No later pass visits it. */
static void finish_shared(struct backend *backend, struct item *item)
{
    optimize_function(backend, item->function, "sroa,early-cse," TIDY);
    lower_calls(backend, item);
    settle_arithmetic(backend, item->function);
}

void adopt_subroutines(struct backend *backend)
{
    struct adoptions adopted = {.items = {.pool = backend->pool}};
    FOR_EACH_FUNCTION (function, backend->module)
        if (is_shared(function))
            add_mark(function, SUBROUTINE_MARK);
    for (unsigned i = 0; i < backend->kernel_count; i++)
        adopt_callees(backend, &backend->kernels[i], backend->kernels[i].item->function, &adopted);
    if (!adopted.items.count)
        return;
    optimize_module(backend, "always-inline,globaldce");
    for (struct kernel *kernel = backend->kernels; kernel < backend->kernels + backend->kernel_count; kernel++) {
        for (unsigned i = 0; kernel->subroutine_count && i <= kernel->subroutine_count; i++) {
            LLVMValueRef function = (i < kernel->subroutine_count ? kernel->subroutines[i] : kernel->item)->function;
            optimize_function(backend, function, "sroa,early-cse,simplifycfg");
        }
    }
    for (unsigned i = 0; i < adopted.shared_count; i++)
        finish_shared(backend, adopted.shared[i]);
    optimize_module(backend, "cgscc(function-attrs)");
}

LLVMValueRef called_subroutine(LLVMValueRef value)
{
    LLVMValueRef callee = LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee && has_mark(callee, SUBROUTINE_MARK) ? callee : NULL;
}

LLVMValueRef called_shared(LLVMValueRef value)
{
    LLVMValueRef callee = LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee && is_shared(callee) ? callee : NULL;
}

void pass_item_parameters(struct backend *backend, LLVMValueRef function)
{
    (void)backend;
    FOR_EACH_IN_FUNCTION (call, function) {
        LLVMValueRef callee = called_subroutine(call);
        for (unsigned i = 0; callee && i < LLVMCountParams(callee); i++) {
            LLVMValueRef parameter = LLVMGetParam(callee, i);
            if (!LLVMGetFirstUse(parameter))
                LLVMSetOperand(call, i, LLVMConstNull(LLVMTypeOf(parameter)));
            else if (i < ITEM_ARGUMENTS)
                LLVMSetOperand(call, i, LLVMGetParam(function, i));
        }
    }
}
