/* Threads, waiting on a word of memory, and fork handlers. */
#ifndef ANYCL_OS_THREAD_H
#define ANYCL_OS_THREAD_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The caller owns this, and keeps it in place until the thread is joined. */
struct os_thread {
    uintptr_t handle;
    void (*function)(void *argument);
    void *argument;
};

/* Starts a thread with every asynchronous signal blocked. A stack_size of 0 means 1 MB. */
bool anycl__thread_start(struct os_thread *thread, void (*function)(void *), void *argument, size_t stack_size);
void anycl__thread_join(struct os_thread *thread);

/* Names the calling thread for debuggers, in at most 15 characters, where the system can. */
void anycl__thread_set_name(const char *name);

/* For thread number `seat` of a pool that has one for each CPU, where number 0 is the program's own. Moves the calling
 * thread on systems that would leave some CPUs unused otherwise. */
void anycl__thread_take_seat(unsigned seat);

/* Not zero, and different for each live thread. */
uintptr_t anycl__thread_id(void);

/* The bytes of stack left to the calling thread. 0 if that cannot be told, as on a coroutine's stack. */
size_t anycl__stack_left(void);

/* Sleeps while *word equals `expected`. May return early, so call it in a loop. */
void anycl__wait(_Atomic uint32_t *word, uint32_t expected);
void anycl__wait_for(_Atomic uint32_t *word, uint32_t expected, uint64_t nanoseconds);

/* These do not read *word, which may have been freed already. */
void anycl__wake_one(_Atomic uint32_t *word);
void anycl__wake_all(_Atomic uint32_t *word);

void anycl__yield(void);

/* For the body of a spinning loop. */
static inline void anycl__pause(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Orders a kernel's non-temporal stores before those that follow. Only x86 needs it. */
static inline void anycl__fence_streaming_stores(void)
{
#if defined(__x86_64__)
    __builtin_ia32_sfence();
#endif
}

/* As pthread_atfork; any handler may be NULL. The children that os/process.h starts do not run them. */
bool anycl__at_fork(void (*prepare)(void), void (*parent)(void), void (*child)(void));

/* Keeps the shared library that holds this code mapped, so that dlclose cannot pull it from under running threads. */
void anycl__pin_module(void);

#endif
