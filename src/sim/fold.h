/* Adds finished jobs to their series. */
#ifndef SIM_FOLD_H
#define SIM_FOLD_H

#include "sim/job.h"

/* A group's pairs must come in order: sums in a fixed order give the same bytes every time. The
 * last one finishes the group's series, which then hold their theory and their weights. */
bool fold_job(const job *done, hebb_error *error);

#endif
