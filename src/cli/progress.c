/* Rewrites one line, with no escape sequences, so that any terminal will do. */
#include "cli/progress.h"

#include "compiler/support/jobs.h"
#include "os/clock.h"

#include <stdio.h>
#include <unistd.h>

static uint64_t start_time;

static void print_progress(size_t done, size_t count)
{
    static int width;
    unsigned seconds = (unsigned)((anycl__clock_now() - start_time) / NANOSECONDS_PER_SECOND);
    if (width)
        fprintf(stderr, "\r%*s\r", width, "");
    width = 0;
    if (done < count && seconds > 0)
        width = fprintf(stderr, "anycl: building, %zu of %zu steps done after %u s", done, count, seconds);
}

void show_progress(void)
{
    start_time = anycl__clock_now();
    if (isatty(STDERR_FILENO))
        watch_jobs(print_progress);
}
