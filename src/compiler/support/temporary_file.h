/* Temporary files for the tools that the compiler runs. They are in memory where the system allows. */
#ifndef ANYCL_COMPILER_SUPPORT_TEMPORARY_FILE_H
#define ANYCL_COMPILER_SUPPORT_TEMPORARY_FILE_H

#include "bundle/containers/buffer.h"

/* A child process can open `path` to read or overwrite the file, but cannot rename or replace it. */
struct temporary_file {
    int descriptor;
    char *path;
    bool on_disk;
};

/* Makes a file that holds `data`, or says in `log` why it cannot. */
bool temporary_create(struct temporary_file *file, const void *data, size_t size, struct buffer *log);

/* Writes from the start of the file. */
bool temporary_write(const struct temporary_file *file, const void *data, size_t size);

/* Appends what the file holds now. */
bool temporary_read(const struct temporary_file *file, struct buffer *contents);

/* Does nothing to a file that is {0} or could not be made. */
void temporary_remove(struct temporary_file *file);

/* Opens some files for this process's next temporary_create calls, so that a child that starts now can open those too.
 * That holds for all of them as long as there is a reserve. */
bool temporary_reserve(void);
bool temporary_has_reserve(void);

#endif
