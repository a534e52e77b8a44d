/* weight_error, and its two parts from pairs of trials. With A and B the errors of two independent
 * trials, <A, B> estimates the squared bias and |A - B|^2 / 2 the variance, both without bias. */
#include "sim/synthetic.h"

#include "core/matrix.h"
#include "core/memory.h"
#include "core/team.h"
#include "sim/measures/miss.h"

enum {
    PIECE = 1024,         /* weights at a time, to stay in the nearest cache */
    LEAST_BAND = 1 << 14, /* weights that are worth a task */
    MOST_BANDS = 64,
};

static metric_set offers(settings_view *view, const source *from, const run_plan *plan,
                         const hebb_traits *traits, double *option)
{
    (void)view, (void)option;
    if (traits->targets == HEBB_NONE || !from->facts.optimum)
        return 0;
    metric_set parts = plan->trials > 1 ? METRIC_BIT(BIAS2) | METRIC_BIT(VARIANCE) : 0;
    return METRIC_BIT(WEIGHT_ERROR) | parts;
}

typedef struct {
    double product;   /* <A - W*, B - W*> */
    double distance2; /* |A - B|^2 */
} comparison;

typedef struct {
    const hebb_source *facts;
    const double *a, *b;
    size_t band_rows;
    comparison *bands;
} comparing;

static void compare_band(void *context, size_t band, void *scratch)
{
    (void)scratch;
    const comparing *job = context;
    const hebb_source *facts = job->facts;
    _Alignas(64) double of_a[PIECE], of_b[PIECE];
    size_t row = band * job->band_rows;
    size_t end = smaller(row + job->band_rows, facts->outputs) * facts->inputs;
    miss_reader reader_a = miss_from_row(facts, job->a, row);
    miss_reader reader_b = miss_from_row(facts, job->b, row);
    comparison sum = {0, 0};
    for (size_t first = row * facts->inputs; first < end; first += PIECE) {
        size_t count = smaller(PIECE, end - first);
        miss_read(&reader_a, count, of_a);
        if (job->b != job->a) {
            miss_read(&reader_b, count, of_b);
            sum.distance2 += distance2(job->a + first, job->b + first, count);
        }
        sum.product += dot(of_a, job->b != job->a ? of_b : of_a, count);
    }
    job->bands[band] = sum;
}

static comparison compare(const hebb_source *facts, const double *a, const double *b)
{
    comparison bands[MOST_BANDS], sum = {0, 0};
    size_t rows = larger(pieces(LEAST_BAND, facts->inputs), pieces(facts->outputs, MOST_BANDS));
    size_t count = pieces(facts->outputs, rows);
    team_for(count, 0, compare_band, &(comparing){facts, a, b, rows, bands});
    for (size_t band = 0; band < count; band++) {
        sum.product += bands[band].product;
        sum.distance2 += bands[band].distance2;
    }
    return sum;
}

static bool take(const measuring *with, const observation *of, double *values)
{
    if (has_metric(of->wanted, WEIGHT_ERROR))
        values[WEIGHT_ERROR] = compare(&with->from->facts, of->weights, of->weights).product;
    return true;
}

static void take_pair(const measuring *with, const double *a, const double *b, double *values)
{
    comparison found = compare(&with->from->facts, a, b);
    values[BIAS2] = found.product;
    values[VARIANCE] = found.distance2 / 2;
}

static void expect(const measuring *with, hebb_theory theory, double *values)
{
    (void)with;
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
