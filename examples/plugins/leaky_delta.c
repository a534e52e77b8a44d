/* A rule of the first form: the delta rule with a leak, which finds the ridge-regression answer.
 *
 *   W <- (1 - g ridge) W + g (t - y) x'
 *
 * Try:  hebbsim --plugin=./leaky_delta.c,delta --set gaussian.noise=1 */
#include <hebbsim/rule.h>

enum {
    RIDGE
};

static const hebb_parameter parameters[] = {
    [RIDGE] = {.name = "ridge",
               .preset = "0.01",
               .high = INFINITY,
               .help = "how strongly the weights are pulled to zero"},
    {},
};

HEBB_VECTORISED static void learn(const hebb_step *step, double *restrict gain,
                                  double *restrict keep)
{
    for (size_t i = 0; i < step->units; i++) {
        gain[i] = step->rate * (step->target[i] - step->net[i]);
        keep[i] = 1 - step->rate * step->parameters[RIDGE];
    }
}

/* With this rate no sample overshoots, whatever the units of the data. */
static const char *prepare(hebb_setup *setup)
{
    double pull = setup->source->max_norm2 + setup->parameters[RIDGE];
    if (pull == 0)
        return "the inputs are all zero";
    if (isnan(setup->rate))
        setup->rate = 1 / pull;
    return nullptr;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "leaky_delta",
    .summary = "The delta rule with a leak",
    .formula = "W <- (1 - g ridge) W + g (t - y) x'",
    .parameters = parameters,
    .gain = learn,
    .prepare = prepare,
};
