/* C's rules for the types of values, and what each calls for. A literal without a suffix is a double in C. It may be a
 * float here so long as it meets only floats and small integers, and ends up in a float. */
#include "vec/generator/language/value.h"

#include "vec/generator/type.h"

#include <stdlib.h>
#include <string.h>

enum { FLOAT_DIGITS = 7, FLOAT_HEXADECIMAL_DIGITS = 6 };

static void call_for(struct typing *typing, enum precision precision)
{
    if (precision > typing->precision)
        typing->precision = precision;
}

/* A number's significant digits, and the power of the base that the first stands for. strtod would follow the locale.
 */
struct digits {
    int count;
    long place, exponent;
    double leading; /* the digits with the point after the first */
};

static struct digits read_digits(const char *text, bool hexadecimal)
{
    struct digits digits = {.place = -1};
    int seen = 0;
    double weight = 1;
    for (bool in_fraction = false; *text && strchr(hexadecimal ? ".0123456789abcdefABCDEF" : ".0123456789", *text);
         text++) {
        in_fraction |= *text == '.';
        if (*text == '.')
            continue;
        if (*text == '0' && !seen) {
            digits.place -= in_fraction;
            continue;
        }
        seen++;
        digits.count = *text == '0' ? digits.count : seen;
        digits.place += !in_fraction;
        digits.leading += (*text - '0') * weight;
        weight /= 10;
    }
    if ((*text | 0x20) == (hexadecimal ? 'p' : 'e'))
        digits.exponent = strtol(text + 1, NULL, 10) % 100000;
    return digits;
}

static enum precision precision_of_literal(struct digits digits, bool hexadecimal)
{
    if (digits.count == 0)
        return FLOATS_SUFFICE;
    long power = digits.exponent + digits.place * (hexadecimal ? 4 : 1);
    if (hexadecimal ? power > 127 || power < -149
                    : power > 38 || power < -45 || (power == 38 && digits.leading > 3.4028236))
        return NEEDS_DOUBLES;
    bool is_finer = hexadecimal ? power < -126 || digits.count > FLOAT_HEXADECIMAL_DIGITS
                                : power < -38 || digits.count > FLOAT_DIGITS;
    return is_finer ? PREFERS_DOUBLES : FLOATS_SUFFICE;
}

struct value anycl__vec_number(struct typing *typing, struct token number)
{
    bool hexadecimal = number.length > 1 && (number.start[1] | 0x20) == 'x';
    struct digits digits = read_digits(number.start + (hexadecimal ? 2 : 0), hexadecimal);
    if (anycl__vec_is_floating_without_suffix(number)) {
        call_for(typing, precision_of_literal(digits, hexadecimal));
        return (struct value){.kind = VALUE_LITERAL};
    }
    if (strcspn(number.start, hexadecimal ? "pP" : ".eE") < (size_t)number.length)
        return (struct value){.kind = VALUE_FLOAT};
    bool is_large = digits.place >= (hexadecimal ? FLOAT_HEXADECIMAL_DIGITS : FLOAT_DIGITS);
    return (struct value){.kind = VALUE_INTEGER, .origin.precision = is_large ? PREFERS_DOUBLES : FLOATS_SUFFICE};
}

struct value anycl__vec_element_value(int code)
{
    const struct element_type *type = anycl__vec_type(code);
    if (type->is_floating)
        return (struct value){.kind = has_double_parts(code) ? VALUE_DOUBLE : VALUE_FLOAT,
                              .is_complex = type->complex_name != NULL};
    if (type->size < 4)
        return (struct value){.kind = VALUE_INTEGER};
    return (struct value){.kind = VALUE_INTEGER, .origin.precision = NEEDS_DOUBLES, .is_wide_element = true};
}

/* Whether a scalar fits in a float can be seen when it is passed. */
struct value anycl__vec_operand_value(const struct typing *typing, size_t operand)
{
    int code = typing->scope->site->types[operand];
    struct value value = anycl__vec_element_value(code);
    if (code & ANYCL__VECTOR || !value.is_wide_element)
        return value;
    return (struct value){.kind = VALUE_INTEGER, .origin = {PREFERS_DOUBLES, .scalars = (uint32_t)1 << operand}};
}

void anycl__vec_wrap(struct typing *typing, struct value value, const char *opening, const char *closing)
{
    anycl__vec_edit(typing->scope, typing->source, BEFORE_TOKEN, value.start, opening);
    anycl__vec_edit(typing->scope, typing->source, AFTER_TOKEN, value.end, closing);
}

void anycl__vec_replace(struct typing *typing, struct token token, const char *text)
{
    anycl__vec_edit(typing->scope, typing->source, INSTEAD_OF_TOKEN, token.start, text);
}

static bool ends_with(struct token name, const char *ending)
{
    int length = (int)strlen(ending);
    return name.length >= length && strncmp(name.start + name.length - length, ending, (size_t)length) == 0;
}

struct value anycl__vec_constant(struct typing *typing, struct token name)
{
    if (anycl__vec_token_is(name, "I")) {
        typing->uses_complex = true;
        anycl__vec_replace(typing, name, "anycl_make_c32(0, 1)");
        return (struct value){.kind = VALUE_FLOAT, .is_complex = true};
    }
    if (anycl__vec_is_maths_constant(name))
        return (struct value){.kind = VALUE_LITERAL};
    if (anycl__vec_after_prefix(name, "DBL_").length)
        return (struct value){.kind = VALUE_DOUBLE};
    if (anycl__vec_after_prefix(name, "FLT_").length || ends_with(name, "_F") ||
        anycl__vec_token_among(name, "INFINITY NAN MAXFLOAT "))
        return (struct value){.kind = VALUE_FLOAT};
    if (anycl__vec_token_among(name, "INDEX COUNT ") || ends_with(name, "_MAX") || ends_with(name, "_MIN"))
        return (struct value){.kind = VALUE_INTEGER, .origin.precision = PREFERS_DOUBLES};
    return (struct value){0};
}

bool anycl__vec_type_word(struct token word, struct value *type)
{
    struct token stem = word;
    while (stem.kind == TOKEN_NAME && stem.length > 1 && strchr("123468", stem.start[stem.length - 1]))
        stem.length--;
    bool is_integer = anycl__vec_token_among(stem, "bool char uchar short ushort int uint long ulong ");
    if (stem.length < word.length && (is_integer || anycl__vec_token_among(stem, "float double ")))
        type->kind = anycl__vec_token_is(stem, "float") ? VALUE_FLOATS : VALUE_OTHER_VECTOR;
    else if (anycl__vec_token_among(word, "float double "))
        type->kind = anycl__vec_token_is(word, "float") ? VALUE_FLOAT : VALUE_DOUBLE;
    else if (is_integer ||
             anycl__vec_token_among(word, "signed unsigned size_t ptrdiff_t int8_t uint8_t int16_t uint16_t int32_t "
                                          "uint32_t int64_t uint64_t "))
        type->kind = VALUE_INTEGER;
    else
        return anycl__vec_token_among(
            word, "void const volatile restrict global private constant __global __private __constant ");
    return true;
}

static void cast(struct typing *typing, struct value value, const char *opening)
{
    if (typing->scope->doubles)
        anycl__vec_wrap(typing, value, opening, "))");
}

void anycl__vec_make_real(struct typing *typing, struct value integer)
{
    if (integer.kind != VALUE_INTEGER)
        return;
    call_for(typing, integer.origin.precision);
    typing->converted_scalars |= integer.origin.scalars;
    typing->converts_parameter |= integer.origin.from_parameter;
}

static struct integer_origin join(struct integer_origin a, struct integer_origin b)
{
    return (struct integer_origin){a.precision > b.precision ? a.precision : b.precision, a.scalars | b.scalars,
                                   a.from_parameter || b.from_parameter, a.from_literal || b.from_literal};
}

/* OpenCL C does not let a double meet a vector of floats. */
static void meet(struct typing *typing, struct value value, enum value_kind kind)
{
    if (kind == VALUE_LITERAL)
        anycl__vec_make_real(typing, value);
    else if (kind == VALUE_FLOATS && value.kind == VALUE_LITERAL)
        cast(typing, value, "((float)(");
}

struct value anycl__vec_either(struct typing *typing, struct value first, struct value second)
{
    if (first.indirection || second.indirection)
        return first.indirection ? first : second;
    enum value_kind kind = first.kind > second.kind ? first.kind : second.kind;
    meet(typing, first, kind);
    meet(typing, second, kind);
    if (kind == VALUE_INTEGER)
        return (struct value){.kind = kind, .origin = join(first.origin, second.origin)};
    return (struct value){.kind = kind, .is_complex = first.is_complex || second.is_complex};
}

static bool is_small(struct value value)
{
    return value.kind == VALUE_INTEGER && value.origin.precision == FLOATS_SUFFICE && !value.origin.from_parameter;
}

struct value anycl__vec_binary(struct typing *typing, struct value left, struct token sign, struct value right)
{
    if (anycl__vec_token_among(sign, "&& || "))
        return (struct value){.kind = VALUE_INTEGER};
    struct value result = anycl__vec_either(typing, left, right);
    if (is_complex_number(result))
        anycl__vec_complex_binary(typing, left, sign, right);
    if (anycl__vec_token_among(sign, "== != < > <= >= "))
        return (struct value){.kind = result.kind >= VALUE_FLOATS ? VALUE_OTHER_VECTOR : VALUE_INTEGER};
    if (anycl__vec_token_among(sign, "% & ") && is_small(right))
        result.origin = (struct integer_origin){.from_literal = result.origin.from_literal};
    else if (anycl__vec_token_is(sign, "<<"))
        result.origin = join(result.origin, (struct integer_origin){.precision = PREFERS_DOUBLES});
    return result;
}

/* A float's last bit can move a number to the next integer. */
struct value anycl__vec_convert(struct typing *typing, struct value value, struct value type)
{
    struct value result = {.kind = type.kind, .is_complex = type.is_complex, .indirection = type.indirection};
    if (is_complex_number(type))
        anycl__vec_make_complex(typing, value, type.kind);
    else if (is_complex_number(value) && type.kind != VALUE_UNKNOWN)
        anycl__vec_refuse(typing->source, "'%.*s' is complex, where a real number is needed: use creal, cimag or cabs",
                          (int)(value.end - value.start), value.start);
    if (type.kind != VALUE_INTEGER || type.indirection)
        return result;
    result.origin = value.origin;
    result.origin.from_literal |= value.kind == VALUE_LITERAL;
    if (result.origin.from_literal)
        call_for(typing, type.is_wide_element ? NEEDS_DOUBLES : PREFERS_DOUBLES);
    if (type.variable)
        type.variable->origin = join(type.variable->origin, result.origin);
    return result;
}

/* As in <tgmath.h>, an integer makes the call one of doubles. Beside a float, only an element of a vector does so. A
 * float is as good an exponent as any. */
static struct value call_with_reals(struct typing *typing, struct token name, const struct value *arguments,
                                    size_t count, enum value_kind kind)
{
    bool has_macro = anycl__vec_takes_one_real(name) || anycl__vec_takes_two_reals(name);
    if (anycl__vec_token_among(name, "pow powr ") && kind <= VALUE_FLOAT)
        count = 1;
    kind = kind == VALUE_INTEGER ? VALUE_LITERAL : kind;
    for (size_t index = 0; index < count && kind == VALUE_FLOAT; index++) {
        if (arguments[index].origin.precision == NEEDS_DOUBLES) {
            kind = VALUE_LITERAL;
            cast(typing, arguments[index], "((double)(");
        }
    }
    for (size_t index = 0; index < count; index++) {
        meet(typing, arguments[index], kind);
        bool is_narrower =
            arguments[index].kind == VALUE_FLOAT || (arguments[index].kind == VALUE_INTEGER && kind == VALUE_LITERAL);
        if (!has_macro && is_narrower && (kind == VALUE_LITERAL || kind == VALUE_DOUBLE))
            cast(typing, arguments[index], "((double)(");
    }
    return (struct value){.kind = kind};
}

/* The type in a name like convert_int_sat or as_float2. */
static bool names_type(struct token name, const char *prefix, struct value *type)
{
    struct token word = anycl__vec_after_prefix(name, prefix);
    const char *underscore = memchr(word.start, '_', (size_t)word.length);
    word.length = underscore ? (int)(underscore - word.start) : word.length;
    return word.length && anycl__vec_type_word(word, type);
}

struct value anycl__vec_built_in(struct typing *typing, struct token name, const struct value *arguments, size_t count)
{
    struct value result = {0};
    if (anycl__vec_complex_call(typing, name, arguments, count, &result))
        return result;
    if (anycl__vec_is_atomic(name) && count > 0 && arguments[0].kind >= VALUE_FLOAT &&
        !anycl__vec_token_is(name, "atomic_xchg"))
        anycl__vec_refuse(
            typing->source,
            "incompatible pointer types: '%.*s' takes integers. To combine floats by key, use ANYCL_SUM_BY or its kin",
            name.length, name.start);
    if (anycl__vec_token_among(name, "random_uniform random_normal "))
        return (struct value){.kind = VALUE_LITERAL};
    if (anycl__vec_token_is(name, "random_bits"))
        return (struct value){.kind = VALUE_INTEGER, .origin.precision = PREFERS_DOUBLES};
    if (anycl__vec_after_prefix(name, "random_").length)
        return (struct value){.kind = ends_with(name, "_f64") ? VALUE_DOUBLE : VALUE_FLOAT};
    if (count == 0 || names_type(name, "as_", &result))
        return result;
    if (names_type(name, "convert_", &result))
        return anycl__vec_convert(typing, arguments[0], result);
    if (anycl__vec_without_float_suffix(name).length < name.length || anycl__vec_after_prefix(name, "native_").length)
        return (struct value){.kind = arguments[0].kind == VALUE_FLOATS ? VALUE_FLOATS : VALUE_FLOAT};
    if (anycl__vec_token_among(name, "isnan isinf isfinite isnormal signbit popcount clz ctz any all ilogb "))
        return (struct value){.kind = VALUE_INTEGER};
    if (anycl__vec_token_among(name, "dot length distance fast_length fast_distance "))
        return (struct value){.kind = arguments[0].kind == VALUE_FLOATS ? VALUE_FLOAT : VALUE_UNKNOWN};
    enum value_kind kind = VALUE_UNKNOWN;
    for (size_t index = 0; index < count; index++)
        kind = arguments[index].kind > kind ? arguments[index].kind : kind;
    if (anycl__vec_takes_one_real(name) || anycl__vec_takes_two_reals(name) ||
        anycl__vec_token_among(name, "fma mad mix smoothstep nextafter maxmag minmag "))
        return call_with_reals(typing, name, arguments, count, kind);
    result = (struct value){.kind = arguments[0].kind, .origin = arguments[0].origin};
    for (size_t index = 0; index < count && anycl__vec_token_among(name, "min max clamp "); index++) {
        meet(typing, arguments[index], kind);
        result = (struct value){.kind = kind, .origin = join(result.origin, arguments[index].origin)};
    }
    return result;
}
