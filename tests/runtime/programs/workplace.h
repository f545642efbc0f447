/* A fresh working folder for each test, with the cache in its "cache", and stand-ins for the compiler. */
#ifndef ANYCL_TESTS_RUNTIME_PROGRAMS_WORKPLACE_H
#define ANYCL_TESTS_RUNTIME_PROGRAMS_WORKPLACE_H

#include "os/environment.h"
#include "support/folders.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define ENTRY_FOLDER "cache/programs"
#define workplace_test(test) cmocka_unit_test_setup_teardown(test, enter_workplace, leave_workplace)

/* The script finds the real compiler in $REAL_COMPILER. */
static inline void use_compiler_script(const char *path, const char *commands)
{
    char script[512];
    snprintf(script, sizeof script, "#!/bin/sh\n%s\n", commands);
    put_file(path, script);
    assert_int_equal(chmod(path, S_IRWXU), 0);
    assert_true(anycl__variable_set("ANYCL_COMPILER", path));
}

/* How often the compiler that a workplace starts with has run. It also leaves its last answer in "reply". */
static inline unsigned compiler_runs(void)
{
    struct os_file_status status;
    return anycl__file_status("runs", &status) ? (unsigned)status.size : 0;
}

static inline int enter_workplace(void **state)
{
    char pattern[] = "workplace-XXXXXX";
    assert_non_null(mkdtemp(pattern));
    *state = anycl__path_resolve(pattern);
    assert_int_equal(chdir(pattern), 0);
    assert_true(anycl__variable_set("ANYCL_CACHE_DIR", "cache") && anycl__variable_set("ANYCL_CACHE_SIZE", NULL));
    use_compiler_script("./counting", "echo >>runs; \"$REAL_COMPILER\" \"$@\" | tee reply");
    return 0;
}

static inline int leave_workplace(void **state)
{
    assert_int_equal(chdir(".."), 0);
    remove_tree(*state);
    free(*state);
    return 0;
}

static inline size_t count_entries(void)
{
    struct os_names entries;
    anycl__folder_list(ENTRY_FOLDER, &entries);
    size_t count = entries.count;
    anycl__names_free(&entries);
    return count;
}

/* For the caller to free(). */
static inline char *only_entry(void)
{
    struct os_names entries;
    assert_true(anycl__folder_list(ENTRY_FOLDER, &entries));
    assert_int_equal(entries.count, 1);
    char *path = anycl__path_join(ENTRY_FOLDER, entries.names[0]);
    anycl__names_free(&entries);
    return path;
}

#endif
