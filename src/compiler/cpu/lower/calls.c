/* Deals with the calls that inlining has left: printf, hints, and those that no CPU image can make. */
#include "compiler/cpu/lower/item.h"
#include "compiler/cpu/lower/lower.h"

static void check_call(struct backend *backend, const struct item *item, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(callee))
        backend_error(backend, "kernel '%s' uses inline assembly, which cannot run on every CPU", item->name);
    else if (!LLVMIsAFunction(callee))
        backend_error(backend, "kernel '%s' calls a function through a pointer", item->name);
    else if (LLVMIsDeclaration(callee) && !LLVMGetIntrinsicID(callee) && primitive_of(call) != PRIMITIVE_BARRIER &&
             called_primitive(call)->wide_form != WIDE_BY_NAME && !is_sub_group_call(call) &&
             primitive_of(call) != PRIMITIVE_PARAMETER)
        backend_error(backend, "kernel '%s' calls '%s', which is not defined", item->name, value_name(callee));
    else if (find_attribute(callee, LLVMAttributeFunctionIndex, "alwaysinline"))
        backend_error(backend, "kernel '%s' calls '%s' recursively, and neither a loop nor constants can replace that",
                      item->name, value_name(callee));
}

void lower_calls(struct backend *backend, struct item *item)
{
    FOR_EACH_IN_FUNCTION (call, item->function) {
        if (primitive_of(call) == PRIMITIVE_PRINTF) {
            lower_printf(backend, call, LLVMGetParam(item->function, ITEM_LAUNCH));
            item->prints = true;
        } else if (called_primitive(call)->effects == EFFECTS_HINT) {
            LLVMInstructionEraseFromParent(call);
        } else if (LLVMIsACallInst(call) && !backend->failed) {
            check_call(backend, item, call);
            item->has_barriers |= primitive_of(call) == PRIMITIVE_BARRIER;
        }
    }
}
