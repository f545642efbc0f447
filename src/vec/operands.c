/* The operands of an expression: checking them, finding COUNT and the grid, and passing them to a kernel. */
#include "vec/call.h"

#include "vec/generator/type.h"

#include <float.h>

/* What says most plainly that a vector has an element for each INDEX. One that the text never mentions is there for
 * its length. */
enum claim { NO_CLAIM, INDEXED, READ_AT_INDEX, WRITTEN_AT_INDEX, PLAIN };

static enum claim claim_of(const struct call *call, size_t operand)
{
    int use = call->uses[operand];
    if (!is_vector(call, operand) || use & USE_REPEATED ||
        (use & USE_ROLE && operand == OUTPUT_OPERAND && !is_general_scan(call->site)))
        return NO_CLAIM;
    if (use & (USE_PLAIN | USE_ROLE) || !use)
        return PLAIN;
    return use & USE_WRITE_HERE ? WRITTEN_AT_INDEX : use & USE_READ_HERE ? READ_AT_INDEX : INDEXED;
}

static size_t find_leader(const struct call *call)
{
    size_t leader = 0;
    for (size_t operand = 1; operand < call->operand_count; operand++)
        leader = claim_of(call, operand) > claim_of(call, leader) ? operand : leader;
    return leader;
}

/* COUNT is the length of the vectors with the strongest claim, which must agree. */
static bool find_count(struct call *call)
{
    size_t leader = find_leader(call);
    enum claim strongest = claim_of(call, leader);
    if (strongest == NO_CLAIM)
        return anycl__vec_fail(&call->place, "no operand is a vector, so nothing says what COUNT is");
    call->count = view_of(call, leader)->count;
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        enum claim claim = claim_of(call, operand);
        if (claim == NO_CLAIM || view_of(call, operand)->count == call->count)
            continue;
        if (strongest == INDEXED)
            return anycl__vec_fail(
                &call->place,
                "unequal lengths: %s has %zu elements and %s has %zu, and nothing says which is COUNT: "
                "use a vector without brackets, or list one of that length that the text does not mention",
                anycl__vec_name(call, leader).text, call->count, anycl__vec_name(call, operand).text,
                view_of(call, operand)->count);
        bool falls_short = view_of(call, operand)->count < call->count &&
                           (claim == WRITTEN_AT_INDEX ||
                            (claim == READ_AT_INDEX && strongest != PLAIN && !(call->uses[operand] & USE_SHAPED)));
        if (claim == strongest || falls_short)
            return anycl__vec_require_equal_lengths(call, leader, operand);
    }
    return true;
}

static const struct anycl__vector *vector_of(const struct call *call, size_t operand)
{
    return call->operands[operand].handle;
}

static bool are_same(struct shape a, struct shape b)
{
    return a.layers == b.layers && a.rows == b.rows && a.columns == b.columns;
}

struct shape anycl__vec_shape_of(const struct call *call, size_t operand)
{
    const struct anycl__vector *vector = vector_of(call, operand);
    return vector->has_shape || vector->view.count != call->count ? vector->shape : call->grid;
}

/* The vectors that say what COUNT is also say what the grid is, if they have shapes. */
static bool find_shaped_grid(struct call *call)
{
    enum claim strongest = claim_of(call, find_leader(call));
    for (size_t operand = 0, first = 0; operand < call->operand_count; operand++) {
        if (claim_of(call, operand) != strongest || !vector_of(call, operand)->has_shape)
            continue;
        struct shape shape = vector_of(call, operand)->shape;
        if (call->has_grid && !are_same(shape, call->grid))
            return anycl__vec_fail(&call->place, "unequal shapes: %s is %s and %s is %s",
                                   anycl__vec_name(call, first).text, anycl__vec_shape_name(call->grid).text,
                                   anycl__vec_name(call, operand).text, anycl__vec_shape_name(shape).text);
        first = operand;
        call->grid = shape;
        call->has_grid = true;
    }
    return true;
}

/* For a reduction along an axis, the output's length says it too. */
static bool fit_grid_to_output(struct call *call)
{
    bool by_rows = call->site->kind == ANYCL__ROWS;
    size_t outputs = view_of(call, OUTPUT_OPERAND)->count;
    if (call->has_grid && outputs != (by_rows ? call->grid.layers * call->grid.rows : call->grid.columns))
        return anycl__vec_fail(&call->place,
                               "%s has %zu elements, which is not one for each %s of operands that are %s",
                               anycl__vec_name(call, OUTPUT_OPERAND).text, outputs, by_rows ? "row" : "column",
                               anycl__vec_shape_name(call->grid).text);
    if (outputs ? call->count % outputs : call->count)
        return anycl__vec_fail(&call->place, "%s has %zu elements, which does not divide the operands' %zu",
                               anycl__vec_name(call, OUTPUT_OPERAND).text, outputs, call->count);
    size_t length = outputs ? call->count / outputs : 0;
    if (!call->has_grid)
        call->grid = by_rows ? (struct shape){1, outputs, length} : (struct shape){1, length, outputs};
    return call->has_grid = true;
}

static bool find_grid(struct call *call)
{
    bool is_along_axis = call->site->kind == ANYCL__ROWS || call->site->kind == ANYCL__COLUMNS,
         has_places = call->traits & TRAIT_GRID;
    call->grid = (struct shape){1, 1, call->count};
    if (!is_along_axis && !has_places && !(anycl__vec_all_uses(call->uses) & USE_SHAPED))
        return true;
    if (!find_shaped_grid(call) || (is_along_axis && !fit_grid_to_output(call)))
        return false;
    if (has_places && !call->has_grid)
        return anycl__vec_fail(
            &call->place,
            "ROW, COLUMN and their kin need a shape, which %s lacks: use anycl_new_matrix or anycl_reshape",
            anycl__vec_name(call, find_leader(call)).text);
    if (has_places && (call->grid.layers * call->grid.rows > INT_MAX || call->grid.columns > INT_MAX))
        return anycl__vec_fail(&call->place, "ROW and COLUMN go up to %d, and the grid is %s", INT_MAX,
                               anycl__vec_shape_name(call->grid).text);
    return true;
}

static bool check_indices(const struct call *call, size_t operand)
{
    int use = call->uses[operand];
    const struct anycl__vector *vector = vector_of(call, operand);
    struct shape shape = anycl__vec_shape_of(call, operand);
    if (call->count > 0 && vector->view.count == 0)
        return anycl__vec_fail(&call->place, "%s is indexed but empty", anycl__vec_name(call, operand).text);
    if (!(use & USE_SHAPED))
        return true;
    if (!vector->has_shape && !(call->has_grid && vector->view.count == call->count))
        return anycl__vec_fail(&call->place,
                               "%s has several indices but no shape: use anycl_new_matrix or anycl_reshape",
                               anycl__vec_name(call, operand).text);
    if (use & USE_TWO_INDICES && shape.layers > 1)
        return anycl__vec_fail(&call->place, "%s is %s, so it takes three indices", anycl__vec_name(call, operand).text,
                               anycl__vec_shape_name(shape).text);
    if (use & USE_WRITE_HERE && call->has_grid && !are_same(shape, call->grid))
        return anycl__vec_fail(&call->place, "unequal shapes: %s is %s and the others are %s",
                               anycl__vec_name(call, operand).text, anycl__vec_shape_name(shape).text,
                               anycl__vec_shape_name(call->grid).text);
    return true;
}

/* Whether each element uses the same place in both, and no other. */
static bool are_in_step(const struct call *call, size_t written, size_t other)
{
    return !((call->site->types[written] ^ call->site->types[other]) & ANYCL__ELEMENT) &&
           !((call->uses[written] | call->uses[other]) & USE_ELSEWHERE) && view_of(call, other)->count >= call->count &&
           anycl__vec_coincide(view_of(call, written), view_of(call, other)) &&
           (!(call->uses[other] & USE_SHAPED) || are_same(anycl__vec_shape_of(call, other), call->grid));
}

/* Work-items run in no order, so none may read what another writes. Only a scan can write its output in place. */
static bool check_overlaps(const struct call *call, size_t written)
{
    bool is_output = call->uses[written] & USE_ROLE;
    for (size_t other = 0; other < call->operand_count; other++) {
        if (other == written || !is_vector(call, other) || !(call->uses[other] & (USE_PLAIN | USE_INDEXED | USE_ROLE)))
            continue;
        bool may_coincide = !(call->uses[other] & USE_ROLE) && (!is_output || is_general_scan(call->site));
        if (!(may_coincide && are_in_step(call, written, other)) && !anycl__vec_require_apart(call, written, other))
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

bool anycl__vec_measure(struct call *call)
{
    if (!find_count(call) || !find_grid(call))
        return false;
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        int use = call->uses[operand];
        bool is_written = use & USE_WRITE || (operand == OUTPUT_OPERAND && has_output(call->site));
        if (!check_conversion(call, operand) || (use & USE_INDEXED && !check_indices(call, operand)) ||
            (is_written && !(call->site->options & ANYCL__INDEPENDENT) && !check_overlaps(call, operand)))
            return false;
    }
    return true;
}

static cl_ulong *add_sides(cl_ulong *next, struct shape shape)
{
    *next++ = shape.layers;
    *next++ = shape.rows;
    *next++ = shape.columns;
    return next;
}

/* The kernel's anycl_extents. */
static void pass_extents(struct launch *launch)
{
    const struct call *call = launch->call;
    cl_ulong extents[4 + 5 * ANYCL__MAX_OPERANDS], *next = extents;
    *next++ = call->count;
    if (call->traits & TRAIT_GRID)
        next = add_sides(next, call->grid);
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (call->uses[operand] & USE_ABSENT || !is_vector(call, operand))
            continue;
        *next++ = view_of(call, operand)->offset;
        if (call->uses[operand] & USE_INDEXED)
            *next++ = view_of(call, operand)->count;
        if (call->uses[operand] & USE_SHAPED)
            next = add_sides(next, anycl__vec_shape_of(call, operand));
    }
    anycl__vec_pass(launch, extents, (size_t)(next - extents) * sizeof *extents);
}

void anycl__vec_pass_operands(struct launch *launch)
{
    const struct call *call = launch->call;
    pass_extents(launch);
    for (size_t operand = 0; operand < call->operand_count; operand++) {
        if (call->uses[operand] & USE_ABSENT)
            continue;
        if (is_vector(call, operand))
            anycl__vec_pass_buffer(launch, view_of(call, operand)->storage->memory);
        else
            anycl__vec_pass(launch, &call->operands[operand], anycl__vec_type(call->site->types[operand])->size);
    }
}
