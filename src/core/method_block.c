/* Rules of the first form, exactly online at the speed of matrix products.
 *
 * For a block X of samples, Z = X W' gives the net inputs as if no weight moved, and G = X g(X)'
 * tells how each sample's update moves the net inputs of those after it. So the true net input of
 * sample t follows from Z, G and the gains and keeps before t. Then one more product applies the
 * whole block:  W <- s W + C' g(X),  where C holds each gain times all the keeps after it. */
#include "core/matrix.h"
#include "core/memory.h"
#include "core/method.h"

#include <string.h>

enum {
    BLOCK = 24,
    PANEL = 32,
    SUMMING_PANEL = 128,
    GROUP = 32, /* units whose sums stay in vector registers */
};

/* Rows of `width` numbers, one for each sample of a block. */
typedef struct {
    size_t count, width;
    double *net, *gain, *keep;
    bool shrinks; /* some keep is not 1 */
} block;

static void stage_gram(const learner *by, const staged_batch *staged)
{
    size_t n = by->inputs;
    const double *x = staged->batch.inputs, *g = transformed_inputs(by, staged);
    for (size_t first = 0; first < staged->batch.count; first += BLOCK) {
        size_t count = smaller(BLOCK, staged->batch.count - first);
        multiply_alone(staged->gram + first * BLOCK, BLOCK, 0, 1,
                       hebb_view(x + first * n, count, n, n),
                       hebb_transposed(hebb_view(g + first * n, count, n, n)));
    }
    for (size_t t = 0; t < staged->batch.count; t++)
        staged->norms2[t] =
            g == x ? staged->gram[t * BLOCK + t % BLOCK] : dot(x + t * n, x + t * n, n);
}

/* Replays the updates before sample t on its net input. */
static inline void catch_up(const block *b, size_t t, const double *gram, size_t unit)
{
    double *net = b->net + t * b->width + unit, sum[GROUP];
    const double *gain = b->gain + unit, *keep = b->keep + unit;
    for (size_t i = 0; i < GROUP; i++)
        sum[i] = net[i];
    if (b->shrinks)
        for (size_t k = 0; k < t; k++, gain += b->width, keep += b->width)
            for (size_t i = 0; i < GROUP; i++)
                sum[i] = keep[i] * sum[i] + gram[k] * gain[i];
    else
        for (size_t k = 0; k < t; k++, gain += b->width)
            for (size_t i = 0; i < GROUP; i++)
                sum[i] += gram[k] * gain[i];
    for (size_t i = 0; i < GROUP; i++)
        net[i] = sum[i];
}

static inline bool any_not_one(const double *values, size_t count)
{
    int64_t found = 0;
#pragma omp simd reduction(| : found)
    for (size_t i = 0; i < count; i++)
        found |= values[i] != 1;
    return found;
}

HEBB_VECTORISED static void find_gains(const learner *by, const staged_batch *staged,
                                       const hebb_panel *panel, size_t first, block *b)
{
    bool uses_net = !by->traits.ignores_net;
    for (size_t t = 0; t < b->count; t++) {
        double *gain = b->gain + t * b->width, *keep = b->keep + t * b->width;
        for (size_t unit = 0; unit < b->width; unit += GROUP) {
            if (uses_net)
                catch_up(b, t, staged->gram + (first + t) * BLOCK, unit);
            for (size_t i = unit; i < unit + GROUP; i++) {
                gain[i] = 0;
                keep[i] = 1;
            }
        }
        ask_gain(by, staged, panel, first + t, b->net + (uses_net ? t * b->width : 0), gain, keep);
        b->shrinks = b->shrinks || any_not_one(keep, b->width);
    }
}

/* Scales each gain by the keeps after it, and the weights by them all. Nothing is divided, so a
 * keep of 0 is fine. */
HEBB_VECTORISED static void apply_keeps(const block *b, const hebb_panel *panel, size_t inputs)
{
    double *later = b->keep + (b->count - 1) * b->width;
    for (size_t t = b->count - 1; t-- > 0;) {
#pragma omp simd
        for (size_t i = 0; i < b->width; i++) {
            b->gain[t * b->width + i] *= later[i];
            later[i] *= b->keep[t * b->width + i];
        }
    }
    for (size_t j = 0; j < inputs; j++) {
        double *w = panel->weights + j * panel->stride;
#pragma omp simd
        for (size_t i = 0; i < panel->stride; i++)
            w[i] *= later[i];
    }
}

static void learn_block(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                        size_t first, block *b)
{
    size_t n = by->inputs, units = panel->stride;
    hebb_matrix g = hebb_view(transformed_inputs(by, staged) + first * n, b->count, n, n);
    find_gains(by, staged, panel, first, b);
    if (b->shrinks)
        apply_keeps(b, panel, n);
    multiply_alone(panel->weights, units, 1, 1, hebb_transposed(g),
                   hebb_view(b->gain, b->count, units, b->width));
}

/* The gains, the keeps and the net inputs follow each other in the scratch. */
static block block_in(double *scratch, size_t count, const hebb_panel *panel)
{
    size_t width = round_up(panel->stride, GROUP);
    return (block){count, width, .gain = scratch, .keep = scratch + count * width,
                   .net = scratch + 2 * count * width};
}

static void train_blocks(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                         void *scratch)
{
    size_t n = by->inputs;
    for (size_t first = 0; first < staged->batch.count; first += BLOCK) {
        block b = block_in(scratch, smaller(BLOCK, staged->batch.count - first), panel);
        if (panel->stride < b.width)
            memset(b.net, 0, b.count * b.width * sizeof *b.net);
        multiply_alone(b.net, b.width, 0, 1,
                       hebb_view(staged->batch.inputs + first * n, b.count, n, n),
                       hebb_view(panel->weights, n, panel->stride, panel->stride));
        learn_block(by, staged, panel, first, &b);
    }
}

/* With no net input to keep true, the whole batch is one block. */
static void train_sums(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                       void *scratch)
{
    block b = block_in(scratch, staged->batch.count, panel);
    memset(b.net, 0, b.width * sizeof *b.net);
    learn_block(by, staged, panel, 0, &b);
}

const method block_method = {
    .panel_units = PANEL,
    .by_input = true,
    .gram_width = BLOCK,
    .scratch_bytes = sizeof(double) * 3 * BLOCK * PANEL,
    .stage = stage_gram,
    .train = train_blocks,
};

const method summing_method = {
    .panel_units = SUMMING_PANEL,
    .by_input = true,
    .scratch_bytes = sizeof(double) * (2 * HEBB_MAX_BATCH + 1) * SUMMING_PANEL,
    .train = train_sums,
};
