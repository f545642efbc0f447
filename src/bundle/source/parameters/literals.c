/* Reads literals by the rules of OpenCL C. */
#include "bundle/source/parameters/literals.h"

#include "bundle/source/options.h"
#include "bundle/source/parameters/reals.h"
#include "os/ascii.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define BLANKS " \t\f\v"
#define DECIMAL_DIGITS "0123456789"
#define HEX_DIGITS DECIMAL_DIGITS "abcdefABCDEF"

static const struct scalar {
    const char *name, *other_names;
    int64_t least;
    uint64_t greatest;
} scalars[] = {
    [SCALAR_BOOL] = {"bool", "", 0, 1},
    [SCALAR_CHAR] = {"char", "signed char,", INT8_MIN, INT8_MAX},
    [SCALAR_UCHAR] = {"uchar", "unsigned char,", 0, UINT8_MAX},
    [SCALAR_SHORT] = {"short", "", INT16_MIN, INT16_MAX},
    [SCALAR_USHORT] = {"ushort", "unsigned short,", 0, UINT16_MAX},
    [SCALAR_INT] = {"int", "", INT32_MIN, INT32_MAX},
    [SCALAR_UINT] = {"uint", "unsigned,unsigned int,", 0, UINT32_MAX},
    [SCALAR_LONG] = {"long", "ptrdiff_t,intptr_t,", INT64_MIN, INT64_MAX},
    [SCALAR_ULONG] = {"ulong", "unsigned long,size_t,uintptr_t,", 0, UINT64_MAX},
    [SCALAR_HALF] = {"half", "", 0, 0},
    [SCALAR_FLOAT] = {"float", "", 0, 0},
    [SCALAR_DOUBLE] = {"double", "", 0, 0},
};

const char *anycl__scalar_name(uint32_t type)
{
    return type < COUNT(scalars) ? scalars[type].name : "unknown";
}

bool anycl__find_scalar(const char *name, uint32_t *type)
{
    for (*type = 0; *type < COUNT(scalars); ++*type) {
        if (strcmp(scalars[*type].name, name) == 0)
            return true;
        for (const char *other = scalars[*type].other_names; *other; other = strchr(other, ',') + 1)
            if (strcspn(other, ",") == strlen(name) && starts_with(other, name))
                return true;
    }
    return false;
}

static bool is_real(uint32_t type)
{
    return type >= SCALAR_HALF;
}

/* `*at` is after the letter. */
static bool read_exponent(const char **at, long *exponent)
{
    enum { FAR = 100000000 };
    const char *digit = *at + (**at == '+' || **at == '-');
    size_t count = strspn(digit, DECIMAL_DIGITS);
    for (size_t i = 0; i < count && *exponent < FAR; i++)
        *exponent = *exponent * 10 + (digit[i] - '0');
    *exponent = **at == '-' ? -*exponent : *exponent;
    *at = digit + count;
    return count > 0;
}

static enum literal_status read_real(const char **at, bool is_hex, uint32_t option_flags, struct literal *literal)
{
    const char *digits = is_hex ? HEX_DIGITS : DECIMAL_DIGITS;
    struct bytes whole = {*at, strspn(*at, digits)};
    *at += whole.size + ((*at)[whole.size] == '.');
    struct bytes fraction = {*at, strspn(*at, digits)};
    *at += fraction.size;
    long exponent = 0;
    bool has_exponent = ascii_lower(**at) == (is_hex ? 'p' : 'e');
    *at += has_exponent;
    if (whole.size + fraction.size == 0 || (has_exponent ? !read_exponent(at, &exponent) : is_hex))
        return LITERAL_MALFORMED;
    int suffix = ascii_lower(**at);
    *at += suffix == 'f' || suffix == 'h';
    bool is_single = suffix == 'f' || option_flags & OPTION_SINGLE_PRECISION_CONSTANT;
    literal->type = suffix == 'h' ? SCALAR_HALF : is_single ? SCALAR_FLOAT : SCALAR_DOUBLE;
    struct real real = anycl__real_of_digits(whole, fraction, is_hex ? 16 : 10, exponent);
    return anycl__round_real(real, literal->type, &literal->bits) ? LITERAL_OK : LITERAL_OUT_OF_RANGE;
}

/* Returns false if the number has more than 64 bits. */
static bool read_digits(const char **at, unsigned base, uint64_t *number)
{
    bool overflows = false;
    *number = 0;
    for (const char *digit; (digit = memchr(HEX_DIGITS, ascii_lower(**at), base)); ++*at) {
        unsigned value = (unsigned)(*digit <= '9' ? *digit - '0' : *digit - 'a' + 10);
        overflows |= __builtin_mul_overflow(*number, base, number) || __builtin_add_overflow(*number, value, number);
    }
    return !overflows;
}

static bool take_letter(const char **at, char letter)
{
    bool is_there = ascii_lower(**at) == letter;
    *at += is_there;
    return is_there;
}

static enum literal_status read_integer(const char **at, unsigned base, struct literal *literal)
{
    const char *start = *at;
    bool fits = read_digits(at, base, &literal->bits);
    if (*at == start)
        return LITERAL_MALFORMED;
    bool is_unsigned = take_letter(at, 'u'), is_long = take_letter(at, 'l');
    *at += is_long && **at == (*at)[-1];
    is_unsigned = is_unsigned || take_letter(at, 'u');
    /* The first type that the suffix allows and that holds the number. */
    for (literal->type = is_long ? SCALAR_LONG : SCALAR_INT; literal->type < SCALAR_ULONG; literal->type++)
        if (literal->bits <= scalars[literal->type].greatest &&
            (scalars[literal->type].least ? !is_unsigned : is_unsigned || base != 10))
            break;
    return fits ? LITERAL_OK : LITERAL_OUT_OF_RANGE;
}

/* `*at` is after the opening quote. */
static enum literal_status read_character(const char **at, struct literal *literal)
{
    static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    uint64_t code = (unsigned char)**at;
    if (!code || code == '\'' || code > INT8_MAX)
        return LITERAL_MALFORMED;
    const char *escape = ++*at, *letter = memchr(letters, *escape, sizeof letters - 1);
    if (code == '\\' && letter) {
        code = (unsigned char)meanings[letter - letters];
        ++*at;
    } else if (code == '\\') {
        const char *digits = *at += *escape == 'x';
        if (!read_digits(at, digits == escape ? 8 : 16, &code) || *at == digits || code > UINT8_MAX)
            return LITERAL_MALFORMED;
    }
    *literal = (struct literal){SCALAR_INT, code > INT8_MAX ? code - UINT8_MAX - 1 : code};
    return take_letter(at, '\'') ? LITERAL_OK : LITERAL_MALFORMED;
}

static enum literal_status read_bare_literal(const char **at, uint32_t option_flags, struct literal *literal)
{
    if (starts_with(*at, "true") || starts_with(*at, "false")) {
        *literal = (struct literal){SCALAR_INT, **at == 't'};
        *at += strlen(literal->bits ? "true" : "false");
        return LITERAL_OK;
    }
    if (take_letter(at, '\''))
        return read_character(at, literal);
    unsigned base = starts_ignoring_case(*at, "0x") ? 16 : starts_ignoring_case(*at, "0b") ? 2 : 10;
    *at += base == 10 ? 0 : 2;
    int next = ascii_lower((*at)[strspn(*at, base == 16 ? HEX_DIGITS : DECIMAL_DIGITS)]);
    if (base != 2 && (next == '.' || next == (base == 16 ? 'p' : 'e')))
        return read_real(at, base == 16, option_flags, literal);
    return read_integer(at, base == 10 && **at == '0' ? 8 : base, literal);
}

static void negate(struct literal *literal)
{
    unsigned width = literal->type == SCALAR_HALF ? 16 : literal->type == SCALAR_FLOAT ? 32 : 64;
    literal->bits = is_real(literal->type) ? literal->bits ^ UINT64_C(1) << (width - 1) : 0 - literal->bits;
    if (literal->type == SCALAR_UINT)
        literal->bits &= UINT32_MAX;
}

enum literal_status anycl__read_literal(const char *text, uint32_t option_flags, struct literal *literal)
{
    const char *at = text;
    *literal = (struct literal){0};
    size_t depth = 0;
    bool is_negative = false;
    for (; *at && strchr(BLANKS "(+-", *at); at++) {
        if ((*at == '+' || *at == '-') && at[1] == *at)
            return LITERAL_MALFORMED;
        depth += *at == '(';
        is_negative ^= *at == '-';
    }
    enum literal_status status = read_bare_literal(&at, option_flags, literal);
    for (; *at && strchr(depth ? BLANKS ")" : BLANKS, *at); at++)
        depth -= *at == ')';
    if (is_negative)
        negate(literal);
    return *at || depth ? LITERAL_MALFORMED : status;
}

enum literal_status anycl__convert_literal(struct literal literal, uint32_t type, uint64_t *value)
{
    bool is_negative = scalars[literal.type].least && literal.bits >> 63;
    if (type >= COUNT(scalars))
        return LITERAL_OUT_OF_RANGE;
    if (is_real(type)) {
        struct real real = is_real(literal.type)
                               ? anycl__real_of_bits(literal.bits, literal.type)
                               : (struct real){is_negative ? 0 - literal.bits : literal.bits, 0, is_negative};
        return anycl__round_real(real, type, value) ? LITERAL_OK : LITERAL_OUT_OF_RANGE;
    }
    if (is_real(literal.type))
        return LITERAL_NOT_AN_INTEGER;
    *value = scalar_is_wide(type) ? literal.bits : literal.bits & UINT32_MAX;
    bool fits = is_negative ? (int64_t)literal.bits >= scalars[type].least : literal.bits <= scalars[type].greatest;
    return fits ? LITERAL_OK : LITERAL_OUT_OF_RANGE;
}

void anycl__explain_literal(const struct bundle_parameter *parameter, const char *text, enum literal_status status,
                            struct buffer *log)
{
    static const char *const reasons[] = {
        [LITERAL_OK] = "",
        [LITERAL_MALFORMED] = "is not a number such as 16, -3 or 0.5f",
        [LITERAL_NOT_AN_INTEGER] = "is not an integer",
        [LITERAL_OUT_OF_RANGE] = "is out of range",
    };
    anycl__buffer_printf(log, "the parameter %s has the type %s, and its value '%.200s' %s\n", parameter->name,
                         anycl__scalar_name(parameter->type), text, reasons[status]);
}

void anycl__explain_conversion(const struct bundle_parameter *parameter, const char *text, struct literal literal,
                               struct buffer *log)
{
    anycl__buffer_printf(log,
                         "the parameter %s has the type %s, so its value '%.200s' is converted; a build from source "
                         "would compute with it as %s\n",
                         parameter->name, anycl__scalar_name(parameter->type), text, anycl__scalar_name(literal.type));
}
