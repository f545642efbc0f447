/* Files and folders, on POSIX calls. */
#include "os/file.h"

#include "os/clock.h"
#include "os/fault.h"
#include "os/path.h"
#include "os/posix/posix.h"
#include "os/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#else
#include <sys/resource.h>
#include <sys/syscall.h>
#endif

enum { FIRST_READ_SIZE = 4096 };

/* glibc exports stat only since 2.33. On 64-bit Linux the kernel's structure is libc's. */
bool anycl__read_status(const char *path, struct stat *status)
{
#ifdef __GLIBC__
    *status = (struct stat){0};
    return syscall(SYS_newfstatat, AT_FDCWD, path, status, 0) == 0;
#else
    return stat(path, status) == 0;
#endif
}

uint64_t anycl__descriptor_identity(int descriptor)
{
    struct stat status = {0};
#ifdef __GLIBC__
    bool is_open = syscall(SYS_fstat, descriptor, &status) == 0;
#else
    bool is_open = fstat(descriptor, &status) == 0;
#endif
    return is_open ? (uint64_t)status.st_dev << 32 ^ status.st_ino : 0;
}

static void close_keeping_errno(int descriptor)
{
    int error = errno;
    close(descriptor);
    errno = error;
}

int anycl__descriptor_move_up(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close_keeping_errno(descriptor);
    return moved;
}

static int open_file(const char *path, int flags)
{
    int descriptor;
    do
        descriptor = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666);
    while (descriptor < 0 && errno == EINTR);
    return anycl__descriptor_move_up(descriptor);
}

/* Reads until `capacity` bytes are there or the file ends. */
static bool fill(int descriptor, char *data, size_t capacity, size_t *size)
{
    while (*size < capacity) {
        ssize_t count = read(descriptor, data + *size, capacity - *size);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return false;
        *size += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* Pipes and the files of /proc do not know their size, so `capacity` is only a first guess. */
static char *read_to_end(int descriptor, size_t capacity, size_t limit, size_t *size)
{
    char *data = NULL, *grown;
    for (*size = 0; (grown = realloc(data, capacity)); capacity *= 2) {
        data = grown;
        if (!fill(descriptor, data, capacity, size))
            break;
        if (*size > limit) {
            errno = EFBIG;
            break;
        }
        if (*size < capacity) {
            data[*size] = '\0';
            return data;
        }
    }
    free(data);
    return NULL;
}

char *anycl__file_read(const char *path, size_t limit, size_t *size)
{
    struct stat status;
    if (anycl__fault(OS_FILE) || !anycl__read_status(path, &status))
        return NULL;
    size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0, read_size = 0;
    if (expected > limit) {
        errno = EFBIG;
        return NULL;
    }
    int descriptor = open_file(path, O_RDONLY);
    if (descriptor < 0)
        return NULL;
    char *data = read_to_end(descriptor, expected ? expected + 1 : FIRST_READ_SIZE, limit, &read_size);
    close_keeping_errno(descriptor);
    if (data && size)
        *size = read_size;
    return data;
}

static bool write_all(int descriptor, const char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = anycl__fault(OS_FILE) ? -1 : write(descriptor, data + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool write_and_close(int descriptor, const char *data, size_t size)
{
    if (descriptor < 0)
        return false;
    if (write_all(descriptor, data, size))
        return close(descriptor) == 0 || errno == EINTR;
    close_keeping_errno(descriptor);
    return false;
}

/* A write past `ulimit -f` would end the host with SIGXFSZ. */
static bool is_within_size_limit(size_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur)
        return true;
    errno = EFBIG;
    return false;
}

bool anycl__descriptor_fill(int descriptor, const void *data, size_t size)
{
    return is_within_size_limit(size) && write_all(descriptor, data, size);
}

/* `old` is the status of the file that is there, if one is. */
static bool replace(const char *path, const struct stat *old, const void *data, size_t size)
{
    char *temporary = is_within_size_limit(size) ? anycl__temporary_path(path) : NULL;
    if (!temporary)
        return false;
    int descriptor = open_file(temporary, O_WRONLY | O_CREAT | O_EXCL);
    if (descriptor >= 0 && old)
        fchmod(descriptor, old->st_mode & 0777);
    bool replaced = write_and_close(descriptor, data, size) && rename(temporary, path) == 0;
    if (!replaced && descriptor >= 0) {
        int error = errno;
        unlink(temporary);
        errno = error;
    }
    free(temporary);
    return replaced;
}

bool anycl__file_write(const char *path, const void *data, size_t size)
{
    struct stat old;
    if (anycl__fault(OS_FILE))
        return false;
    if (!anycl__read_status(path, &old))
        return replace(path, NULL, data, size);
    /* A rename would put a file in the place of /dev/null, of a pipe or of a symbolic link. */
    if (!S_ISREG(old.st_mode))
        return write_and_close(open_file(path, O_WRONLY), data, size);
    char *target = anycl__path_resolve(path);
    bool replaced = target && replace(target, &old, data, size);
    free(target);
    return replaced;
}

bool anycl__file_status(const char *path, struct os_file_status *status)
{
    struct stat found;
    if (anycl__fault(OS_FILE) || !anycl__read_status(path, &found))
        return false;
    *status = (struct os_file_status){
        .is_folder = S_ISDIR(found.st_mode),
        .is_regular = S_ISREG(found.st_mode),
        .is_executable = (found.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)) != 0,
        .size = (uint64_t)found.st_size,
        .modified = (uint64_t)found.st_mtim.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)found.st_mtim.tv_nsec,
    };
    return true;
}

bool anycl__file_touch(const char *path)
{
    return !anycl__fault(OS_FILE) && utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

bool anycl__file_remove(const char *path)
{
    return !anycl__fault(OS_FILE) && remove(path) == 0;
}

bool anycl__folder_make_one(const char *path)
{
    return mkdir(path, 0700) == 0;
}

bool anycl__folder_read(const char *path, struct os_names *list)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    bool complete = true;
    for (const struct dirent *entry; complete && (entry = readdir(folder));)
        complete = anycl__names_add(list, entry->d_name, strlen(entry->d_name));
    closedir(folder);
    return complete;
}
