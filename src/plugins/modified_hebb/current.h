/* u = current, from the weights so far. Each weight is read as a probability, and u is held in
 * [floor, 1].
 *
 * All the inputs that are off in a sample share one u. So a unit's state sums t / u as if every
 * input were off, and a stored weight has only the difference made when its input was on. */
#ifndef MODIFIED_HEBB_CURRENT_H
#define MODIFIED_HEBB_CURRENT_H

#include "../active_inputs.h"
#include "../lanes.h"
#include "method.h"

/* Stands for a factor of 0. It cancels in that weight's own u, and puts the others' on the floor.
 */
constexpr double LEAST_FACTOR = 1e-100;
constexpr double LEAST_PRODUCT = 1e-300;

/* (x - p) / (2 p (1 - p)) for one input, or 0 if it never changes. */
typedef struct {
    double on, off;
} contrast;

static hebb_memory current_memory(const hebb_source *source)
{
    return (hebb_memory){
        .unit_state = 1,
        .digest = active_digest_bytes(source),
        .scratch = source->inputs * (sizeof(lanes) + sizeof(contrast)),
        .read_scratch = source->inputs * sizeof(contrast),
        .panel_units = HEBB_LANES,
        .by_input = true,
    };
}

/* Returns how many inputs never change. The mean square of 0s and 1s is their occupancy. */
static size_t find_contrasts(const hebb_source *source, contrast *contrasts)
{
    size_t constant = 0;
    for (size_t j = 0; j < source->inputs; j++) {
        double p = source->mean_square[j];
        bool changes = p > 0 && p < 1;
        contrasts[j] = changes ? (contrast){0.5 / p, -0.5 / (1 - p)} : (contrast){0, 0};
        constant += !changes;
    }
    return constant;
}

typedef struct {
    lanes *sums;
    lanes *factors; /* of the inputs that are on */
    const contrast *contrasts;
    double ceiling; /* of 1 / u */
} current_panel;

IN_KERNEL void present_to_current(const current_panel *panel, lanes *restrict off_sum,
                                  const active_list *list, const double *target, uint64_t seen)
{
    lanes *restrict sums = panel->sums, *restrict factors = panel->factors;
    double share = seen ? 1 / (double)seen : 0, ceiling = panel->ceiling;
    lanes product, inverse, sign, off_gain;
    lanes_fill(&product, 1);
    for (size_t k = 0; k < list->count; k++) {
        size_t j = list->offsets[k];
        double off = panel->contrasts[j].off;
#pragma omp simd
        for (size_t i = 0; i < HEBB_LANES; i++) {
            double w = (sums[j].of[i] + off * off_sum->of[i]) * share;
            product.of[i] *= factors[k].of[i] = at_least(at_most(1 - w, 1), LEAST_FACTOR);
        }
    }
#pragma omp simd
    for (size_t i = 0; i < HEBB_LANES; i++) {
        inverse.of[i] = 1 / at_least(product.of[i], LEAST_PRODUCT);
        sign.of[i] = 2 * target[i] - 1;
        off_gain.of[i] = sign.of[i] * at_most(inverse.of[i], ceiling);
        off_sum->of[i] += off_gain.of[i];
    }
    for (size_t k = 0; k < list->count; k++) {
        size_t j = list->offsets[k];
        contrast c = panel->contrasts[j];
#pragma omp simd
        for (size_t i = 0; i < HEBB_LANES; i++)
            sums[j].of[i] +=
                c.on * sign.of[i] * at_most(factors[k].of[i] * inverse.of[i], ceiling) -
                c.off * off_gain.of[i];
    }
}

static void current_digest(const hebb_batch *batch)
{
    list_active_inputs(batch, 1);
}

KERNEL void current_update(const hebb_batch *batch, const hebb_panel *panel)
{
    const hebb_source *source = batch->setup->source;
    lanes *factors = batch->scratch;
    contrast *contrasts = (void *)(factors + source->inputs);
    find_contrasts(source, contrasts);
    current_panel view = {(void *)panel->weights, factors, contrasts,
                          1 / batch->setup->parameters[FLOOR]};
    lanes off_sum = {};
    alignas(64) double targets[HEBB_MAX_BATCH * HEBB_LANES];
    /* Halfway has no sign, so spare units stay 0. */
    panel_targets(batch, panel, HEBB_LANES, 0.5, targets);
    memcpy(&off_sum, panel->state, panel->units * sizeof(double));
    for (size_t s = 0; s < batch->count; s++)
        present_to_current(&view, &off_sum, active_inputs(batch, s), targets + s * HEBB_LANES,
                           batch->seen + s);
    memcpy(panel->state, &off_sum, panel->units * sizeof(double));
}

static size_t current_read(const hebb_reading *reading)
{
    const hebb_source *source = reading->setup->source;
    contrast *contrasts = reading->scratch;
    size_t constant = find_contrasts(source, contrasts);
    double share = reading->seen ? 1 / (double)reading->seen : 0;
    for (size_t i = 0; i < source->outputs; i++) {
        double *row = reading->weights + i * source->inputs;
        for (size_t j = 0; j < source->inputs; j++)
            row[j] = (row[j] + contrasts[j].off * reading->unit_state[i]) * share;
    }
    return (reading->seen ? constant : source->inputs) * source->outputs;
}

#endif
