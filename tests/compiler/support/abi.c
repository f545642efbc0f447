/* An image states the oldest ABI that can run it, whatever the runtime that asks. */
#include "compiler/support/abi.h"
#include "compiler/build.h"
#include "compiler/support/jobs.h"
#include "support/test.h"

#include <string.h>

static void an_image_states_the_newest_version_that_its_features_need(void **state)
{
    (void)state;
    struct bundle_image images[2] = {0};
    struct buffer log = {0};
    begin_abi(ANY_ABI);
    require_abi(3, "a later feature");
    require_abi(2, "an earlier feature");
    assert_true(abi_is_offered(1000) && state_abi(images, COUNT_OF(images), &log));
    assert_int_equal(images[1].abi, 3);
    begin_abi(3);
    assert_true(state_abi(images, COUNT_OF(images), &log));
    assert_int_equal(images[1].abi, 1);
    assert_int_equal(log.size, 0);
}

static void an_older_runtime_is_told_of_the_feature(void **state)
{
    (void)state;
    struct buffer log = {0};
    begin_abi(2);
    assert_true(abi_is_offered(2) && !abi_is_offered(3));
    require_abi(3, "a later feature");
    assert_false(state_abi(&(struct bundle_image){0}, 1, &log));
    assert_non_null(strstr(log.data, "a later feature needs ABI 3, and this program's runtime has ABI 2"));
    anycl__buffer_free(&log);
}

static bool require_version_3(const void *feature, struct job_result *result)
{
    (void)result;
    require_abi(3, feature);
    return true;
}

static void what_a_job_needs_counts_too(void **state)
{
    (void)state;
    struct bundle_image image = {0};
    struct job job = {.run = require_version_3, .argument = "a later feature"};
    begin_abi(ANY_ABI);
    run_jobs(&job, 1);
    assert_true(state_abi(&image, 1, &job.result.log));
    assert_int_equal(image.abi, 3);
    job_result_free(&job.result);
}

static void a_plain_kernel_runs_on_the_first_runtime(void **state)
{
    (void)state;
    static const char text[] = "kernel void k(global int *p) { *p = 1; }";
    for (uint32_t offered = ANY_ABI; offered <= 2; offered++) {
        struct build_settings settings = {.targets = "x86-64-v1,spirv", .runtime_abi = offered, .with_source = true};
        struct build_result result = {0};
        assert_true(build_programs(&(struct build_input){.text = {text, strlen(text)}}, 1, &settings, &result));
        assert_int_equal(result.bundle.programs->image_count, 3);
        for (uint32_t i = 0; i < result.bundle.programs->image_count; i++)
            assert_int_equal(result.bundle.programs->images[i].abi, 1);
        build_result_free(&result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_states_the_newest_version_that_its_features_need),
        cmocka_unit_test(an_older_runtime_is_told_of_the_feature),
        cmocka_unit_test(what_a_job_needs_counts_too),
        cmocka_unit_test(a_plain_kernel_runs_on_the_first_runtime),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
