/* Gives clang's module the meaning that AnyCL promises, for every target. OpenCL leaves some values to the
 * implementation, and clang makes those poison or undefined, which would let LLVM delete the code around them.
 * docs/kernel-language.md lists what each becomes. */
#ifndef ANYCL_COMPILER_SEMANTICS_SEMANTICS_H
#define ANYCL_COMPILER_SEMANTICS_SEMANTICS_H

#include "bundle/containers/buffer.h"

#include <llvm-c/Types.h>

/* Marks a function that was compiled with -cl-finite-math-only. */
#define FINITE_MATH_ATTRIBUTE "anycl-finite-math"

/* Runs the rest of this folder. Returns the module or one in its place, or disposes of it and returns NULL. */
LLVMModuleRef define_semantics(LLVMModuleRef module, struct buffer *log);

/* values.c: leaves no operation whose result is poison or undefined for some operands, but for signed overflow. It must
 * come before any optimisation. */
void define_values(LLVMModuleRef module);

/* values.c: plain instructions that do what llvm.fptosi.sat or llvm.fptoui.sat does. */
LLVMValueRef build_saturated_conversion(LLVMBuilderRef builder, LLVMValueRef real, LLVMTypeRef type, bool is_signed);

/* overflow.c: lets signed arithmetic wrap around, unless it makes an index or counts a loop. Variables must be in
 * registers. It runs before the optimiser can draw conclusions, and again when it can see where all values go. */
enum inlining { BEFORE_INLINING, AFTER_INLINING };
void wrap_signed_arithmetic(LLVMValueRef function, enum inlining inlining);

/* assembly.c: replaces `asm` statements that hold no instruction, which every target can then take. */
void remove_empty_assembly(LLVMModuleRef module);

/* recursion.c: returns the module, or in its place one without recursion if loops and constants can replace it all. */
LLVMModuleRef remove_recursion(LLVMModuleRef module, struct buffer *log);
bool has_recursion(LLVMModuleRef module);

#endif
