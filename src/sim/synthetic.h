/* What the sources that make up their samples, [grid] and [gaussian], have in common. */
#ifndef SIM_SYNTHETIC_H
#define SIM_SYNTHETIC_H

#include "sim/measure.h"

typedef struct {
    source base;
    const source *continuous; /* whose inputs test_error is taken on: itself, unless it is binary */
} synthetic;

/* All that such a source offers, up to a null. */
extern const measure *const synthetic_measures[];

/* weight_error with its two parts; test_error; and the terms of van Dam's equation 4. */
extern const measure weight_error_measure, test_error_measure, update_variance_measure;

/* How often the sign of the net input gives a binary target. */
extern const measure separation_measure;

/* Rows for the table of such a source's section. */
#define VALUES_PARAMETER(line)                                                                     \
    {.name = "values",                                                                             \
     .kind = HEBB_CHOICE,                                                                          \
     .preset = "auto",                                                                             \
     .words = "continuous, binary",                                                                \
     .help = (line)}
#define NOISE_PARAMETER                                                                            \
    {.name = "noise",                                                                              \
     .preset = "0",                                                                                \
     .high = 1e50,                                                                                 \
     .help = "the standard deviation added to continuous targets"}

/* Settles a `values` key for a rule that wants its inputs and targets so. */
bool choose_values(const setting *values, hebb_signal inputs, hebb_signal targets, bool *binary,
                   hebb_error *error);

/* The view in which to read keys that shape the targets alone. A rule that uses none gets a copy,
 * so that it shares the other rules' source, and yet is not rerun when such a key is swept. */
settings_view *view_for_targets(settings_view *view, const hebb_traits *traits,
                                settings_view *spare);

static inline bool wants_zero_one(hebb_signal signal)
{
    return signal == HEBB_ZERO_ONE || signal == HEBB_BINARY;
}

/* What a binary value is when it is off. */
static inline double off_value(hebb_signal signal)
{
    return wants_zero_one(signal) ? 0 : -1;
}

/* The range of values that are 1 with this probability, and otherwise `off`. */
hebb_range binary_range(double off, double occupancy);

/* An x'x that a Gaussian vector passes less than once in 10^4 samples, given the trace of its
 * covariance, the trace of that matrix's square, and its top eigenvalue. */
double gaussian_max_norm2(double trace, double trace_of_square, double top_eigenvalue);

#endif
