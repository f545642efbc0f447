/* A wide subroutine takes the mask, and then each argument in the forms that its shape has: the first lane of a linear
 * one, the vectors of a varying one, and for one that is likely linear both, and whether it is. */
#include "compiler/cpu/vector/calls.h"

#include "compiler/cpu/vector/widener.h"

/* Beyond this many forms, only addresses keep their shapes, which bounds the code. */
enum { MOST_SPECIAL_FORMS = 2 };

struct subroutine *find_subroutine(struct backend *backend, LLVMValueRef function)
{
    struct subroutine *subroutine = map_get(&backend->subroutines, function);
    if (!subroutine) {
        LLVMValueRef place;
        subroutine = pool_allocate(backend->pool, 1, sizeof *subroutine);
        map_put(&backend->subroutines, function, subroutine);
        const struct cfg *cfg = prepare_region(backend, function);
        subroutine->cfg = find_obstacle(cfg, backend->pool, &place) ? NULL : cfg;
    }
    return subroutine;
}

static bool are_alike(const struct shape *a, const struct shape *b, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        if (a[i].kind != b[i].kind || a[i].stride != b[i].stride || a[i].likely != b[i].likely ||
            a[i].unwrapped != b[i].unwrapped)
            return false;
    return true;
}

static struct call_form *find_form(const struct subroutine *subroutine, const struct shape *parameters, unsigned width,
                                   unsigned *other_count)
{
    for (struct call_form *form = subroutine->forms; form; form = form->next) {
        const struct shape_request *request = &form->shapes->request;
        if (request->lanes == width &&
            are_alike(request->parameters, parameters, LLVMCountParams(subroutine->cfg->function)))
            return form;
        *other_count += request->lanes == width;
    }
    return NULL;
}

struct call_form *find_call_form(struct backend *backend, const struct shapes *shapes, LLVMValueRef instruction,
                                 unsigned width)
{
    if (!called_subroutine(instruction) || shape_of(shapes, instruction).kind != SHAPE_VARYING)
        return NULL;
    struct subroutine *subroutine = find_subroutine(backend, called_subroutine(instruction));
    if (!subroutine->cfg)
        return NULL;
    unsigned count = data_operand_count(instruction), other_count = 0;
    struct shape *parameters = pool_allocate(backend->pool, count, sizeof *parameters);
    for (unsigned i = 0; i < count; i++) {
        struct shape shape = shape_of(shapes, LLVMGetOperand(instruction, i));
        parameters[i] = shape.kind == SHAPE_LINEAR ? shape : (struct shape){.kind = SHAPE_VARYING};
        parameters[i].guard = GUARD_NONE;
    }
    struct call_form *form = find_form(subroutine, parameters, width, &other_count);
    for (unsigned i = ITEM_ARGUMENTS; !form && other_count >= MOST_SPECIAL_FORMS && i < count; i++)
        if (!has_kind(LLVMTypeOf(LLVMGetOperand(instruction, i)), LLVMPointerTypeKind))
            parameters[i] = (struct shape){.kind = SHAPE_VARYING};
    form = form ? form : find_form(subroutine, parameters, width, &other_count);
    if (form)
        return form;
    struct shape_request request = {parameters, width, SPECULATE_LIKELY, shapes->request.without_guards};
    form = pool_allocate(backend->pool, 1, sizeof *form);
    *form = (struct call_form){find_shapes(subroutine->cfg, &request, backend->pool), .next = subroutine->forms};
    return subroutine->forms = form;
}

LLVMTypeRef stored_vector_type(const struct widener *widener, LLVMTypeRef scalar)
{
    return scalar == widener->backend->i1 ? mask_type(widener) : wide_type(widener, scalar);
}

LLVMValueRef add_wide_subroutine(struct widener *widener)
{
    struct backend *backend = widener->backend;
    LLVMValueRef scalar = widener->shapes->cfg->function;
    LLVMTypeRef *types = NULL, *results = NULL, result = LLVMGetReturnType(LLVMGlobalGetValueType(scalar));
    unsigned count = 0, result_count = 0;
    POOL_APPEND(backend->pool, types, count, mask_type(widener));
    for (LLVMValueRef parameter = LLVMGetFirstParam(scalar); parameter; parameter = LLVMGetNextParam(parameter)) {
        struct shape shape = shape_of(widener->shapes, parameter);
        if (shape.kind == SHAPE_LINEAR)
            POOL_APPEND(backend->pool, types, count, LLVMTypeOf(parameter));
        if (shape.likely)
            POOL_APPEND(backend->pool, types, count, backend->i1);
        for (unsigned c = 0; !is_linear(shape) && c < component_count(LLVMTypeOf(parameter)); c++)
            POOL_APPEND(backend->pool, types, count,
                        stored_vector_type(widener, component_type(LLVMTypeOf(parameter), c)));
    }
    while (result_count < component_count(result)) {
        LLVMTypeRef vector = stored_vector_type(widener, component_type(result, result_count));
        POOL_APPEND(backend->pool, results, result_count, vector);
    }
    result = LLVMStructTypeInContext(backend->context, results, result_count, false);
    LLVMValueRef function = add_function(backend, pool_format(backend->pool, "wide.%s", value_name(scalar)),
                                         LLVMFunctionType(result, types, count, false));
    add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);

    unsigned next = 1;
    for (LLVMValueRef parameter = LLVMGetFirstParam(scalar); parameter; parameter = LLVMGetNextParam(parameter)) {
        struct shape shape = shape_of(widener->shapes, parameter);
        struct wide *wide = wide_of(widener, parameter);
        wide->first = shape.kind == SHAPE_LINEAR ? LLVMGetParam(function, next++) : NULL;
        wide->holds = shape.likely ? LLVMGetParam(function, next++) : NULL;
        for (unsigned c = 0; !is_linear(shape) && c < component_count(LLVMTypeOf(parameter)); c++)
            wide->vectors[c] = LLVMGetParam(function, next++);
    }
    return function;
}

void widen_subroutine_call(struct widener *widener, LLVMValueRef call, const struct call_form *form)
{
    struct backend *backend = widener->backend;
    LLVMValueRef *arguments = pool_allocate(backend->pool, LLVMCountParams(form->function), sizeof *arguments),
                 *next = arguments;
    *next++ = widener->mask.parts[0] ? widener->mask.parts[0] : LLVMConstAllOnes(mask_type(widener));
    for (unsigned i = 0; i < data_operand_count(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        struct shape shape = form->shapes->request.parameters[i];
        if (shape.kind == SHAPE_LINEAR)
            *next++ = first_of(widener, argument);
        if (shape.likely)
            *next++ = holds_of(widener, argument);
        for (unsigned c = 0; !is_linear(shape) && c < component_count(LLVMTypeOf(argument)); c++)
            *next++ =
                (component_type(LLVMTypeOf(argument), c) == backend->i1 ? mask_of : vector_of)(widener, argument, c, 0);
    }
    LLVMValueRef results = build_call(backend, form->function, arguments);
    for (unsigned c = 0; c < component_count(LLVMTypeOf(call)); c++)
        set_vector(widener, call, c, 0, LLVMBuildExtractValue(widener->builder, results, c, ""));
}
