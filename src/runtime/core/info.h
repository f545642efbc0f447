/* Answers to the clGet*Info queries, which all end in the same three parameters. */
#ifndef ANYCL_RUNTIME_CORE_INFO_H
#define ANYCL_RUNTIME_CORE_INFO_H

#include <CL/cl.h>
#include <string.h>

struct info_reply {
    size_t capacity;
    void *value;
    size_t *size;
};

static inline cl_int reply_bytes(struct info_reply reply, const void *data, size_t size)
{
    if (reply.value && reply.capacity < size)
        return CL_INVALID_VALUE;
    if (reply.value && size > 0)
        memcpy(reply.value, data, size);
    if (reply.size)
        *reply.size = size;
    return CL_SUCCESS;
}

static inline cl_int reply_text(struct info_reply reply, const char *text)
{
    return reply_bytes(reply, text, strlen(text) + 1);
}

#define REPLY_VALUE(reply, type, value) reply_bytes(reply, &(type){value}, sizeof(type))

/* Ends a call that creates an object: stores the status unless error is NULL, and returns the object on success. */
static inline void *reply_object(void *object, cl_int status, cl_int *error)
{
    if (error)
        *error = status;
    return status == CL_SUCCESS ? object : NULL;
}

#endif
