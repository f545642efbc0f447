/* Compares what was declared, and the fingerprints of what was recorded, with the programs of a bundle. */
#include "cli/bundles/suggestions.h"

#include "bundle/source/parameters/fingerprint.h"
#include "cli/command.h"
#include "compiler/front/parameters/parameters.h"
#include "compiler/support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int check_parameters(const char *command, const char *declarations)
{
    struct pool pool = {0};
    struct buffer log = {0};
    struct parameter_list list;
    int status = 0;
    if (!read_declarations(declarations, &pool, &list, &log))
        status = usage_error(command, "%.*s", (int)(log.size - strlen("error: \n")), log.data + strlen("error: "));
    anycl__buffer_free(&log);
    anycl__pool_free(&pool);
    return status;
}

static bool uses_parameter(const struct bundle_program *program, const char *name)
{
    for (uint32_t i = 0; i < program->image_count; i++)
        for (uint32_t j = 0; j < program->images[i].patch_count; j++)
            if (strcmp(program->parameters[program->images[i].patches[j].parameter].name, name) == 0)
                return true;
    const struct bundle_parameter *entry =
        anycl__find_parameter(parameters_of(program), (struct bytes){name, strlen(name)});
    return entry && entry->flags & PARAMETER_IS_REQUIRED;
}

void warn_of_unused_parameters(const char *declarations, const struct bundle *bundle)
{
    struct pool pool = {0};
    struct buffer ignored = {0};
    struct parameter_list list;
    read_declarations(declarations, &pool, &list, &ignored);
    for (uint32_t i = 0; i < list.count; i++) {
        bool is_used = false;
        for (uint32_t p = 0; p < bundle->program_count && !is_used; p++)
            is_used = uses_parameter(&bundle->programs[p], list.items[i].name);
        if (!is_used)
            fprintf(stderr, "anycl: warning: no program uses the parameter %s\n", list.items[i].name);
    }
    anycl__buffer_free(&ignored);
    anycl__pool_free(&pool);
}

static bool differs_at(const struct bundle_program *a, const struct bundle_program *b, size_t offset)
{
    const char *first = a->fingerprint.data, *second = b->fingerprint.data;
    return a->fingerprint.size == b->fingerprint.size && memcmp(first, second, HASH_SIZE) == 0 &&
           !anycl__hash_equal(a->key, b->key) && memcmp(first + offset, second + offset, DIGEST_SIZE) != 0;
}

void suggest_parameters(const struct bundle_program *program, const char *names, const struct bundle *bundle,
                        struct hash_index *seen)
{
    struct buffer options = {0};
    if (program->fingerprint.size < HASH_SIZE ||
        !anycl__hash_index_add(seen, anycl__hash(program->fingerprint.data, HASH_SIZE), NULL))
        return;
    for (size_t offset = HASH_SIZE; offset + DIGEST_SIZE <= program->fingerprint.size && *names;
         offset += DIGEST_SIZE) {
        struct bytes name = {names, strcspn(names, ":")};
        const char *option = format_text(" --param %.*s", (int)strcspn(names, "\n"), names);
        bool differs = false;
        for (uint32_t i = 0; i < bundle->program_count; i++)
            differs |= differs_at(program, &bundle->programs[i], offset);
        if (differs && !anycl__find_parameter(parameters_of(program), name) &&
            !strstr(buffer_contents(&options), option))
            anycl__buffer_append_text(&options, option);
        free((void *)option);
        names += strcspn(names, "\n");
        names += *names == '\n';
    }
    if (options.size)
        fprintf(stderr,
                "anycl: note: the source of %s was built with different values, and the bundle serves only those; to "
                "serve any, record with%s\n",
                program->name, options.data);
    anycl__buffer_free(&options);
}
