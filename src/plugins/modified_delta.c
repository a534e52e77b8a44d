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
#include "optimum.h"
#include "rates.h"

/* Inputs go in pairs, and the pairs to two running products in turn, so that no multiplication
 * waits for the one before. Throughout, `factors` holds 1 - w, a row of HEBB_LANES for each input.
 */
enum {
    CHAINS = 2,
    ROUND = 2 * CHAINS
};
_Static_assert((int)ROUND <= (int)LIST_PADDING, "the lists must fill the last round");

/* Gives each chain's product of factors, and in before[k] its product up to pair k. */
IN_KERNEL void multiply_forwards(const double *restrict factors, const uint32_t *offsets,
                                 size_t pairs, lanes *restrict before, lanes *restrict product)
{
#pragma GCC unroll 2
    for (size_t c = 0; c < CHAINS; c++) {
        lanes_fill(&before[c], 1);
        lanes_fill(&product[c], 1);
    }
    for (size_t first = 0; first < pairs; first += CHAINS)
#pragma GCC unroll 2
        for (size_t c = 0; c < CHAINS; c++) {
            size_t k = first + c;
            const double *a = factors + offsets[2 * k], *b = factors + offsets[2 * k + 1];
#pragma omp simd
            for (size_t i = 0; i < HEBB_LANES; i++)
                before[k + CHAINS].of[i] = product[c].of[i] *= a[i] * b[i];
        }
}

/* Gives each chain 2 g (t - y) times the other's product. */
IN_KERNEL void share_error(const lanes *restrict product, const lanes *target, double rate,
                           lanes *restrict after)
{
#pragma omp simd
    for (size_t i = 0; i < HEBB_LANES; i++) {
        double error = target->of[i] - 1 + product[0].of[i] * product[1].of[i];
        after[0].of[i] = 2 * rate * product[1].of[i] * error;
        after[1].of[i] = 2 * rate * product[0].of[i] * error;
    }
}

/* Changes each factor, and holds it at or below 1, while `after` gathers the old ones. */
IN_KERNEL void update_backwards(double *restrict factors, const uint32_t *offsets, size_t pairs,
                                const lanes *restrict before, lanes *restrict after)
{
    for (size_t end = pairs; end > 0; end -= CHAINS)
#pragma GCC unroll 2
        for (size_t c = 0; c < CHAINS; c++) {
            size_t k = end - CHAINS + c;
            double *restrict a = factors + offsets[2 * k];
            double *restrict b = factors + offsets[2 * k + 1];
#pragma omp simd
            for (size_t i = 0; i < HEBB_LANES; i++) {
                double old_a = a[i], old_b = b[i], rest = before[k].of[i] * after[c].of[i];
                a[i] = at_most(old_a - rest * old_b, 1);
                b[i] = at_most(old_b - rest * old_a, 1);
                after[c].of[i] *= old_a * old_b;
            }
        }
}

IN_KERNEL void present(double *restrict factors, lanes *restrict before, const active_list *list,
                       const lanes *target, double rate)
{
    size_t pairs = pieces(list->count, ROUND) * CHAINS;
    lanes product[CHAINS], after[CHAINS];
    multiply_forwards(factors, list->offsets, pairs, before, product);
    share_error(product, target, rate, after);
    update_backwards(factors, list->offsets, pairs, before, after);

    /* A step takes at most the share 2 g of a factor, so only a large one can pass w = 1. */
    if (rate < 0.4)
        return;
    for (size_t k = 0; k < list->count; k++) {
        double *factor = factors + list->offsets[k];
#pragma omp simd
        for (size_t i = 0; i < HEBB_LANES; i++)
            factor[i] = at_least(factor[i], 0);
    }
}

/* Turns weights into factors 1 - w, or back. */
IN_KERNEL void complement(double *restrict to, const double *restrict from, size_t count)
{
#pragma omp simd
    for (size_t k = 0; k < count; k++)
        to[k] = 1 - probability(from[k]);
}

KERNEL void modified_delta_update(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t inputs = batch->setup->source->inputs;
    lanes *padding = (lanes *)batch->scratch + inputs, *before = padding + ROUND;
    lanes targets[HEBB_MAX_BATCH];
    panel_targets(batch, panel, 0, targets);
    complement(batch->scratch, panel->weights, inputs * HEBB_LANES);
    for (size_t s = 0; s < batch->count; s++) {
#pragma GCC unroll 4
        for (size_t k = 0; k < ROUND; k++)
            lanes_fill(&padding[k], 1);
        present(batch->scratch, before, active_inputs(batch, s), &targets[s], batch->rates[s]);
    }
    complement(panel->weights, batch->scratch, inputs * HEBB_LANES);
}

static hebb_memory memory(const hebb_setup *setup)
{
    size_t factors = setup->source->inputs + ROUND, products = factors / 2 + CHAINS;
    return (hebb_memory){
        .digest = active_digest_bytes(setup->source),
        .scratch = (factors + products) * sizeof(lanes),
        .panel_units = HEBB_LANES, /* narrow enough to stay in the nearest cache */
        .by_input = true,
    };
}

/* How often the busiest output is off; a file tells only the average, so allow for busier ones. */
static double least_chance_off(const hebb_source *source)
{
    if (!source->optimum)
        return fmin(1 - source->target.occupancy, 0.5);
    double off = 1;
    for (size_t i = 0; i < source->outputs; i++)
        off = fmin(off, chance_off(source, i));
    return off;
}

/* Near 8 over the number of inputs that are on, a step can push an output so close to 1 that its
 * gradient dies, so the rate stays well below that. Late steps go as rate * anneal / t. They must
 * be larger where inputs seldom change, and where outputs are seldom off, since the gradient is
 * weak there. The constants come from trials on grids of occupancy 0.02 to 0.98 and cell 0.3 to 3.
 */
static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    double p = source->input.occupancy;
    double on = source->rows ? source->max_norm2 : source->mean_norm2;
    double late = 0.7 * pow(least_chance_off(source), -1.3) / nonzero(p * (1 - p));
    suggest(&setup->rate, 1.5 / (on + 3));
    suggest(&setup->anneal, late / nonzero(setup->rate));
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
