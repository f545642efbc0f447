/* Local sizes and tiles. */
#include "runtime/cpu/launch/tiles.h"

#include "runtime/cpu/launch/spans.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

enum {
    LARGEST_CHOSEN_GROUP = 256, /* kernels that leave the choice open still tend to assume a GPU's */
    LARGEST_TILE = 1 << 20,
    TILES_PER_CHUNK = 4,
    NARROWEST_STRIP = 16,
    STRIP_HEIGHT = 32,
    LOWEST_STRIP = 8,
    FEWEST_BANDS_PER_THREAD = 16,
    FEWEST_STRIPS = 4,
    FEWEST_ROWS_IN_STRIPS = 8,
    FEWEST_ITEMS_IN_STRIPS = 1 << 14,
    THIN_STRIPS_IN_ROW = 8,
    FEWEST_THIN_BANDS_PER_THREAD = 4,
    TELLING_BAND_ITEMS = 1 << 14 /* in a shorter band, rows do not show what they are worth */
};

/* The dimension in which a kernel's data most likely lies `rank`th closest, if it lies closest in `along`. */
static unsigned ranked_dimension(unsigned along, unsigned rank)
{
    static const unsigned char orders[3][3] = {{0, 1, 2}, {1, 0, 2}, {2, 1, 0}};
    return orders[along][rank];
}

static uint64_t largest_divisor(uint64_t size, uint64_t most, uint64_t granule)
{
    if (size % granule != 0 || most < granule)
        granule = 1;
    uint64_t divisor = smaller(size, most) & ~(granule - 1);
    while (divisor > granule && size % divisor != 0)
        divisor -= granule;
    return larger(divisor, granule);
}

void anycl__choose_local_size(const struct loaded_kernel *kernel, uint64_t largest_group, struct abi_launch *launch)
{
    uint64_t per_thread = volume(launch->global_size) / anycl__device_thread_count();
    uint64_t items = larger(per_thread / CHUNKS_PER_THREAD, smaller(kernel->lane_count, per_thread));
    items = clamped(items, 1, smaller(largest_group, LARGEST_CHOSEN_GROUP));
    for (unsigned i = 0; i < 3; i++) {
        unsigned d = ranked_dimension(kernel->builds[0].vector_dimension, i);
        launch->local_size[d] = largest_divisor(launch->global_size[d], items, i == 0 ? kernel->lane_count : 1);
        items /= launch->local_size[d];
    }
}

/* Wide enough for every build's vectors, and for a cache line of floats. */
static uint64_t full_strip_width(const struct loaded_kernel *kernel)
{
    return larger(kernel->lane_count, NARROWEST_STRIP);
}

uint64_t anycl__strip_width(const struct schedule *schedule, unsigned build)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    return schedule->thin_width ? larger(kernel->builds[build].lane_count, schedule->thin_width)
                                : full_strip_width(kernel);
}

/* Where rows are short and work-items have loops, as in programs tuned for CPUs, each tends to cover a cache line or
 * more by itself. Returns the width of their strips, or 0 for another launch. */
static uint64_t find_thin_width(const struct schedule *schedule, const uint64_t global[3])
{
    uint64_t most = global[schedule->along] / THIN_STRIPS_IN_ROW;
    uint64_t band_count = schedule->item_count / global[schedule->along] / LOWEST_STRIP;
    if (!kernel_has_flag(schedule->kernel, ABI_KERNEL_OPEN_COST) || most == 0 || most >= NARROWEST_STRIP ||
        global[schedule->across] < FEWEST_ROWS_IN_STRIPS ||
        band_count / FEWEST_THIN_BANDS_PER_THREAD < anycl__device_thread_count())
        return 0;
    return UINT64_C(1) << (63 - __builtin_clzll(most));
}

/* A build that vectorises across the rows needs tiles that are wide both ways, whatever the size of the launch. */
bool anycl__find_strips(struct schedule *schedule, const uint64_t global[3])
{
    const struct loaded_kernel *kernel = schedule->kernel;
    if (!kernel_has_flag(kernel, ABI_KERNEL_GROUP_INDEPENDENT) || kernel->private_memory_per_item > 0 ||
        kernel->spanning_build)
        return false;
    bool runs_across = false;
    for (unsigned i = 1; i < kernel->build_count && !runs_across; i++) {
        schedule->across = kernel->builds[i].vector_dimension;
        runs_across = schedule->across != schedule->along && global[schedule->across] > 1;
    }
    if (!runs_across)
        schedule->across = ranked_dimension(schedule->along, 1);
    schedule->thin_width = find_thin_width(schedule, global);
    return runs_across || schedule->thin_width > 0 ||
           (schedule->item_count >= FEWEST_ITEMS_IN_STRIPS && global[schedule->across] >= FEWEST_ROWS_IN_STRIPS &&
            global[schedule->along] >= FEWEST_STRIPS * full_strip_width(kernel));
}

/* Cuts `length` into equal pieces of about `most`, as multiples of `granule`. */
static uint64_t even_piece(uint64_t length, uint64_t most, uint64_t granule)
{
    return most >= length ? length : smaller(align_up(divide_up(length, divide_up(length, most)), granule), length);
}

/* The rows that a tile should have a multiple of, unless that would leave the threads too few tiles. */
static uint64_t stack_height(const struct schedule *schedule, const struct abi_launch *launch, uint64_t per_thread)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    bool stacks = kernel->builds[schedule->on_trial ? 0 : schedule->candidate].flags & ABI_KERNEL_STACKS_ROWS;
    bool has_room = per_thread / CHUNKS_PER_THREAD / ABI_STACKED_ROWS >= kernel->lane_count;
    return stacks && has_room && launch->global_size[1] >= ABI_STACKED_ROWS ? ABI_STACKED_ROWS : 1;
}

static void tile_in_rows(const struct schedule *schedule, uint64_t items, uint64_t height, struct abi_launch *launch)
{
    uint64_t granule = items >= schedule->kernel->lane_count ? schedule->kernel->lane_count : 1;
    items = larger(items / height, granule) & ~(granule - 1);
    launch->local_size[schedule->along] = even_piece(launch->global_size[schedule->along], items, granule);
    uint64_t length = launch->global_size[schedule->along];
    for (unsigned rank = 1; rank < 3; rank++) {
        unsigned d = ranked_dimension(schedule->along, rank);
        items = items >= length ? items / length : 1;
        length = launch->global_size[d];
        items *= rank == 1 ? height : 1;
        launch->local_size[d] = even_piece(length, items, rank == 1 ? height : 1);
    }
}

/* Work-items with loops may be few, slow and unlike one another. Their bands are lowered, as far as the vectors allow,
 * until one of that length has no more than `items`. */
static uint64_t band_height(const struct schedule *schedule, uint64_t length, uint64_t items)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    uint64_t height = larger(kernel->lane_count, STRIP_HEIGHT);
    uint64_t lowest = kernel_has_flag(kernel, ABI_KERNEL_OPEN_COST) ? LOWEST_STRIP : height;
    for (unsigned i = 0; i < kernel->build_count; i++)
        if (kernel->builds[i].vector_dimension == schedule->across)
            lowest = larger(lowest, kernel->builds[i].lane_count);
    while (height > lowest && length > items / height)
        height /= 2;
    return height;
}

struct band {
    uint64_t height, items; /* at most, and roughly */
    uint64_t granule;       /* a power of two, of which the length is a multiple */
};

static void tile_in_bands(const struct schedule *schedule, struct band band, struct abi_launch *launch)
{
    uint64_t height = smaller(band.height, launch->global_size[schedule->across]);
    uint64_t longest = clamped(band.items / height, band.granule, LARGEST_TILE / height) & ~(band.granule - 1);
    launch->local_size[0] = launch->local_size[1] = launch->local_size[2] = 1;
    launch->local_size[schedule->across] = height;
    launch->local_size[schedule->along] = even_piece(launch->global_size[schedule->along], longest, band.granule);
}

/* Bands of whole rows are the most alike, so they compare the candidates best. */
static struct band trial_band(const struct schedule *schedule, uint64_t per_thread, uint64_t row_length)
{
    uint64_t items = larger(per_thread / CHUNKS_PER_THREAD_IF_UNEVEN, smaller(TELLING_BAND_ITEMS, per_thread / 2));
    if (kernel_has_flag(schedule->kernel, ABI_KERNEL_OPEN_COST))
        items = smaller(items, per_thread / FEWEST_BANDS_PER_THREAD);
    if (schedule->thin_width > 0)
        items = larger(items, LOWEST_STRIP * align_up(row_length, full_strip_width(schedule->kernel)));
    return (struct band){band_height(schedule, row_length, items), items, full_strip_width(schedule->kernel)};
}

/* One strip, or for a build that runs across the rows, a thread's chunk of them. */
static struct band settled_band(const struct schedule *schedule, uint64_t per_thread)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    bool is_strip = schedule->candidate >= kernel->build_count;
    uint64_t granule = kernel_has_flag(kernel, ABI_KERNEL_OPEN_COST) ? 1 : full_strip_width(kernel);
    if (is_strip)
        granule = anycl__strip_width(schedule, schedule->candidate - kernel->build_count);
    return (struct band){band_height(schedule, granule, per_thread / FEWEST_BANDS_PER_THREAD),
                         is_strip ? 0 : per_thread / CHUNKS_PER_THREAD_IF_UNEVEN, granule};
}

static uint64_t items_in_row_tile(const struct schedule *schedule, uint64_t chunk_items, unsigned width)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    uint64_t lane_count = schedule->on_trial ? kernel->lane_count : kernel->builds[schedule->candidate].lane_count;
    /* Where there are too few work-items to fill both the vectors and the threads, threads come first. */
    uint64_t fewest = smaller(lane_count, divide_up(schedule->item_count, width));
    uint64_t items =
        larger(width == 1 || kernel_may_wait(kernel) ? chunk_items : chunk_items / TILES_PER_CHUNK, fewest);
    if (kernel->private_memory_per_item > 0)
        items = clamped(MODEST_PRIVATE_MEMORY / kernel->private_memory_per_item, 1, items);
    return smaller(items, LARGEST_TILE);
}

void anycl__choose_tile(const struct schedule *schedule, uint64_t chunk_items, unsigned width,
                        struct abi_launch *launch)
{
    const struct loaded_kernel *kernel = schedule->kernel;
    uint64_t per_thread = schedule->item_count / width;
    if (kernel->spanning_build)
        anycl__tile_for_span(kernel, items_in_row_tile(schedule, chunk_items, width), launch);
    else if (schedule->has_strips && schedule->on_trial)
        tile_in_bands(schedule, trial_band(schedule, per_thread, launch->global_size[schedule->along]), launch);
    else if (schedule->candidate >= kernel->build_count ||
             (schedule->has_strips && kernel->builds[schedule->candidate].vector_dimension != schedule->along))
        tile_in_bands(schedule, settled_band(schedule, per_thread), launch);
    else
        tile_in_rows(schedule, items_in_row_tile(schedule, chunk_items, width),
                     stack_height(schedule, launch, per_thread), launch);
}
