/* Writes OpenCL C 1.2 from the plain LLVM code that opencl_c.c leaves.
 *
 * The text is made of pieces: functions, tables and typedefs. Each knows the pieces that it uses and what it needs of a
 * device, so a kernel that cannot be written, or that a device cannot take, is left out without harm to the others. */
#ifndef ANYCL_COMPILER_GPU_OPENCL_C_WRITER_H
#define ANYCL_COMPILER_GPU_OPENCL_C_WRITER_H

#include "compiler/analysis/map.h"
#include "compiler/gpu/mangling.h"
#include "compiler/gpu/spir.h"

/* Where a pointer may point, as a set. OpenCL C 1.2 has no generic pointers, so one that may point to several spaces is
 * a ulong with a tag in its top bits. */
enum spaces { IN_GLOBAL = 1, IN_PRIVATE = 2, IN_LOCAL = 4, IN_CONSTANT = 8, IN_ANY = 15 };

/* What a piece needs that the driver's preprocessor can test. */
enum condition { WITH_IMAGES = 1, WITH_3D_WRITES = 2, WITH_DEPTH_IMAGES = 4, WITH_READ_WRITE_IMAGES = 8 };

/* A bool is an unsigned number of one bit. A vector of them is one of signed masks, as OpenCL C's comparisons give. */
struct c_type {
    struct number_type number;
    const char *opaque; /* in place of the number: the name of an image, sampler or event type */
    unsigned spaces;    /* if not 0, it is a pointer to the above */
};

/* The text is an identifier or has brackets enough for any use. It is NULL for a call that gives nothing. */
struct expression {
    const char *text;
    struct c_type type;
};

struct piece {
    const char *name;
    struct buffer text;
    struct expression value; /* of a variable: its address */
    struct piece **uses;
    size_t use_count;
    uint32_t needs;      /* enum device_feature; these three include those of the pieces that it uses */
    unsigned conditions; /* enum condition */
    const char *problem; /* the first thing that OpenCL C cannot express, or NULL */
    bool is_local;       /* a variable that each kernel declares, and hands on to the functions that use it */
    bool is_open, is_printed;
};

struct function_state {
    struct buffer variables, statements;
    struct map expressions; /* by LLVM's value */
    unsigned variable_count, depth;
    const char *no_event;
    /* Tagged pointers whose space the enclosing statements have tested. */
    struct known_space {
        LLVMValueRef pointer;
        unsigned space;
    } known[MAX_BUILTIN_ARGUMENTS];
    unsigned known_count;
};

/* Start from {0}, `module` and `options`, and call start_writer(). */
struct writer {
    LLVMModuleRef module;
    const struct build_options *options;

    struct pool pool;
    struct piece **pieces;
    size_t piece_count;
    struct map by_value;
    struct hash_index names;
    struct piece **by_name;
    struct map spaces;         /* of global and generic pointers, and of functions' results */
    unsigned stored_spaces[2]; /* of global and of generic pointers that are in memory or made integers */

    struct piece *piece; /* the one being written */
    struct function_state *function;
};

#define TEXT(...) pool_format(&writer->pool, __VA_ARGS__)

/* pieces.c */

void start_writer(struct writer *writer);
void free_writer(struct writer *writer);

/* Makes the current piece use that of a function or variable, which `write` fills in the first time. */
struct piece *use_global(struct writer *writer, LLVMValueRef global, void (*write)(struct writer *, LLVMValueRef));

/* Makes it use a piece by name. Returns that piece if it is new, and the caller then gives it its text. */
struct piece *use_named(struct writer *writer, const char *name);

/* The same for a text that uses no other piece. Returns the name. */
const char *use_text(struct writer *writer, const char *name, const char *text);

/* Fails the current piece. Writing may go on with the result. */
struct expression refuse_text(struct writer *writer, const char *what, const char *name);

/* Appends the program that has these kernels. */
void print_program(struct writer *writer, struct piece *const *kernels, size_t count, struct buffer *output);

/* spaces.c */

void infer_spaces(struct writer *writer);
unsigned spaces_of(const struct writer *writer, LLVMValueRef pointer); /* or of a function's result; never 0 */
unsigned stored_spaces(const struct writer *writer, LLVMTypeRef pointer);
bool is_tagged(unsigned spaces);
const char *space_name(unsigned space);

/* A pointer in the form that another type has. */
const char *convert_pointer(struct writer *writer, struct expression pointer, struct c_type type);

/* A condition that a tagged pointer is in one space, and the pointer if that holds. */
const char *test_space(struct writer *writer, const char *tagged, unsigned space);
struct expression untag(struct writer *writer, const char *tagged, unsigned space);

/* types.c */

struct c_type number_of(enum number_kind kind, unsigned bits, unsigned width);
struct c_type with_kind(struct c_type type, enum number_kind kind); /* floats and bools stay as they are */
struct c_type bytes_in(unsigned spaces);
bool is_truth(LLVMTypeRef type); /* or a vector of them */

/* The usual type for a value, or for a function's result; and that for a type in memory. Integers are unsigned. */
struct c_type c_type_of(struct writer *writer, LLVMValueRef value);
struct c_type stored_c_type(struct writer *writer, LLVMTypeRef type);

/* What an object of this type is best seen as an array of. Its size divides the type's. */
struct c_type unit_of(struct writer *writer, LLVMTypeRef type);
unsigned c_size(struct c_type type);

const char *type_name(struct writer *writer, struct c_type type);

/* A name for the type through which any memory may be read and written, whatever its alignment and declared type. */
const char *access_type_name(struct writer *writer, struct c_type type);

/* The declaration of an array with room for the type, less its semicolon. */
const char *array_declaration(struct writer *writer, const char *name, LLVMTypeRef type, unsigned alignment);

/* constants.c */

const char *number_literal(struct writer *writer, LLVMValueRef constant, struct c_type type);
const char *string_literal(struct writer *writer, LLVMValueRef pointer); /* or NULL */
struct expression variable_address(struct writer *writer, LLVMValueRef variable);

/* values.c */

void write_line(struct writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
struct expression new_variable(struct writer *writer, struct c_type type);
void set_expression(struct writer *writer, LLVMValueRef value, struct expression expression);
struct expression expression_of(struct writer *writer, LLVMValueRef value);

/* The same bits in another type of the same shape. */
const char *convert_to(struct writer *writer, struct expression expression, struct c_type type);
const char *value_as(struct writer *writer, LLVMValueRef value, struct c_type type);
const char *operand_as(struct writer *writer, LLVMValueRef user, unsigned index, struct c_type type);

/* Any instruction but a phi or a terminator. */
void write_statement(struct writer *writer, LLVMValueRef instruction);

/* operations.c and vectors.c: instructions and constant expressions that only compute. */

struct expression write_computation(struct writer *writer, LLVMValueRef operation);
struct expression write_lane_operation(struct writer *writer, LLVMValueRef operation, LLVMOpcode opcode);

/* memory.c */

struct expression write_offset(struct writer *writer, LLVMValueRef offset);
struct expression write_access(struct writer *writer, LLVMValueRef access);
struct expression write_block_call(struct writer *writer, LLVMValueRef call); /* of memcpy or memset */
void write_block_copy(struct writer *writer, struct expression target, struct expression source, uint64_t size,
                      unsigned alignment);

/* A pointer that is not tagged, or whose space is known here, as one to the named type. */
const char *pointer_to_named(struct writer *writer, LLVMValueRef pointer, const char *pointee);

/* atomics.c */

bool is_atomic_access(LLVMValueRef instruction);
struct expression write_atomic(struct writer *writer, LLVMValueRef access);
struct expression write_exchange_result(struct writer *writer, LLVMValueRef extraction);
const char *device_fence(struct writer *writer);

/* builtins.c and sub_groups.c */

struct expression write_builtin(struct writer *writer, LLVMValueRef instruction);

/* The spaces in which a call of a built-in can take its pointers, or 0 if it takes tagged ones as they are. */
unsigned builtin_spaces(LLVMValueRef call);

/* What a function of sub-groups needs, by its name and first parameter. 0 for any other function. */
uint32_t needs_of_sub_group_function(const char *name, struct number_type first);

/* overlay.c */

void overlay_arrays(LLVMValueRef function);

/* control.c */

void write_body(struct writer *writer, LLVMValueRef function);

/* functions.c */

struct piece *write_kernel(struct writer *writer, LLVMValueRef kernel, const struct bundle_kernel *signature);
struct expression write_own_call(struct writer *writer, LLVMValueRef call, LLVMValueRef callee);

#endif
