/* With no forgetting, P is the inverse of A = ridge I + sum x x', and the weights are exactly
 * (ridge W0 + sum t x') A^-1. Keeping the two sums takes under half the work of the recursion.
 * The state is the lower triangle of the first, then the second. The stored weights stay W0. */
#ifndef PLUGINS_RLS_SUMS_H
#define PLUGINS_RLS_SUMS_H

#include "common.h"
#include <float.h>
#include <lapacke.h>

/* The least ridge at which sums will do, or INFINITY. The run must be long enough to repay a solve
 * at each checkpoint. And the ridge must stay well above the rounding in A while it may be all that
 * A has in some direction: to the end on a file, but only at first from a generator. */
static double ridge_for_sums(const hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    double enough = 16 * (double)source->inputs, samples = (double)source->samples;
    if (setup->parameters[FORGETTING] < 1 || samples < enough)
        return INFINITY;
    double at_risk = source->rows == 0 && !source->input.binary ? enough : samples;
    return 1e4 * DBL_EPSILON * at_risk * source->top_eigenvalue;
}

static bool sums_suit(const hebb_setup *setup)
{
    return setup->parameters[RIDGE] >= ridge_for_sums(setup);
}

typedef struct {
    const hebb_batch *batch;
    double *sums;
} summing;

static void add_strip(void *context, size_t index, void *scratch)
{
    (void)scratch;
    const summing *job = context;
    const hebb_batch *batch = job->batch;
    size_t n = batch->setup->source->inputs, m = batch->setup->source->outputs;
    size_t count = batch->count;
    if (index == 0) {
        batch->host->multiply(job->sums + n * n, n, 1, 1,
                              columns_of(batch->targets, count, m, 0, m),
                              hebb_view(batch->inputs, count, n, n));
        return;
    }
    size_t first = strip_start(n, index - 1), end = least(first + STRIP, n);
    batch->host->multiply(job->sums + first * n, n, 1, 1,
                          columns_of(batch->inputs, count, n, first, end),
                          hebb_view(batch->inputs, count, end, n));
}

static void sums_update(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t n = batch->setup->source->inputs;
    share_out(batch->host, batch->count * n * (n + panel->units), 1 + strips(n), add_strip,
              &(summing){batch, panel->state});
}

/* LAPACK reads by columns, and so sees an upper triangle, and the weights as right-hand sides. */
static void solve_strip(void *context, size_t index, void *scratch)
{
    (void)scratch;
    const hebb_reading *reading = context;
    size_t n = reading->setup->source->inputs, first = index * STRIP;
    size_t rows = least(STRIP, reading->setup->source->outputs - first);
    double *weights = reading->weights + first * n, ridge = reading->setup->parameters[RIDGE];
    const double *sums = reading->unit_state + (n + first) * n;
    for (size_t k = 0; k < rows * n; k++)
        weights[k] = ridge * weights[k] + sums[k];
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'U', (int)n, (int)rows, reading->scratch, (int)n, weights,
                        (int)n);
}

static void sums_read(hebb_reading reading)
{
    size_t n = reading.setup->source->inputs;
    double *root = reading.scratch;
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', (int)n, (int)n, reading.unit_state, (int)n, root,
                        (int)n);
    for (size_t j = 0; j < n; j++)
        root[j * n + j] += reading.setup->parameters[RIDGE];
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)n, root, (int)n) != 0)
        root[0] = NAN; /* the sums overflowed, and the weights should say so */
    reading.host->for_each(strips(reading.setup->source->outputs), 0, solve_strip, &reading);
}

static hebb_memory sums_memory(size_t n, size_t m)
{
    return (hebb_memory){.unit_state = n + n * n / m + 1, .read_scratch = sizeof(double) * n * n};
}

#endif
