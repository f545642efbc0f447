/* Reads a guise's answers straight from its variable. */
#include "runtime/core/guise.h"

#include "os/environment.h"
#include "os/lock.h"

#include <stdio.h>
#include <stdlib.h>

static const char *answers;

static void read_answers(void)
{
    answers = anycl__trusted_variable(GUISE_ANSWERS_VARIABLE);
}

static const char *find_answer(cl_uint query)
{
    static struct os_once once;
    anycl__once(&once, read_answers);
    if (!answers)
        return NULL;
    char label[sizeof " ffffffff="];
    int length = snprintf(label, sizeof label, GUISE_QUERY_FORMAT, query);
    const char *found = strstr(answers, label);
    return found ? found + length : NULL;
}

bool anycl__guise_replies(cl_uint query, struct info_reply reply, cl_int *status)
{
    const char *digits = find_answer(query);
    if (!digits)
        return false;
    size_t size = strspn(digits, "0123456789abcdef") / 2;
    *status = *digits == '-' || (reply.value && reply.capacity < size) ? CL_INVALID_VALUE : CL_SUCCESS;
    for (size_t i = 0; *status == CL_SUCCESS && reply.value && i < size; i++)
        ((unsigned char *)reply.value)[i] =
            (unsigned char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    if (*status == CL_SUCCESS && reply.size)
        *reply.size = size;
    return true;
}

uint64_t anycl__guise_number(cl_uint query, uint64_t own)
{
    uint64_t number = 0;
    cl_int status;
    bool is_given = anycl__guise_replies(query, (struct info_reply){sizeof number, &number, NULL}, &status);
    return is_given && status == CL_SUCCESS ? number : own;
}

const char *anycl__guise_macros(void)
{
    return anycl__trusted_variable(GUISE_MACROS_VARIABLE);
}
