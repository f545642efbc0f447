/* Finds the compiler and exchanges one request and reply with it. */
#include "runtime/programs/source/compiler.h"

#include "bundle/kernel_abi.h"
#include "bundle/limits.h"
#include "os/clock.h"
#include "os/environment.h"
#include "os/path.h"
#include "os/process.h"
#include "runtime/core/log.h"
#include "runtime/programs/source/cache.h"
#include "runtime/programs/source/spare.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define COMMAND_NAME "anycl"
#define COMMAND_FILE COMMAND_NAME OS_EXECUTABLE_SUFFIX

/* As in lib/x86_64-linux-gnu/anycl/libOpenCL.so.1. */
enum { DEEPEST_LIBRARY = 3 };

struct compiler {
    char *path;
    struct os_file_status status;
};

/* Takes over the path, which may be NULL. */
static bool try_path(char *path, struct compiler *compiler)
{
    struct os_file_status *status = &compiler->status;
    if (path && anycl__file_status(path, status) && status->is_regular && status->is_executable)
        compiler->path = path;
    else
        free(path);
    return compiler->path != NULL;
}

static char *parent_of(char *path)
{
    char *parent = path ? anycl__path_folder(path) : NULL;
    free(path);
    return parent;
}

/* Looks in the folder of a file, which it takes over. If that is within a "lib", it looks in the "bin" next to that. */
static bool try_beside(char *file, struct compiler *compiler)
{
    char *folder = parent_of(file);
    try_path(anycl__path_join(folder, COMMAND_FILE), compiler);
    for (int depth = 0; folder && !compiler->path && depth < DEEPEST_LIBRARY; depth++) {
        const char *name = anycl__path_name(folder);
        bool is_lib = strcmp(name, "lib") == 0 || strcmp(name, "lib64") == 0;
        folder = parent_of(folder);
        if (is_lib)
            try_path(anycl__path_join(folder, "bin/" COMMAND_FILE), compiler);
    }
    free(folder);
    return compiler->path != NULL;
}

static bool find_named(const char *name, struct compiler *compiler)
{
    bool is_bare = anycl__path_name(name) == name;
    return (is_bare && try_path(anycl__path_find_program(name), compiler)) ||
           try_path(anycl__path_resolve(name), compiler);
}

/* A set-uid program gets none, since whoever starts it chooses its folder, by a hard link, and the child's PATH. */
static bool find_compiler(struct compiler *compiler, struct buffer *problem)
{
    const char *chosen = anycl__trusted_variable("ANYCL_COMPILER");
    *compiler = (struct compiler){0};
    if (anycl__is_privileged())
        anycl__buffer_append_text(problem, "A set-uid program runs no compiler.");
    else if (anycl__means_none(chosen))
        anycl__buffer_append_text(problem, "There is no compiler, because ANYCL_COMPILER is none.");
    else if (chosen && !find_named(chosen, compiler))
        anycl__buffer_printf(problem, "There is no compiler: ANYCL_COMPILER is %s, which cannot be run.", chosen);
    else if (!chosen && !try_beside(anycl__module_path(), compiler) &&
             !try_beside(anycl__executable_path(), compiler) &&
             !try_path(anycl__path_find_program(COMMAND_NAME), compiler))
        anycl__buffer_append_text(problem, "There is no compiler: anycl is neither beside the program nor on PATH.");
    return compiler->path != NULL;
}

bool anycl__compiler_is_present(void)
{
    struct compiler compiler;
    struct buffer problem = {0};
    bool is_present = find_compiler(&compiler, &problem);
    anycl__buffer_free(&problem);
    free(compiler.path);
    return is_present;
}

bool anycl__compiler_has_tool(const char *name)
{
    struct compiler compiler, tool = {0};
    struct buffer problem = {0};
    if (find_compiler(&compiler, &problem)) {
        char *prefix = parent_of(parent_of(anycl__path_resolve(compiler.path)));
        char *folder = anycl__path_join(prefix, CARRIED_TOOLS);
        if (!try_path(anycl__path_join(folder, name), &tool))
            try_path(anycl__path_find_program(name), &tool);
        free(folder);
        free(prefix);
    }
    bool is_found = tool.path;
    anycl__buffer_free(&problem);
    free(compiler.path);
    free(tool.path);
    return is_found;
}

/* Asking the compiler for its version would cost more than the rest of a cached start, so its file stands for that.
 * The path counts because some package managers give every file the same time. */
static cl_int pin_compiler(struct pinned_compiler *pinned, struct pool *pool, struct buffer *problem)
{
    struct compiler compiler;
    if (!find_compiler(&compiler, problem))
        return CL_COMPILER_NOT_AVAILABLE;
    const char *plan = anycl__variable("ANYCL_PLAN");
    *pinned = (struct pinned_compiler){anycl__pool_copy_text(pool, compiler.path),
                                       anycl__pool_copy_text(pool, plan ? plan : ""),
                                       anycl__hash_extend_text(tool_stamp(&compiler.status), compiler.path)};
    free(compiler.path);
    return pinned->path && pinned->plan ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

cl_int anycl__compiler_pin(struct pinned_compiler *pinned, struct pool *pool)
{
    struct buffer problem = {0};
    cl_int status = pin_compiler(pinned, pool, &problem);
    anycl__buffer_free(&problem);
    return status == CL_COMPILER_NOT_AVAILABLE ? CL_BUILD_PROGRAM_FAILURE : status;
}

static void explain_silence(const char *path, const struct os_process_result *result, struct buffer *problem)
{
    char end[128];
    anycl__process_describe_end(result, end, sizeof end);
    anycl__buffer_printf(problem, "The compiler %s gave no answer: it %s.", path, end);
    if (result->errors.size > 0)
        anycl__buffer_printf(problem, "\n%s", result->errors.data);
}

/* The reply has a checksum, so it is believed even where the host has taken the child's exit status. */
static cl_int run_compiler(const char *path, struct os_process *spare, const struct buffer *request, struct pool *pool,
                           struct compiler_reply *reply, struct buffer *problem)
{
    const char *arguments[] = {path, COMPILER_SUBCOMMAND, NULL};
    struct os_command command = {
        .arguments = arguments, .input = request->data, .input_size = request->size, .output_limit = LIMIT_BUNDLE_SIZE};
    struct os_process_result result;
    anycl__log("compiling with %s%s", path, spare ? ", which was started ahead" : "");
    if (spare)
        anycl__process_finish(spare, &command, &result);
    else
        anycl__process_run(&command, &result);

    const char *answer = anycl__pool_copy(pool, result.output.data ? result.output.data : "", result.output.size);
    enum bundle_status status =
        answer ? anycl__reply_read(answer, result.output.size, pool, reply) : BUNDLE_OUT_OF_MEMORY;
    bool lacks_memory = status == BUNDLE_OUT_OF_MEMORY || (result.end == OS_PROCESS_FAILED && result.code == ENOMEM);
    if (status != BUNDLE_OK && !lacks_memory)
        explain_silence(path, &result, problem);
    else if (result.errors.size > 0)
        anycl__log("the compiler says: %s", result.errors.data);
    anycl__process_result_free(&result);
    return status == BUNDLE_OK ? CL_SUCCESS : lacks_memory ? CL_OUT_OF_HOST_MEMORY : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int write_request(const struct pinned_compiler *compiler, struct compiler_request request,
                            struct buffer *bytes)
{
    request.runtime_abi = KERNEL_ABI_VERSION;
    request.bundle_version = BUNDLE_FORMAT_VERSION;
    request.plan = compiler->plan;
    anycl__request_write(&request, bytes);
    return bytes->failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

cl_int anycl__compiler_run(const struct pinned_compiler *compiler, struct compiler_request request, struct pool *pool,
                           struct compiler_reply *reply, struct buffer *problem)
{
    struct buffer bytes = {0};
    cl_int status = write_request(compiler, request, &bytes);
    if (status == CL_SUCCESS)
        status = run_compiler(compiler->path, NULL, &bytes, pool, reply, problem);
    anycl__buffer_free(&bytes);
    return status;
}

/* A program of another name is the user's own, and may count on a request for each start. */
static bool ask_spare(const struct pinned_compiler *compiler, const struct buffer *request, struct pool *pool,
                      struct compiler_reply *reply)
{
    bool is_ours = strcmp(anycl__path_name(compiler->path), COMMAND_FILE) == 0;
    struct os_process *spare = is_ours ? anycl__spare_take(compiler) : NULL;
    struct buffer problem = {0};
    uint64_t start = anycl__clock_now();
    bool is_served = spare && run_compiler(compiler->path, spare, request, pool, reply, &problem) == CL_SUCCESS;
    anycl__buffer_free(&problem);
    /* A spare lacks the host's descriptors, which a source may name. That failure is quick. */
    return is_served && (reply->status == REPLY_OK || anycl__clock_now() - start > NANOSECONDS_PER_SECOND);
}

static cl_int serve(const struct pinned_compiler *compiler, const struct buffer *request, bool suits_spare,
                    struct pool *pool, struct compiler_reply *reply, struct buffer *problem)
{
    struct hash key = anycl__hash_extend(compiler->key, request->data, request->size);
    if (anycl__cache_find(key, pool, reply))
        return CL_SUCCESS;
    cl_int status = suits_spare && ask_spare(compiler, request, pool, reply)
                        ? CL_SUCCESS
                        : run_compiler(compiler->path, NULL, request, pool, reply, problem);
    if (status == CL_SUCCESS && reply->status == REPLY_OK)
        anycl__cache_store(key, reply);
    return status;
}

cl_int anycl__compiler_serve(struct compiler_request request, struct pool *pool, struct compiler_reply *reply,
                             struct buffer *problem)
{
    struct pinned_compiler compiler;
    struct buffer bytes = {0};
    cl_int status = pin_compiler(&compiler, pool, problem);
    if (status == CL_SUCCESS)
        status = write_request(&compiler, request, &bytes);
    bool is_cpu_source = request.action == REQUEST_COMPILE || request.flags & REQUEST_TAKES_OUTLINE;
    if (status == CL_SUCCESS)
        status = serve(&compiler, &bytes, is_cpu_source, pool, reply, problem);
    anycl__buffer_free(&bytes);
    return status;
}
