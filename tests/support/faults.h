/* Makes one allocation or one call into the operating system fail. A test tries each in turn:
 *
 *     for (unsigned step = 0;; step++) {
 *         fail_at(step);
 *         ... do the work, and check that it either succeeded or gave the right error ...
 *         if (!stop_failing())
 *             break;
 *     }
 */
#ifndef ANYCL_TESTS_SUPPORT_FAULTS_H
#define ANYCL_TESTS_SUPPORT_FAULTS_H

#include <stdbool.h>

/* Lets `step` operations pass, on any thread, and fails the next. */
void fail_at(unsigned step);

/* Returns whether an operation failed since fail_at(). Aborts if none did at step 0: that loop tests nothing. */
bool stop_failing(void);

#endif
