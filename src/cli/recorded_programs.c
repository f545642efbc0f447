/* Names recorded programs, and merges those that are the same. */
#include "cli/recorded_programs.h"

#include "bundle/limits.h"
#include "bundle/source/key.h"
#include "cli/bundles/files.h"
#include "cli/bundles/listing.h"
#include "cli/bundles/suggestions.h"
#include "compiler/support/memory.h"
#include "os/ascii.h"
#include "os/file.h"
#include "runtime/programs/recording.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Its first kernel, for people, and a hash that tells it from other programs with that kernel. */
const char *name_recorded_program(const struct bundle_program *program, struct pool *pool)
{
    struct hash identity = anycl__hash_extend(program->key, &program->flags, sizeof program->flags);
    for (uint32_t i = 0; i < program->include_count; i++)
        identity = anycl__hash_extend(identity, &program->includes[i], sizeof *program->includes);
    char digits[HASH_TEXT_SIZE];
    anycl__hash_format(identity, digits);
    bool has_kernel = program->image_count > 0 && program->images[0].kernel_count > 0;
    return pool_format(pool, "%s-%.*s", has_kernel ? program->images[0].kernels[0].name : "program",
                       RECORDED_NAME_DIGITS, digits);
}

static bool assume_alike(const struct bundle_image *a, const struct bundle_image *b)
{
    bool are_alike = a->assumption_count == b->assumption_count;
    for (uint32_t i = 0; are_alike && i < a->assumption_count; i++) {
        const struct bundle_assumption *first = &a->assumptions[i], *second = &b->assumptions[i];
        are_alike =
            strcmp(first->macro, second->macro) == 0 && first->least == second->least && first->most == second->most;
    }
    return are_alike;
}

/* Images of one target that were built as different devices stand side by side. */
static bool is_replaced(const struct bundle_image *image, const struct bundle_program *later)
{
    for (const struct bundle_image *other = later->images; other < later->images + later->image_count; other++)
        if (strcmp(other->target, image->target) == 0 && (image->kind == IMAGE_CPU || !image->lists_assumptions ||
                                                          (other->needs == image->needs && assume_alike(image, other))))
            return true;
    return false;
}

/* A device takes a target's first image that it can, so one that needs less must come later. */
static void insert_image(struct bundle_image *images, uint32_t count, const struct bundle_image *image)
{
    uint32_t place = 0;
    while (place < count && (strcmp(images[place].target, image->target) != 0 ||
                             __builtin_popcount(images[place].needs) >= __builtin_popcount(image->needs)))
        place++;
    memmove(&images[place + 1], &images[place], (count - place) * sizeof *images);
    images[place] = *image;
}

/* A build that left a value to a header's #ifndef knows its default, which one that gave the value does not. */
static void merge_parameters(struct bundle_program *earlier, const struct bundle_program *later, struct pool *pool)
{
    if (earlier->parameter_count == 0 || earlier->parameter_count != later->parameter_count)
        return;
    struct bundle_parameter *merged = pool_allocate(pool, earlier->parameter_count, sizeof *merged);
    for (uint32_t i = 0; i < earlier->parameter_count; i++) {
        bool knows_more = earlier->parameters[i].flags & ~later->parameters[i].flags & PARAMETER_IS_TESTED;
        merged[i] = (knows_more ? later : earlier)->parameters[i];
    }
    earlier->parameters = merged;
}

static void merge_images(struct bundle_program *earlier, const struct bundle_program *later, struct pool *pool)
{
    struct bundle_image *images = pool_allocate(pool, earlier->image_count + later->image_count, sizeof *images);
    uint32_t count = 0;
    for (uint32_t i = 0; i < earlier->image_count; i++)
        if (!is_replaced(&earlier->images[i], later))
            images[count++] = earlier->images[i];
    for (uint32_t i = 0; i < later->image_count; i++)
        insert_image(images, count++, &later->images[i]);
    earlier->images = images;
    earlier->image_count = count;
}

static void add_program(struct recorded_programs *recorded, struct bundle_program program)
{
    for (size_t i = 0; i < recorded->count; i++) {
        if (anycl__is_same_program(&recorded->programs[i], &program)) {
            merge_images(&recorded->programs[i], &program, &recorded->pool);
            merge_parameters(&recorded->programs[i], &program, &recorded->pool);
            return;
        }
    }
    program.name = name_recorded_program(&program, &recorded->pool);
    APPEND(recorded->programs, recorded->count, program);
}

bool add_earlier_recording(struct recorded_programs *recorded, const char *path)
{
    struct bundle bundle;
    if (!read_bundle_file(path, &recorded->pool, &bundle))
        return false;
    struct bundle_program *later = recorded->programs;
    size_t later_count = recorded->count;
    recorded->programs = NULL;
    recorded->count = 0;
    for (uint32_t i = 0; i < bundle.program_count; i++) {
        struct bundle_program program = bundle.programs[i];
        recorded->is_private |= (program.flags & PROGRAM_IS_PRIVATE) != 0;
        program.flags &= ~(uint32_t)PROGRAM_IS_PRIVATE; /* until it is written, so that it merges with fresh ones */
        APPEND(recorded->programs, recorded->count, program);
    }
    for (size_t i = 0; i < later_count; i++)
        add_program(recorded, later[i]);
    free(later);
    return true;
}

/* Gives the program the fingerprint that was left beside it, if there is one. */
static void add_fingerprint(struct recorded_programs *recorded, const char *path, struct bundle_program *program)
{
    struct os_file_status status;
    struct bytes file;
    path = pool_format(&recorded->pool, "%.*s" RECORDED_NUMBERS_SUFFIX,
                       (int)(strlen(path) - strlen(RECORDED_PROGRAM_SUFFIX)), path);
    if (!anycl__file_status(path, &status) || !read_input_file(path, LIMIT_BUNDLE_SIZE, &recorded->pool, &file) ||
        !memchr(file.data, '\0', file.size))
        return;
    const char *names = file.data;
    program->fingerprint = (struct bytes){names + strlen(names) + 1, file.size - strlen(names) - 1};
    program->name = name_recorded_program(program, &recorded->pool);
    APPEND(recorded->numbered, recorded->numbered_count, (struct numbered_program){*program, names});
}

void advise_on_values(const struct recorded_programs *recorded)
{
    struct hash_index seen = {0};
    for (size_t i = 0; i < recorded->numbered_count; i++)
        suggest_parameters(&recorded->numbered[i].program, recorded->numbered[i].names,
                           &(struct bundle){(uint32_t)recorded->count, recorded->programs}, &seen);
    anycl__hash_index_free(&seen);
}

static void gather_program(struct recorded_programs *recorded, const char *path)
{
    struct bundle bundle;
    if (read_bundle_file(path, &recorded->pool, &bundle) && bundle.program_count == 1) {
        warn_of_macros(bundle.programs, name_recorded_program(bundle.programs, &recorded->pool), recorded->is_private);
        struct bundle_program program = bundle.programs[0];
        add_fingerprint(recorded, path, &program);
        add_program(recorded, program);
        recorded->fresh_count++;
    } else {
        recorded->has_gaps = true;
    }
}

static void print_message(const char *kind, const char *path, struct pool *pool)
{
    struct bytes text;
    if (read_input_file(path, LIMIT_SOURCE_SIZE, pool, &text) && text.size > 0) {
        const char *message = text.data;
        fprintf(stderr, "anycl: %s: %s%s", kind, message, message[text.size - 1] == '\n' ? "" : "\n");
    }
}

static void check_pending(struct recorded_programs *recorded, const char *path)
{
    struct os_file_status status;
    int length = (int)(strlen(path) - strlen(RECORDED_PENDING_SUFFIX));
    if (anycl__file_status(pool_format(&recorded->pool, "%.*s" RECORDED_PROGRAM_SUFFIX, length, path), &status))
        return;
    fputs("anycl: error: a process ended, or was still running, while one of its programs was being recorded\n",
          stderr);
    recorded->has_gaps = true;
}

void gather_recording(struct recorded_programs *recorded, const char *folder)
{
    struct os_names files = {0};
    recorded->has_gaps |= !anycl__folder_list(folder, &files) && errno != ENOENT;
    for (size_t i = 0; i < files.count; i++) {
        const char *path = pool_format(&recorded->pool, "%s/%s", folder, files.names[i]);
        bool is_error = has_extension(path, RECORDED_ERROR_SUFFIX);
        if (has_extension(path, RECORDED_PROGRAM_SUFFIX))
            gather_program(recorded, path);
        else if (has_extension(path, RECORDED_PENDING_SUFFIX))
            check_pending(recorded, path);
        else if (is_error || has_extension(path, RECORDED_WARNING_SUFFIX))
            print_message(is_error ? "error" : "warning", path, &recorded->pool);
        recorded->has_gaps |= is_error;
    }
    anycl__names_free(&files);
}

bool clear_recording(const char *folder, bool keeps_programs)
{
    struct os_names files = {0};
    bool has_programs = false;
    anycl__folder_list(folder, &files);
    for (size_t i = 0; i < files.count; i++) {
        char *path = format_text("%s/%s", folder, files.names[i]);
        if (keeps_programs && has_extension(path, RECORDED_PROGRAM_SUFFIX))
            has_programs = true;
        else
            anycl__file_remove(path);
        free(path);
    }
    anycl__names_free(&files);
    anycl__file_remove(folder);
    return has_programs;
}

void drop_portable_images(struct recorded_programs *recorded)
{
    for (size_t i = 0; i < recorded->count; i++) {
        struct bundle_program *program = &recorded->programs[i];
        struct bundle_image *kept = pool_allocate(&recorded->pool, program->image_count, sizeof *kept);
        uint32_t count = 0;
        for (uint32_t j = 0; j < program->image_count; j++)
            if (program->images[j].kind != IMAGE_PTX && program->images[j].kind != IMAGE_SPIRV &&
                program->images[j].kind != IMAGE_OPENCL_C)
                kept[count++] = program->images[j];
        program->images = kept;
        program->image_count = count;
    }
}

void recorded_programs_free(struct recorded_programs *recorded)
{
    free(recorded->programs);
    free(recorded->numbered);
    anycl__pool_free(&recorded->pool);
}
