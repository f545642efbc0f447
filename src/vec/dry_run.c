/* An expression that writes a vector and also uses it at another index is first run on copies, to see whether two
 * elements meet: kernels/expressions/marks.cl says how. The verdict is kept, unless it depends on a vector's contents.
 */
#include "vec/call.h"

#include "vec/generator/type.h"

#include <string.h>

enum { KEPT_RUNS = 256, SIDES = 3 };

/* A ring of what the verdicts depended on. Each record has the same number of words. */
struct dry_runs {
    size_t count;
    cl_ulong words[];
};

struct record {
    cl_ulong words[SIDES * (1 + ANYCL__MAX_OPERANDS)];
    size_t size;
};

static void add_shape(struct record *record, struct shape shape)
{
    record->words[record->size++] = shape.layers;
    record->words[record->size++] = shape.rows;
    record->words[record->size++] = shape.columns;
}

/* Returns false if the verdict depends on a vector's contents. */
static bool describe(const struct call *call, struct record *record)
{
    record->size = 0;
    add_shape(record, call->grid);
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        int use = call->uses[operand];
        if (use & USE_STEERS && is_vector(call, operand))
            return false;
        if (use & USE_WATCHED) {
            add_shape(record, anycl__vec_shape_of(call, operand));
        } else if (use & USE_STEERS) {
            cl_ulong *words = memset(&record->words[record->size], 0, sizeof call->operands[operand]);
            anycl__vec_store(call->site->types[operand], call->operands[operand], words);
            record->size += sizeof call->operands[operand] / sizeof *words;
        }
    }
    return true;
}

static bool has_passed(const struct dry_runs *runs, const struct record *record)
{
    for (size_t index = 0; runs && index < at_most(runs->count, KEPT_RUNS); index++) {
        if (memcmp(runs->words + index * record->size, record->words, record->size * sizeof *runs->words) == 0)
            return true;
    }
    return false;
}

static bool remember(const struct call *call, const struct record *record)
{
    struct dry_runs **runs = &call->known->dry_runs;
    size_t size = record->size * sizeof *record->words;
    if (!*runs)
        *runs = anycl__vec_allocate(&call->place, 1, sizeof **runs + KEPT_RUNS * size);
    if (*runs)
        memcpy((*runs)->words + (*runs)->count++ % KEPT_RUNS * record->size, record->words, size);
    return *runs != NULL;
}

/* The call with a copy in the place of each vector that it writes, and of any that coincides with one. */
struct rehearsal {
    struct call call;
    union anycl__value operands[ANYCL__MAX_OPERANDS];
    struct anycl__vector vectors[ANYCL__MAX_OPERANDS];
    struct storage copies[ANYCL__MAX_OPERANDS];
    cl_mem marks;
};

static bool substitute(struct rehearsal *rehearsal, const struct call *call, size_t written)
{
    const struct view *view = view_of(call, written);
    rehearsal->copies[written].memory = anycl__vec_create_buffer(&call->place, view->count, view->element_size, NULL);
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (!is_vector(call, operand) || !anycl__vec_coincide(view_of(call, operand), view))
            continue;
        struct anycl__vector *vector = &rehearsal->vectors[operand];
        *vector = *(const struct anycl__vector *)call->operands[operand].handle;
        vector->view.storage = &rehearsal->copies[written];
        vector->view.offset = 0;
        rehearsal->operands[operand].handle = vector;
    }
    return rehearsal->copies[written].memory != NULL;
}

static bool set_up(struct rehearsal *rehearsal, const struct call *call)
{
    rehearsal->call.operands =
        memcpy(rehearsal->operands, call->operands, call->operand_count * sizeof *call->operands);
    size_t marks = 1;
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        marks += call->uses[operand] & USE_WATCHED ? view_of(call, operand)->count : 0;
        if (call->uses[operand] & USE_WRITE && !substitute(rehearsal, call, operand))
            return false;
    }
    rehearsal->marks = anycl__vec_create_buffer(&call->place, marks, sizeof(cl_uint), NULL);
    return rehearsal->marks && anycl__vec_check(&call->place,
                                                anycl__vec_clear(call->place.ctx->queue, rehearsal->marks,
                                                                 sizeof(cl_uint), marks * sizeof(cl_uint)),
                                                "check the order of the elements");
}

static bool rehearse(const struct rehearsal *rehearsal, const struct call *call, cl_uint checks)
{
    struct launch launch = anycl__vec_begin(&rehearsal->call, "anycl_dry_run");
    for (size_t operand = 0; operand < call->operand_count && launch.status == CL_SUCCESS; operand++) {
        if (!rehearsal->copies[operand].memory)
            continue;
        const struct view *view = view_of(call, operand);
        launch.status =
            clEnqueueCopyBuffer(call->place.ctx->queue, view->storage->memory, rehearsal->copies[operand].memory,
                                view->offset * view->element_size, 0, view->count * view->element_size, 0, NULL, NULL);
    }
    anycl__vec_pass_buffer(&launch, rehearsal->marks);
    anycl__vec_pass(&launch, &checks, sizeof checks);
    anycl__vec_pass_operands(&launch);
    return anycl__vec_launch_items(&launch, call->count);
}

static bool run_dry(const struct call *call)
{
    struct rehearsal rehearsal = {.call = *call};
    cl_uint failed = 0;
    bool ran = set_up(&rehearsal, call) && rehearse(&rehearsal, call, false) && rehearse(&rehearsal, call, true) &&
               anycl__vec_fetch(call, rehearsal.marks, sizeof failed, &failed);
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (rehearsal.copies[operand].memory)
            clReleaseMemObject(rehearsal.copies[operand].memory);
    }
    if (rehearsal.marks)
        clReleaseMemObject(rehearsal.marks);
    if (!ran || !failed)
        return ran;
    return anycl__vec_fail(
        &call->place,
        "%s is written and also used at another index, where two elements meet, so the result would depend on "
        "their order: write to another vector, or use ANYCL_EVAL_INDEPENDENT if it would not",
        anycl__vec_name(call, failed - 1).text);
}

bool anycl__vec_is_free_of_races(const struct call *call)
{
    if (call->count < 2 || !(anycl__vec_all_uses(call->uses) & USE_WATCHED))
        return true;
    if (call->count >= UINT32_MAX)
        return anycl__vec_fail(&call->place,
                               "an update in place of %zu elements cannot be checked: use ANYCL_EVAL_INDEPENDENT",
                               call->count);
    struct record record;
    if (!describe(call, &record))
        return run_dry(call);
    return has_passed(call->known->dry_runs, &record) || (run_dry(call) && remember(call, &record));
}
