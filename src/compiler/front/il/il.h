/* The front end for SPIR-V. Khronos's translator makes bitcode of it, for the triple spir64, and the steps here make
 * that look like clang's output for the neutral triple. */
#ifndef ANYCL_COMPILER_FRONT_IL_IL_H
#define ANYCL_COMPILER_FRONT_IL_IL_H

#include "bundle/source/il.h"
#include "compiler/front/front.h"

bool source_is_il(const struct source *source);

/* Appends the text that stands for a .spv file. */
bool read_il_file(struct bytes file, const char *path, struct buffer *text, struct buffer *log);

/* Fills an empty buffer with the words of the source's module. */
bool read_il_words(const struct source *source, struct buffer *words, struct buffer *log);

/* As front_run_clang. */
bool translate_il(const struct source *source, const struct front_target *target, struct buffer *bitcode,
                  struct buffer *log);

/* Rewrites, in older terms, the instructions of SPIR-V 1.1 to 1.4 that the translator does not know. */
bool legalize_il(const struct buffer *module, struct buffer *output, struct buffer *log);

/* Returns a new module for the neutral triple, or NULL. The old one is left in no useful state. */
LLVMModuleRef make_neutral(LLVMModuleRef module, uint32_t option_flags, struct buffer *log);

/* The neutral triple's number for an address space of spir64. */
unsigned neutral_space(unsigned space);

/* Gives each built-in that the module declares the name that the library has for it. */
void rename_builtins(LLVMModuleRef module);

#endif
