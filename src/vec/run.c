/* Where every operation of vec.h enters the library. */
#include "vec/call.h"

#include "vec/generator/type.h"

static bool is_handle(const struct call *call, size_t operand)
{
    return call->site->types[operand] & (ANYCL__VECTOR | ANYCL__MATRIX);
}

static anycl_ctx *context_of(const struct call *call)
{
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (is_handle(call, operand) && call->operands[operand].handle)
            return ((const struct handle *)call->operands[operand].handle)->ctx;
    }
    return NULL;
}

static bool check_handle(const struct call *call, size_t operand)
{
    const struct handle *handle = call->operands[operand].handle;
    if (!handle)
        return anycl__vec_fail(&call->place, "%s is NULL", anycl__vec_name(call, operand).text);
    if (handle->ctx != call->place.ctx) {
        /* The caller may be watching either context. */
        struct place other = {handle->ctx, call->place.file, call->place.line};
        anycl__vec_fail(&other, "the operands belong to different contexts");
        return anycl__vec_fail(&call->place, "the operands belong to different contexts");
    }
    if (anycl__vec_is_mapped(call->place.ctx, view_of(call, operand)))
        return anycl__vec_fail(&call->place, "the storage of %s is mapped: call anycl_unmap first",
                               anycl__vec_name(call, operand).text);
    return true;
}

static bool check_operands(const struct call *call)
{
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (is_handle(call, operand) && !check_handle(call, operand))
            return false;
    }
    int kind = call->site->kind;
    if (((kind >= ANYCL__SUM && kind <= ANYCL__ARGMAX) || kind == ANYCL__FOLD || kind == ANYCL__SELECT) &&
        !call->result)
        return anycl__vec_fail(&call->place, "the pointer for the result is NULL");
    return true;
}

/* A loop that runs until a sum is small enough then ends after a failure. */
static void clear_result(const struct call *call)
{
    if (call->result && call->site->kind == ANYCL__SELECT)
        *(size_t *)call->result = 0;
    else if (call->result && call->site->result_type)
        anycl__vec_store(call->site->result_type, (union anycl__value){.as_complex_double = 0}, call->result);
    else if (call->result)
        *(size_t *)call->result = ANYCL_NO_INDEX;
}

static void (*const operations[])(const struct call *call) = {
    [ANYCL__EVAL] = anycl__vec_evaluate,
    [ANYCL__SUM] = anycl__vec_reduce,
    [ANYCL__MIN] = anycl__vec_reduce,
    [ANYCL__MAX] = anycl__vec_reduce,
    [ANYCL__ARGMIN] = anycl__vec_reduce,
    [ANYCL__ARGMAX] = anycl__vec_reduce,
    [ANYCL__INCLUSIVE_SCAN] = anycl__vec_scan,
    [ANYCL__EXCLUSIVE_SCAN] = anycl__vec_scan,
    [ANYCL__SORT] = anycl__vec_sort,
    [ANYCL__SORT_BY_KEY] = anycl__vec_sort,
    [ANYCL__SPMV] = anycl__vec_multiply,
    [ANYCL__FOLD] = anycl__vec_reduce_along,
    [ANYCL__ROWS] = anycl__vec_reduce_along,
    [ANYCL__COLUMNS] = anycl__vec_reduce_along,
    [ANYCL__BY_KEY] = anycl__vec_reduce_by_key,
    [ANYCL__HISTOGRAM] = anycl__vec_reduce_by_key,
    [ANYCL__PREFIXES] = anycl__vec_scan_segments,
    [ANYCL__SEGMENTS] = anycl__vec_scan_segments,
    [ANYCL__SELECT] = anycl__vec_select,
};

bool anycl__vec_enter(struct call *call, const struct anycl__descriptor *site, const struct anycl__function *functions,
                      vec_generator *generate)
{
    /* Sealing changes the descriptor after linking, so a link-time optimiser must not see its contents here. */
    const struct anycl__descriptor *volatile hidden = site;
    call->site = hidden;
    call->operand_count = anycl__vec_operand_count(call->site);
    call->place =
        (struct place){context_of(call), anycl__vec_field(call->site, FIELD_FILE), anycl__vec_line(call->site)};
    clear_result(call);
    if (!is_working(call->place.ctx) || !check_operands(call))
        return false;
    call->known = anycl__vec_prepare(&call->place, call->site, functions, generate);
    if (!call->known)
        return false;
    call->program = call->known->program;
    call->uses = call->known->uses;
    call->traits = call->known->traits;
    return true;
}

void anycl__operate(const struct anycl__descriptor *site, const struct anycl__function *functions,
                    const union anycl__value *operands, void *result)
{
    struct call call = {.operands = operands, .result = result};
    if (anycl__vec_enter(&call, site, functions, anycl__vec_generate) &&
        (!is_expression(call.site) || (anycl__vec_measure(&call) && anycl__vec_is_free_of_races(&call))))
        operations[call.site->kind](&call);
}
