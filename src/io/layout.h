/* Where a text table's header and first row lie, among titles and rows of units. */
#ifndef IO_LAYOUT_H
#define IO_LAYOUT_H

#include "io/dialect.h"

/* What one record of the sample holds. */
typedef struct {
    size_t count, filled, numbers;
    size_t words, gaps; /* text and missing values, in columns that are mostly numbers */
} outline;

typedef struct {
    table *into;
    text_sample sample;
    size_t usual_count;
    bool any_numbers;
    outline lines[SAMPLE_RECORDS];
    size_t header; /* SIZE_MAX if there is none */
    size_t first;  /* of the data */
} layout;

static inline const cells *layout_cells(layout *self, size_t index)
{
    cells_split(&self->sample.row, self->sample.of[index], self->into->separator);
    return &self->sample.row;
}

/* Given the sample and the separator, sets `header`, `first` and the table's `numeric`. */
void layout_find(layout *self, header_choice header);

/* R, and pandas between spaces, number the rows in a column that the header leaves out. */
bool layout_omits_row_numbers(const layout *self, size_t index);

#endif
