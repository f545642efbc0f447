/* The order in which a build looks for code.
 *
 * A program made from a bundle takes the variant that matches the options, then each image that suits the device, best
 * first, until one loads. One made from source tries the same with a registered bundle that has its key, and then goes
 * to the backend, which has the cache and the compilers. A private task never gets that far. */
#include "runtime/programs/translation.h"

#include "bundle/source/key.h"
#include "bundle/source/parameters/parameters.h"
#include "bundle/source/stubs.h"
#include "bundle/source/text.h"
#include "bundle/source/unicode.h"
#include "runtime/core/checker.h"
#include "runtime/core/guise.h"
#include "runtime/core/log.h"
#include "runtime/programs/assumptions.h"
#include "runtime/programs/bundles/lookup.h"
#include "runtime/programs/bundles/selection.h"
#include "runtime/programs/debugging.h"
#include "runtime/programs/parameters.h"
#include "runtime/programs/parts.h"
#include "runtime/programs/source/compiler.h"

bool anycl__task_set_options(struct task *task, const char *text, struct pool *pool)
{
    struct build_options *options = anycl__pool_allocate(pool, 1, sizeof *options);
    if (!options)
        return false;
    struct buffer problem = {0};
    enum options_use use = task->action == REQUEST_LINK ? OPTIONS_FOR_LINKING : OPTIONS_FOR_COMPILING;
    enum options_status status = anycl__options_parse(text, use, pool, options, &problem);
    task->options_text = text ? text : "";
    task->options = status == OPTIONS_OK ? options : NULL;
    task->options_problem = status == OPTIONS_OK ? "" : anycl__pool_copy_text(pool, anycl__buffer_text(&problem));
    anycl__buffer_free(&problem);
    return status != OPTIONS_OUT_OF_MEMORY && task->options_problem;
}

void anycl__translation_note(struct translation *translation, const char *format, ...)
{
    size_t start = translation->notes.size;
    va_list arguments;
    va_start(arguments, format);
    anycl__buffer_vprintf(&translation->notes, format, arguments);
    va_end(arguments);
    anycl__log("%s", anycl__buffer_text(&translation->notes) + start);
    anycl__buffer_append_text(&translation->notes, "\n");
}

/* The worst one counts. */
static void note_trouble(struct translation *translation, enum trouble trouble)
{
    translation->trouble = trouble > translation->trouble ? trouble : translation->trouble;
}

static cl_int withhold_source(struct translation *translation)
{
    const struct task *task = translation->task;
    note_trouble(translation, TROUBLE_NO_CODE);
    anycl__translation_note(translation,
                            "No bundle serves this program with the options \"%s\". Its source is private, and so is "
                            "given to no compiler.",
                            task->options->canonical);
    anycl__explain_source_miss(task->source, task->options, &translation->notes);
    anycl__log("to bundle it, record as this device: anycl devices --json >FILE, and then anycl record --as FILE");
    return CL_BUILD_PROGRAM_FAILURE;
}

cl_int anycl__translation_require_options(struct translation *translation)
{
    if (translation->task->options)
        return CL_SUCCESS;
    anycl__buffer_append_text(&translation->log, translation->task->options_problem);
    return CL_INVALID_BUILD_OPTIONS;
}

static cl_int read_reply(struct translation *translation, const struct compiler_reply *reply,
                         const struct bundle_program **variant)
{
    anycl__buffer_append_text(&translation->log, reply->log);
    if (reply->status != REPLY_OK)
        return reply->status == REPLY_INVALID_OPTIONS ? CL_INVALID_BUILD_OPTIONS : CL_BUILD_PROGRAM_FAILURE;
    struct bundle bundle;
    enum bundle_status status =
        anycl__bundle_read(reply->bundle.data, reply->bundle.size, &translation->product.pool, &bundle);
    if (status == BUNDLE_OUT_OF_MEMORY)
        return CL_OUT_OF_HOST_MEMORY;
    if (status != BUNDLE_OK || bundle.program_count != 1 || bundle.programs[0].image_count == 0) {
        anycl__translation_note(translation, "The compiler gave nothing that this runtime can use.");
        return CL_BUILD_PROGRAM_FAILURE;
    }
    *variant = &bundle.programs[0];
    return CL_SUCCESS;
}

static void advise_on_missing_compiler(struct translation *translation)
{
    const struct task *task = translation->task;
    if (anycl__survey_bundles().image_kinds)
        note_trouble(translation, TROUBLE_NO_CODE);
    anycl__translation_note(translation, "Put AnyCL's anycl command on PATH, or name it in ANYCL_COMPILER.");
    if (task->action != REQUEST_BUILD || translation->program->origin != ORIGIN_SOURCE)
        return;
    anycl__translation_note(
        translation,
        "To run without one, bundle this source with the options \"%s\" (anycl build FILE -o OUT, or "
        "anycl record -o OUT -- PROGRAM) and register the bundle.",
        task->options->canonical);
    anycl__explain_source_miss(task->source, task->options, &translation->notes);
}

cl_int anycl__translation_compile(struct translation *translation, struct compiler_request request,
                                  const struct bundle_program **variant)
{
    if (translation->task->is_private)
        return withhold_source(translation);
    request.guise = translation->profile.family == FAMILY_BUILT_IN ? anycl__guise_macros() : NULL;
    struct compiler_reply *reply = &translation->reply;
    struct buffer problem = {0};
    cl_int status = anycl__compiler_serve(request, &translation->product.pool, reply, &problem);
    if (problem.size > 0)
        anycl__translation_note(translation, "%s", problem.data);
    anycl__buffer_free(&problem);
    if (status != CL_COMPILER_NOT_AVAILABLE)
        return status == CL_SUCCESS ? read_reply(translation, reply, variant) : status;
    /* That code is for a device that reports no compiler, and programs show the log only after this one. */
    advise_on_missing_compiler(translation);
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int build_source_image(struct translation *translation, const struct bundle_program *variant,
                                 const struct bundle_image *image)
{
    const struct task *original = translation->task;
    struct task task = {.action = REQUEST_BUILD, .source = {image->data, image->size}};
    struct buffer options = {0};
    struct pool pool = {0};
    anycl__buffer_append_text(&options, variant->options);
    if (variant->flags & PROGRAM_HAS_ARGUMENT_INFO || original->options->flags & OPTION_KERNEL_ARG_INFO)
        anycl__options_append_word(&options, "-cl-kernel-arg-info");

    cl_int status = CL_OUT_OF_HOST_MEMORY;
    if (!options.failed && anycl__task_set_options(&task, anycl__buffer_text(&options), &pool)) {
        translation->task = &task;
        status = translation->program->backend->translate(translation);
        translation->task = original;
    }
    anycl__pool_free(&pool);
    anycl__buffer_free(&options);
    return status;
}

static const char *name_of(const struct bundle_program *variant)
{
    return variant->name[0] ? variant->name : "the program";
}

/* What a compiler said of an image that failed is of no interest if another works. */
static void turn_log_into_notes(struct translation *translation, size_t start)
{
    if (translation->log.size == start)
        return;
    anycl__translation_note(translation, "%s", translation->log.data + start);
    translation->log.size = start;
    translation->log.data[start] = '\0';
}

static cl_int try_image(struct translation *translation, const struct bundle_program *variant,
                        const struct bundle_image *image)
{
    REQUIRE_MEMORY(NULL, anycl__fetch_image(&image, &translation->product.pool));
    if (!image) {
        anycl__translation_note(translation, "The bundle that held %s has been unregistered.", name_of(variant));
        return CL_INVALID_BINARY;
    }
    if (!anycl__image_is_intact(image)) {
        note_trouble(translation, TROUBLE_DAMAGED);
        anycl__translation_note(translation, "The %s image of %s is damaged.", image->target, name_of(variant));
        return CL_INVALID_BINARY;
    }
    size_t log_start = translation->log.size;
    TRY(anycl__bind_parameters(translation, variant, &image));
    cl_int status = image->kind == IMAGE_SOURCE
                        ? build_source_image(translation, variant, image)
                        : translation->program->backend->load_image(translation, variant, image);
    if (status == CL_SUCCESS)
        anycl__log("using the %s image of %s, the best that %s takes", image->target, name_of(variant),
                   translation->profile.name);
    else
        turn_log_into_notes(translation, log_start);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        note_trouble(translation, translation->profile.family == FAMILY_BUILT_IN ? TROUBLE_NO_CODE : TROUBLE_REFUSED);
    return status;
}

/* Whether the application's own source is a better choice than an image. */
static bool yields_to_source(const struct translation *translation, const struct bundle_program *variant,
                             const struct bundle_image *image)
{
    if (translation->program->origin != ORIGIN_SOURCE)
        return false;
    return anycl__image_ranks_as_source(&translation->profile, variant, image) && anycl__driver_compiles(translation);
}

/* Whoever reads the log of a private program cannot run the command. */
static void explain_targets(struct translation *translation, const struct bundle_program *variant)
{
    struct buffer text = {0};
    anycl__explain_targets(&translation->profile, variant, &text);
    char *mending = text.data && translation->task->is_private ? strrchr(text.data, '\n') : NULL;
    if (mending)
        *mending = '\0';
    anycl__translation_note(translation, "%s", anycl__buffer_text(&text));
    anycl__buffer_free(&text);
}

/* Only source can be checked, so under `anycl check` it comes before any code. */
static bool wants_source(const struct translation *translation)
{
    return wanted_checks() && !translation->task->is_private && anycl__compiler_is_present();
}

static bool has_source(const struct bundle_program *variant)
{
    for (uint32_t i = 0; i < variant->image_count; i++)
        if (variant->images[i].kind == IMAGE_SOURCE)
            return true;
    return false;
}

cl_int anycl__translation_load_variant(struct translation *translation, const struct bundle_program *variant)
{
    const struct bundle_image *image = anycl__next_image(&translation->profile, variant, NULL);
    cl_int status = CL_BUILD_PROGRAM_FAILURE;
    bool is_other_program = false;
    for (; image; image = anycl__next_image(&translation->profile, variant, image)) {
        if (image->kind == IMAGE_SOURCE && translation->task->is_private)
            continue;
        if (image->kind == IMAGE_CPU && has_source(variant) && wants_source(translation))
            continue;
        if (yields_to_source(translation, variant, image))
            return status;
        status = anycl__check_assumptions(translation, variant, image);
        is_other_program |= status == CL_BUILD_PROGRAM_FAILURE;
        if (status == CL_SUCCESS)
            status = try_image(translation, variant, image);
        if (status != CL_BUILD_PROGRAM_FAILURE)
            return status;
    }
    note_trouble(translation, TROUBLE_NO_CODE);
    if (!is_other_program)
        explain_targets(translation, variant);
    return status;
}

static void explain_variants(struct translation *translation, const struct bundle *variants)
{
    const struct build_options *options = translation->task->options;
    const char *wanted = *options->canonical || !options->named_version ? options->canonical : "-cl-std=CL1.2";
    anycl__translation_note(translation, "Program '%s' has no variant for the options \"%s\". The bundle has it with:",
                            variants->programs[0].name, wanted);
    for (uint32_t i = 0; i < variants->program_count; i++)
        anycl__translation_note(translation, "    \"%s\"", variants->programs[i].options);
    note_trouble(translation, TROUBLE_NO_CODE);
    if (translation->task->is_private)
        return;
    anycl__translation_note(translation, "Pass one of those, or add this one: anycl build FILE -o OUT --variant \"%s\"",
                            wanted);
    anycl__translation_note(translation, "Options outside --variant join every variant.");
}

static cl_int refuse_rivals(struct translation *translation, const char *name)
{
    anycl__translation_note(translation,
                            "Two bundles that are linked into this program have different programs named '%s'.", name);
    anycl__translation_note(translation, "Rename one (anycl build --name NAME FILE), or choose one: give its bytes to "
                                         "anycl_register_bundle, or name it in ANYCL_BUNDLES.");
    return CL_BUILD_PROGRAM_FAILURE;
}

static cl_int build_named(struct translation *translation, const struct bundle *holders, size_t count)
{
    const struct bundle_program *chosen = NULL;
    for (const struct bundle *holder = holders; holder < holders + count; holder++) {
        const struct bundle_program *variant;
        REQUIRE_MEMORY(NULL,
                       anycl__choose_variant(holder, holder->programs->name, translation->task->options, &variant));
        if (chosen && variant && !anycl__compute_alike(chosen, variant))
            return refuse_rivals(translation, variant->name);
        chosen = chosen ? chosen : variant;
    }
    if (chosen)
        return anycl__translation_load_variant(translation, chosen);
    for (size_t i = 0; i < count; i++)
        explain_variants(translation, &holders[i]);
    return CL_BUILD_PROGRAM_FAILURE;
}

static bool knows_language(const struct translation *translation)
{
    uint32_t named = translation->task->options->named_version;
    return named <= NEWEST_LANGUAGE_VERSION || named / 100 * 100 + named % 100 / 10 <= translation->profile.version;
}

static cl_int build_from_bundle(struct translation *translation)
{
    const struct bundle *given = &translation->device->given_binary;
    TRY(anycl__translation_require_options(translation));
    if (!knows_language(translation)) {
        anycl__translation_note(translation, "The option -cl-std names a later version than %s reports.",
                                translation->profile.name);
        return CL_INVALID_BUILD_OPTIONS;
    }
    /* What CL_PROGRAM_BINARIES gave has no name, and the standard lets any options build it. */
    if (given->program_count == 1 && !given->programs[0].name[0])
        return anycl__translation_load_variant(translation, &given->programs[0]);
    if (given->program_count > 0)
        return build_named(translation, given, 1);
    return build_named(translation, translation->program->named.holders, translation->program->named.holder_count);
}

void anycl__translation_explain_match(struct translation *translation, const struct source_match *match)
{
    if (match->rival_names[0])
        anycl__translation_note(
            translation,
            "Programs '%s' and '%s' in the registered bundles both have this source, with different "
            "versions of a header that is now absent.\nTo choose, put the header back, build each with a "
            "-D of its own, or name a bundle that has just one in ANYCL_BUNDLES.",
            match->rival_names[0], match->rival_names[1]);
    else if (match->outdated_name && !match->variant)
        anycl__translation_note(
            translation,
            "Program '%s' in a registered bundle has this source, but a header has changed or cannot be "
            "read, or one that __has_include asks for has come or gone.",
            match->outdated_name);
}

/* Why a compiler would serve better than the variant, in words that follow its name, or NULL. */
static const char *shortcoming(const struct build_options *wanted, const struct build_options *built,
                               const struct bundle_program *variant)
{
    if (wanted->flags & OPTION_KERNEL_ARG_INFO && !(variant->flags & PROGRAM_HAS_ARGUMENT_INFO))
        return "was bundled without -cl-kernel-arg-info";
    if (variant->flags & PROGRAM_HAS_UNLISTED_FILES)
        return "depends on files that only a compiler can find";
    if (anycl__guise_macros())
        return "was not bundled for the CPU with the macros of --as";
    if (anycl__language_version(wanted->language) >= 200 && anycl__language_version(built->language) < 200 &&
        !(wanted->flags & OPTION_UNIFORM_WORK_GROUP_SIZE))
        return "was bundled as OpenCL C 1, whose groups all have one size";
    return NULL;
}

/* Looks for the source as it would have been bundled with `built` and those parameters. */
static cl_int build_by_key(struct translation *translation, struct hash text, const struct build_options *built,
                           struct parameter_list parameters)
{
    const struct task *task = translation->task;
    struct source_search search = {anycl__key_with_parameters(anycl__key_of_text(text, built->canonical), parameters),
                                   task->source, task->options, false};
    struct source_match match;
    REQUIRE_MEMORY(NULL, anycl__find_by_key(&search, &translation->product.pool, &match));
    anycl__translation_explain_match(translation, &match);
    if (!match.variant)
        return CL_BUILD_PROGRAM_FAILURE;
    const char *reason = shortcoming(task->options, built, match.variant);
    if (translation->profile.family == FAMILY_BUILT_IN && anycl__debug_flags(task->options) &&
        !(match.variant->flags & PROGRAM_HAS_DEBUG_INFO))
        reason = "was bundled without --debug";
    if (reason && !task->is_private && (anycl__driver_compiles(translation) || anycl__compiler_is_present())) {
        anycl__translation_note(translation, "Program '%s' %s.", match.variant->name, reason);
        return CL_BUILD_PROGRAM_FAILURE;
    }
    return anycl__translation_load_variant(translation, match.variant);
}

/* Programs pass on the version that their device reports, so one that was bundled in an earlier version serves too. */
static cl_int build_by_text(struct translation *translation, struct bytes source, const struct build_options *wanted,
                            struct parameter_list parameters, bool *stub_misfits)
{
    static const enum language languages[] = {LANGUAGE_CL_3_0, LANGUAGE_CL_2_0, LANGUAGE_CL_1_2, LANGUAGE_CL_1_1,
                                              LANGUAGE_CL_1_0};
    struct hash text;
    enum stub_finding stub = anycl__read_stubs(source, &text);
    *stub_misfits &= stub == STUB_MISFITS;
    if (stub == STUB_MISFITS)
        return CL_BUILD_PROGRAM_FAILURE;
    if (stub == STUB_ABSENT)
        text = anycl__text_hash(source.data, source.size);
    cl_int status = build_by_key(translation, text, wanted, parameters);
    if (!wanted->named_version || language_is_cpp(wanted->language))
        return status;
    for (size_t i = 0; i < sizeof languages / sizeof *languages && status == CL_BUILD_PROGRAM_FAILURE; i++) {
        bool may_serve = wanted->named_version >= 200 || anycl__language_version(languages[i]) < wanted->named_version;
        if (!may_serve || languages[i] == wanted->language)
            continue;
        struct build_options built = anycl__options_in_language(wanted, languages[i], &translation->product.pool);
        REQUIRE_MEMORY(NULL, !translation->product.pool.failed);
        status = build_by_key(translation, text, &built, parameters);
    }
    return status;
}

static cl_int build_with_parameters(struct translation *translation, struct parameter_list parameters,
                                    bool *stub_misfits)
{
    struct pool pool = {0};
    struct separated_text text;
    struct build_options options = anycl__separate_options(translation->task->options, parameters, &pool);
    cl_int status = anycl__separate_text(translation->task->source, parameters, &pool, &text)
                        ? build_by_text(translation, text.rest, &options, parameters, stub_misfits)
                        : CL_OUT_OF_HOST_MEMORY;
    anycl__pool_free(&pool);
    return status;
}

/* A program that was built for these very values comes before one that takes any. */
static cl_int build_from_registry(struct translation *translation)
{
    const struct task *task = translation->task;
    struct bundle holders = {0};
    bool stub_misfits = true; /* whichever lines are taken for parameters */
    cl_int status = build_by_text(translation, task->source, task->options, (struct parameter_list){0}, &stub_misfits);
    if (status == CL_BUILD_PROGRAM_FAILURE)
        REQUIRE_MEMORY(NULL, anycl__find_parameter_lists(&translation->product.pool, &holders));
    for (uint32_t i = 0; i < holders.program_count && status == CL_BUILD_PROGRAM_FAILURE; i++)
        status = build_with_parameters(translation, parameters_of(&holders.programs[i]), &stub_misfits);
    if (status == CL_BUILD_PROGRAM_FAILURE && stub_misfits) {
        note_trouble(translation, TROUBLE_NO_CODE);
        anycl__translation_note(translation,
                                "This source was sealed, but the application has changed it or added to it.");
    }
    return status;
}

/* No compiler takes such source, but a stored bundle may have been made from it. Its key tells the encoding. */
static cl_int build_without_mark(struct translation *translation)
{
    const struct task *original = translation->task;
    struct bytes given = {translation->program->source.data, translation->program->source.size};
    cl_int status = CL_BUILD_PROGRAM_FAILURE;
    for (size_t i = 0; i < WIDE_ENCODING_COUNT && status == CL_BUILD_PROGRAM_FAILURE; i++) {
        struct buffer text = {0};
        struct task task = *original;
        anycl__text_decode_as(&anycl__wide_encodings[i], given, &text);
        task.source = (struct bytes){anycl__buffer_text(&text), text.size};
        translation->task = &task;
        status = text.failed ? CL_OUT_OF_HOST_MEMORY : build_from_registry(translation);
        translation->task = original;
        anycl__buffer_free(&text);
    }
    return status;
}

/* For all but a build that a bundle has served. */
static cl_int serve_privately(struct translation *translation)
{
    TRY(anycl__translation_require_options(translation));
    cl_int status =
        translation->task->action == REQUEST_BUILD ? CL_BUILD_PROGRAM_FAILURE : anycl__serve_part(translation);
    return status == CL_BUILD_PROGRAM_FAILURE && translation->notes.size == 0 ? withhold_source(translation) : status;
}

static cl_int build_from_source(struct translation *translation)
{
    bool skips_bundles =
        wants_source(translation) && anycl__read_stubs(translation->task->source, &(struct hash){0}) == STUB_ABSENT;
    if (translation->task->action == REQUEST_BUILD && translation->task->options && knows_language(translation) &&
        !skips_bundles) {
        const struct buffer *given = &translation->program->source;
        cl_int status = anycl__text_lacks_mark(given->data, given->size) ? build_without_mark(translation)
                                                                         : build_from_registry(translation);
        if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BINARY)
            return status;
    }
    if (translation->task->is_private)
        return serve_privately(translation);
    translation->trouble = TROUBLE_NONE;
    return translation->program->backend->translate(translation);
}

void anycl__translation_run(struct translation *translation)
{
    translation->result = anycl__profile_device(translation->device->id, &translation->profile);
    if (translation->result == CL_SUCCESS)
        translation->result = translation->program->origin == ORIGIN_BUNDLE ? build_from_bundle(translation)
                                                                            : build_from_source(translation);
    if (translation->result == PARAMETER_FAILURE)
        translation->result = CL_BUILD_PROGRAM_FAILURE;
}
