/* The results of child processes, which are the same on every system. */
#include "os/process.h"

#include "os/system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Capacities are powers of two, so the size tells the capacity. */
static size_t capacity_for(size_t size)
{
    size_t capacity = 256;
    while (capacity <= size)
        capacity *= 2;
    return capacity;
}

bool anycl__output_append(struct os_output *output, const void *data, size_t size, size_t limit,
                          struct os_process_result *result)
{
    if (limit && output->size + size > limit) {
        result->end = OS_PROCESS_OVERFLOWED;
        return false;
    }
    size_t capacity = capacity_for(output->size + size);
    if (!output->data || capacity > capacity_for(output->size)) {
        char *grown = realloc(output->data, capacity);
        if (!grown) {
            result->end = OS_PROCESS_FAILED;
            result->code = ENOMEM;
            return false;
        }
        output->data = grown;
    }
    memcpy(output->data + output->size, data, size);
    output->size += size;
    output->data[output->size] = '\0';
    return true;
}

void anycl__process_result_free(struct os_process_result *result)
{
    free(result->output.data);
    free(result->errors.data);
    result->output = result->errors = (struct os_output){0};
}

void anycl__process_describe_end(const struct os_process_result *result, char *text, size_t capacity)
{
    switch (result->end) {
    case OS_PROCESS_FAILED:
        snprintf(text, capacity, "could not be run: %s", strerror(result->code));
        break;
    case OS_PROCESS_EXITED:
        snprintf(text, capacity, "exited with status %d", result->code);
        break;
    case OS_PROCESS_CRASHED:
        if (result->code < 0)
            snprintf(text, capacity, "crashed with exception 0x%08x", (unsigned)result->code);
        else
            snprintf(text, capacity, "crashed with signal %d", result->code);
        break;
    case OS_PROCESS_VANISHED:
        snprintf(text, capacity, "ended with an unknown status");
        break;
    case OS_PROCESS_TIMED_OUT:
        snprintf(text, capacity, "ran past its time limit");
        break;
    case OS_PROCESS_OVERFLOWED:
        snprintf(text, capacity, "wrote too much output");
        break;
    }
}
