/* Folders in which tests may write. */
#ifndef ANYCL_TESTS_SUPPORT_FOLDERS_H
#define ANYCL_TESTS_SUPPORT_FOLDERS_H

#include "os/path.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

static inline void remove_tree(const char *path)
{
    struct os_names list;
    anycl__folder_list(path, &list);
    for (size_t i = 0; i < list.count; i++) {
        char *entry = anycl__path_join(path, list.names[i]);
        remove_tree(entry);
        free(entry);
    }
    anycl__names_free(&list);
    anycl__file_remove(path);
}

/* Writes a file, and the folders that lead to it. */
static inline void put_file(const char *path, const char *text)
{
    char *folder = anycl__path_folder(path);
    assert_true(anycl__folder_make(folder));
    assert_true(anycl__file_write(path, text, strlen(text)));
    free(folder);
}

#endif
