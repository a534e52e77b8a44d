/* The perceptron rule:  W += g (t - [y >= 0]) x',  with y = W x and targets of 0 and 1.
 *
 * It stops changing if a plane through the origin parts the classes, and otherwise never does.
 *
 * Rosenblatt (1958), "The perceptron: a probabilistic model for information storage and
 * organization in the brain". */
#include "rates.h"

HEBB_VECTORISED static void perceptron_gain(const hebb_step *step, double *restrict gain,
                                            [[maybe_unused]] double *keep)
{
    const double *target = step->target, *net = step->net;
    double rate = step->rate;
#pragma omp simd
    for (size_t i = 0; i < step->units; i++)
        gain[i] = rate * (target[i] - (net[i] >= 0 ? 1 : 0));
}

/* From zero weights, a constant rate changes their size and none of the answers. */
static const char *prepare(hebb_setup *setup)
{
    suggest(&setup->rate, 1);
    suggest(&setup->anneal, INFINITY);
    return nullptr;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "perceptron",
    .summary = "The perceptron: moves a threshold unit's weights only when it is wrong",
    .formula = "W += g (t - [y >= 0]) x'",
    .citation = "Rosenblatt (1958), The perceptron",
    .traits = {.activation = HEBB_STEP, .targets = HEBB_BINARY},
    .gain = perceptron_gain,
    .prepare = prepare,
};
