/* train_error, test_error and accuracy: by a pass over the rows at each checkpoint or, where that
 * would cost more, from second moments that are made once. */
#include "core/memory.h"
#include "sim/data/moments.h"
#include "sim/data/score.h"
#include <stdlib.h>

static const metric error_metrics[ROW_SETS] = {[TRAIN] = TRAIN_ERROR, [TEST] = TEST_ERROR};

typedef struct {
    moments of[ROW_SETS]; /* with null arrays for a set that is summed directly */
    double *reference;
} prepared_moments;

static bool gives_accuracy(const data_samples *from, size_t set)
{
    return from->config->files.labels && set == data_lead_set(from);
}

/* Accuracy needs a pass over the rows anyway. */
static bool suits_moments(const data_samples *from, size_t set)
{
    return from->sets[set].count > 2 * from->base.facts.inputs && !gives_accuracy(from, set);
}

/* Compares multiplications, with a few more for fetching each value. */
static bool moments_pay(const data_samples *from, const run_plan *plan, const hebb_traits *traits)
{
    double n = (double)from->base.facts.inputs, m = (double)from->base.facts.outputs;
    double takes = (double)plan->trials * (double)plan->checkpoints;
    double pass = n * m + 4 * (n + m), saved = -n * n * (2 * n + 15 * m);
    for (size_t set = 0; set < ROW_SETS; set++) {
        double rows = (double)from->sets[set].count;
        if (suits_moments(from, set))
            saved += takes * (rows * pass - n * n * m) - rows * (pass + n * m + n * n / 2);
    }
    return traits->activation == HEBB_LINEAR && saved > 0;
}

static metric_set metrics_of(const data_samples *from, const hebb_traits *traits)
{
    if (traits->targets == HEBB_NONE)
        return 0;
    return METRIC_BIT(TRAIN_ERROR) | (from->sets[TEST].count ? METRIC_BIT(TEST_ERROR) : 0) |
           (from->config->files.labels ? METRIC_BIT(ACCURACY) : 0);
}

static metric_set offer_direct(settings_view *, const source *from, const run_plan *plan,
                               const hebb_traits *traits, double *)
{
    const data_samples *data = (const data_samples *)from;
    return moments_pay(data, plan, traits) ? 0 : metrics_of(data, traits);
}

static metric_set offer_moments(settings_view *view, const source *from, const run_plan *plan,
                                const hebb_traits *traits, double *option)
{
    return metrics_of((const data_samples *)from, traits) &
           ~offer_direct(view, from, plan, traits, option);
}

static prepared_moments *carve_moments(carver *block, const data_samples *from)
{
    size_t n = from->base.facts.inputs, m = from->base.facts.outputs;
    prepared_moments *self = carve(block, 1, sizeof *self), parts = {};
    parts.reference = carve(block, m * n, sizeof(double));
    for (size_t set = 0; set < ROW_SETS; set++)
        if (suits_moments(from, set)) {
            parts.of[set].gram = carve(block, n * n, sizeof(double));
            parts.of[set].cross = carve(block, m * n, sizeof(double));
        }
    if (self)
        *self = parts;
    return self;
}

static void *open_moments(const source *base, hebb_error *error)
{
    const data_samples *from = (const data_samples *)base;
    carver block = {};
    carve_moments(&block, from);
    /* Fitting the reference takes up to twice as much again, for a moment. */
    if (!memory_check(3 * (double)block.used, "measuring the error on the data", error))
        return nullptr;
    block = (carver){reserve(1, block.used, error), 0};
    prepared_moments *self = carve_moments(&block, from);
    if (!self)
        return nullptr;
    bool close = false, done = moments_reference(from, self->reference, &close);
    self->reference = close ? self->reference : nullptr;
    for (size_t set = 0; set < ROW_SETS && done; set++)
        done = !self->of[set].gram ||
               moments_sum(from, &from->sets[set], self->reference, &self->of[set]);
    if (done)
        return self;
    free(self);
    error_set(error, HEBB_FAILURE, "out of memory");
    return nullptr;
}

static bool all_zero(const double *values, size_t count)
{
    size_t k = 0;
    while (k < count && values[k] == 0)
        k++;
    return k == count;
}

static bool take_set(const measuring *with, const observation *of, size_t set, double *values)
{
    const data_samples *from = (const data_samples *)with->from;
    const prepared_moments *ready = with->fixed;
    size_t n = from->base.facts.inputs, m = from->base.facts.outputs;
    double *error = &values[error_metrics[set]];
    bool accuracy = gives_accuracy(from, set) && has_metric(of->wanted, ACCURACY);
    bool silent = of->traits->activation == HEBB_LINEAR || of->traits->activation == HEBB_NOISY_OR;
    if (!accuracy && silent && all_zero(of->weights, m * n)) {
        *error = from->sets[set].target_squares;
        return true;
    }
    if (ready && ready->of[set].gram) {
        if (!moments_error(&ready->of[set], ready->reference, hebb_view(of->weights, m, n, n),
                           error))
            return false;
        if (!isnan(*error))
            return true;
    }
    score total;
    if (!score_rows(from, &from->sets[set], of->traits->activation, of->weights, nullptr, &total))
        return false;
    *error = total.squares;
    if (accuracy)
        values[ACCURACY] = (double)total.correct / (double)from->sets[set].count;
    return true;
}

static bool take_errors(const measuring *with, const observation *of, double *values)
{
    const data_samples *from = (const data_samples *)with->from;
    for (size_t set = 0; set <= data_lead_set(from); set++) {
        bool wanted = has_metric(of->wanted, error_metrics[set]) ||
                      (gives_accuracy(from, set) && has_metric(of->wanted, ACCURACY));
        if (wanted && !take_set(with, of, set, values))
            return false;
    }
    return true;
}

static size_t errors_scratch(const measuring *with)
{
    return larger(score_scratch_bytes((const data_samples *)with->from),
                  moments_error_scratch(&with->from->facts));
}

const measure direct_error_measure = {
    .offers = offer_direct,
    .scratch_bytes = errors_scratch,
    .take = take_errors,
};

const measure moment_error_measure = {
    .offers = offer_moments,
    .open = open_moments,
    .scratch_bytes = errors_scratch,
    .take = take_errors,
};
