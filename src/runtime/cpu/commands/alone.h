/* An atomic operation costs many plain ones, and far more when threads contend for it. So a launch that does little
 * else can be fastest on one thread, with plain instructions, and so can the adding up of a privatised copy. All other
 * threads then keep out of kernels with atomics. */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_ALONE_H
#define ANYCL_RUNTIME_CPU_COMMANDS_ALONE_H

#include <stdbool.h>

/* Around any code that may use atomic operations on buffers. The first waits for a thread that is alone. */
void anycl__atomics_begin(void);
void anycl__atomics_end(void);

/* Returns whether the thread is now alone. Until it ends that, it must wait for nothing. */
bool anycl__alone_begin(void);
void anycl__alone_end(void);

/* As anycl__alone_end and then anycl__atomics_begin, but with no wait between. */
void anycl__alone_become_user(void);

/* For the child of a fork. */
void anycl__alone_forget_threads(void);

#endif
