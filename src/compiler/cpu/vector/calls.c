/* A wide subroutine takes the mask, and then each argument in the forms that its shape has: the first lane of a linear
 * one, the vectors of a varying one, and for one that is likely linear both, and whether it is. */
#include "compiler/cpu/vector/calls.h"

#include "compiler/cpu/lower/lower.h"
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

static bool is_real(LLVMValueRef value)
{
    return has_kind(component_type(LLVMTypeOf(value), 0), LLVMFloatTypeKind);
}

/* So that a program needs few forms of a shared subroutine, they ignore what is known of its data, and take a
 * linear value for a likely one. */
static struct shape shared_shape(LLVMValueRef argument, struct shape shape)
{
    shape.unwrapped = false;
    shape.likely |= shape.stride != 0;
    return is_real(argument) ? (struct shape){.kind = SHAPE_VARYING} : shape;
}

struct call_form *find_call_form(struct backend *backend, const struct shapes *shapes, LLVMValueRef instruction,
                                 unsigned width)
{
    LLVMValueRef callee = called_shared(instruction) ? called_shared(instruction) : called_subroutine(instruction);
    if (!callee || shape_of(shapes, instruction).kind != SHAPE_VARYING)
        return NULL;
    struct subroutine *subroutine = find_subroutine(backend, callee);
    if (!subroutine->cfg)
        return NULL;
    unsigned count = data_operand_count(instruction), other_count = 0;
    struct shape *parameters = pool_allocate(backend->pool, count, sizeof *parameters);
    bool shares = called_shared(instruction);
    for (unsigned i = 0; i < count; i++) {
        struct shape shape = shape_of(shapes, LLVMGetOperand(instruction, i));
        shape = shares ? shared_shape(LLVMGetOperand(instruction, i), shape) : shape;
        parameters[i] = shape.kind == SHAPE_LINEAR ? shape : (struct shape){.kind = SHAPE_VARYING};
        parameters[i].guard = GUARD_NONE;
    }
    struct call_form *form = find_form(subroutine, parameters, width, &other_count);
    for (unsigned i = ITEM_ARGUMENTS; !form && !shares && other_count >= MOST_SPECIAL_FORMS && i < count; i++)
        if (!has_kind(LLVMTypeOf(LLVMGetOperand(instruction, i)), LLVMPointerTypeKind))
            parameters[i] = (struct shape){.kind = SHAPE_VARYING};
    form = form ? form : find_form(subroutine, parameters, width, &other_count);
    if (form)
        return form;
    struct shape_request request = {parameters, width, SPECULATE_LIKELY,
                                    .without_guards = shapes->request.without_guards};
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

static LLVMValueRef first_of_part(struct widener *widener, LLVMValueRef value, int64_t stride, unsigned part)
{
    LLVMValueRef first = first_of(widener, value);
    int64_t distance = stride * widener->width * part;
    if (distance == 0)
        return first;
    return has_kind(LLVMTypeOf(first), LLVMPointerTypeKind)
               ? build_constant_offset(widener->backend, first, distance)
               : LLVMBuildAdd(widener->builder, first, constant_of(LLVMTypeOf(first), distance), "");
}

static LLVMValueRef *list_arguments(struct widener *widener, LLVMValueRef call, const struct call_form *form,
                                    unsigned part)
{
    struct backend *backend = widener->backend;
    LLVMValueRef *arguments = pool_allocate(backend->pool, LLVMCountParams(form->function), sizeof *arguments),
                 *next = arguments;
    *next++ = widener->mask.parts[part] ? widener->mask.parts[part] : LLVMConstAllOnes(mask_type(widener));
    for (unsigned i = 0; i < data_operand_count(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        struct shape shape = form->shapes->request.parameters[i];
        if (shape.kind == SHAPE_LINEAR)
            *next++ = first_of_part(widener, argument, shape.stride, part);
        if (shape.likely)
            *next++ = holds_of(widener, argument);
        for (unsigned c = 0; !is_linear(shape) && c < component_count(LLVMTypeOf(argument)); c++)
            *next++ = (component_type(LLVMTypeOf(argument), c) == backend->i1 ? mask_of : vector_of)(widener, argument,
                                                                                                     c, part);
    }
    return arguments;
}

/* One of several parts may have no active lane. */
static LLVMValueRef build_call_if_active(struct widener *widener, LLVMValueRef callee, LLVMValueRef *arguments)
{
    struct backend *backend = widener->backend;
    LLVMBuilderRef builder = widener->builder;
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(builder);
    LLVMValueRef lanes = LLVMBuildBitCast(builder, mask_to_condition(widener, arguments[0]),
                                          LLVMIntTypeInContext(backend->context, widener->width), "");
    LLVMBasicBlockRef from[] = {add_block(backend, ""), LLVMGetInsertBlock(builder)}, after = add_block(backend, "");
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, lanes, ""), from[0], after);
    build_in(backend, from[0]);
    LLVMSetCurrentDebugLocation2(builder, location);
    LLVMValueRef results = build_call(backend, callee, arguments);
    LLVMBuildBr(builder, after);
    LLVMPositionBuilderAtEnd(builder, after);
    LLVMValueRef phi = LLVMBuildPhi(builder, LLVMTypeOf(results), "");
    LLVMAddIncoming(phi, (LLVMValueRef[]){results, LLVMConstNull(LLVMTypeOf(results))}, from, COUNT_OF(from));
    return phi;
}

void widen_subroutine_call(struct widener *widener, LLVMValueRef call, const struct call_form *form)
{
    FOR_EACH_PART (part, widener) {
        LLVMValueRef *arguments = list_arguments(widener, call, form, part);
        LLVMValueRef results = widener->parts > 1 && widener->mask.parts[part]
                                   ? build_call_if_active(widener, form->function, arguments)
                                   : build_call(widener->backend, form->function, arguments);
        for (unsigned c = 0; c < component_count(LLVMTypeOf(call)); c++)
            set_vector(widener, call, c, part, LLVMBuildExtractValue(widener->builder, results, c, ""));
    }
}
