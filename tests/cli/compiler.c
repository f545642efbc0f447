/* `anycl compiler`, as a runtime talks to it. The argument is the command. */
#include "bundle/format/protocol.h"
#include "bundle/kernel_abi.h"
#include "os/process.h"
#include "support/checksum.h"
#include "support/test.h"

#include <string.h>

static const char *command;
static struct pool pool;

static struct bytes text(const char *characters)
{
    return (struct bytes){characters, strlen(characters)};
}

static struct compiler_reply exchange(struct bytes request)
{
    const char *arguments[] = {command, COMPILER_SUBCOMMAND, NULL};
    struct os_process_result child;
    struct compiler_reply reply;
    struct os_command asking = {.arguments = arguments, .input = request.data, .input_size = request.size};
    assert_true(anycl__process_run(&asking, &child));
    const char *answer = anycl__pool_copy(&pool, child.output.data, child.output.size);
    assert_int_equal(anycl__reply_read(answer, child.output.size, &pool, &reply), BUNDLE_OK);
    anycl__process_result_free(&child);
    return reply;
}

static struct bytes encode(struct compiler_request request)
{
    request.runtime_abi = request.runtime_abi ? request.runtime_abi : KERNEL_ABI_VERSION;
    request.bundle_version = BUNDLE_FORMAT_VERSION;
    request.targets = request.targets ? request.targets : "x86-64-v1";
    request.plan = "scalar";
    struct buffer bytes = {0};
    anycl__request_write(&request, &bytes);
    struct bytes copy = {anycl__pool_copy(&pool, bytes.data, bytes.size), bytes.size};
    anycl__buffer_free(&bytes);
    return copy;
}

static struct compiler_reply expect(struct bytes request, enum reply_status status, const char *message)
{
    struct compiler_reply reply = exchange(request);
    if (reply.status != status || !strstr(reply.log, message))
        fail_msg("status %u, and the log: %s", reply.status, reply.log);
    return reply;
}

static const struct bundle_image *image_of(struct compiler_reply reply)
{
    struct bundle bundle;
    assert_int_equal(anycl__bundle_read(reply.bundle.data, reply.bundle.size, &pool, &bundle), BUNDLE_OK);
    return bundle.programs->images;
}

static void a_reply_lists_the_files_that_were_sought(void **state)
{
    (void)state;
    struct compiler_request request = {
        REQUEST_BUILD, .source = text("#if !__has_include(<absent.h>)\n#warning none\n#endif\nkernel void k() {}")};
    struct compiler_reply reply = expect(encode(request), REPLY_OK, "<source>:2:2: warning: none");
    assert_string_equal(image_of(reply)->kernels->name, "k");
    assert_true(reply.cacheable && reply.file_count == 1 && reply.files->absent);
    assert_string_equal(reply.files->path, "./absent.h");
}

static void what_cannot_be_served_gets_a_reason(void **state)
{
    (void)state;
    expect(encode((struct compiler_request){REQUEST_BUILD, .source = text("x")}), REPLY_FAILED, "<source>:1:1: error");
    expect(encode((struct compiler_request){REQUEST_BUILD, .options = "-y"}), REPLY_INVALID_OPTIONS, "'-y'");
    expect(encode((struct compiler_request){REQUEST_BUILD, .targets = "z80"}), REPLY_UNSUPPORTED, "'z80'");
    expect(encode((struct compiler_request){.action = 99}), REPLY_UNSUPPORTED, "newer version");
    expect(text("hello"), REPLY_UNSUPPORTED, "not in AnyCL's format");
    struct bytes newer = encode((struct compiler_request){.action = REQUEST_BUILD});
    ((unsigned char *)newer.data)[MAGIC_SIZE]++;
    mend_checksum((unsigned char *)newer.data, newer.size);
    expect(newer, REPLY_UNSUPPORTED, "newer version");
}

static void a_newer_runtime_is_served(void **state)
{
    (void)state;
    expect(encode((struct compiler_request){REQUEST_BUILD, .runtime_abi = KERNEL_ABI_VERSION + 1}), REPLY_OK, "");
}

static struct bytes compile(const char *source)
{
    const struct request_header header = {"part/one.h", text("int one(void); // SECRET\r\n")};
    struct compiler_request request = {REQUEST_COMPILE, .source = text(source), .header_count = 1, .headers = &header};
    struct compiler_reply reply = expect(encode(request), REPLY_OK, "");
    assert_false(reply.cacheable);
    assert_null(memmem(reply.bundle.data, reply.bundle.size, "SECRET", strlen("SECRET")));
    return reply.bundle;
}

static struct bytes link_request(const char *options, const struct bytes *inputs, uint32_t count)
{
    return encode((struct compiler_request){REQUEST_LINK, .options = options, .input_count = count, .inputs = inputs});
}

static void objects_and_libraries_link(void **state)
{
    (void)state;
    struct bytes caller = compile("#include \"part/one.h\"\nkernel void k(global int *x) { *x = one(); }");
    struct bytes callee = compile("int one(void) { return 1; }");
    struct compiler_reply library = expect(link_request("-create-library", &callee, 1), REPLY_OK, "");
    assert_int_equal(image_of(library)->kind, IMAGE_LIBRARY);
    struct compiler_reply whole = expect(link_request("", (struct bytes[]){caller, library.bundle}, 2), REPLY_OK, "");
    assert_true(whole.cacheable && image_of(whole)->kind == IMAGE_CPU && image_of(whole)->kernel_count == 1);

    expect(link_request("", &caller, 1), REPLY_FAILED, "one");
    expect(link_request("", (struct bytes[]){callee, callee}, 2), REPLY_FAILED, "'one': symbol multiply defined");
    expect(link_request("", &whole.bundle, 1), REPLY_FAILED, "not a compiled object");
    expect(link_request("", NULL, 0), REPLY_FAILED, "nothing to link");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reply_lists_the_files_that_were_sought),
        cmocka_unit_test(what_cannot_be_served_gets_a_reason),
        cmocka_unit_test(a_newer_runtime_is_served),
        cmocka_unit_test(objects_and_libraries_link),
    };
    command = argv[argc - 1];
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    anycl__pool_free(&pool);
    return failures;
}
