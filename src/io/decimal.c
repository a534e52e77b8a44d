/* Up to 19 digits times a small power of ten need one correctly rounded operation (Clinger, "How
 * to read floating point numbers accurately", 1990). Only the rest go to strtod. */
#include "io/decimal.h"
#include <endian.h>
#include <float.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_DIGITS = 19;   /* that 64 bits always hold */
constexpr int MAX_POWER = 22;       /* of ten that a double holds */
constexpr int MAX_LONG_POWER = 27;  /* and that 64 bits of mantissa hold */
constexpr size_t MAX_LENGTH = 1100; /* enough to write any double in full */

static const double powers[MAX_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                             1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                             1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline const char *add_digits(const char *p, const char *end, uint64_t *number)
{
    uint64_t sum = *number;
    for (; p < end && is_digit(*p); p++)
        sum = sum * 10 + (uint64_t)(*p - '0');
    *number = sum;
    return p;
}

/* The same, up to eight at a time: neighbouring bytes are joined, then pairs, then fours. */
static inline const char *add_many_digits(const char *p, const char *end, uint64_t *number)
{
    static const uint32_t shifts[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    for (uint64_t word = 0; end - p >= 8; p += 8) {
        memcpy(&word, p, sizeof word);
        word = le64toh(word) ^ 0x3030303030303030;
        uint64_t others = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
        unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        word = word << (32 - 4 * count) << (32 - 4 * count);
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
        *number = *number * shifts[count] + (uint32_t)(word * 10000 + (word >> 32));
        if (others)
            return p + count;
    }
    return add_digits(p, end, number);
}

static inline const char *read_exponent(const char *p, const char *end, long *exponent)
{
    if (end - p < 2 || (*p | 0x20) != 'e')
        return p;
    const char *digit = p + 1 + (p[1] == '-' || p[1] == '+');
    if (digit == end || !is_digit(*digit))
        return p;
    long size = 0;
    for (; digit < end && is_digit(*digit); digit++)
        size = size < 100000 ? size * 10 + (*digit - '0') : size;
    *exponent += p[1] == '-' ? -size : size;
    return digit;
}

/* Rounding twice errs only when the first result lies halfway between two doubles. */
static inline bool scale_long(uint64_t digits, long exponent, double *value)
{
    long size = labs(exponent);
    if ((LDBL_MANT_DIG != 64 && LDBL_MANT_DIG != 113) || size > MAX_LONG_POWER)
        return false;
    long double power = (long double)powers[size / 2] * powers[size - size / 2];
    long double wide = exponent < 0 ? (long double)digits / power : (long double)digits * power;
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return mirrored == wide || (double)mirrored != mirrored;
}

static inline bool scale(uint64_t digits, long exponent, double *value)
{
    if (digits >> DBL_MANT_DIG || labs(exponent) > MAX_POWER)
        return scale_long(digits, exponent, value);
    double whole = (double)(int64_t)digits;
    *value = exponent < 0 ? whole / powers[-exponent] : whole * powers[exponent];
    return true;
}

static size_t leading_zeros(const char *p, const char *end, char mark)
{
    size_t zeros = 0;
    for (; p < end && (*p == '0' || *p == mark); p++)
        zeros += *p == '0';
    return zeros;
}

static __attribute__((noinline)) bool read_slowly(const char *text, const char *end, char mark,
                                                  double *value)
{
    char copy[MAX_LENGTH + 1];
    size_t length = (size_t)(end - text);
    if (length > MAX_LENGTH)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    char *point = strchr(copy, mark);
    if (point)
        *point = '.';
    *value = strtod(copy, nullptr);
    return true;
}

const char *decimal_read(const char *text, const char *end, char mark, double *value)
{
    if (text == end)
        return nullptr;
    /* Signs come at random, so they are handled without a branch. */
    static const double signs[] = {1, -1};
    bool negative = *text == '-';
    const char *start = text + (negative | (*text == '+'));
    uint64_t digits = 0;
    const char *p = add_digits(start, end, &digits);
    size_t count = (size_t)(p - start);
    long exponent = 0;
    if (p < end && *p == mark) {
        const char *fraction = p + 1;
        p = add_many_digits(fraction, end, &digits);
        exponent = fraction - p;
        count += (size_t)(p - fraction);
    }
    if (count == 0)
        return nullptr;
    if (count > MAX_DIGITS)
        count -= leading_zeros(start, p, mark);
    p = read_exponent(p, end, &exponent);
    double size = 0;
    if ((count > MAX_DIGITS || !scale(digits, exponent, &size)) &&
        !read_slowly(start, p, mark, &size))
        return nullptr;
    *value = size * signs[negative];
    return p;
}

bool decimal_parse(const char *text, double *value)
{
    const char *end = text + strlen(text);
    return decimal_read(text, end, '.', value) == end;
}
