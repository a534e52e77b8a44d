/* The rounding in the sums grows with the run, and would swamp the ridge in any direction that the
 * inputs leave open. A generator's continuous inputs leave none. Other inputs are tested once,
 * early, and if they fail, the recursion goes on from the sums. */
#ifndef PLUGINS_RLS_HANDOVER_H
#define PLUGINS_RLS_HANDOVER_H

#include "recursion.h"
#include "solve.h"

static bool may_hand_over(const hebb_source *source)
{
    return !fills_every_direction(source) && first_stretch(source) < source->samples;
}

/* Where, past either way's state, a 1 says that the recursion has taken over. */
static size_t handover_mark(const hebb_source *source)
{
    return source->inputs * (padded(source->inputs) + source->outputs);
}

/* Whether, in every direction, the sums with this ridge exceed `least` mean squares. */
static bool is_above(const hebb_reading *now, double ridge, double least)
{
    const hebb_source *source = now->setup->source;
    double *ridges = room_of(now).ridges;
    for (size_t j = 0; j < source->inputs; j++)
        ridges[j] = ridge - least * source->mean_square[j];
    return factor_with_ridges(now);
}

/* Whether A will stay a million times its rounding. That adds up like a random walk, with a step
 * for each batch. A gains what it has now at least once in each `span` of samples, whereas the
 * ridge has to last the whole run. */
static bool will_stay_clear(const hebb_reading *now)
{
    const hebb_source *source = now->setup->source;
    double samples = (double)source->samples, walk = sqrt(1 + samples / (double)HEBB_MAX_BATCH);
    double span = fmin(samples, 2 * (double)larger(source->rows, now->seen));
    return is_above(now, now->setup->parameters[RIDGE] * span / samples,
                    1e6 * DBL_EPSILON * walk * span * (double)source->inputs);
}

/* Where rounding has already lost the ridge, the recursion would spoil the fit, and sums do not. */
static bool can_be_inverted(const hebb_reading *now)
{
    return is_above(now, now->setup->parameters[RIDGE], CLEAR_OF_ROUNDING * (double)now->seen);
}

/* Solves for the weights, and puts P = A^-1 in the place of the sums. */
static void hand_over(const hebb_reading *now, double *state)
{
    size_t n = now->setup->source->inputs;
    double *inverse = room_of(now).root;
    sums_read(*now);
    LAPACKE_dpotri_work(LAPACK_COL_MAJOR, 'U', (int)n, inverse, (int)n);
    memset(state, 0, sizeof(double) * n * padded(n));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++)
            state[i * padded(n) + j] = state[j * padded(n) + i] = inverse[i * n + j];
    state[handover_mark(now->setup->source)] = 1;
}

/* For after the sums have taken this batch. */
static void test_if_due(const hebb_batch *batch, const hebb_panel *panel)
{
    uint64_t seen = batch->seen + batch->count, due = first_stretch(batch->setup->source);
    if (batch->seen >= due || seen < due || !may_hand_over(batch->setup->source))
        return;
    hebb_reading now = {batch->setup,   batch->host,  seen,
                        panel->weights, panel->state, .scratch = batch->scratch};
    if (!will_stay_clear(&now) && can_be_inverted(&now))
        hand_over(&now, panel->state);
}

static hebb_memory handover_memory(const hebb_setup *setup)
{
    size_t n = setup->source->inputs, m = setup->source->outputs;
    hebb_memory both = sums_memory(setup);
    both.unit_state = handover_mark(setup->source) / m + 1;
    both.scratch = larger(both.read_scratch, recursion_memory(n, m).scratch);
    return both;
}

#endif
