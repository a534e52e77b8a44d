/* A trial's test samples, for the measures whose `option` is their number. */
#ifndef SIM_MEASURES_FRESH_H
#define SIM_MEASURES_FRESH_H

#include "sim/measure.h"

/* Samples that a measure works on at once: whole chunks, always. */
constexpr size_t SLAB = 2 * (size_t)HEBB_MAX_BATCH;

static inline size_t fresh_count(const measuring *with)
{
    return (size_t)with->option;
}

/* Leaves run.test_samples in `option`, and gives `metrics` if there are at least `least`. */
metric_set fresh_offer(settings_view *view, size_t least, metric_set metrics, double *option);

/* The stream of a trial's test samples, which no training draws on. */
stream fresh_stream(stream training);

/* A measure's `trial_bytes` and `begin_trial`, to hold the samples with their targets. */
size_t fresh_bytes(const measuring *with);
bool fresh_draw(const measuring *with, stream from, void *trial_work);

/* Up to SLAB of those samples, from `first`. */
hebb_samples fresh_slab(const measuring *with, const void *trial_work, size_t first);

/* Fills `net`, samples by outputs, with each unit's net input. */
void net_inputs(const hebb_samples *samples, const double *weights, double *net);

#endif
