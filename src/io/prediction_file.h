/* A saved model's outputs for the rows of a table, as CSV or .npy. */
#ifndef IO_PREDICTION_FILE_H
#define IO_PREDICTION_FILE_H

#include "io/prepare.h"
#include <stdio.h>

typedef struct {
    const model *saved;
    const double *weights;
    const table_rows *inputs;
    bool as_array;
} prediction_file;

/* Lists the rows from `first` on, out of `count`, that have a prediction. Returns how many. */
size_t predictable_rows(const prediction_file *self, size_t first, size_t count, uint32_t *chosen);

/* A file_writer for a prediction_file. Each row of inputs gives one row: empty cells, or NAN, if
 * it has no prediction. For labels, CSV has the class first, and both have each class's output. */
bool prediction_file_write(FILE *file, const void *context, hebb_error *error);

#endif
