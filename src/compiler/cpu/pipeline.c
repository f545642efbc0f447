/* One wrapper calls every pass for each of its subjects, and verifies, times, dumps or skips it. */
#include "compiler/cpu/pipeline.h"

#include "compiler/cpu/descriptor.h"
#include "compiler/cpu/kernel.h"
#include "compiler/cpu/passes.h"
#include "compiler/cpu/shares.h"
#include "compiler/cpu/strategy/candidate.h"
#include "compiler/linker/pieces.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum scope { MODULE, FUNCTION, KERNEL, ITEM, ITEM_FUNCTION, CANDIDATE, REGION, BUILD, PIECE, PIECE_FUNCTION, NO_SCOPE };

enum need { REQUIRED, FOR_SIZE, OPTIONAL, ALTERNATIVE, CHECKING, UNCHECKED };

struct pass {
    const char *name;
    enum scope scope; /* NO_SCOPE for a rule */
    enum need need;
    const char *llvm_passes; /* or NULL */
    union {
        MODULE_pass *MODULE, *PIECE;
        FUNCTION_pass *FUNCTION, *ITEM_FUNCTION, *PIECE_FUNCTION;
        KERNEL_pass *KERNEL;
        ITEM_pass *ITEM;
        CANDIDATE_pass *CANDIDATE;
        REGION_pass *REGION;
        BUILD_pass *BUILD;
        enum rule rule;
    } run;
};

static const struct pass passes[] = {
#define PASS(name, scope, need, function) {name, scope, need, .run.scope = (function)},
#define LLVM(name, scope, need, pipeline) {name, scope, need, .llvm_passes = (pipeline)},
#define RULE(name, id) {name, NO_SCOPE, OPTIONAL, .run.rule = USE_##id},
#include "compiler/cpu/passes.def"
};

/* Whether a variable lists the name, between commas. */
static bool is_listed(const char *variable, const char *name)
{
    for (const char *list = getenv(variable); list && *list; list += *list == ',') {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0)
            return true;
        list += length;
    }
    return false;
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value && strcmp(value, "0") != 0;
}

static bool may_be_skipped(const struct pass *pass)
{
    return pass->need != REQUIRED && pass->need != CHECKING;
}

static bool may_be_dumped(const struct pass *pass)
{
    return pass->scope != NO_SCOPE;
}

static void check_names(struct backend *backend, const char *variable, bool (*is_allowed)(const struct pass *))
{
    const char *list = getenv(variable), *allowed = "";
    size_t unknown_count = list && *list;
    for (; list && *list; list++)
        unknown_count += *list == ',';
    for (size_t i = 0; unknown_count && i < COUNT_OF(passes); i++) {
        if (is_allowed(&passes[i])) {
            unknown_count -= is_listed(variable, passes[i].name);
            allowed = pool_format(backend->pool, "%s %s", allowed, passes[i].name);
        }
    }
    if (unknown_count)
        backend_error(backend, "%s takes only these names, with commas between:%s", variable, allowed);
}

static void run_on_function(struct backend *backend, const struct pass *pass, LLVMValueRef function)
{
    if (pass->llvm_passes)
        optimize_function(backend, function, pass->llvm_passes);
    else
        pass->run.FUNCTION(backend, function);
}

static void run_on_item(struct backend *backend, const struct pass *pass, struct item *item)
{
    if (!item || backend->failed)
        return;
    if (pass->scope == ITEM)
        pass->run.ITEM(backend, item);
    else
        run_on_function(backend, pass, item->function);
}

static void run_on_candidate(struct backend *backend, const struct pass *pass, struct candidate *candidate)
{
    if (pass->scope == CANDIDATE)
        pass->run.CANDIDATE(backend, candidate);
    for (unsigned i = 0; pass->scope == REGION && i < candidate->build.region_count; i++)
        if (!candidate->regions[i].obstacle)
            pass->run.REGION(backend, &candidate->regions[i]);
}

static void run_on_kernel(struct backend *backend, const struct pass *pass, struct kernel *kernel)
{
    switch (pass->scope) {
    case ITEM:
    case ITEM_FUNCTION:
        for (unsigned i = 0; i < kernel->subroutine_count; i++)
            run_on_item(backend, pass, kernel->subroutines[i]);
        run_on_item(backend, pass, kernel->item);
        run_on_item(backend, pass, kernel->with_distinct_buffers);
        break;
    case CANDIDATE:
    case REGION:
        for (unsigned i = 0; i < kernel->candidate_count && !backend->failed; i++)
            run_on_candidate(backend, pass, &kernel->candidates[i]);
        break;
    case BUILD:
        for (unsigned i = 0; i < kernel->build_count; i++)
            pass->run.BUILD(backend, &kernel->builds[i]);
        if (kernel->fallback)
            pass->run.BUILD(backend, kernel->fallback);
        break;
    default:
        if (pass->need != ALTERNATIVE || may_have_alternative(kernel))
            pass->run.KERNEL(backend, kernel);
    }
}

static void run_on_subjects(struct backend *backend, const struct pass *pass)
{
    if (pass->scope == FUNCTION || pass->scope == PIECE_FUNCTION) {
        FOR_EACH_FUNCTION (function, backend->module)
            if (!LLVMIsDeclaration(function))
                run_on_function(backend, pass, function);
    } else if (pass->scope != MODULE && pass->scope != PIECE) {
        for (unsigned i = 0; i < backend->kernel_count && !backend->failed; i++)
            run_on_kernel(backend, pass, &backend->kernels[i]);
    } else if (pass->llvm_passes) {
        optimize_module(backend, pass->llvm_passes);
    } else {
        pass->run.MODULE(backend);
    }
}

static void print_time(const char *name, clock_t start)
{
    if (is_set("ANYCL_TIME_PASSES"))
        fprintf(stderr, "%9.1f ms  %s\n", 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC, name);
}

/* In one write, since several pieces may be at it. */
static void dump_module(const struct backend *backend)
{
    char *text = LLVMPrintModuleToString(backend->module);
    fputs(text, stderr);
    LLVMDisposeMessage(text);
}

static bool suits_checks(const struct backend *backend, const struct pass *pass)
{
    return backend->checks ? pass->need != UNCHECKED && pass->need != ALTERNATIVE : pass->need != CHECKING;
}

static void run_pass(struct backend *backend, const struct pass *pass)
{
    if (backend->failed || pass->scope == NO_SCOPE || is_listed("ANYCL_SKIP", pass->name))
        return;
    if (backend->debugging == DEBUG_VARIABLES && may_be_skipped(pass) && pass->need != FOR_SIZE)
        return;
    if (!suits_checks(backend, pass))
        return;
    clock_t start = clock();
    run_on_subjects(backend, pass);
    print_time(pass->name, start);
    if (is_listed("ANYCL_DEBUG_IR", pass->name))
        dump_module(backend);
    if (is_set("ANYCL_VERIFY") && !backend->failed)
        backend->failed = !verify_module(backend->module, pass->name, backend->log);
}

static bool is_for_pieces(const struct pass *pass)
{
    return pass->scope == PIECE || pass->scope == PIECE_FUNCTION;
}

static bool finish_piece(void *argument)
{
    struct backend *backend = argument;
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (is_for_pieces(&passes[i]))
            run_pass(backend, &passes[i]);
    return !backend->failed && verify_module(backend->module, "the CPU back end", backend->log);
}

/* Stops early where the module is to be cut into shares. */
static void run_until_pieces(struct backend *backend)
{
    for (; backend->next_pass < COUNT_OF(passes) && !backend->share_count; backend->next_pass++)
        if (!is_for_pieces(&passes[backend->next_pass]))
            run_pass(backend, &passes[backend->next_pass]);
}

static void finish_share(struct backend *backend, struct buffer *object)
{
    run_until_pieces(backend);
    backend->failed =
        !finish_piece(backend) || !emit_module(backend->module, backend->machine, LLVMObjectFile, object, backend->log);
}

void run_pipeline(struct backend *backend, struct buffer *image)
{
    check_names(backend, "ANYCL_SKIP", may_be_skipped);
    check_names(backend, "ANYCL_DEBUG_IR", may_be_dumped);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (passes[i].scope == NO_SCOPE && is_listed("ANYCL_SKIP", passes[i].name))
            backend->skipped_rules |= UINT64_C(1) << passes[i].run.rule;
    run_until_pieces(backend);
    struct generation generation = {backend->module, backend->machine, backend->log, finish_piece, backend};
    if (backend->share_count)
        generate_in_shares(backend, finish_share, image);
    else
        backend->failed = backend->failed || !generate_image(&generation, MODULE_SYMBOL, image);
}
