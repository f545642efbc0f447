/* Finds the built-in that a call's mangled name, or an intrinsic of LLVM's, stands for. */
#include "compiler/gpu/spirv/builtins.h"

#include "compiler/support/memory.h"

#include <string.h>

enum { MAX_NAME_SIZE = 64 };

/* Intrinsics that OpenCL has under another name. Others, such as llvm.sqrt, are looked up under their own. */
static const struct {
    const char *intrinsic, *name;
    enum number_kind kind;
    unsigned argument_count;
} renamed_intrinsics[] = {
    {"fmuladd", "mad", NUMBER_FLOAT, 3},     {"minnum", "fmin", NUMBER_FLOAT, 2},
    {"maxnum", "fmax", NUMBER_FLOAT, 2},     {"nearbyint", "rint", NUMBER_FLOAT, 1},
    {"roundeven", "rint", NUMBER_FLOAT, 1},  {"abs", "abs", NUMBER_SIGNED, 1},
    {"smin", "min", NUMBER_SIGNED, 2},       {"smax", "max", NUMBER_SIGNED, 2},
    {"umin", "min", NUMBER_UNSIGNED, 2},     {"umax", "max", NUMBER_UNSIGNED, 2},
    {"ctlz", "clz", NUMBER_SIGNED, 1},       {"cttz", "ctz", NUMBER_SIGNED, 1},
    {"ctpop", "popcount", NUMBER_SIGNED, 1},
};

/* Hints to LLVM's optimiser. */
static const char *const ignored_intrinsics[] = {"llvm.lifetime.", "llvm.assume", "llvm.invariant.",
                                                 "llvm.experimental.noalias.scope.decl"};

LLVMValueRef argument(const struct builtin_call *call, unsigned index)
{
    if (index < call->argument_count)
        return LLVMGetOperand(call->instruction, index);
    refuse(call->writer, "a call with too few arguments of", callee_name(call->instruction));
    return LLVMConstNull(LLVMPointerTypeInContext(LLVMGetValueContext(call->instruction), SPIRV_PRIVATE));
}

spirv_id argument_id(const struct builtin_call *call, unsigned index)
{
    return value_id(call->writer, argument(call, index));
}

LLVMValueRef specific_pointer(const struct builtin_call *call, unsigned index)
{
    LLVMValueRef pointer = argument(call, index);
    bool is_cast = LLVMIsAAddrSpaceCastInst(pointer) ||
                   (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast);
    return is_cast && space_of(pointer) == SPIRV_GENERIC ? LLVMGetOperand(pointer, 0) : pointer;
}

spirv_id pointer_argument(const struct builtin_call *call, unsigned index, spirv_id pointee)
{
    return pointer_to(call->writer, specific_pointer(call, index), pointee);
}

uint64_t constant_argument(const struct builtin_call *call, unsigned index, uint64_t otherwise)
{
    bool is_known = index < call->argument_count && LLVMIsAConstantInt(argument(call, index));
    return is_known ? LLVMConstIntGetZExtValue(argument(call, index)) : otherwise;
}

spirv_id truth_value(const struct builtin_call *call, spirv_id condition)
{
    LLVMTypeRef type = LLVMTypeOf(call->instruction);
    if (call->type == integer_type(call->writer, 1))
        return condition;
    return compute(call->writer, SpvOpSelect, call->type,
                   WORDS(condition, integer_constant(call->writer, type, lane_count(type) == 1 ? 1 : -1),
                         integer_constant(call->writer, type, 0)));
}

SpvFPRoundingMode named_rounding(const char *suffix)
{
    static const char *const names[] = {[SpvFPRoundingModeRTE] = "_rte",
                                        [SpvFPRoundingModeRTZ] = "_rtz",
                                        [SpvFPRoundingModeRTP] = "_rtp",
                                        [SpvFPRoundingModeRTN] = "_rtn"};
    for (size_t mode = 0; mode < COUNT_OF(names); mode++)
        if (strstr(suffix, names[mode]))
            return mode;
    return SpvFPRoundingModeMax;
}

/* Both of these return the plain name. */
static struct bytes read_builtin_name(const char *symbol, struct builtin_call *call)
{
    struct mangled_name name = read_mangled_name(symbol);
    call->first = name.types[0];
    return name.plain;
}

static struct bytes read_intrinsic_name(const char *symbol, struct builtin_call *call)
{
    const char *name = symbol + strlen("llvm.");
    size_t length = strcspn(name, ".");
    for (size_t i = 0; i < COUNT_OF(renamed_intrinsics); i++) {
        if (strlen(renamed_intrinsics[i].intrinsic) == length && starts_with(name, renamed_intrinsics[i].intrinsic)) {
            call->first.kind = renamed_intrinsics[i].kind;
            call->argument_count = renamed_intrinsics[i].argument_count;
            return (struct bytes){renamed_intrinsics[i].name, strlen(renamed_intrinsics[i].name)};
        }
    }
    return (struct bytes){name, length};
}

static const struct builtin *find_builtin(const char *name)
{
    static const struct builtin *const tables[] = {group_builtins,  math_builtins,  memory_builtins,
                                                   atomic_builtins, image_builtins, sub_group_builtins};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const struct builtin *builtin = tables[i]; builtin->name; builtin++) {
            size_t length = strcspn(builtin->name, "*");
            if (strncmp(name, builtin->name, length) == 0 && (builtin->name[length] == '*' || name[length] == '\0'))
                return builtin;
        }
    }
    return NULL;
}

spirv_id write_builtin_call(struct writer *writer, LLVMValueRef instruction)
{
    const char *symbol = callee_name(instruction);
    for (size_t i = 0; i < COUNT_OF(ignored_intrinsics); i++)
        if (starts_with(symbol, ignored_intrinsics[i]))
            return 0;

    struct builtin_call call = {writer, instruction, LLVMGetNumArgOperands(instruction),
                                .type = type_id_of(writer, instruction)};
    struct bytes plain = starts_with(symbol, "_Z")      ? read_builtin_name(symbol, &call)
                         : starts_with(symbol, "llvm.") ? read_intrinsic_name(symbol, &call)
                                                        : (struct bytes){symbol, strlen(symbol)};
    char name[MAX_NAME_SIZE] = "";
    memcpy(name, plain.data, plain.size < sizeof name ? plain.size : sizeof name - 1);
    const struct builtin *builtin = find_builtin(name);
    if (!builtin)
        return refuse(writer, "a call of", symbol);
    call.suffix = name + strcspn(builtin->name, "*");
    call.code = builtin->codes[call.first.kind] ? builtin->codes[call.first.kind] : builtin->codes[0];
    return builtin->write(&call);
}
