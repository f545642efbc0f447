/* Functions, their blocks, and the entry points of the kernels. */
#include "compiler/gpu/spirv/writer.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

/* A phi is written before some of its values exist. This is the place in the code that waits for one. */
struct gap {
    size_t offset;
    LLVMValueRef phi;
    LLVMBasicBlockRef predecessor;
};

struct body {
    struct writer *writer;
    LLVMBasicBlockRef *blocks; /* in the order in which branches first name them, which puts dominators first */
    size_t block_count;
    struct gap *gaps;
    size_t gap_count;
};

static spirv_id id_for(struct writer *writer, const void *function_or_block)
{
    struct operand *known = recall(writer, function_or_block, NULL);
    if (!known->id)
        known->id = new_id(writer);
    return known->id;
}

static LLVMAttributeRef parameter_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index + 1, attribute_kind(name));
}

static bool is_pointer(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

/* Any type would do for a buffer, but drivers align local memory to it, and work best with the type of its uses. */
static spirv_id choose_buffer_element(struct writer *writer, LLVMValueRef parameter)
{
    if (space_of(parameter) == SPIRV_LOCAL)
        return vector_type(writer, integer_type(writer, 32), LOCAL_ALIGNMENT / sizeof(uint32_t));
    for (LLVMUseRef use = LLVMGetFirstUse(parameter); use; use = LLVMGetNextUse(use))
        if (LLVMIsAGetElementPtrInst(LLVMGetUser(use)))
            return type_id(writer, LLVMGetGEPSourceElementType(LLVMGetUser(use)));
    return integer_type(writer, 8);
}

/* What a parameter points to, or 0 if it is no pointer. */
static spirv_id parameter_pointee(struct writer *writer, LLVMValueRef function, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(function, index);
    LLVMAttributeRef copied = parameter_attribute(function, index, "byval");
    if (copied)
        return type_id(writer, LLVMGetTypeAttributeValue(copied));
    if (!is_pointer(parameter))
        return 0;
    return is_kernel(function) ? choose_buffer_element(writer, parameter) : integer_type(writer, 8);
}

static spirv_id parameter_type(struct writer *writer, LLVMValueRef function, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(function, index);
    spirv_id pointee = parameter_pointee(writer, function, index);
    return pointee ? pointer_type(writer, pointee, space_of(parameter)) : type_id_of(writer, parameter);
}

static void write_parameter(struct writer *writer, LLVMValueRef function, unsigned index)
{
    spirv_id id = compute(writer, SpvOpFunctionParameter, parameter_type(writer, function, index), NO_WORDS);
    struct operand parameter = {id, parameter_pointee(writer, function, index)};
    *recall(writer, LLVMGetParam(function, index), NULL) = parameter;
    if (parameter_attribute(function, index, "byval"))
        decorate(writer, WORDS(id, SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeByVal));
    if (parameter_attribute(function, index, "noalias"))
        decorate(writer, WORDS(id, SpvDecorationFuncParamAttr, SpvFunctionParameterAttributeNoAlias));
    LLVMAttributeRef alignment = parameter_attribute(function, index, "align");
    uint64_t bytes = alignment ? LLVMGetEnumAttributeValue(alignment) : 0;
    if (bytes && is_kernel(function) && space_of(LLVMGetParam(function, index)) == SPIRV_LOCAL &&
        bytes < LOCAL_ALIGNMENT)
        bytes = LOCAL_ALIGNMENT;
    if (bytes)
        decorate(writer, WORDS(id, SpvDecorationAlignment, (uint32_t)bytes));
}

static void write_function_head(struct writer *writer, LLVMValueRef function)
{
    struct buffer types = {0};
    spirv_id result = type_id(writer, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
    append_word(&types, result);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        append_word(&types, parameter_type(writer, function, i));
    spirv_id type = declare(writer, SpvOpTypeFunction, 0, words_in(&types));
    anycl__buffer_free(&types);

    perform(writer, SpvOpFunction, WORDS(result, id_for(writer, function), SpvFunctionControlMaskNone, type));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        write_parameter(writer, function, i);
}

spirv_id write_function_call(struct writer *writer, LLVMValueRef call, LLVMValueRef callee)
{
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee) ||
        LLVMGetNumArgOperands(call) != LLVMCountParams(callee))
        return refuse(writer, "a call that does not match its function's parameters", NULL);
    struct buffer operands = {0};
    append_word(&operands, id_for(writer, callee));
    for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
        spirv_id pointee = parameter_pointee(writer, callee, i);
        LLVMValueRef argument = LLVMGetOperand(call, i);
        append_word(&operands, pointee ? pointer_to(writer, argument, pointee) : value_id(writer, argument));
    }
    spirv_id id = compute(writer, SpvOpFunctionCall, type_id_of(writer, call), words_in(&operands));
    anycl__buffer_free(&operands);
    return id;
}

static void write_variable(struct writer *writer, LLVMValueRef variable)
{
    LLVMValueRef count = LLVMGetOperand(variable, 0);
    if (!LLVMIsAConstantInt(count) || LLVMConstIntGetZExtValue(count) != 1)
        refuse(writer, "an array whose size is not known", NULL);
    struct operand result = {.pointee = type_id(writer, LLVMGetAllocatedType(variable))};
    result.id = compute(writer, SpvOpVariable, pointer_type(writer, result.pointee, SPIRV_PRIVATE),
                        WORDS(SpvStorageClassFunction));
    decorate(writer, WORDS(result.id, SpvDecorationAlignment, LLVMGetAlignment(variable)));
    *recall(writer, variable, NULL) = result;
}

/* All variables must come first. Stating that their lives start tells a driver nothing, but without it Intel's CPU
 * runtime interleaves the work-items' private arrays, and does so wrongly for one with an initializer. */
static void write_variables(struct writer *writer, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (LLVMIsAAllocaInst(instruction))
            write_variable(writer, instruction);
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (LLVMIsAAllocaInst(instruction))
            perform(writer, SpvOpLifetimeStart, WORDS(find_operand(writer, instruction).id, 0));
}

static void write_phi(struct body *body, LLVMValueRef phi)
{
    struct writer *writer = body->writer;
    struct buffer operands = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        append_word(&operands, 0);
        append_word(&operands, id_for(writer, LLVMGetIncomingBlock(phi, i)));
    }
    spirv_id id = compute(writer, SpvOpPhi, type_id_of(writer, phi), words_in(&operands));
    recall(writer, phi, NULL)->id = id;
    size_t first = writer->sections[CODE].size - operands.size;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        APPEND(body->gaps, body->gap_count,
               (struct gap){first + 2 * sizeof(spirv_id) * i, phi, LLVMGetIncomingBlock(phi, i)});
    anycl__buffer_free(&operands);
}

/* Queues the successor, and makes the values that its phis take from `block`, which may need casts. */
static spirv_id write_edge(struct body *body, LLVMBasicBlockRef block, LLVMBasicBlockRef successor)
{
    if (recall(body->writer, successor, successor)->id++ == 0)
        APPEND(body->blocks, body->block_count, successor);
    FOR_EACH_PHI (phi, successor) {
        spirv_id id = value_id(body->writer, incoming_from(phi, block));
        recall(body->writer, phi, block)->id = id;
    }
    return id_for(body->writer, successor);
}

static void append_case_value(struct buffer *operands, LLVMValueRef value)
{
    uint64_t number = LLVMConstIntGetZExtValue(value);
    append_word(operands, (uint32_t)number);
    if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 64)
        append_word(operands, (uint32_t)(number >> 32));
}

static void write_branch(struct body *body, LLVMValueRef branch)
{
    bool is_switch = LLVMIsASwitchInst(branch), has_choice = is_switch || LLVMIsConditional(branch);
    struct buffer operands = {0};
    if (has_choice)
        append_word(&operands,
                    value_id(body->writer, is_switch ? LLVMGetOperand(branch, 0) : LLVMGetCondition(branch)));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        if (is_switch && i > 0)
            append_case_value(&operands, LLVMGetSwitchCaseValue(branch, i));
        append_word(&operands, write_edge(body, LLVMGetInstructionParent(branch), LLVMGetSuccessor(branch, i)));
    }
    perform(body->writer,
            is_switch    ? SpvOpSwitch
            : has_choice ? SpvOpBranchConditional
                         : SpvOpBranch,
            words_in(&operands));
    anycl__buffer_free(&operands);
}

static void write_statement(struct body *body, LLVMValueRef instruction)
{
    struct writer *writer = body->writer;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMAddrSpaceCast: /* see find_operand() */
        break;
    case LLVMPHI:
        write_phi(body, instruction);
        break;
    case LLVMBr:
    case LLVMSwitch:
        write_branch(body, instruction);
        break;
    case LLVMRet:
        if (LLVMGetNumOperands(instruction) > 0)
            perform(writer, SpvOpReturnValue, WORDS(operand_id(writer, instruction, 0)));
        else
            perform(writer, SpvOpReturn, NO_WORDS);
        break;
    case LLVMUnreachable:
        perform(writer, SpvOpUnreachable, NO_WORDS);
        break;
    default: {
        struct operand result = write_operation(writer, instruction);
        *recall(writer, instruction, NULL) = result;
    }
    }
}

static void write_function(struct writer *writer, LLVMValueRef function)
{
    struct body body = {.writer = writer};
    write_function_head(writer, function);
    APPEND(body.blocks, body.block_count, LLVMGetEntryBasicBlock(function));
    for (size_t i = 0; i < body.block_count; i++) {
        perform(writer, SpvOpLabel, WORDS(id_for(writer, body.blocks[i])));
        if (i == 0)
            write_variables(writer, function);
        FOR_EACH_INSTRUCTION (instruction, body.blocks[i])
            write_statement(&body, instruction);
    }
    perform(writer, SpvOpFunctionEnd, NO_WORDS);

    char *code = (char *)buffer_contents(&writer->sections[CODE]);
    for (size_t i = 0; i < body.gap_count; i++)
        memcpy(code + body.gaps[i].offset, &recall(writer, body.gaps[i].phi, body.gaps[i].predecessor)->id,
               sizeof(spirv_id));
    free(body.blocks);
    free(body.gaps);
}

/* Drivers that are built on Khronos's translator answer clGetKernelArgInfo from strings of this form. */
static void describe_arguments(struct writer *writer, LLVMValueRef function, const struct bundle_kernel *kernel)
{
    struct buffer types = {0}, qualifiers = {0};
    anycl__buffer_printf(&types, "kernel_arg_type.%s.", kernel->name);
    anycl__buffer_printf(&qualifiers, "kernel_arg_type_qual.%s.", kernel->name);
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        const struct bundle_argument *argument = &kernel->arguments[i];
        spirv_id id = recall(writer, LLVMGetParam(function, i), NULL)->id;
        write_with_text(writer, NAMES, SpvOpName, WORDS(id), argument->name, NO_WORDS);
        anycl__buffer_printf(&types, "%s,", argument->type_name);
        anycl__buffer_printf(&qualifiers, "%s,", qualifier_names(argument));
    }
    write_with_text(writer, STRINGS, SpvOpString, WORDS(new_id(writer)), buffer_contents(&types), NO_WORDS);
    write_with_text(writer, STRINGS, SpvOpString, WORDS(new_id(writer)), buffer_contents(&qualifiers), NO_WORDS);
    anycl__buffer_free(&types);
    anycl__buffer_free(&qualifiers);
}

static void write_entry_point(struct writer *writer, const struct bundle_kernel *kernel)
{
    LLVMValueRef function = LLVMGetNamedFunction(writer->module, kernel->name);
    spirv_id id = id_for(writer, function);
    write_with_text(writer, ENTRY_POINTS, SpvOpEntryPoint, WORDS(SpvExecutionModelKernel, id), kernel->name,
                    words_in(&writer->interface));
    const uint32_t *size = kernel->required_size;
    if (size[0] != 0)
        write_instruction(writer, EXECUTION_MODES, SpvOpExecutionMode,
                          WORDS(id, SpvExecutionModeLocalSize, size[0], size[1], size[2]));
    /* clang has already fused the products and sums that OpenCL C lets it fuse. */
    if (!(writer->options->flags & OPTION_MAD_ENABLE))
        write_instruction(writer, EXECUTION_MODES, SpvOpExecutionMode, WORDS(id, SpvExecutionModeContractionOff));
    if (writer->options->flags & OPTION_KERNEL_ARG_INFO)
        describe_arguments(writer, function, kernel);
}

/* What is remembered of a function under this aspect is the features of sub-groups that it needs. */
static const char sub_group_aspect;

uint32_t sub_group_needs(struct writer *writer, LLVMValueRef function)
{
    return recall(writer, function, &sub_group_aspect)->id;
}

static void add_sub_group_needs(struct writer *writer, LLVMValueRef function, uint32_t needs)
{
    if (!(needs & ~sub_group_needs(writer, function)))
        return;
    recall(writer, function, &sub_group_aspect)->id |= needs;
    FOR_EACH_USE (use, function)
        if (LLVMIsACallInst(LLVMGetUser(use)))
            add_sub_group_needs(writer, LLVMGetBasicBlockParent(LLVMGetInstructionParent(LLVMGetUser(use))), needs);
}

static void write_and_note_needs(struct writer *writer, LLVMValueRef function)
{
    uint32_t earlier = writer->needs;
    writer->needs = 0;
    write_function(writer, function);
    add_sub_group_needs(writer, function, writer->needs & FEATURES_OF_SUB_GROUPS);
    writer->needs |= earlier;
}

void write_functions(struct writer *writer, const struct bundle_image *image)
{
    enum { OPENCL_C_1_2 = 102000, OPENCL_C_2_0 = 200000 };
    bool has_version_2 = writer->options->language >= LANGUAGE_CL_2_0;
    write_instruction(writer, STRINGS, SpvOpSource,
                      WORDS(SpvSourceLanguageOpenCL_C, has_version_2 ? OPENCL_C_2_0 : OPENCL_C_1_2));
    FOR_EACH_FUNCTION (function, writer->module)
        if (!LLVMIsDeclaration(function))
            write_and_note_needs(writer, function);
    for (uint32_t i = 0; i < image->kernel_count; i++)
        write_entry_point(writer, &image->kernels[i]);
}
