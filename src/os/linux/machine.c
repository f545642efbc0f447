/* What Linux tells about the machine, and about this process's share of it. */
#include "os/cpu.h"
#include "os/linux/cgroup.h"
#include "os/system.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <unistd.h>

enum { MAX_CPUS = 8192, MAX_CACHES = 8 };

#define FIRST_CPU "/sys/devices/system/cpu/cpu0"

static unsigned count_allowed_cpus(pid_t process)
{
    cpu_set_t allowed[MAX_CPUS / CPU_SETSIZE] = {0};
    int count = sched_getaffinity(process, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : 0;
    unsigned by_affinity = count > 0 ? (unsigned)count : anycl__cpu_count_online();
    uint64_t by_quota = anycl__cgroup_limit("", CGROUP_CPUS);
    return by_quota < by_affinity ? (unsigned)by_quota : by_affinity;
}

unsigned anycl__cpu_count(void)
{
    return count_allowed_cpus(0);
}

unsigned anycl__cpu_count_of_parent(void)
{
    unsigned own = count_allowed_cpus(0), parents = count_allowed_cpus(getppid());
    return parents > own ? parents : own;
}

uint64_t anycl__memory_size(void)
{
    struct sysinfo system;
    uint64_t physical = sysinfo(&system) == 0 ? (uint64_t)system.totalram * system.mem_unit : UINT64_C(1) << 30;
    uint64_t limit = anycl__cgroup_limit("", CGROUP_MEMORY);
    return limit < physical ? limit : physical;
}

static uint64_t read_number(const char *folder, const char *name)
{
    char text[32];
    anycl__read_kernel_file(folder, name, text, sizeof text);
    return strtoull(text, NULL, 10);
}

static uint32_t read_top_megahertz(unsigned cpu)
{
    char folder[64];
    snprintf(folder, sizeof folder, "/sys/devices/system/cpu/cpu%u/cpufreq", cpu);
    return (uint32_t)(read_number(folder, "cpuinfo_max_freq") / 1000);
}

/* Where the cores are of several kinds, the fast ones come first or last. Virtual machines have no cpufreq. */
static uint32_t read_megahertz(void)
{
    uint32_t first = read_top_megahertz(0), last = first ? read_top_megahertz(anycl__cpu_count_online() - 1) : 0;
    if (first)
        return first > last ? first : last;
    char text[512];
    anycl__read_kernel_file("/proc", "cpuinfo", text, sizeof text);
    const char *line = strstr(text, "cpu MHz"), *colon = line ? strchr(line, ':') : NULL;
    return colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
}

static void read_caches(struct os_cpu_description *description)
{
    for (unsigned index = 0; index < MAX_CACHES; index++) {
        char folder[64], type[16];
        snprintf(folder, sizeof folder, FIRST_CPU "/cache/index%u", index);
        anycl__read_kernel_file(folder, "type", type, sizeof type);
        if (!type[0])
            return;
        if (strcmp(type, "Instruction\n") != 0)
            anycl__cpu_note_cache(description, (unsigned)read_number(folder, "level"),
                                  read_number(folder, "size") << 10,
                                  (uint32_t)read_number(folder, "coherency_line_size"));
    }
}

void anycl__cpu_describe_from_system(struct os_cpu_description *description)
{
    description->megahertz = read_megahertz();
    if (!description->last_cache_size)
        read_caches(description);
}
