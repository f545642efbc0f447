/* Messages and option parsing for the subcommands. */
#include "cli/command.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_message(const char *format, va_list arguments)
{
    fputs("anycl: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

int fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    return EXIT_FAILURE;
}

int usage_error(const char *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Try 'anycl %s --help'.\n", command);
    return EXIT_USAGE;
}

int end_output(int status)
{
    return fflush(stdout) != 0 || ferror(stdout) ? fail("cannot write the output: %s", strerror(errno)) : status;
}

bool is_help_option(const char *word)
{
    return strcmp(word, "-h") == 0 || strcmp(word, "--help") == 0;
}

bool take_option(int argc, char **argv, int *index, const char *name, const char **value)
{
    size_t length = strlen(name);
    if (strncmp(argv[*index], name, length) != 0)
        return false;
    const char *rest = argv[*index] + length;
    bool is_letter = length == 2;
    if (*rest) {
        if (is_letter || *rest == '=')
            *value = is_letter ? rest : rest + 1;
        return is_letter || *rest == '=';
    }
    if (*index + 1 == argc)
        exit(usage_error(argv[0], "%s needs a value", name));
    *value = argv[++*index];
    return true;
}

char **find_program(int argc, char **argv, const char *help, const char *const *names, const char **value)
{
    int i = 1;
    for (; i < argc && argv[i][0] == '-' && strcmp(argv[i], "--") != 0; i++) {
        if (is_help_option(argv[i])) {
            fputs(help, stdout);
            exit(end_output(EXIT_SUCCESS));
        }
        const char *const *name = names;
        while (*name && !take_option(argc, argv, &i, *name, value))
            name++;
        if (!*name)
            exit(usage_error(argv[0], "there is no option '%s'", argv[i]));
    }
    i += i < argc && strcmp(argv[i], "--") == 0;
    if (i == argc)
        exit(usage_error(argv[0], "name the program to run"));
    return argv + i;
}
