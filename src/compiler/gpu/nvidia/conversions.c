/* PTX's `cvt` rounds a real, saturates it and makes an integer of it, all in one. */
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

struct conversion {
    const char *rounding; /* as PTX spells it */
    bool is_signed;
    LLVMTypeRef integer;
};

/* Returns what was rounded, if `reals` is the result of a rounding that `cvt` has. */
static LLVMValueRef absorb_rounding(LLVMValueRef reals, struct conversion *conversion)
{
    static const char *const roundings[][2] = {
        {"rint", "rni"}, {"roundeven", "rni"}, {"floor", "rmi"}, {"ceil", "rpi"}, {"trunc", "rzi"}};
    for (size_t i = 0; i < COUNT_OF(roundings); i++) {
        if (calls_intrinsic(reals, roundings[i][0])) {
            conversion->rounding = roundings[i][1];
            return LLVMGetOperand(reals, 0);
        }
    }
    return reals;
}

/* The instruction makes 0 of a NaN too, but only from a float to 32 bits or fewer. */
static LLVMValueRef convert(LLVMBuilderRef builder, LLVMValueRef real, const struct conversion *conversion)
{
    LLVMTypeRef source = LLVMTypeOf(real), integer = conversion->integer;
    bool from_float = has_kind(source, LLVMFloatTypeKind), to_long = bit_width(integer) == 64;
    LLVMTypeRef word = to_long ? integer : LLVMInt32TypeInContext(LLVMGetTypeContext(integer));
    LLVMTypeRef type = LLVMFunctionType(word, &source, 1, false);
    char *text = format_text("cvt.%s.%c%u.f%u $0, $1;", conversion->rounding, conversion->is_signed ? 's' : 'u',
                             bit_width(integer), bit_width(source));
    const char constraints[] = {'=', to_long ? 'l' : 'r', ',', from_float ? 'f' : 'd'};
    LLVMValueRef assembly = LLVMGetInlineAsm(type, text, strlen(text), constraints, sizeof constraints, false, false,
                                             LLVMInlineAsmDialectATT, false);
    free(text);
    LLVMValueRef result = LLVMBuildTrunc(builder, LLVMBuildCall2(builder, type, assembly, &real, 1, ""), integer, "");
    if (from_float && !to_long)
        return result;
    LLVMValueRef is_number = LLVMBuildFCmp(builder, LLVMRealORD, real, real, "");
    return LLVMBuildSelect(builder, is_number, result, LLVMConstNull(integer), "");
}

static void lower_conversion(LLVMValueRef call, LLVMBuilderRef builder, void *state)
{
    (void)state;
    bool is_signed = calls_intrinsic(call, "fptosi.sat");
    if (!is_signed && !calls_intrinsic(call, "fptoui.sat"))
        return;
    LLVMTypeRef type = LLVMTypeOf(call), lane = lane_type(type);
    struct conversion conversion = {"rzi", is_signed, lane};
    LLVMValueRef reals = absorb_rounding(LLVMGetOperand(call, 0), &conversion);
    unsigned width = bit_width(lane);
    if ((width != 8 && width != 16 && width != 32 && width != 64) || bit_width(lane_type(LLVMTypeOf(reals))) < 32)
        return;
    LLVMValueRef integers = type == lane ? convert(builder, reals, &conversion) : LLVMGetPoison(type);
    for (unsigned i = 0; type != lane && i < lane_count(type); i++) {
        LLVMValueRef index = constant_of(lane, i), real = LLVMBuildExtractElement(builder, reals, index, "");
        integers = LLVMBuildInsertElement(builder, integers, convert(builder, real, &conversion), index, "");
    }
    replace_instruction(call, integers);
}

void lower_conversions(LLVMModuleRef module)
{
    visit_instructions(module, lower_conversion, NULL);
}
