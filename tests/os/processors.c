/* Windows's processor groups and clock rate. The test takes the place of some of kernel32's functions, and answers as
 * Microsoft's "Processor Groups" says for a machine with three groups. Its argument names the kind of system. */
#include "os/cpu.h"
#include "os/thread.h"
#include "support/test.h"

#include <string.h>
#include <windows.h>

enum { GROUP_COUNT = 3, HOME = 1, CPU_COUNT = 64 + 48 + 16, CHOSEN_CPUS = 0xf };

static const KAFFINITY masks[GROUP_COUNT] = {~(KAFFINITY)0, ((KAFFINITY)1 << 48) - 1, 0xffff00};
static const char *system_kind;
static GROUP_AFFINITY affinity; /* of the one thread, which plays each worker in turn */
static unsigned move_count;

static bool is_system(const char *kind)
{
    return strcmp(system_kind, kind) == 0;
}

static DWORD WINAPI count_processors(WORD group)
{
    return group == ALL_PROCESSOR_GROUPS ? CPU_COUNT : (DWORD)__builtin_popcountll(masks[group]);
}

/* A process with threads in several groups gets zeros. */
static BOOL WINAPI get_process_mask(HANDLE process, PDWORD_PTR allowed, PDWORD_PTR all)
{
    (void)process;
    *all = move_count ? 0 : masks[HOME];
    *allowed = is_system("confined") ? CHOSEN_CPUS : *all;
    return TRUE;
}

static BOOL WINAPI describe_groups(LOGICAL_PROCESSOR_RELATIONSHIP relation,
                                   PSYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX reply, PDWORD size)
{
    assert_true(relation == RelationGroup && *size >= sizeof *reply + GROUP_COUNT * sizeof(PROCESSOR_GROUP_INFO));
    reply->Group.ActiveGroupCount = GROUP_COUNT;
    PROCESSOR_GROUP_INFO *groups =
        (void *)((char *)reply + offsetof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX, Group.GroupInfo));
    for (int i = 0; i < GROUP_COUNT; i++)
        groups[i] = (PROCESSOR_GROUP_INFO){.ActiveProcessorMask = masks[i]};
    return TRUE;
}

static BOOL WINAPI get_thread_group(HANDLE thread, PGROUP_AFFINITY found)
{
    (void)thread;
    *found = affinity;
    return TRUE;
}

static BOOL WINAPI set_thread_group(HANDLE thread, const GROUP_AFFINITY *wanted, PGROUP_AFFINITY previous)
{
    (void)thread, (void)previous;
    assert_true(wanted->Group < GROUP_COUNT && wanted->Mask == masks[wanted->Group]);
    affinity = *wanted;
    move_count += wanted->Group != HOME;
    return TRUE;
}

static FARPROC WINAPI find_function(HMODULE library, LPCSTR name)
{
    (void)library;
    if (strcmp(name, "RegGetValueW") == 0)
        return (FARPROC)(void (*)(void))RegGetValueW;
    return strcmp(name, "SetThreadSelectedCpuSetMasks") == 0 && is_system("new") ? (FARPROC)(void (*)(void))abort
                                                                                 : NULL;
}

__typeof__(&GetActiveProcessorCount) __imp_GetActiveProcessorCount = count_processors;
__typeof__(&GetProcessAffinityMask) __imp_GetProcessAffinityMask = get_process_mask;
__typeof__(&GetLogicalProcessorInformationEx) __imp_GetLogicalProcessorInformationEx = describe_groups;
__typeof__(&GetThreadGroupAffinity) __imp_GetThreadGroupAffinity = get_thread_group;
__typeof__(&SetThreadGroupAffinity) __imp_SetThreadGroupAffinity = set_thread_group;
__typeof__(&GetProcAddress) __imp_GetProcAddress = find_function;

/* Each worker starts in the group of the one before it, as when workers start each other. */
static void every_cpu_that_is_counted_gets_one_thread(void **state)
{
    (void)state;
    affinity = (GROUP_AFFINITY){.Mask = masks[HOME], .Group = HOME};
    unsigned count = anycl__cpu_count(), threads[GROUP_COUNT] = {[HOME] = 1};
    assert_int_equal(count, is_system("confined") ? __builtin_popcount(CHOSEN_CPUS) : CPU_COUNT);
    for (unsigned seat = 1; seat < (is_system("old") ? count : CPU_COUNT); seat++) {
        anycl__thread_take_seat(seat);
        threads[affinity.Group]++;
        assert_true(seat >= count_processors(HOME) || affinity.Group == HOME);
    }
    assert_int_equal(move_count > 0, is_system("old"));
    for (int group = 0; is_system("old") && group < GROUP_COUNT; group++)
        assert_int_equal(threads[group], count_processors((WORD)group));
}

static void the_clock_rate_is_the_registrys(void **state)
{
    (void)state;
    DWORD megahertz = 0, size = sizeof megahertz;
    if (RegGetValueA(HKEY_LOCAL_MACHINE, "HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0", "~MHz", RRF_RT_REG_DWORD,
                     NULL, &megahertz, &size) != ERROR_SUCCESS ||
        megahertz == 0)
        skip();
    struct os_cpu_description cpu;
    anycl__cpu_describe(&cpu);
    assert_int_equal(cpu.megahertz, megahertz);
}

int main(int argc, char **argv)
{
    system_kind = argv[argc - 1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cpu_that_is_counted_gets_one_thread),
        cmocka_unit_test(the_clock_rate_is_the_registrys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
