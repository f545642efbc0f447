/* Says how a kernel runs, and by source line what its vectors cannot do at full speed. */
#include "compiler/cpu/strategy/report.h"

#include "compiler/cpu/lower/atomics/waiting.h"
#include "compiler/cpu/lower/lower.h"
#include "compiler/cpu/strategy/cost.h"
#include "compiler/cpu/vector/calls.h"

#include <string.h>

void report_kernel(struct backend *backend, const struct item *item, unsigned dimension)
{
    if (backend->report)
        anycl__buffer_printf(backend->report, "kernel %s: work-items along dimension %u%s%s\n", item->name, dimension,
                             item->is_lone                ? ", across groups of one"
                             : item->has_sub_groups       ? ", a sub-group at a time"
                             : item->is_group_independent ? ", whatever the local size"
                                                          : "",
                             item->has_distinct_buffers ? ", if its buffers are distinct" : "");
}

void report_region(struct backend *backend, const struct kernel_build *build, unsigned index)
{
    if (!backend->report)
        return;
    if (index)
        anycl__buffer_printf(backend->report, "  after barrier %u: ", index);
    else
        anycl__buffer_append_text(backend->report, build->region_count > 1 ? "  from the start: " : "  ");
}

/* Unrolling and inlining repeat a line's instructions, but each remark is made once in a region. */
static void remark(struct backend *backend, size_t region_start, LLVMValueRef instruction, const char *text)
{
    unsigned length = 0, line = LLVMGetDebugLocLine(instruction);
    const char *file = line ? LLVMGetDebugLocFilename(instruction, &length) : NULL;
    const char *whole = file ? pool_format(backend->pool, "    %.*s:%u: %s\n", (int)length, file, line, text)
                             : pool_format(backend->pool, "    %s\n", text);
    if (!strstr(buffer_contents(backend->report) + region_start, whole))
        anycl__buffer_append_text(backend->report, whole);
}

static const char *explain_accesses(struct backend *backend, const struct access_plan *plan)
{
    const char *kind = LLVMIsAStoreInst(plan->group->leader) ? "scatter" : "gather";
    if (plan->test == TEST_PATTERN || plan->usual == ACCESS_WINDOW)
        return pool_format(backend->pool, "%s, unless a test finds that neighbouring work-items' addresses are close",
                           kind);
    if (plan->usual != ACCESS_STRIDED && plan->usual != ACCESS_ANYWHERE)
        return NULL;
    if (plan->stride)
        return pool_format(backend->pool, "%s: neighbouring work-items are %lld bytes apart", kind,
                           (long long)plan->stride);
    return pool_format(backend->pool, "%s: the distance between neighbouring work-items' addresses is not a constant",
                       kind);
}

static const char *explain_lanes(LLVMValueRef instruction)
{
    if (access_pointer(instruction))
        return "one work-item at a time: the access is atomic or volatile";
    if (has_mark(LLVMGetCalledValue(instruction), PRINTER_MARK))
        return "one work-item at a time: it prints";
    if (called_subroutine(instruction))
        return "one work-item at a time: the function handles a nested struct as one value";
    return is_retry_loop(instruction)
               ? "one work-item at a time: a loop that retries an atomic exchange"
               : "one work-item at a time, for those that need it: a built-in function's slow path";
}

/* `seen` has the forms of subroutines that have been explained. */
static void explain_function(struct backend *backend, const struct shapes *shapes, unsigned width, size_t start,
                             struct map *seen)
{
    struct map plans = plan_accesses(backend, shapes, width, backend->pool);
    for (unsigned i = 0; i < shapes->cfg->block_count; i++) {
        FOR_EACH_INSTRUCTION (instruction, shapes->cfg->blocks[i]->llvm) {
            const struct access_plan *plan = map_get(&plans, instruction);
            struct call_form *form = find_call_form(backend, shapes, instruction, width);
            if (form && !map_get(seen, form)) {
                map_put(seen, form, form);
                explain_function(backend, form->shapes, width, start, seen);
            }
            if (form || shape_of(shapes, instruction).kind != SHAPE_VARYING)
                continue;
            const char *text = plan                                         ? explain_accesses(backend, plan)
                               : runs_by_lanes(shapes, &plans, instruction) ? explain_lanes(instruction)
                                                                            : NULL;
            if (text)
                remark(backend, start, instruction, text);
        }
    }
}

void report_vector_region(struct backend *backend, const struct shapes *shapes, unsigned width)
{
    if (!backend->report)
        return;
    size_t start = backend->report->size;
    anycl__buffer_printf(backend->report, "vector width %u, %u at a time\n", width, shapes->request.lanes / width);
    explain_function(backend, shapes, width, start, &(struct map){.pool = backend->pool});
}

void report_scalar_region(struct backend *backend, const char *obstacle, LLVMValueRef place)
{
    if (!backend->report)
        return;
    const char *reason = obstacle ? obstacle : "vectors across work-items look slower";
    anycl__buffer_printf(backend->report, "scalar, because %s\n", reason);
    if (place && LLVMGetDebugLocLine(place))
        remark(backend, backend->report->size, place, pool_format(backend->pool, "scalar fallback: %s", reason));
}
