/* Decimal numbers as tables hold them, read and written quickly, and rounded exactly. */
#ifndef IO_DECIMAL_H
#define IO_DECIMAL_H

#include <stddef.h>

constexpr size_t NUMBER_TEXT_SIZE = 32;

/* Reads a sign, digits with `mark` as their decimal mark, and an exponent. Returns where the number
 * ends, or null if none starts at `text`. One too large for a double is infinite. */
const char *decimal_read(const char *text, const char *end, char mark, double *value);

/* Whether the whole of a string is a number with a decimal point. */
bool decimal_parse(const char *text, double *value);

/* The text of "%.17g", which reads back as the same double, or "" if it is not finite. Returns the
 * length. For numbers of everyday size it is many times faster than printf. */
size_t decimal_write(double value, char text[NUMBER_TEXT_SIZE]);

#endif
