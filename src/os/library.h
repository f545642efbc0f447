/* Dynamic libraries. A fully static program has none: opening one fails there, and says why. */
#ifndef ANYCL_OS_LIBRARY_H
#define ANYCL_OS_LIBRARY_H

#include "os/file.h"

struct os_library;

/* Cast it to the function's real type. */
typedef void (*os_function)(void);

bool anycl__libraries_available(void);

/* Takes a path, or a name for the system to search. On failure returns NULL and writes the reason. */
struct os_library *anycl__library_open(const char *name, char *reason, size_t capacity);

bool anycl__library_is_loaded(const char *name);

os_function anycl__library_function(struct os_library *library, const char *name);

/* Adds the existing files that opening `name` might load, with links resolved. Fails only for lack of memory. */
bool anycl__library_files(const char *name, struct os_names *files);

/* The library through which Windows and macOS offer all OpenCL drivers. NULL on Linux, which has none. */
const char *anycl__system_opencl_library(void);

/* The file that holds a function, for the caller to free(), or NULL. */
char *anycl__library_path_of(os_function function);

#endif
