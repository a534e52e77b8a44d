/* Sanger's rule:  w_i += g y_i (x - sum_{k <= i} y_k w_k).  Row i finds principal component i.
 * Sanger (1989), Optimal unsupervised learning in a single-layer linear feedforward neural network.
 *
 * Each unit takes its part out of the input, learns from the rest, and hands that on. One pass over
 * a row does all this and finds the next sample's output too. Units depend only on those before
 * them, so stages of units work side by side, each a slice of samples behind the one before. */
#include "rates.h"
#include "strips.h"
#include <string.h>

constexpr size_t SLICE = 32;           /* samples in one task */
constexpr size_t MOST_STAGES = 8;      /* as many as a full batch has slices */
constexpr size_t STAGE_WEIGHTS = 8192; /* the fewest that are worth a task */
constexpr size_t CACHED_WEIGHTS = 2048;
constexpr size_t MOST_CACHED_UNITS = 32;
constexpr size_t GROUP = 4; /* units in one pass */

typedef struct {
    const hebb_batch *batch;
    const hebb_panel *panel;
    size_t stage_units;
    size_t wave, first_stage; /* stage k is at slice wave - k */
} pipeline;

/* Takes a weight's part out of the residue of its input, and returns the new weight. */
INLINED double learn(double weight, double *residue, double y, double rate)
{
    *residue -= y * weight;
    return weight + rate * y * *residue;
}

/* These two present one sample, whose outputs are in y, and leave there the outputs for `next`. */
INLINED void pass_one(double *w, size_t n, double *y, double rate, double *residues,
                      const double *next)
{
    double now = *y, sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < n; j++)
        sum += (w[j] = learn(w[j], residues + j, now, rate)) * next[j];
    *y = sum;
}

INLINED void pass_group(double *w, size_t stride, size_t n, double *y, double rate,
                        double *residues, const double *next)
{
    double y0 = y[0], y1 = y[1], y2 = y[2], y3 = y[3], sum0 = 0, sum1 = 0, sum2 = 0, sum3 = 0;
#pragma omp simd reduction(+ : sum0, sum1, sum2, sum3)
    for (size_t j = 0; j < n; j++) {
        /* All loads come first, as rows a page apart would make each wait for the last store. */
        double w0 = w[j], w1 = w[stride + j], w2 = w[2 * stride + j], w3 = w[3 * stride + j];
        double residue = residues[j], x = next[j];
        sum0 += (w[j] = learn(w0, &residue, y0, rate)) * x;
        sum1 += (w[stride + j] = learn(w1, &residue, y1, rate)) * x;
        sum2 += (w[2 * stride + j] = learn(w2, &residue, y2, rate)) * x;
        sum3 += (w[3 * stride + j] = learn(w3, &residue, y3, rate)) * x;
        residues[j] = residue;
    }
    y[0] = sum0;
    y[1] = sum1;
    y[2] = sum2;
    y[3] = sum3;
}

/* Presents samples `first` to `end` - 1 to a few units. A pass with y = 0 changes nothing, and so
 * serves to find the first outputs. */
HEBB_VECTORISED static void sanger_present(const hebb_batch *batch, double *w, size_t stride,
                                           size_t units, size_t first, size_t end)
{
    size_t n = batch->setup->source->inputs;
    double y[MOST_CACHED_UNITS] = {};
    for (size_t t = first; t <= end; t++) {
        size_t now = t > first ? t - 1 : t, i = 0;
        double *residues = (double *)batch->scratch + now * n, rate = batch->rates[now];
        const double *next = batch->inputs + smaller(t, end - 1) * n;
        for (; i + GROUP <= units; i += GROUP)
            pass_group(w + i * stride, stride, n, y + i, rate, residues, next);
        for (; i < units; i++)
            pass_one(w + i * stride, n, y + i, rate, residues, next);
    }
}

static void run_stage(void *context, size_t index, void *)
{
    const pipeline *line = context;
    const hebb_batch *batch = line->batch;
    const hebb_panel *panel = line->panel;
    size_t n = batch->setup->source->inputs, stage = line->first_stage + index;
    size_t first = (line->wave - stage) * SLICE, end = smaller(first + SLICE, batch->count);
    if (stage == 0)
        memcpy((double *)batch->scratch + first * n, batch->inputs + first * n,
               sizeof(double) * n * (end - first));
    size_t cached = smaller(GROUP * (1 + CACHED_WEIGHTS / (GROUP * n + 1)), MOST_CACHED_UNITS);
    size_t last = smaller((stage + 1) * line->stage_units, panel->units);
    for (size_t i = stage * line->stage_units; i < last; i += cached)
        sanger_present(batch, panel->weights + i * panel->stride, panel->stride,
                       smaller(cached, last - i), first, end);
}

static void update(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t m = panel->units, slices = pieces(batch->count, SLICE);
    size_t wanted = smaller(1 + m * batch->setup->source->inputs / STAGE_WEIGHTS, MOST_STAGES);
    pipeline line = {batch, panel, .stage_units = GROUP * (1 + (m - 1) / (GROUP * wanted))};
    size_t stages = 1 + (m - 1) / line.stage_units;
    for (; line.wave < stages + slices - 1; line.wave++) {
        line.first_stage = line.wave < slices ? 0 : line.wave - slices + 1;
        batch->host->for_each(smaller(line.wave + 1, stages) - line.first_stage, 0, run_stage,
                              &line);
    }
}

/* No step may overshoot, even while spare rows still add to y'y. The steps stay large for long,
 * because components of nearly equal variance are slow to part. The later rows see only what the
 * first component leaves, so the more that takes, the longer they need. */
static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    double n = (double)source->inputs, crowding = fmax(1, (double)source->outputs / n);
    double rest = fmax(source->mean_norm2 - source->top_eigenvalue, source->mean_norm2 / 10);
    suggest(&setup->rate, 0.5 / nonzero(source->max_norm2 * crowding));
    double parting = parting_time(source) / nonzero(4 * setup->rate * rest);
    suggest(&setup->anneal, fmax(parting, fmax(3000, 40 * n)));
    return nullptr;
}

static hebb_memory memory(const hebb_setup *setup)
{
    return (hebb_memory){.scratch = sizeof(double) * setup->source->inputs * HEBB_MAX_BATCH};
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "sanger",
    .summary = "The generalised Hebbian algorithm: the principal components, in order",
    .formula = "w_i += g y_i (x - sum over k <= i of y_k w_k)",
    .citation = "Sanger (1989), Optimal unsupervised learning in a single-layer linear feedforward "
                "neural network, Neural Networks 2",
    .traits = {.targets = HEBB_NONE,
               .start = HEBB_START_RANDOM,
               .goal = HEBB_GOAL_COMPONENTS,
               .coupled = true},
    .update = update,
    .prepare = prepare,
    .memory = memory,
};
