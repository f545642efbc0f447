/* The threads that join crews.
 *
 * There are as many seats as anycl__device_thread_count() says. Workers fill all but seat 0. That one is kept for the
 * application's thread, which usually comes to wait right after it has enqueued, and then works instead of sleeping.
 * If it does not come, or cannot help, a thread called the deputy takes the seat. Threads start when first needed. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_WORKERS_H
#define ANYCL_RUNTIME_CPU_COMMANDS_WORKERS_H

#include "runtime/cpu/commands/event.h"

/* These need the device lock. */

/* Starts the deputy if need be. Once it runs, every command is sure to end. */
bool anycl__workers_start(void);

/* Wakes or starts threads for the open crew. */
void anycl__workers_recruit(void);

/* In the child of a fork. */
void anycl__workers_forget(void);

/* These must be called without it. */

/* Each thread that joins a crew passes the call on, so that many threads wake in few steps. */
void anycl__workers_recruit_more(void);

/* Restarts the commands that the child of a fork has inherited. Otherwise it does nothing. */
void anycl__workers_revive(void);

/* A waiting thread works only on commands that it has to wait for anyway. */
enum wait_scope { WAIT_FOR_EVENT, WAIT_FOR_QUEUE };

/* Returns when the event has ended. The caller holds a reference to it. */
void anycl__workers_wait_for(cl_event event, enum wait_scope scope);

#endif
