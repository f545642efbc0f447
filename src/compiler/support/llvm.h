/* What every part of the compiler needs around LLVM's C API. Failures are explained in the log. */
#ifndef ANYCL_COMPILER_SUPPORT_LLVM_H
#define ANYCL_COMPILER_SUPPORT_LLVM_H

#include "bundle/containers/buffer.h"

#include <llvm-c/Core.h>
#include <llvm-c/TargetMachine.h>

/* A context whose errors and warnings go to `log`, which must outlive it. Without this, an error ends the process. */
LLVMContextRef create_context(struct buffer *log);
void dispose_context(LLVMContextRef context);

/* For x86-64, AArch64, NVPTX, AMDGPU or SPIR-V, with position-independent code. Starts only the back end that it
 * needs. Returns NULL on failure. */
LLVMTargetMachineRef create_target_machine(const char *triple, const char *cpu, const char *features,
                                           LLVMCodeGenOptLevel level, struct buffer *log);

/* Sets one of LLVM's command-line options, for the whole process. */
void set_llvm_option(const char *option);

/* Runs a pipeline written as for `opt -passes`, with LLVM's own vectorisers off. `machine` may be NULL. */
bool run_passes(LLVMModuleRef module, const char *pipeline, LLVMTargetMachineRef machine, struct buffer *log);
bool run_function_passes(LLVMValueRef function, const char *pipeline, LLVMTargetMachineRef machine, struct buffer *log);

/* `stage` names what ran last, for the message. */
bool verify_module(LLVMModuleRef module, const char *stage, struct buffer *log);

/* Appends an object file or assembly text. Fails too if the back end reports an error to a create_context(). */
bool emit_module(LLVMModuleRef module, LLVMTargetMachineRef machine, LLVMCodeGenFileType type, struct buffer *output,
                 struct buffer *log);

void write_bitcode(LLVMModuleRef module, struct buffer *output);

/* Returns NULL on failure, which the context's log explains. */
LLVMModuleRef read_bitcode(LLVMContextRef context, const void *data, size_t size);

void replace_instruction(LLVMValueRef instruction, LLVMValueRef value);

/* The name of a function or variable. */
const char *value_name(LLVMValueRef value);

#endif
