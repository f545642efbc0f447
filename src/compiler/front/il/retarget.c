/* From spir64 to the neutral triple. Both lay data out alike and pass vectors directly, but they number address spaces
 * differently. LLVM cannot change the type of a value, so that is done on the module's text. */
#include "compiler/front/il/il.h"

#include "compiler/editing/editing.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/IRReader.h>
#include <stdlib.h>
#include <string.h>

#define SPACE_WORD " addrspace("
#define CAST_WORD " addrspacecast "

enum { SPIR_CONSTANT = 2, SPIR_GENERIC = 4 };

static bool is_called(LLVMValueRef function)
{
    FOR_EACH_USE (use, function)
        if (LLVMIsACallInst(LLVMGetUser(use)))
            return true;
    return false;
}

static void copy_parameter_attributes(LLVMValueRef from, LLVMValueRef kernel, LLVMValueRef call)
{
    for (unsigned index = 1; index <= LLVMCountParams(from); index++) {
        unsigned count = LLVMGetAttributeCountAtIndex(from, index);
        LLVMAttributeRef *attributes = allocate(count, sizeof *attributes);
        LLVMGetAttributesAtIndex(from, index, attributes);
        for (unsigned i = 0; i < count; i++) {
            LLVMAddAttributeAtIndex(kernel, index, attributes[i]);
            LLVMAddCallSiteAttribute(call, index, attributes[i]);
        }
        free(attributes);
    }
}

static void move_metadata(LLVMValueRef from, LLVMValueRef to)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    LLVMGlobalClearMetadata(from);
}

/* LLVM lets nothing call a kernel, so one that is called becomes a function, and a new kernel calls that. */
static void separate_body(LLVMModuleRef module, LLVMValueRef body)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    char *name = copy_text(value_name(body));
    LLVMSetValueName2(body, "kernel.body", strlen("kernel.body"));
    LLVMSetFunctionCallConv(body, LLVMCCallConv);
    LLVMSetLinkage(body, LLVMInternalLinkage);
    LLVMValueRef kernel = LLVMAddFunction(module, name, LLVMGlobalGetValueType(body));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    move_metadata(body, kernel);

    LLVMValueRef *parameters = allocate(LLVMCountParams(kernel), sizeof *parameters);
    LLVMGetParams(kernel, parameters);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, kernel, ""));
    copy_parameter_attributes(
        body, kernel,
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(body), body, parameters, LLVMCountParams(body), ""));
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    free(parameters);
    free(name);
}

/* Unoptimised modules ask for nothing to be inlined or optimised, which is only a hint. */
static void adapt_call(LLVMValueRef instruction, LLVMBuilderRef builder, void *state)
{
    (void)builder, (void)state;
    if (!LLVMIsACallInst(instruction))
        return;
    LLVMSetInstructionCallConv(instruction, LLVMCCallConv);
    LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex, attribute_kind("optnone"));
    LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
}

/* As in clang's output, any function may hold a barrier until LLVM finds that it does not. */
static void adapt_function(LLVMValueRef function, uint32_t option_flags)
{
    if (LLVMGetIntrinsicID(function))
        return;
    LLVMSetFunctionCallConv(function, is_kernel(function) ? LLVMPTXKernelCallConv : LLVMCCallConv);
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("optnone"));
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(LLVMGetValueContext(function), attribute_kind("convergent"), 0));
    if (is_kernel(function) && option_flags & OPTION_UNIFORM_WORK_GROUP_SIZE)
        set_text_attribute(function, "uniform-work-group-size", "true");
}

static bool set_target(LLVMModuleRef module, struct buffer *log)
{
    LLVMTargetMachineRef machine = create_target_machine(front_cpu_target.triple, "", "", LLVMCodeGenLevelNone, log);
    if (!machine)
        return false;
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, front_cpu_target.triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMDisposeTargetMachine(machine);
    return true;
}

/* The spaces above these are Intel's kinds of global memory. */
unsigned neutral_space(unsigned space)
{
    if (space == SPIR_GENERIC)
        return SPACE_GENERIC;
    return space == SPIR_CONSTANT ? SPACE_CONSTANT : space <= SPACE_LOCAL ? space : SPACE_GLOBAL;
}

/* `text` follows a `ptr`, or the name of a variable. */
static unsigned read_space(const char *text)
{
    return neutral_space(starts_with(text, SPACE_WORD) ? (unsigned)strtoul(text + strlen(SPACE_WORD), NULL, 10) : 0);
}

static unsigned space_of_next_pointer(const char *text)
{
    return read_space(strstr(text, "ptr") + strlen("ptr"));
}

/* LLVM writes no quotation mark inside a string. */
static const char *after_character_or_string(const char *text)
{
    return *text == '"' ? strchr(text + 1, '"') + 1 : text + 1;
}

/* Private and generic pointers come to share a space. `text` is "TYPE VALUE to TYPE", perhaps in brackets. */
static bool cast_changes_space(const char *text)
{
    text += *text == '(';
    const char *end = text;
    for (int depth = 0; depth > 0 || !starts_with(end, " to "); end = after_character_or_string(end))
        depth += (*end == '(') - (*end == ')');
    return space_of_next_pointer(text) != space_of_next_pointer(end);
}

static void renumber_spaces(const char *text, struct buffer *output)
{
    while (*text) {
        const char *next = after_character_or_string(text);
        if (starts_with(text, SPACE_WORD)) {
            anycl__buffer_printf(output, SPACE_WORD "%u)", read_space(text));
            next = strchr(text, ')') + 1;
        } else if (starts_with(text, CAST_WORD) && !cast_changes_space(text + strlen(CAST_WORD))) {
            anycl__buffer_append_text(output, " bitcast ");
            next = text + strlen(CAST_WORD);
        } else {
            next += strcspn(next, " \"");
            anycl__buffer_append(output, text, (size_t)(next - text));
        }
        text = next;
    }
}

static LLVMModuleRef parse_module(LLVMContextRef context, const struct buffer *text, struct buffer *log)
{
    LLVMMemoryBufferRef input = LLVMCreateMemoryBufferWithMemoryRange(buffer_contents(text), text->size, "", true);
    LLVMModuleRef module = NULL;
    char *problem = NULL;
    if (LLVMParseIRInContext2(context, input, &module, &problem))
        anycl__buffer_append_text(log, problem);
    LLVMDisposeMessage(problem);
    LLVMDisposeMemoryBuffer(input);
    return module;
}

LLVMModuleRef make_neutral(LLVMModuleRef module, uint32_t option_flags, struct buffer *log)
{
    LLVMStripModuleDebugInfo(module);
    LLVMSetModuleIdentifier(module, "", 0);
    LLVMSetSourceFileName(module, "", 0);
    FOR_EACH_FUNCTION (function, module)
        if (is_kernel(function) && is_called(function))
            separate_body(module, function);
    FOR_EACH_FUNCTION (function, module)
        adapt_function(function, option_flags);
    visit_instructions(module, adapt_call, NULL);
    if (!set_target(module, log))
        return NULL;

    char *text = LLVMPrintModuleToString(module);
    struct buffer renumbered = {0};
    renumber_spaces(text, &renumbered);
    LLVMDisposeMessage(text);
    LLVMModuleRef neutral = parse_module(LLVMGetModuleContext(module), &renumbered, log);
    anycl__buffer_free(&renumbered);
    return neutral;
}
