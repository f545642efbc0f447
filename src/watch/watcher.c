/* What every watcher exports, and its way back to the command. */
#include "watch/watcher.h"

#include "os/environment.h"
#include "os/lock.h"
#include "runtime/api/watch_variables.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* From cl_layer.h, whose dispatch table is not ours. */
enum { LAYER_API_VERSION = 0x4240, LAYER_API_VERSION_100 = 100, SLOT_COUNT = sizeof(struct dispatch) / sizeof(void *) };
EXPORTED cl_int clGetLayerInfo(cl_uint name, size_t capacity, void *value, size_t *size);
EXPORTED cl_int clInitLayer(cl_uint count, const struct dispatch *target, cl_uint *own_count,
                            const struct dispatch **own_table);

struct dispatch next;

static char *folder; /* the program may clear its environment */
static struct os_mutex file_lock;
static char file_path[PATH_MAX];

static void forget_file(void)
{
    file_lock = (struct os_mutex){0};
    file_path[0] = '\0';
}

/* No descriptor is kept, since the program may close it and use its number for a file of its own. */
static int open_file(void)
{
    if (file_path[0])
        return open(file_path, O_WRONLY | O_APPEND | O_CLOEXEC);
    snprintf(file_path, sizeof file_path, "%s/%010d-XXXXXX", folder, (int)getpid());
    return mkostemp(file_path, O_CLOEXEC);
}

void send_to_command(const void *data, size_t size)
{
    int error = errno;
    anycl__mutex_lock(&file_lock);
    int file = open_file();
    for (ssize_t written = 0; file >= 0 && size > 0 && (written >= 0 || errno == EINTR);) {
        written = write(file, data, size);
        data = (const char *)data + (written > 0 ? written : 0);
        size -= written > 0 ? (size_t)written : 0;
    }
    static bool has_complained;
    if (size > 0 && !has_complained) {
        has_complained = true;
        fprintf(stderr, "anycl: the report will not be whole: cannot write in %s: %s\n", folder, strerror(errno));
    }
    if (file >= 0)
        close(file);
    anycl__mutex_unlock(&file_lock);
    errno = error;
}

cl_int clGetLayerInfo(cl_uint name, size_t capacity, void *value, size_t *size)
{
    if (name != LAYER_API_VERSION || (value && capacity < sizeof(cl_uint)))
        return CL_INVALID_VALUE;
    if (value)
        *(cl_uint *)value = LAYER_API_VERSION_100;
    if (size)
        *size = sizeof(cl_uint);
    return CL_SUCCESS;
}

/* Of several runtimes or loaders in one process, the first to be used is watched. */
cl_int clInitLayer(cl_uint count, const struct dispatch *target, cl_uint *own_count, const struct dispatch **own_table)
{
    static struct dispatch table;
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    const char *wanted_folder = anycl__trusted_variable(WATCH_FOLDER_VARIABLE);
    if (!wanted_folder || atomic_flag_test_and_set(&has_started) || !(folder = strdup(wanted_folder)))
        return CL_INVALID_OPERATION;
    *own_count = count < SLOT_COUNT ? count : SLOT_COUNT;
    memcpy(&next, target, *own_count * sizeof(void *));
    table = next;
    pthread_atfork(NULL, NULL, forget_file);
    start_watching(&table);
    *own_table = &table;
    return CL_SUCCESS;
}
