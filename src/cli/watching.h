/* Runs an unchanged program with a watcher in it: see watch/watcher.h. */
#ifndef ANYCL_CLI_WATCHING_H
#define ANYCL_CLI_WATCHING_H

#include "bundle/containers/buffer.h"

/* What one process has sent. A NUL follows the bytes. A process that was killed may have left a part of its last
 * message. */
struct watched_process {
    int id;
    struct bytes sent;
};

struct watched_run {
    int status;                        /* as a shell would give it */
    struct watched_process *processes; /* those that have sent anything, by their ids */
    size_t process_count;
};

/* Runs the program to its end as `anycl run` would, with the watcher src/watch/NAME in it and in those that it starts.
 * Returns false, and says why, if the watcher cannot be set up. Free the run whatever the outcome. */
bool run_watched(const char *name, char **arguments, struct watched_run *run);
void watched_run_free(struct watched_run *run);

#endif
