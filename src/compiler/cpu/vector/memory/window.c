/* A table is known by the range of its index or by its variable. A sliding window is a guess from the index's slope. */
#include "compiler/cpu/vector/memory/window.h"

#include "bundle/kernel_abi.h"
#include "compiler/analysis/range.h"
#include "compiler/cpu/passes.h"

#include <math.h>

enum {
    LARGEST_REGION = 1500, /* in instructions: a window is much more code than a gather */
    MOST_OVERLAPPING = 4   /* records that share an element */
};

int64_t record_spacing(const struct indexing *indexing, bool slides)
{
    uint64_t granule = indexing->slope.granule;
    return indexing->address.scale * (int64_t)(slides && granule && granule <= MOST_RECORD_BYTES ? granule : 1);
}

unsigned count_picks(const struct record *record)
{
    unsigned words = round_up(record->length * record->unit, sizeof(uint32_t)) / sizeof(uint32_t) + 1;
    return record->unit < sizeof(uint32_t) && words < record->used_count ? words : record->used_count;
}

/* Picking from this many vectors takes about half as long as gathering, where each field needs its own insertions. */
static unsigned affordable_vectors(const struct cpu_target *plan, const struct record *record)
{
    if (plan->has_mask_registers)
        return MOST_WINDOW_VECTORS / count_picks(record);
    if (!plan->has_gathers || record->unit > sizeof(uint32_t))
        return 0;
    return (record->unit < sizeof(uint32_t) && record->used_count > 1 ? 4 : 2) / count_picks(record);
}

bool shuffles_bytes(const struct backend *backend, const struct record *record)
{
    return backend->plan->has_gathers && !backend->plan->has_mask_registers && backend->target->has_gathers &&
           record->length * record->unit == 1;
}

static unsigned count_vectors(const struct cpu_target *plan, uint64_t size)
{
    unsigned count = 1;
    while (count <= MOST_WINDOW_VECTORS && count * plan->vector_bits / 8 < size)
        count *= 2;
    return count;
}

/* Finds the indices that a table has, which for a constant variable are those that stay within it. */
static bool find_indices(const struct backend *backend, const struct indexed_address *address, int64_t begin,
                         int64_t *first, uint64_t *count)
{
    struct range range = range_of(address->index);
    bool is_negative = address->is_signed && range.greatest >> (bit_width(LLVMTypeOf(address->index)) - 1);
    *first = (int64_t)range.least;
    *count = is_negative || range.greatest > INT32_MAX ? UINT32_MAX : range.greatest - range.least + 1;
    if (LLVMIsAGlobalVariable(address->base) && LLVMIsGlobalConstant(address->base) && address->offset + begin >= 0 &&
        address->offset + begin < address->scale) {
        uint64_t size = size_of(backend, LLVMGlobalGetValueType(address->base));
        if (size / address->scale < *count) {
            *first = 0;
            *count = round_up(size, address->scale) / address->scale;
        }
    }
    return *count > 0 && *count <= ABI_MEMORY_SLACK;
}

bool may_be_program_variable(const struct backend *backend, LLVMValueRef pointer)
{
    enum address_space space = address_space_of(pointer);
    if (LLVMIsAArgument(underlying_object(pointer)) || (space != SPACE_GLOBAL && space != SPACE_GENERIC))
        return false;
    FOR_EACH_GLOBAL (global, backend->module)
        if (address_space_of(global) == SPACE_GLOBAL && !LLVMIsGlobalConstant(global))
            return true;
    return false;
}

static bool is_spaced_for_window(const struct record *record, int64_t spacing)
{
    return spacing % record->unit == 0 && record->length * record->unit <= MOST_OVERLAPPING * spacing &&
           spacing <= MOST_RECORD_BYTES;
}

/* The shuffles of bytes serve 16 lanes at once. For fewer, the largest tables take as long as a gather. */
static unsigned affordable_table(const struct backend *backend, const struct record *record, unsigned lanes)
{
    if (!shuffles_bytes(backend, record))
        return affordable_vectors(backend->plan, record);
    return lanes >= 16 ? MOST_BYTE_VECTORS : MOST_BYTE_VECTORS / 2;
}

static bool find_table(const struct backend *backend, const struct record *record, unsigned lanes,
                       struct window *window)
{
    const struct indexed_address *address = &window->address;
    uint64_t count = 0;
    if (!is_spaced_for_window(record, address->scale) ||
        !find_indices(backend, address, record->begin, &window->first_index, &count))
        return false;
    window->vector_count = count_vectors(backend->plan, (count - 1) * address->scale + record->length * record->unit);
    return window->vector_count <= affordable_table(backend, record, lanes);
}

/* The rise is only an estimate, so half of the room that it asks for is still worth a test. */
static bool find_sliding_window(const struct backend *backend, const struct indexing *indexing,
                                const struct record *record, unsigned width, struct window *window)
{
    enum { STEEPEST = 4 * MOST_RECORD_BYTES };
    const struct slope *slope = &indexing->slope;
    int64_t scale = indexing->address.scale, spacing = record_spacing(indexing, true);
    if (!slope->has_stairs || slope->rise > STEEPEST || bit_width(LLVMTypeOf(indexing->address.index)) < 32 ||
        !is_spaced_for_window(record, spacing) || (scale % record->unit && record->unit % scale))
        return false;
    unsigned affordable = affordable_vectors(backend->plan, record);
    double size = fmax(slope->rise, 2) * (double)scale * width;
    window->vector_count = count_vectors(backend->plan, (uint64_t)size);
    affordable = affordable > 2 ? affordable / 2 : affordable;
    if (window->vector_count > affordable && slope->rise > 2)
        window->vector_count /= 2;
    return window->vector_count > 0 && window->vector_count <= affordable &&
           record->length * record->unit < window->vector_count * backend->plan->vector_bits / 8;
}

static bool may_read_around(const struct backend *backend, const struct shapes *shapes, LLVMValueRef pointer)
{
    return shapes->cfg->instruction_count <= LARGEST_REGION && !may_be_program_variable(backend, pointer);
}

bool find_window(const struct backend *backend, const struct shapes *shapes, const struct indexing *indexing,
                 const struct record *record, unsigned width, struct window *window)
{
    *window = (struct window){.address = indexing->address};
    if (!may_read_around(backend, shapes, window->address.base))
        return false;
    if (is_on(backend, USE_TABLES) && shape_of(shapes, window->address.index).kind == SHAPE_VARYING &&
        find_table(backend, record, shapes->request.lanes, window))
        return true;
    window->slides = true;
    return is_on(backend, USE_SLIDING_WINDOWS) && find_sliding_window(backend, indexing, record, width, window);
}

bool find_neighborhood(const struct backend *backend, const struct shapes *shapes, const struct indexing *indexing,
                       const struct record *record, struct window *window)
{
    enum { VECTOR_COUNT = 4 };
    const struct indexed_address *address = &indexing->address;
    if (!backend->plan->has_mask_registers || backend->avoids_gathers || !is_on(backend, USE_SLIDING_WINDOWS) ||
        !address->base || shape_of(shapes, address->index).kind != SHAPE_VARYING ||
        !may_read_around(backend, shapes, address->base))
        return false;
    LLVMValueRef variable = LLVMIsAGlobalVariable(underlying_object(address->base));
    *window = (struct window){*address, VECTOR_COUNT, .slides = true};
    return count_picks(record) == 1 && record->unit % address->scale == 0 &&
           record->length * record->unit <= sizeof(uint64_t) &&
           (!variable || size_of(backend, LLVMGlobalGetValueType(variable)) > ABI_MEMORY_SLACK);
}
