/* Adding to a program's source, and explaining why it did not compile. */
#include "vec/generator/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void anycl__vec_refuse(struct vec_source *source, const char *format, ...)
{
    if (source->problem[0])
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(source->problem, sizeof source->problem, format, arguments);
    va_end(arguments);
}

void anycl__vec_add_template(struct vec_source *source, const char *name)
{
    anycl__vec_print(&source->text, "%s\n",
                     anycl__vec_field(anycl__vec_template(anycl__vec_templates, name), FIELD_TEMPLATE_TEXT));
}

int anycl__vec_all_uses(const uint16_t uses[ANYCL__MAX_OPERANDS])
{
    int all = 0;
    for (size_t operand = 0; operand < ANYCL__MAX_OPERANDS; operand++)
        all |= uses[operand];
    return all;
}

void anycl__vec_define(struct vec_source *source, const char *name, const char *value)
{
    anycl__vec_print(&source->text, "#define %s %s\n", name, value);
}

void anycl__vec_define_number(struct vec_source *source, const char *name, int value)
{
    anycl__vec_print(&source->text, "#define %s %d\n", name, value);
}

/* The words after "error:" in the log's first error, which is the one that the others follow from. Some drivers put
 * the place in their own copy of the source after that word instead of before it. */
static const char *first_error(const char *log)
{
    const char *error = strstr(log, "error: ");
    if (!error)
        return NULL;
    error += strlen("error: ");
    const char *place_end = strstr(error, ": ");
    bool has_place = place_end && place_end > error && strcspn(error, "\n'") > (size_t)(place_end - error) &&
                     place_end[-1] >= '0' && place_end[-1] <= '9';
    return has_place ? place_end + 2 : error;
}

void anycl__vec_explain_log(const struct anycl__descriptor *site, const char *log, char message[MESSAGE_SIZE])
{
    const char *error = first_error(log);
    if (!error || !is_expression(site)) {
        size_t length = strlen(log);
        snprintf(message, MESSAGE_SIZE, "cannot build the kernel: %.*s%s",
                 (int)(length - (length && log[length - 1] == '\n')), log,
                 strstr(log, "anycl build FILE") ? "\nFor a vector expression, FILE is its object file." : "");
        return;
    }
    const char *text = anycl__vec_field(site, is_general_scan(site) ? FIELD_OPERATOR : FIELD_EXPRESSION);
    static const char undeclared[] = "use of undeclared identifier '";
    if (strncmp(error, undeclared, strlen(undeclared)) != 0) {
        snprintf(message, MESSAGE_SIZE, "%.*s in \"%.300s\"", (int)strcspn(error, "\r\n"), error, text);
        return;
    }
    const char *name = error + strlen(undeclared);
    int length = (int)strcspn(name, "'\r\n");
    snprintf(message, MESSAGE_SIZE,
             "%s%.*s' in \"%.300s\": it is not a listed operand, an ANYCL_FUNC of this file or an OpenCL built-in. The "
             "text is not "
             "macro-expanded: if %.*s is a macro, list it among the operands, and pass it on to any function; if it "
             "takes arguments, make it an ANYCL_FUNC",
             undeclared, length, name, text, length, name);
}
