/* OpenCL's formats are C's with a vector size added. Each element goes through the C library's printf, with a format
 * rebuilt from checked parts and a value read by its true type, so a format that does not match cannot do harm. */
#include "runtime/cpu/launch/code/print.h"

#include "runtime/cpu/objects/arithmetic.h"

#include <CL/cl_half.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_FIELD = 1 << 20, MAX_FLAGS = 5, FORMAT_CAPACITY = 16 };

struct conversion {
    char flags[MAX_FLAGS + 1];
    int width, precision; /* a precision below 0 is none */
    unsigned element_count;
    unsigned integer_size; /* from the length modifier */
    char letter;
};

struct printer {
    const struct print_call *call;
    const char *cursor;
    uint32_t next_argument;
    struct buffer *text;
};

static const struct abi_print_argument *take_argument(struct printer *printer)
{
    const struct print_call *call = printer->call;
    return printer->next_argument < call->count ? &call->arguments[printer->next_argument++] : NULL;
}

static uint64_t element_bits(const struct printer *printer, const struct abi_print_argument *argument, unsigned index)
{
    uint64_t bits = 0;
    memcpy(&bits, printer->call->values + argument->offset + (size_t)index * argument->element_size,
           smaller(argument->element_size, sizeof bits));
    return bits;
}

/* Reading a conversion */

static bool accept(struct printer *printer, const char *expected)
{
    size_t length = strlen(expected);
    if (strncmp(printer->cursor, expected, length) != 0)
        return false;
    printer->cursor += length;
    return true;
}

static bool read_number(struct printer *printer, int *number)
{
    *number = 0;
    if (accept(printer, "*")) {
        const struct abi_print_argument *argument = take_argument(printer);
        *number = argument ? (int32_t)element_bits(printer, argument, 0) : LARGEST_FIELD;
    }
    for (; *printer->cursor >= '0' && *printer->cursor <= '9' && *number >= 0 && *number < LARGEST_FIELD;
         printer->cursor++)
        *number = *number * 10 + (*printer->cursor - '0');
    return *number > -LARGEST_FIELD && *number < LARGEST_FIELD;
}

static unsigned read_length_modifier(struct printer *printer)
{
    if (accept(printer, "hh"))
        return sizeof(int8_t);
    if (accept(printer, "hl"))
        return sizeof(int32_t);
    if (accept(printer, "h"))
        return sizeof(int16_t);
    /* Only l is OpenCL, but kernels are written by people who know C. */
    if (accept(printer, "ll") || accept(printer, "l") || accept(printer, "z") || accept(printer, "t"))
        return sizeof(int64_t);
    return 0;
}

static bool read_conversion(struct printer *printer, struct conversion *conversion)
{
    *conversion = (struct conversion){.precision = -1};
    for (; *printer->cursor && strchr("-+ #0", *printer->cursor); printer->cursor++) {
        if (!strchr(conversion->flags, *printer->cursor))
            conversion->flags[strlen(conversion->flags)] = *printer->cursor;
    }
    int element_count = 1;
    if (!read_number(printer, &conversion->width) ||
        (accept(printer, ".") && !read_number(printer, &conversion->precision)) ||
        (accept(printer, "v") && !read_number(printer, &element_count)))
        return false;
    conversion->element_count = (unsigned)element_count;
    conversion->integer_size = read_length_modifier(printer);
    if (conversion->integer_size == 0 && element_count == 1)
        conversion->integer_size = sizeof(int32_t);
    conversion->letter = *printer->cursor;
    return element_count > 0 && conversion->letter && *printer->cursor++;
}

/* Printing one element */

static void make_format(const struct conversion *conversion, const char *length, char format[FORMAT_CAPACITY])
{
    (void)snprintf(format, FORMAT_CAPACITY, "%%%s*.*%s%c", conversion->flags, length, conversion->letter);
}

static void print_integer(struct buffer *text, const struct conversion *conversion, uint64_t bits, unsigned size)
{
    if (conversion->integer_size)
        size = (unsigned)smaller(size, conversion->integer_size);
    unsigned spare_bits = 64 - 8 * (unsigned)clamped(size, 1, sizeof bits);
    bits <<= spare_bits;
    bool is_signed = conversion->letter == 'd' || conversion->letter == 'i';
    long long value = is_signed ? (int64_t)bits >> spare_bits : (int64_t)(bits >> spare_bits);
    char format[FORMAT_CAPACITY];
    make_format(conversion, "ll", format);
    anycl__buffer_printf(text, format, conversion->width, conversion->precision, value);
}

/* Khronos's routine overflows an int when it shifts the sign. */
static double decode_half(uint64_t bits)
{
    double magnitude = cl_half_to_float((cl_half)(bits & INT16_MAX));
    return bits > INT16_MAX ? -magnitude : magnitude;
}

static double decode_real(uint64_t bits, unsigned size)
{
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } real = {bits};
    return size == sizeof(cl_half) ? decode_half(bits) : size == sizeof(float) ? real.narrow : real.wide;
}

/* The application's locale may have another decimal point, and a comma would clash with those of vectors. */
static void restore_decimal_point(struct buffer *text, size_t start)
{
    const char *point = localeconv()->decimal_point;
    char *found = text->failed || strcmp(point, ".") == 0 ? NULL : strstr(text->data + start, point);
    if (!found)
        return;
    const char *rest = found + strlen(point);
    *found = '.';
    memmove(found + 1, rest, strlen(rest) + 1);
    text->size -= strlen(point) - 1;
}

static void print_real(struct buffer *text, const struct conversion *conversion, double value)
{
    char format[FORMAT_CAPACITY];
    make_format(conversion, "", format);
    size_t start = text->size;
    /* Whether an operation's NaN is negative depends on the processor. */
    anycl__buffer_printf(text, format, conversion->width, conversion->precision, isnan(value) ? fabs(value) : value);
    restore_decimal_point(text, start);
}

static int padded_width(const struct conversion *conversion)
{
    return strchr(conversion->flags, '-') && conversion->width > 0 ? -conversion->width : conversion->width;
}

static bool print_element(struct printer *printer, const struct conversion *conversion,
                          const struct abi_print_argument *argument, unsigned index)
{
    uint64_t bits = element_bits(printer, argument, index);
    struct buffer *text = printer->text;
    if (argument->kind == ABI_PRINT_FLOAT) {
        if (!strchr("aAeEfFgG", conversion->letter))
            return false;
        print_real(text, conversion, decode_real(bits, argument->element_size));
    } else if (strchr("diouxX", conversion->letter)) {
        print_integer(text, conversion, bits, argument->element_size);
    } else if (conversion->letter == 'c') {
        anycl__buffer_printf(text, "%*c", padded_width(conversion), (unsigned char)bits);
    } else if (conversion->letter == 'p') {
        char address[sizeof "0x" + 2 * sizeof bits];
        (void)snprintf(address, sizeof address, "0x%llx", (unsigned long long)bits);
        anycl__buffer_printf(text, "%*s", padded_width(conversion), address);
    } else if (conversion->letter == 's' && argument->kind == ABI_PRINT_POINTER) {
        const char *string = bits ? (const char *)(uintptr_t)bits : "(null)";
        anycl__buffer_printf(text, "%*.*s", padded_width(conversion), conversion->precision, string);
    } else {
        return false;
    }
    return true;
}

static bool print_conversion(struct printer *printer)
{
    if (accept(printer, "%")) {
        anycl__buffer_append_text(printer->text, "%");
        return true;
    }
    struct conversion conversion;
    const struct abi_print_argument *argument = read_conversion(printer, &conversion) ? take_argument(printer) : NULL;
    if (!argument || argument->count < conversion.element_count)
        return false;
    for (unsigned i = 0; i < conversion.element_count; i++) {
        if (i > 0)
            anycl__buffer_append_text(printer->text, ",");
        if (!print_element(printer, &conversion, argument, i))
            return false;
    }
    return true;
}

bool anycl__print_format(const struct print_call *call, struct buffer *text)
{
    struct printer printer = {call, call->format, 0, text};
    for (;;) {
        size_t length = strcspn(printer.cursor, "%");
        anycl__buffer_append(text, printer.cursor, length);
        printer.cursor += length;
        if (!accept(&printer, "%"))
            return !text->failed;
        if (!print_conversion(&printer))
            return false;
    }
}

int32_t ABI_CALL anycl__print(const struct abi_launch *launch, const char *format,
                              const struct abi_print_argument *arguments, uint32_t count, const void *values)
{
    (void)launch;
    struct buffer text = {0};
    bool printed = format && anycl__print_format(&(struct print_call){format, arguments, count, values}, &text);
    if (text.size > 0 && (fwrite(text.data, 1, text.size, stdout) != text.size || fflush(stdout) != 0))
        printed = false;
    anycl__buffer_free(&text);
    return printed ? 0 : -1;
}
