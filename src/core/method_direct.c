/* Rules of the first form, one sample at a time. Where a network is narrow on either side, this
 * costs less than the bookkeeping of a block. */
#include "core/matrix.h"
#include "core/method.h"

constexpr size_t WIDE_PANEL = 32;
constexpr size_t NARROW_PANEL = 4;
constexpr size_t SHORT_ROW = 3;

static void stage_norms(const learner *by, staged_batch *staged)
{
    if (!by->traits.ignores_net)
        row_norms2(staged->norms2,
                   hebb_view(staged->batch.inputs, staged->batch.count, by->inputs, by->inputs));
}

/* Learns g and finds the net input for the next x in one pass, for HEBB_LANES units. Under
 * `omp simd`, GCC would keep the sums in memory, at half the speed. */
INLINED void learn_lanes(double *restrict w, size_t stride, size_t inputs, const double *g,
                         const double *next, const double *restrict gain,
                         const double *restrict keep, double *restrict net)
{
    double sum[HEBB_LANES] = {};
    for (size_t j = 0; j < inputs; j++, w += stride) {
        double g_j = g[j], next_j = next[j];
#pragma GCC unroll 8
        for (size_t i = 0; i < HEBB_LANES; i++) {
            w[i] = keep[i] * w[i] + gain[i] * g_j;
            sum[i] += w[i] * next_j;
        }
    }
    for (size_t i = 0; i < HEBB_LANES; i++)
        net[i] = sum[i];
}

/* The same for one unit, whose weights lie in a row. */
INLINED double learn_row(double *restrict w, size_t inputs, const double *g, const double *next,
                         double gain, double keep)
{
    quad early = {}, late = {};
    double rest = 0;
    size_t j = 0;
    for (; j + 4 <= inputs; j += 4) {
        quad learnt = keep * *(quad *)(w + j) + gain * *(const quad *)(g + j);
        *(quad *)(w + j) = learnt;
        /* Two sums take turns, so that neither waits for its last addition. */
        quad sum = early + learnt * *(const quad *)(next + j);
        early = late;
        late = sum;
    }
    for (; j < inputs; j++) {
        w[j] = keep * w[j] + gain * g[j];
        rest += w[j] * next[j];
    }
    quad all = early + late;
    return quad_total(all) + rest;
}

/* The same for a row too short for a vector. Here the time goes in waiting for the gain, so the
 * sums are found without it. */
INLINED double learn_short_row(double *restrict w, size_t inputs, const double *g,
                               const double *next, double gain, double keep)
{
    double before = 0, overlap = 0;
#pragma GCC unroll 3
    for (size_t j = 0; j < SHORT_ROW && j < inputs; j++) {
        before += w[j] * next[j];
        overlap += g[j] * next[j];
        w[j] = keep * w[j] + gain * g[j];
    }
    return keep * before + gain * overlap;
}

/* The rule has just stored these one by one, and a load of all four would wait for the cache. */
#define ONE_BY_ONE(values) {(values)[0], (values)[1], (values)[2], (values)[3]}

/* The same for up to four units, whose weights lie by input. */
INLINED void learn_quad(double *restrict w, size_t inputs, const double *g, const double *next,
                        const volatile double *gains, const volatile double *keeps, double *net)
{
    quad gain = ONE_BY_ONE(gains), keep = ONE_BY_ONE(keeps), before = {};
    double overlap = 0;
    for (size_t j = 0; j < inputs; j++, w += HEBB_LANES) {
        before += *(quad *)w * next[j];
        overlap += g[j] * next[j];
        *(quad *)w = keep * *(quad *)w + gain * g[j];
    }
    *(quad *)net = keep * before + gain * overlap;
}

typedef enum {
    BY_LANES,
    BY_QUAD,
    BY_ROWS,
    BY_SHORT_ROW
} pass;

INLINED void train_directly(const learner *by, const staged_batch *staged, hebb_panel panel,
                            pass kind)
{
    size_t n = by->inputs, count = staged->batch.count;
    const double *inputs = staged->batch.inputs, *transformed = transformed_inputs(by, staged);
    alignas(64) double net[WIDE_PANEL], gain[WIDE_PANEL] = {}, keep[WIDE_PANEL];
    questions ask = questions_on(by, staged, &panel, &(hebb_step){});

    /* Step 0 has no gain. It only finds the first net input. */
    for (size_t step = 0; step <= count; step++) {
        size_t t = step > 0 ? step - 1 : 0;
        const double *g = transformed + t * n, *next = inputs + (step < count ? step : t) * n;
        for (size_t i = 0; i < (kind == BY_LANES ? WIDE_PANEL : NARROW_PANEL); i++)
            keep[i] = 1;
        if (kind == BY_LANES)
            prefetch_sample(by, staged, &panel, t, 0, panel.units);
        if (step > 0)
            ask_gain(ask, t, net, gain, keep);
        if (kind == BY_LANES)
            for (size_t i = 0; i < panel.stride; i += HEBB_LANES)
                learn_lanes(panel.weights + i, panel.stride, n, g, next, gain + i, keep + i,
                            net + i);
        else if (kind == BY_QUAD)
            learn_quad(panel.weights, n, g, next, gain, keep, net);
        else if (kind == BY_ROWS)
            for (size_t i = 0; i < panel.units; i++)
                net[i] = learn_row(panel.weights + i * n, n, g, next, gain[i], keep[i]);
        else
            net[0] = learn_short_row(panel.weights, n, g, next, gain[0], keep[0]);
    }
}

TIGHT HEBB_VECTORISED static void train_few_inputs(const learner *by, const staged_batch *staged,
                                                   const hebb_panel *panel, void *)
{
    if (panel->units <= NARROW_PANEL)
        train_directly(by, staged, *panel, BY_QUAD);
    else
        train_directly(by, staged, *panel, BY_LANES);
}

HEBB_VECTORISED static void train_few_units(const learner *by, const staged_batch *staged,
                                            const hebb_panel *panel, void *)
{
    if (by->inputs <= SHORT_ROW && panel->units == 1)
        train_directly(by, staged, *panel, BY_SHORT_ROW);
    else
        train_directly(by, staged, *panel, BY_ROWS);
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
