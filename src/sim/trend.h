/* Which way a curve is heading at its end, as far as its intervals can tell. */
#ifndef SIM_TREND_H
#define SIM_TREND_H

#include "sim/series.h"

typedef enum {
    FALLING,
    RISING,
    FLAT,
    UNCLEAR,
} trend;

/* These take a series that did not diverge, and a metric whose loss starts at outcome.start. */
trend trend_of(const series *of, metric which);

/* The mean at a checkpoint and before any training, on a scale where less is better. */
double loss_at(const series *of, metric which, size_t checkpoint);
double starting_loss(const series *of);

/* The last checkpoint with at most 1 / factor of all the samples, or the first if there is none. */
size_t checkpoint_before(const series *of, double factor);

/* Of log loss against log samples, by least squares over these checkpoints; NAN if there is none.
 */
double fitted_slope(const series *of, metric which, size_t from, size_t to);

#endif
