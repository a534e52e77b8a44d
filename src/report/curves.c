/* Learning curves: a metric against the samples seen. For a memory they are capacity curves. */
#include "core/memory.h"
#include "report/colour.h"
#include "report/families.h"
#include "report/trace.h"
#include <stdlib.h>

enum {
    FEW_SERIES = 8 /* up to this many, all the series of a sweep share one chart */
};

/* Errors that span more than this get a second panel, for their upper decades. */
static const double vast_range = 1e14, upper_range = 1e7;

static const char *const meanings[METRIC_COUNT] = {
    [WEIGHT_ERROR] = "The squared distance between the weights and the optimum, Σ (w − w*)²",
    [TEST_ERROR] = "The squared error, summed over the outputs and the test samples",
    [TRAIN_ERROR] = "The squared error, summed over the outputs and the training rows",
    [ACCURACY] = "The share of right labels, on the test rows if there are any",
    [UPDATE_VARIANCE] = "The variance of the δ-rule's update, summed over all weights",
    [RECALL_RATE] = "The share of damaged patterns that are recalled exactly",
    [BIT_ERROR] = "The share of pixels that are wrong after recall",
    [SPURIOUS_RATE] = "The share of recalls that end in no stored pattern",
    [WEIGHT_NORM] = "The mean length of the units' weight vectors",
    [ALIGNMENT] = "The mean |cosine| between each unit's weights and its principal component",
    [QUANTIZATION_ERROR] = "The mean squared distance from an input to the nearest unit",
};

typedef struct {
    const task *in;
    metric which;
    const series *only; /* if not NULL, the other rules are left out */
    const series *shown[CHART_LINES];
    size_t count, total;
    bool leaders; /* stand for all the series */
} lineup;

static bool belongs(const lineup *self, const series *member)
{
    return (!self->only || member->rule == self->only->rule) &&
           has_metric(member->metrics, self->which) && task_has(self->in, member);
}

/* Picks evenly, except that a best series takes the place of the pick before it. */
static void pick_evenly(lineup *self)
{
    const experiment *results = self->in->results;
    size_t wanted = smaller(self->total, CHART_LINES), rank = 0;
    for (size_t k = 0; k < results->series_count; k++) {
        const series *member = &results->series[k];
        if (!belongs(self, member))
            continue;
        if (self->count < wanted && rank == spread(self->count, wanted, self->total))
            self->shown[self->count++] = member;
        else if (member->best && self->count > 0)
            self->shown[self->count - 1] = member;
        rank++;
    }
}

static lineup lineup_of(const task *in, metric which, const series *only)
{
    lineup self = {.in = in, .which = which, .only = only};
    for (size_t k = 0; k < in->results->series_count; k++)
        self.total += belongs(&self, &in->results->series[k]);
    for (size_t k = 0; k < in->leader_count && self.count < CHART_LINES; k++)
        if (belongs(&self, in->leaders[k]))
            self.shown[self.count++] = in->leaders[k];
    self.leaders = self.count > 1 && self.total > larger(FEW_SERIES, self.count);
    if (!self.leaders) {
        self.count = 0;
        pick_evenly(&self);
    }
    return self;
}

static void add_lines(chart *onto, const lineup *lines)
{
    for (size_t first = 0, end = 0; first < lines->count; first = end) {
        size_t rule = lines->shown[first]->rule;
        while (end < lines->count && lines->shown[end]->rule == rule)
            end++;
        for (size_t k = first; k < end; k++) {
            char label[LABEL_SIZE];
            series_label(lines->shown[k], lines->in->results, label, sizeof label);
            unsigned colour = shade_of(rule_colour(rule), k - first, end - first);
            trace_curve(chart_add_line(onto, colour, rule + k - first, "%s", label),
                        lines->shown[k], lines->which);
        }
    }
}

/* Marks what holds for every line: the baseline on files, and the capacity of a memory. */
static void add_guides(chart *onto, const lineup *lines, FILE *caption)
{
    const series *first = lines->shown[0];
    bool one_baseline = first->source_type == &data_source && isfinite(first->baseline);
    bool one_size = true;
    for (size_t k = 0; k < lines->count; k++) {
        const series *line = lines->shown[k];
        one_baseline &= line->lead == lines->which && line->baseline == first->baseline &&
                        line->traits.targets != HEBB_NONE;
        one_size &= line->facts.inputs == first->facts.inputs;
    }
    if (one_baseline)
        chart_add_guide(onto, false, first->baseline, 0, "predicting the mean");
    if (one_size)
        trace_capacity(onto, hopfield_capacity(first), caption);
}

static scale samples_axis(const lineup *lines)
{
    bool each_once = true;
    for (size_t k = 0; k < lines->count; k++)
        each_once &= lines->shown[k]->plan.samples <= lines->shown[k]->facts.rows;
    if (!lines->shown[0]->facts.patterns)
        return (scale){.label = "training samples", .log = true};
    return (scale){.label = each_once ? "patterns stored" : "patterns presented",
                   .log = !each_once};
}

static void write_caption(const lineup *lines, FILE *caption)
{
    fprintf(caption, "%s.", meanings[lines->which]);
    if (lines->leaders)
        fprintf(caption, " Of %zu series, each rule's best is shown.", lines->total);
    else if (lines->count < lines->total)
        fprintf(caption, " Of %zu series, %zu are shown, picked evenly.", lines->total,
                lines->count);
}

static void draw_panels(chart *curves, figure *onto)
{
    scale whole = curves->y;
    if (whole.log && whole.high > vast_range * whole.low) {
        curves->narrow = curves->keyless = true;
        curves->y.low = whole.high / upper_range;
        chart_draw(curves, onto);
        curves->keyless = false;
        curves->y = whole;
        curves->title = "The same, over the whole range";
    }
    chart_draw(curves, onto);
}

static bool add_figure(album *into, const lineup *lines, chart *curves)
{
    figure made;
    if (!figure_begin(&made, into))
        return false;
    metric which = lines->which;
    *curves = (chart){.title = lines->in->title,
                      .x = samples_axis(lines),
                      .y = {.label = metric_labels[which], .log = !metric_is_share(which)}};
    write_caption(lines, made.caption);
    add_lines(curves, lines);
    add_guides(curves, lines, made.caption);
    chart_fit(curves);
    trace_explain(curves, made.caption);
    draw_panels(curves, &made);
    return figure_end(&made, "%s_%s%s%s", metric_names[which], lines->in->values,
                      lines->only ? "_" : "", lines->only ? lines->only->plugin->rule.name : "");
}

/* Where the common chart had room only for the leaders, each swept rule gets one of its own. */
static bool add_metric(album *into, const task *of, metric which, chart *curves)
{
    lineup all = lineup_of(of, which, NULL);
    if (all.count > 0 && !add_figure(into, &all, curves))
        return false;
    for (size_t k = 0; k < all.count && all.leaders; k++) {
        if (all.shown[k]->lead != which)
            continue;
        lineup own = lineup_of(of, which, all.shown[k]);
        if (own.count > 1 && !add_figure(into, &own, curves))
            return false;
    }
    return true;
}

bool add_curves(album *into, const task *of)
{
    chart *curves = reserve(1, sizeof *curves, into->error);
    bool done = curves != NULL;
    for (metric which = 0; which < METRIC_COUNT && done; which++)
        done = !meanings[which] || add_metric(into, of, which, curves);
    free(curves);
    return done;
}
