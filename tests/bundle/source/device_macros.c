/* Which uses of devices' macros count, and which of their values give the same code. */
#include "bundle/source/device_macros.h"
#include "support/test.h"

#include <string.h>

static void assert_assumes(const char *text, const char *expected)
{
    struct pool pool = {0};
    struct assumptions assumptions = {.pool = &pool};
    struct build_options options;
    struct bundle_image image;
    struct buffer list = {0};
    assert_int_equal(anycl__options_parse("-Dcl_khr_given", OPTIONS_FOR_COMPILING, &pool, &options, NULL), OPTIONS_OK);
    anycl__assume_own_values(&assumptions, (struct bytes){text, strlen(text)}, &options);
    anycl__give_assumptions(&assumptions, &image);
    for (uint32_t i = 0; i < image.assumption_count; i++)
        anycl__buffer_printf(&list, "%s %u %d;", image.assumptions[i].macro, image.assumptions[i].least,
                             (int)image.assumptions[i].most);
    assert_string_equal(anycl__buffer_text(&list), expected);
    anycl__buffer_free(&list);
    anycl__pool_free(&pool);
}

static void only_uses_that_can_change_the_code_count(void **state)
{
    (void)state;
    assert_assumes("", "");
    assert_assumes("// cl_khr_fp16 \\\n cl_khr_fp16\n/* cl_khr_fp16 */ \"cl_khr_fp16\" my_cl_khr_fp16 cl_float", "");
    assert_assumes("#ifdef cl_khr_given\nint x;\n#endif", "");
    assert_assumes(
        "#ifdef cl_khr_fp64\n # pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#elif defined cl_amd_fp64\n"
        "#if __OPENCL_VERSION__ < 120 /* old */\n#pragma unroll\n#endif\n\n#else\n#error it's absent\n#endif",
        "");
    assert_assumes("#ifdef cl_khr_fp16\n#pragma OPENCL FP_CONTRACT OFF\n#endif", "cl_khr_fp16 1 -1;");
    assert_assumes("#ifdef cl_khr_\\\nfp16\n#else\nint x;\n#endif", "cl_khr_fp16 1 -1;");
    assert_assumes("#if A\nint x;\n#elif defined(__AVX2__)\n#endif\n#define B __IMAGE_SUPPORT__",
                   "__IMAGE_SUPPORT__ 1 1;");
}

static void a_comparison_allows_a_range(void **state)
{
    (void)state;
    assert_assumes("#ifndef __OPENCL_VERSION__\nx\n#endif", "__OPENCL_VERSION__ 1 -1;");
    assert_assumes("#if __OPENCL_VERSION__ > 110 && __OPENCL_VERSION__ <= 300\nx\n#endif",
                   "__OPENCL_VERSION__ 111 300;");
    assert_assumes("#if (__OPENCL_C_VERSION__ < CL_VERSION_2_0)\nx\n#endif", "__OPENCL_C_VERSION__ 0 199;");
    assert_assumes("#if __OPENCL_VERSION__ != 200\nx\n#endif", "__OPENCL_VERSION__ 201 -1;");
    assert_assumes("#if __OPENCL_VERSION__ >= 100 + 200\nx\n#endif", "__OPENCL_VERSION__ 300 300;");
    assert_assumes("#if 2 * __OPENCL_VERSION__ >= 100\nx\n#endif", "__OPENCL_VERSION__ 300 300;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_uses_that_can_change_the_code_count),
        cmocka_unit_test(a_comparison_allows_a_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
