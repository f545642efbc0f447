/* When a GPU ranks above the built-in device, given the registered programs. */
#include "runtime/drivers/fitness.h"
#include "runtime/programs/mock_bundle.h"
#include "runtime/programs/mock_driver.h"

#include <stdio.h>

#define FOR_CPUS MOCK_IMAGE(IMAGE_CPU, "x86-64-v1", "cpu"), MOCK_IMAGE(IMAGE_CPU, "aarch64", "cpu")
#define PTX(text, ...) MOCK_IMAGE(IMAGE_PTX, "ptx", text, __VA_ARGS__)

enum { MOST_BUNDLES = 32 };

static const struct bundle_image everywhere[] = {FOR_CPUS, PTX("good", .version = 302), {0}},
                                 refused[] = {FOR_CPUS, PTX("bad", .version = 302), {0}},
                                 cpus_alone[] = {FOR_CPUS, {0}}, gpus_alone[] = {PTX("good", .version = 302), {0}};

static struct buffer bundles[MOST_BUNDLES];
static size_t bundle_count;

static void add(const char *name, const char *options, const struct bundle_image *images)
{
    struct buffer *bundle = &bundles[bundle_count++];
    *bundle = named_mock_bundle(name, name, options, images);
    assert_success(anycl_register_bundle(bundle->data, bundle->size));
}

/* Judges what has been added, and unregisters it. */
static bool is_fit(void)
{
    mock_open(&mock_nvidia);
    mock.refused = "bad";
    bool verdict = anycl__fitness_for_programs(mock_device(0), true) == FITNESS_FULL;
    mock_close(NULL);
    for (; bundle_count > 0; bundle_count--) {
        anycl_unregister_bundle(bundles[bundle_count - 1].data);
        anycl__buffer_free(&bundles[bundle_count - 1]);
    }
    return verdict;
}

static void the_driver_must_build_an_image(void **state)
{
    (void)state;
    assert_true(is_fit());
    add("a", "", everywhere);
    assert_true(is_fit());
    add("a", "", refused);
    assert_false(is_fit());
    add("a", "",
        (struct bundle_image[]){FOR_CPUS, MOCK_IMAGE(IMAGE_CUBIN, "sm_86", "bad"), PTX("good", .abi = 1), {0}});
    assert_true(is_fit());
    add("a", "", (struct bundle_image[]){FOR_CPUS, PTX("bad", .abi = 1), MOCK_IMAGE(IMAGE_SOURCE, "source", "x"), {0}});
    assert_true(is_fit());
}

static void one_served_program_is_not_enough(void **state)
{
    (void)state;
    add("a", "", everywhere);
    add("b", "", refused);
    assert_false(is_fit());
    add("a", "", cpus_alone);
    add("b", "", everywhere);
    assert_false(is_fit());
}

static void an_application_may_pick_programs_and_variants_by_its_device(void **state)
{
    (void)state;
    add("a", "", gpus_alone);
    add("b", "", cpus_alone);
    assert_true(is_fit());
    add("a", "", gpus_alone);
    add("b", "", refused);
    assert_false(is_fit());
    add("a", "-DIMAGES=0", everywhere);
    add("a", "-DIMAGES=1", (struct bundle_image[]){FOR_CPUS, PTX("good", .needs = FEATURE_IMAGES), {0}});
    assert_true(is_fit());
}

static void every_version_is_tried_however_many_programs_there_are(void **state)
{
    (void)state;
    add("last", "", (struct bundle_image[]){FOR_CPUS, PTX("bad", .version = 801), {0}});
    while (bundle_count < MOST_BUNDLES) {
        char name[32];
        snprintf(name, sizeof name, "program%u", (unsigned)bundle_count);
        add(name, "", everywhere);
    }
    assert_false(is_fit());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_driver_must_build_an_image),
        cmocka_unit_test(one_served_program_is_not_enough),
        cmocka_unit_test(an_application_may_pick_programs_and_variants_by_its_device),
        cmocka_unit_test(every_version_is_tried_however_many_programs_there_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
