/* What the device knows about the machine. Each fact is found on first use, since some cost a file or CPUID call. */
#include "runtime/cpu/objects/device.h"

#include "os/ascii.h"
#include "os/environment.h"
#include "os/lock.h"
#include "runtime/core/log.h"
#include "runtime/cpu/objects/arithmetic.h"

#include <stdlib.h>

static struct os_cpu_description description;
static enum os_cpu_level level;
static unsigned cpu_count;
static _Atomic unsigned thread_count;
static uint64_t memory_size;
static long forced_alternative = -1;

/* Returns `otherwise` if the variable is unset or unusable. */
static long read_number(const char *name, long lowest, long otherwise)
{
    const char *text = anycl__variable(name);
    if (!text)
        return otherwise;
    char *end;
    long number = strtol(text, &end, 10);
    if (end != text && *end == '\0' && number >= lowest)
        return number;
    anycl__log("%s=%s is ignored: it must be a whole number from %ld up", name, text, lowest);
    return otherwise;
}

static void find_description(void)
{
    anycl__cpu_describe(&description);
}

const struct os_cpu_description *anycl__device_description(void)
{
    static struct os_once once;
    anycl__once(&once, find_description);
    return &description;
}

static void find_level(void)
{
    level = anycl__cpu_level();
    const char *limit = anycl__variable("ANYCL_ISA");
    if (!limit || equals_ignoring_case(limit, anycl__cpu_level_name(level)))
        return;
    for (enum os_cpu_level named = OS_CPU_X86_64_V1; level != OS_CPU_AARCH64 && named <= OS_CPU_X86_64_V4; named++) {
        if (equals_ignoring_case(limit, anycl__cpu_level_name(named))) {
            level = named < level ? named : level;
            return;
        }
    }
    anycl__log("ANYCL_ISA=%s is ignored: it is not a level of this processor's family", limit);
}

enum os_cpu_level anycl__device_level(void)
{
    static struct os_once once;
    anycl__once(&once, find_level);
    return level;
}

static void find_scheduling(void)
{
    cpu_count = anycl__cpu_count();
    thread_count = (unsigned)smaller(read_number("ANYCL_THREADS", 1, cpu_count), DEVICE_MAX_THREADS);
    forced_alternative = read_number("ANYCL_ALTERNATIVE", 0, -1);
}

static void know_scheduling(void)
{
    static struct os_once once;
    anycl__once(&once, find_scheduling);
}

unsigned anycl__device_thread_count(void)
{
    know_scheduling();
    return atomic_load_explicit(&thread_count, memory_order_relaxed);
}

unsigned anycl__device_cpu_count(void)
{
    know_scheduling();
    return cpu_count;
}

void anycl__device_set_thread_count(unsigned count)
{
    know_scheduling();
    thread_count = (unsigned)clamped(count, 1, DEVICE_MAX_THREADS);
}

long anycl__device_forced_alternative(void)
{
    know_scheduling();
    return forced_alternative;
}

static void find_memory_size(void)
{
    memory_size = anycl__memory_size();
}

uint64_t anycl__device_memory_size(void)
{
    static struct os_once once;
    anycl__once(&once, find_memory_size);
    return memory_size;
}

uint64_t anycl__device_max_allocation(void)
{
    return larger(anycl__device_memory_size() / 2 & ~(uint64_t)(MEBIBYTE - 1), DEVICE_LEAST_MAX_ALLOCATION);
}
