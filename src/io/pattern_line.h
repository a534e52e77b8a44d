/* One line of a text file of patterns. */
#ifndef IO_PATTERN_LINE_H
#define IO_PATTERN_LINE_H

#include "core/error.h"
#include <stdint.h>

typedef enum {
    LINE_BLANK,
    LINE_COMMENT,
    LINE_CAPTION, /* words with no comment mark, such as a title or a header */
    LINE_HASHES,  /* only #: a black row, or a rule drawn around a comment */
    LINE_PICTURE,
    LINE_NUMBERS,
} line_kind;

typedef struct {
    line_kind kind;
    const char *start, *end; /* without a row's trailing comment */
    size_t marks;            /* how many # and . there are */
} pattern_line;

/* The ways that rows of numbers have written white so far. */
typedef struct {
    bool zero, minus_one;
} white_codes;

#define PIXEL_ADVICE "but a pixel is 1 for black, and for white 0 throughout or -1 throughout"

/* False if the value is no pixel, or is a second way to write white. */
static inline bool pixel_from_number(double value, white_codes *whites, uint8_t *pixel)
{
    whites->zero |= value == 0;
    whites->minus_one |= value == -1;
    *pixel = value == 1;
    return (value == 1 || value == 0 || value == -1) && !(whites->zero && whites->minus_one);
}

pattern_line pattern_line_classify(const char *start, const char *end);

/* Both add at most one pixel for each byte of the line, and count them in `width`. */
bool pattern_line_picture(const pattern_line *line, uint8_t *pixels, size_t *width,
                          hebb_error *error);
bool pattern_line_numbers(const pattern_line *line, white_codes *whites, uint8_t *pixels,
                          size_t *width, hebb_error *error);

#endif
