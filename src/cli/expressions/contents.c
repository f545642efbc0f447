/* Opens archives and bitcode, and lists the programs that the operations in them need. */
#include "cli/expressions/contents.h"

#include "cli/expressions/object.h"
#include "compiler/constants.h"
#include "compiler/support/memory.h"

#include <string.h>

static bool refuse(const char *path, const char *problem, struct buffer *log)
{
    anycl__buffer_printf(log, "anycl: %s %s\n", path, problem);
    return false;
}

static void add_program(struct program_list *list, const struct operation *operation,
                        const struct anycl__descriptor *site, int variant)
{
    char name[PROGRAM_NAME_SIZE];
    anycl__vec_program_name(&operation->sealed, variant, name);
    for (size_t index = 0; index < list->count; index++) {
        if (strcmp(list->programs[index].name, name) == 0)
            return;
    }
    APPEND(
        list->programs, list->count,
        (struct wanted_program){pool_copy(list->pool, name, strlen(name)), operation->sources[variant], site, variant});
}

static bool add_catalog(const char *path, const struct catalog *catalog, struct program_list *list, struct buffer *log)
{
    bool succeeded = true;
    for (size_t index = 0; index < catalog->count; index++) {
        const struct anycl__descriptor *site = catalog->descriptors[index];
        struct operation operation;
        if (site->sealed)
            return refuse(path, "is sealed, so its expressions are gone: build from its object files", log);
        if (!is_operation(site))
            continue;
        if (!describe_operation(catalog, site, list->pool, &operation, log)) {
            succeeded = false;
            continue;
        }
        for (int variant = 0; variant < VARIANT_COUNT; variant++) {
            if (operation.sources[variant])
                add_program(list, &operation, site, variant);
        }
    }
    return succeeded;
}

static const char *replace_with_constants(struct bytes *file, struct pool *pool)
{
    struct buffer contents = {0}, log = {0};
    bool readable = read_byte_constants(file->data, file->size, &contents, &log);
    *file = (struct bytes){pool_copy(pool, buffer_contents(&contents), contents.size), contents.size};
    anycl__buffer_free(&contents);
    anycl__buffer_free(&log);
    return readable ? NULL
                    : "is LLVM bitcode that cannot be read: compile it without -flto, or pass the linked program";
}

static bool is_slim_gcc_object(struct bytes file)
{
    static const char marker[] = "__gnu_lto_slim";
    return !is_linked(file) && find_bytes(file, file.data, (struct bytes){marker, sizeof marker});
}

static bool add_object(const char *path, struct bytes file, struct program_list *list, struct buffer *log)
{
    struct catalog catalog = {0};
    const char *problem = is_truncated(file) ? "is truncated" : NULL;
    if (object_format(file) == OBJECT_BITCODE)
        problem = replace_with_constants(&file, list->pool);
    else if (!problem && is_slim_gcc_object(file))
        problem = "was compiled by GCC with -flto, which hides its expressions: add -ffat-lto-objects, or pass the "
                  "linked program";
    if (!problem)
        problem = read_catalog(file, &catalog);
    bool succeeded = problem ? refuse(path, problem, log) : add_catalog(path, &catalog, list, log);
    free_catalog(&catalog);
    return succeeded;
}

bool list_programs(const char *path, struct bytes file, struct program_list *list, struct buffer *log)
{
    enum object_format format = object_format(file);
    if (format == OBJECT_THIN_ARCHIVE)
        return refuse(path, "is a thin archive: pass its object files", log);
    if (format != OBJECT_ARCHIVE || is_truncated(file))
        return add_object(path, file, list, log);
    bool succeeded = true;
    size_t position = 0;
    for (struct bytes member; next_member(file, &position, &member);) {
        if (object_format(member) != OBJECT_NONE)
            succeeded &= add_object(path, member, list, log);
    }
    return succeeded;
}
