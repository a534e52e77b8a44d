/* Rules of the first form, exactly online at the speed of matrix products.
 *
 * For a block X of samples, Z = X W' gives the net inputs as if no weight moved, and G = X g(X)'
 * tells how each sample's update moves the net inputs of those after it. So the true net input of
 * sample t follows from Z, G and the gains and keeps before t. Then one more product applies the
 * whole block:  W <- s W + C' g(X),  where C holds each gain times all the keeps after it. */
#include "core/binary_product.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "core/method.h"
#include "core/thin_product.h"

#include <string.h>

enum {
    BLOCK = MOST_THIN_SIDE,
    PANEL = THIN_PANEL,
    SUMMING_PANEL = 128,
    LEAST_PACKED = 48, /* inputs, below which tables of sums cost more than they save */
    GRAM_ROWS = 3,
    GROUP = 32, /* units whose sums stay in vector registers */
};

/* Rows of `width` numbers, one for each sample of a block. */
typedef struct {
    size_t count, width;
    double *net, *gain, *keep;
    bool shrinks; /* some keep is not 1 */
} block;

/* The products of GRAM_ROWS samples x with as many g. Rows past `last` repeat it. */
INLINED void gram_tile(double *gram, const double *x, size_t x_last, const double *g, size_t g_last,
                       size_t n)
{
    quad sums[GRAM_ROWS][GRAM_ROWS] = {0};
    const double *xs[GRAM_ROWS], *gs[GRAM_ROWS];
    for (size_t r = 0; r < GRAM_ROWS; r++) {
        xs[r] = x + smaller(r, x_last) * n;
        gs[r] = g + smaller(r, g_last) * n;
    }
    for (size_t j = 0; j + 4 <= n; j += 4)
        for (size_t r = 0; r < GRAM_ROWS; r++)
            for (size_t c = 0; c < GRAM_ROWS; c++)
                sums[r][c] += *(const quad *)(xs[r] + j) * *(const quad *)(gs[c] + j);
    for (size_t r = 0; r <= smaller(GRAM_ROWS - 1, x_last); r++)
        for (size_t c = 0; c < GRAM_ROWS; c++) {
            double sum = quad_total(sums[r][c]);
            for (size_t j = n / 4 * 4; j < n; j++)
                sum += xs[r][j] * gs[c][j];
            gram[r * BLOCK + c] = sum;
        }
}

/* Only the lower triangle is used, and BLAS would spend longer copying than this takes. */
HEBB_VECTORISED static void stage_gram(const learner *by, staged_batch *staged)
{
    size_t n = by->inputs, side = thin_side();
    const double *x = staged->batch.inputs, *g = transformed_inputs(by, staged);
    for (size_t first = 0; first < staged->batch.count; first += side) {
        size_t end = smaller(first + side, staged->batch.count);
        for (size_t t = first; t < end; t += GRAM_ROWS)
            for (size_t k = first; k <= t; k += GRAM_ROWS)
                gram_tile(staged->gram + t * BLOCK + k - first, x + t * n, end - 1 - t, g + k * n,
                          end - 1 - k, n);
        for (size_t t = first; t < end; t++)
            staged->norms2[t] =
                g == x ? staged->gram[t * BLOCK + t - first] : dot(x + t * n, x + t * n, n);
    }
}

/* Replays the updates before sample t on its net input. */
INLINED void catch_up(const block *b, size_t t, const double *gram, size_t unit)
{
    enum {
        QUADS = GROUP / 4
    };
    quad *net = (quad *)(b->net + t * b->width + unit), sum[QUADS];
    const quad *gain = (const quad *)(b->gain + unit), *keep = (const quad *)(b->keep + unit);
    size_t step = b->width / 4;
#pragma GCC unroll 8
    for (size_t i = 0; i < QUADS; i++)
        sum[i] = net[i];
    for (size_t k = 0; k < t; k++, gain += step, keep += step) {
        if (b->shrinks) {
#pragma GCC unroll 8
            for (size_t i = 0; i < QUADS; i++)
                sum[i] *= keep[i];
        }
#pragma GCC unroll 8
        for (size_t i = 0; i < QUADS; i++)
            sum[i] += gram[k] * gain[i];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < QUADS; i++)
        net[i] = sum[i];
}

INLINED bool any_not_one(const double *values, size_t count)
{
    int64_t found = 0;
#pragma omp simd reduction(| : found)
    for (size_t i = 0; i < count; i++)
        found |= values[i] != 1;
    return found;
}

/* A panel's targets are a short piece of each long row, which the processor does not foresee. */
INLINED void prefetch_targets(const learner *by, const staged_batch *staged,
                              const hebb_panel *panel, size_t t)
{
    if (!staged->batch.targets || t >= staged->batch.count)
        return;
    for (size_t i = 0; i < panel->units; i += HEBB_LANES)
        __builtin_prefetch(staged->batch.targets + t * by->outputs + panel->first + i);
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
        prefetch_targets(by, staged, panel, first + t + BLOCK / 2);
        ask_gain(by, staged, panel, first + t, b->net + (uses_net ? t * b->width : 0), gain, keep);
        b->shrinks = b->shrinks || any_not_one(keep, b->width);
    }
}

/* Scales each gain by the keeps after it, and returns the product of them all. Nothing is divided,
 * so a keep of 0 is fine. */
HEBB_VECTORISED static const double *gather_keeps(const block *b)
{
    double *later = b->keep + (b->count - 1) * b->width;
    for (size_t t = b->count - 1; t-- > 0;) {
#pragma omp simd
        for (size_t i = 0; i < b->width; i++) {
            b->gain[t * b->width + i] *= later[i];
            later[i] *= b->keep[t * b->width + i];
        }
    }
    return later;
}

static void apply_block(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                        size_t first, const block *b)
{
    size_t n = by->inputs, units = panel->stride;
    hebb_matrix g = hebb_view(transformed_inputs(by, staged) + first * n, b->count, n, n);
    thin_update(panel->weights, units, b->shrinks ? gather_keeps(b) : NULL, hebb_transposed(g),
                hebb_view(b->gain, b->count, units, b->width));
}

static void apply_packed(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                         const block *b)
{
    size_t n = by->inputs, units = panel->stride;
    if (b->shrinks)
        scale_columns(panel->weights, n, units, units, gather_keeps(b));
    add_packed(panel->weights, units,
               (hebb_packed){staged->words, n, n, by->setup.source->input.least},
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
    size_t n = by->inputs, side = thin_side();
    for (size_t first = 0; first < staged->batch.count; first += side) {
        block b = block_in(scratch, smaller(side, staged->batch.count - first), panel);
        if (panel->stride < b.width)
            memset(b.net, 0, b.count * b.width * sizeof *b.net);
        thin_product(b.net, b.width, hebb_view(staged->batch.inputs + first * n, b.count, n, n),
                     hebb_view(panel->weights, n, panel->stride, panel->stride));
        find_gains(by, staged, panel, first, &b);
        apply_block(by, staged, panel, first, &b);
    }
}

static void stage_sums(const learner *by, staged_batch *staged)
{
    const hebb_range *range = &by->setup.source->input;
    size_t n = by->inputs, count = staged->batch.count;
    memset(staged->norms2, 0, count * sizeof *staged->norms2);
    staged->packed =
        range->binary && n >= LEAST_PACKED &&
        pack_samples(staged->words, hebb_view(transformed_inputs(by, staged), count, n, n),
                     range->least);
}

/* With no net input to keep true, the whole batch is one block. */
static void train_sums(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                       void *scratch)
{
    block b = block_in(scratch, staged->batch.count, panel);
    memset(b.net, 0, b.width * sizeof *b.net);
    find_gains(by, staged, panel, 0, &b);
    if (staged->packed)
        apply_packed(by, staged, panel, &b);
    else
        apply_block(by, staged, panel, 0, &b);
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
    .packs = true,
    .stage = stage_sums,
    .train = train_sums,
};
