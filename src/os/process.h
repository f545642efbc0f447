/* Child processes. They work in a host that ignores SIGCHLD, reaps every child itself or has closed its standard
 * streams, and they raise no SIGPIPE. */
#ifndef ANYCL_OS_PROCESS_H
#define ANYCL_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct os_command {
    const char *const *arguments; /* ends with NULL; the first is the program's path, and PATH is not searched */
    const void *input;            /* what the child reads from its standard input */
    size_t input_size;
    uint32_t time_limit_milliseconds; /* 0 for none */
    size_t output_limit;              /* for each stream; 0 for none */
};

enum os_process_end {
    OS_PROCESS_FAILED,    /* could not be started or followed; `code` is an errno value */
    OS_PROCESS_EXITED,    /* `code` is its exit status */
    OS_PROCESS_CRASHED,   /* `code` is the signal, or on Windows the exception */
    OS_PROCESS_VANISHED,  /* it ended but the host took its status, so judge it by its output */
    OS_PROCESS_TIMED_OUT, /* and was killed */
    OS_PROCESS_OVERFLOWED /* it wrote more than output_limit, and was killed */
};

/* `data` is NULL, or `size` bytes followed by a NUL. */
struct os_output {
    char *data;
    size_t size;
};

struct os_process_result {
    enum os_process_end end;
    int code;
    struct os_output output, errors;
};

/* Runs a program to its end. Returns whether it exited with status 0. Free the result in either case. */
bool anycl__process_run(const struct os_command *command, struct os_process_result *result);

/* The same in two halves, for a program that is started before its input is known. The first returns NULL if it fails,
 * and always on Windows. The second takes no arguments from the command, and frees the process. */
struct os_process;
struct os_process *anycl__process_start(const char *const *arguments);
bool anycl__process_finish(struct os_process *process, const struct os_command *command,
                           struct os_process_result *result);

/* Whether a child that was started now would have the same environment, working folder, user and group. */
bool anycl__process_is_as_new(const struct os_process *process);

void anycl__process_result_free(struct os_process_result *result);

/* Says how the process ended, as in "crashed with signal 11". */
void anycl__process_describe_end(const struct os_process_result *result, char *text, size_t capacity);

uint32_t anycl__process_id(void);

/* Whether this process is ending, and its other threads have been killed with whatever locks they held. Windows does
 * that before it runs the destructors of DLLs. */
bool anycl__process_has_killed_threads(void);

#endif
