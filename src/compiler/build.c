/* Builds programs from source: whole, or as objects to be linked later. */
#include "compiler/build.h"

#include "bundle/limits.h"
#include "compiler/front/front.h"
#include "compiler/front/il/il.h"
#include "compiler/front/parameters/parameters.h"
#include "compiler/patches.h"
#include "compiler/program.h"
#include "compiler/support/abi.h"
#include "compiler/support/llvm.h"
#include "compiler/support/memory.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

static void open_program(struct program *program, const struct build_input *input, const struct request_header *headers,
                         size_t header_count, struct pool *pool)
{
    program->description.name = pool_format(pool, "%s", input->name ? input->name : "");
    program->label = input->path ? input->path : *program->description.name ? input->name : "the program";
    program->devices = input->devices;
    program->status = source_open(&program->source, input, headers, header_count, &program->log);
    if (program->status == REPLY_OK)
        source_describe(&program->source, pool, &program->description);
    if (program->status == REPLY_OK &&
        !source_take_parameters(&program->source, input, pool, &program->description, &program->log))
        program->status = REPLY_FAILED;
    if (program->settings->request_flags & REQUEST_DEBUG && !source_is_il(&program->source))
        program->description.flags |= PROGRAM_HAS_DEBUG_INFO;
}

static void add_source_image(struct program *program, struct pool *pool)
{
    struct buffer text = {0};
    write_parameter_prelude(&program->source, &text);
    if (!source_flatten(&program->source, &text))
        anycl__buffer_printf(&program->log,
                             "warning: a macro names a header of %s, so the stored source needs that file\n",
                             program->label);
    if (text.size > LIMIT_SOURCE_SIZE) {
        anycl__buffer_printf(&program->log, "error: with its headers in place, %s is larger than the limit of %d MiB\n",
                             program->label, LIMIT_SOURCE_SIZE / MEBIBYTE);
        program->status = REPLY_FAILED;
    }
    add_image(program, (struct bundle_image){.kind = IMAGE_SOURCE, .target = "source", .abi = OLDEST_ABI}, &text, pool);
    find_patches(&program->images[program->image_count - 1], program->source.parameters, pool);
    anycl__buffer_free(&text);
}

static bool find_targets(const struct build_settings *settings, struct target_list *targets,
                         struct build_result *result)
{
    if (!expand_targets(settings, &result->pool, targets, &result->log))
        result->status = REPLY_UNSUPPORTED;
    return result->status == REPLY_OK;
}

bool build_programs(const struct build_input *inputs, size_t count, const struct build_settings *settings,
                    struct build_result *result)
{
    struct target_list targets;
    if (!find_targets(settings, &targets, result))
        return false;
    struct program *programs = pool_allocate(&result->pool, count, sizeof *programs);
    for (size_t i = 0; i < count; i++) {
        programs[i].settings = settings;
        open_program(&programs[i], &inputs[i], NULL, 0, &result->pool);
    }
    build_images(programs, count, &targets, result);
    for (size_t i = 0; i < count && settings->with_source; i++)
        if (programs[i].status == REPLY_OK)
            add_source_image(&programs[i], &result->pool);
    return gather_programs(programs, count, result);
}

/* The job has sent the module as the image's data. */
static void separate_module(struct bundle_image *image, struct build_result *result)
{
    result->module = (struct bytes){image->data, image->size};
    image->kind = IMAGE_CPU;
    image->size = 0;
    image->checksum = anycl__hash(image->data, 0);
}

static bool find_one_cpu(const struct build_settings *settings, struct target_list *targets,
                         struct build_result *result)
{
    if (find_targets(settings, targets, result) && (targets->count != 1 || !targets->targets[0].is_cpu)) {
        anycl__buffer_append_text(&result->log, "error: an outline is for one CPU target\n");
        result->status = REPLY_UNSUPPORTED;
    }
    return result->status == REPLY_OK;
}

bool build_outline(const struct build_input *input, const struct request_header *files, size_t file_count,
                   const struct build_settings *settings, struct build_result *result)
{
    struct target_list targets;
    if (!find_one_cpu(settings, &targets, result))
        return false;
    struct program program = {.settings = settings};
    open_program(&program, input, NULL, 0, &result->pool);
    source_replace_files(&program.source, files, file_count);
    build_images(&program, 1, &targets, result);
    if (program.image_count && program.images->kind == IMAGE_OBJECT)
        separate_module(program.images, result);
    return gather_programs(&program, 1, result);
}

bool generate_code(struct bytes module, const char *options, const struct build_settings *settings,
                   struct build_result *result)
{
    struct target_list targets;
    if (!find_one_cpu(settings, &targets, result))
        return false;
    struct program program = {.settings = settings, .label = "the program", .module = module, .description = {"", ""}};
    if (anycl__options_parse(options, OPTIONS_FOR_COMPILING, &result->pool, &program.source.options, &program.log) !=
        OPTIONS_OK)
        program.status = REPLY_INVALID_OPTIONS;
    build_images(&program, 1, &targets, result);
    return gather_programs(&program, 1, result);
}

static void add_bitcode_image(struct program *program, enum image_kind kind, struct pool *pool)
{
    struct bundle_image image = {.kind = kind, .target = "cpu", .abi = OLDEST_ABI};
    add_image(program, image, &program->bitcode, pool);
}

bool compile_object(const struct build_input *input, const struct request_header *headers, size_t header_count,
                    const struct build_settings *settings, struct build_result *result)
{
    struct program program = {.settings = settings};
    open_program(&program, input, headers, header_count, &result->pool);
    if (program.status == REPLY_OK)
        build_bitcode(&program);
    add_bitcode_image(&program, IMAGE_OBJECT, &result->pool);
    return gather_programs(&program, 1, result);
}

bool is_unlinked(const struct bundle_program *program)
{
    return program->image_count && (program->images->kind == IMAGE_OBJECT || program->images->kind == IMAGE_LIBRARY);
}

/* Returns NULL unless the bytes are a bundle of an object or a library. */
static LLVMModuleRef read_object(struct bytes bytes, LLVMContextRef context, struct program *linked)
{
    struct bundle bundle;
    if (anycl__bundle_read(bytes.data, bytes.size, &linked->source.pool, &bundle) == BUNDLE_OK &&
        bundle.program_count == 1 && is_unlinked(bundle.programs) && anycl__bundle_is_intact(&bundle)) {
        linked->description.flags |= bundle.programs->flags;
        return read_bitcode(context, bundle.programs->images->data, bundle.programs->images->size);
    }
    anycl__buffer_append_text(&linked->log, "error: an input of the link is not a compiled object or a library\n");
    return NULL;
}

static bool link_bitcode(const struct bytes *objects, size_t count, struct program *program)
{
    if (!count)
        anycl__buffer_append_text(&program->log, "error: there is nothing to link\n");
    LLVMContextRef context = create_context(&program->log);
    LLVMModuleRef whole = count ? read_object(objects[0], context, program) : NULL;
    for (size_t i = 1; i < count && whole; i++) {
        LLVMModuleRef part = read_object(objects[i], context, program);
        if (!part || LLVMLinkModules2(whole, part))
            whole = NULL;
    }
    if (whole && !(program->source.options.flags & OPTION_CREATE_LIBRARY))
        front_finish_module(whole);
    if (!(program->settings->request_flags & REQUEST_DEBUG))
        program->description.flags &= ~(uint32_t)PROGRAM_HAS_DEBUG_INFO;
    if (whole && !(program->settings->request_flags & (REQUEST_DEBUG | REQUEST_LINE_TABLES)))
        LLVMStripModuleDebugInfo(whole);
    if (whole)
        write_bitcode(whole, &program->bitcode);
    dispose_context(context);
    return whole != NULL;
}

static enum reply_status link_program(struct program *program, const struct bytes *objects, size_t count,
                                      struct build_result *result)
{
    bool is_library = program->source.options.flags & OPTION_CREATE_LIBRARY;
    struct target_list targets = {0};
    if (!is_library && !expand_targets(program->settings, &result->pool, &targets, &program->log))
        return REPLY_UNSUPPORTED;
    bool is_ptx = targets.count == 1 && strcmp(targets.targets->name, "ptx") == 0;
    if (!is_library && !is_ptx && !targets.targets[targets.count - 1].is_cpu) {
        anycl__buffer_append_text(&program->log,
                                  "error: separately compiled objects can be linked for CPUs only, or for ptx alone\n");
        return REPLY_UNSUPPORTED;
    }
    if (!link_bitcode(objects, count, program))
        return REPLY_FAILED;
    program->source.linked = &program->bitcode;
    if (is_library)
        add_bitcode_image(program, IMAGE_LIBRARY, &result->pool);
    else
        build_images(program, 1, &targets, result);
    return program->status;
}

bool link_objects(const struct bytes *objects, size_t count, const char *options, const struct build_settings *settings,
                  struct build_result *result)
{
    struct program program = {.settings = settings, .label = "the linked program", .description = {.name = ""}};
    if (anycl__options_parse(options, OPTIONS_FOR_LINKING, &result->pool, &program.source.options, &program.log) !=
        OPTIONS_OK)
        program.status = REPLY_INVALID_OPTIONS;
    program.description.options = program.source.options.canonical;
    if (program.status == REPLY_OK)
        program.status = link_program(&program, objects, count, result);
    return gather_programs(&program, 1, result);
}

void build_result_free(struct build_result *result)
{
    anycl__buffer_free(&result->log);
    anycl__buffer_free(&result->report);
    free(result->files);
    anycl__pool_free(&result->pool);
    *result = (struct build_result){0};
}
