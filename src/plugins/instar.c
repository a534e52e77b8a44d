/* The instar rule:  w_ij += g t_i (x_j - w_ij).
 *
 * Each row tends to the mean of the inputs that came while its target was on.
 *
 * Grossberg (1976), "Adaptive pattern classification and universal recoding". */
#include "rates.h"

/* The step falls once the average unit has seen this many of its own samples. It is more than the
 * 1 of a running mean, so that rarer units settle too. */
constexpr double SAMPLES_BEFORE_ANNEALING = 10;

HEBB_VECTORISED static void instar_gain(const hebb_step *step, double *restrict gain,
                                        double *restrict keep)
{
    const double *target = step->target;
    double rate = step->rate;
#pragma omp simd
    for (size_t i = 0; i < step->units; i++) {
        gain[i] = rate * target[i];
        keep[i] = 1 - gain[i];
    }
}

/* At the first rate, the largest target takes a row all the way to its input. */
static const char *prepare(hebb_setup *setup)
{
    const hebb_range *target = &setup->source->target;
    if (isnan(setup->rate) && target->least < 0)
        return "a negative target pushes the weights away, so no rate converges; give targets of 0 "
               "and 1, as grid.values = binary and data.labels do, or set instar.rate to see it";
    double most = nonzero(target->most);
    suggest(&setup->rate, 1 / most);
    suggest(&setup->anneal,
            SAMPLES_BEFORE_ANNEALING / nonzero(setup->rate * target->mean_square / most));
    return nullptr;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "instar",
    .summary = "Instar: a unit's weights move towards the input while its target is on",
    .formula = "w_ij += g t_i (x_j - w_ij)",
    .citation = "Grossberg (1976), Adaptive pattern classification and universal recoding",
    .traits = {.targets = HEBB_ZERO_ONE, .ignores_net = true},
    .gain = instar_gain,
    .prepare = prepare,
};
