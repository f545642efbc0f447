/* Findings in the form of a compiler's messages, which editors know how to follow. */
#include "cli/checking/findings.h"

#include <stdio.h>

static void print_place(const cJSON *part)
{
    if (text_in(part, "file"))
        fprintf(stderr, "%s:%.0f: ", text_in(part, "file"), number_in(part, "line"));
    else if (text_in(part, "address"))
        fprintf(stderr, "%s+%s: ", text_in(part, "module"), text_in(part, "address"));
    else
        fputs("anycl: ", stderr);
}

static void print_source(const cJSON *part)
{
    if (text_in(part, "source"))
        fprintf(stderr, "%6.0f | %s\n", number_in(part, "line"), text_in(part, "source"));
}

static void print_ids(const char *before, const cJSON *part, const char *key, int dimensions)
{
    const cJSON *ids = cJSON_GetObjectItemCaseSensitive(part, key);
    for (int d = 0; ids && d < dimensions; d++)
        fprintf(stderr, "%s%s%.0f%s", d ? ", " : before, !d && dimensions > 1 ? "(" : "",
                cJSON_GetNumberValue(cJSON_GetArrayItem(ids, d)), d && d + 1 == dimensions ? ")" : "");
}

static void print_work_item(const cJSON *part, int dimensions)
{
    print_ids(", work-item ", part, "global_id", dimensions);
    print_ids(", local id ", part, "local_id", dimensions);
    print_ids(", group ", part, "group_id", dimensions);
}

static void print_finding(const cJSON *finding)
{
    int dimensions = (int)number_in(finding, "dimensions");
    print_place(finding);
    fprintf(stderr, "%s: %s [%s", text_in(finding, "severity"), text_in(finding, "message"), text_in(finding, "kind"));
    fprintf(stderr, number_in(finding, "count") > 1 ? ", %.0f times]\n" : "]\n", number_in(finding, "count"));
    print_source(finding);
    if (text_in(finding, "kernel")) {
        fprintf(stderr, "    in kernel %s", text_in(finding, "kernel"));
        print_work_item(finding, dimensions);
        fputs("\n", stderr);
    }
    const cJSON *other = cJSON_GetObjectItemCaseSensitive(finding, "other");
    if (!other)
        return;
    print_place(other);
    fprintf(stderr, "note: the other %s", text_in(other, "access"));
    print_work_item(other, dimensions);
    fputs("\n", stderr);
    print_source(other);
}

static const char *plural(unsigned count)
{
    return count == 1 ? "" : "s";
}

void print_findings(const struct findings *findings)
{
    for (const cJSON *finding = findings->list->child; finding; finding = finding->next)
        print_finding(finding);
    if (findings->saw_opencl)
        fprintf(stderr, "anycl: %u kernel%s checked: %u error%s, %u warning%s\n", findings->kernel_count,
                plural(findings->kernel_count), findings->error_count, plural(findings->error_count),
                findings->warning_count, plural(findings->warning_count));
    else
        fputs("anycl: nothing was checked: the program made no OpenCL call, is fully static, or has an older runtime\n",
              stderr);
}
