/* `anycl cache`: shows and clears what the runtime remembers between runs. */
#include "runtime/programs/source/cache.h"
#include "bundle/limits.h"
#include "cli/command.h"
#include "compiler/support/memory.h"
#include "os/path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] = "Usage: anycl cache info|clear\n"
                           "Shows or clears the cache of programs that were built from source. Clearing it also\n"
                           "forgets which drivers were found to work.\n\n"
                           "  ANYCL_CACHE_DIR=FOLDER   moves the cache; `none` turns it off\n"
                           "  ANYCL_CACHE_SIZE=SIZE    limits it, as in 800K, 200M or 2G\n";

static void print_size(const char *before, uint64_t size, const char *after)
{
    bool is_small = size < MEBIBYTE;
    printf("%s%.1f %s%s", before, (double)size / (is_small ? 1024 : MEBIBYTE), is_small ? "KiB" : "MiB", after);
}

static int show(const char *folder)
{
    struct cache_usage usage;
    if (!anycl__cache_trim(CACHE_OF_PROGRAMS, UINT64_MAX, &usage))
        return fail("cannot read the cache in %s: %s", folder, strerror(errno));
    printf("Folder:   %s\nEntries:  %zu\n", folder, usage.entry_count);
    print_size("Size:     ", usage.size, "\n");
    print_size("Limit:    ", anycl__cache_limit(), "\n");
    return EXIT_SUCCESS;
}

static bool clear_sources(const char *cache)
{
    char *sources = format_text("%s/" CACHE_OF_SOURCES, cache);
    struct os_names list;
    bool is_clear = anycl__folder_list(sources, &list) || errno == ENOENT;
    for (size_t i = 0; i < list.count; i++) {
        char *folder = format_text("%s/%s", sources, list.names[i]),
             *file = format_text("%s/" DEBUG_SOURCE_NAME, folder);
        if (anycl__file_remove(file))
            anycl__file_remove(folder);
        else
            is_clear &= errno == ENOENT || errno == ENOTDIR;
        free(file);
        free(folder);
    }
    anycl__names_free(&list);
    free(sources);
    return is_clear;
}

static int clear(const char *folder)
{
    struct cache_usage before, after;
    if (!anycl__cache_trim(CACHE_OF_PROGRAMS, UINT64_MAX, &before) ||
        !anycl__cache_trim(CACHE_OF_PROGRAMS, 0, &after) || !anycl__cache_trim(CACHE_OF_DRIVERS, 0, &after) ||
        !anycl__cache_trim(CACHE_OF_IMAGES, 0, &after) || !clear_sources(folder))
        return fail("cannot clear the cache in %s: %s", folder, strerror(errno));
    printf("Removed %zu %s", before.entry_count, before.entry_count == 1 ? "entry" : "entries");
    print_size(" (", before.size, ")");
    printf(" from %s\n", folder);
    return EXIT_SUCCESS;
}

int cache_command(int argc, char **argv)
{
    if (argc > 1 && is_help_option(argv[argc - 1])) {
        fputs(help, stdout);
        return EXIT_SUCCESS;
    }
    bool shows = argc == 2 && strcmp(argv[1], "info") == 0, clears = argc == 2 && strcmp(argv[1], "clear") == 0;
    if (!shows && !clears)
        return usage_error("cache", "say either 'info' or 'clear'");

    char *folder = anycl__cache_folder();
    if (!folder) {
        puts("The cache is off: ANYCL_CACHE_DIR is none, or there is no home folder.");
        return EXIT_SUCCESS;
    }
    int status = shows ? show(folder) : clear(folder);
    free(folder);
    return status;
}
