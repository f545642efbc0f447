/* Limits from made-up trees of control groups. */
#include "os/linux/cgroup.h"

#include "support/folders.h"

#define ROOT "cgroup-root"
#define MEMBERSHIP ROOT "/proc/self/cgroup"
#define GROUPS ROOT "/sys/fs/cgroup"

static int start_afresh(void **state)
{
    (void)state;
    remove_tree(ROOT);
    return 0;
}

static void the_tightest_ancestor_counts(void **state)
{
    (void)state;
    put_file(MEMBERSHIP, "0::/job/step\n");
    put_file(GROUPS "/job/step/cpu.max", "max 100000\n");
    put_file(GROUPS "/job/cpu.max", "250000 100000\n");
    put_file(GROUPS "/cpu.max", "800000 100000\n");
    put_file(GROUPS "/job/step/memory.max", "4096\n");
    assert_int_equal(anycl__cgroup_limit(ROOT, CGROUP_CPUS), 3);
    assert_int_equal(anycl__cgroup_limit(ROOT, CGROUP_MEMORY), 4096);
}

static void a_container_sees_its_group_at_the_top(void **state)
{
    (void)state;
    put_file(MEMBERSHIP, "5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n3:memory:/docker/1f\n");
    put_file(GROUPS "/cpu/cpu.cfs_quota_us", "50000\n");
    put_file(GROUPS "/cpu/cpu.cfs_period_us", "100000\n");
    put_file(GROUPS "/memory/memory.limit_in_bytes", "8192\n");
    assert_int_equal(anycl__cgroup_limit(ROOT, CGROUP_CPUS), 1);
    assert_int_equal(anycl__cgroup_limit(ROOT, CGROUP_MEMORY), 8192);
}

static void what_cannot_be_read_is_no_limit(void **state)
{
    (void)state;
    assert_int_equal(anycl__cgroup_limit(ROOT, CGROUP_CPUS), UINT64_MAX);
    put_file(MEMBERSHIP, "nonsense\n1:cpu:/\n0::/\n");
    put_file(GROUPS "/cpu/cpu.cfs_quota_us", "-1\n");
    put_file(GROUPS "/cpu.max", "100 0\n");
    assert_int_equal(anycl__cgroup_limit(ROOT, CGROUP_CPUS), UINT64_MAX);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_tightest_ancestor_counts, start_afresh),
        cmocka_unit_test_setup(a_container_sees_its_group_at_the_top, start_afresh),
        cmocka_unit_test_setup(what_cannot_be_read_is_no_limit, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
