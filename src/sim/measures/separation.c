/* For binary targets and weights whose direction alone matters. An output is on where its net input
 * is at least 0, and accuracy is the share of right outputs over the test samples. Where there is
 * no optimum to compare with, test_error counts the wrong ones. */
#include "sim/synthetic.h"

#include "core/binary_product.h"
#include "core/matrix.h"
#include "core/team.h"
#include "sim/measures/fresh.h"
#include <stdatomic.h>
#include <string.h>

constexpr size_t TILE = 48; /* outputs in one task */

static metric_set offers(settings_view *view, const source *from, const run_plan *,
                         const hebb_traits *traits, double *option)
{
    bool thresholds = traits->activation == HEBB_STEP || traits->activation == HEBB_SIGN;
    if (traits->targets == HEBB_NONE || !from->facts.target.binary)
        return 0;
    if (!from->facts.optimum)
        return fresh_offer(view, 1, METRIC_BIT(TEST_ERROR) | METRIC_BIT(ACCURACY), option);
    return thresholds ? fresh_offer(view, 1, METRIC_BIT(ACCURACY), option) : 0;
}

static bool by_bits(const measuring *with)
{
    return with->from->facts.input.binary;
}

/* Binary test inputs are held again after the samples, as bits. */
static uint64_t *input_words(const measuring *with, const void *trial_work)
{
    return (void *)((char *)trial_work + fresh_bytes(with));
}

static size_t trial_bytes(const measuring *with)
{
    size_t words = by_bits(with) ? words_across(fresh_count(with), with->from->facts.inputs) : 0;
    return fresh_bytes(with) + words * sizeof(uint64_t);
}

static bool begin_trial(const measuring *with, stream from, void *trial_work)
{
    if (!fresh_draw(with, from, trial_work))
        return false;
    size_t n = with->from->facts.inputs, count = fresh_count(with);
    if (by_bits(with))
        pack_across(input_words(with, trial_work), hebb_view(trial_work, count, n, n));
    return true;
}

static size_t scratch_bytes(const measuring *with)
{
    const hebb_source *facts = &with->from->facts;
    return (SLAB + facts->inputs) * smaller(TILE, facts->outputs) * sizeof(double);
}

typedef struct {
    const measuring *with;
    const observation *of;
    atomic_size_t wrong;
} marking;

HEBB_VECTORISED static size_t count_mismatches(const double *net, hebb_matrix targets)
{
    int64_t wrong = 0;
    for (size_t s = 0; s < targets.rows; s++, net += targets.columns) {
        const double *t = targets.data + s * targets.row_step;
#pragma omp simd reduction(+ : wrong)
        for (size_t i = 0; i < targets.columns; i++)
            wrong += (int64_t)(net[i] >= 0) ^ (int64_t)(t[i] > 0);
    }
    return (size_t)wrong;
}

/* What net_inputs gives for a slab that starts at test sample `first`. Room for the weights, by
 * input, follows a whole slab's `net`. */
static void net_inputs_from_bits(const marking *job, const hebb_samples *slab, size_t first,
                                 const double *weights, double *net)
{
    size_t n = slab->inputs, m = slab->outputs, total = fresh_count(job->with);
    hebb_packed bits = {input_words(job->with, job->of->trial_work), total, total,
                        job->with->from->facts.input.least};
    double *by_input = net + SLAB * m;
    if (first == 0)
        matrix_copy(by_input, m, hebb_transposed(hebb_view(weights, m, n, n)));
    memset(net, 0, slab->count * m * sizeof *net);
    add_packed(net, m, some_values(bits, first, SLAB), hebb_view(by_input, n, m, m));
}

static void mark_tile(void *context, size_t tile, void *scratch)
{
    marking *job = context;
    const measuring *with = job->with;
    size_t m = with->from->facts.outputs, units = smaller(TILE, m - tile * TILE);
    const double *weights = job->of->weights + tile * TILE * with->from->facts.inputs;
    for (size_t first = 0; first < fresh_count(with); first += SLAB) {
        hebb_samples slab = fresh_slab(with, job->of->trial_work, first);
        hebb_matrix targets = hebb_view(slab.t + tile * TILE, slab.count, units, m);
        slab.outputs = units;
        if (by_bits(with))
            net_inputs_from_bits(job, &slab, first, weights, scratch);
        else
            net_inputs(&slab, weights, scratch);
        job->wrong += count_mismatches(scratch, targets);
    }
}

static bool take(const measuring *with, const observation *of, double *values)
{
    marking job = {with, of, 0};
    if (!team_for(pieces(with->from->facts.outputs, TILE), scratch_bytes(with), mark_tile, &job))
        return false;
    if (has_metric(of->wanted, TEST_ERROR))
        values[TEST_ERROR] = (double)job.wrong;
    values[ACCURACY] = 1 - (double)job.wrong / (with->option * (double)with->from->facts.outputs);
    return true;
}

const measure separation_measure = {
    .offers = offers,
    .trial_bytes = trial_bytes,
    .begin_trial = begin_trial,
    .scratch_bytes = scratch_bytes,
    .take = take,
};
