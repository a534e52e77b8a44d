/* The cells of one record of delimited text, and what each holds. */
#ifndef IO_CELLS_H
#define IO_CELLS_H

#include "io/records.h"

/* Without its quotes and outer spaces. A NUL follows it, and may also lie inside it. */
typedef struct {
    const char *text;
    size_t length;
} cell;

/* Start from {}, and use it for any number of records. */
typedef struct {
    cell *of;
    size_t count;
    size_t filled;  /* up to the last cell that is not empty */
    bool malformed; /* a quote is out of place in the cell after the last */
    bool failed;    /* memory ran out, now or before */
    char *store;
    size_t room, store_room, stored;
} cells;

/* A space as the separator stands for any run of spaces and tabs. */
void cells_split(cells *self, const record *line, char separator);
void cells_free(cells *self);

typedef enum {
    CELL_MISSING, /* empty, NA, N/A or NaN */
    CELL_NUMBER,
    CELL_TRUTH, /* true or false */
    CELL_TEXT,
} cell_kind;

/* Fills `value` too, with NAN for all but numbers and truths. */
cell_kind cell_read(cell from, char mark, double *value);

/* The same with either decimal mark. */
cell_kind cell_guess(cell from);

/* The number that a mark of missing values is, with either decimal mark; NAN if it is a word. */
double marker_value(const char *text);

/* Whether it looks like a number with a currency, a percent sign or thousands separators. Such a
 * column is refused, where one of dates or words is left out. */
bool cell_is_dressed(cell from);

bool is_utf8(const char *text);

typedef struct {
    char text[64];
} excerpt;

/* The start of users' text, made safe to print in a message. */
excerpt excerpt_of(const char *text, size_t length);

#endif
