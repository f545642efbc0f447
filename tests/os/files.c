/* Files, folders and paths. */
#include "os/clock.h"
#include "support/faults.h"
#include "support/folders.h"

#include <errno.h>

#ifndef _WIN32
#include <sys/stat.h>
#include <unistd.h>
#endif

#define FOLDER "files \xc3\xa9\xe6\x97\xa5"
#define FILE_PATH FOLDER "/file"

static int start_afresh(void **state)
{
    (void)state;
    remove_tree(FOLDER);
    return !anycl__folder_make(FOLDER);
}

static void expect_text(char *actual, const char *expected)
{
    assert_non_null(actual);
    assert_string_equal(actual, expected);
    free(actual);
}

static size_t count_entries(void)
{
    struct os_names list;
    assert_true(anycl__folder_list(FOLDER, &list));
    size_t count = list.count;
    anycl__names_free(&list);
    return count;
}

static void bytes_come_back_unchanged(void **state)
{
    (void)state;
    static const char bytes[] = "a\r\n\0\x1a\xff\n";
    size_t size = 0;
    assert_true(anycl__file_write(FILE_PATH, bytes, sizeof bytes - 1));
    char *data = anycl__file_read(FILE_PATH, sizeof bytes - 1, &size);
    assert_int_equal(size, sizeof bytes - 1);
    assert_memory_equal(data, bytes, sizeof bytes);
    free(data);

    put_file(FILE_PATH, "");
    expect_text(anycl__file_read(FILE_PATH, 0, NULL), "");
    assert_int_equal(count_entries(), 1);
}

static void failures_name_their_cause(void **state)
{
    (void)state;
    assert_null(anycl__file_read(FILE_PATH, 100, NULL));
    assert_int_equal(errno, ENOENT);
    assert_false(anycl__file_write(FOLDER "/absent/file", "x", 1));
    assert_int_equal(errno, ENOENT);
    put_file(FILE_PATH, "12345");
    assert_null(anycl__file_read(FILE_PATH, 4, NULL));
    assert_int_equal(errno, EFBIG);
    assert_false(anycl__folder_make(FILE_PATH "/below"));
}

static void status_tells_kind_size_and_time(void **state)
{
    (void)state;
    struct os_file_status status;
    put_file(FILE_PATH, "12345");
    assert_true(anycl__file_touch(FILE_PATH));
    assert_true(anycl__file_status(FILE_PATH, &status));
    assert_true(status.is_regular && !status.is_folder);
    assert_int_equal(status.size, 5);
    uint64_t now = anycl__clock_calendar(), hour = 3600 * NANOSECONDS_PER_SECOND;
    assert_in_range(status.modified, now - hour, now + hour);

    assert_true(anycl__file_status(FOLDER, &status));
    assert_true(status.is_folder && !status.is_regular);
    assert_true(anycl__file_remove(FILE_PATH));
    assert_false(anycl__file_status(FILE_PATH, &status));
}

static void listings_are_sorted(void **state)
{
    (void)state;
    put_file(FOLDER "/\xc3\xa9", "");
    put_file(FOLDER "/b/deep/er", "");
    put_file(FOLDER "/a", "");
    struct os_names list;
    assert_true(anycl__folder_list(FOLDER, &list));
    assert_int_equal(list.count, 3);
    assert_string_equal(list.names[0], "a");
    assert_string_equal(list.names[1], "b");
    assert_string_equal(list.names[2], "\xc3\xa9");
    anycl__names_free(&list);
}

static void paths_split_and_join(void **state)
{
    (void)state;
    expect_text(anycl__path_join("a", "b"), "a/b");
    expect_text(anycl__path_join("a/", "b"), "a/b");
    assert_null(anycl__path_join(NULL, "b"));
    expect_text(anycl__path_folder("a/b/c"), "a/b");
    expect_text(anycl__path_folder("/a"), "/");
    expect_text(anycl__path_folder("a"), ".");
    assert_string_equal(anycl__path_name("a/b.c"), "b.c");

    const char gap = OS_PATH_LIST_SEPARATOR, list[] = {gap, 'a', gap, gap, 'b', gap, '\0'};
    struct os_names parts = {0};
    assert_true(anycl__path_list_split(list, &parts));
    assert_int_equal(parts.count, 2);
    assert_string_equal(parts.names[1], "b");
    anycl__names_free(&parts);
}

static void the_program_finds_itself(void **state)
{
    (void)state;
    char *executable = anycl__executable_path();
    assert_true(anycl__path_is_absolute(executable));
    assert_string_equal(anycl__path_name(executable), "test_os_files" OS_EXECUTABLE_SUFFIX);
    expect_text(anycl__module_path(), executable);
    free(executable);
}

static void a_failed_write_keeps_the_old_file(void **state)
{
    (void)state;
    for (unsigned step = 0;; step++) {
        put_file(FILE_PATH, "old");
        fail_at(step);
        bool written = anycl__file_write(FILE_PATH, "new", 3);
        bool was_hit = stop_failing();
        expect_text(anycl__file_read(FILE_PATH, 3, NULL), written ? "new" : "old");
        assert_int_equal(count_entries(), 1);
        assert_true(written != was_hit);
        if (!was_hit)
            break;
    }
}

static void a_failed_listing_is_empty(void **state)
{
    (void)state;
    put_file(FILE_PATH, "");
    for (unsigned step = 0;; step++) {
        struct os_names list;
        fail_at(step);
        bool listed = anycl__folder_list(FOLDER, &list);
        bool was_hit = stop_failing();
        assert_int_equal(list.count, listed);
        anycl__names_free(&list);
        assert_true(listed != was_hit);
        if (!was_hit)
            break;
    }
}

#ifndef _WIN32
static void a_write_keeps_links_and_permissions(void **state)
{
    (void)state;
    struct stat status;
    put_file(FILE_PATH, "old");
    assert_int_equal(chmod(FILE_PATH, 0751), 0);
    assert_int_equal(symlink("file", FOLDER "/link"), 0);
    put_file(FOLDER "/link", "new");
    expect_text(anycl__file_read(FILE_PATH, 3, NULL), "new");
    assert_int_equal(stat(FILE_PATH, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0751);
    assert_int_equal(unlink(FOLDER "/link"), 0);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(bytes_come_back_unchanged, start_afresh),
        cmocka_unit_test_setup(failures_name_their_cause, start_afresh),
        cmocka_unit_test_setup(status_tells_kind_size_and_time, start_afresh),
        cmocka_unit_test_setup(listings_are_sorted, start_afresh),
        cmocka_unit_test(paths_split_and_join),
        cmocka_unit_test(the_program_finds_itself),
        cmocka_unit_test_setup(a_failed_write_keeps_the_old_file, start_afresh),
        cmocka_unit_test_setup(a_failed_listing_is_empty, start_afresh),
#ifndef _WIN32
        cmocka_unit_test_setup(a_write_keeps_links_and_permissions, start_afresh),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
