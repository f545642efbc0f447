/* Code is cached under the hash of the module, so it depends on no header, no macro and no clang. */
#include "runtime/programs/source/outline.h"

#include "bundle/limits.h"
#include "bundle/source/options.h"
#include "runtime/core/checks.h"
#include "runtime/core/log.h"
#include "runtime/programs/source/cache.h"

#include <errno.h>
#include <stdlib.h>

static cl_int keep_header(const struct reply_file *file, struct pool *pool, struct request_header *header)
{
    size_t size = 0;
    char *text = anycl__file_read(file->path, LIMIT_SOURCE_SIZE, &size);
    if (!text)
        return errno == ENOMEM ? CL_OUT_OF_HOST_MEMORY : CL_BUILD_PROGRAM_FAILURE;
    *header = (struct request_header){file->path, {anycl__pool_copy(pool, text, size), size}};
    bool is_same = anycl__hash_equal(anycl__hash(text, size), file->content);
    free(text);
    return is_same ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int keep_source(struct compiler_request *request, const struct compiler_reply *reply, struct pool *pool)
{
    struct request_header *headers = anycl__pool_allocate(pool, (size_t)reply->file_count + 1, sizeof *headers);
    REQUIRE_MEMORY(NULL, headers);
    request->source.data = anycl__pool_copy(pool, request->source.data, request->source.size);
    request->flags |= REQUEST_HEADERS_ARE_FILES;
    request->headers = headers;
    request->header_count = 0;
    for (uint32_t i = 0; i < reply->file_count; i++)
        if (!reply->files[i].absent)
            TRY(keep_header(&reply->files[i], pool, &headers[request->header_count++]));
    return CL_SUCCESS;
}

cl_int anycl__outline_open(struct outline *outline, struct compiler_request request, const struct compiler_reply *reply,
                           struct pool *pool)
{
    *outline = (struct outline){.module_hash = reply->module_hash, .module = reply->module};
    TRY(anycl__compiler_pin(&outline->compiler, pool));
    struct build_options options;
    enum options_status status = anycl__options_parse(request.options, OPTIONS_FOR_COMPILING, pool, &options, NULL);
    if (status != OPTIONS_OK)
        return status == OPTIONS_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_BUILD_PROGRAM_FAILURE;
    outline->option_flags = options.flags;
    request.targets = anycl__pool_copy_text(pool, request.targets);
    request.options = anycl__pool_copy_text(pool, request.options);
    if (reply->module.size == 0)
        TRY(keep_source(&request, reply, pool));
    outline->request = request;
    return pool->failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

static void free_module(struct buffer *module)
{
    if (module)
        anycl__buffer_free(module);
    free(module);
}

void anycl__outline_close(struct outline *outline)
{
    free_module(outline->remade_module);
}

static cl_int ask_compiler(const struct outline *outline, struct compiler_request request, struct pool *pool,
                           struct compiler_reply *reply, struct buffer *problem)
{
    TRY(anycl__compiler_run(&outline->compiler, request, pool, reply, problem));
    if (reply->status == REPLY_OK)
        return CL_SUCCESS;
    anycl__buffer_append_text(problem, reply->log);
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int remake_module(struct outline *outline, struct pool *pool, struct buffer *problem)
{
    struct compiler_reply reply;
    TRY(ask_compiler(outline, outline->request, pool, &reply, problem));
    if (!reply.is_outline || !anycl__hash_equal(reply.module_hash, outline->module_hash)) {
        anycl__buffer_append_text(problem, "The source no longer compiles to the program that was built: clang has "
                                           "changed, or a new file hides a header. Build the program again.");
        return CL_BUILD_PROGRAM_FAILURE;
    }
    struct buffer *module = calloc(1, sizeof *module);
    if (module)
        anycl__buffer_append(module, reply.module.data, reply.module.size);
    if (!module || module->failed) {
        free_module(module);
        return CL_OUT_OF_HOST_MEMORY;
    }
    outline->remade_module = module;
    return CL_SUCCESS;
}

static cl_int find_module(struct outline *outline, struct bytes *module, struct buffer *problem)
{
    *module = outline->module;
    if (module->size > 0)
        return CL_SUCCESS;
    struct pool pool = {0};
    anycl__mutex_lock(&outline->lock);
    cl_int status = outline->remade_module ? CL_SUCCESS : remake_module(outline, &pool, problem);
    anycl__mutex_unlock(&outline->lock);
    anycl__pool_free(&pool);
    if (status == CL_SUCCESS)
        *module = (struct bytes){outline->remade_module->data, outline->remade_module->size};
    return status;
}

static uint32_t flags_for(const struct outline *outline, struct code_wish wish)
{
    return wish.flags | (outline->request.flags & (REQUEST_DEBUG | REQUEST_CHECKS));
}

static struct hash key_of(const struct outline *outline, struct code_wish wish, const char *what)
{
    const char *texts[] = {outline->request.targets, outline->compiler.plan, wish.kernel, what};
    struct hash key = anycl__hash_extend(outline->compiler.key, &outline->module_hash, sizeof outline->module_hash);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        key = anycl__hash_extend_text(key, texts[i] ? texts[i] : "");
    const uint32_t flags[] = {flags_for(outline, wish), outline->option_flags};
    key = anycl__hash_extend(key, wish.span_size, sizeof wish.span_size);
    return anycl__hash_extend(key, flags, sizeof flags);
}

static cl_int generate(struct outline *outline, struct code_wish wish, struct pool *pool, struct compiler_reply *reply,
                       struct buffer *problem)
{
    struct bytes module;
    TRY(find_module(outline, &module, problem));
    anycl__log("generating the code of %s", wish.kernel ? wish.kernel : "every kernel");
    struct compiler_request request = {.action = REQUEST_GENERATE,
                                       .targets = outline->request.targets,
                                       .options = outline->request.options,
                                       .source = {"", 0},
                                       .input_count = 1,
                                       .inputs = &module,
                                       .flags = flags_for(outline, wish),
                                       .kernel = wish.kernel,
                                       .span_size = {wish.span_size[0], wish.span_size[1], wish.span_size[2]}};
    return ask_compiler(outline, request, pool, reply, problem);
}

cl_int anycl__outline_generate(struct outline *outline, struct code_wish wish, struct pool *pool,
                               const struct bundle_image **image, struct buffer *problem)
{
    struct hash key = key_of(outline, wish, "code");
    struct compiler_reply reply;
    if (!anycl__cache_find(key, pool, &reply)) {
        TRY(generate(outline, wish, pool, &reply, problem));
        anycl__cache_store(key, &reply);
    }
    struct bundle bundle;
    enum bundle_status status = anycl__bundle_read(reply.bundle.data, reply.bundle.size, pool, &bundle);
    REQUIRE_MEMORY(NULL, status != BUNDLE_OUT_OF_MEMORY);
    if (status != BUNDLE_OK || bundle.program_count != 1 || bundle.programs[0].image_count == 0) {
        anycl__buffer_append_text(problem, "The compiler gave nothing that this runtime can use.");
        return CL_BUILD_PROGRAM_FAILURE;
    }
    *image = &bundle.programs[0].images[0];
    return CL_SUCCESS;
}

void anycl__outline_note_hot(const struct outline *outline, struct code_wish wish)
{
    anycl__cache_store(key_of(outline, wish, "hot"), &(struct compiler_reply){.log = "", .cacheable = true});
}

static bool is_cached(struct hash key)
{
    struct pool pool = {0};
    bool is_found = anycl__cache_find(key, &pool, &(struct compiler_reply){0});
    anycl__pool_free(&pool);
    return is_found;
}

bool anycl__outline_was_hot(const struct outline *outline, struct code_wish wish)
{
    return is_cached(key_of(outline, wish, "hot"));
}

bool anycl__outline_has_code(const struct outline *outline, struct code_wish wish)
{
    return is_cached(key_of(outline, wish, "code"));
}
