/* Starts programs with posix_spawn, which neither copies the host's memory nor runs its fork handlers. */
#include "os/process.h"

#include "os/fault.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

/* Blocked and ignored signals would be inherited. Returns 0 or an errno value, as the functions below do. */
static int spawn_with_default_signals(struct child *child, const struct os_command *command,
                                      const posix_spawn_file_actions_t *actions)
{
    posix_spawnattr_t attributes;
    int error = posix_spawnattr_init(&attributes);
    if (error)
        return error;
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    error = posix_spawn(&child->id, command->arguments[0], actions, &attributes, (char *const *)command->arguments,
                        anycl__environment());
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int spawn(struct child *child, const struct os_command *command)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int stream = 0; stream < CHILD_STREAM_COUNT && !error; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, child->theirs[stream], stream);
    if (!error)
        error = spawn_with_default_signals(child, command, &actions);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool anycl__process_run(const struct os_command *command, struct os_process_result *result)
{
    struct child child;
    int error = anycl__child_open_pipes(&child) && !anycl__fault(OS_PROCESS) ? spawn(&child, command) : errno;
    *result = (struct os_process_result){.end = OS_PROCESS_FAILED, .code = error};
    if (!error)
        anycl__child_follow(&child, command, result);
    anycl__child_close_pipes(&child);
    return result->end == OS_PROCESS_EXITED && result->code == 0;
}

uint32_t anycl__process_id(void)
{
    return (uint32_t)getpid();
}

bool anycl__process_has_killed_threads(void)
{
    return false;
}
