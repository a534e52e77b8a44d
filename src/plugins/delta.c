/* The delta rule, also called LMS:  W += g (t - y) x',  with y = W x.
 *
 * Widrow and Hoff (1960), "Adaptive switching circuits". */
#include "optimum.h"
#include "rates.h"

HEBB_VECTORISED static void delta_gain(const hebb_step *step, double *restrict gain,
                                       [[maybe_unused]] double *keep)
{
    const double *target = step->target, *net = step->net;
    double rate = step->rate;
#pragma omp simd
    for (size_t i = 0; i < step->units; i++)
        gain[i] = rate * (target[i] - net[i]);
}

/* Exact for white inputs. For others the true limit may be lower, but is never higher. */
static double stable_rate(const hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    if (!is_white(source))
        return 2 / nonzero(source->mean_norm2);
    return 2 / (source->input.mean_square * ((double)source->inputs + source->kurtosis - 1));
}

static double automatic_rate(const hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    if (is_white(source))
        return stable_rate(setup) / 2; /* the fastest */
    /* Below 2 / x'x no sample can enlarge the error, in whatever order they come. */
    double safe = 1 / nonzero(fmax(source->mean_norm2, source->max_norm2 / 1.5));
    if (source->rows)
        return safe;
    /* Fresh samples need only be stable on average. This is half of a limit for Gaussian ones. */
    return fmax(safe, 1 / nonzero(source->mean_norm2 + 2 * source->top_eigenvalue));
}

static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    suggest(&setup->rate, automatic_rate(setup));
    suggest(&setup->anneal, settling_time(source) / nonzero(setup->rate * source->mean_norm2));
    return nullptr;
}

typedef struct {
    double error, bias2;
} expectation;

/* The expected errors after `steps` more samples at the step g. */
static expectation advance(const hebb_source *source, expectation now, double g, uint64_t steps)
{
    double pull = g * source->input.mean_square;
    double change = pull * (pull * ((double)source->inputs + source->kurtosis - 1) - 2);
    double added = g * g * noise_variance(source);
    double shrink = (1 - pull) * (1 - pull);
    if (steps == 1)
        return (expectation){(1 + change) * now.error + added, shrink * now.bias2};
    double length = (double)steps;
    double exponent = length * log1p(fmax(change, -1));
    double repeats = change != 0 ? expm1(exponent) / change : length;
    return (expectation){exp(exponent) * now.error + repeats * added,
                         pow(shrink, length) * now.bias2};
}

/* How many samples to take as one leap. The step changes by under 1 part in 2^16 across it, which
 * keeps the theory of the longest run quick. Short leaps would cost more than they save. */
static uint64_t leap(double anneal, uint64_t seen, uint64_t left)
{
    double steady = (anneal + (double)seen) / 65536;
    if (steady < 16)
        return 1;
    return steady < (double)left ? (uint64_t)steady : left;
}

static bool expect(const hebb_setup *setup, size_t count, const uint64_t *samples,
                   hebb_theory *theory)
{
    const hebb_source *source = setup->source;
    if (!is_white(source))
        return false;
    double start = optimum_norm2(source);
    expectation now = {start, start};
    uint64_t seen = 0;
    for (size_t k = 0; k < count; k++) {
        while (seen < samples[k]) {
            uint64_t steps = leap(setup->anneal, seen, samples[k] - seen);
            double middle = (double)seen + (double)(steps - 1) / 2;
            now = advance(source, now, setup->rate / (1 + middle / setup->anneal), steps);
            seen += steps;
        }
        theory[k] = (hebb_theory){now.bias2, now.error < now.bias2 ? 0 : now.error - now.bias2};
    }
    return true;
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "delta",
    .summary = "The delta rule, or LMS: corrects each output's error",
    .formula = "W += g (t - y) x'",
    .citation = "Widrow and Hoff (1960), Adaptive switching circuits",
    .gain = delta_gain,
    .prepare = prepare,
    .stable_rate = stable_rate,
    .theory = expect,
};
