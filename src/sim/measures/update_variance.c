/* The terms of van Dam's equation 4, summed over all weights and measured on test samples:
 *
 *   var[(t - y) x] = var[t x] + var[y x] - 2 cov[t x, y x]
 *
 * Over all weights, the mean of (a x')(b x') entry by entry is the mean of <a, b> x'x, so only the
 * means of t x' and y x' need a matrix. */
#include "sim/synthetic.h"

#include "core/matrix.h"
#include "core/team.h"
#include "sim/measures/fresh.h"

static const metric_set terms = METRIC_BIT(VAR_TARGET) | METRIC_BIT(VAR_OUTPUT) |
                                METRIC_BIT(COV_TARGET_OUTPUT) | METRIC_BIT(UPDATE_VARIANCE);

static metric_set offers(settings_view *view, const source *from, const run_plan *,
                         const hebb_traits *traits, double *option)
{
    if (traits->targets == HEBB_NONE || from->facts.target.binary ||
        setting_number(view, "run.update_variance") == 0)
        return 0;
    return fresh_offer(view, 2, terms, option);
}

static size_t scratch_bytes(const measuring *with)
{
    const hebb_source *facts = &with->from->facts;
    return (2 * facts->inputs + SLAB) * facts->outputs * sizeof(double);
}

/* Sums of products of t, y and e = t - y. The last is summed apart, since it may be tiny. */
typedef struct {
    double tt, yy, ty, ee;
} products;

static void add_products(products *sum, double weight, const double *t, const double *y,
                         size_t count)
{
    sum->tt += weight * dot(t, t, count);
    sum->yy += weight * dot(y, y, count);
    sum->ty += weight * dot(t, y, count);
    sum->ee += weight * distance2(t, y, count);
}

static double not_negative(double variance)
{
    return variance < 0 ? 0 : variance;
}

typedef struct {
    const measuring *with;
    const observation *of;
    double *values;
} request;

static void measure_terms(void *context, size_t, void *scratch)
{
    const request *job = context;
    size_t n = job->with->from->facts.inputs, m = job->with->from->facts.outputs;
    double *sum_tx = scratch, *sum_yx = sum_tx + m * n, *y = sum_yx + m * n;
    products sum = {};
    for (size_t first = 0; first < fresh_count(job->with); first += SLAB) {
        hebb_samples slab = fresh_slab(job->with, job->of->trial_work, first);
        hebb_matrix x = hebb_view(slab.x, slab.count, n, n);
        net_inputs(&slab, job->of->weights, y);
        multiply(sum_tx, n, first > 0, 1, hebb_transposed(hebb_view(slab.t, slab.count, m, m)), x);
        multiply(sum_yx, n, first > 0, 1, hebb_transposed(hebb_view(y, slab.count, m, m)), x);
        for (size_t s = 0; s < slab.count; s++)
            add_products(&sum, dot(slab.x + s * n, slab.x + s * n, n), slab.t + s * m, y + s * m,
                         m);
    }
    double count = job->with->option;
    add_products(&sum, -1 / count, sum_tx, sum_yx, m * n);
    job->values[VAR_TARGET] = not_negative(sum.tt) / (count - 1);
    job->values[VAR_OUTPUT] = not_negative(sum.yy) / (count - 1);
    job->values[COV_TARGET_OUTPUT] = sum.ty / (count - 1);
    job->values[UPDATE_VARIANCE] = not_negative(sum.ee) / (count - 1);
}

static bool take(const measuring *with, const observation *of, double *values)
{
    return (of->wanted & terms) == 0 ||
           team_for(1, scratch_bytes(with), measure_terms, &(request){with, of, values});
}

static void expect(const measuring *with, hebb_theory theory, double *values)
{
    const hebb_source *facts = &with->from->facts;
    if (!facts->independent)
        return;
    double n = (double)facts->inputs, alpha = facts->input.mean_square;
    double spread = alpha * alpha * (n + facts->kurtosis - 2);
    double noise = alpha * (double)facts->outputs * n * facts->noise * facts->noise;
    double optimum_norm2 = with->from->baseline;
    values[VAR_TARGET] = spread * optimum_norm2 + noise;
    values[UPDATE_VARIANCE] = spread * (theory.bias2 + theory.variance) + noise;
    /* The other two need the direction of the bias, which a rule's theory does not give. */
    if (theory.bias2 == 0) {
        values[VAR_OUTPUT] = spread * (optimum_norm2 + theory.variance);
        values[COV_TARGET_OUTPUT] = spread * optimum_norm2;
    }
}

const measure update_variance_measure = {
    .offers = offers,
    .trial_bytes = fresh_bytes,
    .begin_trial = fresh_draw,
    .scratch_bytes = scratch_bytes,
    .take = take,
    .expect = expect,
};
