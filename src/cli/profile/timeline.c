/* Puts the records of all processes on one clock, and finds each kernel's queue and program. */
#define _POSIX_C_SOURCE 200809L
#include "cli/profile/profile.h"

#include "bundle/containers/hash.h"
#include "compiler/support/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_KERNEL_LIST = 60 };

/* From two numbers to a pointer. */
struct lookup {
    struct hash_index index;
    void **values;
    size_t count;
};

static void **place_for(struct lookup *lookup, uint64_t first, uint64_t second)
{
    uint32_t number;
    if (anycl__hash_index_add(&lookup->index, anycl__hash((uint64_t[]){first, second}, 2 * sizeof first), &number))
        APPEND(lookup->values, lookup->count, NULL);
    if (lookup->index.failed)
        out_of_memory();
    return &lookup->values[number];
}

static void lookup_free(struct lookup *lookup)
{
    anycl__hash_index_free(&lookup->index);
    free(lookup->values);
}

static const char *text_of(const struct profile_record *record, unsigned index)
{
    const char *text = (const char *)(record + 1), *end = (const char *)record + record->size;
    for (; index && text < end; index--)
        text += strnlen(text, (size_t)(end - text)) + 1;
    return text < end && memchr(text, '\0', (size_t)(end - text)) ? text : "";
}

static void take_record(struct profile *profile, int process, const struct profile_record *record)
{
    if (record->kind == RECORD_QUEUE)
        APPEND(profile->queues, profile->queue_count,
               (struct profiled_queue){record->track, text_of(record, 0), record->amount, INT64_MIN, INT64_MAX});
    else if (record->kind == RECORD_UNFINISHED)
        profile->unfinished_count += record->amount;
    else if (record->kind < RECORD_KIND_COUNT)
        APPEND(profile->spans, profile->span_count,
               (struct span){record, process, text_of(record, 0), .start = record->called, .end = record->returned});
}

static void take_records(struct profile *profile, const struct watched_process *process)
{
    const char *next = process->sent.data;
    for (size_t left = process->sent.size; left >= sizeof(struct profile_record);) {
        const struct profile_record *record = (const void *)next;
        if (record->size < sizeof *record || record->size > left || record->size % _Alignof(struct profile_record))
            return;
        take_record(profile, process->id, record);
        next += record->size;
        left -= record->size;
    }
}

static int compare_queues(const void *left, const void *right)
{
    const struct profiled_queue *a = left, *b = right;
    return (a->track > b->track) - (a->track < b->track);
}

/* Of two that start together, the one that may hold the other comes first. */
static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : (a->end < b->end) - (a->end > b->end);
}

static bool is_command(const struct span *span)
{
    return span->record->kind == RECORD_KERNEL || span->record->kind == RECORD_TRANSFER;
}

/* A command is queued during the call that enqueues it, which bounds the difference between the clocks. */
static void find_queue(struct profile *profile, struct span *span)
{
    const struct profile_record *record = span->record;
    struct profiled_queue *queue = profile->queue_count
                                       ? bsearch(&(struct profiled_queue){.track = record->track}, profile->queues,
                                                 profile->queue_count, sizeof *queue, compare_queues)
                                       : NULL;
    span->queue = queue;
    int64_t least = (int64_t)(record->called - record->queued), most = (int64_t)(record->returned - record->queued);
    if (queue && least > queue->least_offset)
        queue->least_offset = least;
    if (queue && most < queue->most_offset)
        queue->most_offset = most;
}

static void move_to_host_clock(struct span *span)
{
    const struct profiled_queue *queue = span->queue;
    const struct profile_record *record = span->record;
    bool is_same_clock = queue->least_offset <= 0 && queue->most_offset >= 0;
    span->start = record->start + (is_same_clock ? 0 : (uint64_t)queue->least_offset);
    span->end = span->start + (record->end > record->start ? record->end - record->start : 0);
}

static const char *name_build(const struct span *span, struct pool *pool)
{
    char *kernels = pool_format(pool, "%s", text_of(span->record, 1));
    if (!*kernels)
        return span->name;
    char *cut = strlen(kernels) > LONGEST_KERNEL_LIST ? strchr(kernels + LONGEST_KERNEL_LIST / 2, ';') : NULL;
    if (cut)
        *cut = '\0';
    for (char *separator = kernels; (separator = strchr(separator, ';'));)
        *separator = ' ';
    return pool_format(pool, "%s of %s%s", span->name, kernels, cut ? " ..." : "");
}

/* The spans are in the order of their calls, so a handle means its latest build. */
static void find_programs(struct profile *profile)
{
    struct lookup alike = {0}, by_handle = {0}, by_thread = {0};
    for (struct span *span = profile->spans; span < profile->spans + profile->span_count; span++) {
        const struct profile_record *record = span->record;
        uint64_t process = (uint64_t)span->process;
        struct profiled_program *program = NULL;
        if (record->kind == RECORD_BUILD) {
            void **place = place_for(&alike, record->amount, 0);
            if (!*place)
                *place = pool_copy(&profile->pool,
                                   &(struct profiled_program){(unsigned)alike.count, .options = text_of(record, 2)},
                                   sizeof *program);
            program = *place;
            *place_for(&by_handle, process, record->program) = program;
            *place_for(&by_thread, process, record->track) = program;
            span->name = name_build(span, &profile->pool);
        } else if (record->kind == RECORD_KERNEL) {
            program = *place_for(&by_handle, process, record->program);
        } else if (record->kind == RECORD_GENERATION) {
            span->name = pool_format(&profile->pool, "code for %s", span->name);
        } else if (record->kind == RECORD_SOURCE && *place_for(&by_thread, process, record->track)) {
            program = *place_for(&by_thread, process, record->track);
            *program = (struct profiled_program){program->number, program->options, text_of(record, 0),
                                                 text_of(record, 1), text_of(record, 2)};
        }
        span->program = program;
    }
    lookup_free(&alike);
    lookup_free(&by_handle);
    lookup_free(&by_thread);
}

static void sort_spans(struct profile *profile)
{
    if (profile->span_count)
        qsort(profile->spans, profile->span_count, sizeof *profile->spans, compare_spans);
}

void read_profile(const struct watched_run *run, struct profile *profile)
{
    for (size_t i = 0; i < run->process_count; i++)
        take_records(profile, &run->processes[i]);
    if (profile->queue_count)
        qsort(profile->queues, profile->queue_count, sizeof *profile->queues, compare_queues);
    sort_spans(profile);
    find_programs(profile);
    for (size_t i = 0; i < profile->span_count; i++)
        if (is_command(&profile->spans[i]))
            find_queue(profile, &profile->spans[i]);
    size_t kept = 0;
    for (size_t i = 0; i < profile->span_count; i++) {
        struct span span = profile->spans[i];
        if (span.queue)
            move_to_host_clock(&span);
        if (is_command(&span) ? span.queue != NULL : span.record->kind != RECORD_SOURCE)
            profile->spans[kept++] = span;
    }
    profile->span_count = kept;
    sort_spans(profile);
}

void profile_free(struct profile *profile)
{
    free(profile->spans);
    free(profile->queues);
    anycl__pool_free(&profile->pool);
}
