/* Crews: the threads that work on one command, and the way to join them.
 *
 * Ready commands wait in one line. The first has an open crew, with a ticket for each thread that it is worth. That
 * closes when its tickets or its units run out, and the next one opens while its threads finish. No thread leads a crew
 * or waits for another. Joining and leaving take one atomic operation each, and the last to leave completes the
 * command.
 */
#ifndef ANYCL_RUNTIME_CPU_COMMANDS_CREWS_H
#define ANYCL_RUNTIME_CPU_COMMANDS_CREWS_H

#include "runtime/cpu/commands/command.h"

struct ticket {
    struct crew *crew;
    unsigned number; /* counts down from the crew's width to 1 */
};

/* These need the device lock. */

void anycl__crews_add(struct command *command);

/* Opens the next crew if none is open, and finds threads for it. */
void anycl__crews_advance(void);

/* Takes back the crew of a command that has been completed. */
void anycl__crews_retire(struct crew *crew);

/* NULL if no crew is open. No other can open while the lock is held. */
const struct command *anycl__crews_open_command(void);

/* While paused, no crew opens. Pauses nest. */
void anycl__crews_pause(void);
void anycl__crews_resume(void);
bool anycl__crews_are_paused(void);

/* In the child of a fork: drops the crews that have opened, and keeps the line. */
void anycl__crews_forget(void);

/* These need no lock. */

bool anycl__crews_have_open(void);

/* The threads that the crews in flight are worth together. */
unsigned anycl__crews_demand(void);

/* Whoever gets a ticket must pass it to anycl__ticket_use, with no lock held. */
bool anycl__ticket_take(struct ticket *ticket);
void anycl__ticket_use(struct ticket ticket, unsigned seat, struct workspace *workspace);

#endif
