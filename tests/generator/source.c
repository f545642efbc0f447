#include "source.h"

#include "basics.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PIECES = 256 };

/* Removes the backquoted pieces that nothing needs. Frees `text`. */
static char *without_unused_pieces(char *text)
{
    const char *pieces[MAX_PIECES]; /* the odd ones were in backquotes */
    size_t count = 0;
    for (char *rest = text; rest; count++) {
        if (count == MAX_PIECES)
            fail("too many backquotes");
        pieces[count] = strsep(&rest, "`");
    }
    for (size_t i = count; i-- > 0;) {
        if (i % 2 == 0)
            continue;
        char *definition = (char *)pieces[i];
        const char *name = strsep(&definition, " ");
        bool is_used = false;
        for (size_t other = 0; other < count && !is_used; other++)
            is_used = (other % 2 == 0 || other > i) && mentions(pieces[other], name);
        pieces[i] = is_used ? definition : "";
    }
    struct text joined;
    text_start(&joined);
    for (size_t i = 0; i < count; i++)
        fputs(pieces[i], joined.stream);
    free(text);
    return text_finish(&joined);
}

char *source_of_body(const struct kernel *kernel)
{
    struct text body;
    text_start(&body);
    tree_print(kernel->tree, body.stream);
    return without_unused_pieces(text_finish(&body));
}

static void print_kernel(const struct kernel *kernel, FILE *stream)
{
    char *body = source_of_body(kernel);
    const size_t *required = kernel->required_size;
    if (required[0])
        fprintf(stream, "__attribute__((reqd_work_group_size(%zu, %zu, %zu))) ", required[0], required[1], required[2]);
    fprintf(stream, "kernel void seed_%" PRIu64 "(", kernel->seed);
    const char *separator = "";
    for (enum parameter_number i = 0; i < PARAMETERS; i++) {
        if (parameter_is_used(i, body)) {
            fprintf(stream, "%s%s%s", separator, parameters[i].type, parameters[i].name);
            separator = ", ";
        }
    }
    fprintf(stream, ") { %s }", body);
    free(body);
}

/* The length of the line that starts here. Braces within parentheses or after "=" hold values, not statements. */
static size_t line_length(const char *text)
{
    int nesting = 0;
    for (const char *at = text; *at; at++) {
        bool opens_values = *at == '{' && (nesting || (at - text >= 2 && at[-2] == '='));
        opens_values |= *at == '{' && at > text && at[-1] == ')';
        if (*at == '(' || opens_values)
            nesting++;
        else if (nesting)
            nesting -= *at == ')' || *at == '}';
        else if (*at == ';' || *at == '{' ||
                 (*at == '}' && strncmp(at, "} else", 6) != 0 && strncmp(at, "} while", 7) != 0 &&
                  strncmp(at, "} record", 8) != 0))
            return (size_t)(at - text) + 1;
    }
    return strlen(text);
}

static void lay_out(const char *text, FILE *stream)
{
    int depth = 0;
    for (size_t length = 0; *(text += strspn(text, " ")); text += length) {
        length = line_length(text);
        depth -= *text == '}';
        fprintf(stream, "%*s%.*s\n", 4 * depth, "", (int)length, text);
        depth += text[length - 1] == '{';
        if (depth == 0)
            fputc('\n', stream);
    }
}

char *source_of_file(const struct kernel *kernels, size_t count)
{
    struct text text;
    text_start(&text);
    tree_print(tree_generate(grammar_symbol("file"), 0, 0, 0), text.stream);
    for (size_t i = 0; i < count; i++)
        print_kernel(&kernels[i], text.stream);
    char *line = without_unused_pieces(text_finish(&text));

    text_start(&text);
    if (strstr(line, "half"))
        fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n", text.stream);
    fputs("#pragma OPENCL FP_CONTRACT OFF\n"
          "#ifndef cast /* the oracle has its own, since C leaves some of their values undefined */\n"
          "#define cast(type, a) ((type)(a))\n"
          "#define quotient(a, b) ((a) / (b))\n"
          "#define residue(a, b) ((a) % (b))\n"
          "#endif\n\n",
          text.stream);
    lay_out(line, text.stream);
    free(line);
    return text_finish(&text);
}
