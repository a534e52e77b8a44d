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

constexpr size_t MOST_BLOCK = PACKED_SPAN;
constexpr size_t PANEL = THIN_PANEL;
constexpr size_t SUMMING_PANEL = 128;
constexpr size_t SHORT_SUMS = 128; /* inputs, up to which sums go in short blocks */
static_assert(MOST_THIN_SIDE <= MOST_BLOCK, "a block must fit its room");

/* Rows of `width` numbers, one for each sample of a block. */
typedef struct {
    size_t count, width;
    double *net, *gain, *keep;
    bool shrinks; /* some keep is not 1 */
} block;

static hebb_matrix block_of(const learner *by, const double *rows, size_t first, size_t count)
{
    return hebb_view(rows + first * by->inputs, count, by->inputs, by->inputs);
}

static void pack_if_binary(const learner *by, staged_batch *staged, bool may)
{
    const hebb_range *range = &by->setup.source->input;
    hebb_matrix g = block_of(by, transformed_inputs(by, staged), 0, staged->batch.count);
    staged->packed = may && range->binary && by->inputs >= HEBB_LEAST_PACKED &&
                     pack_samples(staged->words, g, range->least);
}

static size_t block_samples(const staged_batch *staged)
{
    return staged->packed ? PACKED_SPAN : thin_side();
}

static hebb_packed bits_across(const learner *by, const staged_batch *staged, size_t first)
{
    size_t count = staged->batch.count;
    hebb_packed all = {staged->across, count, count, by->setup.source->input.least};
    return some_values(all, first, PACKED_SPAN);
}

static void stage_blocks(const learner *by, staged_batch *staged)
{
    const double *x = staged->batch.inputs, *g = transformed_inputs(by, staged);
    pack_if_binary(by, staged, g == x);
    if (staged->packed)
        pack_across(staged->across, block_of(by, x, 0, staged->batch.count));
    size_t n = by->inputs, side = block_samples(staged);
    for (size_t first = 0; first < staged->batch.count; first += side) {
        size_t count = smaller(side, staged->batch.count - first);
        double *gram = staged->gram + first * side;
        for (size_t k = 0; k < side * side; k += HEBB_LANES)
            claim_line(gram + side * side + k);
        if (staged->packed)
            packed_triangle(gram, side, bits_across(by, staged, first), n);
        else
            thin_triangle(gram, side, block_of(by, x, first, count), block_of(by, g, first, count));
        for (size_t t = first; t < first + count; t++)
            staged->norms2[t] =
                g == x ? staged->gram[t * side + t - first] : dot(x + t * n, x + t * n, n);
    }
}

/* Replays the updates before sample t on its net input. The sums stay in registers. */
INLINED void catch_up(const block *b, size_t t, const double *gram)
{
    double *net = b->net + t * PANEL, sum[PANEL];
#pragma omp simd
    for (size_t i = 0; i < PANEL; i++)
        sum[i] = net[i];
    for (size_t k = 0; k < t; k++) {
        if (b->shrinks) {
#pragma omp simd
            for (size_t i = 0; i < PANEL; i++)
                sum[i] *= b->keep[k * PANEL + i];
        }
#pragma omp simd
        for (size_t i = 0; i < PANEL; i++)
            sum[i] += gram[k] * b->gain[k * PANEL + i];
    }
#pragma omp simd
    for (size_t i = 0; i < PANEL; i++)
        net[i] = sum[i];
}

INLINED bool any_not_one(const double *values, size_t width)
{
    quad_mask found = {};
    for (size_t i = 0; i < width; i += 4)
        found |= *(const quad *)(values + i) != 1;
    return found[0] | found[1] | found[2] | found[3];
}

INLINED void fill_row(double *row, size_t width, double value)
{
    for (size_t unit = 0; unit < width; unit += PANEL)
#pragma omp simd
        for (size_t i = 0; i < PANEL; i++)
            row[unit + i] = value;
}

/* Until some keep is not 1, the first row of keeps serves every sample. This gives each its own. */
INLINED void start_shrinking(block *b, size_t t)
{
    b->shrinks = true;
    memmove(b->keep + t * b->width, b->keep, b->width * sizeof *b->keep);
    fill_row(b->keep, t * b->width, 1);
}

INLINED bool ask_gains(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                       size_t first, block b, bool uses_net)
{
    size_t gram_width = uses_net ? block_samples(staged) : 0;
    questions ask = questions_on(by, staged, panel, &(hebb_step){});
    for (size_t t = 0; t < b.count; t++) {
        double *gain = b.gain + t * b.width, *keep = b.keep + (b.shrinks ? t * b.width : 0);
        if (uses_net)
            catch_up(&b, t, staged->gram + (first + t) * gram_width);
        fill_row(gain, b.width, 0);
        if (t == 0 || b.shrinks)
            fill_row(keep, b.width, 1);
        prefetch_sample(by, staged, panel, first + t, gram_width, b.width);
        ask_gain(ask, first + t, b.net + (uses_net ? t * b.width : 0), gain, keep);
        if (!b.shrinks && any_not_one(keep, b.width))
            start_shrinking(&b, t);
    }
    return b.shrinks;
}

/* The usual case spells out its width, so that the compiler makes a loop for it. */
TIGHT HEBB_VECTORISED static void find_gains(const learner *by, const staged_batch *staged,
                                             const hebb_panel *panel, size_t first, block *b)
{
    block one_panel = {b->count, PANEL, b->net, b->gain, b->keep, false};
    b->shrinks = by->traits.ignores_net ? ask_gains(by, staged, panel, first, *b, false)
                                        : ask_gains(by, staged, panel, first, one_panel, true);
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

static void learn_block(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                        size_t first, block *b)
{
    size_t n = by->inputs, units = panel->stride;
    find_gains(by, staged, panel, first, b);
    const double *keep = b->shrinks ? gather_keeps(b) : nullptr;
    hebb_matrix gains = hebb_view(b->gain, b->count, units, b->width);
    if (!staged->packed) {
        hebb_matrix g = block_of(by, transformed_inputs(by, staged), first, b->count);
        thin_update(panel->weights, units, keep, hebb_transposed(g), gains);
        return;
    }
    if (keep)
        scale_columns(panel->weights, n, units, units, keep);
    hebb_packed g = {staged->words, n, n, by->setup.source->input.least};
    add_packed_from(panel->weights, units, g, first, gains);
}

/* The gains, the keeps and the net inputs follow each other in the scratch. */
static block block_in(double *scratch, size_t count, const hebb_panel *panel)
{
    size_t width = round_up(panel->stride, PANEL);
    return (block){count, width, .gain = scratch, .keep = scratch + count * width,
                   .net = scratch + 2 * count * width};
}

static void train_blocks(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                         void *scratch)
{
    size_t n = by->inputs, side = block_samples(staged);
    for (size_t first = 0; first < staged->batch.count; first += side) {
        block b = block_in(scratch, smaller(side, staged->batch.count - first), panel);
        hebb_matrix weights = hebb_view(panel->weights, n, panel->stride, panel->stride);
        if (staged->packed || panel->stride < b.width)
            memset(b.net, 0, b.count * b.width * sizeof *b.net);
        if (staged->packed)
            add_packed(b.net, b.width, bits_across(by, staged, first), weights);
        else
            thin_product(b.net, b.width, block_of(by, staged->batch.inputs, first, b.count),
                         weights);
        learn_block(by, staged, panel, first, &b);
    }
}

static void stage_sums(const learner *by, staged_batch *staged)
{
    pack_if_binary(by, staged, true);
}

/* With no net input to keep true, a block may be any length. With few inputs it is short, so that
 * the gains stay in the nearest cache. */
static void train_sums(const learner *by, const staged_batch *staged, const hebb_panel *panel,
                       void *scratch)
{
    size_t side = by->inputs <= SHORT_SUMS && !staged->packed ? MOST_THIN_SIDE : HEBB_MAX_BATCH;
    for (size_t first = 0; first < staged->batch.count; first += side) {
        block b = block_in(scratch, smaller(side, staged->batch.count - first), panel);
        memset(b.net, 0, b.width * sizeof *b.net);
        learn_block(by, staged, panel, first, &b);
    }
}

const method block_method = {
    .panel_units = PANEL,
    .by_input = true,
    .gram_width = MOST_BLOCK,
    .scratch_bytes = sizeof(double) * 3 * MOST_BLOCK * PANEL,
    .stage = stage_blocks,
    .train = train_blocks,
};

const method summing_method = {
    .panel_units = SUMMING_PANEL,
    .panel_grain = 2 * (size_t)HEBB_LANES,
    .by_input = true,
    .scratch_bytes = sizeof(double) * (2 * HEBB_MAX_BATCH + 1) * SUMMING_PANEL,
    .stage = stage_sums,
    .train = train_sums,
};
