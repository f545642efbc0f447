/* The report is made after the run, so that it costs the program nothing, and only for the kernels that matter. */
#define _GNU_SOURCE
#include "cli/profile/profile.h"

#include "compiler/build.h"
#include "compiler/support/memory.h"
#include "os/environment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A kernel's part of a report is a line that names it, and the indented lines after that. */
static bool print_part(const struct buffer *report, const char *kernel)
{
    char *heading = format_text("\nkernel %s: ", kernel);
    const char *start = strstr(buffer_contents(report), heading), *end = start ? strchr(start + 1, '\n') : NULL;
    while (end && end[1] == ' ')
        end = strchr(end + 1, '\n');
    if (end)
        fprintf(stderr, "  %.*s\n", (int)(end - start - strlen(heading)), start + strlen(heading));
    free(heading);
    return end != NULL;
}

/* Headers are found from the folder that the program was in. */
static bool print_report(const struct profiled_program *program, const char *kernel)
{
    struct build_input input = {.options = program->options, .text = {program->source, strlen(program->source)}};
    struct build_settings settings = {.targets = program->target,
                                      .plan = anycl__variable("ANYCL_PLAN"),
                                      .request_flags = REQUEST_TAKES_OUTLINE,
                                      .report = true};
    struct build_result outline = {0}, code = {0};
    if (chdir(program->folder) == 0 && build_outline(&input, NULL, 0, &settings, &outline) && outline.module.size) {
        settings.request_flags = REQUEST_FIRST_BUILDS;
        settings.kernel = kernel;
        generate_code(outline.module, program->options, &settings, &code);
    }
    bool is_printed = print_part(outline.module.size ? &code.report : &outline.report, kernel);
    build_result_free(&code);
    build_result_free(&outline);
    return is_printed;
}

void print_advice(const struct span *launch, const char *label)
{
    uint64_t lanes = launch->record->amount;
    if (!launch->record->program || !launch->record->global[0])
        return;
    if (lanes == 0)
        fprintf(stderr, "\nKernel %s started as a scalar draft, and gets this code once it is hot\n", label);
    else if (lanes == 1)
        fprintf(stderr, "\nKernel %s runs one work-item at a time\n", label);
    else
        fprintf(stderr, "\nKernel %s runs %llu work-items at a time\n", label, (unsigned long long)lanes);
    if (!launch->program || !launch->program->source)
        fputs("  it was not built from source in one step; `anycl build --report` says what is slow in it\n", stderr);
    else if (!print_report(launch->program, launch->name))
        fputs("  there is no report: its code is the scalar reference, or its headers are gone\n", stderr);
}
