/* The processor, memory, the floating-point mode, clocks and variables. */
#include "os/clock.h"
#include "os/cpu.h"
#include "os/environment.h"
#include "os/float_mode.h"
#include "os/memory.h"
#include "os/system.h"
#include "support/test.h"

#include <float.h>
#include <string.h>

static void the_level_agrees_with_the_compilers(void **state)
{
    (void)state;
    enum os_cpu_level level = anycl__cpu_level();
#ifdef __x86_64__
    assert_int_equal(level >= OS_CPU_X86_64_V2, __builtin_cpu_supports("sse4.2") != 0);
    assert_int_equal(level >= OS_CPU_X86_64_V3, __builtin_cpu_supports("avx2") != 0);
    assert_int_equal(level == OS_CPU_X86_64_V4, __builtin_cpu_supports("avx512vl") != 0);
#else
    assert_string_equal(anycl__cpu_level_name(level), "aarch64");
#endif
}

static void the_description_is_plausible(void **state)
{
    (void)state;
    struct os_cpu_description cpu;
    anycl__cpu_describe(&cpu);
    assert_true(cpu.name[0] > ' ' && cpu.vendor[0]);
    assert_in_range(cpu.megahertz, 100, 100000);
    assert_in_range(cpu.cache_line_size, 16, 256);
    assert_in_range(cpu.level2_cache_size, cpu.level1_cache_size, cpu.last_cache_size);
    assert_in_range(anycl__cpu_count(), 1, anycl__cpu_count_of_parent());
    assert_true(anycl__memory_size() >= 64 << 20);
}

/* Only the order of magnitude is sure, under an emulator or on a busy machine. */
static void a_clock_rate_can_be_measured(void **state)
{
    (void)state;
    uint32_t best = 0;
    for (int i = 0; i < 100; i++) {
        uint32_t megahertz = anycl__cpu_measure_megahertz();
        best = megahertz > best ? megahertz : best;
    }
    assert_in_range(best, 300, 30000);
}

static void memory_is_aligned_and_pages_are_zero(void **state)
{
    (void)state;
    void *block = anycl__aligned_allocate(1, 4096);
    assert_true(block && (uintptr_t)block % 4096 == 0);
    anycl__aligned_free(block);

    size_t size = (5 << 20) + 1;
    char *pages = anycl__pages_map_huge(size);
    assert_true(pages && (uintptr_t)pages % anycl__page_size() == 0);
    assert_int_equal(pages[0] | pages[size - 1], 0);
    pages[size - 1] = 1;
    anycl__pages_unmap(pages, size);
    assert_null(anycl__pages_map_huge(SIZE_MAX / 2));
}

static void written_pages_can_run(void **state)
{
    (void)state;
#ifdef __x86_64__
    static const unsigned char return_42[] = {0xb8, 42, 0, 0, 0, 0xc3};
#else
    static const uint32_t return_42[] = {0x52800540, 0xd65f03c0};
#endif
    void *page = anycl__pages_map(anycl__page_size());
    memcpy(page, return_42, sizeof return_42);
    assert_true(anycl__pages_protect(page, anycl__page_size(), OS_PROTECT_READ_EXECUTE));
    assert_int_equal(((int (*)(void))page)(), 42);
    anycl__pages_unmap(page, anycl__page_size());
}

static bool keeps_denormals(void)
{
    volatile float smallest = FLT_MIN, half = smallest / 2;
    return half != 0;
}

static void float_modes_nest(void **state)
{
    (void)state;
    struct os_float_mode outer = anycl__float_mode_enter(true);
    assert_false(keeps_denormals());
    struct os_float_mode inner = anycl__float_mode_enter(false);
    assert_true(keeps_denormals());
    anycl__float_mode_restore(inner);
    assert_false(keeps_denormals());
    anycl__float_mode_restore(outer);
    assert_true(keeps_denormals());
}

static void the_clock_advances_during_sleep(void **state)
{
    (void)state;
    uint64_t start = anycl__clock_now();
    anycl__sleep(20 * NANOSECONDS_PER_MILLISECOND);
    assert_true(anycl__clock_now() - start >= 10 * NANOSECONDS_PER_MILLISECOND);
}

static void variables_are_utf8_and_empty_means_unset(void **state)
{
    (void)state;
    assert_true(anycl__variable_set("ANYCL_SAMPLE", "\xc3\xa9\xe6\x97\xa5"));
    assert_string_equal(anycl__variable("ANYCL_SAMPLE"), "\xc3\xa9\xe6\x97\xa5");
    assert_true(anycl__variable_is_on("ANYCL_SAMPLE"));
    assert_true(anycl__variable_set("ANYCL_SAMPLE", "off"));
    assert_false(anycl__variable_is_on("ANYCL_SAMPLE"));
    assert_true(anycl__variable_set("ANYCL_SAMPLE", "None"));
    assert_false(anycl__variable_is_on("ANYCL_SAMPLE"));
    assert_true(anycl__variable_set("ANYCL_SAMPLE", ""));
    assert_null(anycl__variable("ANYCL_SAMPLE"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_level_agrees_with_the_compilers),
        cmocka_unit_test(the_description_is_plausible),
        cmocka_unit_test(a_clock_rate_can_be_measured),
        cmocka_unit_test(memory_is_aligned_and_pages_are_zero),
        cmocka_unit_test(written_pages_can_run),
        cmocka_unit_test(float_modes_nest),
        cmocka_unit_test(the_clock_advances_during_sleep),
        cmocka_unit_test(variables_are_utf8_and_empty_means_unset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
