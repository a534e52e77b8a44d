/* The BCM rule:  w_i += g y_i (y_i - theta_i) x,  then  theta_i += (y_i^2 - theta_i) / tau,
 * with y = W x, from theta = 0.
 *
 * A unit comes to answer one input pattern and ignore the rest.
 *
 * Bienenstock, Cooper and Munro (1982), "Theory for the development of neuron selectivity", with
 * the threshold of Intrator and Cooper (1992), "Objective function formulation of the BCM theory of
 * visual cortical plasticity". */
#include "rates.h"

enum {
    TAU
};

static const hebb_parameter parameters[] = {
    [TAU] = {.name = "tau",
             .preset = "auto",
             .low = 1,
             .high = INFINITY,
             .below = true,
             .help = "the number of samples over which the threshold averages y^2"},
    {},
};

HEBB_VECTORISED static void bcm_gain(const hebb_step *step, double *restrict gain,
                                     [[maybe_unused]] double *keep)
{
    const double *net = step->net;
    double *threshold = step->state;
    double rate = step->rate, share = 1 / step->parameters[TAU];
#pragma omp simd
    for (size_t i = 0; i < step->units; i++) {
        gain[i] = rate * net[i] * (net[i] - threshold[i]);
        threshold[i] += (net[i] * net[i] - threshold[i]) * share;
    }
}

static hebb_memory memory(const hebb_setup *)
{
    return (hebb_memory){.unit_state = 1};
}

/* A row that the threshold forgets between its visits would drive y up without bound. So tau must
 * outlast a pass over the rows, unless there are too few passes for that to matter. */
static double safe_tau(const hebb_source *source)
{
    double rows = (double)source->rows;
    return fmax(100, 2 * ceil(fmin(rows, run_length(source) / nonzero(rows))));
}

/* y has no unit, and starts below 1. It stays bounded if it moves more slowly than its threshold.
 */
static const char *prepare(hebb_setup *setup)
{
    double max_norm2 = nonzero(setup->source->max_norm2);
    setup->start_length = 1 / sqrt(max_norm2);
    suggest(&setup->parameters[TAU], safe_tau(setup->source));
    suggest(&setup->rate, 0.5 / (setup->parameters[TAU] * max_norm2));
    suggest(&setup->anneal, INFINITY);
    return nullptr;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "bcm",
    .summary = "BCM: strengthens above a sliding threshold, and weakens below it",
    .formula = "w_i += g y_i (y_i - theta_i) x, then theta_i += (y_i^2 - theta_i) / tau",
    .citation = "Bienenstock, Cooper and Munro (1982); Intrator and Cooper (1992)",
    .parameters = parameters,
    .traits = {.targets = HEBB_NONE, .start = HEBB_START_RANDOM},
    .gain = bcm_gain,
    .prepare = prepare,
    .memory = memory,
};
