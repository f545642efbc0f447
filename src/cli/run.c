/* `anycl run`: runs an unchanged OpenCL program on AnyCL. */
#include "cli/command.h"
#include "cli/drop_in.h"
#include "cli/guises/guise.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: anycl run [--as DEVICE] [--] PROGRAM [ARGUMENT...]\n"
    "Runs an unchanged OpenCL program, and the programs that it starts, on AnyCL. It sees the built-in\n"
    "CPU device beside those of the installed drivers. Its exit status is the program's.\n\n"
    "  --as DEVICE           shows it only the built-in device, which answers as a typical one of\n"
    "                        " GUISE_NAMES "\n"
    "  ANYCL_DEVICE=cpu      shows it the built-in device alone\n"
    "  ANYCL_BUNDLES=FILE    serves its kernels from a bundle, such as one that `anycl record` made\n"
    "  ANYCL_LOG=1           says what was chosen and why\n";

static bool pose_as(const char *name)
{
    struct pool pool = {0};
    struct guise guise;
    bool is_found = find_guise(name, &pool, &guise);
    if (is_found)
        use_guise(&guise);
    anycl__pool_free(&pool);
    return is_found;
}

int run_command(int argc, char **argv)
{
    const char *guise = NULL;
    char **program = find_program(argc, argv, help, (const char *[]){"--as", NULL}, &guise);
    if (guise && !pose_as(guise))
        return EXIT_USAGE;
    return use_drop_in_loader() ? execute_program(program) : EXIT_FAILURE;
}
