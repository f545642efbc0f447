/* `anycl compiler`: serves one request from a runtime. bundle/format/protocol.h describes the exchange. */
#define _GNU_SOURCE
#include "bundle/format/encoding.h"
#include "bundle/kernel_abi.h"
#include "bundle/limits.h"
#include "bundle/source/il.h"
#include "cli/command.h"
#include "compiler/build.h"
#include "compiler/support/abi.h"
#include "compiler/support/memory.h"
#include "compiler/support/tool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] = "Usage: anycl compiler\n"
                           "Serves one request on the standard input. AnyCL's runtime runs this to build source.\n";

static pid_t host;

static void end_if_abandoned(int number)
{
    (void)number;
    int error = errno;
    struct pollfd reply = {.fd = STDOUT_FILENO};
    if (getppid() != host || (poll(&reply, 1, 0) > 0 && (reply.revents & (POLLERR | POLLHUP))))
        _exit(EXIT_FAILURE);
    errno = error;
}

/* Two things show that the host has ended: a new parent, and a pipe with no reader. The first misses a script between
 * the two processes, and the second a fork of the host. Both signals also come for harmless reasons, such as the end
 * of the one thread that started this process, so the handler checks. Our own children end with us. */
static void end_with_host(void)
{
    host = getppid();
    sigaction(SIGIO, &(struct sigaction){.sa_handler = end_if_abandoned, .sa_flags = SA_RESTART}, NULL);
    prctl(PR_SET_PDEATHSIG, SIGIO);
    struct stat reply;
    if (fstat(STDOUT_FILENO, &reply) == 0 && S_ISFIFO(reply.st_mode) && fcntl(STDOUT_FILENO, F_SETOWN, getpid()) == 0)
        fcntl(STDOUT_FILENO, F_SETFL, fcntl(STDOUT_FILENO, F_GETFL) | O_ASYNC);
    end_if_abandoned(SIGIO);
}

/* While it waits, it must not keep open a file or a socket that the host has closed. */
static void prepare_for_source(void)
{
    DIR *files = opendir("/proc/self/fd");
    if (!files)
        _exit(EXIT_FAILURE);
    for (const struct dirent *file; (file = readdir(files));) {
        int descriptor = (int)strtol(file->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO && descriptor != dirfd(files))
            close(descriptor);
    }
    closedir(files);
    start_tool_early("clang");
}

/* It does not wait for the end of the input, since a fork of the host may hold the pipe open. */
static void read_request_bytes(struct buffer *bytes)
{
    char block[1 << 16];
    for (uint64_t total = ENVELOPE_SIZE; bytes->size < total && bytes->size <= LIMIT_BUNDLE_SIZE;) {
        size_t size = fread(block, 1, total - bytes->size < sizeof block ? total - bytes->size : sizeof block, stdin);
        if (size == 0)
            return;
        anycl__buffer_append(bytes, block, size);
        total = anycl__envelope_total_size((struct bytes){bytes->data, bytes->size});
    }
}

static void refuse(struct build_result *result, const char *what, const char *why)
{
    anycl__buffer_printf(&result->log, "error: %s %s\n", what, why);
    result->status = REPLY_UNSUPPORTED;
}

static void serve(const struct compiler_request *request, struct build_result *result)
{
    struct build_input input = {
        .options = request->options, .text = request->source, .parameters = request->parameters, .is_recorded = true};
    struct build_settings settings = {
        .targets = *request->targets ? request->targets : NULL,
        .plan = *request->plan ? request->plan : NULL,
        .absent_features = request->absent_features,
        .runtime_abi = request->runtime_abi,
        .request_flags = request->flags,
        .guise = *request->guise ? request->guise : NULL,
        .kernel = *request->kernel ? request->kernel : NULL,
        .span_size = request->action == REQUEST_GENERATE ? request->span_size : NULL,
        .source_folder = *request->source_folder ? request->source_folder : NULL,
    };
    /* A feature that the runtime lacks must fail the build, and only the back end finds it. So it is with a
     * branch that a guise's macros lead to. */
    if (request->action != REQUEST_BUILD || request->runtime_abi < KERNEL_ABI_VERSION || settings.guise)
        settings.request_flags &= ~(uint32_t)REQUEST_TAKES_OUTLINE;
    size_t file_count = request->flags & REQUEST_HEADERS_ARE_FILES ? request->header_count : 0;
    if (request->runtime_abi < OLDEST_ABI || request->bundle_version < OLDEST_BUNDLE_VERSION)
        refuse(result, "the program's runtime", "is older than any that this compiler serves");
    else if (settings.request_flags & REQUEST_TAKES_OUTLINE)
        build_outline(&input, request->headers, file_count, &settings, result);
    else if (request->action == REQUEST_GENERATE && request->input_count == 1 && request->inputs[0].size)
        generate_code(request->inputs[0], request->options, &settings, result);
    else if (request->action == REQUEST_BUILD)
        build_programs(&input, 1, &settings, result);
    else if (request->action == REQUEST_COMPILE)
        compile_object(&input, request->headers, request->header_count, &settings, result);
    else if (request->action == REQUEST_LINK)
        link_objects(request->inputs, request->input_count, request->options, &settings, result);
    else
        refuse(result, "the request", anycl__bundle_status_text(BUNDLE_TOO_NEW));
    if (result->status == REPLY_OK && result->bundle.program_count == 0)
        refuse(result, "the program", "has no image for any of the targets");
}

/* Bitcode is too close to source to be left in a cache. */
static bool holds_bitcode(const struct bundle *bundle)
{
    return bundle->program_count && is_unlinked(bundle->programs);
}

/* Its file changes with every update of LLVM. If it cannot be found, the stamp matches no file. */
static struct reply_tool describe_tool(const char *name, struct pool *pool)
{
    char *path = find_tool(name);
    struct os_file_status status = {0};
    struct reply_tool tool = {.path = pool_format(pool, "%s", path ? path : "")};
    anycl__file_status(tool.path, &status);
    tool.stamp = tool_stamp(&status);
    free(path);
    return tool;
}

static void write_reply(struct build_result *result, const struct reply_tool *tools, uint32_t tool_count)
{
    struct buffer bundle = {0}, bytes = {0};
    enum bundle_status status = result->status == REPLY_OK ? anycl__bundle_write(&result->bundle, &bundle) : BUNDLE_OK;
    if (status != BUNDLE_OK)
        refuse(result, "the result", anycl__bundle_status_text(status));
    struct compiler_reply reply = {
        .status = result->status,
        .log = buffer_contents(&result->log),
        .bundle = {bundle.data, status == BUNDLE_OK ? bundle.size : 0},
        .cacheable = !result->uncertain_files && !holds_bitcode(&result->bundle),
        .file_count = (uint32_t)result->file_count,
        .files = result->files,
        .tool_count = tool_count,
        .tools = tools,
        .is_outline = result->module.size > 0,
        .module_hash = anycl__hash(result->module.data, result->module.size),
        .module = result->module,
    };
    anycl__reply_write(&reply, &bytes);
    fwrite(buffer_contents(&bytes), 1, bytes.size, stdout);
    anycl__buffer_free(&bundle);
    anycl__buffer_free(&bytes);
}

int compiler_command(int argc, char **argv)
{
    bool is_spare = argc == 2 && strcmp(argv[1], COMPILER_SPARE_OPTION) == 0;
    if (argc > 1 + is_spare || isatty(STDIN_FILENO)) {
        fputs(help, stdout);
        return argc > 1 && is_help_option(argv[1]) ? EXIT_SUCCESS : EXIT_USAGE;
    }
    end_with_host();
    if (is_spare)
        prepare_for_source();
    struct buffer bytes = {0};
    struct build_result result = {0};
    struct compiler_request request;
    read_request_bytes(&bytes);
    enum bundle_status status = anycl__request_read(buffer_contents(&bytes), bytes.size, &result.pool, &request);
    bool is_il = status == BUNDLE_OK && anycl__is_il_text(request.source);
    struct reply_tool tools[] = {describe_tool("clang", &result.pool), {0}};
    if (is_il)
        tools[1] = describe_tool(IL_TRANSLATOR, &result.pool);
    if (status == BUNDLE_OK)
        serve(&request, &result);
    else
        refuse(&result, "the request to the compiler", anycl__bundle_status_text(status));
    write_reply(&result, tools, 1 + is_il);
    end_early_tool();
    build_result_free(&result);
    anycl__buffer_free(&bytes);
    return EXIT_SUCCESS;
}
