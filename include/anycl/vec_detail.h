/* What the macros of vec.h expand to. Nothing with two underscores in its name is for use elsewhere.
 *
 * Each operation leaves a descriptor in its object file: a constant without pointers that holds its text and its
 * operands' types. The library makes a kernel from that on first use, `anycl build` does the same ahead of time, and
 * `anycl seal` replaces the text with the name of the program that was built. */
#ifndef ANYCL_VEC_DETAIL_H
#define ANYCL_VEC_DETAIL_H

#include <anycl/anycl.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct anycl_ctx anycl_ctx;
typedef struct anycl_csr anycl_csr;
struct anycl__vector;

#define ANYCL__HERE __FILE__, __LINE__

/* ---- Types ---- */

/* A type's code is an element type, alone for a scalar, or with the flags below. */
#define ANYCL__TYPE_i8 1
#define ANYCL__TYPE_u8 2
#define ANYCL__TYPE_i16 3
#define ANYCL__TYPE_u16 4
#define ANYCL__TYPE_i32 5
#define ANYCL__TYPE_u32 6
#define ANYCL__TYPE_i64 7
#define ANYCL__TYPE_u64 8
#define ANYCL__TYPE_f32 9
#define ANYCL__TYPE_f64 10
#define ANYCL__TYPE_c32 11
#define ANYCL__TYPE_c64 12
#define ANYCL__ELEMENT 0x0f
#define ANYCL__VECTOR 0x10
#define ANYCL__CONSTANT 0x20
#define ANYCL__MATRIX 0x40

__extension__ typedef float _Complex anycl__complex_float;
__extension__ typedef double _Complex anycl__complex_double;

/* clang-format off */
#define ANYCL__REAL_TYPES(X, extra) \
    X(i8, int8_t, extra) X(u8, uint8_t, extra) X(i16, int16_t, extra) X(u16, uint16_t, extra) \
    X(i32, int32_t, extra) X(u32, uint32_t, extra) X(i64, int64_t, extra) X(u64, uint64_t, extra) \
    X(f32, float, extra) X(f64, double, extra)
#define ANYCL__VECTOR_TYPES(X, extra) \
    ANYCL__REAL_TYPES(X, extra) X(c32, anycl__complex_float, extra) X(c64, anycl__complex_double, extra)

/* Every type that an operand may have: X(C type, code, the function that packs its value). */
#define ANYCL__OPERAND_TYPES(X) \
    X(ANYCL__BOOL, ANYCL__TYPE_u8, anycl__pack_unsigned) \
    X(char, CHAR_MIN < 0 ? ANYCL__TYPE_i8 : ANYCL__TYPE_u8, anycl__pack_signed) \
    X(signed char, ANYCL__TYPE_i8, anycl__pack_signed) \
    X(unsigned char, ANYCL__TYPE_u8, anycl__pack_unsigned) \
    X(short, ANYCL__TYPE_i16, anycl__pack_signed) \
    X(unsigned short, ANYCL__TYPE_u16, anycl__pack_unsigned) \
    X(int, ANYCL__TYPE_i32, anycl__pack_signed) \
    X(unsigned, ANYCL__TYPE_u32, anycl__pack_unsigned) \
    X(long, sizeof(long) == 8 ? ANYCL__TYPE_i64 : ANYCL__TYPE_i32, anycl__pack_signed) \
    X(unsigned long, sizeof(long) == 8 ? ANYCL__TYPE_u64 : ANYCL__TYPE_u32, anycl__pack_unsigned) \
    X(long long, ANYCL__TYPE_i64, anycl__pack_signed) \
    X(unsigned long long, ANYCL__TYPE_u64, anycl__pack_unsigned) \
    X(float, ANYCL__TYPE_f32, anycl__pack_float) \
    X(double, ANYCL__TYPE_f64, anycl__pack_double) \
    X(anycl__complex_float, ANYCL__TYPE_c32, anycl__pack_complex_float) \
    X(anycl__complex_double, ANYCL__TYPE_c64, anycl__pack_complex_double) \
    X(anycl_csr *, ANYCL__MATRIX, anycl__pack_handle) \
    X(const anycl_csr *, ANYCL__MATRIX, anycl__pack_handle) \
    ANYCL__VECTOR_TYPES(ANYCL__VECTOR_OPERANDS, X)
#define ANYCL__VECTOR_OPERANDS(type, element, X) \
    X(anycl_##type *, ANYCL__TYPE_##type | ANYCL__VECTOR, anycl__pack_handle) \
    X(const anycl_##type *, ANYCL__TYPE_##type | ANYCL__VECTOR | ANYCL__CONSTANT, anycl__pack_handle)
/* clang-format on */

#define ANYCL__DECLARE_VECTOR(type, element, unused) typedef struct anycl_##type anycl_##type;
ANYCL__VECTOR_TYPES(ANYCL__DECLARE_VECTOR, 0)

union anycl__value {
    unsigned long long integer; /* a signed one is sign-extended */
    float as_float;
    double as_double;
    anycl__complex_float as_complex_float;
    anycl__complex_double as_complex_double;
    const void *handle;
};

#define ANYCL__DEFINE_PACK(name, parameter, member, conversion) \
    static inline union anycl__value name(parameter)            \
    {                                                           \
        union anycl__value packed = {0};                        \
        packed.member = conversion;                             \
        return packed;                                          \
    }
ANYCL__DEFINE_PACK(anycl__pack_signed, long long value, integer, (unsigned long long)value)
ANYCL__DEFINE_PACK(anycl__pack_unsigned, unsigned long long value, integer, value)
ANYCL__DEFINE_PACK(anycl__pack_float, float value, as_float, value)
ANYCL__DEFINE_PACK(anycl__pack_double, double value, as_double, value)
ANYCL__DEFINE_PACK(anycl__pack_complex_float, anycl__complex_float value, as_complex_float, value)
ANYCL__DEFINE_PACK(anycl__pack_complex_double, anycl__complex_double value, as_complex_double, value)
ANYCL__DEFINE_PACK(anycl__pack_handle, const void *value, handle, value)

/* ---- Descriptors ---- */

/* In two arrays, so that it is whole only in the finished data, and not in what a compiler keeps for -flto. */
#define ANYCL__MAGIC_START 0x8a, 'A', 'n', 'y', 'C', 'L', 0x1a, 'v'
#define ANYCL__MAGIC_END 'e', 'c', 0xe3, 0x5d, 0xb1, 0x07, 0xc4, 0x96
/* One release's command may seal a program that has another's library. So this rises with any change to what sealing
 * leaves in a descriptor, or to the kernels' parameters. */
#define ANYCL__VERSION 2
#define ANYCL__MAX_OPERANDS 32

enum anycl__kind {
    ANYCL__TEMPLATE, /* the library's own OpenCL C */
    ANYCL__FUNCTION,
    ANYCL__EVAL,
    ANYCL__SUM,
    ANYCL__MIN,
    ANYCL__MAX,
    ANYCL__ARGMIN,
    ANYCL__ARGMAX,
    ANYCL__INCLUSIVE_SCAN,
    ANYCL__EXCLUSIVE_SCAN,
    ANYCL__SORT,
    ANYCL__SORT_BY_KEY,
    ANYCL__SPMV,
    ANYCL__FFT,
    /* These take ANYCL__SUM or one of its kin as an option. Before the operands of their text come an output, keys and
     * an identity, so far as they have them. */
    ANYCL__FOLD, /* of all elements into one */
    ANYCL__ROWS,
    ANYCL__COLUMNS,
    ANYCL__BY_KEY,
    ANYCL__HISTOGRAM,
    ANYCL__PREFIXES, /* a scan */
    ANYCL__SEGMENTS, /* a scan by key */
    ANYCL__SELECT,
    ANYCL__KIND_COUNT,
    /* Options alone. */
    ANYCL__OWN_OPERATOR = 0x1f,
    ANYCL__COMBINER = 0x1f, /* the bits that say how values are combined */
    ANYCL__EXCLUSIVE = 0x20,
    ANYCL__INDEPENDENT = 0x40,
    ANYCL__INVERSE = 0x80
};
#define ANYCL__WITH(kind, options) ((kind) | (options) << 8)

/* All bytes, so that it reads the same in every object format. NUL-terminated strings follow it: the file, the
 * translation unit, and then an operation's expression, operands and operator, or a function's name, result, parameters
 * and body. */
struct anycl__descriptor {
    unsigned char magic_start[8], magic_end[8];
    unsigned char version, kind, options;
    unsigned char line[4], text_size[4]; /* little-endian */
    unsigned char result_type;
    unsigned char types[ANYCL__MAX_OPERANDS]; /* the operands' codes, then zeros */
    /* Zeros until `anycl seal` puts here what it found in the text. */
    unsigned char sealed, traits, uses[2 * ANYCL__MAX_OPERANDS], hash[16];
};

#ifdef __BASE_FILE__
#define ANYCL__UNIT __BASE_FILE__
#else
#define ANYCL__UNIT ""
#endif

#define ANYCL__BYTES(number) {(number) & 255, (number) >> 8 & 255, (number) >> 16 & 255, (number) >> 24 & 255}
/* clang-format off */
#define ANYCL__HEAD(kind, line, text_size, result_type, ...) \
    {{ANYCL__MAGIC_START}, {ANYCL__MAGIC_END}, ANYCL__VERSION, (kind) & 255, (kind) >> 8, ANYCL__BYTES(line), \
     ANYCL__BYTES(text_size), result_type, {__VA_ARGS__}, 0, 0, {0}, {0}}
/* clang-format on */
#define ANYCL__DESCRIBE(kind, result_type, strings, ...) \
    ANYCL__DESCRIBE_TEXT(kind, result_type, __FILE__ "\0" ANYCL__UNIT "\0" strings, __VA_ARGS__)
#define ANYCL__DESCRIBE_TEXT(kind, result_type, strings, ...) \
    static const struct {                                     \
        struct anycl__descriptor head;                        \
        char text[sizeof(strings)];                           \
    } anycl__site = {ANYCL__HEAD(kind, __LINE__, sizeof(strings), result_type, __VA_ARGS__), strings}

struct anycl__function {
    const struct anycl__descriptor *descriptor;
    const struct anycl__function *next;
};

/* The list of this translation unit's functions, which enter it before main. */
static inline const struct anycl__function **anycl__functions(void)
{
    static const struct anycl__function *first;
    return &first;
}

#define ANYCL__DEFINE(initializer, strings)              \
    ANYCL__BEFORE_MAIN(initializer)                      \
    {                                                    \
        ANYCL__DESCRIBE(ANYCL__FUNCTION, 0, strings, 0); \
        static struct anycl__function function;          \
        function.descriptor = &anycl__site.head;         \
        function.next = *anycl__functions();             \
        *anycl__functions() = &function;                 \
    }

/* ---- The library's side ---- */

struct anycl__integers {
    const void *array;
    int type;
};

anycl_ctx *anycl__open(int argc, char *const *argv, const anycl_device_filter *filter, const char *file, int line);
anycl_ctx *anycl__open_queue(cl_command_queue queue, const char *file, int line);
void anycl__finish(anycl_ctx *ctx, const char *file, int line);

void *anycl__new(anycl_ctx *ctx, int type, size_t count, const char *file, int line);
void *anycl__wrap(anycl_ctx *ctx, int type, cl_mem buffer, size_t count, const char *file, int line);
void *anycl__slice(const struct anycl__vector *vector, size_t first, size_t count, const char *file, int line);
void *anycl__new_grid(anycl_ctx *ctx, int type, size_t layers, size_t rows, size_t columns, const char *file, int line);
void anycl__reshape(const struct anycl__vector *vector, size_t layers, size_t rows, size_t columns, const char *file,
                    int line);
size_t anycl__side(const struct anycl__vector *vector, int axis);
void anycl__free(const struct anycl__vector *vector);
size_t anycl__count(const struct anycl__vector *vector);
cl_mem anycl__mem(const struct anycl__vector *vector);
size_t anycl__offset(const struct anycl__vector *vector);
void anycl__read(const struct anycl__vector *vector, void *array, const char *file, int line);
void anycl__write(const struct anycl__vector *vector, const void *array, const char *file, int line);
void anycl__get(const struct anycl__vector *vector, size_t index, void *value, const char *file, int line);
void anycl__set(const struct anycl__vector *vector, size_t index, const void *value, const char *file, int line);
void *anycl__map(const struct anycl__vector *vector, const char *file, int line);
void anycl__unmap(const struct anycl__vector *vector, const char *file, int line);

anycl_csr *anycl__new_csr(size_t rows, size_t columns, struct anycl__integers row_offsets,
                          struct anycl__integers column_indices, const struct anycl__vector *values, const char *file,
                          int line);

/* Transforms have an entry of their own, so that a program without them links none of their code. */
void anycl__operate(const struct anycl__descriptor *site, const struct anycl__function *functions,
                    const union anycl__value *operands, void *result);
void anycl__transform(const struct anycl__descriptor *site, const struct anycl__function *functions,
                      const union anycl__value *operands, void *result);

static inline struct anycl__integers anycl__make_integers(const void *array, int type)
{
    struct anycl__integers integers = {array, type};
    return integers;
}

#ifdef __cplusplus
}
#endif

/* ---- Choosing by type: overloads in C++, _Generic in C ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#ifdef __cplusplus

#define ANYCL__BOOL bool
#define ANYCL__ASSERT static_assert
#define ANYCL__BEFORE_MAIN(name)                   \
    static void name(void);                        \
    static const bool name##_ran = (name(), true); \
    static void name(void)

#define ANYCL__OVERLOAD(type, code, pack)                    \
    char (*anycl__code(type))[code];                         \
    static inline union anycl__value anycl__pack(type value) \
    {                                                        \
        return pack(value);                                  \
    }
ANYCL__OPERAND_TYPES(ANYCL__OVERLOAD)

/* These take a std::complex without its header, which is slow to compile. */
template <typename type>
auto anycl__code(const type &value) -> char (*)[sizeof(value.imag()) == 4   ? ANYCL__TYPE_c32
                                                : sizeof(value.imag()) == 8 ? ANYCL__TYPE_c64
                                                                            : -1];
template <typename type>
static inline auto anycl__pack(const type &value) -> decltype((void)value.imag(), anycl__value())
{
    union anycl__value packed = {0};
    __builtin_memcpy(&packed, &value, sizeof value);
    return packed;
}

#define ANYCL__CODE(value) sizeof(*anycl__code(value))
#define ANYCL__PACK(value) anycl__pack(value)

char (*anycl__is_bool(const volatile bool *))[2];
char (*anycl__is_bool(const volatile void *))[1];
#define ANYCL__POINTS_TO_BOOL(pointer) (sizeof(*anycl__is_bool(pointer)) == 2)

#define ANYCL__NAME(verb, suffix) anycl__typed_##verb
#define ANYCL__TYPED(verb, vector) anycl__typed_##verb

#else

#define ANYCL__BOOL _Bool
#define ANYCL__ASSERT _Static_assert
#define ANYCL__BEFORE_MAIN(name) __attribute__((constructor)) static void name(void)

/* clang-format off */
#define ANYCL__CODE_CASE(type, code, pack) , type: (code)
#define ANYCL__PACK_CASE(type, code, pack) , type: pack
#define ANYCL__CODE(value) _Generic((value) ANYCL__OPERAND_TYPES(ANYCL__CODE_CASE))
#define ANYCL__PACK(value) _Generic((value) ANYCL__OPERAND_TYPES(ANYCL__PACK_CASE))(value)
#define ANYCL__POINTS_TO_BOOL(pointer) _Generic(*(pointer), _Bool: 1, default: 0)

#define ANYCL__NAME(verb, suffix) anycl__##verb##suffix
#define ANYCL__TYPED_CASE(type, element, verb) , anycl_##type *: verb##type, const anycl_##type *: verb##type
#define ANYCL__TYPED(verb, vector) _Generic((vector) ANYCL__VECTOR_TYPES(ANYCL__TYPED_CASE, anycl__##verb##_))
/* clang-format on */

#endif

#define ANYCL__DEFINE_TYPED(vector_type, suffix, element, array_type, mapped_type)                                   \
    static inline const struct anycl__vector *ANYCL__NAME(untyped, suffix)(const vector_type *vector)                \
    {                                                                                                                \
        return (const struct anycl__vector *)vector;                                                                 \
    }                                                                                                                \
    static inline vector_type *ANYCL__NAME(slice, suffix)(const vector_type *vector, size_t first, size_t count,     \
                                                          const char *file, int line)                                \
    {                                                                                                                \
        return (vector_type *)anycl__slice((const struct anycl__vector *)vector, first, count, file, line);          \
    }                                                                                                                \
    static inline void ANYCL__NAME(read, suffix)(const vector_type *vector, array_type *array, const char *file,     \
                                                 int line)                                                           \
    {                                                                                                                \
        anycl__read((const struct anycl__vector *)vector, array, file, line);                                        \
    }                                                                                                                \
    static inline void ANYCL__NAME(write, suffix)(vector_type * vector, const array_type *array, const char *file,   \
                                                  int line)                                                          \
    {                                                                                                                \
        anycl__write((const struct anycl__vector *)vector, array, file, line);                                       \
    }                                                                                                                \
    static inline element ANYCL__NAME(get, suffix)(const vector_type *vector, size_t index, const char *file,        \
                                                   int line)                                                         \
    {                                                                                                                \
        element value = 0;                                                                                           \
        anycl__get((const struct anycl__vector *)vector, index, &value, file, line);                                 \
        return value;                                                                                                \
    }                                                                                                                \
    static inline void ANYCL__NAME(set, suffix)(vector_type * vector, size_t index, element value, const char *file, \
                                                int line)                                                            \
    {                                                                                                                \
        anycl__set((const struct anycl__vector *)vector, index, &value, file, line);                                 \
    }                                                                                                                \
    static inline mapped_type *ANYCL__NAME(map, suffix)(vector_type * vector, const char *file, int line)            \
    {                                                                                                                \
        return (mapped_type *)anycl__map((const struct anycl__vector *)vector, file, line);                          \
    }
#define ANYCL__DEFINE_REAL(type, element, unused) ANYCL__DEFINE_TYPED(anycl_##type, _##type, element, element, element)
ANYCL__REAL_TYPES(ANYCL__DEFINE_REAL, 0)
ANYCL__DEFINE_TYPED(anycl_c32, _c32, anycl__complex_float, void, float)
ANYCL__DEFINE_TYPED(anycl_c64, _c64, anycl__complex_double, void, double)

#ifdef __cplusplus
#define ANYCL__DEFINE_SET(type, part)                                                                              \
    template <typename number>                                                                                     \
    static inline auto anycl__typed_set(anycl_##type *vector, size_t index, const number &value, const char *file, \
                                        int line) -> decltype((void)value.imag())                                  \
    {                                                                                                              \
        const part parts[] = {(part)value.real(), (part)value.imag()};                                             \
        anycl__set((const struct anycl__vector *)vector, index, parts, file, line);                                \
    }
ANYCL__DEFINE_SET(c32, float)
ANYCL__DEFINE_SET(c64, double)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#define ANYCL__UNTYPED(vector) ANYCL__TYPED(untyped, vector)(vector)
#define ANYCL__INTEGERS(array) anycl__make_integers(array, ANYCL__CODE(*(array)))
#define ANYCL__NEW(type, ctx, count) ((anycl_##type *)anycl__new(ctx, ANYCL__TYPE_##type, count, ANYCL__HERE))

/* ---- Operations ---- */

#define ANYCL__IS_WRITABLE(vector) ((ANYCL__CODE(vector) & (ANYCL__VECTOR | ANYCL__CONSTANT)) == ANYCL__VECTOR)
#define ANYCL__ALIKE(first, second) ((ANYCL__CODE(first) | ANYCL__CONSTANT) == (ANYCL__CODE(second) | ANYCL__CONSTANT))
#define ANYCL__ELEMENT_OF(value) (ANYCL__CODE(value) & ANYCL__ELEMENT)
#define ANYCL__IS_REAL(value) (ANYCL__ELEMENT_OF(value) <= ANYCL__TYPE_f64)
#define ANYCL__HAS_INTEGERS(vector) \
    (ANYCL__CODE(vector) & ANYCL__VECTOR && ANYCL__ELEMENT_OF(vector) <= ANYCL__TYPE_u64)
#define ANYCL__LIST_CODE(value) ANYCL__CODE(value),
#define ANYCL__LIST_VALUE(value) ANYCL__PACK(value),
#define ANYCL__OR_CODE(value) | ANYCL__CODE(value)

#define ANYCL__CALL(entry, kind, result_type, result, strings, ...)                             \
    ANYCL__DESCRIBE(kind, result_type, strings, ANYCL__EACH(ANYCL__LIST_CODE, __VA_ARGS__));    \
    const union anycl__value anycl__operands[] = {ANYCL__EACH(ANYCL__LIST_VALUE, __VA_ARGS__)}; \
    entry(&anycl__site.head, *anycl__functions(), anycl__operands, result)

#define ANYCL__CHECK_OPERANDS(...)                                                                                   \
    ANYCL__ASSERT(((0 ANYCL__EACH(ANYCL__OR_CODE, __VA_ARGS__)) & (ANYCL__VECTOR | ANYCL__MATRIX)) == ANYCL__VECTOR, \
                  "the operands of an expression are vectors and scalars, and at least one is a vector")

#define ANYCL__CHECK_TYPES(types_suit) \
    ANYCL__ASSERT(types_suit, "the arguments have the wrong types, or one that is written is const")

#define ANYCL__CHECK_ORDER(combiner, value)                                                        \
    ANYCL__ASSERT(((combiner) != ANYCL__MIN && (combiner) != ANYCL__MAX) || ANYCL__IS_REAL(value), \
                  "complex numbers have no least or greatest")

#define ANYCL__RUN(kind, expression, names, ...)                                        \
    do {                                                                                \
        ANYCL__CHECK_OPERANDS(__VA_ARGS__);                                             \
        ANYCL__CALL(anycl__operate, kind, 0, NULL, expression "\0" names, __VA_ARGS__); \
    } while (0)

#define ANYCL__REDUCE(kind, result, strings, ...)                                                             \
    do {                                                                                                      \
        ANYCL__CHECK_OPERANDS(__VA_ARGS__);                                                                   \
        ANYCL__ASSERT(ANYCL__CODE(*(result)) <= ANYCL__TYPE_c64, "the result must be a pointer to a number"); \
        ANYCL__ASSERT(!ANYCL__POINTS_TO_BOOL(result), "the result cannot be a bool: use an int");             \
        ANYCL__CHECK_ORDER(kind, *(result));                                                                  \
        ANYCL__CALL(anycl__operate, kind, ANYCL__CODE(*(result)), result, strings, __VA_ARGS__);              \
    } while (0)

#define ANYCL__FIND(kind, result_type, index, strings, ...)                                 \
    do {                                                                                    \
        ANYCL__CHECK_OPERANDS(__VA_ARGS__);                                                 \
        size_t *anycl__index = index;                                                       \
        ANYCL__ASSERT(ANYCL__CODE(*(index)) == ANYCL__CODE(sizeof 0),                       \
                      "the index or count must be a pointer to a size_t");                  \
        ANYCL__CALL(anycl__operate, kind, result_type, anycl__index, strings, __VA_ARGS__); \
    } while (0)

/* An operation with a vector for its results. */
#define ANYCL__INTO(kind, options, result_type, types_suit, strings, output, ...)                                 \
    do {                                                                                                          \
        ANYCL__CHECK_OPERANDS(__VA_ARGS__);                                                                       \
        ANYCL__CHECK_TYPES(ANYCL__IS_WRITABLE(output) && (types_suit));                                           \
        ANYCL__CHECK_ORDER(options, output);                                                                      \
        ANYCL__CALL(anycl__operate, ANYCL__WITH(kind, options), result_type, NULL, strings, output, __VA_ARGS__); \
    } while (0)

#define ANYCL__ALONG(kind, combiner, expression, names, output, ...) \
    ANYCL__INTO(kind, combiner, ANYCL__ELEMENT_OF(output), 1, expression "\0" #output "," names, output, __VA_ARGS__)

#define ANYCL__FIND_ALONG(kind, combiner, expression, names, output, ...) \
    ANYCL__INTO(kind, combiner, 0, ANYCL__HAS_INTEGERS(output), expression "\0" #output "," names, output, __VA_ARGS__)

#define ANYCL__KEYED(combiner, expression, names, output, keys, ...)                           \
    ANYCL__INTO(ANYCL__BY_KEY, combiner, ANYCL__ELEMENT_OF(output), ANYCL__HAS_INTEGERS(keys), \
                expression "\0" #output "," #keys "," names, output, keys, __VA_ARGS__)

#define ANYCL__SCAN_WITH(options, combine, output, identity, input)                          \
    ANYCL__INTO(ANYCL__PREFIXES, ANYCL__OWN_OPERATOR | (options), ANYCL__ELEMENT_OF(output), \
                ANYCL__ALIKE(output, input), "\0" #output ",0," #input "\0" combine, output, identity, input)

#define ANYCL__SCAN_BY_KEY(options, output, keys, input)                                                             \
    ANYCL__INTO(ANYCL__SEGMENTS, ANYCL__SUM | (options), ANYCL__ELEMENT_OF(output),                                  \
                ANYCL__ALIKE(output, input) && ANYCL__HAS_INTEGERS(keys), "\0" #output "," #keys "," #input, output, \
                keys, input)

#define ANYCL__SCAN_BY_KEY_WITH(options, combine, output, keys, identity, input)             \
    ANYCL__INTO(ANYCL__SEGMENTS, ANYCL__OWN_OPERATOR | (options), ANYCL__ELEMENT_OF(output), \
                ANYCL__ALIKE(output, input) && ANYCL__HAS_INTEGERS(keys),                    \
                "\0" #output "," #keys ",0," #input "\0" combine, output, keys, identity, input)

#define ANYCL__APPLY(entry, kind, result_type, types_suit, ...)                      \
    do {                                                                             \
        ANYCL__CHECK_TYPES(types_suit);                                              \
        ANYCL__CALL(entry, kind, result_type, NULL, "\0" #__VA_ARGS__, __VA_ARGS__); \
    } while (0)

/* Real numbers have a faster scan than the general one. */
#define ANYCL__SCAN(kind, options, output, input)                                                             \
    ANYCL__APPLY(anycl__operate,                                                                              \
                 ANYCL__IS_REAL(output) ? (int)(kind) : ANYCL__WITH(ANYCL__PREFIXES, ANYCL__SUM | (options)), \
                 ANYCL__ELEMENT_OF(output), ANYCL__IS_WRITABLE(output) && ANYCL__ALIKE(output, input), output, input)

/* `gap` is 0 between complex vectors, and else the distance from the code of a real type to that of its complex one. */
#define ANYCL__TRANSFORM(options, gap, spectrum, signal, output, ...)                                                  \
    ANYCL__APPLY(anycl__transform, ANYCL__WITH(ANYCL__FFT, options), ANYCL__ELEMENT_OF(spectrum),                      \
                 ANYCL__IS_WRITABLE(output) && !ANYCL__IS_REAL(spectrum) && (ANYCL__CODE(spectrum) & ANYCL__VECTOR) && \
                     (ANYCL__CODE(spectrum) | ANYCL__CONSTANT) == (ANYCL__CODE(signal) | ANYCL__CONSTANT) + (gap),     \
                 output, __VA_ARGS__)
#define ANYCL__FORWARD(gap, output, input, ...) ANYCL__TRANSFORM(0, gap, output, input, output, input, __VA_ARGS__)
#define ANYCL__BACKWARD(gap, output, input, ...) \
    ANYCL__TRANSFORM(ANYCL__INVERSE, gap, input, output, output, input, __VA_ARGS__)
#define ANYCL__FROM_REAL (ANYCL__TYPE_c32 - ANYCL__TYPE_f32)

/* ANYCL__EACH(X, a, b, ...) is X(a) X(b) ... */
/* clang-format off */
#define ANYCL__EACH(X, ...) ANYCL__EACH_OF(ANYCL__PICK(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, \
    20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0), X, __VA_ARGS__)
#define ANYCL__PICK(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, a18, a19, a20, a21, \
    a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, count, ...) count
#define ANYCL__EACH_OF(count, X, ...) ANYCL__EACH_PASTED(count, X, __VA_ARGS__)
#define ANYCL__EACH_PASTED(count, X, ...) ANYCL__EACH_##count(X, __VA_ARGS__)
#define ANYCL__EACH_1(X, a) X(a)
#define ANYCL__EACH_2(X, a, ...) X(a) ANYCL__EACH_1(X, __VA_ARGS__)
#define ANYCL__EACH_3(X, a, ...) X(a) ANYCL__EACH_2(X, __VA_ARGS__)
#define ANYCL__EACH_4(X, a, ...) X(a) ANYCL__EACH_3(X, __VA_ARGS__)
#define ANYCL__EACH_5(X, a, ...) X(a) ANYCL__EACH_4(X, __VA_ARGS__)
#define ANYCL__EACH_6(X, a, ...) X(a) ANYCL__EACH_5(X, __VA_ARGS__)
#define ANYCL__EACH_7(X, a, ...) X(a) ANYCL__EACH_6(X, __VA_ARGS__)
#define ANYCL__EACH_8(X, a, ...) X(a) ANYCL__EACH_7(X, __VA_ARGS__)
#define ANYCL__EACH_9(X, a, ...) X(a) ANYCL__EACH_8(X, __VA_ARGS__)
#define ANYCL__EACH_10(X, a, ...) X(a) ANYCL__EACH_9(X, __VA_ARGS__)
#define ANYCL__EACH_11(X, a, ...) X(a) ANYCL__EACH_10(X, __VA_ARGS__)
#define ANYCL__EACH_12(X, a, ...) X(a) ANYCL__EACH_11(X, __VA_ARGS__)
#define ANYCL__EACH_13(X, a, ...) X(a) ANYCL__EACH_12(X, __VA_ARGS__)
#define ANYCL__EACH_14(X, a, ...) X(a) ANYCL__EACH_13(X, __VA_ARGS__)
#define ANYCL__EACH_15(X, a, ...) X(a) ANYCL__EACH_14(X, __VA_ARGS__)
#define ANYCL__EACH_16(X, a, ...) X(a) ANYCL__EACH_15(X, __VA_ARGS__)
#define ANYCL__EACH_17(X, a, ...) X(a) ANYCL__EACH_16(X, __VA_ARGS__)
#define ANYCL__EACH_18(X, a, ...) X(a) ANYCL__EACH_17(X, __VA_ARGS__)
#define ANYCL__EACH_19(X, a, ...) X(a) ANYCL__EACH_18(X, __VA_ARGS__)
#define ANYCL__EACH_20(X, a, ...) X(a) ANYCL__EACH_19(X, __VA_ARGS__)
#define ANYCL__EACH_21(X, a, ...) X(a) ANYCL__EACH_20(X, __VA_ARGS__)
#define ANYCL__EACH_22(X, a, ...) X(a) ANYCL__EACH_21(X, __VA_ARGS__)
#define ANYCL__EACH_23(X, a, ...) X(a) ANYCL__EACH_22(X, __VA_ARGS__)
#define ANYCL__EACH_24(X, a, ...) X(a) ANYCL__EACH_23(X, __VA_ARGS__)
#define ANYCL__EACH_25(X, a, ...) X(a) ANYCL__EACH_24(X, __VA_ARGS__)
#define ANYCL__EACH_26(X, a, ...) X(a) ANYCL__EACH_25(X, __VA_ARGS__)
#define ANYCL__EACH_27(X, a, ...) X(a) ANYCL__EACH_26(X, __VA_ARGS__)
#define ANYCL__EACH_28(X, a, ...) X(a) ANYCL__EACH_27(X, __VA_ARGS__)
#define ANYCL__EACH_29(X, a, ...) X(a) ANYCL__EACH_28(X, __VA_ARGS__)
#define ANYCL__EACH_30(X, a, ...) X(a) ANYCL__EACH_29(X, __VA_ARGS__)
#define ANYCL__EACH_31(X, a, ...) X(a) ANYCL__EACH_30(X, __VA_ARGS__)
#define ANYCL__EACH_32(X, a, ...) X(a) ANYCL__EACH_31(X, __VA_ARGS__)
/* clang-format on */

#endif
