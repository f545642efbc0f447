/* The harness's command line. */
#ifndef ANYCL_BENCH_OPTIONS_H
#define ANYCL_BENCH_OPTIONS_H

#include "device.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_RUNTIMES = 4, MAX_SETTINGS = 12, MAX_SCALE = 512 };

struct runtime {
    const char *name, *library;
    const char *bundles;              /* NULL, or a folder of NAME-32.clb and NAME-64.clb to use instead of source */
    const char *cache_variable;       /* NULL, or the environment variable that names its cache folder */
    char *settings[MAX_SETTINGS + 1]; /* NAME=VALUE, up to a NULL */
};

struct options {
    const char *section;
    struct runtime runtimes[MAX_RUNTIMES]; /* the first is compared with the best of the rest */
    size_t runtime_count;
    const char *folder;                        /* the project's bench folder */
    const char *scratch;                       /* an empty folder to write in */
    const char *selection, *ids;               /* comma lists, or NULL for all */
    const char *load_path, *save_path, *title; /* each may be NULL */
    int rounds, scale;
    enum timer timer;
    bool is_blind; /* print no single result of a held-out kernel */
};

void options_parse(int argc, char **argv, struct options *options);

/* Whether a comma list, where NULL lists everything, has the word. */
bool list_has(const char *list, const char *word);

/* Keeps the pointer. */
void runtime_add_setting(struct runtime *runtime, char *setting);

/* Puts the runtime's settings in this process's environment. */
void runtime_apply_settings(const struct runtime *runtime);

#endif
