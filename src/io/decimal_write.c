/* A double is a whole number over a power of two, so its 17 digits are one product and a shift. */
#include "io/decimal.h"
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

constexpr int DIGITS = 17;
constexpr int MANTISSA_BITS = 52;
constexpr int EXPONENT_BIAS = 1023;

__extension__ typedef unsigned __int128 wide;

constexpr uint64_t LEAST = 10000000000000000; /* of 17 digits */

/* mantissa 10^tens / 2^twos, rounded to even. */
static uint64_t scaled(uint64_t mantissa, int tens, int twos)
{
    wide product = mantissa;
    for (; tens >= 8; tens -= 8)
        product *= 100000000;
    product *= ((const uint32_t[]){1, 10, 100, 1000, 10000, 100000, 1000000, 10000000})[tens];
    return (uint64_t)((product + ((wide)1 << (twos - 1)) - 1 + (product >> twos & 1)) >> twos);
}

/* Two halves, so that their divisions overlap. Returns the digits up to the last that is not 0. */
static size_t spell(uint64_t number, char digits[DIGITS])
{
    uint32_t high = (uint32_t)(number / 100000000), low = (uint32_t)(number % 100000000);
    for (size_t k = 8; k > 0; k--, high /= 10, low /= 10) {
        digits[k] = (char)('0' + high % 10);
        digits[k + 8] = (char)('0' + low % 10);
    }
    digits[0] = (char)('0' + high);
    size_t count = DIGITS;
    while (digits[count - 1] == '0')
        count--;
    return count;
}

size_t decimal_write(double value, char text[NUMBER_TEXT_SIZE])
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (bits == 0)
        return (size_t)(stpcpy(text, "0") - text);
    if (!isfinite(value))
        return (size_t)(stpcpy(text, "") - text);
    if (fabs(value) < 1e-4 || fabs(value) >= 1e15)
        return (size_t)strfromd(text, NUMBER_TEXT_SIZE, "%.17g", value);
    int binary = (int)(bits << 1 >> (MANTISSA_BITS + 1)) - EXPONENT_BIAS;
    uint64_t one = (uint64_t)1 << MANTISSA_BITS, mantissa = (bits & (one - 1)) | one;
    int whole =
        (int)(binary * M_LN2 / M_LN10 + 101) - 100; /* digits before the point, or one less */
    uint64_t number = scaled(mantissa, DIGITS - whole, MANTISSA_BITS - binary);
    if (number >= 10 * LEAST)
        number = scaled(mantissa, DIGITS - ++whole, MANTISSA_BITS - binary);
    char digits[DIGITS], *p = text;
    size_t count = spell(number, digits), before = whole > 0 ? (size_t)whole : 0;
    *p = '-';
    p += value < 0;
    p = whole > 0 ? mempcpy(p, digits, before) : mempcpy(p, "0.000", (size_t)(2 - whole));
    if (whole > 0 && count > before)
        *p++ = '.';
    if (count > before)
        p = mempcpy(p, digits + before, count - before);
    *p = '\0';
    return (size_t)(p - text);
}
