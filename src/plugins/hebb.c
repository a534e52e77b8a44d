/* The supervised Hebb rule.
 *
 *   averaged:  w_ij = the mean of t_i x_j / a_j, where a_j is input j's mean square
 *   otherwise: W <- (1 - decay) W + g t x'
 *
 * The first is equation 2 of van Dam, Kroese and Groen, "Optimising Local Hebbian Learning: use the
 * delta-rule". The second is from chapter 7 of Hagan, Demuth and Beale, "Neural Network Design". */
#include "optimum.h"
#include "rates.h"

enum {
    AVERAGE,
    DECAY
};

static const hebb_parameter parameters[] = {
    [AVERAGE] = {.name = "average",
                 .kind = HEBB_BOOLEAN,
                 .preset = "true",
                 .help = "take the mean over each input's mean square; if false, add up at `rate`"},
    [DECAY] = {.name = "decay",
               .preset = "0",
               .high = 1,
               .help = "the share of each weight forgotten at each sample, when not averaging"},
    {},
};

HEBB_VECTORISED static void hebb_gain(const hebb_step *step, double *restrict gain,
                                      double *restrict keep)
{
    const double *target = step->target;
    double rate = step->rate;
    double kept = step->parameters[AVERAGE] != 0 ? 1 : 1 - step->parameters[DECAY];
#pragma omp simd
    for (size_t i = 0; i < step->units; i++)
        gain[i] = rate * target[i];
    for (size_t i = 0; kept != 1 && i < step->units; i++)
        keep[i] = kept;
}

/* An input that is always 0 gets a weight of 0. */
HEBB_VECTORISED static size_t hebb_read(const hebb_reading *reading)
{
    if (reading->setup->parameters[AVERAGE] == 0)
        return 0;
    const hebb_source *source = reading->setup->source;
    double *scale = reading->scratch;
    for (size_t j = 0; j < source->inputs; j++) {
        double total = (double)reading->seen * source->mean_square[j];
        scale[j] = total > 0 ? 1 / total : 0;
    }
    for (size_t i = 0; i < source->outputs; i++) {
        double *row = reading->weights + i * source->inputs;
#pragma omp simd
        for (size_t j = 0; j < source->inputs; j++)
            row[j] *= scale[j];
    }
    return 0;
}

static hebb_memory memory(const hebb_setup *setup)
{
    return (hebb_memory){.read_scratch = setup->source->inputs * sizeof(double)};
}

static void adjust(const double *values, hebb_traits *traits)
{
    if (values[AVERAGE] == 0)
        return;
    traits->no_rate = true;
    traits->any_order = true;
    traits->start = HEBB_START_UNUSED;
    traits->unused = 1U << DECAY;
}

static const char *prepare(hebb_setup *setup)
{
    suggest(&setup->rate, 1);
    suggest(&setup->anneal, INFINITY);
    return nullptr;
}

static hebb_theory one_continuous_sample(const hebb_source *source)
{
    double spread = (double)source->inputs + source->kurtosis - 2;
    double alpha = source->input.mean_square;
    return (hebb_theory){0,
                         spread * optimum_norm2(source) + noise_variance(source) / alpha / alpha};
}

/* Adds `count` weights whose samples are -1 or +1, with mean `limit`. */
static void add_weights(hebb_theory *sum, double count, double limit, double optimum)
{
    sum->bias2 += count * (limit - optimum) * (limit - optimum);
    sum->variance += count * (1 - limit * limit);
}

static hebb_theory one_binary_sample(const hebb_source *source)
{
    const size_t *starts = source->optimum->starts;
    const double *w = source->optimum->values;
    double p = source->input.occupancy;
    hebb_theory sum = {0, 0};
    for (size_t i = 0; i < source->outputs; i++) {
        double off = chance_off(source, i);
        double unrelated = (2 * p - 1) * (1 - 2 * off);
        add_weights(&sum, (double)(source->inputs - (starts[i + 1] - starts[i])), unrelated, 0);
        for (size_t k = starts[i]; k < starts[i + 1]; k++)
            add_weights(&sum, 1, unrelated + 4 * p * (1 - p) * w[k] * off / (1 - p * w[k]), w[k]);
    }
    return sum;
}

static bool expect(const hebb_setup *setup, size_t count, const uint64_t *samples,
                   hebb_theory *theory)
{
    const hebb_source *source = setup->source;
    if (setup->parameters[AVERAGE] == 0 || !(is_white(source) || is_noisy_or(source)))
        return false;
    hebb_theory one = is_white(source) ? one_continuous_sample(source) : one_binary_sample(source);
    theory_of_mean(one, count, samples, theory);
    return true;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "hebb",
    .summary = "Supervised Hebb: correlates each target with each input",
    .formula = "w_ij = mean of t_i x_j / mean of x_j^2; or W <- (1 - decay) W + g t x'",
    .citation = "Hebb (1949), The Organization of Behavior; van Dam, Kröse and Groen, equation 2",
    .parameters = parameters,
    .traits = {.one_pass = true, .ignores_net = true},
    .gain = hebb_gain,
    .read = hebb_read,
    .adjust = adjust,
    .prepare = prepare,
    .memory = memory,
    .theory = expect,
};
