/* The built-ins that involve memory or other work-items: collectives, atomics, copies and address spaces. */
#include "builtins/device.h"

#include <limits.h>

/* Groups of 5 x 7, of which the last in each row has 3 columns. */
enum { COLUMNS = 13, ROWS = 7, GROUP_COLUMNS = 5, ITEMS = COLUMNS * ROWS };
static const struct range uneven_groups = {{COLUMNS, ROWS}, {GROUP_COLUMNS, ROWS}};

static void run_source(const char *source, struct range range, const struct argument *arguments)
{
    cl_program program = build_source(source, "-cl-std=CL3.0");
    run_kernel(program, "test", range, arguments);
    assert_success(clReleaseProgram(program));
}

struct collected {
    cl_long sum, before, least_so_far, greatest_before, greatest, shared, all, any;
};

static struct collected collect(const cl_int *values, size_t item)
{
    size_t start = item % COLUMNS / GROUP_COLUMNS * GROUP_COLUMNS;
    struct collected result = {0, 0, INT_MAX, INT_MIN, INT_MIN, values[3 * COLUMNS + start + 2], 1, 0};
    for (size_t i = 0; i < ITEMS; i++) {
        cl_long value = values[i];
        if (i % COLUMNS < start || i % COLUMNS >= start + GROUP_COLUMNS)
            continue;
        result.sum += value;
        result.before += i < item ? value : 0;
        result.least_so_far = i <= item && value < result.least_so_far ? value : result.least_so_far;
        result.greatest_before = i < item && value > result.greatest_before ? value : result.greatest_before;
        result.greatest = value > result.greatest ? value : result.greatest;
        result.all &= value > -970;
        result.any |= value > 970;
    }
    return result;
}

/* Types of both sizes follow each other, since they share their room. */
static void collectives_combine_each_group(void **state)
{
    (void)state;
    cl_int values[ITEMS];
    struct collected results[ITEMS] = {0};
    for (size_t i = 0; i < ITEMS; i++)
        values[i] = (cl_int)random_between(-1000, 1000);
    run_source("kernel void test(global int *in, global long8 *out) {\n"
               "    int i = get_global_linear_id(), v = in[i];\n"
               "    out[i].s0 = work_group_reduce_add(v);\n"
               "    out[i].s1 = work_group_scan_exclusive_add((float)v);\n"
               "    out[i].s2 = work_group_scan_inclusive_min((long)v);\n"
               "    out[i].s3 = work_group_scan_exclusive_max(v);\n"
               "    out[i].s4 = work_group_reduce_max((double)v);\n"
               "    out[i].s5 = work_group_broadcast(v, 2, 3);\n"
               "    out[i].s6 = work_group_all(v > -970);\n"
               "    out[i].s7 = work_group_any(v > 970);\n"
               "}",
               uneven_groups, (struct argument[]){BUFFER(values), BUFFER(results), {0}});
    for (size_t i = 0; i < ITEMS; i++) {
        struct collected expected = collect(values, i);
        assert_memory_equal(&results[i], &expected, sizeof expected);
    }
}

static void atomics_lose_no_update(void **state)
{
    (void)state;
    enum { COUNT = 1 << 14 };
    cl_int narrow[7] = {0};
    cl_long wide[3] = {0};
    cl_float sum = 0;
    run_source("kernel void test(global int *narrow, global long *wide, global atomic_float *sum) {\n"
               "    int i = get_global_id(0);\n"
               "    atomic_inc(narrow);\n"
               "    atomic_min(narrow + 1, -i);\n"
               "    atomic_max((global uint *)narrow + 2, -i);\n"
               "    atomic_fetch_or_explicit((atomic_int *)narrow + 3, 1 << i % 9, memory_order_relaxed);\n"
               "    atomic_add(narrow + 4, atomic_xchg(narrow + 5, 1));\n"
               "    atom_add(wide, (long)i << 20);\n"
               "    atomic_fetch_sub((global atomic_long *)wide + 1, 1L << 32);\n"
               "    for (long seen = 0, found; (found = atom_cmpxchg(wide + 2, seen, seen + 3)) != seen;)\n"
               "        seen = found;\n"
               "    for (float seen = atomic_load(sum); !atomic_compare_exchange_weak(sum, &seen, seen + 0.5f);)\n"
               "        ;\n"
               "    local atomic_flag flag;\n"
               "    atomic_flag_clear(&flag);\n"
               "    barrier(CLK_LOCAL_MEM_FENCE);\n"
               "    if (!atomic_flag_test_and_set(&flag))\n"
               "        atomic_dec(narrow + 6);\n"
               "}",
               (struct range){{COUNT}, {64}},
               (struct argument[]){BUFFER(narrow), BUFFER(wide), {&sum, sizeof sum, 0}, {0}});
    const cl_int expected_narrow[] = {COUNT, 1 - COUNT, -1, 511, COUNT - 1, 1, -COUNT / 64};
    const cl_long expected_wide[] = {(cl_long)COUNT * (COUNT - 1) << 19, -((cl_long)COUNT << 32), 3L * COUNT};
    assert_memory_equal(narrow, expected_narrow, sizeof narrow);
    assert_memory_equal(wide, expected_wide, sizeof wide);
    assert_true(sum == COUNT * 0.5f);
}

static void copies_are_shared_by_the_group(void **state)
{
    (void)state;
    enum { LENGTH = 50, GROUPS = 3 };
    cl_short in[2 * LENGTH], out[GROUPS * LENGTH] = {0};
    for (size_t i = 0; i < COUNT_OF(in); i++)
        in[i] = (cl_short)random_bits();
    run_source("kernel void test(global short *in, global short *out) {\n"
               "    local short held[50];\n"
               "    event_t event = async_work_group_strided_copy(held, in, 50, 2, 0);\n"
               "    wait_group_events(1, &event);\n"
               "    event = async_work_group_copy(out + 50 * get_group_id(0), held, 50, 0);\n"
               "    wait_group_events(1, &event);\n"
               "}",
               uneven_groups, (struct argument[]){BUFFER(in), BUFFER(out), {0}});
    for (size_t i = 0; i < COUNT_OF(out); i++)
        assert_int_equal(out[i], in[i % LENGTH * 2]);
}

static void generic_pointers_know_their_space(void **state)
{
    (void)state;
    cl_int spaces[ITEMS] = {0};
    run_source("kernel void test(global int *out) {\n"
               "    local int shared;\n"
               "    int own, i = get_global_linear_id();\n"
               "    int *p = i % 3 == 0 ? (int *)out : i % 3 == 1 ? (int *)&shared : (int *)&own;\n"
               "    out[i] = !!to_global(p) + 2 * !!to_local(p) + 4 * !!to_private(p) +\n"
               "             8 * (get_fence(p) == CLK_LOCAL_MEM_FENCE);\n"
               "}",
               uneven_groups, (struct argument[]){BUFFER(spaces), {0}});
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(spaces[i], ((int[]){1, 2 + 8, 4})[i % 3]);
}

static void second_results_and_halves_reach_every_space(void **state)
{
    (void)state;
    cl_float values[8] = {-2.25f};
    cl_half halves[8] = {0};
    run_source("kernel void test(global float *out, global half *halves) {\n"
               "    local int quotient;\n"
               "    out[2] = fract(out[0], out + 1);\n"
               "    out[3] = remquo(out[0], 0.5f, &quotient);\n"
               "    out[4] = quotient;\n"
               "    vstorea_half3((float3)(1, 2, -2), 1, halves);\n"
               "    vstore3(shuffle(vloada_half3(1, halves).xyzz, (uint4)(2, 0, 5, 0)).xyz, 1, out + 2);\n"
               "}",
               (struct range){.global = {1}}, (struct argument[]){BUFFER(values), BUFFER(halves), {0}});
    const cl_float expected[] = {-2.25f, -3, 0.75f, -0.25f, -4, -2, 1, 2};
    const cl_half expected_halves[] = {0, 0, 0, 0, 0x3c00, 0x4000, 0xc000, 0};
    assert_memory_equal(values, expected, sizeof values);
    assert_memory_equal(halves, expected_halves, sizeof halves);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collectives_combine_each_group),
        cmocka_unit_test(atomics_lose_no_update),
        cmocka_unit_test(copies_are_shared_by_the_group),
        cmocka_unit_test(generic_pointers_know_their_space),
        cmocka_unit_test(second_results_and_halves_reach_every_space),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
