/* Second moments of a set of rows, which give a linear network's error without a pass over them. */
#ifndef SIM_DATA_MOMENTS_H
#define SIM_DATA_MOMENTS_H

#include "sim/data/data.h"

/* Sums over the rows, where r = t - W0 x is the residual of some reference weights W0. */
typedef struct {
    double *gram;   /* of x x', inputs by inputs */
    double *cross;  /* of r x', outputs by inputs; null if only `gram` is wanted */
    double squares; /* of r'r */
} moments;

/* `reference` is outputs by inputs, or null for zeros. False if memory ran out. */
bool moments_sum(const data_samples *from, const row_set *set, const double *reference,
                 moments *into);

/* Fits weights to a few training rows. `close` says whether they fit so well that moments about
 * zero weights would lose digits. False if memory ran out. */
bool moments_reference(const data_samples *from, double *weights, bool *close);

size_t moments_error_scratch(const hebb_source *sizes);

/* The sum of |t - W x|^2, or NAN if rounding would leave fewer than about nine digits of it. */
bool moments_error(const moments *of, const double *reference, hebb_matrix weights, double *error);

#endif
