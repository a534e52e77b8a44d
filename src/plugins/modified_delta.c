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

/* Throughout, `factors` holds 1 - w, a row for each input, of which `width` units are in use. A row
 * is long enough to hide each product's wait, and short enough for the nearest cache. The inputs go
 * in pairs. */
constexpr size_t ROW = WIDEST_PANEL;

/* Gives the product of the factors, and in row k of `before` the product up to pair k. */
IN_KERNEL void multiply_forwards(const double *restrict factors, const uint32_t *offsets,
                                 size_t pairs, size_t width, double *restrict before,
                                 double *restrict product)
{
#pragma omp simd
    for (size_t i = 0; i < width; i++)
        before[i] = product[i] = 1;
    for (size_t k = 0; k < pairs; k++) {
        const double *a = factors + offsets[2 * k], *b = factors + offsets[2 * k + 1];
#pragma omp simd
        for (size_t i = 0; i < width; i++)
            before[(k + 1) * ROW + i] = product[i] *= a[i] * b[i];
    }
}

/* Changes each factor, and holds it at or below 1, while `after` gathers the old ones. */
IN_KERNEL void update_backwards(double *restrict factors, const uint32_t *offsets, size_t pairs,
                                size_t width, const double *restrict before, double *restrict after)
{
    for (size_t k = pairs; k-- > 0;) {
        double *restrict a = factors + offsets[2 * k], *restrict b = factors + offsets[2 * k + 1];
#pragma omp simd
        for (size_t i = 0; i < width; i++) {
            double old_a = a[i], old_b = b[i], rest = before[k * ROW + i] * after[i];
            a[i] = at_most(old_a - rest * old_b, 1);
            b[i] = at_most(old_b - rest * old_a, 1);
            after[i] *= old_a * old_b;
        }
    }
}

IN_KERNEL void present(double *restrict factors, double *restrict before, const active_list *list,
                       size_t width, const double *target, double rate)
{
    size_t pairs = pieces(list->count, 2);
    alignas(64) double product[ROW], after[ROW];
    multiply_forwards(factors, list->offsets, pairs, width, before, product);
#pragma omp simd
    for (size_t i = 0; i < width; i++)
        after[i] = 2 * rate * (target[i] - 1 + product[i]);
    update_backwards(factors, list->offsets, pairs, width, before, after);

    /* A step takes at most the share 2 g of a factor, so only a large one can pass w = 1. */
    if (rate < 0.4)
        return;
    for (size_t k = 0; k < list->count; k++) {
        double *factor = factors + list->offsets[k];
#pragma omp simd
        for (size_t i = 0; i < width; i++)
            factor[i] = at_least(factor[i], 0);
    }
}

/* Turns rows of weights into rows of factors 1 - w, or back. */
IN_KERNEL void complement(double *restrict to, size_t to_step, const double *restrict from,
                          size_t from_step, size_t rows, size_t width)
{
    for (size_t j = 0; j < rows; j++)
#pragma omp simd
        for (size_t i = 0; i < width; i++)
            to[j * to_step + i] = 1 - probability(from[j * from_step + i]);
}

IN_KERNEL void update_panel(const hebb_batch *batch, const hebb_panel *panel, size_t width)
{
    size_t inputs = batch->setup->source->inputs;
    double *factors = batch->scratch, *padding = factors + inputs * ROW;
    alignas(64) double targets[HEBB_MAX_BATCH * ROW];
    panel_targets(batch, panel, width, 0, targets);
    complement(factors, ROW, panel->weights, width, inputs, width);
    for (size_t s = 0; s < batch->count; s++) {
#pragma omp simd
        for (size_t i = 0; i < width; i++)
            padding[i] = 1;
        present(factors, padding + ROW, active_inputs(batch, s), width, targets + s * width,
                batch->rates[s]);
    }
    complement(panel->weights, width, factors, ROW, inputs, width);
}

/* With a constant width, the products stay in registers. */
KERNEL void modified_delta_update(const hebb_batch *batch, const hebb_panel *panel)
{
    if (panel->stride == ROW)
        update_panel(batch, panel, ROW);
    else
        update_panel(batch, panel, HEBB_LANES);
}

static void digest(const hebb_batch *batch)
{
    list_active_inputs(batch, ROW);
}

static hebb_memory memory(const hebb_setup *setup)
{
    size_t factors = setup->source->inputs + 1, products = factors / 2 + 1;
    return (hebb_memory){
        .digest = active_digest_bytes(setup->source),
        .scratch = (factors + products) * ROW * sizeof(double),
        .panel_units = ROW,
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
    return nullptr;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "modified_delta",
    .summary = "The delta rule for binary samples, through a noisy-OR output",
    .formula = "w_ij += 2 g (t_i - y_i) x_j prod_{k != j} (1 - w_ik x_k), held in [0, 1]",
    .citation = "van Dam, Kröse and Groen, Optimising Local Hebbian Learning, equation 6",
    .traits = {.activation = HEBB_NOISY_OR, .inputs = HEBB_BINARY, .targets = HEBB_BINARY},
    .update = modified_delta_update,
    .digest = digest,
    .prepare = prepare,
    .memory = memory,
};
