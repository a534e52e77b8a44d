/* Black and white patterns from a file: pictures in # and ., PBM images, or rows of numbers. */
#ifndef IO_PATTERN_FILE_H
#define IO_PATTERN_FILE_H

#include "core/error.h"
#include <stdint.h>

constexpr int MAX_PATTERNS = 1000000;
constexpr int MAX_PATTERN_PIXELS = 1 << 16;
constexpr int MAX_PIXELS_IN_ALL = 1 << 28;
constexpr int MAX_PATTERN_FILE_BYTES = 1 << 28;

typedef struct {
    size_t columns, rows;
} picture_shape;

typedef struct {
    size_t count;
    picture_shape shape;
    bool vectors;    /* each was one row of the file, so its pixels are in the network's order */
    bool numbers;    /* typed as numbers, not drawn */
    bool zero_one;   /* the file writes white as 0 */
    uint8_t *pixels; /* 1 for black, pattern after pattern; release it with free() */
} pattern_list;

/* `expected` is the shape that the patterns must have, or zeros to take the file's. */
bool pattern_file_read(const char *path, picture_shape expected, pattern_list *into,
                       hebb_error *error);

/* Refuses patterns that pass a limit. Each number may be up to 2^31. */
bool pattern_limits_check(size_t count, picture_shape shape, hebb_error *error);

#endif
