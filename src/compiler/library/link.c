/* Links built-ins into a module. They are first gathered in a module of their own, so that a user's function never
 * takes the place of one that a built-in calls, and so that the user's module, which may be large, is linked once. */
#include "compiler/library/archive.h"
#include "compiler/library/library.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Linker.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_SIZE = 256, MAX_PIECES_PER_ROUND = 256 };

struct piece {
    const char *data; /* NULL for none */
    size_t size, archive_number;
};

/* The pieces that define what the gathered functions call and do not have yet. */
struct round {
    struct piece pieces[MAX_PIECES_PER_ROUND];
    size_t count;
};

static struct piece find_in_archive(size_t archive_number, const char *name)
{
    const struct archive *archive = embedded_archives[archive_number].archive;
    const char *start = (const char *)archive;
    size_t low = 0, high = archive->entry_count;
    while (low < high) {
        const struct archive_entry *entry = &archive->entries[(low + high) / 2];
        int order = strcmp(name, start + entry->name_offset);
        if (order == 0)
            return (struct piece){start + entry->piece_offset, entry->piece_size, archive_number};
        if (order < 0)
            high = (low + high) / 2;
        else
            low = (low + high) / 2 + 1;
    }
    return (struct piece){0};
}

static struct piece find_piece(const char *name, enum builtin_target target)
{
    struct piece piece = {0};
    for (size_t i = 0; i < embedded_archive_count && !piece.data; i++)
        if (embedded_archives[i].targets & 1U << target)
            piece = find_in_archive(i, name);
    return piece;
}

bool is_builtin(const char *name, enum builtin_target target)
{
    return find_piece(name, target).data != NULL;
}

void visit_builtins(const char *prefix, enum builtin_target target, void (*visit)(const char *name, void *state),
                    void *state)
{
    for (size_t i = 0; i < embedded_archive_count; i++) {
        const struct archive *archive = embedded_archives[i].archive;
        for (size_t e = 0; embedded_archives[i].targets & 1U << target && e < archive->entry_count; e++) {
            const char *name = (const char *)archive + archive->entries[e].name_offset;
            if (strncmp(name, prefix, strlen(prefix)) == 0)
                visit(name, state);
        }
    }
}

static const char *name_of(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

static bool is_missing_builtin(LLVMValueRef function, enum builtin_target target)
{
    return LLVMIsDeclaration(function) && is_builtin(name_of(function), target);
}

static LLVMValueRef find_body(LLVMModuleRef module, const char *name, char body_name[MAX_NAME_SIZE])
{
    size_t length = strnlen(name, MAX_NAME_SIZE - sizeof BODY_SUFFIX);
    memcpy(body_name, name, length);
    memcpy(body_name + length, BODY_SUFFIX, sizeof BODY_SUFFIX);
    return LLVMGetNamedFunction(module, body_name);
}

static void replace_function(LLVMValueRef function, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(function, replacement);
    LLVMDeleteFunction(function);
}

/* A piece may also hold functions that an earlier archive overrides, so it must be linked after that archive's. */
static void add_piece(struct round *round, struct piece piece)
{
    for (size_t i = 0; i < round->count; i++)
        if (round->pieces[i].data == piece.data)
            return;
    size_t place = round->count++;
    for (; place > 0 && round->pieces[place - 1].archive_number > piece.archive_number; place--)
        round->pieces[place] = round->pieces[place - 1];
    round->pieces[place] = piece;
}

/* Points each missing built-in's callers at its body, and lists the pieces that hold the bodies not yet here. */
static void plan_round(LLVMModuleRef gathered, enum builtin_target target, struct round *round)
{
    round->count = 0;
    LLVMValueRef next;
    for (LLVMValueRef function = LLVMGetFirstFunction(gathered); function; function = next) {
        next = LLVMGetNextFunction(function);
        if (round->count == MAX_PIECES_PER_ROUND || !is_missing_builtin(function, target))
            continue;
        char body_name[MAX_NAME_SIZE];
        LLVMValueRef body = find_body(gathered, name_of(function), body_name);
        if (body) {
            replace_function(function, body);
        } else {
            add_piece(round, find_piece(name_of(function), target));
            LLVMSetValueName2(function, body_name, strlen(body_name));
        }
    }
}

static void copy_target(LLVMModuleRef to, LLVMModuleRef from)
{
    LLVMSetTarget(to, LLVMGetTarget(from));
    LLVMSetDataLayout(to, LLVMGetDataLayoutStr(from));
}

/* Bodies have linkonce linkage, so only those that `gathered` declares are read and linked. */
static bool link_piece(LLVMModuleRef gathered, struct piece piece)
{
    LLVMMemoryBufferRef bitcode = LLVMCreateMemoryBufferWithMemoryRange(piece.data, piece.size, "built-ins", false);
    LLVMModuleRef module;
    if (LLVMGetBitcodeModuleInContext2(LLVMGetModuleContext(gathered), bitcode, &module))
        return false;
    copy_target(module, gathered);
    return !LLVMLinkModules2(gathered, module);
}

static bool gather(LLVMModuleRef gathered, enum builtin_target target)
{
    struct round round;
    do {
        plan_round(gathered, target, &round);
        for (size_t i = 0; i < round.count; i++)
            if (!link_piece(gathered, round.pieces[i]))
                return false;
    } while (round.count > 0);
    return true;
}

static bool is_body(LLVMValueRef function)
{
    size_t length, suffix_length = strlen(BODY_SUFFIX);
    const char *name = LLVMGetValueName2(function, &length);
    return length > suffix_length && strcmp(name + length - suffix_length, BODY_SUFFIX) == 0;
}

/* Gives a body its plain name. If the module still declares that name, the body takes over its callers. */
static void adopt_body(LLVMModuleRef module, LLVMValueRef body)
{
    char name[MAX_NAME_SIZE] = {0};
    size_t length = strnlen(name_of(body), MAX_NAME_SIZE) - strlen(BODY_SUFFIX);
    memcpy(name, name_of(body), length);
    LLVMValueRef namesake = LLVMGetNamedFunction(module, name);
    if (namesake && LLVMIsDeclaration(namesake))
        replace_function(namesake, body);
    LLVMSetLinkage(body, LLVMInternalLinkage);
    LLVMSetValueName2(body, name, length);
}

static void adopt_bodies(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (LLVMGetLinkage(function) == LLVMExternalLinkage && is_body(function))
            adopt_body(module, function);
}

/* External linkage makes the linker take every body, although nothing refers to it by that name yet. */
static void export_bodies(LLVMModuleRef gathered)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(gathered); function; function = LLVMGetNextFunction(function))
        if (is_body(function))
            LLVMSetLinkage(function, LLVMExternalLinkage);
}

/* The mangled name of the form that -cl-fast-relaxed-math allows, with the same parameters, if the library has one. */
static bool find_relaxed_form(const char *name, enum builtin_target target, char relaxed[MAX_NAME_SIZE])
{
    static const char prefix[] = "__relaxed_";
    if (strncmp(name, "_Z", 2) != 0)
        return false;
    char *rest;
    unsigned long length = strtoul(name + 2, &rest, 10);
    int size = snprintf(relaxed, MAX_NAME_SIZE, "_Z%lu%s%s", length + strlen(prefix), prefix, rest);
    return size < MAX_NAME_SIZE && is_builtin(relaxed, target);
}

static bool is_relaxed_call(LLVMValueRef user)
{
    const LLVMFastMathFlags needed = LLVMFastMathApproxFunc | LLVMFastMathNoNaNs | LLVMFastMathNoInfs;
    return LLVMIsACallInst(user) && LLVMCanValueUseFastMathFlags(user) &&
           (LLVMGetFastMathFlags(user) & needed) == needed;
}

/* Each call decides for itself, since a linked program may have parts that were compiled with different options. */
static void use_relaxed_form(LLVMModuleRef module, LLVMValueRef function, const char *relaxed_name)
{
    LLVMValueRef relaxed = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef call = LLVMGetUser(use);
        if (!is_relaxed_call(call))
            continue;
        if (!relaxed)
            relaxed = LLVMAddFunction(module, relaxed_name, LLVMGlobalGetValueType(function));
        LLVMSetOperand(call, LLVMGetNumOperands(call) - 1, relaxed);
    }
}

static void use_relaxed_forms(LLVMModuleRef module, enum builtin_target target)
{
    char relaxed_name[MAX_NAME_SIZE];
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (LLVMIsDeclaration(function) && find_relaxed_form(name_of(function), target, relaxed_name))
            use_relaxed_form(module, function, relaxed_name);
}

bool link_builtins(LLVMModuleRef module, enum builtin_target target, struct buffer *log)
{
    use_relaxed_forms(module, target);
    LLVMModuleRef gathered = LLVMModuleCreateWithNameInContext("built-ins", LLVMGetModuleContext(module));
    copy_target(gathered, module);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        if (is_missing_builtin(function, target))
            LLVMAddFunction(gathered, name_of(function), LLVMGlobalGetValueType(function));

    if (!gather(gathered, target)) {
        LLVMDisposeModule(gathered);
        anycl__buffer_append_text(log, "error: cannot read the built-in functions; this anycl is damaged\n");
        return false;
    }
    export_bodies(gathered);
    if (LLVMLinkModules2(module, gathered)) {
        anycl__buffer_append_text(log, "error: cannot link the built-in functions into the program\n");
        return false;
    }
    adopt_bodies(module);
    return true;
}
