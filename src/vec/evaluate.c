/* The operands of an expression, and ANYCL_EVAL. */
#include "vec/call.h"

#include "vec/generator/source.h"
#include "vec/generator/type.h"

#include <float.h>

enum { GPU_GROUPS_PER_UNIT = 8, GPU_ELEMENTS_PER_ITEM = 4 };

/* What says most plainly that a vector has an element for each INDEX. One that the text never mentions is there for
 * its length. */
enum claim { NO_CLAIM, INDEXED, READ_AT_INDEX, WRITTEN_AT_INDEX, PLAIN };

static enum claim claim_of(const struct call *call, size_t operand)
{
    int use = call->uses[operand];
    if (!is_vector(call, operand) || use & USE_REPEATED)
        return NO_CLAIM;
    if (use & USE_PLAIN || !use)
        return PLAIN;
    return use & USE_WRITE_HERE ? WRITTEN_AT_INDEX : use & USE_READ_HERE ? READ_AT_INDEX : INDEXED;
}

/* COUNT is the length of the vectors with the strongest claim, which must agree. */
static bool find_count(const struct call *call, size_t *count)
{
    size_t leader = 0;
    for (size_t operand = 1; operand < call->operand_count; operand++)
        leader = claim_of(call, operand) > claim_of(call, leader) ? operand : leader;
    enum claim strongest = claim_of(call, leader);
    *count = view_of(call, leader)->count;
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        enum claim claim = claim_of(call, operand);
        if (claim == NO_CLAIM || view_of(call, operand)->count == *count)
            continue;
        if (strongest == INDEXED)
            return anycl__vec_fail(
                &call->place,
                "unequal lengths: %s has %zu elements and %s has %zu, and nothing says which is COUNT: "
                "use a vector without brackets, or list one of that length that the text does not mention",
                anycl__vec_name(call, leader).text, *count, anycl__vec_name(call, operand).text,
                view_of(call, operand)->count);
        bool falls_short = view_of(call, operand)->count < *count &&
                           (claim == WRITTEN_AT_INDEX || (claim == READ_AT_INDEX && strongest != PLAIN));
        if (claim == strongest || falls_short)
            return anycl__vec_require_equal_lengths(call, leader, operand);
    }
    return true;
}

/* Work-items run in no order, so none may read what another writes. */
static bool check_writes(const struct call *call, size_t written, size_t count)
{
    int use = call->uses[written];
    if ((use & USE_WRITE_HERE && use & USE_ELSEWHERE) ||
        (use & USE_WRITE_ELSEWHERE && use & (USE_READ_HERE | USE_READ_ELSEWHERE)))
        return anycl__vec_fail(&call->place,
                               "%s is written and also used at another index, so the result would "
                               "depend on the order of the elements: write to another vector",
                               anycl__vec_name(call, written).text);
    for (size_t other = 0; other < call->operand_count; other++) {
        if (other == written || !is_vector(call, other) || !(call->uses[other] & (USE_PLAIN | USE_INDEXED)))
            continue;
        bool are_alike = !((call->site->types[written] ^ call->site->types[other]) & ANYCL__ELEMENT);
        bool in_step = are_alike && !((use | call->uses[other]) & USE_ELSEWHERE) &&
                       view_of(call, other)->count >= count &&
                       anycl__vec_coincide(view_of(call, written), view_of(call, other));
        if (!in_step && !anycl__vec_require_apart(call, written, other))
            return false;
    }
    return true;
}

static bool check_conversion(const struct call *call, size_t operand)
{
    const unsigned long long exact = 1 << FLT_MANT_DIG, value = call->operands[operand].integer;
    if (!(call->uses[operand] & USE_CONVERTED) || call->place.ctx->has_doubles || value <= exact ||
        (anycl__vec_type(call->site->types[operand])->is_signed && 0 - value <= exact))
        return true;
    return anycl__vec_fail(&call->place,
                           "%s has more bits than a float, and %s lacks double precision. If a float will do, cast it",
                           anycl__vec_name(call, operand).text, call->place.ctx->device_name);
}

bool anycl__vec_measure(const struct call *call, size_t *count)
{
    if (!find_count(call, count))
        return false;
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (!is_vector(call, operand) && !check_conversion(call, operand))
            return false;
        if (call->uses[operand] & USE_INDEXED && *count > 0 && view_of(call, operand)->count == 0)
            return anycl__vec_fail(&call->place, "%s is indexed but empty", anycl__vec_name(call, operand).text);
        if (call->uses[operand] & USE_WRITE && !check_writes(call, operand, *count))
            return false;
    }
    return true;
}

/* The kernel's anycl_extents. */
static void pass_extents(struct launch *launch, size_t count)
{
    const struct call *call = launch->call;
    cl_ulong extents[1 + 2 * ANYCL__MAX_OPERANDS], *next = extents;
    *next++ = count;
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (call->uses[operand] & USE_REPEATED || !is_vector(call, operand))
            continue;
        *next++ = view_of(call, operand)->offset;
        if (call->uses[operand] & USE_INDEXED)
            *next++ = view_of(call, operand)->count;
    }
    anycl__vec_pass(launch, extents, (size_t)(next - extents) * sizeof *extents);
}

void anycl__vec_pass_operands(struct launch *launch, size_t count)
{
    const struct call *call = launch->call;
    pass_extents(launch, count);
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (call->uses[operand] & USE_REPEATED)
            continue;
        if (is_vector(call, operand))
            anycl__vec_pass_buffer(launch, view_of(call, operand)->storage->memory);
        else
            anycl__vec_pass(launch, &call->operands[operand], anycl__vec_type(call->site->types[operand])->size);
    }
}

/* A GPU takes longer to start a group than a short expression takes to run, so once it is full each work-item takes a
 * few elements. More would balance uneven work less well. */
static size_t count_groups(const anycl_ctx *ctx, size_t rows)
{
    size_t enough = (size_t)ctx->compute_units * GPU_GROUPS_PER_UNIT;
    if (ctx->family == FAMILY_CPU || rows <= enough)
        return rows;
    return rows < enough * GPU_ELEMENTS_PER_ITEM ? enough : divide_up(rows, GPU_ELEMENTS_PER_ITEM);
}

void anycl__vec_evaluate(const struct call *call)
{
    size_t count, group_size = call->program->group_size;
    if (!anycl__vec_measure(call, &count) || count == 0)
        return;
    struct launch launch = anycl__vec_begin(call, "anycl_evaluate");
    anycl__vec_pass_operands(&launch, count);
    if (anycl__vec_accumulates(call->uses))
        anycl__vec_launch(&launch, 1, 1);
    else if (call->traits & TRAIT_STRIDED)
        anycl__vec_launch(&launch, divide_up(count, group_size), group_size);
    else
        anycl__vec_launch(&launch, count_groups(call->place.ctx, divide_up(count, group_size)), group_size);
}
