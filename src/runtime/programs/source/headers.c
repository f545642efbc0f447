/* Reads headers to learn whether code that was built earlier is still that of the source. */
#include "runtime/programs/source/headers.h"

#include "bundle/limits.h"
#include "os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct reading {
    bool is_unsure; /* a file may be there and yet could not be read */
};

static bool means_absent(int error)
{
    return error == ENOENT || error == ENOTDIR || error == EACCES || error == ENAMETOOLONG || error == EINVAL;
}

/* Only a regular file counts, because opening a pipe could block for ever. */
static bool read_header(void *context, const char *path, struct buffer *bytes)
{
    struct reading *reading = context;
    struct os_file_status status;
    bool exists = anycl__file_status(path, &status);
    if (exists && !status.is_regular)
        return false;
    size_t size = 0;
    char *data = exists ? anycl__file_read(path, LIMIT_SOURCE_SIZE, &size) : NULL;
    if (!data) {
        reading->is_unsure |= !means_absent(errno);
        return false;
    }
    anycl__buffer_append(bytes, data, size);
    free(data);
    reading->is_unsure |= bytes->failed;
    return true;
}

static struct reply_file describe_file(const char *path, const struct buffer *bytes)
{
    return (struct reply_file){path, !bytes, bytes ? anycl__hash(bytes->data, bytes->size) : (struct hash){{0}}};
}

static struct reply_file examine_file(struct reading *reading, const char *path)
{
    struct buffer bytes = {0};
    struct reply_file file = describe_file(path, read_header(reading, path, &bytes) ? &bytes : NULL);
    anycl__buffer_free(&bytes);
    return file;
}

bool anycl__headers_are_unchanged(const struct reply_file *files, uint32_t count)
{
    struct reading reading = {0};
    for (const struct reply_file *file = files; file < files + count; file++) {
        struct reply_file now = examine_file(&reading, file->path);
        if (now.absent != file->absent || (!now.absent && !anycl__hash_equal(now.content, file->content)))
            return false;
    }
    return !reading.is_unsure;
}

enum header_match anycl__headers_match_variant(struct bytes source, const struct build_options *options,
                                               bool has_named_headers, const struct bundle_program *variant)
{
    struct reading reading = {0};
    struct include_walk walk = {source.data, source.size, NULL,     options,
                                read_header, NULL,        &reading, has_named_headers};
    enum header_match match = anycl__includes_match(variant, walk);
    return reading.is_unsure ? HEADERS_DIFFER : match;
}

struct macro_search {
    struct reading reading; /* first, because the walk gives both callbacks one context */
    const struct build_options *built;
    struct assumptions *assumptions;
};

static void search_header(void *context, const struct include_attempt *attempt)
{
    struct macro_search *search = context;
    if (attempt->text)
        anycl__assume_own_values(search->assumptions, (struct bytes){attempt->text->data, attempt->text->size},
                                 search->built);
}

void anycl__headers_assume(struct bytes source, const struct build_options *options, const struct build_options *built,
                           struct assumptions *assumptions)
{
    struct macro_search search = {.built = built, .assumptions = assumptions};
    struct include_walk walk = {source.data, source.size, NULL, options, read_header, search_header, &search, false};
    anycl__assume_own_values(assumptions, source, built);
    anycl__assume_own_values(assumptions, (struct bytes){built->canonical, strlen(built->canonical)}, built);
    assumptions->list.failed |= anycl__includes_walk(&walk) == WALK_OUT_OF_MEMORY;
}

struct surveyor {
    struct reading reading; /* first, because the walk gives both callbacks one context */
    struct pool *pool;
    struct buffer files;
    struct hash_index sought_names, found_names;
    bool is_ambiguous;
};

static void add_file(struct surveyor *surveyor, struct reply_file file)
{
    file.path = anycl__pool_copy_text(surveyor->pool, file.path);
    anycl__buffer_append(&surveyor->files, &file, sizeof file);
}

static bool reads_the_clock(const char *text)
{
    return strstr(text, "__DATE__") || strstr(text, "__TIME");
}

/* The walk looks in the working folder last, but some drivers look there first. */
static void visit_attempt(void *context, const struct include_attempt *attempt)
{
    struct surveyor *surveyor = context;
    struct hash name = anycl__hash(attempt->name, strlen(attempt->name));
    struct reply_file file = describe_file(attempt->path, attempt->bytes);
    add_file(surveyor, file);
    anycl__hash_index_add(&surveyor->sought_names, name, NULL);
    if (file.absent)
        return;
    anycl__hash_index_add(&surveyor->found_names, name, NULL);
    struct reply_file rival = examine_file(&surveyor->reading, attempt->name);
    add_file(surveyor, rival);
    surveyor->is_ambiguous |= reads_the_clock(anycl__buffer_text(attempt->text));
    surveyor->is_ambiguous |= !rival.absent && !anycl__hash_equal(rival.content, file.content);
}

bool anycl__headers_survey(struct bytes source, const struct build_options *options, struct pool *pool,
                           struct header_survey *survey)
{
    struct surveyor surveyor = {.pool = pool, .is_ambiguous = reads_the_clock(source.data)};
    struct include_walk walk = {source.data, source.size, NULL, options, read_header, visit_attempt, &surveyor, false};
    enum walk_result result = anycl__includes_walk(&walk);

    survey->files = (void *)anycl__pool_copy(pool, anycl__buffer_text(&surveyor.files), surveyor.files.size);
    survey->file_count = (uint32_t)(surveyor.files.size / sizeof *survey->files);
    survey->is_complete = result == WALK_COMPLETE && !surveyor.reading.is_unsure && !surveyor.is_ambiguous &&
                          surveyor.found_names.count == surveyor.sought_names.count;
    bool failed = result == WALK_OUT_OF_MEMORY || pool->failed || surveyor.files.failed ||
                  surveyor.sought_names.failed || surveyor.found_names.failed;
    anycl__buffer_free(&surveyor.files);
    anycl__hash_index_free(&surveyor.sought_names);
    anycl__hash_index_free(&surveyor.found_names);
    return !failed;
}
