/* Normalised LMS:  W += g (t - y) x' / (epsilon + x'x),  with y = W x.
 *
 * Nagumo and Noda (1967), "A learning method for system identification". */
#include "rates.h"

enum {
    EPSILON
};

static const hebb_parameter parameters[] = {
    [EPSILON] = {.name = "epsilon",
                 .preset = "auto",
                 .high = INFINITY,
                 .below = true,
                 .help = "added to x'x, in its unit, so that a faint sample takes no huge step"},
    {},
};

HEBB_VECTORISED static void nlms_gain(const hebb_step *step, double *restrict gain,
                                      [[maybe_unused]] double *keep)
{
    const double *target = step->target, *net = step->net;
    double rate = step->rate / nonzero(step->parameters[EPSILON] + step->norm2);
#pragma omp simd
    for (size_t i = 0; i < step->units; i++)
        gain[i] = rate * (target[i] - net[i]);
}

/* Epsilon shortens the step on a typical sample by this factor. */
static double damping(const hebb_setup *setup)
{
    return 1 + setup->parameters[EPSILON] / nonzero(setup->source->mean_norm2);
}

static double stable_rate(const hebb_setup *setup)
{
    return 2 * damping(setup);
}

/* Epsilon is one input's mean square. That is small beside x'x, except with so few inputs that
 * x'x often comes near 0, and then a smaller one would magnify the noise. */
static const char *prepare(hebb_setup *setup)
{
    suggest(&setup->parameters[EPSILON], nonzero(setup->source->input.mean_square));
    suggest(&setup->rate, 1);
    suggest(&setup->anneal, settling_time(setup->source) * damping(setup) / nonzero(setup->rate));
    return nullptr;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "nlms",
    .summary = "Normalised LMS: the delta rule with a step that suits each sample's length",
    .formula = "W += g (t - y) x' / (epsilon + x'x)",
    .citation = "Nagumo and Noda (1967), A learning method for system identification",
    .parameters = parameters,
    .gain = nlms_gain,
    .prepare = prepare,
    .stable_rate = stable_rate,
};
