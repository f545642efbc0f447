/* anycl seal: removes the text of kernels from a linked program. */
#include "cli/bundles/files.h"
#include "cli/command.h"
#include "cli/sealing/sealing.h"
#include "compiler/support/memory.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: anycl seal EXECUTABLE [--bundle FILE]...\n"
    "\n"
    "Removes the text of kernels from a linked program or shared library, in place: its vector expressions, and\n"
    "each string that is the source of a bundled program. It must hold the bundle, as the .c that 'anycl build' or\n"
    "'anycl record' wrote. Source that remains is reported. Seal a program before you sign it.\n"
    "\n"
    "  --bundle FILE  a bundle that the program registers at run time instead\n";

static int seal_file(struct seal_request *request, struct pool *pool)
{
    struct bytes file;
    if (!read_input_file(request->path, SIZE_MAX / 2, pool, &file))
        return EXIT_FAILURE;
    request->data = (unsigned char *)file.data;
    request->size = file.size;
    struct buffer log = {0};
    enum seal_outcome outcome = seal_program(request, &log);
    bool is_unwritten = outcome == SEAL_CHANGED && !write_output_file(request->path, file.data, file.size);
    if (!is_unwritten) /* the log would say that it is sealed */
        fputs(buffer_contents(&log), stderr);
    anycl__buffer_free(&log);
    return is_unwritten || outcome == SEAL_REFUSED ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int run(int argc, char **argv, struct pool *pool)
{
    struct bundle *bundles = pool_allocate(pool, (size_t)argc, sizeof *bundles);
    struct seal_request request = {.bundles = bundles};
    for (int index = 1; index < argc; index++) {
        const char *value;
        if (is_help_option(argv[index])) {
            fputs(help, stdout);
            return EXIT_SUCCESS;
        }
        if (take_option(argc, argv, &index, "--bundle", &value)) {
            if (!read_bundle_file(value, pool, &bundles[request.bundle_count++]))
                return EXIT_FAILURE;
        } else if (argv[index][0] == '-') {
            return usage_error("seal", "unknown option %s", argv[index]);
        } else if (request.path) {
            return usage_error("seal", "name one executable");
        } else {
            request.path = argv[index];
        }
    }
    return request.path ? seal_file(&request, pool) : usage_error("seal", "name the executable to seal");
}

int seal_command(int argc, char **argv)
{
    struct pool pool = {0};
    int status = run(argc, argv, &pool);
    anycl__pool_free(&pool);
    return status;
}
