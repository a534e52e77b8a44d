/* Turns one record of a text table into numbers. */
#ifndef IO_TEXT_ROW_H
#define IO_TEXT_ROW_H

#include "io/table.h"

typedef struct {
    const table *from;
    const table_request *request;
    const bool *numbers; /* for each column, whether it is wanted as a number */
    size_t label_column; /* SIZE_MAX if there is none */
    char mark;
} row_format;

/* Fills `values`, as wide as the table, in the columns wanted as numbers. `label` is left inside
 * the record, whose text may change, and is empty if it is missing. `room` is for splitting. */
bool row_read(const row_format *format, const record *line, cells *room, double *values,
              cell *label, hebb_error *error);

#endif
