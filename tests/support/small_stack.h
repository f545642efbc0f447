/* Calls the runtime from a thread that has little stack. */
#ifndef ANYCL_TESTS_SUPPORT_SMALL_STACK_H
#define ANYCL_TESTS_SUPPORT_SMALL_STACK_H

#include "support/test.h"

#include <limits.h>
#include <pthread.h>

/* The stack has 32 KiB, or the least that the system allows. */
static inline void run_on_small_stack(void *(*function)(void *), void *argument)
{
    const size_t wanted = 32 << 10, least = PTHREAD_STACK_MIN;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, wanted > least ? wanted : least), 0);
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, function, argument), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

#endif
