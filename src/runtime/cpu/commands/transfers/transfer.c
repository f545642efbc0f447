/* Copies and fills. A unit of work is one piece of one row, so that long rows and many short ones both spread well. */
#include "runtime/cpu/commands/transfers/transfer.h"

#include "runtime/cpu/commands/queue.h"
#include "runtime/cpu/objects/arithmetic.h"
#include "runtime/cpu/objects/device.h"

enum {
    PIECE_SIZE = 32 << 10,       /* a multiple of every pattern's size */
    ROW_OVERHEAD = 64,           /* starting a row costs as much as this many bytes */
    SIZE_PER_THREAD = 128 << 10, /* less is done before another thread can help */
    CHUNKS_PER_THREAD = 2        /* few, since memcpy bypasses the cache only when it is given a lot at once */
};

struct transfer {
    struct box box;
    struct place target, source;
    size_t pattern_size; /* 0 for a copy */
    char pattern[LARGEST_PATTERN];
};

struct transfer_command {
    struct command command;
    struct transfer transfer;
};

/* What has been filled is the source for the rest, in steps that stay in the nearest cache. */
static void fill(char *target, size_t size, const char *pattern, size_t pattern_size)
{
    if (pattern_size == 1) {
        memset(target, pattern[0], size);
        return;
    }
    size_t done = smaller(size, LARGEST_PATTERN);
    memcpy(target, pattern, done);
    while (done < size) {
        size_t step = smaller(smaller(done, PIECE_SIZE / 2), size - done);
        memcpy(target + done, target, step);
        done += step;
    }
}

static void transfer_part_of_row(const struct transfer *transfer, uint64_t row, size_t offset, size_t size)
{
    char *target = row_start(transfer->box, &transfer->target, row) + offset;
    if (transfer->pattern_size) {
        fill(target, size, transfer->pattern, transfer->pattern_size);
        return;
    }
    /* A CL_MEM_USE_HOST_PTR object may be read into, or written from, its own memory. */
    const char *source = row_start(transfer->box, &transfer->source, row) + offset;
    if (source != target)
        memmove(target, source, size);
}

static void transfer_chunk(const struct transfer *transfer, struct chunk chunk)
{
    size_t row_size = transfer->box.row_size;
    uint64_t pieces_per_row = divide_up(row_size, PIECE_SIZE);
    for (uint64_t row = chunk.first / pieces_per_row, piece = chunk.first % pieces_per_row; chunk.count > 0; row++) {
        uint64_t count = smaller(chunk.count, pieces_per_row - piece), offset = piece * PIECE_SIZE;
        transfer_part_of_row(transfer, row, offset, smaller(count * PIECE_SIZE, row_size - offset));
        chunk.count -= count;
        piece = 0;
    }
}

static cl_int work(struct command *command, struct participant *participant)
{
    const struct transfer *transfer = &((struct transfer_command *)command)->transfer;
    for (struct chunk chunk; anycl__share_next(&participant->share, &chunk);)
        transfer_chunk(transfer, chunk);
    return CL_SUCCESS;
}

static bool has_no_gaps(struct box box, const struct place *place)
{
    return (box.row_count == 1 || place->row_pitch == box.row_size) &&
           (box.slice_count == 1 || place->slice_pitch == box.row_size * box.row_count);
}

static struct work_plan plan(struct box box)
{
    uint64_t row_count = box.row_count * box.slice_count;
    uint64_t unit_count = row_count * divide_up(box.row_size, PIECE_SIZE);
    uint64_t worth = row_count * (box.row_size + ROW_OVERHEAD) / SIZE_PER_THREAD;
    unsigned width = (unsigned)clamped(worth, 1, smaller(unit_count, anycl__device_thread_count()));
    return (struct work_plan){unit_count, divide_up(unit_count, width * CHUNKS_PER_THREAD), width, .brief = worth <= 1};
}

static cl_int submit(const struct enqueue *enqueue, struct transfer *transfer)
{
    struct box box = transfer->box;
    if (has_no_gaps(box, &transfer->target) && (transfer->pattern_size || has_no_gaps(box, &transfer->source)))
        transfer->box = linear_box(box.row_size * box.row_count * box.slice_count);

    struct transfer_command *command = anycl__command_create(enqueue, sizeof *command);
    REQUIRE_MEMORY(enqueue->queue->context, command);
    command->transfer = *transfer;
    command->command.work = box.row_size > 0 ? work : NULL;
    command->command.plan = plan(transfer->box);
    anycl__command_hold(&command->command, transfer->target.owner, transfer->source.owner);
    return anycl__command_submit(&command->command, enqueue);
}

cl_int anycl__enqueue_copy(const struct enqueue *enqueue, struct box box, struct place target, struct place source)
{
    return submit(enqueue, &(struct transfer){.box = box, .target = target, .source = source});
}

cl_int anycl__enqueue_fill(const struct enqueue *enqueue, struct box box, struct place target, const void *pattern,
                           size_t pattern_size)
{
    cl_context context = enqueue->queue->context;
    REQUIRE(context, pattern && is_power_of_two(pattern_size) && pattern_size <= LARGEST_PATTERN, CL_INVALID_VALUE,
            "the pattern is NULL, or its size is not a power of two up to %d", LARGEST_PATTERN);
    REQUIRE(context, box.row_size % pattern_size == 0, CL_INVALID_VALUE,
            "the size %zu is not a multiple of the pattern's, %zu", box.row_size, pattern_size);

    struct transfer transfer = {.box = box, .target = target};
    for (size_t offset = 0; offset < LARGEST_PATTERN; offset += pattern_size)
        memcpy(transfer.pattern + offset, pattern, pattern_size);
    transfer.pattern_size = memcmp(transfer.pattern, transfer.pattern + 1, LARGEST_PATTERN - 1) == 0 ? 1 : pattern_size;
    return submit(enqueue, &transfer);
}
