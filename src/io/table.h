/* A table of numbers in a .npy or delimited text file: open it, choose columns, read them. */
#ifndef IO_TABLE_H
#define IO_TABLE_H

#include "io/labels.h"
#include <stdint.h>

constexpr int MAX_TABLE_COLUMNS = 1 << 21;
constexpr int MAX_TABLE_ROWS = 2000000000;

/* Sums of squares of larger values could overflow. */
constexpr double MAX_MAGNITUDE = 1e100;

typedef enum {
    HEADER_AUTO,
    HEADER_PRESENT,
    HEADER_ABSENT,
} header_choice;

typedef struct {
    size_t rows, item_bytes, offset;
    char kind; /* NumPy's b, i, u or f; 0 if the table is text */
    bool swapped, by_column;
} array_layout;

typedef struct {
    const char *path;
    notes *notes;        /* hears of all that is skipped */
    const char *missing; /* a number or word that marks a missing value, or null */
    double marker;       /* its value, or NAN */
    size_t width;
    char **names;          /* one for each column, perhaps empty; null without a header */
    bool names_in_comment; /* so they may be no names at all */
    bool *numeric;         /* whether each column's first rows hold any number; null if all do */
    int file;
    size_t file_bytes; /* 0 for a pipe */
    array_layout array;
    record_reader text;
    char separator;
    size_t first_record;    /* of the data, in the first window */
    bool may_be_one_column; /* of decimal commas, though it is read as two of whole numbers */
} table;

typedef struct {
    const size_t *columns; /* from 0, in any order, and perhaps repeated */
    size_t count;
    label_set *labels; /* if not null, the last column holds labels, read as class numbers */
    bool brief;        /* the rows are read-only and soon done with, so they may stay in the file */
} table_request;

typedef struct {
    double *values; /* rows by columns, with NAN where one is missing */
    size_t rows, columns;
    uint32_t *lines; /* of each row, or 0 for a row with no cell filled; null for .npy */
    size_t trailing; /* further rows, held but not counted, of only separators or quotes */
    bool complete;   /* no value is missing; false if that is not known */
    void *mapping;   /* of the whole file, if the values lie in that */
    size_t mapped_bytes;
} table_rows;

/* Finds the format, the width and the header. Close the table either way. */
bool table_open(table *self, const char *path, header_choice header, const char *missing,
                notes *skipped, hebb_error *error);
void table_close(table *self);

/* Reads all the rows, once. There is at least one. Free them either way. */
bool table_read(table *self, const table_request *request, table_rows *into, hebb_error *error);
void table_rows_free(table_rows *self);

/* Closes the gaps that empty rows leave. */
void table_rows_compact(table_rows *self);

static inline bool row_is_empty(const table_rows *self, size_t row)
{
    return self->lines && self->lines[row] == 0;
}

/* Whether a cell is spelt as the mark of a missing value is. */
bool is_marker(const table *self, cell text);

/* Whether the text shows the habits of those who write decimal commas. */
bool suggests_decimal_commas(const table *self);

typedef struct {
    char text[96];
} place_text;

/* "column 3", or "column 3 (load)". */
place_text column_place(const table *self, size_t column);

/* What follows the path in a message: ":12" for a line of text, or ": row 12". */
place_text row_place(const table_rows *self, size_t row);

/* Whether two paths lead to one file. */
bool is_same_file(const char *one, const char *other);

/* The two formats, for table.c. */
bool npy_open(table *self, hebb_error *error);
bool npy_read(const table *self, const table_request *request, table_rows *into, hebb_error *error);
bool text_open(table *self, header_choice header, hebb_error *error);
bool text_read(table *self, const table_request *request, table_rows *into, hebb_error *error);

/* Takes the first row of a table without a header as one after all, if it has all these names. */
bool text_find_header(table *self, const char *const *names, size_t count, hebb_error *error);

#endif
