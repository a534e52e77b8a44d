/* Rules of the first form, one sample at a time. Where a network is narrow on either side, this
 * costs less than the bookkeeping of a block. */
#include "core/matrix.h"
#include "core/method.h"

enum {
    WIDE_PANEL = 32,
    NARROW_PANEL = 4
};

static void stage_norms(const learner *by, const staged_batch *staged)
{
    const double *x = staged->batch.inputs;
    for (size_t t = 0; t < staged->batch.count; t++, x += by->inputs)
        staged->norms2[t] = dot(x, x, by->inputs);
}

/* Learns g and finds the net input for the next x in one pass, for HEBB_LANES units. */
static inline void learn_lanes(double *restrict w, size_t stride, size_t inputs, const double *g,
                               const double *next, const double *restrict gain,
                               const double *restrict keep, double *restrict net)
{
    double sum[HEBB_LANES] = {0};
    for (size_t j = 0; j < inputs; j++, w += stride) {
        double g_j = g[j], next_j = next[j];
#pragma omp simd
        for (size_t i = 0; i < HEBB_LANES; i++) {
            w[i] = keep[i] * w[i] + gain[i] * g_j;
            sum[i] += w[i] * next_j;
        }
    }
    for (size_t i = 0; i < HEBB_LANES; i++)
        net[i] = sum[i];
}

HEBB_VECTORISED static void train_few_inputs(const learner *by, const staged_batch *staged,
                                             const hebb_panel *panel, void *scratch)
{
    (void)scratch;
    size_t n = by->inputs, count = staged->batch.count;
    const double *x = staged->batch.inputs, *g = transformed_inputs(by, staged);
    _Alignas(64) double net[WIDE_PANEL], gain[WIDE_PANEL] = {0}, keep[WIDE_PANEL];

    /* Step 0 has no gain. It only finds the first net input. */
    for (size_t step = 0; step <= count; step++) {
        size_t t = step > 0 ? step - 1 : 0, next = step < count ? step : t;
        for (size_t i = 0; i < WIDE_PANEL; i++)
            keep[i] = 1;
        if (step > 0)
            ask_gain(by, staged, panel, t, net, gain, keep);
        for (size_t i = 0; i < panel->stride; i += HEBB_LANES)
            learn_lanes(panel->weights + i, panel->stride, n, g + t * n, x + next * n, gain + i,
                        keep + i, net + i);
    }
}

HEBB_VECTORISED static void train_few_units(const learner *by, const staged_batch *staged,
                                            const hebb_panel *panel, void *scratch)
{
    (void)scratch;
    size_t n = by->inputs;
    const double *x = staged->batch.inputs, *g = transformed_inputs(by, staged);
    for (size_t t = 0; t < staged->batch.count; t++, x += n, g += n) {
        double net[NARROW_PANEL], gain[NARROW_PANEL] = {0}, keep[NARROW_PANEL] = {1, 1, 1, 1};
        for (size_t i = 0; i < panel->units; i++)
            net[i] = dot(panel->weights + i * n, x, n);
        ask_gain(by, staged, panel, t, net, gain, keep);
        for (size_t i = 0; i < panel->units; i++) {
            double *w = panel->weights + i * n, gain_i = gain[i], keep_i = keep[i];
#pragma omp simd
            for (size_t j = 0; j < n; j++)
                w[j] = keep_i * w[j] + gain_i * g[j];
        }
    }
}

const method few_inputs_method = {
    .panel_units = WIDE_PANEL,
    .by_input = true,
    .stage = stage_norms,
    .train = train_few_inputs,
};

const method few_units_method = {
    .panel_units = NARROW_PANEL,
    .stage = stage_norms,
    .train = train_few_units,
};
