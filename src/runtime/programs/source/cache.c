/* Finds, stores and evicts cache entries. */
#include "runtime/programs/source/cache.h"

#include "bundle/limits.h"
#include "os/ascii.h"
#include "os/environment.h"
#include "os/path.h"
#include "runtime/core/log.h"
#include "runtime/programs/source/headers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_LIMIT = 512 * MEBIBYTE,
    TRIMS_PER_FILLING = 256 /* how often the cache is measured while as many bytes as its limit are stored */
};

static char *part_folder(const char *part)
{
    char *cache = anycl__cache_folder(), *folder = anycl__path_join(cache, part);
    free(cache);
    return folder;
}

static char *entry_path(const char *folder, struct hash key)
{
    char name[HASH_TEXT_SIZE];
    anycl__hash_format(key, name);
    return anycl__path_join(folder, name);
}

/* Reads a size such as "4096", "800k", "200MB", "1.5 GiB" or "2G". */
static bool read_size(const char *text, uint64_t *size)
{
    static const char units[] = "kmgt";
    double number = 0, scale = 1;
    bool is_number = *text >= '0' && *text <= '9';
    for (; *text >= '0' && *text <= '9'; text++)
        number = number * 10 + (*text - '0');
    for (text += *text == '.'; *text >= '0' && *text <= '9'; text++)
        number += (scale /= 10) * (*text - '0');
    text += *text == ' ';
    const char *unit = *text ? strchr(units, ascii_lower(*text)) : NULL;
    if (unit) {
        number *= (double)(UINT64_C(1) << 10 * (unit - units + 1));
        text++;
    }
    *size = number < (double)INT64_MAX ? (uint64_t)number : INT64_MAX;
    return is_number && (!*text || equals_ignoring_case(text, "b") || equals_ignoring_case(text, "ib"));
}

uint64_t anycl__cache_limit(void)
{
    const char *text = anycl__variable("ANYCL_CACHE_SIZE");
    uint64_t limit = DEFAULT_LIMIT;
    if (!text || read_size(text, &limit))
        return limit;
    anycl__log("ANYCL_CACHE_SIZE=%s is ignored: it should be a size such as 800K, 200M or 2G", text);
    return DEFAULT_LIMIT;
}

bool anycl__cache_is_on(void)
{
    char *folder = anycl__cache_folder();
    bool is_on = folder != NULL;
    free(folder);
    return is_on;
}

bool anycl__cache_read_entry(struct hash key, struct bytes bytes, struct pool *pool, struct compiler_reply *entry)
{
    if (bytes.size < HASH_SIZE)
        return false;
    struct bytes reply = {(const char *)bytes.data + HASH_SIZE, bytes.size - HASH_SIZE};
    struct hash checksum = anycl__hash_extend(key, reply.data, reply.size);
    return memcmp(checksum.bytes, bytes.data, HASH_SIZE) == 0 &&
           anycl__reply_read(reply.data, reply.size, pool, entry) == BUNDLE_OK;
}

static bool read_file(const char *path, struct pool *pool, struct bytes *bytes)
{
    struct os_file_status status;
    if (!anycl__file_status(path, &status) || !status.is_regular)
        return false;
    char *data = anycl__file_read(path, LIMIT_BUNDLE_SIZE, &bytes->size);
    bytes->data = data ? anycl__pool_copy(pool, data, bytes->size) : NULL;
    free(data);
    return bytes->data != NULL;
}

static bool tools_are_unchanged(const struct compiler_reply *entry)
{
    for (uint32_t i = 0; i < entry->tool_count; i++) {
        struct os_file_status status;
        if (!anycl__file_status(entry->tools[i].path, &status) ||
            !anycl__hash_equal(tool_stamp(&status), entry->tools[i].stamp))
            return false;
    }
    return true;
}

static bool find_at(const char *path, struct hash key, struct pool *pool, struct compiler_reply *entry)
{
    struct bytes bytes;
    if (!read_file(path, pool, &bytes))
        return false;
    if (!anycl__cache_read_entry(key, bytes, pool, entry)) {
        anycl__log("the cache entry %s is damaged, and will be replaced", path);
        return false;
    }
    if (!anycl__headers_are_unchanged(entry->files, entry->file_count) || !tools_are_unchanged(entry)) {
        anycl__log("a header or clang has changed since the cache entry %s was made", path);
        return false;
    }
    anycl__file_touch(path);
    anycl__log("using the cache entry %s", path);
    return true;
}

bool anycl__cache_find(struct hash key, struct pool *pool, struct compiler_reply *entry)
{
    char *folder = part_folder(CACHE_OF_PROGRAMS), *path = entry_path(folder, key);
    bool found = path && find_at(path, key, pool, entry);
    free(path);
    free(folder);
    return found;
}

struct stored_file {
    char *path;
    uint64_t size, last_use;
};

/* An entry, or what a killed process left of one. Nothing else in the folder is touched. */
static bool is_entry_name(const char *name)
{
    size_t length = strspn(name, "0123456789abcdef");
    const char *suffix = strrchr(name, '.');
    return length == HASH_TEXT_SIZE - 1 && (suffix ? strcmp(suffix, ".tmp") == 0 : name[length] == '\0');
}

static int compare_last_uses(const void *left, const void *right)
{
    const struct stored_file *a = left, *b = right;
    return (a->last_use > b->last_use) - (a->last_use < b->last_use);
}

static struct cache_usage measure(const char *folder, const struct os_names *names, struct stored_file *files)
{
    struct cache_usage usage = {0};
    for (size_t i = 0; i < names->count; i++) {
        char *path = is_entry_name(names->names[i]) ? anycl__path_join(folder, names->names[i]) : NULL;
        struct os_file_status status;
        if (path && anycl__file_status(path, &status) && status.is_regular) {
            files[usage.entry_count++] = (struct stored_file){path, status.size, status.modified};
            usage.size += status.size;
        } else {
            free(path);
        }
    }
    return usage;
}

static bool evict(const char *folder, const struct os_names *names, uint64_t limit, struct cache_usage *usage)
{
    struct stored_file *files = calloc(names->count + 1, sizeof *files);
    if (!files)
        return false;
    *usage = measure(folder, names, files);
    qsort(files, usage->entry_count, sizeof *files, compare_last_uses);

    int error = 0;
    for (struct stored_file *file = files; file->path; file++) {
        bool must_go = usage->size > limit || limit == 0;
        if (must_go && (anycl__file_remove(file->path) || errno == ENOENT)) {
            usage->entry_count--;
            usage->size -= file->size;
        } else if (must_go) {
            error = errno;
        }
        free(file->path);
    }
    free(files);
    errno = error;
    return error == 0;
}

bool anycl__cache_trim(const char *part, uint64_t limit, struct cache_usage *usage)
{
    *usage = (struct cache_usage){0};
    char *folder = part_folder(part);
    struct os_names names = {0};
    bool is_done =
        !folder || (anycl__folder_list(folder, &names) ? evict(folder, &names, limit, usage) : errno == ENOENT);
    int error = errno;
    anycl__names_free(&names);
    free(folder);
    errno = error;
    return is_done;
}

/* Even listing a full cache takes as long as a small build, so the key draws a lot, weighted by size. */
static bool is_trim_due(struct hash key, size_t entry_size, uint64_t limit)
{
    uint64_t lot;
    memcpy(&lot, key.bytes, sizeof lot);
    return lot % (limit / TRIMS_PER_FILLING + 1) < entry_size;
}

/* clang quotes source after a margin such as "   12 | ". */
static bool quotes_source(const char *line)
{
    size_t margin = strspn(line, " 0123456789");
    return margin > 0 && line[margin] == '|';
}

static void copy_without_source(const char *log, struct buffer *copy)
{
    while (*log) {
        size_t length = strcspn(log, "\n");
        length += log[length] == '\n';
        if (!quotes_source(log))
            anycl__buffer_append(copy, log, length);
        log += length;
    }
}

static bool write_entry(struct hash key, struct compiler_reply entry, struct buffer *bytes)
{
    struct buffer log = {0};
    struct hash checksum = {{0}};
    copy_without_source(entry.log, &log);
    entry.log = anycl__buffer_text(&log);
    entry.module = (struct bytes){0};
    anycl__buffer_append(bytes, checksum.bytes, HASH_SIZE);
    anycl__reply_write(&entry, bytes);
    bool is_whole = !log.failed && !bytes->failed;
    anycl__buffer_free(&log);
    if (is_whole) {
        checksum = anycl__hash_extend(key, bytes->data + HASH_SIZE, bytes->size - HASH_SIZE);
        memcpy(bytes->data, checksum.bytes, HASH_SIZE);
    }
    return is_whole;
}

void anycl__cache_store(struct hash key, const struct compiler_reply *entry)
{
    char *folder = part_folder(CACHE_OF_PROGRAMS), *path = entry_path(folder, key);
    uint64_t limit = anycl__cache_limit();
    struct buffer bytes = {0};
    /* If a header changed during the build, nobody knows which version went in. */
    if (path && entry->cacheable && anycl__headers_are_unchanged(entry->files, entry->file_count) &&
        write_entry(key, *entry, &bytes) && bytes.size <= limit) {
        if (!anycl__folder_make(folder) || !anycl__file_write(path, bytes.data, bytes.size))
            anycl__log("cannot write the cache entry %s: %s", path, strerror(errno));
        if (is_trim_due(key, bytes.size, limit))
            anycl__cache_trim(CACHE_OF_PROGRAMS, limit, &(struct cache_usage){0});
    }
    anycl__buffer_free(&bytes);
    free(path);
    free(folder);
}
