/* The table of kernels, transfers and builds, each by their time. */
#include "cli/profile/profile.h"

#include "bundle/containers/hash.h"
#include "compiler/support/memory.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A kernel is hot if it has this share of its device's kernels' time. */
enum { HOT_PERCENT = 5 };

struct row {
    const struct span *latest;
    enum record_kind kind; /* generated code counts as a build */
    const char *device;
    unsigned program;
    uint64_t count, total, least, most, bytes;
};

struct rows {
    struct row *list;
    size_t count;
};

static struct row row_for(const struct span *span)
{
    enum record_kind kind = span->record->kind == RECORD_GENERATION ? RECORD_BUILD : span->record->kind;
    return (struct row){span, kind, span->queue ? span->queue->device : "", span->program ? span->program->number : 0,
                        .least = UINT64_MAX};
}

static void add_span(struct rows *rows, struct hash_index *index, const struct span *span)
{
    struct row fresh = row_for(span);
    struct hash key = anycl__hash((unsigned[]){fresh.kind, fresh.program}, 2 * sizeof(unsigned));
    uint32_t number;
    if (anycl__hash_index_add(index, anycl__hash_extend_text(anycl__hash_extend_text(key, fresh.device), span->name),
                              &number))
        APPEND(rows->list, rows->count, fresh);
    if (index->failed || !rows->list)
        out_of_memory();
    struct row *row = &rows->list[number];
    uint64_t time = span->end - span->start;
    row->latest = span;
    row->count++;
    row->total += time;
    row->least = time < row->least ? time : row->least;
    row->most = time > row->most ? time : row->most;
    row->bytes += row->kind == RECORD_TRANSFER ? span->record->amount : 0;
}

static int compare_sections(const struct row *a, const struct row *b)
{
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->device, b->device);
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return compare_sections(a, b) ? compare_sections(a, b) : (a->total < b->total) - (a->total > b->total);
}

static struct rows add_up(const struct profile *profile)
{
    struct rows rows = {0};
    struct hash_index index = {0};
    for (size_t i = 0; i < profile->span_count; i++)
        if (profile->spans[i].record->kind != RECORD_WAIT)
            add_span(&rows, &index, &profile->spans[i]);
    anycl__hash_index_free(&index);
    if (rows.count)
        qsort(rows.list, rows.count, sizeof *rows.list, compare_rows);
    return rows;
}

static double milliseconds(uint64_t nanoseconds)
{
    return (double)nanoseconds / NANOSECONDS_PER_MILLISECOND;
}

/* A name that several programs have gets its program's number. */
static char *label_of(struct rows section, const struct row *row)
{
    for (const struct row *other = section.list; other < section.list + section.count; other++)
        if (other != row && strcmp(other->latest->name, row->latest->name) == 0)
            return format_text("%s (program %u)", row->latest->name, row->program);
    return copy_text(row->latest->name);
}

static uint64_t total_of(struct rows section)
{
    uint64_t total = 0;
    for (size_t i = 0; i < section.count; i++)
        total += section.list[i].total;
    return total;
}

static void print_row(struct rows section, const struct row *row, uint64_t total)
{
    char *label = label_of(section, row);
    fprintf(stderr, "%12.3f %6.1f%% %9llu %11.4f %11.4f %11.4f  %s", milliseconds(row->total),
            total ? 100 * (double)row->total / (double)total : 0, (unsigned long long)row->count,
            milliseconds(row->total) / (double)row->count, milliseconds(row->least), milliseconds(row->most), label);
    if (row->bytes)
        fprintf(stderr, ", %llu bytes", (unsigned long long)row->bytes);
    if (row->bytes && row->total && strncmp(label, "map", strlen("map")) != 0) /* a mapping may move nothing */
        fprintf(stderr, " at %.3g GB/s", (double)row->bytes / (double)row->total);
    fputc('\n', stderr);
    free(label);
}

static void print_section(struct rows section)
{
    static const char *const titles[RECORD_KIND_COUNT] = {
        [RECORD_KERNEL] = "Kernels on ", [RECORD_TRANSFER] = "Transfers on ", [RECORD_BUILD] = "Builds"};
    fprintf(stderr, "\n%s%s\n%12s %7s %9s %11s %11s %11s  %s\n", titles[section.list->kind], section.list->device,
            "total ms", "share", "count", "mean ms", "least ms", "most ms", "name");
    uint64_t total = total_of(section);
    for (size_t i = 0; i < section.count; i++)
        print_row(section, &section.list[i], total);
}

static void advise_on_section(struct rows section)
{
    if (section.list->kind != RECORD_KERNEL)
        return;
    uint64_t total = total_of(section);
    for (const struct row *row = section.list; row < section.list + section.count; row++) {
        if (!row->latest->queue->is_built_in || (row > section.list && row->total * 100 < total * HOT_PERCENT))
            continue;
        char *label = label_of(section, row);
        print_advice(row->latest, label);
        free(label);
    }
}

static void visit_sections(struct rows rows, void (*visit)(struct rows))
{
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        while (end < rows.count && compare_sections(&rows.list[first], &rows.list[end]) == 0)
            end++;
        visit((struct rows){rows.list + first, end - first});
    }
}

void print_profile(const struct profile *profile, uint64_t run_time)
{
    struct rows rows = add_up(profile);
    fprintf(stderr, "anycl: the program ran for %.3f ms\n", milliseconds(run_time));
    if (profile->unfinished_count)
        fprintf(stderr, "anycl: %llu commands are left out, which failed or had not ended when it did\n",
                (unsigned long long)profile->unfinished_count);
    else if (!rows.count)
        fputs("anycl: no kernel, transfer or build was seen; a fully static or set-uid program cannot be watched\n",
              stderr);
    visit_sections(rows, print_section);
    visit_sections(rows, advise_on_section);
    free(rows.list);
}
