/* Merges the records of all threads and processes, and finds the source lines of the program's own calls. */
#include "cli/checking/findings.h"

#include "bundle/source/unicode.h"
#include "cli/bundles/files.h"
#include "compiler/support/memory.h"
#include "os/path.h"
#include "os/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const warnings[] = {"lock-step", "group-size", "local-memory", "constant-memory"};

/* A thread's count may arrive before another's description. */
static void merge_record(cJSON *places, cJSON *record)
{
    const char *place = text_in(record, "place");
    cJSON *known = place ? cJSON_GetObjectItemCaseSensitive(places, place) : NULL;
    double count = number_in(known, "count") + number_in(record, "count");
    if (place && (!known || (!text_in(known, "kind") && text_in(record, "kind")))) {
        cJSON_DeleteItemFromObjectCaseSensitive(places, place);
        cJSON_AddItemToObject(places, place, known = record);
    } else {
        cJSON_Delete(record);
    }
    if (known)
        cJSON_SetNumberValue(cJSON_GetObjectItemCaseSensitive(known, "count"), count);
}

static void read_records(cJSON *places, const char *text)
{
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        struct buffer line = {0};
        anycl__text_repair(text, (size_t)(end - text), &line);
        merge_record(places, cJSON_Parse(buffer_contents(&line)));
        anycl__buffer_free(&line);
    }
}

/* If binutils are installed, and the program has debug information. */
static void add_caller_line(cJSON *finding)
{
    char *tool = text_in(finding, "address") ? anycl__path_find_program("addr2line") : NULL;
    if (!tool)
        return;
    const char *arguments[] = {tool, "-e", text_in(finding, "module"), text_in(finding, "address"), NULL};
    struct os_process_result result;
    bool has_answer = anycl__process_run(&(struct os_command){.arguments = arguments}, &result) && result.output.data;
    char *colon = has_answer ? strrchr(result.output.data, ':') : NULL;
    long line = colon ? strtol(colon + 1, NULL, 10) : 0;
    if (line > 0) {
        struct buffer file = {0};
        anycl__text_repair(result.output.data, (size_t)(colon - result.output.data), &file);
        cJSON_AddStringToObject(finding, "file", buffer_contents(&file));
        cJSON_AddNumberToObject(finding, "line", (double)line);
        anycl__buffer_free(&file);
    }
    anycl__process_result_free(&result);
    free(tool);
}

static bool is_warning(const char *kind)
{
    for (size_t i = 0; i < COUNT_OF(warnings); i++)
        if (strcmp(kind, warnings[i]) == 0)
            return true;
    return false;
}

/* Warnings are not counted, and a leak may have been taken back. */
static void take_record(struct findings *findings, const cJSON *record)
{
    const char *kind = text_in(record, "kind") ? text_in(record, "kind") : "";
    findings->saw_opencl = true;
    findings->kernel_count += strcmp(kind, "checked") == 0;
    if (!text_in(record, "message") || (!is_warning(kind) && number_in(record, "count") <= 0))
        return;
    cJSON *finding = cJSON_Duplicate(record, true);
    cJSON_DeleteItemFromObjectCaseSensitive(finding, "place");
    if (is_warning(kind))
        cJSON_DeleteItemFromObjectCaseSensitive(finding, "count");
    cJSON_AddStringToObject(finding, "severity", is_warning(kind) ? "warning" : "error");
    add_caller_line(finding);
    cJSON_AddItemToArray(findings->list, finding);
    ++*(is_warning(kind) ? &findings->warning_count : &findings->error_count);
}

static void *allocate_bytes(size_t size)
{
    return allocate(size, 1);
}

struct findings gather_findings(const struct watched_run *run)
{
    /* A finding that is lost must not pass for a clean run. */
    cJSON_InitHooks(&(cJSON_Hooks){allocate_bytes, free});
    struct findings findings = {.list = cJSON_CreateArray()};
    cJSON *places = cJSON_CreateObject();
    for (size_t i = 0; i < run->process_count; i++)
        read_records(places, run->processes[i].sent.data);
    for (const cJSON *record = places->child; record; record = record->next)
        take_record(&findings, record);
    cJSON_Delete(places);
    return findings;
}

void findings_free(struct findings *findings)
{
    cJSON_Delete(findings->list);
}

bool write_findings(const struct findings *findings, int program_status, const char *path)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "errors", findings->error_count);
    cJSON_AddNumberToObject(root, "warnings", findings->warning_count);
    cJSON_AddNumberToObject(root, "checked_kernels", findings->kernel_count);
    cJSON_AddNumberToObject(root, "program_status", program_status);
    cJSON_AddItemReferenceToObject(root, "findings", findings->list);
    char *json = cJSON_Print(root), *text = format_text("%s\n", json);
    bool is_written = strcmp(path, "-") == 0 ? fputs(text, stdout) >= 0 : write_output_file(path, text, strlen(text));
    free(text);
    free(json);
    cJSON_Delete(root);
    return is_written;
}
