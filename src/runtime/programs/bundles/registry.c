/* Registers and unregisters bundles. */
#include "runtime/programs/bundles/registry.h"

#include "anycl/anycl.h"
#include "bundle/format/encoding.h"
#include "bundle/limits.h"
#include "os/lock.h"
#include "os/process.h"
#include "runtime/core/log.h"
#include "runtime/programs/bundles/bundle_paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A bundle up to this size is checked whole when registered, in well under a millisecond. The images of a larger one
 * are checked when used, so that a start does not read code for other machines. */
enum { CHECKED_AT_ONCE = 2 * MEBIBYTE };

struct entry {
    struct registered_bundle listed;
    const void *data;
    char *file_contents;                   /* the data, if it came from ANYCL_BUNDLES */
    unsigned char envelope[ENVELOPE_SIZE]; /* its checksum tells this bundle from a later one at the same address */
    struct pool pool;
};

static struct os_mutex lock;
static struct registry registry;
static bool has_read_files;
static volatile bool has_started; /* or clang would run its constructor at compile time, before all others */

/* Each change to the list is one store, so a child finds it sound whatever other threads were doing. */
static void take_lock(void)
{
    anycl__free_mutexes_after_fork();
    anycl__mutex_lock(&lock);
}

static struct entry *entry_at(struct registered_bundle **link)
{
    return (struct entry *)*link;
}

static void free_entry(struct entry *entry)
{
    if (entry) {
        anycl__pool_free(&entry->pool);
        free(entry->file_contents);
    }
    free(entry);
}

static void insert_entry(struct registered_bundle **link, struct entry *entry)
{
    entry->listed.next = *link;
    *link = &entry->listed;
}

static void remove_entry(struct registered_bundle **link)
{
    struct entry *entry = entry_at(link);
    *link = entry->listed.next;
    free_entry(entry);
}

static void copy_parameter_names(struct bundle_program *program, struct pool *pool)
{
    struct bundle_parameter *parameters = (struct bundle_parameter *)program->parameters; /* they are in the pool */
    for (uint32_t i = 0; i < program->parameter_count; i++)
        parameters[i].name = anycl__pool_copy_text(pool, parameters[i].name);
    program->fingerprint.size = 0;
}

/* With names of its own, a search never reads a bundle that the application has finished with and freed. */
static bool copy_names(struct bundle *bundle, struct pool *pool)
{
    struct bundle_program *programs = anycl__pool_allocate(pool, bundle->program_count, sizeof *programs);
    for (uint32_t i = 0; programs && i < bundle->program_count; i++) {
        programs[i] = bundle->programs[i];
        programs[i].name = anycl__pool_copy_text(pool, programs[i].name);
        programs[i].options = anycl__pool_copy_text(pool, programs[i].options);
        copy_parameter_names(&programs[i], pool);
    }
    bundle->programs = programs;
    return !pool->failed;
}

static enum bundle_status fill_entry(struct entry *entry, const void *data, size_t size)
{
    struct bundle *bundle = &entry->listed.bundle;
    enum bundle_status status = anycl__bundle_read(data, size, &entry->pool, bundle);
    if (status != BUNDLE_OK)
        return status;
    if (size <= CHECKED_AT_ONCE && !anycl__bundle_is_intact(bundle))
        return BUNDLE_DAMAGED;
    entry->data = data;
    memcpy(entry->envelope, data, ENVELOPE_SIZE);
    return copy_names(bundle, &entry->pool) ? BUNDLE_OK : BUNDLE_OUT_OF_MEMORY;
}

/* Under the lock, as are the functions below. `origin` names the bundle in the log. */
static enum bundle_status read_entry(const char *origin, const void *data, size_t size, struct entry **entry)
{
    *entry = calloc(1, sizeof **entry);
    enum bundle_status status = *entry ? fill_entry(*entry, data, size) : BUNDLE_OUT_OF_MEMORY;
    if (status == BUNDLE_OK) {
        anycl__log("registered %s, with %u program variants", origin, (*entry)->listed.bundle.program_count);
        return status;
    }
    anycl__log("%s %s", origin, anycl__bundle_status_text(status));
    if (status != BUNDLE_OUT_OF_MEMORY)
        registry.refusal = anycl__bundle_status_text(status);
    free_entry(*entry);
    *entry = NULL;
    return status;
}

/* The link to the first entry that did not come from a file. */
static struct registered_bundle **after_files(void)
{
    struct registered_bundle **link = &registry.first;
    while (*link && entry_at(link)->file_contents)
        link = &(*link)->next;
    return link;
}

/* The link to the entry for that data, or the one that ends the list. */
static struct registered_bundle **find_data(const void *data)
{
    struct registered_bundle **link = after_files();
    while (*link && entry_at(link)->data != data)
        link = &(*link)->next;
    return link;
}

/* Registering a bundle again chooses it, unless its own constructor does so. */
static void add_entry(struct entry *entry)
{
    struct registered_bundle **link = find_data(entry->data);
    if (*link && entry->listed.is_linked && memcmp(entry_at(link)->envelope, entry->envelope, ENVELOPE_SIZE) == 0) {
        free_entry(entry);
        return;
    }
    if (*link)
        remove_entry(link);
    link = after_files();
    while (entry->listed.is_linked && *link && !(*link)->is_linked)
        link = &(*link)->next;
    insert_entry(link, entry);
}

/* Returns 0, or an errno value that says why the file gave nothing. */
static int add_file(const char *path)
{
    size_t size = 0;
    char *contents = anycl__file_read(path, LIMIT_BUNDLE_SIZE, &size);
    if (!contents) {
        int error = errno;
        anycl__log("ANYCL_BUNDLES: cannot read %s: %s", path, strerror(error));
        return error;
    }
    struct entry *entry;
    enum bundle_status status = read_entry(path, contents, size, &entry);
    if (status != BUNDLE_OK) {
        free(contents);
        return status == BUNDLE_OUT_OF_MEMORY ? ENOMEM : EINVAL;
    }
    entry->file_contents = contents;
    insert_entry(after_files(), entry);
    return 0;
}

/* A folder is read as a file only if it could not be listed. */
static bool may_pass(int error)
{
    return error == ENOMEM || error == EMFILE || error == ENFILE || error == EIO || error == EISDIR;
}

/* After a failure that may pass, the next search reads them all again. Returns false if memory ran out. */
static bool read_files(void)
{
    while (after_files() != &registry.first)
        remove_entry(&registry.first);
    registry.unusable_path[0] = '\0';
    struct os_names paths = {0};
    bool has_memory = anycl__list_bundle_paths(&paths), is_final = has_memory;
    for (size_t i = 0; i < paths.count && has_memory; i++) {
        int error = add_file(paths.names[i]);
        if (error && !registry.unusable_path[0])
            snprintf(registry.unusable_path, sizeof registry.unusable_path, "%s", paths.names[i]);
        has_memory = error != ENOMEM;
        is_final &= !may_pass(error);
    }
    anycl__names_free(&paths);
    has_read_files = is_final;
    return has_memory;
}

const struct registry *anycl__registry_open(void)
{
    take_lock();
    if (has_read_files || read_files())
        return &registry;
    anycl__registry_close();
    return NULL;
}

void anycl__registry_close(void)
{
    anycl__mutex_unlock(&lock);
}

static cl_int register_bundle(const void *data, size_t size, bool is_linked)
{
    if (!data)
        return CL_INVALID_VALUE;
    struct entry *entry;
    take_lock();
    enum bundle_status status = read_entry("the application's bundle", data, size, &entry);
    if (status == BUNDLE_OK) {
        entry->listed.is_linked = is_linked;
        add_entry(entry);
    }
    anycl__mutex_unlock(&lock);
    return status == BUNDLE_OK              ? CL_SUCCESS
           : status == BUNDLE_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY
                                            : CL_INVALID_BINARY;
}

/* A stored .c may call anycl_register_bundle from its constructor, whose priority is 101. */
__attribute__((constructor(102))) static void note_start(void)
{
    has_started = true;
}

cl_int anycl_register_bundle(const void *data, size_t size)
{
    return register_bundle(data, size, !has_started);
}

cl_int anycl_register_linked_bundle(const void *data, size_t size)
{
    return register_bundle(data, size, true);
}

cl_int anycl_unregister_bundle(const void *data)
{
    if (anycl__process_has_killed_threads())
        return CL_SUCCESS;
    take_lock();
    struct registered_bundle **link = find_data(data);
    bool is_registered = *link != NULL;
    if (is_registered)
        remove_entry(link);
    anycl__mutex_unlock(&lock);
    return is_registered ? CL_SUCCESS : CL_INVALID_VALUE;
}
