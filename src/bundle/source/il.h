/* SPIR-V as input. A module is turned into a line that marks it and its words in hexadecimal, and from then on passes
 * for source: keys, the cache, recordings and the compiler's protocol know no other kind of program.
 *
 * Stored bundles hold keys of that text, so its form may never change. */
#ifndef ANYCL_BUNDLE_SOURCE_IL_H
#define ANYCL_BUNDLE_SOURCE_IL_H

#include "bundle/containers/buffer.h"

#include <stdint.h>

/* Khronos's translator from SPIR-V to LLVM's bitcode, as Debian 12 names it. */
#define IL_TRANSLATOR "llvm-spirv-15"

enum { IL_HEADER_WORDS = 5, IL_NEWEST_MINOR_VERSION = 4 };

/* Whether the bytes begin as a module does, in either byte order. */
bool anycl__is_il(struct bytes bytes);

/* Fills an empty buffer with the module's words in this machine's byte order. Returns NULL, or what is wrong with it in
 * words that follow "the SPIR-V module". This checks the module's frame, and leaves its meaning to the translator. */
const char *anycl__il_read(struct bytes bytes, struct buffer *module);

enum il_constant_status { IL_CONSTANT_SET, IL_CONSTANT_UNKNOWN, IL_CONSTANT_OTHER_SIZE };

/* Changes the default of each specialisation constant with that id, in a module that anycl__il_read has accepted. */
enum il_constant_status anycl__il_specialize(struct buffer *module, uint32_t id, struct bytes value);

void anycl__il_write_text(const struct buffer *module, struct buffer *text);
bool anycl__is_il_text(struct bytes text);

/* The words of such a text. */
struct bytes anycl__il_digits(struct bytes text);

static inline uint32_t il_opcode(const uint32_t *instruction)
{
    return *instruction & UINT16_MAX;
}

static inline uint32_t il_length(const uint32_t *instruction)
{
    return *instruction >> 16;
}

static inline uint32_t *il_words(const struct buffer *module)
{
    return (uint32_t *)module->data;
}

static inline uint32_t *il_end(const struct buffer *module)
{
    return il_words(module) + module->size / sizeof(uint32_t);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first parameter is a name being declared.
#define FOR_EACH_IN_IL(instruction, module)                                                        \
    for (uint32_t *instruction = il_words(module) + IL_HEADER_WORDS; instruction < il_end(module); \
         instruction += il_length(instruction))
// NOLINTEND(bugprone-macro-parentheses)

#endif
