/* What a network predicts for the rows of a data source, for the report to show. */
#ifndef SIM_DATA_PREDICTIONS_H
#define SIM_DATA_PREDICTIONS_H

#include "sim/source.h"

constexpr size_t MAX_PREDICTION_POINTS = 2000;

typedef struct {
    size_t output;
    double actual, predicted;
} prediction_point;

/* The names are borrowed from the source. They are users' text, and valid UTF-8. */
typedef struct {
    bool on_test_rows;        /* else on the training rows */
    size_t rows, outputs;     /* that there are; the points may be only some of them */
    const char *const *names; /* of the labels, or of the targets; null if the latter have none */
    prediction_point *points; /* spread evenly over rows and outputs; null for labels */
    size_t point_count;
    size_t *confusion; /* for labels, else null: rows counted in [actual * outputs + predicted] */
} predictions;

/* For a source of type data_source that has targets or labels, and weights that are outputs by
 * inputs. There are at most 4096 labels. Free the result either way. */
bool predictions_make(predictions *self, const source *from, hebb_activation activation,
                      const double *weights, hebb_error *error);
void predictions_free(predictions *self);

#endif
