/* Sparse matrices in compressed rows. The structure is checked once, on the host, so the kernels can trust it. */
#include "vec/call.h"

#include "vec/generator/type.h"

#include <stdlib.h>

enum { CPU_ENTRIES_PER_ITEM = 8192, GPU_MOST_LANES = 32, Y = 0, MATRIX = 1, X = 2 };

/* A negative number comes out as a huge one, which fails every check. */
static unsigned long long integer_at(struct anycl__integers integers, size_t index)
{
    return anycl__vec_load(integers.type, (const char *)integers.array + index * anycl__vec_type(integers.type)->size)
        .integer;
}

static bool check_array(const struct place *place, struct anycl__integers integers, size_t count, const char *name)
{
    if (integers.type >= ANYCL__TYPE_f32)
        return anycl__vec_fail(place, "the %s must be integers", name);
    return integers.array || count == 0 || anycl__vec_fail(place, "the %s are NULL", name);
}

static bool check_rows(const struct place *place, const anycl_csr *matrix, struct anycl__integers offsets)
{
    if ((cl_ulong)(matrix->rows | matrix->columns | matrix->values.count) > UINT32_MAX)
        return anycl__vec_fail(place, "a matrix has at most %lu rows, columns and entries", (unsigned long)UINT32_MAX);
    if (!check_array(place, offsets, matrix->rows + 1, "row offsets"))
        return false;
    if (integer_at(offsets, 0) != 0)
        return anycl__vec_fail(place, "the first row offset is %lld, and must be 0", (long long)integer_at(offsets, 0));
    for (size_t row = 0; row < matrix->rows; row++) {
        if ((long long)integer_at(offsets, row + 1) < (long long)integer_at(offsets, row))
            return anycl__vec_fail(place, "row %zu ends before it starts", row);
    }
    if (integer_at(offsets, matrix->rows) != matrix->values.count)
        return anycl__vec_fail(place, "the row offsets give %llu entries, but there are %zu values",
                               integer_at(offsets, matrix->rows), matrix->values.count);
    return true;
}

static bool check_columns(const struct place *place, const anycl_csr *matrix, struct anycl__integers indices)
{
    if (!check_array(place, indices, matrix->values.count, "column indices"))
        return false;
    for (size_t entry = 0; entry < matrix->values.count; entry++) {
        if (integer_at(indices, entry) >= matrix->columns)
            return anycl__vec_fail(place, "entry %zu is in column %lld, but the matrix has %zu columns", entry,
                                   (long long)integer_at(indices, entry), matrix->columns);
    }
    return true;
}

static cl_mem upload(const struct place *place, struct anycl__integers integers, size_t count)
{
    cl_uint *narrowed = anycl__vec_allocate(place, count, sizeof *narrowed);
    if (!narrowed)
        return NULL;
    for (size_t index = 0; index < count; index++)
        narrowed[index] = (cl_uint)integer_at(integers, index);
    cl_mem memory = anycl__vec_create_buffer(place, count, sizeof *narrowed, narrowed);
    free(narrowed);
    return memory;
}

static void destroy_matrix(struct handle *handle)
{
    anycl_csr *matrix = (anycl_csr *)handle;
    if (matrix->row_offsets)
        clReleaseMemObject(matrix->row_offsets);
    if (matrix->column_indices)
        clReleaseMemObject(matrix->column_indices);
    anycl__vec_release_storage(matrix->values.storage);
    free(matrix);
}

anycl_csr *anycl__new_csr(size_t rows, size_t columns, struct anycl__integers row_offsets,
                          struct anycl__integers column_indices, const struct anycl__vector *values, const char *file,
                          int line)
{
    struct place place = {values ? values->handle.ctx : NULL, file, line};
    anycl_csr *matrix = is_working(place.ctx) ? anycl__vec_allocate(&place, 1, sizeof *matrix) : NULL;
    if (!matrix)
        return NULL;
    *matrix = (anycl_csr){.values = values->view, .type = values->type, .rows = rows, .columns = columns};
    matrix->values.storage->users++;
    anycl__vec_adopt(place.ctx, &matrix->handle, destroy_matrix);
    if (check_rows(&place, matrix, row_offsets) && check_columns(&place, matrix, column_indices)) {
        matrix->row_offsets = upload(&place, row_offsets, rows + 1);
        matrix->column_indices = upload(&place, column_indices, matrix->values.count);
    }
    if (is_working(place.ctx))
        return matrix;
    anycl_free_csr(matrix);
    return NULL;
}

void anycl_free_csr(anycl_csr *matrix)
{
    if (matrix)
        anycl__vec_release(&matrix->handle);
}

static bool check_product(const struct call *call, const anycl_csr *matrix)
{
    size_t y_count = view_of(call, Y)->count, x_count = view_of(call, X)->count;
    if (matrix->type != (call->site->types[Y] & ANYCL__ELEMENT))
        return anycl__vec_fail(&call->place, "the matrix has %s values, but the vectors have %s ones",
                               anycl__vec_type(matrix->type)->name, anycl__vec_type(call->site->types[Y])->name);
    if (y_count != matrix->rows || x_count != matrix->columns)
        return anycl__vec_fail(&call->place,
                               "unequal lengths: the matrix is %zu by %zu, but %s has %zu elements and "
                               "%s has %zu",
                               matrix->rows, matrix->columns, anycl__vec_name(call, Y).text, y_count,
                               anycl__vec_name(call, X).text, x_count);
    return anycl__vec_require_apart(call, Y, X) && anycl__vec_require_apart(call, Y, MATRIX);
}

/* What a kernel takes as `share`, and the launch that goes with it. */
struct sharing {
    size_t share, groups, group_size;
};

static struct sharing share_rows(const struct call *call, const anycl_csr *matrix)
{
    size_t row_length = matrix->values.count / matrix->rows, group_size = call->program->group_size;
    if (call->place.ctx->family == FAMILY_CPU) {
        size_t rows = divide_up(CPU_ENTRIES_PER_ITEM, row_length + 1);
        return (struct sharing){rows, divide_up(matrix->rows, rows), 1};
    }
    size_t share = 0, lanes = 1;
    for (; 4 * lanes <= row_length && lanes < GPU_MOST_LANES && lanes < group_size; lanes *= 2)
        share++;
    return (struct sharing){share, divide_up(matrix->rows, group_size / lanes), group_size};
}

void anycl__vec_multiply(const struct call *call)
{
    const anycl_csr *matrix = call->operands[MATRIX].handle;
    if (!check_product(call, matrix) || matrix->rows == 0)
        return;
    struct sharing sharing = share_rows(call, matrix);
    struct launch launch = anycl__vec_begin(call, "anycl_multiply");
    anycl__vec_pass_long(&launch, sharing.share);
    anycl__vec_pass_long(&launch, matrix->rows);
    anycl__vec_pass_buffer(&launch, matrix->row_offsets);
    anycl__vec_pass_buffer(&launch, matrix->column_indices);
    anycl__vec_pass_view(&launch, &matrix->values);
    anycl__vec_pass_view(&launch, view_of(call, X));
    anycl__vec_pass_view(&launch, view_of(call, Y));
    anycl__vec_launch(&launch, sharing.groups, sharing.group_size);
}
