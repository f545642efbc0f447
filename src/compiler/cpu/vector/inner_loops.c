/* A kernel that was tuned for CPUs has long loops within each work-item, which LLVM's own vectorisers can widen. They
 * give up at a call, so each call of a built-in function's slow path, or of a primitive, is first given vector forms.
 */
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/regions/build.h"

#include <string.h>

#define FORMS_KEY "vector-function-abi-variant"

enum { MOST_ARGUMENTS = 4 };

static bool is_number(LLVMTypeRef type)
{
    return has_kind(type, LLVMFloatTypeKind) || has_kind(type, LLVMDoubleTypeKind) ||
           has_kind(type, LLVMIntegerTypeKind);
}

static bool can_have_vector_form(LLVMValueRef call)
{
    if (!LLVMIsACallInst(call) || !*callee_name(call) || LLVMIsAIntrinsicInst(call) || has_side_effects(call) ||
        !is_number(LLVMTypeOf(call)) || data_operand_count(call) > MOST_ARGUMENTS)
        return false;
    for (unsigned i = 0; i < data_operand_count(call); i++)
        if (!is_number(LLVMTypeOf(LLVMGetOperand(call, i))))
            return false;
    return true;
}

/* The mask is the last parameter, and is nearly always empty. */
static void build_lane_calls(struct backend *backend, LLVMValueRef function, LLVMValueRef callee, unsigned width)
{
    LLVMBuilderRef builder = backend->builder;
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMValueRef results = build_variable(backend, type), mask = LLVMGetLastParam(function), arguments[MOST_ARGUMENTS];
    LLVMBuildStore(builder, LLVMConstNull(type), results);
    LLVMBasicBlockRef lanes = add_block(backend, ""), done = add_block(backend, "");
    LLVMValueRef bits = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, mask, ""),
                                         LLVMIntTypeInContext(backend->context, width), "");
    bits = LLVMBuildZExt(builder, bits, backend->i64, "");
    build_likely_branch(backend, LLVMBuildIsNull(builder, bits, ""), done, lanes);
    build_in(backend, lanes);
    struct counted_loop loop = begin_loop(backend, constant_of(backend->i64, width));
    LLVMBasicBlockRef active = add_block(backend, ""), next = add_block(backend, "");
    LLVMBuildCondBr(builder, build_has_flag(backend, LLVMBuildLShr(builder, bits, loop.index, ""), 1), active, next);
    build_in(backend, active);
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        arguments[i] = LLVMBuildExtractElement(builder, LLVMGetParam(function, i), loop.index, "");
    LLVMValueRef result = build_call(backend, callee, arguments);
    LLVMBuildStore(builder, LLVMBuildInsertElement(builder, build_read(backend, results), result, loop.index, ""),
                   results);
    LLVMBuildBr(builder, next);
    build_in(backend, next);
    end_loop(backend, loop);
    LLVMBuildBr(builder, done);
    build_in(backend, done);
    LLVMBuildRet(builder, build_read(backend, results));
}

static const char *find_vector_form(struct backend *backend, LLVMValueRef call, unsigned width)
{
    const char *name = pool_format(backend->pool, "lanes.%u.%s", width, callee_name(call));
    if (LLVMGetNamedFunction(backend->module, name))
        return name;
    unsigned count = data_operand_count(call);
    LLVMTypeRef types[MOST_ARGUMENTS + 1];
    for (unsigned i = 0; i <= count; i++)
        types[i] = LLVMVectorType(i < count ? LLVMTypeOf(LLVMGetOperand(call, i)) : backend->i1, width);
    LLVMValueRef function =
        add_function(backend, name, LLVMFunctionType(LLVMVectorType(LLVMTypeOf(call), width), types, count + 1, false));
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    build_in(backend, LLVMAppendBasicBlockInContext(backend->context, function, ""));
    LLVMValueRef vectors[MOST_ARGUMENTS + 1];
    LLVMGetParams(function, vectors);
    if (called_primitive(call)->wide_form == WIDE_BY_NAME)
        LLVMBuildRet(backend->builder, build_named_vector_call(backend, call, vectors));
    else
        build_lane_calls(backend, function, LLVMGetCalledValue(call), width);
    return name;
}

/* The attribute names them as LLVM's vector function ABI does: masked, with a `v` for each vector parameter. */
static void offer_vector_forms(struct backend *backend, LLVMValueRef call)
{
    const char *forms = "";
    for (unsigned bits = 32; bits <= 64; bits *= 2) {
        unsigned width = backend->plan->vector_bits / bits;
        forms = pool_format(backend->pool, "%s%s_ZGV_LLVM_M%u%.*s_%s(%s)", forms, *forms ? "," : "", width,
                            (int)data_operand_count(call), "vvvv", callee_name(call),
                            find_vector_form(backend, call, width));
    }
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(backend->context, FORMS_KEY, strlen(FORMS_KEY), forms, strlen(forms)));
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("nobuiltin"));
}

static void withdraw_vector_forms(LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (call, function)
        if (LLVMIsACallInst(call))
            LLVMRemoveCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, FORMS_KEY, strlen(FORMS_KEY));
}

static void vectorize_function(struct backend *backend, LLVMValueRef function)
{
    bool loops = has_loops(function);
    FOR_EACH_IN_FUNCTION (call, function)
        if (loops && can_have_vector_form(call))
            offer_vector_forms(backend, call);
    optimize_function(backend, function,
                      "loop-mssa(loop-rotate,licm<allowspeculation>),loop(indvars)," COMBINE ",loop-vectorize," COMBINE
                      ",simplifycfg,slp-vectorizer");
    withdraw_vector_forms(function);
}

void vectorize_inner_loops(struct backend *backend, struct kernel_build *build)
{
    for (unsigned i = 0; build->vectorizes_inner_loops && i < build->region_count; i++)
        vectorize_function(backend, build->regions[i].function);
    for (unsigned i = 0; build->vectorizes_inner_loops && i < build->subroutine_count; i++)
        vectorize_function(backend, build->subroutines[i]);
}
