/* Sealing blanks three kinds of text in place: the operations', the ANYCL_FUNCs' and the library's own kernels. Each
 * operation is left with the name of its program and with what the library must know of its operands. The source
 * of other programs is left to sources.c. */
#include "cli/sealing/sealing.h"

#include "bundle/format/encoding.h"
#include "cli/expressions/catalog.h"
#include "cli/expressions/object.h"
#include "cli/expressions/signature.h"
#include "cli/sealing/sources.h"
#include "compiler/support/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct sealer {
    const struct seal_request *request;
    struct bytes file;
    struct buffer *log;
    struct pool pool;
    struct catalog catalog;
    struct anycl__descriptor *heads; /* the new one of each descriptor */
    struct bundle *bundles;
    size_t bundle_count;
    bool has_source;
    unsigned char *view; /* see seal_sources */
    struct source_search search;
};

static void hide_from_search(struct sealer *sealer, const void *start, size_t size)
{
    memset(sealer->view + ((const char *)start - (const char *)sealer->file.data), 0, size);
}

/* The runtime's own copy of the magic number is not followed by a valid envelope. */
static void find_bundles(struct sealer *sealer)
{
    for (size_t index = 0; index < sealer->request->bundle_count; index++)
        APPEND(sealer->bundles, sealer->bundle_count, sealer->request->bundles[index]);
    const unsigned char *start = sealer->file.data;
    for (const unsigned char *at = start; (at = find_bytes(sealer->file, at, (struct bytes){BUNDLE_MAGIC, MAGIC_SIZE}));
         at++) {
        size_t offset = (size_t)(at - start);
        uint64_t size = anycl__envelope_total_size((struct bytes){at, sealer->file.size - offset});
        struct bytes bytes = part_of(sealer->file, offset, size);
        struct bundle bundle;
        if (bytes.size && anycl__bundle_read(bytes.data, bytes.size, &sealer->pool, &bundle) == BUNDLE_OK &&
            anycl__bundle_is_intact(&bundle)) {
            APPEND(sealer->bundles, sealer->bundle_count, bundle);
            hide_from_search(sealer, bytes.data, bytes.size);
        }
    }
}

static bool has_image(struct sealer *sealer, const char *name)
{
    bool found = false;
    for (const struct bundle *bundle = sealer->bundles; bundle && bundle < sealer->bundles + sealer->bundle_count;
         bundle++) {
        for (uint32_t index = 0; index < bundle->program_count; index++) {
            const struct bundle_program *program = &bundle->programs[index];
            found |= program->image_count > 0 && strcmp(program->name, name) == 0;
        }
    }
    return found;
}

static bool prepare_operation(struct sealer *sealer, size_t index)
{
    const struct anycl__descriptor *site = sealer->catalog.descriptors[index];
    struct operation operation;
    if (!describe_operation(&sealer->catalog, site, &sealer->pool, &operation, sealer->log))
        return false;
    sealer->heads[index] = operation.sealed;
    for (int family = FAMILY_CPU; family <= FAMILY_GPU; family++) {
        char name[PROGRAM_NAME_SIZE];
        anycl__vec_program_name(&operation.sealed, family, name);
        if (has_image(sealer, name))
            return true;
    }
    log_site_error(site, "no bundle in the program has an image for this expression", sealer->log);
    return false;
}

/* The images were made from this command's kernels, and will be launched by the program's library. */
static bool has_foreign_template(const struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->count; index++) {
        const struct anycl__descriptor *theirs = catalog->descriptors[index];
        if (theirs->kind != ANYCL__TEMPLATE || theirs->sealed)
            continue;
        const char *name = anycl__vec_field(theirs, FIELD_FILE);
        const struct anycl__descriptor *ours = anycl__vec_template(anycl__vec_templates, name);
        ours = ours ? ours : anycl__vec_template(anycl__vec_fft_templates, name);
        if (!ours ||
            strcmp(anycl__vec_field(ours, FIELD_TEMPLATE_TEXT), anycl__vec_field(theirs, FIELD_TEMPLATE_TEXT)) != 0)
            return true;
    }
    return false;
}

/* Returns NULL, or words that follow the program's name. */
static const char *prepare(struct sealer *sealer)
{
    if (!is_linked(sealer->file))
        return "is not a linked program or shared library in ELF, PE or Mach-O form";
    const char *problem = is_truncated(sealer->file) ? "is truncated" : read_catalog(sealer->file, &sealer->catalog);
    if (problem)
        return problem;
    if (has_foreign_template(&sealer->catalog))
        return "was linked with a libanycl-vec.a of another version than this command's";
    sealer->view = (unsigned char *)pool_copy(&sealer->pool, sealer->file.data, sealer->file.size);
    find_bundles(sealer);
    sealer->heads = pool_allocate(&sealer->pool, sealer->catalog.count, sizeof *sealer->heads);
    bool complete = true;
    for (size_t index = 0; index < sealer->catalog.count; index++) {
        const struct anycl__descriptor *descriptor = sealer->catalog.descriptors[index];
        sealer->heads[index] = *descriptor;
        hide_from_search(sealer, descriptor, sizeof *descriptor + anycl__vec_text_size(descriptor));
        if (is_operation(descriptor) && !descriptor->sealed)
            complete &= prepare_operation(sealer, index);
    }
    return complete ? NULL : "is left as it was: run `anycl build` on all its object files, and link the result in";
}

static bool has_text(const struct catalog *catalog)
{
    for (size_t index = 0; index < catalog->count; index++) {
        if (!catalog->descriptors[index]->sealed)
            return true;
    }
    return false;
}

/* The file's name stays, for error messages. */
static void blank_text(const struct sealer *sealer)
{
    for (size_t index = 0; index < sealer->catalog.count; index++) {
        struct anycl__descriptor *descriptor = (struct anycl__descriptor *)sealer->catalog.descriptors[index];
        char *text = (char *)(descriptor + 1);
        size_t kept = strlen(text);
        memset(text + kept, 0, anycl__vec_text_size(descriptor) - kept);
        *descriptor = sealer->heads[index];
        descriptor->sealed = true;
    }
}

/* Symbols and debug information name the initialiser of each ANYCL_FUNC after the function. */
static void blank_function_names(struct bytes file)
{
    static const char prefix[] = "anycl__define_";
    unsigned char *at = (unsigned char *)file.data, *end = at + file.size;
    while ((at = (unsigned char *)find_bytes(file, at, (struct bytes){prefix, strlen(prefix)}))) {
        for (at += strlen(prefix); at < end && (isalnum(*at) || *at == '_' || *at >= 0x80); at++)
            *at = '_';
    }
}

static void search_for_sources(struct sealer *sealer)
{
    struct source_search *search = &sealer->search;
    *search = (struct source_search){.file = {sealer->view, sealer->file.size}, .pool = &sealer->pool};
    for (size_t index = 0; index < sealer->bundle_count; index++) {
        const struct bundle *bundle = &sealer->bundles[index];
        for (const struct bundle_program *program = bundle->programs;
             program < bundle->programs + bundle->program_count; program++) {
            APPEND(search->programs, search->program_count, program);
            for (uint32_t image = 0; image < program->image_count; image++)
                sealer->has_source |= program->images[image].kind == IMAGE_SOURCE;
        }
    }
    seal_sources(search, sealer->view, sealer->log);
}

static void write_stubs(const struct sealer *sealer)
{
    const struct source_search *search = &sealer->search;
    struct hash_index texts = {0};
    for (const struct found_source *source = search->found; source && source < search->found + search->found_count;
         source++) {
        anycl__hash_index_add(&texts, source->text, NULL);
        for (const struct span *piece = source->pieces; piece < source->pieces + source->piece_count; piece++)
            memcpy(sealer->request->data + piece->offset, sealer->view + piece->offset, piece->size);
    }
    if (texts.count)
        anycl__buffer_printf(sealer->log, "anycl: sealed the source of %u %s in %s\n", texts.count,
                             texts.count == 1 ? "program" : "programs", sealer->request->path);
    anycl__hash_index_free(&texts);
}

static void warn(const struct sealer *sealer)
{
    const char *path = sealer->request->path;
    if (sealer->catalog.count == 0 && sealer->bundle_count == 0)
        anycl__buffer_printf(sealer->log,
                             "anycl: warning: %s holds no vector expressions and no bundle; link the bundle in, or "
                             "name it with --bundle\n",
                             path);
    else if (sealer->catalog.count == 0 && sealer->search.found_count == 0)
        anycl__buffer_printf(sealer->log, "anycl: warning: %s holds no vector expressions, and no source to seal\n",
                             path);
    if (sealer->has_source)
        anycl__buffer_printf(sealer->log,
                             "anycl: warning: the bundle was built with --with-source, and keeps the text\n");
}

enum seal_outcome seal_program(const struct seal_request *request, struct buffer *log)
{
    struct sealer sealer = {.request = request, .file = {request->data, request->size}, .log = log};
    const char *problem = prepare(&sealer);
    if (!problem)
        search_for_sources(&sealer);
    bool has_work = !problem && (has_text(&sealer.catalog) || sealer.search.found_count > 0);
    if (has_work && is_signed(sealer.file))
        problem = "is signed: seal it first, and then sign it";
    enum seal_outcome outcome = problem ? SEAL_REFUSED : has_work ? SEAL_CHANGED : SEAL_UNCHANGED;
    if (problem)
        anycl__buffer_printf(log, "anycl: %s %s\n", request->path, problem);
    else
        warn(&sealer);
    if (outcome == SEAL_CHANGED) {
        blank_text(&sealer);
        blank_function_names(sealer.file);
        write_stubs(&sealer);
        renew_checksums(request->data, request->size);
    }
    free_catalog(&sealer.catalog);
    free((void *)sealer.search.programs);
    free(sealer.search.found);
    free(sealer.bundles);
    anycl__pool_free(&sealer.pool);
    return outcome;
}
