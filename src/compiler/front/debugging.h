/* Makes clang's debug information fit to pass through the CPU back end. */
#ifndef ANYCL_COMPILER_FRONT_DEBUGGING_H
#define ANYCL_COMPILER_FRONT_DEBUGGING_H

#include "bundle/containers/buffer.h"

#include <llvm-c/Types.h>

/* A call of one of these keeps a variable in memory. It takes the alloca, and has the variable's description as
 * metadata of the first name. With the second, the alloca holds the variable's address. */
#define VARIABLE_MARKER "anycl.variable"
#define REFERENCE_MARKER "anycl.reference"

/* Where LLVM's nodes keep what the C API has no getter for. */
enum {
    SCOPE_PARENT = 1,
    SUBPROGRAM_NAME = 2,
    SUBPROGRAM_LINKAGE_NAME = 3,
    SUBPROGRAM_UNIT = 5,
    SUBPROGRAM_DECLARATION = 6,
    UNIT_ENUMERATIONS = 4, /* then the types that are retained */
    UNIT_GLOBALS = 6,
    VARIABLE_NAME = 1,
    VARIABLE_TYPE = 3,
    GLOBAL_EXPRESSION = 1
};

LLVMMetadataRef node_operand(LLVMContextRef context, LLVMMetadataRef node, unsigned index);
void set_node_operand(LLVMContextRef context, LLVMMetadataRef node, unsigned index, LLVMMetadataRef operand);
const char *node_text(LLVMContextRef context, LLVMMetadataRef node, unsigned index); /* or "" */

/* The function that a lexical block lies in. */
LLVMMetadataRef subprogram_of(LLVMContextRef context, LLVMMetadataRef scope);

bool has_debug_information(LLVMModuleRef module);

/* It must come before any optimisation, and does nothing to a module without debug information. */
void prepare_debug_information(LLVMModuleRef module, struct buffer *log);

/* Whether that has found variables to keep. */
bool keeps_variables(LLVMModuleRef module);

#endif
