/* Puts what was found in a kernel into words. A thread counts the repeats of a finding until it leaves the launch. */
#include "bundle/limits.h"
#include "bundle/source/text.h"
#include "os/file.h"
#include "watch/check/launch.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SOURCE_NAME "<source>" /* the compiler's name for a program's own text */

enum { NO_SITE = MOST_SITES, WARP_SIZE = 32, LONGEST_SHOWN_LINE = 200 };

struct tally {
    uint64_t place;
    int64_t count; /* that is yet to be sent */
};

struct occurrence {
    const char *kind; /* a literal, whose address tells it from others */
    uint32_t site, other_site, tag;
};

static uint64_t find_place(const struct thread_checks *thread, struct occurrence occurrence)
{
    const struct check_site *a = &thread->sites[occurrence.site];
    const struct check_site *b = occurrence.other_site == NO_SITE ? a : &thread->sites[occurrence.other_site];
    const struct object *object = object_of(thread, occurrence.tag);
    uint64_t lines = place_of("%s:%u", a->file, a->line) + place_of("%s:%u", b->file, b->line);
    return place_of("%s %s %" PRIx64 " %s", occurrence.kind, thread->checks->kernel_name, lines,
                    object->role ? object->name : "");
}

/* Returns whether the finding is new, and so must be described and sent. */
static bool occurs(struct thread_checks *thread, struct occurrence occurrence, struct buffer *finding)
{
    uint64_t key = ((uint64_t)occurrence.tag << 40 | (uint64_t)occurrence.other_site << 20 | occurrence.site) +
                   (uintptr_t)occurrence.kind * UINT64_C(0x9e3779b97f4a7c15);
    struct tally *tally = table_get(&thread->tallies, key);
    if (tally) {
        tally->count++;
        return false;
    }
    uint64_t place = find_place(thread, occurrence);
    tally = malloc(sizeof *tally);
    if (tally && table_put(&thread->tallies, key, tally))
        *tally = (struct tally){place, 0};
    else
        free(tally);
    return begin_finding(finding, place, occurrence.kind, 1);
}

void send_tallies(struct thread_checks *thread)
{
    for (size_t i = 0; i < thread->tallies.capacity; i++) {
        const struct tally *tally = thread->tallies.entries[i].value;
        if (tally)
            send_count(tally->place, tally->count);
    }
    table_free(&thread->tallies);
}

static void add_line_of(struct buffer *finding, struct bytes file, uint32_t number)
{
    struct buffer text = {0};
    anycl__text_decode(file.data, file.size, &text);
    const char *line = anycl__buffer_text(&text);
    bool is_renumbered = strstr(line, "#line");
    for (; line && number > 1; number--)
        line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
    line = line ? line + strspn(line, " \t") : NULL;
    if (line && !is_renumbered && strcspn(line, "\n") <= LONGEST_SHOWN_LINE)
        add_text(finding, "source", "%.*s", (int)strcspn(line, "\n"), line);
    anycl__buffer_free(&text);
}

static void add_site(struct buffer *finding, const struct thread_checks *thread, uint32_t number)
{
    const struct check_site *site = &thread->sites[number];
    if (!site->line)
        return;
    add_text(finding, "file", "%s", site->file);
    add_number(finding, "line", site->line);
    size_t size = 0;
    char *text = strcmp(site->file, SOURCE_NAME) == 0 ? NULL : anycl__file_read(site->file, LIMIT_SOURCE_SIZE, &size);
    if (text || (strcmp(site->file, SOURCE_NAME) == 0 && thread->checks->source.size))
        add_line_of(finding, text ? (struct bytes){text, size} : thread->checks->source, site->line);
    free(text);
}

static void add_work_item(struct buffer *finding, const struct thread_checks *thread, uint32_t serial, uint32_t item)
{
    const struct abi_launch *launch = &thread->launch;
    uint64_t number = serial - thread->checks->first_group, rest = item, group[3], local[3], global[3];
    for (unsigned d = 0; d < 3; d++) {
        group[d] = number % launch->group_count[d];
        number /= launch->group_count[d];
        uint64_t before = group[d] * launch->local_size[d], left = launch->global_size[d] - before;
        uint64_t size = left < launch->local_size[d] ? left : launch->local_size[d];
        local[d] = rest % size;
        rest /= size;
        global[d] = launch->global_offset[d] + before + local[d];
    }
    if (item != NO_ITEM) {
        add_ids(finding, "global_id", global);
        add_ids(finding, "local_id", local);
    }
    add_ids(finding, "group_id", group);
}

static void add_context(struct buffer *finding, const struct thread_checks *thread, uint32_t site, uint32_t item)
{
    add_text(finding, "kernel", "%s", thread->checks->kernel_name);
    add_number(finding, "dimensions", (int64_t)thread->launch.work_dim);
    add_site(finding, thread, site);
    add_work_item(finding, thread, thread->group.serial, item);
}

static const char *action_of(const struct check_site *site)
{
    if (site->kind & SITE_IS_ATOMIC)
        return "atomic operation";
    return site->kind & SITE_WRITES ? "write" : "read";
}

static void add_other(struct buffer *finding, const struct thread_checks *thread, struct stamp other)
{
    const struct check_site *site = &thread->sites[other.site];
    begin_part(finding, "other");
    add_text(finding, "access", "%s", site->kind & (SITE_READS | SITE_WRITES) ? action_of(site) : "barrier");
    add_site(finding, thread, other.site);
    add_work_item(finding, thread, other.group, other.item);
    end_part(finding);
}

static void name_object(struct buffer *words, const struct object *object)
{
    if (*object->name)
        anycl__buffer_printf(words, "%s '%s'", object->role, object->name);
    else
        anycl__buffer_printf(words, "an unnamed %s", object->role);
}

/* Starts the message with words such as "write of 4 bytes at offset 8 of local variable 'tile'". */
static void add_touch(struct buffer *finding, struct buffer *message, const struct thread_checks *thread,
                      struct touch touch)
{
    const struct object *object = object_of(thread, touch.tag);
    const char *action = action_of(&thread->sites[touch.stamp.site]);
    add_context(finding, thread, touch.stamp.site, touch.stamp.item);
    add_text(finding, "access", "%s", action);
    anycl__buffer_append_text(message, action);
    if (touch.length) {
        add_number(finding, "size", (int64_t)touch.length);
        anycl__buffer_printf(message, " of %" PRIu64 " byte%s", touch.length, touch.length == 1 ? "" : "s");
    }
    if (!object->role)
        return;
    add_text(finding, "object", "%s", object->name);
    if (touch.length) {
        add_number(finding, "offset", (int64_t)touch.offset);
        add_number(finding, "object_size", (int64_t)object->extent.size);
        anycl__buffer_printf(message, " at offset %" PRId64, (int64_t)touch.offset);
    }
    anycl__buffer_append_text(message, " of ");
    name_object(message, object);
}

static void send_with_message(struct buffer *finding, struct buffer *message)
{
    add_text(finding, "message", "%s", anycl__buffer_text(message));
    anycl__buffer_free(message);
    send_finding(finding);
}

void report_unset(struct thread_checks *thread, struct touch read)
{
    struct buffer finding, message = {0};
    if (!thread->checks_unset || thread->has_lost_pointer ||
        !occurs(thread, (struct occurrence){"uninitialized", read.stamp.site, NO_SITE, read.tag}, &finding))
        return;
    add_touch(&finding, &message, thread, read);
    anycl__buffer_append_text(&message, read.length ? ", where nothing has been written" : ", which has not been set");
    send_with_message(&finding, &message);
}

static void report_pixel(struct thread_checks *thread, struct touch touch)
{
    const struct abi_image *image = image_at(touch.length);
    for (size_t i = 0; i < thread->checks->object_count; i++)
        if (thread->objects[i].is_image && thread->objects[i].extent.start == touch.length && !touch.tag)
            touch.tag = (uint32_t)thread->objects[i].extent.tag;
    struct buffer finding, message = {0};
    if (!occurs(thread, (struct occurrence){"out-of-bounds", touch.stamp.site, NO_SITE, touch.tag}, &finding))
        return;
    add_touch(&finding, &message, thread, (struct touch){touch.stamp, .tag = touch.tag});
    anycl__buffer_printf(&message, " at x = %" PRId32 ", y = %" PRId32 ", outside its %" PRIu32 " x %" PRIu32,
                         (int32_t)touch.offset, (int32_t)(touch.offset >> 32), image->width, image->height);
    anycl__buffer_printf(&message, image->depth > 1 ? " x %" PRIu32 " pixels" : " pixels", image->depth);
    send_with_message(&finding, &message);
}

struct fault {
    const char *kind, *format;
    uint64_t number;
};

static struct fault find_fault(const struct object *object, const struct check_site *site, struct touch touch)
{
    uint64_t size = object->extent.size;
    bool is_outside = touch.offset > size || touch.length > size - touch.offset;
    if (!object->role && (is_outside || touch.offset % (site->alignment ? site->alignment : 1) == 0))
        return (struct fault){"out-of-bounds", " through a null or wild pointer", 0};
    if (is_outside)
        return (struct fault){"out-of-bounds",
                              size || object->is_local ? ", which has %" PRIu64 " bytes" : ", which is NULL", size};
    if (site->kind & SITE_WRITES && touch.tag & TAG_FORBIDS_WRITES)
        return (struct fault){"read-only", ", which is read-only", 0};
    if (site->kind & SITE_READS && touch.tag & TAG_FORBIDS_READS)
        return (struct fault){"write-only", ", which was created with CL_MEM_WRITE_ONLY", 0};
    if (site->alignment && touch.offset % site->alignment)
        return (struct fault){"misaligned", ", where it needs a multiple of %" PRIu64, site->alignment};
    return (struct fault){"out-of-bounds", ", by a subscript that is outside an array within that", 0};
}

void report_fault(struct check_frame *frame, uint32_t site_number, uint32_t item, uint32_t tag, uint64_t offset,
                  uint64_t length)
{
    struct thread_checks *thread = thread_of(frame);
    const struct check_site *site = &thread->sites[site_number];
    struct touch touch = {{.site = site_number, .item = item}, tag, offset, length};
    if (site->kind & (SITE_READS_UNSET | SITE_IS_IN_IMAGE)) {
        (site->kind & SITE_READS_UNSET ? report_unset : report_pixel)(thread, touch);
        return;
    }
    struct fault fault = find_fault(object_of(thread, tag), site, touch);
    struct buffer finding, message = {0};
    if (!length || !occurs(thread, (struct occurrence){fault.kind, site_number, NO_SITE, tag}, &finding))
        return;
    add_touch(&finding, &message, thread, touch);
    anycl__buffer_printf(&message, fault.format, fault.number);
    send_with_message(&finding, &message);
}

static const char *why_unordered(const struct thread_checks *thread, const struct object *object, struct stamp earlier)
{
    if (earlier.group != thread->group.serial)
        return "of another group";
    if (earlier.time >= thread->meeting.last_time)
        return "of the same group, with no barrier between them";
    return object->is_local ? "of the same group; the barrier between them lacks CLK_LOCAL_MEM_FENCE"
                            : "of the same group; the barrier between them lacks CLK_GLOBAL_MEM_FENCE";
}

/* Authors make memory volatile, or put a fence for a barrier, when they count on a warp's running in step. */
static void warn_of_lock_step(struct thread_checks *thread, struct touch access, struct stamp earlier)
{
    uint32_t kinds = thread->sites[access.stamp.site].kind & thread->sites[earlier.site].kind;
    struct buffer finding;
    if (thread->has_warned || earlier.group != access.stamp.group ||
        earlier.item / WARP_SIZE != access.stamp.item / WARP_SIZE ||
        (!(kinds & SITE_IS_VOLATILE) && earlier.time >= thread->group.fenced) || !is_chosen(CHOICE_PORTABILITY))
        return;
    thread->has_warned = true;
    if (!begin_finding(&finding, place_of("lock-step %s", thread->checks->kernel_name), "lock-step", 0))
        return;
    add_context(&finding, thread, access.stamp.site, access.stamp.item);
    add_text(&finding, "message",
             "this seems to rely on neighbouring work-items running in lock-step, which CPUs and "
             "recent GPUs do not promise; use barrier or sub_group_barrier");
    send_finding(&finding);
}

void report_race(struct thread_checks *thread, struct touch access, struct stamp earlier)
{
    struct buffer finding, message = {0};
    if (occurs(thread, (struct occurrence){"race", access.stamp.site, earlier.site, access.tag}, &finding)) {
        access.length = object_of(thread, access.tag)->is_image ? 0 : access.length;
        add_touch(&finding, &message, thread, access);
        add_other(&finding, thread, earlier);
        const char *action = action_of(&thread->sites[earlier.site]);
        anycl__buffer_printf(&message, " races with %s %s %s", *action == 'a' ? "an" : "a", action,
                             why_unordered(thread, object_of(thread, access.tag), earlier));
        send_with_message(&finding, &message);
    }
    warn_of_lock_step(thread, access, earlier);
}

void report_divergence(struct thread_checks *thread, struct divergence divergence)
{
    struct occurrence occurrence = {divergence.kind, divergence.site,
                                    divergence.other ? divergence.other->site : NO_SITE, 0};
    struct buffer finding;
    if (!is_chosen(CHOICE_BARRIERS) || !occurs(thread, occurrence, &finding))
        return;
    add_context(&finding, thread, divergence.site, divergence.item);
    if (divergence.other)
        add_other(&finding, thread, *divergence.other);
    add_text(&finding, "message", divergence.format, divergence.count, divergence.total);
    send_finding(&finding);
}
