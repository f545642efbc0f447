/* The anycl command: finds the subcommand and runs it. */
#include "cli/command.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
    bool may_use_llvm;
} commands[] = {
#define COMMAND(name, may_use_llvm, summary) {#name, summary, name##_command, may_use_llvm},
#include "cli/commands.def"
#undef COMMAND
    {0},
};

static void print_help(FILE *stream)
{
    fputs("Usage: anycl COMMAND [ARGUMENT...]\n"
          "Compiles OpenCL kernels ahead of time for every CPU and GPU.\n\n",
          stream);
    for (const struct command *command = commands; command->name; command++)
        if (command->summary)
            fprintf(stream, "  %-9s %s\n", command->name, command->summary);
    fputs("\n'anycl COMMAND --help' describes one, and 'anycl --version' prints the version.\n", stream);
}

static int run(int argc, char **argv)
{
    bool wants_help = is_help_option(argv[0]) || strcmp(argv[0], "help") == 0;
    const char *name = wants_help && argc > 1 ? argv[1] : argv[0];
    for (const struct command *command = commands; command->name; command++)
        if (strcmp(name, command->name) == 0)
            return wants_help ? command->run(2, (char *[]){argv[1], "--help", NULL}) : command->run(argc, argv);
    if (strcmp(name, "--version") == 0) {
        puts("anycl " ANYCL_COMMAND_VERSION);
        return EXIT_SUCCESS;
    }
    if (wants_help && argc == 1) {
        print_help(stdout);
        return EXIT_SUCCESS;
    }
    fail("there is no command '%s'", name);
    print_help(stderr);
    return EXIT_USAGE;
}

static int run_command_line(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    signal(SIGCHLD, SIG_DFL); /* ignoring it is inherited, and would hide how tools end */
    return end_output(run(argc - 1, argv + 1));
}

#ifdef __GLIBC__
/* LLVM is linked in, and costs nothing until its constructors run. This one comes before them, and glibc gives it the
 * arguments of main. */
__attribute__((constructor(101))) static void run_before_llvm_starts(int argc, char **argv)
{
    for (const struct command *command = commands; argc > 1 && command->name; command++)
        if (command->may_use_llvm && strcmp(argv[1], command->name) == 0)
            return;
    exit(run_command_line(argc, argv));
}
#endif

int main(int argc, char **argv)
{
    return run_command_line(argc, argv);
}
