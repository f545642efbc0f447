/* The thread that calls the application back.
 *
 * Whoever calls into the device may hold a lock that its callback takes, or be a callback itself. So callbacks wait in
 * one line, and a thread of the device calls them one after another. The device lock guards the structs here. */
#ifndef ANYCL_RUNTIME_CPU_OBJECTS_CALLBACKS_H
#define ANYCL_RUNTIME_CPU_OBJECTS_CALLBACKS_H

#include <stdbool.h>
#include <stdint.h>

/* A queue or a user event, whose waits include its callbacks. Starts as {0}, and may be freed before they have run. */
struct callback_owner {
    bool has_outlasted_wait;
};

struct callback {
    void (*call)(void *argument); /* runs with no lock held, and may free this struct */
    void *argument;
    const struct callback_owner *owner;
    uint64_t number;
    struct callback *next;
};

/* These need the device lock. */

/* Starts the thread if need be. Once it runs, every callback is sure to be called. */
bool anycl__callbacks_start(void);

void anycl__callbacks_post(struct callback *callback);

/* Finds a thread for the line, which the child of a fork inherits without one. */
void anycl__callbacks_recruit(void);

/* In the child of a fork. */
void anycl__callbacks_forget(void);

/* Waits for the owner's callbacks that have been posted so far, since programs free a callback's data once their wait
 * has returned. It gives up on one that seems to wait for the caller, and does nothing inside one. Hold no lock. */
void anycl__callbacks_wait(struct callback_owner *owner);

#endif
