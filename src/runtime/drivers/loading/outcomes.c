/* An outcome's file is "CHECKSUM LIFETIME\nSUMMARY", and its age is the file's. The checksum also covers the sizes
 * and times of the driver's files, so a changed driver and a damaged outcome both read as no outcome. */
#include "runtime/drivers/loading/outcomes.h"

#include "bundle/containers/buffer.h"
#include "bundle/containers/hash.h"
#include "os/clock.h"
#include "os/cpu.h"
#include "os/environment.h"
#include "os/path.h"
#include "runtime/core/cache_folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Change this with the form of the summary. */
#define OUTCOME_FORMAT "outcome 1"

/* These change what a driver offers or how long it may take, so each setting has its own outcome. */
static const char *const relevant_variables[] = {
    "ANYCL_PROBE",  "CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "HIP_VISIBLE_DEVICES", "OCL_ICD_FILENAMES",
    "POCL_DEVICES", "ROCR_VISIBLE_DEVICES", "RUSTICL_ENABLE",     "ZE_AFFINITY_MASK",
};

static char *outcome_path(struct outcome_subject subject)
{
    char host[256], name[sizeof CACHE_OF_DRIVERS "/" + HASH_TEXT_SIZE] = CACHE_OF_DRIVERS "/";
    anycl__host_name(host, sizeof host);
    struct hash key = anycl__hash_extend_text(anycl__hash(OUTCOME_FORMAT, strlen(OUTCOME_FORMAT)), host);
    key = anycl__hash_extend_text(key, subject.files->count ? subject.files->names[0] : subject.name);
    for (size_t i = 0; i < sizeof relevant_variables / sizeof *relevant_variables; i++)
        key = anycl__hash_extend_text(key, anycl__variable(relevant_variables[i]));
    anycl__hash_format(key, name + strlen(name));

    char *folder = anycl__cache_folder(), *path = anycl__path_join(folder, name);
    free(folder);
    return path;
}

static void write_checksum(struct outcome_subject subject, const char *body, char checksum[HASH_TEXT_SIZE])
{
    struct hash hash = anycl__hash(body, strlen(body));
    for (size_t i = 0; i < subject.files->count; i++) {
        struct os_file_status status = {0};
        anycl__file_status(subject.files->names[i], &status);
        uint64_t stamp[] = {status.size, status.modified};
        hash = anycl__hash_extend(hash, stamp, sizeof stamp);
    }
    anycl__hash_format(hash, checksum);
}

/* A file from the future, after the clock was set back, must expire too. */
static bool is_fresh(const char *path, unsigned long lifetime)
{
    struct os_file_status status;
    if (lifetime == OUTCOME_FOR_EVER)
        return true;
    if (!anycl__file_status(path, &status))
        return false;
    uint64_t now = anycl__clock_calendar();
    uint64_t distance = now > status.modified ? now - status.modified : status.modified - now;
    return distance / NANOSECONDS_PER_SECOND < lifetime;
}

static bool read_outcome(struct outcome_subject subject, const char *path, const char *text, char *outcome,
                         size_t capacity)
{
    char checksum[HASH_TEXT_SIZE], *rest;
    const char *body = text + HASH_TEXT_SIZE;
    write_checksum(subject, body, checksum);
    unsigned long lifetime = strtoul(body, &rest, 10);
    if (memcmp(text, checksum, HASH_TEXT_SIZE - 1) != 0 || *rest != '\n' || !is_fresh(path, lifetime))
        return false;
    snprintf(outcome, capacity, "%s", rest + 1);
    return true;
}

bool anycl__recall_outcome(struct outcome_subject subject, char *outcome, size_t capacity)
{
    size_t size = 0;
    char *path = outcome_path(subject);
    char *text = path ? anycl__file_read(path, 2 * sizeof(struct os_report), &size) : NULL;
    bool recalled = text && size > HASH_TEXT_SIZE && read_outcome(subject, path, text, outcome, capacity);
    free(text);
    free(path);
    return recalled;
}

void anycl__remember_outcome(struct outcome_subject subject, const char *outcome, unsigned lifetime)
{
    struct buffer text = {0};
    anycl__buffer_printf(&text, "%*s%u\n%s", HASH_TEXT_SIZE, "", lifetime, outcome);
    char *path = outcome_path(subject), *folder = anycl__path_folder(path);
    if (!text.failed && folder && anycl__folder_make(folder)) {
        write_checksum(subject, text.data + HASH_TEXT_SIZE, text.data);
        text.data[HASH_TEXT_SIZE - 1] = ' ';
        anycl__file_write(path, text.data, text.size);
    }
    free(folder);
    free(path);
    anycl__buffer_free(&text);
}
