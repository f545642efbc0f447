/* A track for each thread that builds or waits, and one for each queue. Slices on a track may not overlap, so a queue
 * that runs several commands at once gets several. */
#include "cli/profile/profile.h"

#include "bundle/containers/hash.h"
#include "bundle/source/unicode.h"
#include "compiler/support/memory.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

/* Above any thread's number. */
enum { FIRST_QUEUE_TRACK = 1 << 30 };

struct lane {
    uint64_t track, end;
    int process;
};

struct queue_lanes {
    struct lane *list;
    size_t count;
};

struct tracer {
    const struct profile *profile;
    struct buffer *json;
    struct queue_lanes *lanes; /* by queue */
    uint64_t lane_count;
    struct hash_index processes;
    size_t event_count;
};

/* The text need not be UTF-8, but JSON must be. */
static void append_string(struct buffer *json, const char *bytes)
{
    struct buffer text = {0};
    anycl__text_repair(bytes, strlen(bytes), &text);
    cJSON *item = cJSON_CreateString(buffer_contents(&text));
    char *quoted = item ? cJSON_PrintUnformatted(item) : NULL;
    if (!quoted)
        out_of_memory();
    anycl__buffer_append_text(json, quoted);
    cJSON_free(quoted);
    cJSON_Delete(item);
    anycl__buffer_free(&text);
}

static void begin_event(struct tracer *tracer, const char *phase, int process, uint64_t track, const char *name)
{
    anycl__buffer_printf(tracer->json,
                         "%s\n{\"ph\":\"%s\",\"pid\":%d,\"tid\":%llu,\"name\":", tracer->event_count++ ? "," : "",
                         phase, process, (unsigned long long)track);
    append_string(tracer->json, name);
}

static void give_name(struct tracer *tracer, const char *what, int process, uint64_t track, const char *name)
{
    begin_event(tracer, "M", process, track, what);
    anycl__buffer_append_text(tracer->json, ",\"args\":{\"name\":");
    append_string(tracer->json, name);
    anycl__buffer_append_text(tracer->json, "}}");
}

static uint64_t find_lane(struct tracer *tracer, const struct span *span)
{
    size_t number = (size_t)(span->queue - tracer->profile->queues), i = 0;
    struct queue_lanes *lanes = &tracer->lanes[number];
    while (i < lanes->count && (lanes->list[i].end > span->start || lanes->list[i].process != span->process))
        i++;
    if (i == lanes->count) {
        APPEND(lanes->list, lanes->count, (struct lane){FIRST_QUEUE_TRACK + tracer->lane_count++, 0, span->process});
        char *name = format_text("queue %zu on %s", number + 1, span->queue->device);
        give_name(tracer, "thread_name", span->process, lanes->list[i].track, name);
        free(name);
    }
    lanes->list[i].end = span->end;
    return lanes->list[i].track;
}

static void append_microseconds(struct buffer *json, const char *key, uint64_t nanoseconds)
{
    anycl__buffer_printf(json, ",\"%s\":%llu.%03u", key, (unsigned long long)(nanoseconds / 1000),
                         (unsigned)(nanoseconds % 1000));
}

static void append_sizes(struct buffer *json, const struct profile_record *record)
{
    for (unsigned d = 0; d < 3 && record->global[d]; d++)
        anycl__buffer_printf(json, "%s%llu", d ? "," : "\"global\":[", (unsigned long long)record->global[d]);
    for (unsigned d = 0; d < 3 && record->global[0] && record->local[d]; d++)
        anycl__buffer_printf(json, "%s%u", d ? "," : "],\"local\":[", record->local[d]);
    anycl__buffer_append_text(json, record->global[0] ? "]" : "");
}

static void append_span(struct tracer *tracer, const struct span *span)
{
    static const char *const categories[RECORD_KIND_COUNT] = {[RECORD_KERNEL] = "kernel",
                                                              [RECORD_TRANSFER] = "transfer",
                                                              [RECORD_BUILD] = "build",
                                                              [RECORD_GENERATION] = "build",
                                                              [RECORD_WAIT] = "wait"};
    const struct profile_record *record = span->record;
    struct buffer *json = tracer->json;
    begin_event(tracer, "X", span->process, span->queue ? find_lane(tracer, span) : record->track, span->name);
    anycl__buffer_printf(json, ",\"cat\":\"%s\"", categories[record->kind]);
    append_microseconds(json, "ts", span->start - tracer->profile->spans->start);
    append_microseconds(json, "dur", span->end - span->start);
    anycl__buffer_append_text(json, ",\"args\":{");
    if (record->kind == RECORD_KERNEL) {
        append_sizes(json, record);
    } else if (record->kind == RECORD_TRANSFER) {
        anycl__buffer_printf(json, "\"bytes\":%llu", (unsigned long long)record->amount);
    } else if (record->kind == RECORD_BUILD) {
        anycl__buffer_append_text(json, "\"options\":");
        append_string(json, span->program->options);
    }
    anycl__buffer_append_text(json, "}}");
}

void write_trace(const struct profile *profile, const char *program, struct buffer *json)
{
    struct tracer tracer = {profile, json, .lanes = allocate(profile->queue_count, sizeof *tracer.lanes)};
    anycl__buffer_append_text(json, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
    for (const struct span *span = profile->spans; span < profile->spans + profile->span_count; span++) {
        if (anycl__hash_index_add(&tracer.processes, anycl__hash(&span->process, sizeof span->process), NULL))
            give_name(&tracer, "process_name", span->process, 0, program);
        append_span(&tracer, span);
    }
    anycl__buffer_append_text(json, "\n]}\n");
    for (size_t i = 0; i < profile->queue_count; i++)
        free(tracer.lanes[i].list);
    free(tracer.lanes);
    anycl__hash_index_free(&tracer.processes);
}
