/* The Hebb rule without targets:  W <- (1 - decay) W + g f(y) x',  with y = W x.
 *
 * Nothing holds the weights back but the decay, and that only if f is bounded.
 *
 * Hebb (1949), "The Organization of Behavior"; Hagan, Demuth and Beale, "Neural Network Design". */
#include "rates.h"

enum {
    DECAY,
    TRANSFER
};

/* The automatic rate lets a linear row grow at most by e to this power in a run: plain to see, yet
 * short of what counts as divergence. */
constexpr double GROWTH = 20;

static const hebb_parameter parameters[] = {
    [DECAY] = {.name = "decay",
               .preset = "0",
               .high = 1,
               .help = "the share of each weight forgotten at each sample"},
    [TRANSFER] = {.name = "transfer",
                  .kind = HEBB_CHOICE,
                  .preset = "linear",
                  .words = "linear, step, sign, tanh", /* in the order of hebb_activation */
                  .help = "the function f of the net input"},
    {},
};

HEBB_VECTORISED static void unsupervised_hebb_gain(const hebb_step *step, double *restrict gain,
                                                   double *restrict keep)
{
    hebb_activation transfer = (hebb_activation)step->parameters[TRANSFER];
    const double *net = step->net;
    double rate = step->rate, kept = 1 - step->parameters[DECAY];
    if (transfer == HEBB_LINEAR) {
#pragma omp simd
        for (size_t i = 0; i < step->units; i++)
            gain[i] = rate * net[i];
    } else if (transfer == HEBB_TANH) {
        for (size_t i = 0; i < step->units; i++)
            gain[i] = rate * tanh(net[i]);
    } else {
        double below = transfer == HEBB_SIGN ? -rate : 0;
#pragma omp simd
        for (size_t i = 0; i < step->units; i++)
            gain[i] = net[i] >= 0 ? rate : below;
    }
#pragma omp simd
    for (size_t i = 0; i < step->units; i++)
        keep[i] = kept;
}

static void adjust(const double *values, hebb_traits *traits)
{
    traits->activation = (hebb_activation)values[TRANSFER];
}

/* A bounded f cannot run away, so it gets a step that any decay leaves room for, and a net input
 * that starts near 1 in any unit. */
static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    double slow = GROWTH / (run_length(source) * nonzero(source->top_eigenvalue));
    double rate = fmin(slow, 1 / nonzero(source->max_norm2));
    if ((hebb_activation)setup->parameters[TRANSFER] != HEBB_LINEAR) {
        double mean_square = nonzero(source->input.mean_square);
        setup->start_length = 1 / sqrt(mean_square);
        rate += 2 * setup->parameters[DECAY] / mean_square;
    }
    suggest(&setup->rate, rate);
    suggest(&setup->anneal, INFINITY);
    return nullptr;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "unsupervised_hebb",
    .summary = "Hebb without targets: correlates each unit's own output with the input",
    .formula = "W <- (1 - decay) W + g f(y) x'",
    .citation = "Hebb (1949), The Organization of Behavior",
    .parameters = parameters,
    .traits = {.targets = HEBB_NONE, .start = HEBB_START_RANDOM},
    .gain = unsupervised_hebb_gain,
    .adjust = adjust,
    .prepare = prepare,
};
