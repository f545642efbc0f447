/* anycl devices. The work is left to a program of its own, in devices/, because this one has LLVM and libstdc++ loaded,
 * beside which some drivers fail that an ordinary program can use. */
#define _POSIX_C_SOURCE 200809L
#include "cli/command.h"
#include "compiler/support/tool.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LISTING_PROGRAM "lib/anycl/anycl-devices"

int devices_command(int argc, char **argv)
{
    (void)argc;
    char *path = find_installed_file(LISTING_PROGRAM, NULL);
    if (!path)
        return fail("the installation lacks " LISTING_PROGRAM);
    argv[0] = path;
    execv(path, argv);
    int status = fail("cannot run %s: %s", path, strerror(errno));
    free(path);
    return status;
}
