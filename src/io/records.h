/* Cuts a text file into records, a window at a time, so that the whole text is never held. */
#ifndef IO_RECORDS_H
#define IO_RECORDS_H

#include "core/error.h"

constexpr int MAX_RECORD_BYTES = 64 << 20;

/* A line, or several if a quoted cell spans them, without its line end. */
typedef struct {
    char *text;
    size_t length, line;
} record;

/* Start from {.path, .file, .size}. */
typedef struct {
    const char *path;
    int file;
    size_t size;     /* 0 if it is not known */
    record *records; /* of this window; none at the end of the file */
    size_t count;
    char *buffer;
    size_t capacity, filled, used, lines;
    bool ended;
} record_reader;

/* Moves to the next window, which ends the life of the last one's records. */
bool records_next(record_reader *self, hebb_error *error);
void records_free(record_reader *self);

/* It starts with #, and not with a spreadsheet's error value, such as #N/A. */
bool is_comment(const record *line);

/* It holds nothing but spaces, separators and quotes. */
bool is_empty(const record *line);

#endif
