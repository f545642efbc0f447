/* Starts programs with posix_spawn, which neither copies the host's memory nor runs its fork handlers. */
#include "os/process.h"

#include "os/fault.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct os_process {
    struct child child;
    uint64_t inheritance;
    uint64_t ours[CHILD_STREAM_COUNT], theirs[CHILD_STREAM_COUNT]; /* the identities of the child's descriptors */
};

/* Blocked and ignored signals would be inherited. Returns 0 or an errno value, as the functions below do. */
static int spawn_with_default_signals(struct child *child, const char *const *arguments,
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

    error = posix_spawn(&child->id, arguments[0], actions, &attributes, (char *const *)arguments, anycl__environment());
    posix_spawnattr_destroy(&attributes);
    return error;
}

static int spawn(struct child *child, const char *const *arguments)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    for (int stream = 0; stream < CHILD_STREAM_COUNT && !error; stream++)
        error = posix_spawn_file_actions_adddup2(&actions, child->theirs[stream], stream);
    if (!error)
        error = spawn_with_default_signals(child, arguments, &actions);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int start(struct child *child, const char *const *arguments)
{
    return anycl__child_open_pipes(child) && !anycl__fault(OS_PROCESS) ? spawn(child, arguments) : errno;
}

static bool finish(struct child *child, int error, const struct os_command *command, struct os_process_result *result)
{
    *result = (struct os_process_result){.end = OS_PROCESS_FAILED, .code = error};
    if (!error)
        anycl__child_follow(child, command, result);
    anycl__child_close_pipes(child);
    return result->end == OS_PROCESS_EXITED && result->code == 0;
}

bool anycl__process_run(const struct os_command *command, struct os_process_result *result)
{
    struct child child;
    int error = start(&child, command->arguments);
    return finish(&child, error, command, result);
}

static uint64_t fold(uint64_t digest, uint64_t fact)
{
    digest = (digest + fact + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return digest ^ digest >> 32;
}

/* What a child inherits, of all that decides which files it reads. */
static uint64_t fold_inheritance(void)
{
    struct stat folder = {0}, root = {0};
    anycl__read_status(".", &folder);
    anycl__read_status("/", &root);
    const uint64_t facts[] = {folder.st_dev, folder.st_ino, root.st_dev, root.st_ino, geteuid(), getegid()};
    uint64_t digest = 0;
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        digest = fold(digest, facts[i]);
    for (char *const *variable = anycl__environment(); variable && *variable; variable++)
        for (size_t i = 0; i == 0 || (*variable)[i - 1]; i++)
            digest = fold(digest, (unsigned char)(*variable)[i]);
    return digest;
}

struct os_process *anycl__process_start(const char *const *arguments)
{
    struct os_process *process = malloc(sizeof *process);
    if (process && start(&process->child, arguments) == 0) {
        process->inheritance = fold_inheritance();
        for (int stream = 0; stream < CHILD_STREAM_COUNT; stream++) {
            process->ours[stream] = anycl__descriptor_identity(process->child.ours[stream]);
            process->theirs[stream] = anycl__descriptor_identity(process->child.theirs[stream]);
        }
        return process;
    }
    if (process)
        anycl__child_close_pipes(&process->child);
    free(process);
    return NULL;
}

/* A daemon closes descriptors that it did not open, and its own files then get their numbers. */
static void forget_lost_pipes(struct os_process *process)
{
    struct child *child = &process->child;
    for (int stream = 0; stream < CHILD_STREAM_COUNT; stream++) {
        if (anycl__descriptor_identity(child->ours[stream]) != process->ours[stream])
            child->ours[stream] = -1;
        if (anycl__descriptor_identity(child->theirs[stream]) != process->theirs[stream])
            child->theirs[stream] = -1;
    }
}

bool anycl__process_finish(struct os_process *process, const struct os_command *command,
                           struct os_process_result *result)
{
    forget_lost_pipes(process);
    struct os_command feasible = *command;
    if (process->child.theirs[CHILD_INPUT] < 0) /* which is what keeps a write from raising SIGPIPE */
        feasible.input_size = 0;
    bool succeeded = finish(&process->child, 0, &feasible, result);
    free(process);
    return succeeded;
}

bool anycl__process_is_as_new(const struct os_process *process)
{
    return process->inheritance == fold_inheritance();
}

uint32_t anycl__process_id(void)
{
    return (uint32_t)getpid();
}

bool anycl__process_has_killed_threads(void)
{
    return false;
}
