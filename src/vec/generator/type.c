/* The twelve element types. */
#include "vec/generator/type.h"

#include <string.h>

static const struct element_type types[ANYCL__ELEMENT + 1] = {
    [ANYCL__TYPE_i8] = {"char", "uchar", "CHAR_MIN", "CHAR_MAX", 1, true, false, NULL},
    [ANYCL__TYPE_u8] = {"uchar", "uchar", "0", "UCHAR_MAX", 1, false, false, NULL},
    [ANYCL__TYPE_i16] = {"short", "ushort", "SHRT_MIN", "SHRT_MAX", 2, true, false, NULL},
    [ANYCL__TYPE_u16] = {"ushort", "ushort", "0", "USHRT_MAX", 2, false, false, NULL},
    [ANYCL__TYPE_i32] = {"int", "uint", "INT_MIN", "INT_MAX", 4, true, false, NULL},
    [ANYCL__TYPE_u32] = {"uint", "uint", "0", "UINT_MAX", 4, false, false, NULL},
    [ANYCL__TYPE_i64] = {"long", "ulong", "LONG_MIN", "LONG_MAX", 8, true, false, NULL},
    [ANYCL__TYPE_u64] = {"ulong", "ulong", "0", "ULONG_MAX", 8, false, false, NULL},
    [ANYCL__TYPE_f32] = {"float", "uint", "-INFINITY", "INFINITY", 4, true, true, NULL},
    [ANYCL__TYPE_f64] = {"double", "ulong", "-INFINITY", "INFINITY", 8, true, true, NULL},
    [ANYCL__TYPE_c32] = {"float2", "ulong", "0", "0", 8, true, true, "anycl_c32"},
    [ANYCL__TYPE_c64] = {"double2", "ulong2", "0", "0", 16, true, true, "anycl_c64"},
};

/* Floats pass through as the integers of their size: every supported machine is little-endian, so they and the
 * narrow integers lie in the first bytes of the union. */
union anycl__value anycl__vec_load(int type, const void *bytes)
{
    const struct element_type *element = &types[type & ANYCL__ELEMENT];
    union anycl__value value = {0};
    memcpy(&value, bytes, element->size);
    if (element->is_signed && !element->is_floating) {
        unsigned long long sign = 1ULL << (8 * element->size - 1);
        value.integer = (value.integer ^ sign) - sign;
    }
    return value;
}

void anycl__vec_store(int type, union anycl__value value, void *bytes)
{
    memcpy(bytes, &value, types[type & ANYCL__ELEMENT].size);
}

static anycl__complex_double widen(int type, union anycl__value value)
{
    switch (type) {
    case ANYCL__TYPE_f32:
        return value.as_float;
    case ANYCL__TYPE_f64:
        return value.as_double;
    case ANYCL__TYPE_c32:
        return value.as_complex_float;
    case ANYCL__TYPE_c64:
        return value.as_complex_double;
    default:
        return types[type].is_signed ? (double)(long long)value.integer : (double)value.integer;
    }
}

bool anycl__vec_convert_value(int from, int to, union anycl__value *value)
{
    anycl__complex_double number = widen(from, *value);
    double real = (double)number;
    if (to == ANYCL__TYPE_c32)
        value->as_complex_float = (anycl__complex_float)number;
    else if (to == ANYCL__TYPE_c64)
        value->as_complex_double = number;
    else if (to == ANYCL__TYPE_f32)
        value->as_float = (float)real;
    else if (to == ANYCL__TYPE_f64)
        value->as_double = real;
    else if (types[from].is_floating && real > -0x1p63 && real < 0x1p63)
        value->integer = (unsigned long long)(long long)real;
    if (types[to].is_floating)
        return types[to].complex_name || __imag__ number == 0;
    /* All ones are as good as the greatest unsigned number, so that ~0 serves any type. */
    union anycl__value kept = anycl__vec_load(to, value);
    if (!types[from].is_floating)
        return kept.integer == value->integer || value->integer == ULLONG_MAX;
    return widen(to, kept) == number;
}

const struct element_type *anycl__vec_type(int type)
{
    const struct element_type *element = &types[type & ANYCL__ELEMENT];
    return element->name ? element : NULL;
}
