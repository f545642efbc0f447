/* Finds and runs the programs that the compiler relies on, and finds its data files. A relocatable package carries
 * its own copy of LLVM's tree in lib/anycl/llvm; without one, the LLVM that the build found is used. */
#ifndef ANYCL_COMPILER_SUPPORT_TOOL_H
#define ANYCL_COMPILER_SUPPORT_TOOL_H

#include "compiler/support/resources.h"
#include "compiler/support/temporary_file.h"

/* The file `relative` to the folder above this executable's, such as "lib/anycl/builtins.bc". Failing that,
 * `fallback`, which may be NULL. Returns NULL if neither exists. The caller frees the path. */
char *find_installed_file(const char *relative, const char *fallback);

/* The copy of a program that the package carries. Failing that, the "clang" or "ld.lld" that the build found, any
 * other program from PATH, or NULL. The caller frees the path. */
char *find_tool(const char *name);

/* Runs the tool named by arguments[0]; the list ends with NULL. It reads `input` and its standard output is appended
 * to `output`; either may be NULL. Both are seekable, so "-" or "/dev/stdin" serves as a file name, but /dev may be
 * missing: prefer "-" and temporary files. Its messages go to `log`. Returns whether it succeeded. */
bool run_tool(const char *const *arguments, const struct buffer *input, struct buffer *output, struct buffer *log);

/* run_tool in two halves, so that other work can go on meanwhile. Every successful start needs a finish. */
struct tool_run {
    const char *name;
    pid_t process;
    struct temporary_file input, output, messages;
    struct resources resources;
};

bool start_tool(struct tool_run *run, const char *const *arguments, const struct buffer *input, struct buffer *log);
void limit_tool(struct tool_run *run, struct resources resources);
bool finish_tool(struct tool_run *run, struct buffer *output, struct buffer *log);

/* Starts one of LLVM's tools, which loads its libraries and then waits for its arguments. The first start_tool of this
 * process for that tool takes it over if it can. Its jobs cannot. The process gets the limits of a job. */
void start_tool_early(const char *name);
bool has_early_tool(void);
void end_early_tool(void); /* unless it has been taken over */

/* Links one object file with ld.lld, given `options` (which end with NULL), and appends the result to `output`. */
bool link_object(const void *object, size_t size, const char *const *options, struct buffer *output,
                 struct buffer *log);

/* From now on each tool's command line is printed on the standard error. */
void show_tools(void);

#endif
