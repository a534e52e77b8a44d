/* Decimal numbers as tables hold them, read and written quickly, and rounded exactly. */
#ifndef IO_DECIMAL_H
#define IO_DECIMAL_H

#include "io/output.h"

/* Reads a sign, digits with `mark` as their decimal mark, and an exponent. Returns where the number
 * ends, or NULL if none starts at `text`. One too large for a double is infinite. */
const char *decimal_read(const char *text, const char *end, char mark, double *value);

/* Whether the whole of a string is a number with a decimal point. */
bool decimal_parse(const char *text, double *value);

/* The same text as format_number gives, many times faster for numbers of everyday size. */
size_t decimal_write(double value, char text[NUMBER_TEXT_SIZE]);

#endif
