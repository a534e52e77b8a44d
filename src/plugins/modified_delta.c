/* The delta rule for a noisy-OR network, whose output is y_i = 1 - prod_j (1 - w_ij x_j):
 *
 *   w_ij += 2 g (t_i - y_i) x_j prod_{k != j} (1 - w_ik x_k),  then held in [0, 1]
 *
 * Equation 6 of van Dam, Kroese and Groen, "Optimising Local Hebbian Learning: use the delta-rule".
 *
 * Only inputs that are on take part. The product that leaves out input j is the product of the
 * factors before j times that of the factors after it, so nothing is divided, and w = 1 is safe. */
#include "active_inputs.h"
#include "lanes.h"
#include "rates.h"

/* Inputs are dealt to four running products in turn, so that no multiply waits for the last. */
enum {
    CHAINS = 4
};
_Static_assert((int)CHAINS <= (int)LIST_PADDING, "the lists must fill the last round");

/* Gives each chain's product of factors, and in before[k] its product up to its factor k. */
INLINED void multiply_forwards(const lanes *restrict factors, const uint32_t *inputs, size_t count,
                               lanes *restrict before, lanes *restrict product)
{
#pragma GCC unroll 4
    for (size_t c = 0; c < CHAINS; c++) {
        lanes_fill(&before[c], 1);
        lanes_fill(&product[c], 1);
    }
    for (size_t k = 0; k < count; k += CHAINS)
#pragma GCC unroll 4
        for (size_t c = 0; c < CHAINS; c++) {
            const lanes *factor = &factors[inputs[k + c]];
#pragma omp simd
            for (size_t i = 0; i < HEBB_LANES; i++)
                before[k + CHAINS + c].of[i] = product[c].of[i] *= factor->of[i];
        }
}

/* Gives each chain 2 g (t - y) times the products of the other three. */
INLINED void share_error(const lanes *restrict product, const lanes *target, double rate,
                         lanes *restrict after)
{
#pragma omp simd
    for (size_t i = 0; i < HEBB_LANES; i++) {
        double left = product[0].of[i] * product[1].of[i];
        double right = product[2].of[i] * product[3].of[i];
        double gain = 2 * rate * (target->of[i] - 1 + left * right);
        after[0].of[i] = gain * (right * product[1].of[i]);
        after[1].of[i] = gain * (right * product[0].of[i]);
        after[2].of[i] = gain * (left * product[3].of[i]);
        after[3].of[i] = gain * (left * product[2].of[i]);
    }
}

/* Changes each factor, and holds it at or below 1, while `after` gathers the old ones. */
INLINED void update_backwards(lanes *restrict factors, const uint32_t *inputs, size_t count,
                              const lanes *restrict before, lanes *restrict after)
{
    for (size_t end = count; end > 0; end -= CHAINS)
#pragma GCC unroll 4
        for (size_t c = 0; c < CHAINS; c++) {
            size_t k = end - CHAINS + c;
            lanes *factor = &factors[inputs[k]];
#pragma omp simd
            for (size_t i = 0; i < HEBB_LANES; i++) {
                double old = factor->of[i];
                factor->of[i] = at_most(old - before[k].of[i] * after[c].of[i], 1);
                after[c].of[i] *= old;
            }
        }
}

INLINED void present(lanes *restrict factors, lanes *restrict before, const active_list *list,
                     const lanes *target, double rate)
{
    size_t count = ((size_t)list->count + CHAINS - 1) / CHAINS * CHAINS;
    lanes product[CHAINS], after[CHAINS];
    multiply_forwards(factors, list->inputs, count, before, product);
    share_error(product, target, rate, after);
    update_backwards(factors, list->inputs, count, before, after);

    /* A step takes at most the share 2 g of a factor, so only a large one can pass w = 1. */
    if (rate < 0.4)
        return;
    for (size_t k = 0; k < list->count; k++) {
        lanes *factor = &factors[list->inputs[k]];
#pragma omp simd
        for (size_t i = 0; i < HEBB_LANES; i++)
            factor->of[i] = at_least(factor->of[i], 0);
    }
}

/* Turns weights into factors 1 - w, or back. */
INLINED void complement(double *restrict to, const double *restrict from, size_t count)
{
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        to[k] = 1 - probability(from[k]);
}

KERNEL void modified_delta_update(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t inputs = batch->setup->source->inputs;
    lanes *factors = batch->scratch, *before = factors + inputs + CHAINS;
    lanes targets[HEBB_MAX_BATCH];
    panel_targets(batch, panel, 0, targets);
    complement(batch->scratch, panel->weights, inputs * HEBB_LANES);
    for (size_t s = 0; s < batch->count; s++) {
#pragma GCC unroll 4
        for (size_t padding = 0; padding < CHAINS; padding++)
            lanes_fill(&factors[inputs + padding], 1);
        present(factors, before, active_inputs(batch, s), &targets[s], batch->rates[s]);
    }
    complement(panel->weights, batch->scratch, inputs * HEBB_LANES);
}

static hebb_memory memory(const hebb_setup *setup)
{
    return (hebb_memory){
        .digest = HEBB_MAX_BATCH * active_list_bytes(setup->source),
        .scratch = (2 * (setup->source->inputs + CHAINS) + CHAINS) * sizeof(lanes),
        .panel_units = HEBB_LANES, /* narrow enough to stay in the nearest cache */
        .by_input = true,
    };
}

static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    double p = source->input.occupancy;
    suggest(&setup->rate, 0.64 / (source->mean_norm2 + 2));
    suggest(&setup->anneal, 1.25 / nonzero(setup->rate * p * (1 - p)));
    return NULL;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "modified_delta",
    .summary = "The delta rule for binary samples, through a noisy-OR output",
    .formula = "w_ij += 2 g (t_i - y_i) x_j prod_{k != j} (1 - w_ik x_k), held in [0, 1]",
    .citation = "van Dam, Kröse and Groen, Optimising Local Hebbian Learning, equation 6",
    .traits = {.activation = HEBB_NOISY_OR, .inputs = HEBB_BINARY, .targets = HEBB_BINARY},
    .update = modified_delta_update,
    .digest = list_active_inputs,
    .prepare = prepare,
    .memory = memory,
};
