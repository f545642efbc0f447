/* Temporary files: a memfd that children inherit and open through /proc, or else a file in the temporary folder. */
#define _GNU_SOURCE
#include "compiler/support/temporary_file.h"

#include "compiler/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RESERVED_FILE_COUNT = 16 };

/* A closed standard stream leaves its number free, but children get other files under those numbers. */
static int above_standard_streams(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    int moved = fcntl(descriptor, F_DUPFD, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

static bool open_in_memory(struct temporary_file *file)
{
    int descriptor = above_standard_streams(memfd_create("anycl", 0));
    if (descriptor < 0)
        return false;
    *file = (struct temporary_file){descriptor, format_text("/proc/self/fd/%d", descriptor), false};
    if (access(file->path, R_OK | W_OK) == 0)
        return true;
    temporary_remove(file);
    return false;
}

static struct {
    struct temporary_file files[RESERVED_FILE_COUNT];
    size_t count;
    pid_t owner;
} reserve;

bool temporary_reserve(void)
{
    reserve.owner = getpid();
    while (reserve.count < RESERVED_FILE_COUNT && open_in_memory(&reserve.files[reserve.count]))
        reserve.count++;
    return reserve.count == RESERVED_FILE_COUNT;
}

bool temporary_has_reserve(void)
{
    return reserve.count > 0 && reserve.owner == getpid();
}

static bool take_from_reserve(struct temporary_file *file)
{
    if (!temporary_has_reserve())
        return false;
    *file = reserve.files[--reserve.count];
    return true;
}

static bool open_on_disk(struct temporary_file *file, const char *folder)
{
    if (!folder || !*folder)
        return false;
    char *path = format_text("%s/anycl-XXXXXX", folder);
    int descriptor = above_standard_streams(mkstemp(path));
    if (descriptor < 0)
        free(path);
    else
        *file = (struct temporary_file){descriptor, path, true};
    return descriptor >= 0;
}

bool temporary_write(const struct temporary_file *file, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file->descriptor, (const char *)data + done, size - done, (off_t)done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool temporary_create(struct temporary_file *file, const void *data, size_t size, struct buffer *log)
{
    *file = (struct temporary_file){0};
    bool opened = take_from_reserve(file) || open_in_memory(file) || open_on_disk(file, getenv("TMPDIR")) ||
                  open_on_disk(file, "/tmp") || open_on_disk(file, ".");
    if (opened && temporary_write(file, data, size))
        return true;
    anycl__buffer_printf(log, "error: cannot write a temporary file (%s); set TMPDIR to a writable folder\n",
                         strerror(errno));
    temporary_remove(file);
    return false;
}

bool temporary_read(const struct temporary_file *file, struct buffer *contents)
{
    char block[1 << 16];
    for (off_t offset = 0;;) {
        ssize_t size = pread(file->descriptor, block, sizeof block, offset);
        if (size == 0 || (size < 0 && errno != EINTR))
            return size == 0 && !contents->failed;
        if (size > 0) {
            anycl__buffer_append(contents, block, (size_t)size);
            offset += size;
        }
    }
}

void temporary_remove(struct temporary_file *file)
{
    if (!file->path)
        return;
    if (file->on_disk)
        unlink(file->path);
    close(file->descriptor);
    free(file->path);
    *file = (struct temporary_file){0};
}
