/* For binary targets and weights whose direction alone matters. An output is on where its net input
 * is at least 0, and accuracy is the share of right outputs over the test samples. Where there is
 * no optimum to compare with, test_error counts the wrong ones. */
#include "sim/synthetic.h"

#include "core/team.h"
#include "sim/measures/fresh.h"

static metric_set offers(settings_view *view, const source *from, const run_plan *plan,
                         const hebb_traits *traits, double *option)
{
    (void)plan;
    bool thresholds = traits->activation == HEBB_STEP || traits->activation == HEBB_SIGN;
    if (traits->targets == HEBB_NONE || !from->facts.target.binary)
        return 0;
    if (!from->facts.optimum)
        return fresh_offer(view, 1, METRIC_BIT(TEST_ERROR) | METRIC_BIT(ACCURACY), option);
    return thresholds ? fresh_offer(view, 1, METRIC_BIT(ACCURACY), option) : 0;
}

static size_t scratch_bytes(const measuring *with)
{
    return SLAB * with->from->facts.outputs * sizeof(double);
}

typedef struct {
    const measuring *with;
    const observation *of;
    size_t wrong;
} marking;

static void count_wrong(void *context, size_t index, void *scratch)
{
    (void)index;
    marking *job = context;
    double *net = scratch;
    for (size_t first = 0; first < fresh_count(job->with); first += SLAB) {
        hebb_samples slab = fresh_slab(job->with, job->of->trial_work, first);
        net_inputs(&slab, job->of->weights, net);
        for (size_t k = 0; k < slab.count * slab.outputs; k++)
            job->wrong += (net[k] >= 0) != (slab.t[k] > 0);
    }
}

static bool take(const measuring *with, const observation *of, double *values)
{
    marking job = {with, of, 0};
    if (!team_for(1, scratch_bytes(with), count_wrong, &job))
        return false;
    if (has_metric(of->wanted, TEST_ERROR))
        values[TEST_ERROR] = (double)job.wrong;
    values[ACCURACY] = 1 - (double)job.wrong / (with->option * (double)with->from->facts.outputs);
    return true;
}

const measure separation_measure = {
    .offers = offers,
    .trial_bytes = fresh_bytes,
    .begin_trial = fresh_draw,
    .scratch_bytes = scratch_bytes,
    .take = take,
};
