/* Making vectors, and moving their elements to and from the host. */
#include "vec/vector.h"

#include "vec/generator/type.h"

#include <stdio.h>
#include <stdlib.h>

enum { LARGEST_FILL = 128 << 20 };

void anycl__vec_release_storage(struct storage *storage)
{
    if (--storage->users > 0)
        return;
    clReleaseMemObject(storage->memory);
    free(storage);
}

static uintptr_t place_of(const struct view *view, size_t index)
{
    return view->storage->origin + (view->offset + index) * view->element_size;
}

bool anycl__vec_overlap(const struct view *a, const struct view *b)
{
    return a->storage->root == b->storage->root && a->count && b->count && place_of(a, 0) < place_of(b, b->count) &&
           place_of(b, 0) < place_of(a, a->count);
}

bool anycl__vec_is_mapped(const anycl_ctx *ctx, const struct view *view)
{
    for (const struct anycl__vector *mapped = ctx->mapped; mapped; mapped = mapped->next_mapped) {
        if (mapped->view.storage->memory == view->storage->memory || anycl__vec_overlap(&mapped->view, view))
            return true;
    }
    return false;
}

bool anycl__vec_coincide(const struct view *a, const struct view *b)
{
    return a->storage->memory == b->storage->memory && a->offset == b->offset && a->element_size == b->element_size;
}

static cl_int end_mapping(struct anycl__vector *vector)
{
    void *mapped = vector->mapped;
    vector->mapped = NULL;
    struct anycl__vector **link = &vector->handle.ctx->mapped;
    while (*link != vector)
        link = &(*link)->next_mapped;
    *link = vector->next_mapped;
    if (vector->view.count == 0)
        return CL_SUCCESS;
    return clEnqueueUnmapMemObject(vector->handle.ctx->queue, vector->view.storage->memory, mapped, 0, NULL, NULL);
}

static void destroy_vector(struct handle *handle)
{
    struct anycl__vector *vector = (struct anycl__vector *)handle;
    if (vector->mapped)
        end_mapping(vector);
    anycl__vec_release_storage(vector->view.storage);
    free(vector);
}

static struct anycl__vector *create_vector(const struct place *place, int type, struct view view)
{
    struct anycl__vector *vector = anycl__vec_allocate(place, 1, sizeof *vector);
    if (!vector)
        return NULL;
    vector->view = view;
    vector->type = type;
    vector->shape = (struct shape){1, 1, view.count};
    view.storage->users++;
    anycl__vec_adopt(place->ctx, &vector->handle, destroy_vector);
    return vector;
}

/* Takes over one reference to `memory`, also when it fails. */
static struct anycl__vector *create_owner(const struct place *place, int type, cl_mem memory, size_t count)
{
    struct storage *storage = anycl__vec_allocate(place, 1, sizeof *storage);
    if (!storage) {
        clReleaseMemObject(memory);
        return NULL;
    }
    *storage = (struct storage){.memory = memory, .users = 1, .root = memory};
    struct anycl__vector *vector =
        create_vector(place, type, (struct view){storage, 0, count, anycl__vec_type(type)->size});
    anycl__vec_release_storage(storage);
    return vector;
}

static bool can_create(const struct place *place, int type)
{
    if (!is_working(place->ctx))
        return false;
    if (has_double_parts(type) && !place->ctx->has_doubles)
        return anycl__vec_fail(place, "a vector of doubles needs double precision, which %s lacks",
                               place->ctx->device_name);
    return true;
}

/* NVIDIA's driver hangs on a fill of 2 GiB, and misplaces one that starts beyond 4 GiB. So one piece is filled, and
 * the others are copies of it. */
cl_int anycl__vec_clear(cl_command_queue queue, cl_mem memory, size_t element_size, size_t size)
{
    static const cl_ulong zero[2] = {0};
    size_t first = size < LARGEST_FILL ? size : LARGEST_FILL;
    cl_int status = size ? clEnqueueFillBuffer(queue, memory, zero, element_size, 0, first, 0, NULL, NULL) : CL_SUCCESS;
    for (size_t done = first; done < size && status == CL_SUCCESS; done += first)
        status = clEnqueueCopyBuffer(queue, memory, memory, 0, done, size - done < first ? size - done : first, 0, NULL,
                                     NULL);
    return status;
}

/* The filling also makes a driver that allocates on first use run out of memory here, and not at some later line. */
void *anycl__new(anycl_ctx *ctx, int type, size_t count, const char *file, int line)
{
    struct place place = {ctx, file, line};
    size_t size = anycl__vec_type(type)->size;
    cl_mem memory = can_create(&place, type) ? anycl__vec_create_buffer(&place, count, size, NULL) : NULL;
    if (!memory)
        return NULL;
    if (anycl__vec_check(&place, anycl__vec_clear(ctx->queue, memory, size, count * size), "allocate a vector"))
        return create_owner(&place, type, memory, count);
    clReleaseMemObject(memory);
    return NULL;
}

size_t anycl__vec_count_elements(struct shape shape)
{
    size_t count;
    return __builtin_mul_overflow(shape.layers, shape.rows, &count) ||
                   __builtin_mul_overflow(count, shape.columns, &count)
               ? SIZE_MAX
               : count;
}

void *anycl__new_grid(anycl_ctx *ctx, int type, size_t layers, size_t rows, size_t columns, const char *file, int line)
{
    struct anycl__vector *vector =
        anycl__new(ctx, type, anycl__vec_count_elements((struct shape){layers, rows, columns}), file, line);
    anycl__reshape(vector, layers, rows, columns, file, line);
    return vector;
}

void anycl__reshape(const struct anycl__vector *vector, size_t layers, size_t rows, size_t columns, const char *file,
                    int line)
{
    if (!vector || !is_working(vector->handle.ctx))
        return;
    struct shape shape = {layers, rows, columns};
    if (anycl__vec_count_elements(shape) != vector->view.count) {
        anycl__vec_fail(&(struct place){vector->handle.ctx, file, line}, "a vector of %zu elements cannot be %s",
                        vector->view.count, anycl__vec_shape_name(shape).text);
        return;
    }
    ((struct anycl__vector *)vector)->shape = shape;
    ((struct anycl__vector *)vector)->has_shape = true;
}

struct shape_name anycl__vec_shape_name(struct shape shape)
{
    struct shape_name name;
    int length = shape.layers == 1 ? 0 : snprintf(name.text, sizeof name.text, "%zu by ", shape.layers);
    snprintf(name.text + length, sizeof name.text - (size_t)length, "%zu by %zu", shape.rows, shape.columns);
    return name;
}

size_t anycl__side(const struct anycl__vector *vector, int axis)
{
    if (!vector)
        return 0;
    return axis == 0 ? vector->shape.layers : axis == 1 ? vector->shape.rows : vector->shape.columns;
}

static bool can_wrap(const struct place *place, cl_mem buffer, size_t count, size_t element_size)
{
    size_t size;
    cl_context context;
    if (clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL) != CL_SUCCESS ||
        clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof context, &context, NULL) != CL_SUCCESS ||
        context != place->ctx->context)
        return anycl__vec_fail(place, "the buffer does not belong to this context");
    if (count > size / element_size)
        return anycl__vec_fail(place, "the buffer has room for %zu elements, not %zu", size / element_size, count);
    return anycl__vec_check(place, clRetainMemObject(buffer), "retain the buffer");
}

/* The host's pointer is NULL unless the buffer, or the one that it is part of, uses it. */
static void find_root(struct storage *storage)
{
    void *host = NULL;
    cl_mem parent = NULL;
    size_t offset = 0;
    clGetMemObjectInfo(storage->memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof parent, &parent, NULL);
    clGetMemObjectInfo(storage->memory, CL_MEM_OFFSET, sizeof offset, &offset, NULL);
    cl_mem whole = parent ? parent : storage->memory;
    clGetMemObjectInfo(whole, CL_MEM_HOST_PTR, sizeof host, (void *)&host, NULL);
    storage->root = host ? NULL : whole;
    storage->origin = (uintptr_t)host + offset;
}

void *anycl__wrap(anycl_ctx *ctx, int type, cl_mem buffer, size_t count, const char *file, int line)
{
    struct place place = {ctx, file, line};
    if (!can_create(&place, type) || !can_wrap(&place, buffer, count, anycl__vec_type(type)->size))
        return NULL;
    struct anycl__vector *vector = create_owner(&place, type, buffer, count);
    if (vector)
        find_root(vector->view.storage);
    return vector;
}

void *anycl__slice(const struct anycl__vector *vector, size_t first, size_t count, const char *file, int line)
{
    if (!vector || !is_working(vector->handle.ctx))
        return NULL;
    struct place place = {vector->handle.ctx, file, line};
    struct view view = vector->view;
    if (first > view.count || count > view.count - first) {
        anycl__vec_fail(&place, "a slice of %zu elements from %zu on does not fit in a vector of %zu", count, first,
                        view.count);
        return NULL;
    }
    view.offset += first;
    view.count = count;
    return create_vector(&place, vector->type, view);
}

void anycl__free(const struct anycl__vector *vector)
{
    if (vector)
        anycl__vec_release((struct handle *)&vector->handle);
}

size_t anycl__count(const struct anycl__vector *vector)
{
    return vector ? vector->view.count : 0;
}

cl_mem anycl__mem(const struct anycl__vector *vector)
{
    return vector ? vector->view.storage->memory : NULL;
}

size_t anycl__offset(const struct anycl__vector *vector)
{
    return vector ? vector->view.offset : 0;
}

/* A copy between a vector and the host, in one direction. */
struct transfer {
    const size_t *index; /* NULL for all elements */
    void *to_host;
    const void *from_host;
};

static bool can_transfer(const struct place *place, const struct view *view, const struct transfer *transfer)
{
    if (anycl__vec_is_mapped(place->ctx, view))
        return anycl__vec_fail(place, "the vector's storage is mapped: call anycl_unmap first");
    if (transfer->index && *transfer->index >= view->count)
        return anycl__vec_fail(place, "there is no element %zu in a vector of %zu", *transfer->index, view->count);
    if (view->count && !transfer->to_host && !transfer->from_host)
        return anycl__vec_fail(place, "the array is NULL");
    return view->count > 0;
}

static void run_transfer(const struct anycl__vector *vector, struct transfer transfer, const char *file, int line)
{
    if (!vector || !is_working(vector->handle.ctx))
        return;
    struct place place = {vector->handle.ctx, file, line};
    const struct view *view = &vector->view;
    if (!can_transfer(&place, view, &transfer))
        return;
    size_t start = (view->offset + (transfer.index ? *transfer.index : 0)) * view->element_size;
    size_t size = (transfer.index ? 1 : view->count) * view->element_size;
    cl_command_queue queue = place.ctx->queue;
    cl_mem memory = view->storage->memory;
    cl_int status = transfer.to_host
                        ? clEnqueueReadBuffer(queue, memory, CL_TRUE, start, size, transfer.to_host, 0, NULL, NULL)
                        : clEnqueueWriteBuffer(queue, memory, CL_TRUE, start, size, transfer.from_host, 0, NULL, NULL);
    anycl__vec_check(&place, status, transfer.to_host ? "read the vector" : "write the vector");
}

void anycl__read(const struct anycl__vector *vector, void *array, const char *file, int line)
{
    run_transfer(vector, (struct transfer){.to_host = array}, file, line);
}

void anycl__write(const struct anycl__vector *vector, const void *array, const char *file, int line)
{
    run_transfer(vector, (struct transfer){.from_host = array}, file, line);
}

void anycl__get(const struct anycl__vector *vector, size_t index, void *value, const char *file, int line)
{
    run_transfer(vector, (struct transfer){.index = &index, .to_host = value}, file, line);
}

void anycl__set(const struct anycl__vector *vector, size_t index, const void *value, const char *file, int line)
{
    run_transfer(vector, (struct transfer){.index = &index, .from_host = value}, file, line);
}

static void *begin_mapping(const struct place *place, const struct view *view)
{
    static max_align_t no_elements;
    if (anycl__vec_is_mapped(place->ctx, view)) {
        anycl__vec_fail(place, "the vector's storage is already mapped");
        return NULL;
    }
    if (view->count == 0)
        return &no_elements;
    cl_int status;
    void *mapped =
        clEnqueueMapBuffer(place->ctx->queue, view->storage->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                           view->offset * view->element_size, view->count * view->element_size, 0, NULL, NULL, &status);
    return anycl__vec_check(place, status, "map the vector") ? mapped : NULL;
}

void *anycl__map(const struct anycl__vector *vector, const char *file, int line)
{
    if (!vector || !is_working(vector->handle.ctx))
        return NULL;
    void *mapped = begin_mapping(&(struct place){vector->handle.ctx, file, line}, &vector->view);
    if (mapped) {
        struct anycl__vector *changed = (struct anycl__vector *)vector;
        changed->mapped = mapped;
        changed->next_mapped = vector->handle.ctx->mapped;
        vector->handle.ctx->mapped = changed;
    }
    return mapped;
}

/* It works after a failure too, so that what was written to the mapping is not lost. */
void anycl__unmap(const struct anycl__vector *vector, const char *file, int line)
{
    if (!vector)
        return;
    struct place place = {vector->handle.ctx, file, line};
    if (vector->mapped)
        anycl__vec_check(&place, end_mapping((struct anycl__vector *)vector), "unmap the vector");
    else
        anycl__vec_fail(&place, "the vector is not mapped");
}
