/* A sampler says what a coordinate outside an image means. Without one that is a fault, though the built-in functions
 * already make no access there. To the search for races, an image is an object with a byte for each pixel. */
#include "compiler/cpu/check/checks.h"
#include "os/ascii.h"

#include <stddef.h>
#include <string.h>

#define IMAGE_TYPE "ocl_image" /* as in ocl_image2d_array_wo */

enum { IMAGE, COORDINATES, COLOUR };

struct pixel {
    LLVMValueRef is_outside, number;
    LLVMValueRef place; /* see SITE_IS_IN_IMAGE */
};

static LLVMValueRef build_coordinate(struct backend *backend, LLVMValueRef call, unsigned axis)
{
    LLVMValueRef coordinate = LLVMGetOperand(call, COORDINATES);
    if (has_kind(LLVMTypeOf(coordinate), LLVMVectorTypeKind))
        coordinate = LLVMBuildExtractElement(backend->builder, coordinate, constant_of(backend->i32, axis), "");
    return LLVMBuildZExt(backend->builder, coordinate, backend->i64, "");
}

static LLVMValueRef build_extent(struct backend *backend, LLVMValueRef call, unsigned axis)
{
    int64_t offset = (int64_t)(offsetof(struct abi_image, width) + axis * sizeof(uint32_t));
    LLVMValueRef extent = build_constant_offset(backend, LLVMGetOperand(call, IMAGE), offset);
    extent = LLVMBuildLoad2(backend->builder, backend->i32, extent, "");
    set_mark(backend, extent, "invariant.load", NULL);
    return LLVMBuildZExt(backend->builder, extent, backend->i64, "");
}

static struct pixel find_pixel(struct backend *backend, LLVMValueRef call, unsigned dimensions)
{
    LLVMBuilderRef builder = backend->builder;
    struct pixel pixel = {constant_of(backend->i1, 0), constant_of(backend->i64, 0), constant_of(backend->i64, 0)};
    for (unsigned axis = dimensions; axis-- > 0;) {
        LLVMValueRef coordinate = build_coordinate(backend, call, axis), extent = build_extent(backend, call, axis);
        pixel.is_outside =
            LLVMBuildOr(builder, pixel.is_outside, LLVMBuildICmp(builder, LLVMIntUGE, coordinate, extent, ""), "");
        pixel.number = LLVMBuildAdd(builder, LLVMBuildMul(builder, pixel.number, extent, ""), coordinate, "");
        pixel.place =
            LLVMBuildOr(builder, LLVMBuildShl(builder, pixel.place, constant_of(backend->i64, 32), ""), coordinate, "");
    }
    return pixel;
}

static void watch_pixel(struct instrumenter *instrumenter, LLVMValueRef call, struct pixel pixel, uint32_t kind,
                        LLVMValueRef argument)
{
    struct backend *backend = instrumenter->backend;
    argument_use(instrumenter, argument)->kinds |= kind;
    LLVMValueRef tag = origin_of(instrumenter, argument, call).tag;
    LLVMValueRef site = site_at(instrumenter, call, (struct check_site){.kind = kind, .size = 1});
    LLVMValueRef value = constant_of(backend->i32, 0);
    build_before(backend, call);
    LLVMValueRef is_inside = LLVMBuildNot(backend->builder, pixel.is_outside, "");
    build_if(backend, call, LLVMBuildAnd(backend->builder, is_inside, build_has_flag(backend, tag, TAG_IS_WATCHED), ""),
             OFTEN);
    value = kind & SITE_WRITES ? build_hash(backend, value, LLVMGetOperand(call, COLOUR)) : value;
    build_hook(backend, HOOK_ACCESS, (LLVMValueRef[]){site, tag, pixel.number, value});
}

/* The layer of an array is always clamped. An image that has been through memory is no longer known by its tag. */
void check_image_call(struct instrumenter *instrumenter, LLVMValueRef call, const char *name)
{
    struct backend *backend = instrumenter->backend;
    const char *type = strstr(name, IMAGE_TYPE);
    bool writes = starts_with(name, "write_image");
    if (!type || (!writes && !(starts_with(name, "read_image") && data_operand_count(call) == COLOUR)))
        return;
    uint32_t kind = writes ? SITE_WRITES : SITE_READS;
    LLVMValueRef site = site_at(instrumenter, call, (struct check_site){.kind = kind | SITE_IS_IN_IMAGE});
    build_before(backend, call);
    struct pixel pixel = find_pixel(backend, call, type[strlen(IMAGE_TYPE)] - '0');
    build_if(backend, call, pixel.is_outside, RARELY);
    LLVMValueRef address = LLVMBuildPtrToInt(backend->builder, LLVMGetOperand(call, IMAGE), backend->i64, "");
    build_hook(backend, HOOK_FAULT, (LLVMValueRef[]){site, constant_of(backend->i32, 0), pixel.place, address});

    struct roots roots = roots_of(instrumenter, LLVMGetOperand(call, IMAGE));
    if (is_checking(instrumenter, REQUEST_CHECK_RACES) && roots.count == 1 && LLVMIsAArgument(roots.list[0]) &&
        !strstr(type, "_array") && !strstr(type, "_ro"))
        watch_pixel(instrumenter, call, pixel, kind, roots.list[0]);
}
