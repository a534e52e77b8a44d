/* weight_norm: the mean length of the rows, for every rule that uses no targets. */
#include "sim/measure.h"

#include "core/matrix.h"

static metric_set offers(settings_view *, const source *, const run_plan *,
                         const hebb_traits *traits, double *)
{
    return traits->targets == HEBB_NONE ? METRIC_BIT(WEIGHT_NORM) : 0;
}

static bool take(const measuring *with, const observation *of, double *values)
{
    size_t n = with->from->facts.inputs, m = with->from->facts.outputs;
    double sum = 0;
    for (size_t i = 0; i < m; i++)
        sum += sqrt(dot(of->weights + i * n, of->weights + i * n, n));
    values[WEIGHT_NORM] = sum / (double)m;
    return true;
}

const measure norm_measure = {.offers = offers, .take = take};
