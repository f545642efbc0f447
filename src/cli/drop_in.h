/* Starting an unchanged OpenCL program on AnyCL's drop-in loader. */
#ifndef ANYCL_CLI_DROP_IN_H
#define ANYCL_CLI_DROP_IN_H

#include <stdbool.h>

/* Sets this process's environment so that its children reach AnyCL however they load OpenCL. Reports a failure. */
bool use_drop_in_loader(void);

/* Replaces this process with the program. If it cannot, it says why and returns the status that a shell would. */
int execute_program(char **arguments);

/* Ends the command if memory runs out. NULL removes the variable. */
void set_variable(const char *name, const char *value);

/* Joins two lists that colons separate. Either may be NULL. */
void set_list(const char *name, const char *first, const char *second);

/* Runs the program as a child, and returns the status that a shell would give. */
int run_to_end(char **arguments);

/* Whether this process has been told to end since it first ran a program. */
bool was_interrupted(void);

#endif
