/* Writes SPIR-V 1.0 for OpenCL from the plain LLVM code that spirv.c leaves.
 *
 * LLVM's pointers have no type, and SPIR-V's have one. Wherever a pointer is stored, passed or merged it therefore
 * points to bytes. A variable, a kernel's parameter and an offset remember what they point to, and each use casts
 * the pointer if it needs something else. So nothing is inferred, and no use can contradict another. */
#ifndef ANYCL_COMPILER_GPU_SPIRV_WRITER_H
#define ANYCL_COMPILER_GPU_SPIRV_WRITER_H

#include "compiler/gpu/spir.h"

#include <spirv/unified1/spirv.h>

typedef uint32_t spirv_id; /* 0 is none */

/* In the order in which a module holds them. */
enum section { ENTRY_POINTS, EXECUTION_MODES, STRINGS, NAMES, DECORATIONS, DECLARATIONS, CODE, SECTION_COUNT };

/* An instruction states its length in 16 bits. */
enum { MAX_OPERANDS = 0xFFFF - 3 };

enum { MAX_LANES = 16 };

struct words {
    const uint32_t *items;
    size_t count;
};

#define WORDS(...) \
    ((struct words){(const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define NO_WORDS ((struct words){0})

struct operand {
    spirv_id id;
    spirv_id pointee; /* the type that a pointer points to */
};

/* Start from {0} and the fields of the first paragraph. It owns the rest until finish_module(). */
struct writer {
    LLVMModuleRef module;
    const struct build_options *options;
    struct buffer *log;

    struct buffer sections[SECTION_COUNT];
    spirv_id last_id, extended_set;
    uint64_t capabilities;                                    /* a bit for each SpvCapability */
    uint32_t needs;                                           /* enum device_feature */
    spirv_id inputs[SpvBuiltInSubgroupLocalInvocationId + 1]; /* those in use; masks take the first places */
    struct buffer interface;                                  /* the same as a list */
    struct hash_index keys;
    struct operand *remembered; /* by the numbers of the keys */
    bool in_initializer;        /* operations become constants, not code */
    unsigned address_count;     /* of the variables' addresses taken so far */
    bool states_no_wrap;        /* which needs an extension */
    bool failed;
};

/* module.c */

spirv_id new_id(struct writer *writer);
void append_word(struct buffer *words, uint32_t word);
struct words words_in(const struct buffer *words);
void write_instruction(struct writer *writer, enum section section, SpvOp op, struct words operands);
void write_with_text(struct writer *writer, enum section section, SpvOp op, struct words before, const char *text,
                     struct words after);

/* A type (whose own `type` is 0) or a constant. Equal ones have one id. */
spirv_id declare(struct writer *writer, SpvOp op, spirv_id type, struct words operands);

/* An operation with a result, one from OpenCL's extended set, and one without a result. */
spirv_id compute(struct writer *writer, SpvOp op, spirv_id type, struct words operands);
spirv_id compute_extended(struct writer *writer, uint32_t op, spirv_id type, struct words operands);
void perform(struct writer *writer, SpvOp op, struct words operands);

/* The words are a target, a decoration and its operands. */
void decorate(struct writer *writer, struct words words);
void require_capability(struct writer *writer, SpvCapability capability);

/* Fails the module, and logs the first thing that it cannot express. Writing may go on. Returns 0. */
spirv_id refuse(struct writer *writer, const char *what, const char *name);

/* What has been made for a pair of things, of which the second may be NULL. At first that is {0}.
 * The place is valid until the writer is next used. */
struct operand *recall(struct writer *writer, const void *thing, const void *aspect);

/* The oldest that has all that has been written, as in struct bundle_image. */
uint32_t module_version(const struct writer *writer);

/* Appends the module unless it has failed, and frees the writer's memory. */
bool finish_module(struct writer *writer, struct buffer *output);

/* types.c */

spirv_id type_id(struct writer *writer, LLVMTypeRef type);
spirv_id integer_type(struct writer *writer, unsigned bits); /* 1 bit is a Boolean */
spirv_id float_type(struct writer *writer, unsigned bits);
spirv_id vector_type(struct writer *writer, spirv_id element, unsigned width); /* for a width of 1, the element */
spirv_id pointer_type(struct writer *writer, spirv_id pointee, enum spirv_space space);
SpvStorageClass storage_class(enum spirv_space space);

/* A Boolean has no size in SPIR-V, so in memory it is a byte. */
LLVMTypeRef stored_type(LLVMTypeRef type);

spirv_id type_id_of(struct writer *writer, LLVMValueRef value);
enum spirv_space space_of(LLVMValueRef pointer);

/* values.c */

spirv_id word_constant(struct writer *writer, uint32_t value);
spirv_id integer_constant(struct writer *writer, LLVMTypeRef type, int64_t value); /* in each lane of a vector */
spirv_id splat(struct writer *writer, spirv_id scalar, spirv_id type, unsigned width);

struct operand find_operand(struct writer *writer, LLVMValueRef value);

/* The value with the type that type_id() gives it, and the same for an instruction's operand. */
spirv_id value_id(struct writer *writer, LLVMValueRef value);
spirv_id operand_id(struct writer *writer, LLVMValueRef user, unsigned index);
spirv_id pointer_to(struct writer *writer, LLVMValueRef pointer, spirv_id pointee);

/* operations.c */

/* Writes an instruction that is no variable, phi or terminator, or a constant expression. */
struct operand write_operation(struct writer *writer, LLVMValueRef operation);
spirv_id write_saturated_conversion(struct writer *writer, LLVMValueRef call, SpvOp op); /* of its first argument */

/* functions.c */

void write_functions(struct writer *writer, const struct bundle_image *image);
spirv_id write_function_call(struct writer *writer, LLVMValueRef call, LLVMValueRef callee);

/* After write_functions(), those of FEATURES_OF_SUB_GROUPS that a function and its callees need. */
uint32_t sub_group_needs(struct writer *writer, LLVMValueRef function);

/* arrays.c */

void split_long_tables(LLVMModuleRef module);

/* Makes each offset into a struct with a flexible array member one in bytes. */
void address_flexible_arrays(LLVMModuleRef module);

/* builtins.c */

spirv_id write_builtin_call(struct writer *writer, LLVMValueRef instruction);

#endif
