/* What the files for Unix systems share. Private to src/os. */
#ifndef ANYCL_OS_POSIX_POSIX_H
#define ANYCL_OS_POSIX_POSIX_H

#include "os/process.h"

#include <sys/stat.h>
#include <sys/types.h>

/* In a host that has closed its standard streams a new descriptor may be 0, 1 or 2, where the host's output would
 * land in it. Returns a descriptor above those in place of the one given, or -1. */
int anycl__descriptor_move_up(int descriptor);

/* As stat. */
bool anycl__read_status(const char *path, struct stat *status);

/* Tells one open file from another, and is 0 if there is none. */
uint64_t anycl__descriptor_identity(int descriptor);

/* Writes the whole contents of an empty file. */
bool anycl__descriptor_fill(int descriptor, const void *data, size_t size);

/* While set, a fork by this thread does not run the handlers of anycl__at_fork(). */
void anycl__skip_fork_handlers(bool skip);

/* The calling thread's stack. */
bool anycl__stack_bounds(uintptr_t *low, uintptr_t *high);

char *const *anycl__environment(void);

/* Makes written pages executable and read-only. */
bool anycl__pages_make_executable(void *pages, size_t size);

/* Whether unmapping these pages would take away memory that is no longer ours. */
bool anycl__pages_are_lost(const void *pages, size_t size);

enum child_stream { CHILD_INPUT, CHILD_OUTPUT, CHILD_ERRORS, CHILD_STREAM_COUNT };

/* A child and the pipes to it. A closed end is -1. */
struct child {
    pid_t id;
    int ours[CHILD_STREAM_COUNT], theirs[CHILD_STREAM_COUNT];
};

/* Sets errno if it fails. Close the pipes in either case. */
bool anycl__child_open_pipes(struct child *child);
void anycl__child_close_pipes(struct child *child);

/* Feeds a started child and collects its output until it has ended or been killed. */
void anycl__child_follow(struct child *child, const struct os_command *command, struct os_process_result *result);

#endif
