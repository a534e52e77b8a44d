/* Statistics across trials: the curves, and the mean and variance of each weight. */
#include "sim/fold.h"

#include "core/memory.h"
#include <stdlib.h>
#include <string.h>

/* Welford's update. Until the series is finished, `variance` holds the sum of squares. */
HEBB_VECTORISED static void add_weights(const learned_weights *sums, const double *weights,
                                        size_t size, double count)
{
    double *restrict mean = sums->mean, *restrict squares = sums->variance, share = 1 / count;
    for (size_t k = 0; k < size; k++) {
        double gap = weights[k] - mean[k];
        mean[k] += gap * share;
        squares[k] += gap * (weights[k] - mean[k]);
    }
}

static bool keep_first_weights(series *of, const double *weights, hebb_error *error)
{
    size_t bytes = of->facts.inputs * of->facts.outputs * sizeof *weights;
    double *block = reserve(series_weight_doubles(of), sizeof *block, error);
    if (!block)
        return false;
    series_take_weights(of, memcpy(block, weights, bytes));
    if (of->weights.variance) {
        memcpy(of->weights.mean, weights, bytes);
        memset(of->weights.variance, 0, bytes);
    }
    return true;
}

static void note_divergence(series *of, uint64_t at)
{
    if (at && (!of->outcome.diverged_at || at < of->outcome.diverged_at))
        of->outcome.diverged_at = at;
}

static bool fold_trial(series *of, const entrant *result, uint64_t number, hebb_error *error)
{
    size_t cells = series_curve_cells(of) + of->details;
    for (size_t k = 0; k < cells; k++)
        tally_add(&of->tallies[k], result->values[k]);
    tally_add(&of->outcome.start, result->log->start);
    if (of->outcome.diverged_at) {
        series_drop_weights(of);
        return true;
    }
    if (number == 0) {
        of->outcome.undetermined = result->log->undetermined;
        return keep_first_weights(of, result->weights, error);
    }
    add_weights(&of->weights, result->weights, of->facts.inputs * of->facts.outputs,
                (double)number + 1);
    return true;
}

static void spread_theory(const job *done, const recipe *member, size_t checkpoint,
                          hebb_theory theory)
{
    series *of = member->series;
    double values[METRIC_COUNT];
    for (metric which = 0; which < METRIC_COUNT; which++)
        values[which] = NAN;
    for (size_t k = 0; done->source->measures[k]; k++)
        if (member->offered[k] && done->source->measures[k]->expect)
            done->source->measures[k]->expect(&done->measurings[k], theory, values);
    for (metric which = 0; which < METRIC_COUNT; which++)
        if (has_metric(of->metrics, which))
            of->theory[series_cell(of, which, checkpoint)] = values[which];
}

static bool add_theory(const job *done, size_t index, hebb_error *error)
{
    const recipe *member = done->group->members[index];
    const learner *by = &done->learners[index];
    size_t length = series_length(member->series);
    bool from_zero = !member->initial_weights &&
                     (by->traits.start == HEBB_START_ZERO || by->traits.start == HEBB_START_UNUSED);
    if (!by->rule->theory || !done->facts.optimum || !from_zero || length == 0)
        return true;
    hebb_theory *theory = allocate(length, sizeof *theory, error);
    if (!theory)
        return false;
    bool holds = by->rule->theory(&by->setup, length, member->series->samples, theory);
    for (size_t k = 0; holds && k < length; k++)
        spread_theory(done, member, k, theory[k]);
    free(theory);
    return true;
}

static bool finish(const job *done, size_t index, hebb_error *error)
{
    series *of = done->group->members[index]->series;
    for (size_t k = 0; of->weights.variance && k < of->facts.inputs * of->facts.outputs; k++)
        of->weights.variance[k] /= (double)(of->plan.trials - 1);
    of->outcome.finished = true;
    return add_theory(done, index, error);
}

bool fold_job(const job *done, hebb_error *error)
{
    uint64_t pair = done->place->pair;
    for (size_t i = 0; i < done->group->count; i++) {
        series *of = done->group->members[i]->series;
        for (size_t t = 0; t < done->trial_count; t++)
            note_divergence(of, done->trials[t].entrants[i].log->diverged_at);
        for (size_t t = 0; t < done->trial_count; t++)
            if (!fold_trial(of, &done->trials[t].entrants[i], 2 * pair + t, error))
                return false;
        if (pair + 1 == group_pairs(done->group) && !finish(done, i, error))
            return false;
    }
    return true;
}
