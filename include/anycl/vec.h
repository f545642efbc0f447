/* Vector expressions: array maths in C that runs as fused kernels on any OpenCL device.
 *
 *     anycl_ctx *ctx = anycl_open(argc, argv);
 *     anycl_f32 *x = anycl_new_f32(ctx, 1000), *y = anycl_new_f32(ctx, 1000);
 *     ANYCL_EVAL(x = INDEX; y = sqrt(x), x, y);
 *     ANYCL_SUM(&total, x * y, x, y);
 *     if (anycl_error(ctx)) ...
 *     anycl_close(ctx);
 *
 * A context keeps its first failure, and until that is cleared its operations do nothing. So one check at the end is
 * enough, and a NULL from a failed call may be passed to any other. One thread at a time may use a context and what
 * belongs to it. Most calls are macros, so that an error can name the caller's line; each evaluates its arguments
 * once. This header is C11 and C++11. The manual is vector-expressions.md. */
#ifndef ANYCL_VEC_H
#define ANYCL_VEC_H

#include <anycl/anycl.h>
#include <anycl/vec_detail.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Contexts ---- */

/* Opens the device that anycl_choose_device picks. argv may be NULL. If there is no such device, the context holds
 * that error. The result is NULL only when memory has run out, which anycl_error(NULL) then says. */
#define anycl_open(argc, argv) anycl__open(argc, argv, NULL, ANYCL__HERE)

/* anycl_open_filtered(argc, argv, const anycl_device_filter *filter): the same, among the devices that pass the filter.
 */
#define anycl_open_filtered(argc, argv, ...) anycl__open(argc, argv, (__VA_ARGS__), ANYCL__HERE)

/* A context on an in-order cl_command_queue of your own, which it retains. */
#define anycl_open_queue(queue) anycl__open_queue(queue, ANYCL__HERE)

/* Waits for the context's work, then frees it with its vectors and matrices. */
void anycl_close(anycl_ctx *ctx);

/* The first failure as "file:line: cause", or NULL. The text lasts until it is cleared or the context is closed. */
const char *anycl_error(const anycl_ctx *ctx);
void anycl_clear_error(anycl_ctx *ctx);

/* Operations are queued and run in order. Reading a result waits for it; this waits for all of them. */
#define anycl_finish(ctx) anycl__finish(ctx, ANYCL__HERE)

/* The OpenCL objects, which the context owns. They are NULL, and the name is "", if it could not be opened. */
cl_device_id anycl_device(const anycl_ctx *ctx);
cl_context anycl_context(const anycl_ctx *ctx);
cl_command_queue anycl_queue(const anycl_ctx *ctx);
const char *anycl_device_name(const anycl_ctx *ctx);

/* ---- Vectors ----
 * anycl_i8, anycl_u8, anycl_i16, anycl_u16, anycl_i32, anycl_u32, anycl_i64, anycl_u64, anycl_f32 and anycl_f64 are
 * opaque, and hold int8_t to uint64_t, float and double. anycl_c32 and anycl_c64 hold complex numbers, each of
 * which is two floats or two doubles on the host. */

/* A vector of `count` zeros, or NULL. */
#define anycl_new_i8(ctx, count) ANYCL__NEW(i8, ctx, count)
#define anycl_new_u8(ctx, count) ANYCL__NEW(u8, ctx, count)
#define anycl_new_i16(ctx, count) ANYCL__NEW(i16, ctx, count)
#define anycl_new_u16(ctx, count) ANYCL__NEW(u16, ctx, count)
#define anycl_new_i32(ctx, count) ANYCL__NEW(i32, ctx, count)
#define anycl_new_u32(ctx, count) ANYCL__NEW(u32, ctx, count)
#define anycl_new_i64(ctx, count) ANYCL__NEW(i64, ctx, count)
#define anycl_new_u64(ctx, count) ANYCL__NEW(u64, ctx, count)
#define anycl_new_f32(ctx, count) ANYCL__NEW(f32, ctx, count)
#define anycl_new_f64(ctx, count) ANYCL__NEW(f64, ctx, count)
#define anycl_new_c32(ctx, count) ANYCL__NEW(c32, ctx, count)
#define anycl_new_c64(ctx, count) ANYCL__NEW(c64, ctx, count)

/* A vector of zeros with a shape, which is stored row by row: anycl_new_matrix(f32, ctx, rows, columns). */
#define anycl_new_matrix(type, ctx, rows, columns) \
    ((anycl_##type *)anycl__new_grid(ctx, ANYCL__TYPE_##type, 1, rows, columns, ANYCL__HERE))
#define anycl_new_grid(type, ctx, layers, rows, columns) \
    ((anycl_##type *)anycl__new_grid(ctx, ANYCL__TYPE_##type, layers, rows, columns, ANYCL__HERE))

/* Gives a vector a shape with as many elements as it has. Nothing moves. */
#define anycl_reshape(vector, rows, columns) anycl__reshape(ANYCL__UNTYPED(vector), 1, rows, columns, ANYCL__HERE)
#define anycl_reshape_grid(vector, layers, rows, columns) \
    anycl__reshape(ANYCL__UNTYPED(vector), layers, rows, columns, ANYCL__HERE)

/* A vector without a shape counts as one row. */
#define anycl_layers(vector) anycl__side(ANYCL__UNTYPED(vector), 0)
#define anycl_rows(vector) anycl__side(ANYCL__UNTYPED(vector), 1)
#define anycl_columns(vector) anycl__side(ANYCL__UNTYPED(vector), 2)

/* A vector over the start of a cl_mem of anycl_context(ctx), which it retains: anycl_wrap(f32, ctx, buffer, count). */
#define anycl_wrap(type, ctx, buffer, count) \
    ((anycl_##type *)anycl__wrap(ctx, ANYCL__TYPE_##type, buffer, count, ANYCL__HERE))

/* A vector of `count` elements from `first` on, which shares the storage and keeps it alive. */
#define anycl_slice(vector, first, count) ANYCL__TYPED(slice, vector)(vector, first, count, ANYCL__HERE)

/* Frees a vector or a slice before its context is closed. */
#define anycl_free(vector) anycl__free(ANYCL__UNTYPED(vector))

#define anycl_count(vector) anycl__count(ANYCL__UNTYPED(vector))

/* For kernels of your own on anycl_queue(ctx): the cl_mem, and the number of the vector's first element in it. */
#define anycl_mem(vector) anycl__mem(ANYCL__UNTYPED(vector))
#define anycl_offset(vector) anycl__offset(ANYCL__UNTYPED(vector))

/* Copy the whole vector to or from an array of its element type, and return when that is done. */
#define anycl_read(vector, array) ANYCL__TYPED(read, vector)(vector, array, ANYCL__HERE)
#define anycl_write(vector, array) ANYCL__TYPED(write, vector)(vector, array, ANYCL__HERE)

/* One element. After a failure anycl_get gives 0. */
#define anycl_get(vector, index) ANYCL__TYPED(get, vector)(vector, index, ANYCL__HERE)
#define anycl_set(vector, index, value) ANYCL__TYPED(set, vector)(vector, index, value, ANYCL__HERE)

/* The elements, to read and write, or NULL after a failure. Nothing else may use that storage until anycl_unmap. */
#define anycl_map(vector) ANYCL__TYPED(map, vector)(vector, ANYCL__HERE)
#define anycl_unmap(vector) anycl__unmap(ANYCL__UNTYPED(vector), ANYCL__HERE)

/* ---- Expressions ----
 * An expression is OpenCL C, is not macro-expanded, and is followed by its 1 to 32 operands: vectors and scalars.
 * In it a vector x is its element at INDEX, which runs from 0 to COUNT - 1; both are longs. x[i] is any element, with
 * i clamped to the vector's ends. A literal without a suffix is a double, unless floats alone meet it. With matrices
 * and grids, there are also LAYER, ROW and COLUMN, their counts LAYERS, ROWS and COLUMNS, and x[row][column] and
 * x[layer][row][column]. */

/* Runs assignments, separated by ';', for every INDEX in one kernel. */
#define ANYCL_EVAL(expression, ...) ANYCL__RUN(ANYCL__EVAL, #expression, #__VA_ARGS__, __VA_ARGS__)

/* The same, where you know that no element reads or writes what another writes. That is then not checked. */
#define ANYCL_EVAL_INDEPENDENT(expression, ...) \
    ANYCL__RUN(ANYCL__WITH(ANYCL__EVAL, ANYCL__INDEPENDENT), #expression, #__VA_ARGS__, __VA_ARGS__)

/* An operand that is not a plain identifier, under a name for the expression to use. */
#define ANYCL_AS(name, value) ((void)sizeof #name, (value))

/* At file scope: a function for this file's expressions, as in ANYCL_FUNC(float, twice, (float v), return 2 * v;) */
#define ANYCL_FUNC(result, name, parameters, ...) \
    ANYCL__DEFINE(anycl__define_##name##_, #name "\0" #result "\0" #parameters "\0" #__VA_ARGS__)

/* Reductions, in the type of *result. Assignments may come before the value. NaNs are never the minimum or the
 * maximum. With no elements these give 0, the type's greatest value and its least; after a failure they give 0. */
#define ANYCL_SUM(result, expression, ...) ANYCL__REDUCE(ANYCL__SUM, result, #expression "\0" #__VA_ARGS__, __VA_ARGS__)
#define ANYCL_MIN(result, expression, ...) ANYCL__REDUCE(ANYCL__MIN, result, #expression "\0" #__VA_ARGS__, __VA_ARGS__)
#define ANYCL_MAX(result, expression, ...) ANYCL__REDUCE(ANYCL__MAX, result, #expression "\0" #__VA_ARGS__, __VA_ARGS__)

/* Set the size_t *index to the first INDEX of the extreme, or to ANYCL_NO_INDEX with no elements or after a failure. */
#define ANYCL_ARGMIN(index, expression, ...) \
    ANYCL__FIND(ANYCL__ARGMIN, 0, index, #expression "\0" #__VA_ARGS__, __VA_ARGS__)
#define ANYCL_ARGMAX(index, expression, ...) \
    ANYCL__FIND(ANYCL__ARGMAX, 0, index, #expression "\0" #__VA_ARGS__, __VA_ARGS__)
#define ANYCL_NO_INDEX SIZE_MAX

/* A reduction with an operator of your own: an expression of `a` and `b`, or the name of a function of two values. It
 * must be associative, and need not commute. `identity` is a value in C that it leaves any other unchanged with. */
#define ANYCL_REDUCE(result, combine, identity, expression, ...)         \
    ANYCL__REDUCE(ANYCL__WITH(ANYCL__FOLD, ANYCL__OWN_OPERATOR), result, \
                  #expression "\0"                                       \
                              "0," #__VA_ARGS__ "\0" #combine,           \
                  identity, __VA_ARGS__)

/* ---- Reductions into a vector ---- `output` and `keys` may be any C expressions. */

/* The operands are a matrix, row by row, and `output` has an element for each row, or for each column. That of ARGMIN
 * and ARGMAX has integers, and gets the extreme's column, or its row. */
#define ANYCL_SUM_ROWS(output, expression, ...) \
    ANYCL__ALONG(ANYCL__ROWS, ANYCL__SUM, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_MIN_ROWS(output, expression, ...) \
    ANYCL__ALONG(ANYCL__ROWS, ANYCL__MIN, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_MAX_ROWS(output, expression, ...) \
    ANYCL__ALONG(ANYCL__ROWS, ANYCL__MAX, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_ARGMIN_ROWS(output, expression, ...) \
    ANYCL__FIND_ALONG(ANYCL__ROWS, ANYCL__ARGMIN, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_ARGMAX_ROWS(output, expression, ...) \
    ANYCL__FIND_ALONG(ANYCL__ROWS, ANYCL__ARGMAX, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_REDUCE_ROWS(output, combine, identity, expression, ...)                                              \
    ANYCL__ALONG(ANYCL__ROWS, ANYCL__OWN_OPERATOR, #expression, "0," #__VA_ARGS__ "\0" #combine, output, identity, \
                 __VA_ARGS__)

#define ANYCL_SUM_COLUMNS(output, expression, ...) \
    ANYCL__ALONG(ANYCL__COLUMNS, ANYCL__SUM, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_MIN_COLUMNS(output, expression, ...) \
    ANYCL__ALONG(ANYCL__COLUMNS, ANYCL__MIN, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_MAX_COLUMNS(output, expression, ...) \
    ANYCL__ALONG(ANYCL__COLUMNS, ANYCL__MAX, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_ARGMIN_COLUMNS(output, expression, ...) \
    ANYCL__FIND_ALONG(ANYCL__COLUMNS, ANYCL__ARGMIN, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_ARGMAX_COLUMNS(output, expression, ...) \
    ANYCL__FIND_ALONG(ANYCL__COLUMNS, ANYCL__ARGMAX, #expression, #__VA_ARGS__, output, __VA_ARGS__)
#define ANYCL_REDUCE_COLUMNS(output, combine, identity, expression, ...)                                              \
    ANYCL__ALONG(ANYCL__COLUMNS, ANYCL__OWN_OPERATOR, #expression, "0," #__VA_ARGS__ "\0" #combine, output, identity, \
                 __VA_ARGS__)

/* Combine each value into output[keys], which keeps what it held. `keys` is a vector of integers. One that is out of
 * range is an error, which changes nothing. */
#define ANYCL_SUM_BY(output, keys, expression, ...) \
    ANYCL__KEYED(ANYCL__SUM, #expression, #__VA_ARGS__, output, keys, __VA_ARGS__)
#define ANYCL_MIN_BY(output, keys, expression, ...) \
    ANYCL__KEYED(ANYCL__MIN, #expression, #__VA_ARGS__, output, keys, __VA_ARGS__)
#define ANYCL_MAX_BY(output, keys, expression, ...) \
    ANYCL__KEYED(ANYCL__MAX, #expression, #__VA_ARGS__, output, keys, __VA_ARGS__)
#define ANYCL_REDUCE_BY(output, keys, combine, identity, expression, ...) \
    ANYCL__KEYED(ANYCL__OWN_OPERATOR, #expression, "0," #__VA_ARGS__ "\0" #combine, output, keys, identity, __VA_ARGS__)

/* Adds 1 to the bin that the expression gives, rounded down. */
#define ANYCL_HISTOGRAM(bins, expression, ...)                                                                        \
    ANYCL__INTO(ANYCL__HISTOGRAM, ANYCL__SUM, 0, ANYCL__IS_REAL(bins), #expression "\0" #bins "," #__VA_ARGS__, bins, \
                __VA_ARGS__)

/* Puts the values for which the condition holds at the start of `output`, in order, and their number in the size_t
 * *count. */
#define ANYCL_SELECT(count, output, condition, value, ...)                                                   \
    do {                                                                                                     \
        ANYCL__CHECK_OPERANDS(__VA_ARGS__);                                                                  \
        ANYCL__CHECK_TYPES(ANYCL__IS_WRITABLE(output));                                                      \
        ANYCL__FIND(ANYCL__SELECT, ANYCL__ELEMENT_OF(output), count,                                         \
                    #condition "; anycl_value: " #value "\0" #output "," #__VA_ARGS__, output, __VA_ARGS__); \
    } while (0)

/* ---- Algorithms ---- Their arguments may be any C expressions. */

/* Running sums, with or without each element itself. The two vectors have one type, and may be the same. */
#define ANYCL_INCLUSIVE_SCAN(output, input) ANYCL__SCAN(ANYCL__INCLUSIVE_SCAN, 0, output, input)
#define ANYCL_EXCLUSIVE_SCAN(output, input) ANYCL__SCAN(ANYCL__EXCLUSIVE_SCAN, ANYCL__EXCLUSIVE, output, input)

/* The same with an operator of your own, as in ANYCL_REDUCE. */
#define ANYCL_INCLUSIVE_SCAN_WITH(output, combine, identity, input) \
    ANYCL__SCAN_WITH(0, #combine, output, identity, input)
#define ANYCL_EXCLUSIVE_SCAN_WITH(output, combine, identity, input) \
    ANYCL__SCAN_WITH(ANYCL__EXCLUSIVE, #combine, output, identity, input)

/* Segmented scans, which start again wherever a key differs from the one before it. The keys are integers. */
#define ANYCL_INCLUSIVE_SCAN_BY_KEY(output, keys, input) ANYCL__SCAN_BY_KEY(0, output, keys, input)
#define ANYCL_EXCLUSIVE_SCAN_BY_KEY(output, keys, input) ANYCL__SCAN_BY_KEY(ANYCL__EXCLUSIVE, output, keys, input)
#define ANYCL_INCLUSIVE_SCAN_BY_KEY_WITH(output, keys, combine, identity, input) \
    ANYCL__SCAN_BY_KEY_WITH(0, #combine, output, keys, identity, input)
#define ANYCL_EXCLUSIVE_SCAN_BY_KEY_WITH(output, keys, combine, identity, input) \
    ANYCL__SCAN_BY_KEY_WITH(ANYCL__EXCLUSIVE, #combine, output, keys, identity, input)

/* Stable sorts in place, ascending, with NaNs last. The values may have any type. */
#define ANYCL_SORT(keys) \
    ANYCL__APPLY(anycl__operate, ANYCL__SORT, 0, ANYCL__IS_WRITABLE(keys) && ANYCL__IS_REAL(keys), keys)
#define ANYCL_SORT_BY_KEY(keys, values)                 \
    ANYCL__APPLY(anycl__operate, ANYCL__SORT_BY_KEY, 0, \
                 ANYCL__IS_REAL(keys) && ANYCL__IS_WRITABLE(keys) && ANYCL__IS_WRITABLE(values), keys, values)

/* A sparse matrix in compressed rows, or NULL. Row r has the entries from row_offsets[r] to row_offsets[r + 1] - 1.
 * The two arrays, of any integer types, are checked and copied. `values` is a vector, whose storage the matrix
 * shares: changing it changes the matrix. */
#define anycl_new_csr(rows, columns, row_offsets, column_indices, values)                        \
    anycl__new_csr(rows, columns, ANYCL__INTEGERS(row_offsets), ANYCL__INTEGERS(column_indices), \
                   ANYCL__UNTYPED(values), ANYCL__HERE)
void anycl_free_csr(anycl_csr *matrix);

/* y = matrix times x, all of one real type. */
#define ANYCL_SPMV(y, matrix, x)                                                                       \
    ANYCL__APPLY(anycl__operate, ANYCL__SPMV, 0,                                                       \
                 ANYCL__IS_REAL(y) && ANYCL__IS_WRITABLE(y) && ANYCL__CODE(matrix) == ANYCL__MATRIX && \
                     ANYCL__ALIKE(y, x),                                                               \
                 y, matrix, x)

/* ---- Fourier transforms ----
 * Each transforms every run of `length` elements, or every matrix or grid, of a complex vector. The two vectors may be
 * the same. The forward transform has exp(-2 pi i j k / length), and the inverse divides by the number of elements. */
#define ANYCL_FFT(output, input, length) ANYCL__FORWARD(0, output, input, (size_t)(length))
#define ANYCL_IFFT(output, input, length) ANYCL__BACKWARD(0, output, input, (size_t)(length))
#define ANYCL_FFT_2D(output, input, rows, columns) ANYCL__FORWARD(0, output, input, (size_t)(rows), (size_t)(columns))
#define ANYCL_IFFT_2D(output, input, rows, columns) ANYCL__BACKWARD(0, output, input, (size_t)(rows), (size_t)(columns))
#define ANYCL_FFT_3D(output, input, layers, rows, columns) \
    ANYCL__FORWARD(0, output, input, (size_t)(layers), (size_t)(rows), (size_t)(columns))
#define ANYCL_IFFT_3D(output, input, layers, rows, columns) \
    ANYCL__BACKWARD(0, output, input, (size_t)(layers), (size_t)(rows), (size_t)(columns))

/* From a real vector to a complex one of its precision, and back. Each row of the complex one has the first
 * length / 2 + 1, or columns / 2 + 1, elements of the full transform. */
#define ANYCL_REAL_FFT(output, input, length) ANYCL__FORWARD(ANYCL__FROM_REAL, output, input, (size_t)(length))
#define ANYCL_REAL_IFFT(output, input, length) ANYCL__BACKWARD(ANYCL__FROM_REAL, output, input, (size_t)(length))
#define ANYCL_REAL_FFT_2D(output, input, rows, columns) \
    ANYCL__FORWARD(ANYCL__FROM_REAL, output, input, (size_t)(rows), (size_t)(columns))
#define ANYCL_REAL_IFFT_2D(output, input, rows, columns) \
    ANYCL__BACKWARD(ANYCL__FROM_REAL, output, input, (size_t)(rows), (size_t)(columns))
#define ANYCL_REAL_FFT_3D(output, input, layers, rows, columns) \
    ANYCL__FORWARD(ANYCL__FROM_REAL, output, input, (size_t)(layers), (size_t)(rows), (size_t)(columns))
#define ANYCL_REAL_IFFT_3D(output, input, layers, rows, columns) \
    ANYCL__BACKWARD(ANYCL__FROM_REAL, output, input, (size_t)(layers), (size_t)(rows), (size_t)(columns))

#ifdef __cplusplus
}
#endif

#endif
