/* A line on the terminal that says how far a build has come, once it has taken a second. */
#ifndef ANYCL_CLI_PROGRESS_H
#define ANYCL_CLI_PROGRESS_H

/* Does nothing unless the standard error is a terminal. The line is gone whenever no job runs. */
void show_progress(void);

#endif
