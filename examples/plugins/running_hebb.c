/* Hebb's rule as a running mean:  W <- (1 - 1/N) W + t x' / N  at the N-th sample.
 * An example of state, and of a theory to set beside the measurements.
 *
 *   hebbsim --plugin=./running_hebb.c,hebb */
#include <hebbsim/rule.h>

HEBB_VECTORISED static void learn(const hebb_step *step, double *restrict gain,
                                  double *restrict keep)
{
    double *seen = step->state;
    for (size_t i = 0; i < step->units; i++) {
        seen[i] += 1;
        gain[i] = step->target[i] / seen[i];
        keep[i] = 1 - 1 / seen[i];
    }
}

static hebb_memory memory(const hebb_setup *)
{
    return (hebb_memory){.unit_state = 1};
}

static bool expect(const hebb_setup *setup, size_t count, const uint64_t *samples,
                   hebb_theory *theory)
{
    const hebb_source *source = setup->source;
    if (!source->independent || source->input.binary || source->input.mean_square != 1 ||
        source->noise != 0)
        return false;
    double optimum2 = 0, spread = (double)source->inputs + source->kurtosis - 2;
    for (size_t k = 0; k < source->optimum->starts[source->outputs]; k++)
        optimum2 += source->optimum->values[k] * source->optimum->values[k];
    for (size_t k = 0; k < count; k++)
        theory[k] = (hebb_theory){.bias2 = 0, .variance = spread * optimum2 / (double)samples[k]};
    return true;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "running_hebb",
    .summary = "The mean of t x', kept up to date at each sample",
    .formula = "W <- (1 - 1/N) W + t x' / N",
    .traits = {.no_rate = true, .one_pass = true, .any_order = true, .ignores_net = true},
    .gain = learn,
    .memory = memory,
    .theory = expect,
};
