/* The decoding of source text, and the search for its headers. */
#include "bundle/source/includes.h"
#include "bundle/source/text.h"
#include "bundle/source/unicode.h"
#include "support/faults.h"
#include "support/test.h"

#include <string.h>

#define BYTES(literal) {literal, sizeof(literal) - 1}

static void text_has_one_form_however_it_was_saved(void **state)
{
    (void)state;
    static const struct {
        struct bytes saved;
        const char *text;
    } cases[] = {
        {BYTES(""), ""},
        {BYTES("\357\273\277x\r\ny\rz\r\r\n"), "x\ny\nz\n"},
        {BYTES("x\r\ry"), "x\n\ny"},
        {BYTES("xy\n\0\0"), "xy\n"},
        {BYTES("xy\n\032"), "xy\n"},
        {BYTES("xy\0z"), "xy z"},
        {BYTES("x\n\357\273\277y"), "x\ny"},
        {BYTES("// caf\351 caf\303\251"), "// caf\351 caf\303\251"},
        {BYTES("x = \"\351\0\\\n\357\273\277\""), "x = \"\351\\000\\\n\357\273\277\""},
        {BYTES("\377\376x\0\351\0\r\0\n\0\0\0"), "x\303\251\n"},
        {BYTES("\376\377\0x\330\075\336\0"), "x\360\237\230\200"},
        {BYTES("\377\376\0\0x\0\0\0"), "x"},
        {BYTES("\377\376x\0\075\330y\0"), "x\357\277\275y"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer text = {0};
        anycl__text_decode(cases[i].saved.data, cases[i].saved.size, &text);
        assert_string_equal(anycl__buffer_text(&text), cases[i].text);
        assert_int_equal(text.size, strlen(cases[i].text));
        anycl__buffer_free(&text);
    }
}

static bool hash_alike(const char *a, const char *b)
{
    return anycl__hash_equal(anycl__text_hash(a, strlen(a)), anycl__text_hash(b, strlen(b)));
}

static void only_literals_count_byte_for_byte(void **state)
{
    (void)state;
    assert_true(hash_alike("/* \"\351\" */ // '\351'", "/* \"\303\251\" */ // '\303\251'"));
    assert_true(hash_alike("#error it's \351\n'x'", "#error it's \303\251\n'x'"));
    assert_false(hash_alike("\"\\\"//\351\"", "\"\\\"//\303\251\""));
    assert_false(hash_alike("'\"' + '\351'", "'\"' + '\303\251'"));
    assert_false(hash_alike("R\"x()\"\n\351)x\"", "R\"x()\"\n\303\251)x\""));
}

static bool read_file(void *context, const char *path, struct buffer *bytes)
{
    (void)context;
    static const char *const files[][2] = {
        {"src/near.h", "#include \"../lib/far.h\"\r\n"},
        {"lib/far.h", "#include \"far.h\"\n"},
        {"lib/near.h", "hidden"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (anycl__hash_equal(anycl__hash_of_place(path), anycl__hash_of_place(files[i][0]))) {
            anycl__buffer_append_text(bytes, files[i][1]);
            return true;
        }
    }
    return false;
}

static void list_attempt(void *list, const struct include_attempt *attempt)
{
    anycl__buffer_printf(list, "%c%s ", attempt->text ? '+' : '-', attempt->path);
}

static struct include_walk walk_of(const char *text, struct buffer *list)
{
    static const char *const folders[] = {"lib"};
    static const struct macro_option macros[] = {{"FOLDER", "", "/opt"}, {"GIVEN", "", "\"given.h\""}};
    static const struct build_options options = {
        .macro_count = 2, .macros = macros, .include_folder_count = 1, .include_folders = folders};
    return (struct include_walk){text, strlen(text), "src", &options, read_file, list_attempt, list, false};
}

static void headers_are_sought_in_order(void **state)
{
    (void)state;
    static const struct {
        const char *text, *attempts;
        enum walk_result result;
    } cases[] = {
        {"int x;", "", WALK_COMPLETE},
        {"#include \"near.h\"", "+src/near.h +src/../lib/far.h +src/../lib/far.h ", WALK_COMPLETE},
        {" # include\\\n<near.h>", "+lib/near.h ", WALK_COMPLETE},
        {"#if __has_include(<no.h>)", "-lib/no.h -./no.h ", WALK_COMPLETE},
        {"#define H <near.h>\n#include H", "-src/given.h -lib/given.h -./given.h +lib/near.h ", WALK_GUESSED},
        {"#include QUOTED(FOLDER/a.h)", "-/opt/a.h -src/given.h -lib/given.h -./given.h ", WALK_GUESSED},
        {"#embed \"data\"", "", WALK_UNCERTAIN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct buffer list = {0};
        struct include_walk walk = walk_of(cases[i].text, &list);
        assert_int_equal(anycl__includes_walk(&walk), cases[i].result);
        assert_string_equal(anycl__buffer_text(&list), cases[i].attempts);
        anycl__buffer_free(&list);
    }
}

static bool serves(const char *text, const char *name, const char *content)
{
    struct bundle_include include = {anycl__hash(name, strlen(name)), anycl__hash(content, strlen(content))};
    struct bundle_program program = {.include_count = 1, .includes = &include};
    return anycl__includes_match(&program, walk_of(text, NULL)) != HEADERS_DIFFER;
}

static void only_a_readable_header_that_differs_is_a_miss(void **state)
{
    (void)state;
    assert_true(serves("#include \"near.h\"", "near.h", "#include \"../lib/far.h\"\n"));
    assert_false(serves("#include \"near.h\"", "near.h", "older"));
    assert_false(serves("#include \"near.h\"", "../lib/far.h", "older"));
    assert_true(serves("#include \"gone.h\"", "gone.h", "older"));
}

static void a_failed_allocation_never_hides_a_miss(void **state)
{
    (void)state;
    bool failed = true;
    for (unsigned step = 0; failed; step++) {
        fail_at(step);
        bool served = serves("#include \"near.h\"", "../lib/far.h", "older");
        failed = stop_failing();
        assert_false(served);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_has_one_form_however_it_was_saved),
        cmocka_unit_test(only_literals_count_byte_for_byte),
        cmocka_unit_test(headers_are_sought_in_order),
        cmocka_unit_test(only_a_readable_header_that_differs_is_a_miss),
        cmocka_unit_test(a_failed_allocation_never_hides_a_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
