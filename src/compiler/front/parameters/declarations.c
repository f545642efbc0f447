/* Reads the values of --param. */
#include "bundle/source/parameters/literals.h"
#include "compiler/analysis/map.h"
#include "compiler/front/parameters/parameters.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static char *trim(char *text)
{
    text += strspn(text, " ");
    for (char *end = text + strlen(text); end > text && end[-1] == ' ';)
        *--end = '\0';
    return text;
}

static bool is_name(const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    while (isalnum(*c) || *c == '_' || *c == '$' || *c >= 0x80)
        c++;
    return !*c && *text && !isdigit((unsigned char)*text) && strcmp(text, "defined") != 0;
}

static bool read_declaration(struct bytes text, struct pool *pool, struct bundle_parameter *parameter,
                             struct buffer *log)
{
    char *name = pool_copy(pool, text.data, text.size), *colon = strchr(name, ':');
    if (colon)
        *colon = '\0';
    *parameter = (struct bundle_parameter){trim(name), .flags = PARAMETER_IS_OUTER};
    if (!colon || !is_name(parameter->name)) {
        anycl__buffer_printf(log, "error: --param takes NAME:TYPE, such as WIDTH:uint, and not '%.*s'\n",
                             (int)text.size, (const char *)text.data);
        return false;
    }
    if (anycl__find_scalar(trim(colon + 1), &parameter->type))
        return true;
    anycl__buffer_printf(log,
                         "error: the parameter %s cannot have the type '%s'; use bool, char, uchar, short, ushort, "
                         "int, uint, long, ulong, half, float or double\n",
                         parameter->name, trim(colon + 1));
    return false;
}

static int compare_names(const void *first, const void *second)
{
    const struct bundle_parameter *a = first, *b = second;
    return strcmp(a->name, b->name);
}

bool read_declarations(const char *text, struct pool *pool, struct parameter_list *list, struct buffer *log)
{
    struct bundle_parameter *items = NULL, parameter;
    *list = (struct parameter_list){0};
    for (size_t length; text && *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        if (!read_declaration((struct bytes){text, length}, pool, &parameter, log))
            return false;
        const struct bundle_parameter *earlier =
            anycl__find_parameter(*list, (struct bytes){parameter.name, strlen(parameter.name)});
        if (earlier && earlier->type != parameter.type) {
            anycl__buffer_printf(log, "error: --param gives %s two types, %s and %s\n", parameter.name,
                                 anycl__scalar_name(earlier->type), anycl__scalar_name(parameter.type));
            return false;
        }
        if (!earlier)
            POOL_APPEND(pool, items, list->count, parameter);
        list->items = items;
    }
    if (items)
        qsort(items, list->count, sizeof *items, compare_names);
    return true;
}
