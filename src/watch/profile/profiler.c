/* Starts the profiler, and notes how long the program's threads wait. */
#include "watch/profile/profiler.h"

#include "os/clock.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local uint64_t thread_number;

uint64_t this_thread(void)
{
    if (!thread_number)
        thread_number = (uint64_t)syscall(SYS_gettid);
    return thread_number;
}

static void start_afresh(void)
{
    thread_number = 0;
    forget_log();
}

void *find_extension(cl_device_id device, const char *name)
{
    cl_platform_id platform = NULL;
    if (device)
        next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    return platform ? next.clGetExtensionFunctionAddressForPlatform(platform, name) : NULL;
}

static void *replace_extension(void *function, const char *name)
{
    void *replacement = function ? queue_extension(name) : NULL;
    replacement = replacement || !function ? replacement : command_extension(name);
    return replacement ? replacement : function;
}

static void *CL_API_CALL get_extension(const char *name)
{
    return replace_extension(next.clGetExtensionFunctionAddress(name), name);
}

static void *CL_API_CALL get_platform_extension(cl_platform_id platform, const char *name)
{
    return replace_extension(next.clGetExtensionFunctionAddressForPlatform(platform, name), name);
}

static cl_int end_wait(const char *call, uint64_t called, cl_int status)
{
    write_named_record(
        (struct profile_record){
            .kind = RECORD_WAIT, .track = this_thread(), .called = called, .returned = anycl__clock_now()},
        call);
    collect_ended_commands();
    return status;
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    uint64_t called = anycl__clock_now();
    return end_wait("clFinish", called, next.clFinish(queue));
}

static cl_int CL_API_CALL wait_for_events(cl_uint count, const cl_event *events)
{
    uint64_t called = anycl__clock_now();
    return end_wait("clWaitForEvents", called, next.clWaitForEvents(count, events));
}

void start_watching(struct dispatch *table)
{
    pthread_atfork(NULL, NULL, start_afresh);
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clGetExtensionFunctionAddress = get_extension;
    table->clGetExtensionFunctionAddressForPlatform = get_platform_extension;
    watch_queues(table);
    watch_commands(table);
    watch_builds(table);
}
