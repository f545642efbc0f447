/* While the application waits for the compiler, the other CPUs generate the kernels that it is likely to launch next.
 * A helper thread takes a kernel only during such a wait, though it may finish that one afterwards. */
#ifndef ANYCL_RUNTIME_CPU_LAUNCH_CODE_PREFETCH_H
#define ANYCL_RUNTIME_CPU_LAUNCH_CODE_PREFETCH_H

#include "runtime/cpu/launch/code/deferred.h"

/* Queues the kernel, unless that has been done or refused before. */
void anycl__prefetch_expect(struct deferred_kernel *kernel);

/* Around each wait for the compiler. */
void anycl__prefetch_begin(void);
void anycl__prefetch_end(void);

/* Returns once no helper has, or will take, a kernel of the program. */
void anycl__prefetch_forget(const struct deferred_program *program);

#endif
