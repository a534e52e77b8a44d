/* Reads a results folder with code that the program does not share. Whatever is missing ends the
 * test, and what is returned lasts until the test ends. */
#ifndef SUPPORT_RESULTS_H
#define SUPPORT_RESULTS_H

#include "harness.h"
#include <jansson.h>
#include <stdint.h>

/* A cell of FOLDER/curves.csv, or NAN if it is empty. In a sweep, `rule` goes on with the swept
 * cells, as in "delta,0.01". */
double curve_at(const char *folder, const char *rule, const char *metric, const char *column,
                uint64_t samples);
double curve_last(const char *folder, const char *rule, const char *metric, const char *column);

json_t *read_json(const char *path);

/* From FOLDER/summary.json: the array of series, and the first series of a rule. */
json_t *summary_series(const char *folder);
json_t *summary_of(const char *folder, const char *rule);

/* Members by a path such as "final.weight_error". A null reads as NAN, or as null. */
double number_in(const json_t *object, const char *path);
const char *text_in(const json_t *object, const char *path);

typedef struct {
    size_t rows, columns;
    double *values;
} test_matrix;

/* A two-dimensional .npy of float64, in C order. */
test_matrix read_npy(const char *path);

#endif
