/* Making and finding paths. Each returned string is the caller's to free(), or NULL if there is none or no memory. */
#ifndef ANYCL_OS_PATH_H
#define ANYCL_OS_PATH_H

#include "os/file.h"

#ifdef _WIN32
#define OS_PATH_LIST_SEPARATOR ';'
#define OS_EXECUTABLE_SUFFIX ".exe"
#else
#define OS_PATH_LIST_SEPARATOR ':'
#define OS_EXECUTABLE_SUFFIX ""
#endif

/* "folder/name". A NULL folder gives NULL, so calls can be chained. */
char *anycl__path_join(const char *folder, const char *name);

/* All before the last separator, or "." if there is none. */
char *anycl__path_folder(const char *path);

/* All after the last separator. Points into `path`. */
const char *anycl__path_name(const char *path);

bool anycl__path_is_absolute(const char *path);

/* The absolute path of an existing file, without symbolic links. */
char *anycl__path_resolve(const char *path);

/* Adds the parts of a list like PATH to `parts`, leaving out empty ones. */
bool anycl__path_list_split(const char *list, struct os_names *parts);

/* Looks on PATH for `name` followed by OS_EXECUTABLE_SUFFIX. A set-uid program finds nothing. */
char *anycl__path_find_program(const char *name);

char *anycl__executable_path(void);

/* The shared library that holds this code, or the executable if it is linked in. */
char *anycl__module_path(void);

/* Where this user's caches go, such as ~/.cache. It may not exist yet. A set-uid program has none. */
char *anycl__user_cache_folder(void);

#endif
