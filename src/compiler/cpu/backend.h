/* What every pass of the CPU back end works on, and shorthands for making LLVM code in it. */
#ifndef ANYCL_COMPILER_CPU_BACKEND_H
#define ANYCL_COMPILER_CPU_BACKEND_H

#include "compiler/analysis/ir.h"
#include "compiler/analysis/map.h"
#include "compiler/cpu/cpu.h"
#include "compiler/cpu/target.h"
#include "compiler/editing/editing.h"
#include "compiler/support/llvm.h"

struct frame;
struct kernel;
struct share;

/* What the image keeps for debuggers. With variables, nothing is optimised. */
enum debugging { NO_DEBUGGING, DEBUG_LINES, DEBUG_VARIABLES };

struct backend {
    const struct cpu_target *target;
    const struct cpu_target *plan; /* what to vectorise for, or NULL for the scalar reference build */
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTargetMachineRef machine;
    LLVMTargetDataRef layout;
    LLVMTypeRef i1, i8, i32, i64, pointer;
    struct pool *pool; /* lives as long as the compilation */
    struct buffer *log, *report;
    struct kernel *kernels;
    unsigned kernel_count;
    struct map kept_functions;  /* those that some kernel has a copy of as a subroutine */
    const struct share *shares; /* see shares.h */
    unsigned share_count;       /* 0 unless the module is yet to be cut */
    struct map subroutines;     /* see vector/calls.h */
    uint64_t global_variable_size;
    bool flushes_denormals;
    uint32_t checks;     /* of REQUEST_CHECKS: see check/checks.h */
    bool avoids_gathers; /* in the build that is being widened: see add_gatherless_build */
    enum wanted_builds wanted_builds;
    bool is_for_lone_items, is_for_several_items, is_for_few_items;
    uint32_t span_size[3]; /* as in struct compiler_request */
    enum debugging debugging;
    struct frame *frames; /* see debug/frames.h */
    unsigned frame_count;
    LLVMMetadataRef line;   /* NULL, or what build_in gives to what is built next */
    uint64_t skipped_rules; /* a bit for each enum rule */
    size_t next_pass;       /* a row of passes.def */
    bool failed;            /* the log says why */
};

void backend_error(struct backend *backend, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Run a pipeline written as for `opt -passes`. */
void optimize_module(struct backend *backend, const char *pipeline);
void optimize_function(struct backend *backend, LLVMValueRef function, const char *pipeline);

#define COMBINE "instcombine<no-verify-fixpoint>"
#define TIDY COMBINE ",simplifycfg"
#define UNROLL_FULLY(options) "loop-unroll<O3;no-partial;no-runtime;no-peeling;no-profile-peeling;" options ">"

static inline uint64_t round_up(uint64_t number, uint64_t multiple)
{
    return (number + multiple - 1) / multiple * multiple;
}

uint64_t size_of(const struct backend *backend, LLVMTypeRef type);

/* An internal function with the target's attributes. */
LLVMValueRef add_function(struct backend *backend, const char *name, LLVMTypeRef type);
LLVMValueRef add_function_like(struct backend *backend, const char *name, LLVMValueRef model, LLVMTypeRef result);
/* Calls a function that the back end later replaces, and that LLVM may move and merge. It returns a value like its
 * first argument. */
LLVMValueRef build_pure_call(struct backend *backend, const char *name, LLVMValueRef *arguments, unsigned count);
/* Calls the same primitive of our own as `call`, with a vector for each operand. */
LLVMValueRef build_named_vector_call(struct backend *backend, LLVMValueRef call, LLVMValueRef *vectors);
void set_target_attributes(struct backend *backend, LLVMValueRef function);

void remove_attributes(LLVMValueRef function, LLVMAttributeIndex index); /* all of a parameter's */

/* A mark is an attribute of our own on a function. Copies do not inherit it. */
#define MARK_PREFIX "anycl."
void add_mark(LLVMValueRef function, const char *mark);
bool has_mark(LLVMValueRef function, const char *mark);

unsigned metadata_kind(const struct backend *backend, const char *name);
/* Gives the instruction metadata that holds the constant, or nothing if that is NULL. */
void set_mark(struct backend *backend, LLVMValueRef instruction, const char *kind, LLVMValueRef constant);
/* The instruction's data operands, in an array that the caller may change. */
LLVMValueRef *list_operands(struct backend *backend, LLVMValueRef instruction);

LLVMValueRef add_constant(struct backend *backend, LLVMValueRef contents);

/* The function that the builder is in, and a new block at its end. */
LLVMValueRef current_function(const struct backend *backend);
LLVMBasicBlockRef add_block(struct backend *backend, const char *name);
void build_in(struct backend *backend, LLVMBasicBlockRef block);

/* What is built next also takes the instruction's source line. */
void build_before(struct backend *backend, LLVMValueRef instruction);

/* Moves what precedes `instruction` into a new block, which takes over the predecessors and is left without a
 * terminator, with the builder at its end. */
LLVMBasicBlockRef split_before(struct backend *backend, LLVMValueRef instruction);

/* Replaces an instruction with two copies, each in a block of its own. The first runs where the condition holds. */
struct copies {
    LLVMValueRef if_true, if_false;
};
struct copies fork_instruction(struct backend *backend, LLVMValueRef instruction, LLVMValueRef condition);

/* An alloca in the entry block of the function that the builder is in. */
LLVMValueRef build_variable(struct backend *backend, LLVMTypeRef type);
LLVMValueRef build_read(struct backend *backend, LLVMValueRef variable);

LLVMValueRef build_offset(struct backend *backend, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef build_constant_offset(struct backend *backend, LLVMValueRef pointer, int64_t bytes);
LLVMValueRef build_load(struct backend *backend, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef build_store(struct backend *backend, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef build_call(struct backend *backend, LLVMValueRef function, LLVMValueRef *arguments);

/* Passes an i64 or a pointer through an empty piece of assembly, which the instruction selector cannot see through. */
LLVMValueRef pin_to_register(struct backend *backend, LLVMValueRef word);

/* `overloads` are the types in the intrinsic's full name, and end with NULL. */
LLVMValueRef build_intrinsic(struct backend *backend, const char *name, LLVMTypeRef *overloads,
                             LLVMValueRef *arguments);
LLVMValueRef build_minimum(struct backend *backend, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef build_has_flag(struct backend *backend, LLVMValueRef flags, int64_t wanted); /* any of them */

/* A branch that nearly always goes to `usual`. */
void build_likely_branch(struct backend *backend, LLVMValueRef condition, LLVMBasicBlockRef usual,
                         LLVMBasicBlockRef rare);

/* A loop whose body runs at least once, with `index` counting from 0 up to `count`. */
struct counted_loop {
    LLVMValueRef index, count;
    LLVMValueRef step; /* 1, unless the body sets another that does not pass the count */
};

struct counted_loop begin_loop(struct backend *backend, LLVMValueRef count);
void end_loop(struct backend *backend, struct counted_loop loop);

#endif
