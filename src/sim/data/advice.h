/* Tells the user what in the training rows will hold the rules back. */
#ifndef SIM_DATA_ADVICE_H
#define SIM_DATA_ADVICE_H

#include "sim/data/data.h"

/* The training inputs or targets, as the rule sees them. Absent targets have no width. */
typedef struct {
    size_t width;
    const double *mean, *variance;
} column_summary;

static inline double column_total(const double *values, size_t count)
{
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += values[k];
    return sum;
}

/* Sets the source's advice and adds notes, once its facts are known. */
bool data_advise(data_samples *self, column_summary x, column_summary t, notes *said,
                 hebb_error *error);

#endif
