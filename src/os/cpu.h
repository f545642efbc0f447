/* What the machine is. Nothing here reads AnyCL's variables, fails or is remembered: ask once and keep the answer. */
#ifndef ANYCL_OS_CPU_H
#define ANYCL_OS_CPU_H

#include <stdbool.h>
#include <stdint.h>

/* Each x86-64 level includes those before it. */
enum os_cpu_level {
    OS_CPU_UNKNOWN,
    OS_CPU_X86_64_V1,
    OS_CPU_X86_64_V2,
    OS_CPU_X86_64_V3,
    OS_CPU_X86_64_V4,
    OS_CPU_AARCH64
};

/* The highest level that both the processor and the operating system support. */
enum os_cpu_level anycl__cpu_level(void);

/* "x86-64-v1" to "x86-64-v4", "aarch64" or "unknown": the names of bundle targets. */
const char *anycl__cpu_level_name(enum os_cpu_level level);

/* The CPUs that affinity and the cgroup quota allow this process; at least 1. */
unsigned anycl__cpu_count(void);

/* The same for the process that started this one, whose CPUs a job's ranks share. Never below anycl__cpu_count(). */
unsigned anycl__cpu_count_of_parent(void);

/* The CPUs that are online, whoever may use them; at least 1. */
unsigned anycl__cpu_count_online(void);

/* A clock rate that the system does not tell is measured, and the rest is given a usual value. Sizes are in bytes. */
struct os_cpu_description {
    char name[64], vendor[32];
    uint32_t vendor_id; /* the maker's PCI id, or 0 */
    uint32_t megahertz;
    uint32_t cache_line_size;
    uint64_t level1_cache_size, level2_cache_size, last_cache_size;
};

void anycl__cpu_describe(struct os_cpu_description *description);

/* Physical memory, or the cgroup's limit if that is lower. */
uint64_t anycl__memory_size(void);

/* Writes the machine's name, cut to fit. */
void anycl__host_name(char *name, unsigned capacity);

#endif
