/* Kernels, the functions that were not inlined, and calls of those. */
#include "compiler/gpu/opencl_c/writer.h"

#include <string.h>

static LLVMTypeRef copied_type(LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef attribute = find_attribute(function, index + 1, "byval");
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

static unsigned stated_alignment(LLVMValueRef function, unsigned index)
{
    LLVMAttributeRef attribute = find_attribute(function, index + 1, "align");
    return attribute ? (unsigned)LLVMGetEnumAttributeValue(attribute) : 1;
}

/* The host gives the bytes of a struct, so one of the same size and alignment serves. */
static const char *declare_struct_argument(struct writer *writer, LLVMValueRef kernel, unsigned index, const char *name)
{
    LLVMTypeRef type = copied_type(kernel, index);
    const char *tag = TEXT("%s_%u", writer->piece->name, index);
    struct expression address = {TEXT("%s.m", name), unit_of(writer, type)};
    address.type.spaces = IN_PRIVATE;
    if (!LLVMABISizeOfType(LLVMGetModuleDataLayout(writer->module), type))
        refuse_text(writer, "an argument of no size", NULL);
    set_expression(writer, LLVMGetParam(kernel, index), address);
    use_text(writer, tag,
             TEXT("typedef struct { %s; } %s;\n", array_declaration(writer, "m", type, stated_alignment(kernel, index)),
                  tag));
    return TEXT("%s %s", tag, name);
}

/* A driver takes a buffer's alignment from the type that it points to, and places a local one by that. */
static struct c_type buffer_type(LLVMValueRef kernel, unsigned index, unsigned space)
{
    unsigned alignment = stated_alignment(kernel, index);
    alignment = space == IN_LOCAL && alignment < LOCAL_ALIGNMENT ? LOCAL_ALIGNMENT : alignment;
    alignment = alignment > 128 ? 128 : alignment;
    unsigned lane = alignment < 4 ? alignment : alignment == 128 ? 8 : 4;
    return (struct c_type){.number = {NUMBER_UNSIGNED, 8 * lane, alignment / lane}, .spaces = space};
}

/* A function changes its own copy of a struct. */
static struct expression copy_argument(struct writer *writer, LLVMValueRef function, unsigned index,
                                       struct expression given)
{
    LLVMTypeRef type = copied_type(function, index);
    unsigned alignment = stated_alignment(function, index);
    struct expression copy = {TEXT("c%u", index), unit_of(writer, type)};
    copy.type.spaces = IN_PRIVATE;
    anycl__buffer_printf(&writer->function->variables, "%s;\n", array_declaration(writer, copy.text, type, alignment));
    write_block_copy(writer, copy, given, LLVMABISizeOfType(LLVMGetModuleDataLayout(writer->module), type), alignment);
    return copy;
}

static const char *declare_parameter(struct writer *writer, LLVMValueRef function, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(function, index);
    struct expression given = {TEXT("a%u", index), c_type_of(writer, parameter)};
    if (is_kernel(function) && copied_type(function, index))
        return declare_struct_argument(writer, function, index, given.text);
    if (is_kernel(function) && given.type.spaces)
        given.type = buffer_type(function, index, given.type.spaces);
    set_expression(writer, parameter,
                   copied_type(function, index) ? copy_argument(writer, function, index, given) : given);
    bool is_restricted =
        given.type.spaces && !is_tagged(given.type.spaces) && find_attribute(function, index + 1, "noalias");
    return TEXT("%s %s%s", type_name(writer, given.type), is_restricted ? "restrict " : "", given.text);
}

/* Only a kernel may declare local memory, so a function takes what it uses as further parameters. */
static const char *list_local_variables(struct writer *writer, const struct piece *function, const char *list,
                                        bool with_types)
{
    for (size_t i = 0; i < function->use_count; i++) {
        const struct piece *used = function->uses[i];
        if (used->is_local)
            list = TEXT("%s%s%s%s", list, *list ? ", " : "", with_types ? type_name(writer, used->value.type) : "",
                        used->name);
    }
    return list;
}

static void write_function(struct writer *writer, LLVMValueRef function)
{
    struct piece *piece = writer->piece;
    struct function_state *caller = writer->function, state = {.expressions = {.pool = &writer->pool}};
    writer->function = &state;
    const char *parameters = "";
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        parameters = TEXT("%s%s%s", parameters, i ? ", " : "", declare_parameter(writer, function, i));
    write_body(writer, function);

    bool is_void = has_kind(LLVMGetReturnType(LLVMGlobalGetValueType(function)), LLVMVoidTypeKind);
    if (!is_kernel(function))
        parameters = list_local_variables(writer, piece, parameters, true);
    anycl__buffer_printf(&piece->text, "%s %s %s(%s)\n{\n", is_kernel(function) ? "kernel" : "static",
                         is_void ? "void" : type_name(writer, c_type_of(writer, function)),
                         is_kernel(function) ? value_name(function) : piece->name, *parameters ? parameters : "void");
    for (size_t i = 0; is_kernel(function) && i < piece->use_count; i++)
        if (piece->uses[i]->is_local)
            anycl__buffer_append_text(&piece->text, buffer_contents(&piece->uses[i]->text));
    anycl__buffer_printf(&piece->text, "%s%s}\n", buffer_contents(&state.variables),
                         buffer_contents(&state.statements));
    anycl__buffer_free(&state.variables);
    anycl__buffer_free(&state.statements);
    writer->function = caller;
}

/* The runtime answers queries from the bundle, so only what bears on the code is kept. */
struct piece *write_kernel(struct writer *writer, LLVMValueRef kernel, const struct bundle_kernel *signature)
{
    struct piece *piece = use_global(writer, kernel, write_function);
    struct buffer text = {0};
    for (const char *word = signature->attributes; *word; word += *word == ' ') {
        int length = (int)strcspn(word, " ");
        if (starts_with(word, "reqd_work_group_size") || starts_with(word, "work_group_size_hint"))
            anycl__buffer_printf(&text, "__attribute__((%.*s))\n", length, word);
        word += length;
    }
    anycl__buffer_append_text(&text, buffer_contents(&piece->text));
    anycl__buffer_free(&piece->text);
    piece->text = text;
    return piece;
}

struct expression write_own_call(struct writer *writer, LLVMValueRef call, LLVMValueRef callee)
{
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee) || is_kernel(callee) ||
        LLVMIsFunctionVarArg(LLVMGlobalGetValueType(callee)))
        return refuse_text(writer, "a call that does not match its function", NULL);
    const struct piece *function = use_global(writer, callee, write_function);
    const char *arguments = "";
    for (unsigned i = 0; i < LLVMCountParams(callee); i++)
        arguments = TEXT("%s%s%s", arguments, i ? ", " : "",
                         operand_as(writer, call, i, c_type_of(writer, LLVMGetParam(callee, i))));
    struct expression result = {
        .text = TEXT("%s(%s)", function->name, list_local_variables(writer, function, arguments, false))};
    if (!has_kind(LLVMTypeOf(call), LLVMVoidTypeKind))
        result.type = c_type_of(writer, callee);
    return result;
}
