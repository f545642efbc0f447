/* Finds a function's row. */
#include "compiler/analysis/primitives.h"

#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"

#include <string.h>

static const struct primitive primitives[] = {
    {NO_PRIMITIVE, "", RULE_OPERANDS, EFFECTS_UNKNOWN, WIDE_NONE},
#define PRIMITIVE(id, name, shape, effects, wide) {PRIMITIVE_##id, name, RULE_##shape, EFFECTS_##effects, WIDE_##wide},
#include "compiler/analysis/primitives.def"
#undef PRIMITIVE
};

static const struct primitive *find_intrinsic(unsigned intrinsic)
{
    static unsigned numbers[COUNT_OF(primitives)];
    static bool has_numbers;
    for (size_t i = 1; !has_numbers && i < COUNT_OF(primitives); i++)
        numbers[i] = LLVMLookupIntrinsicID(primitives[i].name, strlen(primitives[i].name));
    has_numbers = true;
    for (size_t i = 1; i < COUNT_OF(primitives); i++)
        if (numbers[i] == intrinsic)
            return &primitives[i];
    return primitives;
}

const struct primitive *find_primitive(LLVMValueRef function)
{
    if (!LLVMIsAFunction(function) || !LLVMIsDeclaration(function))
        return primitives;
    if (LLVMGetIntrinsicID(function))
        return find_intrinsic(LLVMGetIntrinsicID(function));
    const char *name = value_name(function);
    size_t length = strcspn(name, ".");
    for (size_t i = 1; i < COUNT_OF(primitives); i++)
        if (strncmp(name, primitives[i].name, length) == 0 && !primitives[i].name[length])
            return &primitives[i];
    return primitives;
}

const struct primitive *called_primitive(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? find_primitive(LLVMGetCalledValue(value)) : primitives;
}
