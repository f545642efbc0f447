/* Checks the frame of a SPIR-V module, sets its constants, and writes it as text. */
#include "bundle/source/il.h"

#include "bundle/limits.h"

#include <string.h>

/* A compiler that knows nothing of SPIR-V stops at this line. */
#define TEXT_START "#error this program is SPIR-V\n"

/* From the SPIR-V specification. The runtime is built without Khronos's headers. */
enum {
    MAGIC_NUMBER = 0x07230203,
    LARGEST_ID_BOUND = 4194303,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_SPEC_CONSTANT_TRUE = 48,
    OP_SPEC_CONSTANT_FALSE = 49,
    OP_SPEC_CONSTANT = 50,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_DECORATE = 71,
    DECORATION_SPEC_ID = 1,
    ADDRESSING_PHYSICAL_64 = 2,
    MEMORY_MODEL_OPENCL = 2
};

static uint32_t first_word(struct bytes bytes)
{
    uint32_t word = 0;
    if (bytes.size >= sizeof word)
        memcpy(&word, bytes.data, sizeof word);
    return word;
}

bool anycl__is_il(struct bytes bytes)
{
    return first_word(bytes) == MAGIC_NUMBER || __builtin_bswap32(first_word(bytes)) == MAGIC_NUMBER;
}

static bool is_instruction(const uint32_t *instruction, uint32_t opcode, uint32_t least_length)
{
    return il_opcode(instruction) == opcode && il_length(instruction) >= least_length;
}

static const char *check_instructions(const struct buffer *module)
{
    const uint32_t *model = NULL;
    uint32_t last_opcode = 0;
    bool needs_function = false;
    FOR_EACH_IN_IL(instruction, module)
    {
        if (il_length(instruction) == 0)
            return "is damaged: an instruction has no length";
        if (il_length(instruction) > il_end(module) - instruction)
            return "is truncated, or the length of an instruction is damaged";
        if (is_instruction(instruction, OP_MEMORY_MODEL, 3))
            model = instruction;
        needs_function |= il_opcode(instruction) == OP_ENTRY_POINT || il_opcode(instruction) == OP_FUNCTION;
        if (il_opcode(instruction) == OP_FUNCTION || il_opcode(instruction) == OP_FUNCTION_END)
            last_opcode = il_opcode(instruction);
    }
    if (!model || (needs_function && last_opcode != OP_FUNCTION_END))
        return "is truncated";
    if (model[2] != MEMORY_MODEL_OPENCL)
        return "is not for OpenCL; it may be a shader for Vulkan or OpenGL";
    return model[1] == ADDRESSING_PHYSICAL_64 ? NULL : "does not have 64-bit pointers; compile it for spirv64";
}

const char *anycl__il_read(struct bytes bytes, struct buffer *module)
{
    if (!anycl__is_il(bytes))
        return "does not start with SPIR-V's magic number";
    if (bytes.size % sizeof(uint32_t) != 0 || bytes.size < IL_HEADER_WORDS * sizeof(uint32_t))
        return "is truncated";
    if (bytes.size > LIMIT_IL_SIZE)
        return "is larger than the limit of 28 MiB";
    anycl__buffer_append(module, bytes.data, bytes.size);
    if (module->failed)
        return "does not fit in memory";
    uint32_t *words = il_words(module);
    for (uint32_t *word = words; first_word(bytes) != MAGIC_NUMBER && word < il_end(module); word++)
        *word = __builtin_bswap32(*word);
    if (words[1] >> 16 != 1 || (words[1] >> 8 & UINT8_MAX) > IL_NEWEST_MINOR_VERSION)
        return "has a version other than 1.0 to 1.4";
    return words[3] > LARGEST_ID_BOUND ? "is damaged: its bound on ids is too large" : check_instructions(module);
}

static size_t size_of_scalar(const struct buffer *module, uint32_t type)
{
    FOR_EACH_IN_IL(instruction, module)
    if ((is_instruction(instruction, OP_TYPE_INT, 3) || is_instruction(instruction, OP_TYPE_FLOAT, 3)) &&
        instruction[1] == type)
        return instruction[2] / 8;
    return 0;
}

static enum il_constant_status set_constant(const struct buffer *module, uint32_t *constant, struct bytes value)
{
    if (il_opcode(constant) != OP_SPEC_CONSTANT) {
        if (value.size != 1)
            return IL_CONSTANT_OTHER_SIZE;
        *constant =
            il_length(constant) << 16 | (*(const uint8_t *)value.data ? OP_SPEC_CONSTANT_TRUE : OP_SPEC_CONSTANT_FALSE);
        return IL_CONSTANT_SET;
    }
    size_t room = (il_length(constant) - 3) * sizeof *constant;
    if (value.size == 0 || value.size > room || value.size != size_of_scalar(module, constant[1]))
        return IL_CONSTANT_OTHER_SIZE;
    memset(constant + 3, 0, room);
    memcpy(constant + 3, value.data, value.size);
    return IL_CONSTANT_SET;
}

static uint32_t *find_constant(const struct buffer *module, uint32_t result)
{
    FOR_EACH_IN_IL(instruction, module)
    if (il_opcode(instruction) >= OP_SPEC_CONSTANT_TRUE && il_opcode(instruction) <= OP_SPEC_CONSTANT &&
        il_length(instruction) >= 3 && instruction[2] == result)
        return instruction;
    return NULL;
}

enum il_constant_status anycl__il_specialize(struct buffer *module, uint32_t id, struct bytes value)
{
    enum il_constant_status status = IL_CONSTANT_UNKNOWN;
    FOR_EACH_IN_IL(instruction, module)
    {
        bool has_id =
            is_instruction(instruction, OP_DECORATE, 4) && instruction[2] == DECORATION_SPEC_ID && instruction[3] == id;
        uint32_t *constant = has_id ? find_constant(module, instruction[1]) : NULL;
        if (constant && status != IL_CONSTANT_OTHER_SIZE)
            status = set_constant(module, constant, value);
    }
    return status;
}

void anycl__il_write_text(const struct buffer *module, struct buffer *text)
{
    anycl__buffer_append_text(text, TEXT_START);
    for (const uint32_t *word = il_words(module); word < il_end(module); word++) {
        char line[2 * sizeof *word + 1];
        char *start = line + sizeof line;
        *--start = '\n';
        for (uint32_t rest = *word; rest || *start == '\n'; rest >>= 4)
            *--start = "0123456789abcdef"[rest & 15];
        anycl__buffer_append(text, start, (size_t)(line + sizeof line - start));
    }
}

bool anycl__is_il_text(struct bytes text)
{
    return text.size >= strlen(TEXT_START) && memcmp(text.data, TEXT_START, strlen(TEXT_START)) == 0;
}

struct bytes anycl__il_digits(struct bytes text)
{
    return (struct bytes){(const char *)text.data + strlen(TEXT_START), text.size - strlen(TEXT_START)};
}
