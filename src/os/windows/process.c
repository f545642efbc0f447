/* Child processes. Anonymous pipes cannot be waited on, so they are served between short waits for the process. */
#include "os/process.h"

#include "os/clock.h"
#include "os/fault.h"
#include "os/system.h"
#include "os/windows/windows.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CHILD_INPUT, CHILD_OUTPUT, CHILD_ERRORS, CHILD_STREAM_COUNT };
enum { PIPE_SIZE = 1 << 16, CHUNK_SIZE = 4096, POLL_MILLISECONDS = 2, KILL_PATIENCE_MILLISECONDS = 2000 };

/* Exit codes from here up are exceptions. */
#define FIRST_EXCEPTION 0x80000000u

/* A closed handle is NULL. */
struct child {
    HANDLE process, ours[CHILD_STREAM_COUNT], theirs[CHILD_STREAM_COUNT];
    size_t written;
};

static void close_handle(HANDLE *handle)
{
    if (*handle)
        CloseHandle(*handle);
    *handle = NULL;
}

static bool open_pipes(struct child *child)
{
    for (int stream = 0; stream < CHILD_STREAM_COUNT; stream++) {
        HANDLE *ours = &child->ours[stream], *theirs = &child->theirs[stream];
        if (!CreatePipe(stream == CHILD_INPUT ? theirs : ours, stream == CHILD_INPUT ? ours : theirs, NULL,
                        PIPE_SIZE) ||
            !SetHandleInformation(*theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))
            return anycl__fail_with_last_error();
    }
    DWORD mode = PIPE_NOWAIT;
    return SetNamedPipeHandleState(child->ours[CHILD_INPUT], &mode, NULL, NULL) || anycl__fail_with_last_error();
}

/* The child inherits its three pipes, and none of the host's handles. */
static bool create_process(struct child *child, const wchar_t *program, wchar_t *line)
{
    void *attributes[16];
    SIZE_T size = sizeof attributes;
    STARTUPINFOEXW startup = {
        .StartupInfo = {.cb = sizeof startup,
                        .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                        .hStdInput = child->theirs[CHILD_INPUT],
                        .hStdOutput = child->theirs[CHILD_OUTPUT],
                        .hStdError = child->theirs[CHILD_ERRORS]},
        .lpAttributeList = (LPPROC_THREAD_ATTRIBUTE_LIST)attributes,
    };
    if (!InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size))
        return anycl__fail_with_last_error();
    PROCESS_INFORMATION started = {0};
    DWORD flags = EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS;
    bool created =
        (UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, child->theirs,
                                   sizeof child->theirs, NULL, NULL) &&
         CreateProcessW(program, line, NULL, NULL, TRUE, flags, NULL, NULL, &startup.StartupInfo, &started)) ||
        anycl__fail_with_last_error();
    DeleteProcThreadAttributeList(startup.lpAttributeList);
    close_handle(&started.hThread);
    child->process = started.hProcess;
    return created;
}

static bool start(struct child *child, const struct os_command *command, const char *line)
{
    wchar_t *program = anycl__widen(command->arguments[0]), *wide_line = anycl__widen(line);
    errno = ENOMEM;
    bool started = program && wide_line && !anycl__fault(OS_PROCESS) && open_pipes(child) &&
                   create_process(child, program, wide_line);
    free(wide_line);
    free(program);
    return started;
}

static void feed(struct child *child, const struct os_command *command)
{
    HANDLE *pipe = &child->ours[CHILD_INPUT];
    for (DWORD count = 1; *pipe && count > 0; child->written += count) {
        size_t left = command->input_size - child->written;
        count = 0;
        if (left == 0 || !WriteFile(*pipe, (const char *)command->input + child->written,
                                    left < CHUNK_SIZE ? (DWORD)left : CHUNK_SIZE, &count, NULL))
            close_handle(pipe);
    }
}

static bool drain(HANDLE pipe, struct os_output *output, size_t limit, struct os_process_result *result)
{
    DWORD waiting = 0, count = 0;
    PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL);
    for (char data[CHUNK_SIZE]; waiting > 0; waiting -= count) {
        if (!ReadFile(pipe, data, waiting < CHUNK_SIZE ? waiting : CHUNK_SIZE, &count, NULL))
            break;
        if (!anycl__output_append(output, data, count, limit, result))
            return false;
    }
    return true;
}

/* Returns whether the child ended by itself. */
static bool serve(struct child *child, const struct os_command *command, struct os_process_result *result)
{
    uint64_t deadline = anycl__clock_now() + command->time_limit_milliseconds * NANOSECONDS_PER_MILLISECOND;
    for (;;) {
        feed(child, command);
        bool ended = WaitForSingleObject(child->process, POLL_MILLISECONDS) == WAIT_OBJECT_0;
        if (!drain(child->ours[CHILD_OUTPUT], &result->output, command->output_limit, result) ||
            !drain(child->ours[CHILD_ERRORS], &result->errors, command->output_limit, result))
            return false;
        if (ended)
            return true;
        if (command->time_limit_milliseconds && anycl__clock_now() >= deadline) {
            result->end = OS_PROCESS_TIMED_OUT;
            return false;
        }
    }
}

static void follow(struct child *child, const struct os_command *command, struct os_process_result *result)
{
    DWORD code = 0;
    if (serve(child, command, result) && GetExitCodeProcess(child->process, &code)) {
        result->end = code >= FIRST_EXCEPTION ? OS_PROCESS_CRASHED : OS_PROCESS_EXITED;
        result->code = (int)code;
    } else if (TerminateProcess(child->process, 1)) {
        WaitForSingleObject(child->process, KILL_PATIENCE_MILLISECONDS);
    }
}

void anycl__run_command_line(const struct os_command *command, const char *line, struct os_process_result *result)
{
    struct child child = {0};
    bool started = start(&child, command, line);
    *result = (struct os_process_result){.end = OS_PROCESS_FAILED, .code = errno};
    if (started)
        follow(&child, command, result);
    close_handle(&child.process);
    for (int stream = 0; stream < CHILD_STREAM_COUNT; stream++) {
        close_handle(&child.ours[stream]);
        close_handle(&child.theirs[stream]);
    }
}

/* Quotes as the C runtime expects: backslashes count double before a quote, the closing one included. */
static char *write_quoted(char *to, const char *argument)
{
    *to++ = '"';
    for (size_t backslashes = 0;; argument++) {
        bool needs_escape = *argument == '"';
        if (needs_escape || !*argument) {
            memset(to, '\\', backslashes + needs_escape);
            to += backslashes + needs_escape;
        }
        if (!*argument)
            break;
        backslashes = *argument == '\\' ? backslashes + 1 : 0;
        *to++ = *argument;
    }
    *to++ = '"';
    return to;
}

bool anycl__process_run(const struct os_command *command, struct os_process_result *result)
{
    size_t capacity = 1;
    for (size_t i = 0; command->arguments[i]; i++)
        capacity += 2 * strlen(command->arguments[i]) + sizeof "\"\"";
    char *line = calloc(capacity, 1), *end = line;
    for (size_t i = 0; line && command->arguments[i]; i++) {
        if (i > 0)
            *end++ = ' ';
        end = write_quoted(end, command->arguments[i]);
    }
    anycl__run_command_line(command, line, result);
    free(line);
    return result->end == OS_PROCESS_EXITED && result->code == 0;
}

/* No compiler runs here, and nothing else is worth starting early. */
struct os_process *anycl__process_start(const char *const *arguments)
{
    (void)arguments;
    return NULL;
}

bool anycl__process_finish(struct os_process *process, const struct os_command *command,
                           struct os_process_result *result)
{
    (void)process;
    (void)command;
    *result = (struct os_process_result){.end = OS_PROCESS_FAILED, .code = ECHILD};
    return false;
}

bool anycl__process_is_as_new(const struct os_process *process)
{
    (void)process;
    return false;
}

uint32_t anycl__process_id(void)
{
    return GetCurrentProcessId();
}

bool anycl__process_has_killed_threads(void)
{
    typedef BOOLEAN(NTAPI * query)(void);
    query is_ending = (query)(void (*)(void))GetProcAddress(GetModuleHandleW(L"ntdll"), "RtlDllShutdownInProgress");
    return is_ending && is_ending();
}
