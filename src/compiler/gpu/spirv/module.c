/* The words of a SPIR-V module: its sections, its ids and its header. */
#include "compiler/gpu/spirv/writer.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SPIRV_VERSION_1_0 = 0x10000 };

spirv_id new_id(struct writer *writer)
{
    return ++writer->last_id;
}

/* In this machine's byte order, which a reader tells from the magic number. */
static void append_words(struct buffer *buffer, struct words words)
{
    if (words.count > 0)
        anycl__buffer_append(buffer, words.items, words.count * sizeof *words.items);
}

void append_word(struct buffer *words, uint32_t word)
{
    append_words(words, WORDS(word));
}

struct words words_in(const struct buffer *words)
{
    return (struct words){(const void *)buffer_contents(words), words->size / sizeof(uint32_t)};
}

static void write_parts(struct writer *writer, struct buffer *buffer, SpvOp op, struct words head, struct words tail)
{
    size_t count = 1 + head.count + tail.count;
    if (count > UINT16_MAX)
        refuse(writer, "a list of more than 65,532 items, such as an array's values within a struct", NULL);
    append_word(buffer, (uint32_t)count << SpvWordCountShift | op);
    append_words(buffer, head);
    append_words(buffer, tail);
}

void write_instruction(struct writer *writer, enum section section, SpvOp op, struct words operands)
{
    write_parts(writer, &writer->sections[section], op, operands, NO_WORDS);
}

static void append_text(struct buffer *words, const char *text)
{
    size_t length = strlen(text);
    for (size_t start = 0; start <= length; start += sizeof(uint32_t)) {
        uint32_t word = 0;
        for (size_t i = 0; i < sizeof word && start + i < length; i++)
            word |= (uint32_t)(unsigned char)text[start + i] << 8 * i;
        append_word(words, word);
    }
}

static void write_text_to(struct writer *writer, struct buffer *buffer, SpvOp op, struct words before, const char *text,
                          struct words after)
{
    struct buffer rest = {0};
    append_text(&rest, text);
    append_words(&rest, after);
    write_parts(writer, buffer, op, before, words_in(&rest));
    anycl__buffer_free(&rest);
}

void write_with_text(struct writer *writer, enum section section, SpvOp op, struct words before, const char *text,
                     struct words after)
{
    write_text_to(writer, &writer->sections[section], op, before, text, after);
}

static struct operand *recall_key(struct writer *writer, struct hash key)
{
    size_t count = writer->keys.count;
    uint32_t number = 0;
    if (anycl__hash_index_add(&writer->keys, key, &number))
        APPEND(writer->remembered, count, (struct operand){0});
    if (writer->keys.failed)
        out_of_memory();
    return &writer->remembered[number];
}

struct operand *recall(struct writer *writer, const void *thing, const void *aspect)
{
    const void *pair[] = {thing, aspect};
    return recall_key(writer, anycl__hash(pair, sizeof pair));
}

spirv_id declare(struct writer *writer, SpvOp op, spirv_id type, struct words operands)
{
    uint32_t head[] = {op, type};
    struct hash key = anycl__hash(head, sizeof head);
    if (operands.count > 0)
        key = anycl__hash_extend(key, operands.items, operands.count * sizeof *operands.items);
    struct operand *known = recall_key(writer, key);
    if (!known->id) {
        known->id = new_id(writer);
        write_parts(writer, &writer->sections[DECLARATIONS], op, type ? WORDS(type, known->id) : WORDS(known->id),
                    operands);
    }
    return known->id;
}

spirv_id compute(struct writer *writer, SpvOp op, spirv_id type, struct words operands)
{
    spirv_id id = new_id(writer);
    if (writer->in_initializer)
        write_parts(writer, &writer->sections[DECLARATIONS], SpvOpSpecConstantOp, WORDS(type, id, op), operands);
    else
        write_parts(writer, &writer->sections[CODE], op, WORDS(type, id), operands);
    return id;
}

spirv_id compute_extended(struct writer *writer, uint32_t op, spirv_id type, struct words operands)
{
    if (!writer->extended_set)
        writer->extended_set = new_id(writer);
    spirv_id id = new_id(writer);
    write_parts(writer, &writer->sections[CODE], SpvOpExtInst, WORDS(type, id, writer->extended_set, op), operands);
    return id;
}

void perform(struct writer *writer, SpvOp op, struct words operands)
{
    write_instruction(writer, CODE, op, operands);
}

void decorate(struct writer *writer, struct words words)
{
    write_instruction(writer, DECORATIONS, SpvOpDecorate, words);
}

void require_capability(struct writer *writer, SpvCapability capability)
{
    static const uint32_t features[] = {
        [SpvCapabilityFloat16] = FEATURE_HALF,
        [SpvCapabilityFloat64] = FEATURE_DOUBLE,
        [SpvCapabilityImageBasic] = FEATURE_IMAGES,
        [SpvCapabilityInt64Atomics] = FEATURE_INT64_ATOMICS,
        [SpvCapabilityGenericPointer] = FEATURE_GENERIC_ADDRESS_SPACE,
        [SpvCapabilityGroups] = FEATURE_WORK_GROUP_COLLECTIVES,
    };
    writer->capabilities |= UINT64_C(1) << capability;
    writer->needs |= capability < COUNT_OF(features) ? features[capability] : 0;
}

spirv_id refuse(struct writer *writer, const char *what, const char *name)
{
    if (!writer->failed && name)
        anycl__buffer_printf(writer->log, "error: a SPIR-V image cannot hold %s '%s'\n", what, name);
    else if (!writer->failed)
        anycl__buffer_printf(writer->log, "error: a SPIR-V image cannot hold %s\n", what);
    writer->failed = true;
    return 0;
}

static const struct {
    uint32_t feature;
    SpvCapability capability;
} sub_group_capabilities[] = {
    {FEATURE_SUB_GROUP_VOTES, SpvCapabilityGroupNonUniformVote},
    {FEATURE_SUB_GROUP_BALLOTS, SpvCapabilityGroupNonUniformBallot},
    {FEATURE_SUB_GROUP_ARITHMETIC, SpvCapabilityGroupNonUniformArithmetic},
    {FEATURE_SUB_GROUP_SHUFFLES, SpvCapabilityGroupNonUniformShuffle},
    {FEATURE_SUB_GROUP_RELATIVE_SHUFFLES, SpvCapabilityGroupNonUniformShuffleRelative},
    {FEATURE_SUB_GROUP_CLUSTERS, SpvCapabilityGroupNonUniformClustered},
    {FEATURE_SUB_GROUP_ROTATION, SpvCapabilityGroupNonUniformRotateKHR},
};

uint32_t module_version(const struct writer *writer)
{
    return writer->needs & FEATURES_OF_SUB_GROUPS & ~(FEATURE_SUB_GROUPS | FEATURE_SUB_GROUP_TYPES) ? 103 : 100;
}

static void write_header(struct writer *writer, struct buffer *output)
{
    require_capability(writer, SpvCapabilityAddresses);
    require_capability(writer, SpvCapabilityKernel);
    if (writer->sections[ENTRY_POINTS].size == 0) /* only a library may be without one */
        require_capability(writer, SpvCapabilityLinkage);
    /* Some drivers take a module without this import for one that is not OpenCL's. */
    spirv_id extended_set = writer->extended_set ? writer->extended_set : new_id(writer);

    append_words(output, WORDS(SpvMagicNumber, SPIRV_VERSION_1_0 | module_version(writer) % 100 << 8, 0,
                               writer->last_id + 1, 0));
    for (uint32_t capability = 0; capability < 64; capability++)
        if (writer->capabilities >> capability & 1)
            write_parts(writer, output, SpvOpCapability, WORDS(capability), NO_WORDS);
    for (size_t i = 0; i < COUNT_OF(sub_group_capabilities); i++)
        if (writer->needs & sub_group_capabilities[i].feature)
            write_parts(writer, output, SpvOpCapability, WORDS(sub_group_capabilities[i].capability), NO_WORDS);
    if (writer->needs & FEATURE_SUB_GROUP_ROTATION)
        write_text_to(writer, output, SpvOpExtension, NO_WORDS, "SPV_KHR_subgroup_rotate", NO_WORDS);
    if (writer->states_no_wrap)
        write_text_to(writer, output, SpvOpExtension, NO_WORDS, "SPV_KHR_no_integer_wrap_decoration", NO_WORDS);
    write_text_to(writer, output, SpvOpExtInstImport, WORDS(extended_set), "OpenCL.std", NO_WORDS);
    write_parts(writer, output, SpvOpMemoryModel, WORDS(SpvAddressingModelPhysical64, SpvMemoryModelOpenCL), NO_WORDS);
}

bool finish_module(struct writer *writer, struct buffer *output)
{
    if (!writer->failed)
        write_header(writer, output);
    for (struct buffer *section = writer->sections; section < writer->sections + SECTION_COUNT; section++) {
        if (!writer->failed)
            append_words(output, words_in(section));
        anycl__buffer_free(section);
    }
    anycl__buffer_free(&writer->interface);
    anycl__hash_index_free(&writer->keys);
    free(writer->remembered);
    return !writer->failed;
}
