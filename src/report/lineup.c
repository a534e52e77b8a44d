/* Chooses which series a chart shows. */
#include "report/lineup.h"

#include "core/memory.h"
#include "report/colour.h"
#include "report/trace.h"

constexpr size_t FEW_SERIES = 8;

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

static lineup choose(lineup self, size_t least_leaders)
{
    const task *in = self.in;
    for (size_t k = 0; k < in->results->series_count; k++)
        self.total += belongs(&self, &in->results->series[k]);
    for (size_t k = 0; k < in->leader_count && self.count < CHART_LINES; k++)
        if (belongs(&self, in->leaders[k]))
            self.shown[self.count++] = in->leaders[k];
    self.leaders = self.count >= least_leaders && self.total > larger(FEW_SERIES, self.count);
    if (!self.leaders) {
        self.count = 0;
        pick_evenly(&self);
    }
    return self;
}

lineup lineup_of(const task *in, metric which, const series *only)
{
    return choose((lineup){.in = in, .which = which, .only = only}, 2);
}

lineup short_lineup_of(const task *in, metric which)
{
    return choose((lineup){.in = in, .which = which}, 1);
}

void lineup_trace(const lineup *self, metric which, chart *onto)
{
    for (size_t first = 0, end = 0; first < self->count; first = end) {
        size_t rule = self->shown[first]->rule;
        while (end < self->count && self->shown[end]->rule == rule)
            end++;
        for (size_t k = first; k < end; k++) {
            char label[LABEL_SIZE];
            series_label(self->shown[k], self->in->results, label, sizeof label);
            unsigned colour = shade_of(rule_colour(rule), k - first, end - first);
            size_t marker = rule + k - first;
            trace_curve(chart_add_line(onto, colour, marker, "%s", label), self->shown[k], which);
        }
    }
}

void lineup_explain(const lineup *self, FILE *caption)
{
    if (self->count == self->total)
        return;
    fprintf(caption, " Of %zu series on %s samples, ", self->total, self->in->values);
    if (self->leaders)
        fputs("each rule's best is shown.", caption);
    else
        fprintf(caption, "%zu are shown, picked evenly.", self->count);
}
