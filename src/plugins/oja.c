/* Oja's rule:  w_i += g y_i (x - y_i w_i),  with y = W x.
 *
 * Each row turns to the first principal component, and its length tends to 1.
 *
 * Oja (1982), "A simplified neuron model as a principal component analyzer". */
#include "rates.h"

HEBB_VECTORISED static void oja_gain(const hebb_step *step, double *restrict gain,
                                     double *restrict keep)
{
    const double *net = step->net;
    double rate = step->rate;
#pragma omp simd
    for (size_t i = 0; i < step->units; i++) {
        gain[i] = rate * net[i];
        keep[i] = 1 - gain[i] * net[i];
    }
}

/* At this rate no sample can throw a row's length far from 1. */
static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    suggest(&setup->rate, 0.9 / nonzero(source->max_norm2));
    suggest(&setup->anneal, parting_time(source) / nonzero(setup->rate * source->mean_norm2));
    return nullptr;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "oja",
    .summary = "Oja's rule: Hebb with a decay that holds each row at length 1",
    .formula = "w_i += g y_i (x - y_i w_i)",
    .citation = "Oja (1982), A simplified neuron model as a principal component analyzer",
    .traits = {.targets = HEBB_NONE, .start = HEBB_START_RANDOM, .goal = HEBB_GOAL_TOP_COMPONENT},
    .gain = oja_gain,
    .prepare = prepare,
};
