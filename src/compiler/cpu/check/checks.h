/* The instrumentation of `anycl check`, shared by the files of this folder. bundle/check_abi.h says what it calls.
 *
 * It comes before any optimisation, which would merge accesses and delete bad ones. It adds only ordinary code, which
 * the later passes simplify and widen with the rest. An origin is worked out beside its pointer and never from it, so
 * private arrays can still be taken apart or interleaved. */
#ifndef ANYCL_COMPILER_CPU_CHECK_CHECKS_H
#define ANYCL_COMPILER_CPU_CHECK_CHECKS_H

#include "bundle/check_abi.h"
#include "bundle/format/protocol.h"
#include "compiler/cpu/lower/item.h"

struct variable {
    LLVMValueRef name, address;
    uint64_t size, tag;
    enum check_space space;
    struct check_use use;
};

struct instrumenter {
    struct backend *backend;
    LLVMBuilderRef builder;
    struct map site_numbers, file_names, variables; /* the last by alloca, global or parameter */
    LLVMValueRef *sites;
    struct variable **variable_list;
    unsigned site_count, variable_count;
    struct map argument_uses; /* by the parameters of item functions */
    struct check_use recalled_use;
    struct map origins, roots;
    bool recalls;
};

static inline bool is_checking(const struct instrumenter *instrumenter, enum request_flag checks)
{
    return instrumenter->backend->checks & checks;
}

static inline bool is_pointer(LLVMValueRef value)
{
    return has_kind(LLVMTypeOf(value), LLVMPointerTypeKind);
}

/* See retarget_module. */
static inline bool is_item_function(LLVMValueRef function)
{
    return LLVMGetLinkage(function) == LLVMWeakAnyLinkage;
}

/* tables.c */
/* The number of the site, which is at the instruction's line. */
LLVMValueRef site_at(struct instrumenter *instrumenter, LLVMValueRef instruction, struct check_site site);
struct variable *add_variable(struct instrumenter *instrumenter, const char *name, uint64_t size,
                              enum check_space space, unsigned tag_flags);
struct variable *variable_of(struct instrumenter *instrumenter, LLVMValueRef object); /* or NULL */
struct check_use *argument_use(struct instrumenter *instrumenter, LLVMValueRef parameter);
void describe_checks(struct instrumenter *instrumenter);

/* hooks.c: calls where the builder is. The hooks' frame and work-item are left out of the arguments. */
enum hook { HOOK_FAULT, HOOK_ACCESS, HOOK_SYNCHRONIZE, HOOK_REMEMBER, HOOK_RECALL };
LLVMValueRef build_hook(struct backend *backend, enum hook hook, const LLVMValueRef *arguments);
LLVMValueRef build_item_number(struct backend *backend);
/* Leaves the builder in new code before the instruction that runs if the condition holds, and returns that code's last
 * instruction. */
enum likelihood { RARELY, OFTEN };
LLVMValueRef build_if(struct backend *backend, LLVMValueRef instruction, LLVMValueRef condition, enum likelihood);

/* origins.c */
struct origin {
    LLVMValueRef offset, size, tag; /* i64, i64 and i32 */
};

/* All that a pointer may have been derived from: allocas, globals, parameters, and whatever has to be recalled. */
struct roots {
    LLVMValueRef *list;
    unsigned count;
};

/* This moves the builder. `user` is an instruction that uses the pointer. */
struct origin origin_of(struct instrumenter *instrumenter, LLVMValueRef pointer, LLVMValueRef user);
struct roots roots_of(struct instrumenter *instrumenter, LLVMValueRef pointer);
/* If the instruction puts a pointer where its origin cannot follow, tells the checker of it. */
void remember_escape(struct instrumenter *instrumenter, LLVMValueRef instruction);

/* components.c: clang reads a whole vector for one component, and writes it back whole to change one. */
enum { MOST_COMPONENTS = 16, ALL_COMPONENTS = (1 << MOST_COMPONENTS) - 1 };
unsigned used_components(LLVMValueRef load);
/* The load that a store of some components begins with, or NULL. Sets those that it may change. */
LLVMValueRef find_component_store(LLVMValueRef store, unsigned *components);
void split_component_store(struct backend *backend, LLVMValueRef store);

/* accesses.c */
struct access {
    LLVMValueRef instruction;
    unsigned operand; /* the pointer's */
    struct check_site site;
    struct origin origin;
    bool may_have_marks, may_be_watched;
};

static inline LLVMValueRef pointer_of(const struct access *access)
{
    return LLVMGetOperand(access->instruction, access->operand);
}

/* Sets the destination and the source of a block copy, or the one access of anything else. Returns how many. */
unsigned find_accesses(struct instrumenter *instrumenter, LLVMValueRef instruction, struct access accesses[2]);
void check_accesses(struct instrumenter *instrumenter, const struct access *accesses, unsigned count);
LLVMValueRef build_length(struct backend *backend, const struct access *access);
/* Adds a value to a hash of 32 bits. Zeros leave one of 0 as it is, however many they are. */
LLVMValueRef build_hash(struct backend *backend, LLVMValueRef hash, LLVMValueRef value);

/* marks.c: which bytes of private memory have been written. */
bool is_automatic_zeroing(LLVMValueRef instruction);
void add_marks(struct instrumenter *instrumenter, LLVMValueRef variable); /* in place of the alloca */
void clear_marks(struct instrumenter *instrumenter, LLVMValueRef variable);
void set_marks(struct instrumenter *instrumenter, const struct access *write);
void test_marks(struct instrumenter *instrumenter, const struct access *read);
void copy_marks(struct instrumenter *instrumenter, const struct access *write, const struct access *read);

/* scalars.c */
void check_scalar_read(struct instrumenter *instrumenter, LLVMValueRef call);

/* calls.c: an asynchronous copy is dealt with before it is inlined, and the others after that step. */
bool is_collective_call(LLVMValueRef instruction);
void check_builtin_call(struct instrumenter *instrumenter, LLVMValueRef call, bool has_inlined);

/* images.c: `name` is the callee's, without the prefix of its mangling. */
void check_image_call(struct instrumenter *instrumenter, LLVMValueRef call, const char *name);

/* inlining.c */
void inline_pointer_functions(struct backend *backend);

#endif
