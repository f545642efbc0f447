/* The subcommands, and what they share. */
#ifndef ANYCL_CLI_COMMAND_H
#define ANYCL_CLI_COMMAND_H

#include "bundle/containers/buffer.h"

/* EXIT_FAILURE is for work that failed, and this for a command line that makes no sense. */
enum { EXIT_USAGE = 2 };

/* Each returns the exit status. argv[0] is the subcommand's name. Each answers -h and --help itself. */
#define COMMAND(name, ...) int name##_command(int argc, char **argv);
#include "cli/commands.def"
#undef COMMAND

/* Prints "anycl: MESSAGE" on the standard error and returns EXIT_FAILURE. */
int fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The same with a pointer to the subcommand's help. Returns EXIT_USAGE. */
int usage_error(const char *command, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Returns `status`, unless the standard output could not be written. */
int end_output(int status);

bool is_help_option(const char *word);

/* Whether argv[*index] is the option `name` with a value: "NAME VALUE", "--name=VALUE" or "-nVALUE". If so it sets
 * *value and leaves *index on the last word used. A missing value is a usage error that ends the process. */
bool take_option(int argc, char **argv, int *index, const char *name, const char **value);

/* For a subcommand that runs a program, and has one option, with these spellings: a list that ends with NULL. Returns
 * the program's arguments. Help and usage errors end the process. */
char **find_program(int argc, char **argv, const char *help, const char *const *names, const char **value);

#endif
