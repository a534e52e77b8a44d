/* The points of charts, and the sentences that explain them. */
#include "report/trace.h"

#include "core/memory.h"
#include "sim/findings.h"

static bool runs_away(const series *of)
{
    return of->outcome.diverged_at || findings_of(of).verdict == GROWING;
}

static chart_point point_at(const series *of, metric which, size_t checkpoint, double x, bool wild)
{
    estimate value = series_estimate(of, which, checkpoint);
    double theory = series_theory(of, which, checkpoint);
    chart_point point = {x, value.mean, value.low, value.high, theory, POINT_MEASURED};
    if (metric_is_share(which) && value.n > 1) {
        point.low = fmax(point.low, 0);
        point.high = fmin(point.high, 1);
    } else if (wild) {
        point.kind = POINT_RUNAWAY;
    }
    /* An estimate of bias² that could be zero is noise, and must not look like a bias. */
    if (which == BIAS2 && fmin(value.low, value.mean) <= 0) {
        point.y = wild ? NAN : fmax(value.high, value.mean);
        point.kind = POINT_AT_MOST;
    }
    return point;
}

static chart_point divergence_at(double x)
{
    return (chart_point){x, NAN, NAN, NAN, NAN, POINT_DIVERGED};
}

void trace_curve(chart_line *line, const series *of, metric which)
{
    size_t length = series_length(of);
    bool wild = runs_away(of);
    line->count = smaller(length, CHART_POINTS - 1);
    for (size_t k = 0; k < line->count; k++) {
        size_t checkpoint = spread(k, line->count, length);
        line->points[k] = point_at(of, which, checkpoint, (double)of->samples[checkpoint], wild);
    }
    if (of->outcome.diverged_at)
        line->points[line->count++] = divergence_at((double)of->outcome.diverged_at);
}

chart_point trace_final(const series *of, metric which, double x)
{
    if (of->outcome.diverged_at)
        return divergence_at(x);
    return point_at(of, which, series_length(of) - 1, x, runs_away(of));
}

double hopfield_capacity(const series *of)
{
    /* It is a law of many patterns, and says nothing about a handful of pictures. */
    bool applies = has_metric(of->metrics, RECALL_RATE) && of->facts.rows > FEW_PATTERNS;
    return applies ? 0.138 * (double)of->facts.inputs : NAN;
}

void trace_capacity(chart *onto, double capacity, FILE *caption)
{
    if (isnan(capacity))
        return;
    chart_fit(onto);
    if (capacity <= 4 * onto->x.high)
        chart_add_guide(onto, true, capacity, 0, "0.138 n");
    fprintf(caption,
            " With feedback and no diagonal, "
            "Hebb's rule holds about 0.138 n = %.1f random patterns.",
            capacity);
}

typedef struct {
    bool bands, bars, cut, theory, zero, limit, diverged, runaway;
} features;

static void add_features(features *has, const chart *drawn)
{
    bool interval = false;
    for (const chart_line *line = drawn->lines; line < drawn->lines + drawn->count; line++)
        for (const chart_point *at = line->points; at < line->points + line->count; at++) {
            interval |= at->high > at->low;
            has->cut |= chart_shows_intervals(drawn) && chart_cuts_interval(&drawn->y, at);
            has->theory |= isfinite(at->theory);
            has->zero |= drawn->y.log && at->y <= 0 && at->kind != POINT_AT_MOST;
            has->limit |= at->kind == POINT_AT_MOST;
            has->diverged |= at->kind == POINT_DIVERGED;
            has->runaway |= at->y > drawn->y.high;
        }
    has->bars |= interval && chart_has_bars(drawn);
    has->bands |= interval && chart_shows_intervals(drawn);
}

void trace_explain(const chart *charts, size_t count, FILE *caption)
{
    features has = {};
    for (size_t k = 0; k < count; k++)
        add_features(&has, &charts[k]);
    if (has.bars || has.bands)
        fprintf(caption, " %s, where wide enough to see, are 95%% intervals of the mean.",
                has.bars ? "Bars" : "Bands");
    if (has.cut)
        fputs(" Any that nears zero is cut off a decade below its mean.", caption);
    if (has.theory)
        fputs(" Theory is in black.", caption);
    if (has.limit)
        fputs(" Where a bias cannot be told from zero, a triangle gives an upper limit.", caption);
    if (has.zero)
        fputs(" A triangle on the lower edge stands for zero or less.", caption);
    if (has.diverged)
        fputs(" A cross on the upper edge marks where a series diverged.", caption);
    if (has.runaway)
        fputs(" Growing curves leave the panel at the top.", caption);
}
