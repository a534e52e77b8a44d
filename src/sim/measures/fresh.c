/* Draws and holds a trial's test samples. */
#include "sim/measures/fresh.h"

#include "core/hash.h"
#include "core/matrix.h"
#include "core/memory.h"

metric_set fresh_offer(settings_view *view, size_t least, metric_set metrics, double *option)
{
    *option = setting_number(view, "run.test_samples");
    return *option >= (double)least ? metrics : 0;
}

stream fresh_stream(stream training)
{
    training.seed = hash_word(training.seed, FOR_TEST_INPUTS);
    return training;
}

size_t fresh_bytes(const measuring *with)
{
    const hebb_source *facts = &with->from->facts;
    return fresh_count(with) * (facts->inputs + facts->outputs) * sizeof(double);
}

bool fresh_draw(const measuring *with, stream from, void *trial_work)
{
    double *inputs = trial_work, *targets = inputs + fresh_count(with) * with->from->facts.inputs;
    return source_draw(with->from, fresh_stream(from), 0, fresh_count(with), inputs, targets);
}

hebb_samples fresh_slab(const measuring *with, const void *trial_work, size_t first)
{
    size_t n = with->from->facts.inputs, m = with->from->facts.outputs;
    const double *inputs = trial_work, *targets = inputs + fresh_count(with) * n;
    return (hebb_samples){smaller(SLAB, fresh_count(with) - first), n, m, inputs + first * n,
                          targets + first * m};
}

void net_inputs(const hebb_samples *samples, const double *weights, double *net)
{
    size_t n = samples->inputs, m = samples->outputs;
    multiply(net, m, 0, 1, hebb_view(samples->x, samples->count, n, n),
             hebb_transposed(hebb_view(weights, m, n, n)));
}
