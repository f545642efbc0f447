/* Leaves programs and warnings in the folder of a recording. */
#include "runtime/programs/recording.h"

#include "bundle/source/parameters/fingerprint.h"
#include "os/environment.h"
#include "os/path.h"
#include "runtime/core/guise.h"
#include "runtime/core/log.h"
#include "runtime/programs/bundles/selection.h"
#include "runtime/programs/source/compiler.h"
#include "runtime/programs/source/headers.h"
#include "runtime/programs/translation.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define LOST_PROGRAM "a program could not be recorded"

bool anycl__is_recording(void)
{
    return anycl__trusted_variable(RECORDING_FOLDER_VARIABLE) != NULL;
}

static char *recorded_path(const char *variable, struct hash identity, const char *suffix)
{
    char digits[HASH_TEXT_SIZE], name[HASH_TEXT_SIZE + sizeof RECORDED_WARNING_SUFFIX];
    anycl__hash_format(identity, digits);
    snprintf(name, sizeof name, "%s%s", digits, suffix);
    return anycl__path_join(anycl__trusted_variable(variable), name);
}

static bool write_in(const char *variable, struct hash identity, const char *suffix, struct bytes contents)
{
    char *path = recorded_path(variable, identity, suffix);
    bool is_written = path && anycl__file_write(path, contents.data, contents.size);
    free(path);
    return is_written;
}

/* The spare folder is on the disk of the output. It is not for a process that has outlived its recording. */
static bool leave_file(struct hash identity, const char *suffix, struct bytes contents)
{
    if (write_in(RECORDING_FOLDER_VARIABLE, identity, suffix, contents))
        return true;
    const char *spare = errno != ENOENT ? anycl__trusted_variable(RECORDING_SPARE_VARIABLE) : NULL;
    return spare && anycl__folder_make(spare) && write_in(RECORDING_SPARE_VARIABLE, identity, suffix, contents);
}

static void remove_file(char *path)
{
    if (path)
        anycl__file_remove(path);
    free(path);
}

/* The user has asked for a recording, so a message that cannot wait for the command is printed at once. */
static void leave_message(const char *suffix, const char *text)
{
    if (leave_file(anycl__hash(text, strlen(text)), suffix, (struct bytes){text, strlen(text)}))
        return;
    fprintf(stderr, "anycl: %s\n", text);
    if (strcmp(suffix, RECORDED_ERROR_SUFFIX) == 0)
        remove_file(anycl__path_join(anycl__trusted_variable(RECORDING_FOLDER_VARIABLE), RECORDING_WHOLE_MARK));
}

void anycl__record_warning(const char *text)
{
    if (anycl__is_recording())
        leave_message(RECORDED_WARNING_SUFFIX, text);
}

void anycl__record_loss(const char *reason)
{
    if (anycl__is_recording())
        leave_message(RECORDED_ERROR_SUFFIX, reason);
}

static void leave_log(const char *suffix, const char *heading, const char *log)
{
    struct buffer text = {0};
    anycl__buffer_printf(&text, "%s:\n%s", heading, log);
    leave_message(suffix, text.failed ? heading : text.data);
    anycl__buffer_free(&text);
}

static void leave_program(struct hash identity, struct bytes bundle)
{
    if (!leave_file(identity, RECORDED_PROGRAM_SUFFIX, bundle))
        leave_log(RECORDED_ERROR_SUFFIX, LOST_PROGRAM, strerror(errno));
}

/* It only serves a suggestion, so nothing is lost without it. */
static void leave_fingerprint(const struct task *task, struct hash identity)
{
    struct buffer file = {0}, fingerprint = {0};
    if (task->options)
        anycl__take_fingerprint(task->source, task->options, &fingerprint, &file);
    anycl__buffer_append(&file, "", 1);
    anycl__buffer_append(&file, fingerprint.data, fingerprint.size);
    if (fingerprint.size && !fingerprint.failed && !file.failed)
        write_in(RECORDING_FOLDER_VARIABLE, identity, RECORDED_NUMBERS_SUFFIX, (struct bytes){file.data, file.size});
    anycl__buffer_free(&file);
    anycl__buffer_free(&fingerprint);
}

static bool record_for_targets(const struct task *task, const char *targets, struct hash identity, bool is_last_try)
{
    struct compiler_request request = {.action = REQUEST_BUILD,
                                       .targets = targets,
                                       .options = task->options_text,
                                       .source = task->source,
                                       .guise = anycl__guise_macros(),
                                       .parameters = anycl__variable(RECORDING_PARAMETERS_VARIABLE)};
    request.flags |= request.guise ? REQUEST_GUISE_FOR_GPUS : 0;
    struct compiler_reply reply;
    struct pool pool = {0};
    struct buffer problem = {0};
    bool has_reply = anycl__compiler_serve(request, &pool, &reply, &problem) == CL_SUCCESS;
    bool is_built = has_reply && reply.status == REPLY_OK;
    const char *log = has_reply ? reply.log : problem.size > 0 ? problem.data : strerror(ENOMEM);
    if (is_built)
        leave_program(identity, reply.bundle);
    if (!is_built && is_last_try)
        leave_log(RECORDED_ERROR_SUFFIX, LOST_PROGRAM, log);
    else if (!is_built)
        leave_log(RECORDED_WARNING_SUFFIX, "a program is tried for its device alone, because of this", log);
    else if (strstr(log, "has no image for"))
        leave_log(RECORDED_WARNING_SUFFIX, "a program was recorded for only some targets", log);
    else if (strstr(log, "warning: the parameter"))
        leave_log(RECORDED_WARNING_SUFFIX, "a program was recorded with warnings", log);
    anycl__buffer_free(&problem);
    anycl__pool_free(&pool);
    return is_built;
}

static struct hash identify(const struct task *task)
{
    struct hash identity = anycl__hash(task->source.data, task->source.size);
    identity = anycl__hash_extend_text(identity, task->options_text);
    identity = anycl__hash_extend_text(identity, anycl__guise_macros());
    identity = anycl__hash_extend_text(identity, anycl__variable(RECORDING_TARGETS_VARIABLE));
    struct pool pool = {0};
    struct header_survey survey;
    if (task->options && anycl__headers_survey(task->source, task->options, &pool, &survey))
        for (uint32_t i = 0; i < survey.file_count; i++)
            identity = anycl__hash_extend(identity, &survey.files[i].content, sizeof(struct hash));
    anycl__pool_free(&pool);
    return identity;
}

static bool is_in(const char *variable, struct hash identity, const char *suffix)
{
    struct os_file_status status;
    char *path = recorded_path(variable, identity, suffix);
    bool exists = path && anycl__file_status(path, &status);
    free(path);
    return exists;
}

static bool was_left(struct hash identity, const char *suffix)
{
    return is_in(RECORDING_FOLDER_VARIABLE, identity, suffix) || is_in(RECORDING_SPARE_VARIABLE, identity, suffix);
}

void anycl__record_binary(struct bytes binary)
{
    if (anycl__is_recording())
        leave_file(anycl__hash(binary.data, binary.size), RECORDED_BINARY_SUFFIX, (struct bytes){"", 0});
}

/* A program with a name comes from `anycl build`, and is shipped as it is. */
static bool is_named_bundle(struct bytes binary)
{
    struct pool pool = {0};
    struct bundle bundle;
    bool is_named = anycl__bundle_read(binary.data, binary.size, &pool, &bundle) == BUNDLE_OK && bundle.program_count &&
                    bundle.programs->name[0];
    anycl__pool_free(&pool);
    return is_named;
}

void anycl__record_use_of_binary(struct bytes binary)
{
    if (!anycl__is_recording() || is_named_bundle(binary))
        return;
    if (was_left(anycl__hash(binary.data, binary.size), RECORDED_BINARY_SUFFIX))
        anycl__record_warning("a program was made from a binary of this run, whose source is what was recorded");
    else
        anycl__record_loss("a program was made from a binary that this run did not build, and so was not recorded; "
                           "if the application keeps a cache of binaries, clear that and record again");
}

void anycl__record_build(const struct translation *translation)
{
    if (!anycl__is_recording())
        return;
    struct hash identity = identify(translation->task);
    if (was_left(identity, RECORDED_PROGRAM_SUFFIX))
        return;
    /* Source that was generated for one device, with its assembly language perhaps, may build for no other. */
    const char *targets = anycl__variable(RECORDING_TARGETS_VARIABLE);
    const char *own_target = targets ? NULL : anycl__target_for_device(&translation->profile);
    anycl__log("recording the program");
    leave_fingerprint(translation->task, identity);
    write_in(RECORDING_FOLDER_VARIABLE, identity, RECORDED_PENDING_SUFFIX, (struct bytes){"", 0});
    if (!record_for_targets(translation->task, targets, identity, !own_target) && own_target)
        record_for_targets(translation->task, own_target, identity, true);
    remove_file(recorded_path(RECORDING_FOLDER_VARIABLE, identity, RECORDED_PENDING_SUFFIX));
}

static void write_recorded_program(const struct bundle_program *program)
{
    struct buffer bytes = {0};
    if (anycl__bundle_write(&(struct bundle){1, program}, &bytes) == BUNDLE_OK)
        leave_program(anycl__hash(bytes.data, bytes.size), (struct bytes){bytes.data, bytes.size});
    else
        leave_log(RECORDED_ERROR_SUFFIX, LOST_PROGRAM, strerror(ENOMEM));
    anycl__buffer_free(&bytes);
}

/* Gives the program its images for those targets, if the compiler can link for them all. */
static bool link_for_targets(struct compiler_request request, const char *targets, struct pool *pool,
                             struct bundle_program *program)
{
    struct compiler_reply reply;
    struct bundle bundle;
    struct buffer problem = {0};
    request.targets = targets;
    request.flags &= ~(uint32_t)REQUEST_DEBUG;
    bool is_linked = anycl__compiler_serve(request, pool, &reply, &problem) == CL_SUCCESS && reply.status == REPLY_OK &&
                     anycl__bundle_read(reply.bundle.data, reply.bundle.size, pool, &bundle) == BUNDLE_OK &&
                     bundle.program_count == 1;
    anycl__buffer_free(&problem);
    if (is_linked) {
        program->images = bundle.programs[0].images;
        program->image_count = bundle.programs[0].image_count;
    }
    return is_linked;
}

void anycl__record_part(struct compiler_request request, const struct bundle_program *result)
{
    if (!anycl__is_recording())
        return;
    const char *targets = anycl__variable(RECORDING_TARGETS_VARIABLE);
    const struct bundle_image *image = &result->images[0];
    struct bundle_image token = {
        .kind = image->kind, .target = image->target, .abi = image->abi, .data = "", .checksum = anycl__hash("", 0)};
    struct bundle_program program = *result;
    program.flags &= ~(uint32_t)PROGRAM_HAS_DEBUG_INFO;
    struct pool pool = {0};
    if (image->kind != IMAGE_CPU) {
        program.images = &token;
    } else if (anycl__guise_macros()) {
        if (!targets || !strstr(targets, "ptx") || !link_for_targets(request, "ptx", &pool, &program)) {
            anycl__record_loss("a program that is linked from parts can be recorded only as nvidia or cpu");
            anycl__pool_free(&pool);
            return;
        }
    } else if (!targets || !link_for_targets(request, targets, &pool, &program)) {
        bool is_linked = link_for_targets(request, "x86-64,aarch64", &pool, &program);
        anycl__record_warning(is_linked ? "a program that is linked from parts is recorded for CPUs alone; a GPU's "
                                          "driver will compile its source"
                                        : "a program that is linked from parts could be recorded for this CPU alone");
    }
    write_recorded_program(&program);
    anycl__pool_free(&pool);
}
