/* From a table's values to a network's inputs. Training and saved models share this code. */
#ifndef IO_PREPARE_H
#define IO_PREPARE_H

#include "io/model.h"
#include "io/table.h"

/* Fills `to` with the `count` rows of `from` that `chosen` lists, each followed by the bias if
 * there is one. They may have missing values only if the steps fill those in. */
void prepare_rows(const preparation *steps, hebb_matrix from, const uint32_t *chosen, size_t count,
                  double *to);

/* Some neighbouring columns of rows that were read, and where they came from. */
typedef struct {
    hebb_matrix values;
    const table_rows *read;
    const char *path;
    const size_t *columns; /* in the file */
} table_view;

/* If the steps have a binary coding, refuses rows that hold other than 0 and 1, or -1 and 1. */
bool prepare_check(const preparation *steps, const table_view *from, const uint32_t *chosen,
                   size_t count, hebb_error *error);

bool any_missing(const double *values, size_t count);

#endif
