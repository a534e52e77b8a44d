/* Learning curves: a metric against the samples seen. For a memory they are capacity curves. */
#include "core/memory.h"
#include "report/families.h"
#include "report/lineup.h"
#include "report/trace.h"
#include <stdlib.h>

constexpr int ROOM_FOR_KEYS = 360; /* of two charts side by side, in pixels */

static const char *const meanings[METRIC_COUNT] = {
    [WEIGHT_ERROR] = "The squared distance between the weights and the optimum, Σ (w − w*)²",
    [TEST_ERROR] = "The squared error, summed over the outputs and the test samples",
    [TRAIN_ERROR] = "The squared error, summed over the outputs and the training rows",
    [ACCURACY] = "The share of right answers, on test samples if there are any",
    [UPDATE_VARIANCE] = "The variance of the δ-rule's update, summed over all weights",
    [RECALL_RATE] = "The share of damaged patterns that are recalled exactly",
    [BIT_ERROR] = "The share of pixels that are wrong after recall",
    [SPURIOUS_RATE] = "The share of recalls that end in no stored pattern",
    [WEIGHT_NORM] = "The mean length of the units' weight vectors",
    [ALIGNMENT] = "The mean |cosine| between each unit's weights and its principal component",
    [QUANTIZATION_ERROR] = "The mean squared distance from an input to the nearest unit",
};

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
    scale samples = {.label = "training samples", .log = true, .counts = true};
    if (lines->shown[0]->facts.patterns) {
        samples.label = each_once ? "patterns stored" : "patterns presented";
        samples.log = !each_once;
    }
    return samples;
}

static void chart_lineup(chart *curves, const lineup *lines, FILE *caption)
{
    metric which = lines->which;
    *curves = (chart){.title = lines->in->title,
                      .x = samples_axis(lines),
                      .y = {.label = metric_labels[which], .log = !metric_is_share(which)}};
    lineup_explain(lines, caption);
    lineup_trace(lines, which, curves);
    add_guides(curves, lines, caption);
    chart_fit(curves);
    if (which == RECALL_RATE || which == SPURIOUS_RATE)
        scale_fit(&curves->y, (extent){.least = 0, .most = 1}, false);
}

/* A figure with a panel for each of the lineups. */
typedef struct {
    album *into;
    chart *charts;
    lineup panels[TASK_KINDS];
    size_t count;
    bool cropped[TASK_KINDS]; /* set when the figure is added */
} curve_figure;

static void draw_panels(curve_figure *self, figure *onto)
{
    chart *charts = self->charts;
    bool abreast = self->count == 2 &&
                   chart_key_width(&charts[0]) + chart_key_width(&charts[1]) <= ROOM_FOR_KEYS;
    for (size_t k = 0; k < self->count; k++) {
        charts[k].narrow = abreast;
        if (!abreast)
            figure_new_row(onto);
        chart_draw(&charts[k], onto);
    }
}

static bool add_figure(curve_figure *self, bool whole)
{
    figure made;
    if (!figure_begin(&made, self->into))
        return false;
    const lineup *first = &self->panels[0];
    fprintf(made.caption, "%s%s.", meanings[first->which], whole ? ", over its whole range" : "");

    for (size_t k = 0; k < self->count; k++) {
        chart_lineup(&self->charts[k], &self->panels[k], made.caption);
        self->cropped[k] = !whole && chart_crop(&self->charts[k]);
    }
    trace_explain(self->charts, self->count, made.caption);
    if (self->cropped[0] || self->cropped[1])
        fputs(" The lower decades are left out here.", made.caption);
    draw_panels(self, &made);
    const char *name = metric_names[first->which], *ending = whole ? "_whole" : "";
    if (first->only)
        return figure_end(&made, "%s%s_%s_%s", name, ending, first->in->values,
                          first->only->plugin->rule.name);
    return figure_end(&made, "%s%s", name, ending);
}

/* A curve that falls to 1e-28 would flatten the rest, so the whole range comes separately. */
static bool add_views(curve_figure *self)
{
    if (!add_figure(self, false))
        return false;
    curve_figure whole = {.into = self->into, .charts = self->charts};
    for (size_t k = 0; k < TASK_KINDS; k++)
        if (self->cropped[k] && self->panels[k].shown[0]->lead == self->panels[k].which)
            whole.panels[whole.count++] = self->panels[k];
    return whole.count == 0 || add_figure(&whole, true);
}

/* Where a panel had room only for the leaders, each swept rule gets a figure of its own. */
static bool add_swept_rules(album *into, chart *charts, const lineup *all)
{
    for (size_t k = 0; k < all->count && all->leaders; k++) {
        if (all->shown[k]->lead != all->which)
            continue;
        curve_figure own = {
            into, charts, {lineup_of(all->in, all->which, all->shown[k])}, .count = 1};
        if (own.panels[0].count > 1 && !add_views(&own))
            return false;
    }
    return true;
}

static bool add_metric(album *into, chart *charts, const task *tasks, metric which)
{
    curve_figure all = {.into = into, .charts = charts};
    for (size_t k = 0; k < TASK_KINDS; k++) {
        all.panels[all.count] = lineup_of(&tasks[k], which, nullptr);
        all.count += all.panels[all.count].count > 0;
    }
    bool done = all.count == 0 || add_views(&all);
    for (size_t k = 0; k < all.count && done; k++)
        done = add_swept_rules(into, charts, &all.panels[k]);
    return done;
}

bool add_curves(album *into, const task tasks[TASK_KINDS])
{
    chart *charts = reserve(TASK_KINDS, sizeof *charts, into->error);
    bool done = charts != nullptr;
    for (metric which = 0; which < METRIC_COUNT && done; which++)
        done = !meanings[which] || add_metric(into, charts, tasks, which);
    free(charts);
    return done;
}
