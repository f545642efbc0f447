/* Questions about LLVM values that the C API answers only at length. */
#ifndef ANYCL_COMPILER_ANALYSIS_IR_H
#define ANYCL_COMPILER_ANALYSIS_IR_H

#include "compiler/analysis/primitives.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the first parameter of each is a name being declared.
#define FOR_EACH_FUNCTION(function, module) \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
#define FOR_EACH_GLOBAL(global, module) \
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global; global = LLVMGetNextGlobal(global))
#define FOR_EACH_BLOCK(block, function) \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block))
#define FOR_EACH_INSTRUCTION(instruction, block)                                 \
    for (LLVMValueRef instruction = LLVMGetFirstInstruction(block); instruction; \
         instruction = LLVMGetNextInstruction(instruction))
#define FOR_EACH_PHI(phi, block) \
    for (LLVMValueRef phi = LLVMGetFirstInstruction(block); LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
#define FOR_EACH_USE(use, value) for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
/* Every instruction of a function. The body may erase the current one, and does not see what it inserts after it. */
#define FOR_EACH_IN_FUNCTION(instruction, function)                                  \
    for (LLVMValueRef instruction = first_in_function(function), instruction##_next; \
         instruction && (instruction##_next = next_in_function(instruction), true); instruction = instruction##_next)
// NOLINTEND(bugprone-macro-parentheses)

/* The neutral triple's address spaces, and two that mark the back end's own memory. All are flat on a CPU. */
enum address_space {
    SPACE_GENERIC = 0,
    SPACE_GLOBAL = 1,
    SPACE_LOCAL = 3,
    SPACE_CONSTANT = 4,
    SPACE_CONTEXT = 5, /* what work-items keep across barriers */
    SPACE_SCRATCH = 7  /* private arrays that no barrier outlives: a region can be run again without harm to them */
};

LLVMValueRef first_in_function(LLVMValueRef function);
LLVMValueRef next_in_function(LLVMValueRef instruction);
unsigned count_instructions(LLVMValueRef function);
bool has_loops(LLVMValueRef function);      /* true too if a branch merely leads to an earlier block */
bool is_only_called(LLVMValueRef function); /* directly, and with its own type */
LLVMValueRef first_after_phis(LLVMBasicBlockRef block);
bool has_float_phi(LLVMBasicBlockRef block); /* of floats or doubles, or vectors of them */
LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef predecessor);

/* Whether a phi or another block uses the value. */
bool is_used_elsewhere(LLVMValueRef instruction);

/* 0 for anything that is not an instruction. */
LLVMOpcode opcode_of(LLVMValueRef value);

/* The operands that are data: a call's callee is left out. */
unsigned data_operand_count(LLVMValueRef instruction);

/* The name of the function called, or "" if `value` is no direct call. */
const char *callee_name(LLVMValueRef value);

void set_callee(LLVMValueRef call, LLVMValueRef callee);

/* Whether `value` calls llvm.NAME, with any overloaded types. */
bool calls_intrinsic(LLVMValueRef value, const char *name);
bool is_division(LLVMValueRef value); /* of integers, or a remainder */
bool is_minimum_or_maximum(LLVMValueRef value);

/* Whether `value` is an integer constant of at most 64 bits, which is then sign-extended into `number`. */
bool constant_integer(LLVMValueRef value, int64_t *number);

unsigned attribute_kind(const char *name);
unsigned argument_alignment(LLVMValueRef call, unsigned index);

LLVMTargetDataRef layout_of(LLVMValueRef value); /* an instruction, or an address within a global */
bool has_kind(LLVMTypeRef type, LLVMTypeKind kind);
bool is_half(LLVMTypeRef type); /* or a vector of halves */

/* The width of an integer, float or pointer. */
unsigned bit_width(LLVMTypeRef scalar);

/* Vectors and structs consist of components. Any other type is its own single component, and void has none. */
unsigned component_count(LLVMTypeRef type);
LLVMTypeRef component_type(LLVMTypeRef type, unsigned index);

/* The address of a load, store or atomic operation, else NULL. */
LLVMValueRef access_pointer(LLVMValueRef instruction);

/* The type that a load or store moves. */
LLVMTypeRef access_type(LLVMValueRef instruction);

/* A load or store that is neither volatile nor atomic. */
bool is_plain_access(LLVMValueRef instruction);

bool is_atomic_update(LLVMValueRef instruction); /* it both reads and writes */

/* What `pointer` is an offset or a cast of. */
LLVMValueRef underlying_object(LLVMValueRef pointer);

/* The address space of the pointer, or of its underlying object if it is generic. */
enum address_space address_space_of(LLVMValueRef pointer);
/* On a CPU: whether only one thread uses the memory, which then has ABI_MEMORY_SLACK around it. */
bool is_thread_memory(LLVMValueRef pointer);

/* Whether it matters how often the instruction runs. */
bool has_side_effects(LLVMValueRef instruction);

/* The successor that a branch's weights call rare, or -1. */
int rare_successor(LLVMValueRef terminator);

#endif
