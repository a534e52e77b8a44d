/* Runs a network over a set of rows. */
#ifndef SIM_DATA_SCORE_H
#define SIM_DATA_SCORE_H

#include "sim/data/data.h"

typedef struct {
    double squares; /* of the errors, over rows and outputs */
    size_t correct; /* labels */
} score;

size_t score_scratch_bytes(const data_samples *from);

/* For labels, `choices` may have room for the class given to each row. False if memory ran out. */
bool score_rows(const data_samples *from, const row_set *set, hebb_activation activation,
                const double *weights, uint32_t *choices, score *total);

#endif
