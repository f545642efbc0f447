/* Each piece is a job with its own copy of the module, in which the other pieces' definitions become declarations. */
#include "compiler/linker/pieces.h"

#include "compiler/analysis/ir.h"
#include "compiler/analysis/map.h"
#include "compiler/editing/editing.h"
#include "compiler/linker/linker.h"
#include "compiler/support/jobs.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

/* A piece costs about as much to start as 300 instructions do to compile, and 1% of the module to cut out. */
enum { PIECE_INSTRUCTIONS = 1000, MOST_PIECES = 8 };

/* A function that stays one of its own. */
struct root {
    LLVMValueRef function;
    size_t number, size, piece; /* the size counts what will be inlined */
};

struct cutting {
    struct generation work;
    struct root *roots;
    size_t root_count, piece_count;
};

struct piece {
    const struct cutting *cutting;
    size_t number; /* the first also has the variables */
};

static void share_definition(LLVMValueRef global, bool is_own)
{
    if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAppendingLinkage)
        return;
    if (!*value_name(global))
        LLVMSetValueName2(global, "unnamed.", strlen("unnamed."));
    LLVMSetLinkage(global, is_own ? LLVMExternalLinkage : LLVMAvailableExternallyLinkage);
    LLVMSetVisibility(global, LLVMHiddenVisibility);
}

static void keep_piece(const struct piece *piece)
{
    const struct cutting *cutting = piece->cutting;
    for (const struct root *root = cutting->roots; root < cutting->roots + cutting->root_count; root++)
        share_definition(root->function, root->piece == piece->number);
    FOR_EACH_GLOBAL (variable, cutting->work.module)
        share_definition(variable, piece->number == 0);
}

static bool emit(const struct generation *work, struct buffer *object)
{
    return work->finish(work->argument) && emit_module(work->module, work->machine, LLVMObjectFile, object, work->log);
}

static bool emit_piece(const void *argument, struct job_result *result)
{
    const struct piece *piece = argument;
    const struct cutting *cutting = piece->cutting;
    anycl__buffer_free(cutting->work.log);
    keep_piece(piece);
    bool emitted = run_passes(cutting->work.module, "elim-avail-extern,globaldce", NULL, cutting->work.log) &&
                   emit(&cutting->work, &result->output);
    anycl__buffer_append_text(&result->log, buffer_contents(cutting->work.log));
    return emitted;
}

static bool generate_in_pieces(const struct cutting *cutting, const char *entry_symbol, struct buffer *image)
{
    struct piece pieces[MOST_PIECES];
    struct job jobs[MOST_PIECES];
    struct bytes objects[MOST_PIECES];
    for (size_t i = 0; i < cutting->piece_count; i++) {
        pieces[i] = (struct piece){cutting, i};
        jobs[i] = (struct job){.run = emit_piece, .argument = &pieces[i]};
    }
    run_jobs(jobs, cutting->piece_count);
    bool emitted = true;
    for (size_t i = 0; i < cutting->piece_count && emitted; i++) {
        objects[i] = (struct bytes){jobs[i].result.output.data, jobs[i].result.output.size};
        anycl__buffer_append_text(cutting->work.log, buffer_contents(&jobs[i].result.log));
        emitted = jobs[i].result.succeeded;
    }
    bool linked = emitted && link_image(objects, cutting->piece_count, entry_symbol, image, cutting->work.log);
    for (size_t i = 0; i < cutting->piece_count; i++)
        job_result_free(&jobs[i].result);
    return linked;
}

static bool will_be_inlined(LLVMValueRef function)
{
    return function && find_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
}

static size_t inlined_size(LLVMValueRef function, struct map *sizes)
{
    size_t *size = map_get(sizes, function);
    if (size)
        return *size;
    map_put(sizes, function, size = pool_allocate(sizes->pool, 1, sizeof *size));
    FOR_EACH_IN_FUNCTION (call, function) {
        LLVMValueRef callee = LLVMIsACallInst(call) ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
        *size += will_be_inlined(callee) ? inlined_size(callee, sizes) : 1;
    }
    return *size;
}

static int by_falling_size(const void *first, const void *second)
{
    const struct root *a = first, *b = second;
    return a->size != b->size ? (a->size < b->size ? 1 : -1) : (a->number > b->number) - (a->number < b->number);
}

/* Each function, from the largest down, goes to the piece that has least so far. So the longest jobs start first. */
static void cut_module(struct cutting *cutting, struct pool *pool)
{
    struct map sizes = {.pool = pool};
    size_t total = 0, loads[MOST_PIECES] = {0};
    FOR_EACH_FUNCTION (function, cutting->work.module) {
        if (LLVMIsDeclaration(function) || will_be_inlined(function))
            continue;
        struct root root = {function, cutting->root_count, .size = inlined_size(function, &sizes)};
        POOL_APPEND(pool, cutting->roots, cutting->root_count, root);
        total += root.size;
    }
    if (!total)
        return;
    qsort(cutting->roots, cutting->root_count, sizeof *cutting->roots, by_falling_size);
    size_t piece_size = cutting->roots->size > PIECE_INSTRUCTIONS ? cutting->roots->size : PIECE_INSTRUCTIONS;
    size_t wanted = (total + piece_size - PIECE_INSTRUCTIONS / 2) / piece_size;
    cutting->piece_count = wanted < MOST_PIECES ? wanted : MOST_PIECES;
    for (struct root *root = cutting->roots; root < cutting->roots + cutting->root_count; root++) {
        for (size_t i = 1; i < cutting->piece_count; i++)
            root->piece = loads[i] < loads[root->piece] ? i : root->piece;
        loads[root->piece] += root->size;
    }
}

bool generate_image(const struct generation *generation, const char *entry_symbol, struct buffer *image)
{
    struct pool pool = {0};
    struct cutting cutting = {.work = *generation};
    if (!LLVMGetFirstGlobalAlias(generation->module))
        cut_module(&cutting, &pool);
    struct buffer object = {0};
    bool linked = cutting.piece_count > 1
                      ? generate_in_pieces(&cutting, entry_symbol, image)
                      : emit(generation, &object) && link_image(&(struct bytes){object.data, object.size}, 1,
                                                                entry_symbol, image, generation->log);
    anycl__buffer_free(&object);
    anycl__pool_free(&pool);
    return linked;
}
