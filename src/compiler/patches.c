/* Text has a token for each use of a parameter, SPIR-V a specialisation constant, and machine code a variable. */
#define _GNU_SOURCE
#include "compiler/patches.h"

#include "bundle/source/parameters/literals.h"
#include "bundle/source/text.h"
#include "compiler/analysis/parameters.h"
#include "os/ascii.h"

#include <spirv/unified1/spirv.h>

struct patching {
    struct parameter_list parameters;
    struct buffer code;
    struct bundle_patch *patches;
    uint32_t patch_count;
    struct pool *pool;
};

static void add_patch(struct patching *patching, uint32_t parameter, size_t offset, size_t size, bool is_text)
{
    POOL_APPEND(patching->pool, patching->patches, patching->patch_count,
                (struct bundle_patch){parameter, (uint32_t)offset, (uint32_t)size, is_text});
}

static void write_digits(struct patching *patching, uint32_t parameter, bool has_suffix)
{
    bool is_wide = scalar_is_wide(patching->parameters.items[parameter].type);
    int digits = is_wide ? 16 : 8;
    add_patch(patching, parameter, patching->code.size + strlen("0x"), (size_t)digits, true);
    anycl__buffer_printf(&patching->code, "0x%0*d%s", digits, 0, !has_suffix ? "" : is_wide ? "ul" : "u");
}

static void patch_text(struct patching *patching, const char *text, size_t size, bool is_opencl_c)
{
    for (const char *at = text, *next; at < text + size; at = next) {
        enum span_kind kind;
        next = anycl__text_span(at, text + size, &kind);
        unsigned long number = starts_with(at, PARAMETER_TOKEN) ? strtoul(at + strlen(PARAMETER_TOKEN), NULL, 10)
                                                                : patching->parameters.count;
        if (number < patching->parameters.count)
            write_digits(patching, (uint32_t)number, is_opencl_c);
        else
            anycl__buffer_append(&patching->code, at, (size_t)(next - at));
    }
}

/* Each becomes an ordinary constant, which no driver can fail to fold. Its value is the entry's number. */
static void patch_spirv(struct patching *patching)
{
    enum { HEADER_WORDS = 5, VALUE_WORD = 3 };
    uint32_t *words = (void *)patching->code.data;
    for (size_t i = HEADER_WORDS, count; i < patching->code.size / sizeof *words; i += count) {
        count = words[i] >> SpvWordCountShift;
        if ((words[i] & SpvOpCodeMask) != SpvOpSpecConstant)
            continue;
        words[i] ^= SpvOpSpecConstant ^ SpvOpConstant;
        add_patch(patching, words[i + VALUE_WORD], (i + VALUE_WORD) * sizeof *words,
                  (count - VALUE_WORD) * sizeof *words, false);
        words[i + VALUE_WORD] = 0;
    }
}

/* A cubin may hold its data twice. */
static void patch_markers(struct patching *patching)
{
    struct buffer *code = &patching->code;
    for (uint32_t i = 0; i < patching->parameters.count; i++) {
        uint64_t marker = parameter_marker(i);
        for (char *place; (place = memmem(code->data, code->size, &marker, sizeof marker));) {
            add_patch(patching, i, (size_t)(place - code->data), sizeof marker, false);
            memset(place, 0, sizeof marker);
        }
    }
}

void find_patches(struct bundle_image *image, struct parameter_list parameters, struct pool *pool)
{
    if (!parameters.count || !image->size)
        return;
    struct patching patching = {parameters, .pool = pool};
    if (image->kind == IMAGE_CPU || image->kind == IMAGE_CUBIN || image->kind == IMAGE_AMDGPU ||
        image->kind == IMAGE_SPIRV) {
        patching.code = (struct buffer){pool_copy(pool, image->data, image->size), .size = image->size};
        (image->kind == IMAGE_SPIRV ? patch_spirv : patch_markers)(&patching);
        image->data = patching.code.data;
    } else {
        patch_text(&patching, pool_copy(pool, image->data, image->size), image->size, image->kind != IMAGE_PTX);
        image->data = pool_copy(pool, buffer_contents(&patching.code), patching.code.size);
        image->size = patching.code.size;
        anycl__buffer_free(&patching.code);
    }
    image->checksum = anycl__hash(image->data, image->size);
    image->patch_count = patching.patch_count;
    image->patches = patching.patches;
}
