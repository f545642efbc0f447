/* Where the runtime keeps what it remembers between runs. */
#ifndef ANYCL_RUNTIME_CORE_CACHE_FOLDER_H
#define ANYCL_RUNTIME_CORE_CACHE_FOLDER_H

/* The parts of the cache folder. All name what they hold by a hash. */
#define CACHE_OF_PROGRAMS "programs"
#define CACHE_OF_DRIVERS "drivers"
#define CACHE_OF_IMAGES "images"   /* for profilers */
#define CACHE_OF_SOURCES "sources" /* for debuggers: a folder for each */

/* ANYCL_CACHE_DIR, or else "anycl" in the user's cache folder. It may not exist yet. The caller frees the path, which
 * is NULL if nothing may be remembered. */
char *anycl__cache_folder(void);

#endif
