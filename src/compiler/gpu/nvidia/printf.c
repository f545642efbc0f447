/* printf on NVIDIA's driver is vprintf(format, arguments). The arguments lie as the members of a struct would, vectors
 * included, and strings are expected in global memory. */
#include "compiler/gpu/nvidia/nvidia.h"
#include "compiler/support/memory.h"

#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

enum { COPIED_STRING_SIZE = 256 };

static LLVMValueRef allocate_at_entry(LLVMValueRef call, LLVMTypeRef type, LLVMBuilderRef builder)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(call));
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef memory = LLVMBuildAlloca(builder, type, "");
    LLVMPositionBuilderBefore(builder, call);
    return memory;
}

/* NULL unless the format is a literal. */
static const char *format_of(LLVMValueRef call)
{
    LLVMValueRef format = LLVMIsAGlobalVariable(underlying_object(LLVMGetOperand(call, 0)));
    LLVMValueRef text = format ? LLVMIsAConstantDataArray(LLVMGetInitializer(format)) : NULL;
    size_t size = 0;
    const char *letters = text && LLVMIsConstantString(text) ? LLVMGetAsString(text, &size) : NULL;
    return size > 0 && letters[size - 1] == '\0' ? letters : NULL;
}

static bool prints_addresses(LLVMValueRef call)
{
    return format_of(call) && strstr(format_of(call), "%p");
}

static LLVMValueRef add_format(LLVMValueRef call, const struct buffer *format)
{
    LLVMValueRef text =
        LLVMConstStringInContext2(LLVMGetValueContext(call), buffer_contents(format), format->size, false);
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetCalledValue(call));
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(text), "format", SPACE_CONSTANT);
    LLVMSetInitializer(variable, text);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetLinkage(variable, LLVMInternalLinkage);
    return variable;
}

/* Copies the text before the next conversion, and returns that or the end. */
static const char *copy_plain_text(const char *at, struct buffer *format)
{
    const char *start = at;
    while (*at && (*at != '%' || at[1] == '%'))
        at += *at == '%' ? 2 : 1;
    anycl__buffer_append(format, start, (size_t)(at - start));
    return at;
}

/* A lane as C would pass it for that conversion. */
static LLVMValueRef promote(LLVMValueRef lane, char conversion, LLVMBuilderRef builder)
{
    LLVMContextRef context = LLVMGetValueContext(lane);
    if (!has_kind(LLVMTypeOf(lane), LLVMIntegerTypeKind))
        return LLVMBuildFPCast(builder, lane, LLVMDoubleTypeInContext(context), "");
    bool is_signed = conversion == 'd' || conversion == 'i';
    return LLVMBuildIntCast2(builder, lane, LLVMInt64TypeInContext(context), is_signed, "");
}

/* The driver misreads vectors of halves, and others beside scalars. So "%.1v2hf" becomes "%.1f,%.1f". */
static void spell_out_vectors(LLVMValueRef call, LLVMBuilderRef builder, void *state)
{
    (void)state;
    if (strcmp(callee_name(call), "printf") != 0 || !format_of(call))
        return;
    struct buffer format = {0};
    LLVMValueRef *values = NULL;
    size_t count = 0;
    APPEND(values, count, LLVMGetOperand(call, 0));
    const char *at = format_of(call);
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef value = LLVMGetOperand(call, i);
        at = copy_plain_text(at, &format);
        size_t length = *at ? 1 + strspn(at + 1, "-+ #.0123456789vhl") : 0;
        bool is_spelt = at[length] && has_kind(LLVMTypeOf(value), LLVMVectorTypeKind) && memchr(at, 'v', length);
        for (unsigned lane = 0; is_spelt && lane < component_count(LLVMTypeOf(value)); lane++) {
            LLVMValueRef part = LLVMBuildExtractElement(builder, value, constant_of(LLVMTypeOf(call), lane), "");
            APPEND(values, count, promote(part, at[length], builder));
            anycl__buffer_printf(&format, "%s%.*s%s%c", lane ? "," : "", (int)strcspn(at, "v"), at,
                                 has_kind(LLVMTypeOf(part), LLVMIntegerTypeKind) ? "ll" : "", at[length]);
        }
        length += at[length] != '\0';
        if (!is_spelt) {
            APPEND(values, count, value);
            anycl__buffer_append(&format, at, length);
        }
        at += length;
    }
    anycl__buffer_append_text(&format, at);
    if (count > LLVMGetNumArgOperands(call)) {
        values[0] = add_format(call, &format);
        replace_instruction(call, LLVMBuildCall2(builder, LLVMGetCalledFunctionType(call), LLVMGetCalledValue(call),
                                                 values, count, ""));
    }
    free(values);
    anycl__buffer_free(&format);
}

/* PTX has no generic pointer to constant memory in a program that takes such memory as an argument. So a string whose
 * place is not known is printed from a private copy. */
static LLVMValueRef reach_constant_memory(LLVMValueRef call, LLVMValueRef pointer, LLVMBuilderRef builder)
{
    LLVMContextRef context = LLVMGetValueContext(call);
    LLVMValueRef copy = point_to_global_copy(pointer, builder);
    LLVMPositionBuilderBefore(builder, call);
    if (copy)
        return copy;
    if (prints_addresses(call))
        return LLVMBuildPtrToInt(builder, pointer, LLVMInt64TypeInContext(context), "");
    copy = allocate_at_entry(call, LLVMArrayType2(LLVMInt8TypeInContext(context), COPIED_STRING_SIZE), builder);
    LLVMValueRef size = LLVMConstInt(LLVMTypeOf(call), COPIED_STRING_SIZE, false);
    call_by_name(builder, "__anycl_copy_string", LLVMVoidTypeInContext(context), (LLVMValueRef[]){copy, pointer, size},
                 3);
    return copy;
}

static LLVMValueRef prepare_argument(LLVMValueRef call, unsigned index, LLVMBuilderRef builder)
{
    LLVMValueRef value = LLVMGetOperand(call, index);
    if (!has_kind(LLVMTypeOf(value), LLVMPointerTypeKind))
        return value;
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == SPACE_CONSTANT)
        value = reach_constant_memory(call, value, builder);
    LLVMTypeRef generic = LLVMPointerTypeInContext(LLVMGetValueContext(value), SPACE_GENERIC);
    return LLVMIsAPtrToIntInst(value) ? LLVMBuildIntToPtr(builder, value, generic, "")
                                      : LLVMBuildPointerCast(builder, value, generic, "");
}

/* Stores the arguments that follow the format, and returns where. */
static LLVMValueRef pack_arguments(LLVMValueRef call, LLVMBuilderRef builder)
{
    unsigned count = LLVMGetNumArgOperands(call) - 1;
    LLVMValueRef *values = allocate(count, sizeof *values);
    LLVMTypeRef *types = allocate(count, sizeof *types);
    for (unsigned i = 0; i < count; i++) {
        values[i] = prepare_argument(call, i + 1, builder);
        types[i] = LLVMTypeOf(values[i]);
    }
    LLVMTypeRef type = LLVMStructTypeInContext(LLVMGetTypeContext(LLVMTypeOf(call)), types, count, false);
    LLVMValueRef memory = allocate_at_entry(call, type, builder);
    for (unsigned i = 0; i < count; i++)
        LLVMBuildStore(builder, values[i], LLVMBuildStructGEP2(builder, type, memory, i, ""));
    free(values);
    free(types);
    return memory;
}

static void lower_call(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)state;
    if (strcmp(callee_name(instruction), "printf") != 0)
        return;
    LLVMValueRef arguments[2] = {prepare_argument(instruction, 0, builder)};
    bool has_arguments = LLVMGetNumArgOperands(instruction) > 1;
    arguments[1] = has_arguments ? pack_arguments(instruction, builder) : LLVMConstNull(LLVMTypeOf(arguments[0]));
    /* Success is 0 in OpenCL C, but a count for vprintf. */
    LLVMValueRef count = call_by_name(builder, "vprintf", LLVMTypeOf(instruction), arguments, 2);
    replace_instruction(instruction, LLVMBuildAShr(builder, count, LLVMConstInt(LLVMTypeOf(count), 31, false), ""));
}

void lower_ptx_printf(LLVMModuleRef module)
{
    if (!LLVMGetNamedFunction(module, "printf"))
        return;
    visit_instructions(module, spell_out_vectors, NULL);
    visit_instructions(module, lower_call, NULL);
}
