/* Sums and products over a source's optimum. */
#ifndef PLUGINS_OPTIMUM_H
#define PLUGINS_OPTIMUM_H

#include <hebbsim/rule.h>

static inline double optimum_norm2(const hebb_source *source)
{
    const hebb_sparse *optimum = source->optimum;
    double sum = 0;
    for (size_t k = 0; k < optimum->starts[source->outputs]; k++)
        sum += optimum->values[k] * optimum->values[k];
    return sum;
}

/* What noise on the targets adds to the variance of t x', summed over all weights. */
static inline double noise_variance(const hebb_source *source)
{
    double weights = (double)source->inputs * (double)source->outputs;
    return weights * source->input.mean_square * source->noise * source->noise;
}

/* Whether inputs are independent, with mean 0, and targets are the optimum's output plus noise. */
static inline bool is_white(const hebb_source *source)
{
    return source->independent && source->optimum && !source->input.binary;
}

/* Whether independent binary inputs turn the targets on through the optimum, as a noisy OR. */
static inline bool is_noisy_or(const hebb_source *source)
{
    const hebb_range *input = &source->input;
    return source->independent && source->optimum && input->binary && input->occupancy > 0 &&
           input->occupancy < 1;
}

/* The chance that output i of a noisy OR stays off. */
static inline double chance_off(const hebb_source *source, size_t i)
{
    const hebb_sparse *optimum = source->optimum;
    double off = 1;
    for (size_t k = optimum->starts[i]; k < optimum->starts[i + 1]; k++)
        off *= 1 - source->input.occupancy * optimum->values[k];
    return off;
}

/* The theory of a mean of independent samples, from that of one sample. */
static inline void theory_of_mean(hebb_theory one, size_t count, const uint64_t *samples,
                                  hebb_theory *theory)
{
    for (size_t k = 0; k < count; k++)
        theory[k] = (hebb_theory){one.bias2, one.variance / (double)samples[k]};
}

#endif
