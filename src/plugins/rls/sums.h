/* P is the inverse of A = ridge I + sum x x', and the weights are exactly (ridge W0 + sum t x')
 * A^-1, with each term faded by its age. Keeping the two sums takes under half the work of the
 * recursion. The state is the lower triangle of the first, then the second. The stored weights stay
 * W0. */
#ifndef PLUGINS_RLS_SUMS_H
#define PLUGINS_RLS_SUMS_H

#include "common.h"
#include <float.h>

/* A part of an entry of A that is below this share of it is too near its rounding to be trusted. */
constexpr double CLEAR_OF_ROUNDING = 1e4 * DBL_EPSILON;

static bool fills_every_direction(const hebb_source *source)
{
    return source->rows == 0 && !source->input.binary;
}

/* Forgetting fades the ridge, so A must do without: the inputs are known to excite every direction,
 * and more of them are remembered than there are directions. */
static bool stays_excited(const hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    return fills_every_direction(source) &&
           source->least_eigenvalue > 1e-4 * source->top_eigenvalue &&
           (1 - setup->parameters[FORGETTING]) * (double)source->inputs <= 1;
}

/* The samples for which the ridge may be all that A has in some direction. */
static uint64_t first_stretch(const hebb_source *source)
{
    return smaller(16 * source->inputs, source->samples);
}

/* The least ridge at which a run may start with sums, or INFINITY. A run too short to fill every
 * direction keeps more digits in the recursion. */
static double ridge_for_sums(const hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    if (source->samples < 2 * source->inputs ||
        (setup->parameters[FORGETTING] < 1 && !stays_excited(setup)))
        return INFINITY;
    return CLEAR_OF_ROUNDING * (double)first_stretch(source) * source->top_eigenvalue;
}

/* The run must be long enough to repay a solve at each checkpoint. */
static bool sums_pay(const hebb_source *source)
{
    double solve =
        (double)source->inputs / 5 + (double)smaller(source->outputs, source->inputs) / 3;
    return source->checkpoints > 0 &&
           (double)source->samples >= (double)source->checkpoints * solve;
}

/* Sums also take a ridge that is too small for the recursion, since they lose nothing when the
 * inputs differ in size. */
static bool sums_suit(const hebb_setup *setup)
{
    double ridge = setup->parameters[RIDGE];
    return (sums_pay(setup->source) && ridge >= ridge_for_sums(setup)) ||
           (setup->parameters[FORGETTING] == 1 && ridge < ridge_for_recursion(setup->source));
}

static bool sums_fade(const hebb_setup *setup)
{
    return setup->parameters[FORGETTING] < 1 && sums_suit(setup);
}

/* The digest is the inputs, each faded by its age at the end of the batch. They follow again, faded
 * half as much, for their products with themselves. */
HEBB_VECTORISED static void sums_digest(const hebb_batch *batch)
{
    if (!sums_fade(batch->setup))
        return;
    size_t n = batch->setup->source->inputs;
    double *faded = batch->digest, *half_faded = faded + batch->count * n, share = 1;
    for (size_t s = batch->count; s-- > 0;) {
        double root = sqrt(share);
#pragma omp simd
        for (size_t j = s * n; j < (s + 1) * n; j++) {
            faded[j] = share * batch->inputs[j];
            half_faded[j] = root * batch->inputs[j];
        }
        share *= batch->setup->parameters[FORGETTING];
    }
}

constexpr size_t BAND = 2 * STRIP; /* rows of the sums in one task */

typedef struct {
    const hebb_host *host;
    double *sums, keep;
    hebb_matrix targets, faded, half_faded; /* a row for each sample */
} summing;

/* The largest tasks come first: the bands of t x', those of x x' left of the diagonal, and then the
 * squares on it. */
static void add_band(void *context, size_t index, void *)
{
    const summing *job = context;
    hebb_matrix x = job->half_faded;
    size_t n = x.columns, bands = pieces(n, BAND);
    size_t target_bands = pieces(job->targets.columns, BAND);
    if (index < target_bands) {
        size_t first = index * BAND;
        job->host->multiply(job->sums + (n + first) * n, n, job->keep, 1,
                            hebb_transposed(some_columns(job->targets, first, BAND)), job->faded);
    } else if (index + 1 < target_bands + bands) {
        size_t first = (target_bands + bands - 1 - index) * BAND;
        job->host->multiply(job->sums + first * n, n, job->keep, 1,
                            hebb_transposed(some_columns(x, first, BAND)),
                            some_columns(x, 0, first));
    } else {
        size_t first = (index + 1 - target_bands - bands) * BAND;
        job->host->multiply_lower(job->sums + first * n + first, n, job->keep,
                                  some_columns(x, first, BAND));
    }
}

static void sums_update(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t n = batch->setup->source->inputs, m = panel->units, count = batch->count;
    bool fades = sums_fade(batch->setup);
    const double *faded = fades ? batch->digest : batch->inputs;
    summing job = {
        batch->host,
        panel->state,
        .keep = pow(batch->setup->parameters[FORGETTING], (double)count),
        .targets = hebb_view(batch->targets, count, m, m),
        .faded = hebb_view(faded, count, n, n),
        .half_faded = hebb_view(fades ? faded + count * n : faded, count, n, n),
    };
    share_out(batch->host, count * n * (n + m), pieces(m, BAND) + 2 * pieces(n, BAND) - 1, add_band,
              &job);
}

#endif
