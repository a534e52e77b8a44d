/* weight_error, and its two parts from pairs of trials. With A and B the errors of two independent
 * trials, <A, B> estimates the squared bias and |A - B|^2 / 2 the variance, both without bias. */
#include "sim/synthetic.h"

#include "core/matrix.h"
#include "core/memory.h"
#include "sim/measures/miss.h"

enum {
    PIECE = 1024 /* weights at a time, to stay in the nearest cache */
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

/* <A - W*, B - W*> */
static double product_of_misses(const hebb_source *facts, const double *a, const double *b)
{
    _Alignas(64) double of_a[PIECE], of_b[PIECE];
    miss_reader reader_a = miss_from_row(facts, a, 0), reader_b = miss_from_row(facts, b, 0);
    double sum = 0;
    size_t total = facts->outputs * facts->inputs;
    for (size_t first = 0; first < total; first += PIECE) {
        size_t count = smaller(PIECE, total - first);
        miss_read(&reader_a, count, of_a);
        if (b != a)
            miss_read(&reader_b, count, of_b);
        sum += dot(of_a, b != a ? of_b : of_a, count);
    }
    return sum;
}

static bool take(const measuring *with, const observation *of, double *values)
{
    if (has_metric(of->wanted, WEIGHT_ERROR))
        values[WEIGHT_ERROR] = product_of_misses(&with->from->facts, of->weights, of->weights);
    return true;
}

static void take_pair(const measuring *with, const double *a, const double *b, double *values)
{
    const hebb_source *facts = &with->from->facts;
    values[BIAS2] = product_of_misses(facts, a, b);
    values[VARIANCE] = distance2(a, b, facts->outputs * facts->inputs) / 2;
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
