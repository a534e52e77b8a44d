/* weight_error, and its two parts from pairs of trials. With A and B the errors of two independent
 * trials, |A - B|^2 / 2 estimates the variance without bias. So does <A, B> the squared bias, and
 * it is what the variance leaves of their mean error. */
#include "sim/synthetic.h"

#include "core/matrix.h"
#include "core/memory.h"
#include "core/team.h"
#include "sim/measures/miss.h"

constexpr size_t PIECE = 1024;         /* weights at a time, to stay in the nearest cache */
constexpr size_t LEAST_BAND = 1 << 14; /* weights that are worth a task */
constexpr size_t MOST_BANDS = 64;

static metric_set offers(settings_view *, const source *from, const run_plan *plan,
                         const hebb_traits *traits, double *)
{
    if (traits->targets == HEBB_NONE || !from->facts.optimum)
        return 0;
    metric_set parts = plan->trials > 1 ? METRIC_BIT(BIAS2) | METRIC_BIT(VARIANCE) : 0;
    return METRIC_BIT(WEIGHT_ERROR) | parts;
}

typedef struct {
    const hebb_source *facts;
    const double *weights, *other; /* null for the optimum */
    size_t band_rows;
    double *bands;
} comparing;

static double distance2_to_optimum(const comparing *job, size_t row, size_t count)
{
    alignas(64) double miss[PIECE];
    miss_reader reader = miss_from_row(job->facts, job->weights, row);
    double sum = 0;
    for (size_t done = 0; done < count; done += PIECE) {
        miss_read(&reader, smaller(PIECE, count - done), miss);
        sum += dot(miss, miss, smaller(PIECE, count - done));
    }
    return sum;
}

static void compare_band(void *context, size_t band, void *)
{
    const comparing *job = context;
    size_t n = job->facts->inputs, row = band * job->band_rows;
    size_t count = smaller(job->band_rows, job->facts->outputs - row) * n;
    job->bands[band] = job->other ? distance2(job->weights + row * n, job->other + row * n, count)
                                  : distance2_to_optimum(job, row, count);
}

static double compare(const hebb_source *facts, const double *weights, const double *other)
{
    double bands[MOST_BANDS], sum = 0;
    size_t rows = larger(pieces(LEAST_BAND, facts->inputs), pieces(facts->outputs, MOST_BANDS));
    size_t count = pieces(facts->outputs, rows);
    team_for(count, 0, compare_band, &(comparing){facts, weights, other, rows, bands});
    for (size_t band = 0; band < count; band++)
        sum += bands[band];
    return sum;
}

static bool take(const measuring *with, const observation *of, double *values)
{
    if (has_metric(of->wanted, WEIGHT_ERROR))
        values[WEIGHT_ERROR] = compare(&with->from->facts, of->weights, nullptr);
    return true;
}

static void take_pair(const measuring *with, const observed_pair *of, double *values)
{
    values[VARIANCE] = compare(&with->from->facts, of->weights[0], of->weights[1]) / 2;
    values[BIAS2] =
        (of->values[0][WEIGHT_ERROR] + of->values[1][WEIGHT_ERROR]) / 2 - values[VARIANCE];
}

static void expect(const measuring *, hebb_theory theory, double *values)
{
    values[WEIGHT_ERROR] = theory.bias2 + theory.variance;
    values[BIAS2] = theory.bias2;
    values[VARIANCE] = theory.variance;
}

const measure weight_error_measure = {
    .offers = offers,
    .take = take,
    .take_pair = take_pair,
    .expect = expect,
};
