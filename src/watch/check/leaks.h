/* Counts the application's references to the objects that it makes, and reports those that are left when it ends. */
#ifndef ANYCL_WATCH_CHECK_LEAKS_H
#define ANYCL_WATCH_CHECK_LEAKS_H

struct call {
    const char *function;
    const void *caller; /* its return address */
};

/* `noun` is such as "a kernel". */
void note_creation(const void *handle, const char *noun, struct call call);

/* A handle that was not noted, such as one from anycl_create_program, is passed over. */
void note_references(const void *handle, int change);

#endif
