/* What Windows tells about the processors, and how threads reach all of them.
 *
 * Processors come in groups of up to 64. Before Windows 11 and Server 2022 a thread stays in its creator's group until
 * it is moved. Since then it may run anywhere, and moving it would only confine it. */
#include "os/lock.h"
#include "os/system.h"
#include "os/thread.h"
#include "os/windows/windows.h"

enum { MAX_GROUPS = 64 };

/* It is read before any thread has moved, since that changes what the system says about the process. */
static struct {
    KAFFINITY masks[MAX_GROUPS];
    unsigned group_count; /* 0 if threads are to stay where they are */
    unsigned cpu_count, home;
} seating;

unsigned anycl__cpu_count_online(void)
{
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 0 ? count : 1;
}

/* Returns 0 unless the process has been confined to some CPUs of its group. */
static unsigned count_chosen_cpus(void)
{
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    return allowed != all ? (unsigned)__builtin_popcountll(allowed) : 0;
}

unsigned anycl__cpu_count(void)
{
    unsigned chosen = count_chosen_cpus();
    return chosen ? chosen : anycl__cpu_count_online();
}

unsigned anycl__cpu_count_of_parent(void)
{
    return anycl__cpu_count_online();
}

/* This function came with the same release. */
static bool threads_span_groups(void)
{
    return GetProcAddress(GetModuleHandleW(L"kernel32"), "SetThreadSelectedCpuSetMasks") != NULL;
}

static void plan_seating(void)
{
    struct {
        SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX head;
        PROCESSOR_GROUP_INFO more[MAX_GROUPS];
    } reply;
    DWORD size = sizeof reply;
    GROUP_AFFINITY own;
    if (threads_span_groups() || count_chosen_cpus() || !GetThreadGroupAffinity(GetCurrentThread(), &own) ||
        !GetLogicalProcessorInformationEx(RelationGroup, &reply.head, &size) || reply.head.Group.ActiveGroupCount < 2)
        return;
    const PROCESSOR_GROUP_INFO *groups =
        (const void *)((const char *)&reply + offsetof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION_EX, Group.GroupInfo));
    for (unsigned i = 0; i < reply.head.Group.ActiveGroupCount && i < MAX_GROUPS; i++) {
        seating.masks[seating.group_count++] = groups[i].ActiveProcessorMask;
        seating.cpu_count += (unsigned)__builtin_popcountll(groups[i].ActiveProcessorMask);
    }
    seating.home = own.Group % seating.group_count;
}

/* Seats fill the program's own group first, so that a pool of few threads stays near its data. */
void anycl__thread_take_seat(unsigned seat)
{
    static struct os_once once;
    anycl__once(&once, plan_seating);
    if (seating.cpu_count == 0)
        return;
    unsigned group = seating.home;
    seat %= seating.cpu_count;
    for (unsigned size; seat >= (size = (unsigned)__builtin_popcountll(seating.masks[group])); seat -= size)
        group = (group + 1) % seating.group_count;
    SetThreadGroupAffinity(GetCurrentThread(), &(GROUP_AFFINITY){.Mask = seating.masks[group], .Group = (WORD)group},
                           NULL);
}

/* advapi32 is loaded here so that programs need not link it. As a known DLL it comes from the system's folder alone. */
static uint32_t read_megahertz(void)
{
    typedef LSTATUS(WINAPI * value_reader)(HKEY, LPCWSTR, LPCWSTR, DWORD, LPDWORD, PVOID, LPDWORD);
    HMODULE library = LoadLibraryW(L"advapi32.dll");
    if (!library)
        return 0;
    value_reader read_value = (value_reader)(void (*)(void))GetProcAddress(library, "RegGetValueW");
    DWORD megahertz = 0, size = sizeof megahertz;
    bool is_read = read_value && read_value(HKEY_LOCAL_MACHINE, L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0",
                                            L"~MHz", RRF_RT_REG_DWORD, NULL, &megahertz, &size) == ERROR_SUCCESS;
    FreeLibrary(library);
    return is_read ? megahertz : 0;
}

void anycl__cpu_describe_from_system(struct os_cpu_description *description)
{
    description->megahertz = read_megahertz();
    SYSTEM_LOGICAL_PROCESSOR_INFORMATION entries[256];
    DWORD size = sizeof entries;
    if (description->last_cache_size || !GetLogicalProcessorInformation(entries, &size))
        return;
    for (size_t i = 0; i < size / sizeof *entries; i++) {
        const CACHE_DESCRIPTOR *cache = &entries[i].Cache;
        if (entries[i].Relationship == RelationCache && cache->Type != CacheInstruction)
            anycl__cpu_note_cache(description, cache->Level, cache->Size, cache->LineSize);
    }
}
