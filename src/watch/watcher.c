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
#include <sys/mman.h>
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

static int create_file(char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%010d-XXXXXX", folder, (int)getpid());
    return mkostemp(path, O_CLOEXEC);
}

static void complain(int error)
{
    static atomic_flag has_complained = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&has_complained))
        fprintf(stderr, "anycl: the report will not be whole: cannot write in %s: %s\n", folder, strerror(error));
}

/* The room is taken at once, since a full disk would otherwise end the program with a signal. */
void *share_with_command(size_t size)
{
    char path[PATH_MAX];
    int earlier = errno, file = create_file(path), error = file < 0 ? errno : posix_fallocate(file, 0, (off_t)size);
    void *bytes = error ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (bytes == MAP_FAILED)
        complain(error ? error : errno);
    if (file >= 0)
        close(file);
    if (file >= 0 && bytes == MAP_FAILED)
        unlink(path);
    errno = earlier;
    return bytes == MAP_FAILED ? NULL : bytes;
}

/* No descriptor is kept, since the program may close it and use its number for a file of its own. */
static int open_file(void)
{
    return file_path[0] ? open(file_path, O_WRONLY | O_APPEND | O_CLOEXEC) : create_file(file_path);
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
    if (size > 0)
        complain(errno);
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
    if (!wanted_folder || atomic_flag_test_and_set(&has_started))
        return CL_INVALID_OPERATION;
    folder = strdup(wanted_folder);
    if (!folder)
        return CL_OUT_OF_HOST_MEMORY;
    *own_count = count < SLOT_COUNT ? count : SLOT_COUNT;
    memcpy(&next, target, *own_count * sizeof(void *));
    table = next;
    pthread_atfork(NULL, NULL, forget_file);
    start_watching(&table);
    *own_table = &table;
    return CL_SUCCESS;
}
