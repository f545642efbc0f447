/* What the checker of kernels needs of the watcher of calls. */
#ifndef ANYCL_WATCH_CHECK_CALLS_H
#define ANYCL_WATCH_CHECK_CALLS_H

#include <stdbool.h>

bool is_watching(void);

/* Each of these concerns the call that this thread is in. */
void explain_failure(const char *text);
void note_checked_launch(void);

#endif
