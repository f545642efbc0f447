/* The SPIR-V image of a program that is SPIR-V already: the module itself, less its source text and names. */
#include "compiler/front/il/il.h"
#include "compiler/gpu/spirv/writer.h"

#include <string.h>

static bool is_for_people(const uint32_t *instruction)
{
    uint32_t opcode = il_opcode(instruction);
    return opcode == SpvOpSource || opcode == SpvOpSourceContinued || opcode == SpvOpSourceExtension ||
           opcode == SpvOpName || opcode == SpvOpMemberName || opcode == SpvOpString || opcode == SpvOpLine ||
           opcode == SpvOpNoLine || opcode == SpvOpModuleProcessed;
}

static uint32_t needed_feature(uint32_t capability)
{
    return capability == SpvCapabilityFloat64          ? FEATURE_DOUBLE
           : capability == SpvCapabilityFloat16        ? FEATURE_HALF
           : capability == SpvCapabilityImageBasic     ? FEATURE_IMAGES
           : capability == SpvCapabilityInt64Atomics   ? FEATURE_INT64_ATOMICS
           : capability == SpvCapabilityGenericPointer ? FEATURE_GENERIC_ADDRESS_SPACE
                                                       : 0;
}

/* Any set of extended instructions but this one is debug information, which refers to the strings. */
static bool imports_debug_information(const uint32_t *instruction)
{
    return il_opcode(instruction) == SpvOpExtInstImport && strcmp((const char *)&instruction[2], "OpenCL.std") != 0;
}

static bool strip(const struct buffer *module, struct bundle_image *image, struct buffer *code, struct buffer *log)
{
    anycl__buffer_append(code, module->data, IL_HEADER_WORDS * sizeof(uint32_t));
    image->version = 100 + (il_words(module)[1] >> 8 & UINT8_MAX);
    FOR_EACH_IN_IL(instruction, module)
    {
        if (imports_debug_information(instruction)) {
            anycl__buffer_append_text(log, "error: the SPIR-V module has debug information; compile it without -g\n");
            return false;
        }
        if (il_opcode(instruction) == SpvOpCapability)
            image->needs |= needed_feature(instruction[1]);
        if (!is_for_people(instruction))
            anycl__buffer_append(code, instruction, il_length(instruction) * sizeof *instruction);
    }
    return true;
}

bool deliver_given_module(struct gpu_build *build, LLVMContextRef context)
{
    struct bundle_image image = {.kind = IMAGE_SPIRV, .target = "spirv"};
    struct buffer module = {0}, code = {0};
    bool is_ready = read_program(build, &front_cpu_target, context, &image) &&
                    read_il_words(build->source, &module, build->log) && strip(&module, &image, &code, build->log);
    if (is_ready)
        deliver_image(build, &image, &code);
    anycl__buffer_free(&module);
    anycl__buffer_free(&code);
    return is_ready;
}
