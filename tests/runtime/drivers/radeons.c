/* Real code objects, given to a mock of ROCm before 6.4. That reads the ELF header, and takes a code object of at most
 * version 5 for just its processor. */
#include "runtime/programs/mock_driver.h"
#include "runtime/programs/programs.h"

#include <string.h>

enum { HEADER_SIZE = 64, ABI_VERSION_AT = 8, ABI_OF_VERSION_5 = 3, FLAGS_AT = 48, FLAGS_SIZE = 4 };

static unsigned char own_header[HEADER_SIZE];

static bool keep_header(const void *code, size_t size)
{
    assert_true(size > HEADER_SIZE);
    memcpy(own_header, code, HEADER_SIZE);
    return true;
}

static bool is_for_this_processor(const void *code, size_t size)
{
    const unsigned char *header = code;
    return size > HEADER_SIZE && header[ABI_VERSION_AT] <= ABI_OF_VERSION_5 &&
           memcmp(header + FLAGS_AT, own_header + FLAGS_AT, FLAGS_SIZE) == 0;
}

static void assert_builds(const char *processor, const char *name, bool (*accepts)(const void *, size_t))
{
    struct mock_model model = mock_amd;
    model.name = processor;
    cl_program program = anycl_create_program(mock_open(&model), name, NULL);
    mock.accepts = accepts;
    if (build_program(program, NULL) != CL_SUCCESS)
        fail_msg("%s", build_log(program));
    assert_success(clReleaseProgram(program));
    mock_close(NULL);
}

/* "nothing" was built for each processor by name, so it has the flags that LLVM gives that. */
static void the_default_targets_load_on_every_processor(void **state)
{
    (void)state;
    static const char *const processors[] = {
#define PROCESSOR(name, ...) name,
#include "bundle/amd_processors.def"
    };
    for (size_t i = 0; i < sizeof processors / sizeof *processors; i++) {
        assert_builds(processors[i], "nothing", keep_header);
        assert_builds(processors[i], "squares", is_for_this_processor);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_default_targets_load_on_every_processor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
