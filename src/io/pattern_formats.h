/* The formats behind pattern_file_read. */
#ifndef IO_PATTERN_FORMATS_H
#define IO_PATTERN_FORMATS_H

#include "io/pattern_file.h"

typedef struct {
    const char *path;
    char *start, *end; /* the file's bytes; `end` points at an added zero */
    picture_shape expected;
} pattern_bytes;

/* Makes each of `count` rows of the file one pattern, of the expected shape if that fits. */
static inline void list_as_vectors(pattern_list *list, size_t count, size_t width,
                                   picture_shape expected)
{
    list->count = count;
    list->shape = width == expected.columns * expected.rows ? expected : (picture_shape){width, 1};
    list->vectors = true;
}

/* These name the place in their messages, and may leave `into->pixels` to be released. */
bool pbm_parse(const pattern_bytes *file, pattern_list *into, hebb_error *error);
bool pattern_array_read(const pattern_bytes *file, pattern_list *into, hebb_error *error);
bool pattern_text_parse(const pattern_bytes *file, pattern_list *into, hebb_error *error);

#endif
