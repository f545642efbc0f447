/* Each piece is a job with its own copy of the module, in which the other pieces' definitions become declarations. */
#include "compiler/linker/pieces.h"

#include "compiler/analysis/ir.h"
#include "compiler/linker/linker.h"
#include "compiler/support/jobs.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

/* A piece costs about as much to start as 300 instructions do to compile. */
enum { PIECE_INSTRUCTIONS = 4000, MOST_PIECES = 32 };

struct cutting {
    struct generation work;
    size_t instruction_count, piece_count;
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

/* With the functions laid end to end, each belongs to the piece in which its middle lies. */
static void keep_piece(const struct piece *piece)
{
    const struct cutting *cutting = piece->cutting;
    size_t start = 0;
    FOR_EACH_FUNCTION (function, cutting->work.module) {
        size_t size = count_instructions(function);
        share_definition(function,
                         (start + size / 2) * cutting->piece_count / cutting->instruction_count == piece->number);
        start += size;
    }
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
    bool emitted = run_passes(cutting->work.module, "elim-avail-extern", NULL, cutting->work.log) &&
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

bool generate_image(const struct generation *generation, const char *entry_symbol, struct buffer *image)
{
    LLVMModuleRef module = generation->module;
    struct cutting cutting = {*generation, 0, 0};
    size_t largest = 0;
    FOR_EACH_FUNCTION (function, module) {
        size_t size = count_instructions(function);
        cutting.instruction_count += size;
        largest = size > largest ? size : largest;
    }
    size_t piece_size = largest > PIECE_INSTRUCTIONS ? largest : PIECE_INSTRUCTIONS;
    cutting.piece_count = (cutting.instruction_count + piece_size / 2) / piece_size;
    cutting.piece_count = cutting.piece_count < MOST_PIECES ? cutting.piece_count : MOST_PIECES;
    if (cutting.piece_count > 1 && !LLVMGetFirstGlobalAlias(module))
        return generate_in_pieces(&cutting, entry_symbol, image);
    struct buffer object = {0};
    bool linked = emit(generation, &object) &&
                  link_image(&(struct bytes){object.data, object.size}, 1, entry_symbol, image, generation->log);
    anycl__buffer_free(&object);
    return linked;
}
