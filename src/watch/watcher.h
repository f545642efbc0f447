/* A watcher sees every OpenCL call of an unchanged program, for a command such as `anycl profile`. It is a layer as in
 * cl_loader_layers, so AnyCL's runtime loads it however that is linked, and so does a loader that the program brings.
 * It does not see anycl_create_program, nor what the runtime itself asks of drivers. */
#ifndef ANYCL_WATCH_WATCHER_H
#define ANYCL_WATCH_WATCHER_H

#include "runtime/core/dispatch.h"

#include <stddef.h>

/* What serves the calls. A slot is NULL only if the program's loader lacks it, and so never calls it. */
extern struct dispatch next;

/* Each watcher defines this. The table is a copy of `next`, in which it replaces the calls that it wants to see. */
void start_watching(struct dispatch *table);

/* Appends to this process's file in the command's folder, from any thread. The bytes stay together, and outlast a
 * crash. The child of a fork has a file of its own. */
void send_to_command(const void *data, size_t size);

/* Maps a further file of that many zeros, which the command takes for another process of this id. Or NULL. */
void *share_with_command(size_t size);

#endif
