/* A task's table: a row for each series, with its final values, its verdict and what that means. */
#include "core/memory.h"
#include "report/colour.h"
#include "report/escape.h"
#include "report/page.h"
#include "report/shown.h"
#include <inttypes.h>
#include <string.h>

constexpr size_t MOST_ROWS = 100;

typedef struct {
    FILE *file;
    const task *of;
    const axis *axes;
    size_t axis_count;
    axis_set keys;
    metric_set metrics;
    bool theory, intervals, sizes_vary;
    bool judged; /* a memory's curves do not converge: they show how much it holds */
    size_t columns;
} html_table;

void write_rule_name(FILE *file, const settings *all, size_t rule)
{
    size_t count;
    fprintf(file, "<span class=\"spot\" style=\"background: #%06x\"></span>", rule_colour(rule));
    write_html(file, settings_rules(all, &count)[rule].rule.name);
}

static html_table plan_table(FILE *file, const task *of)
{
    const series *first = of->leaders[0];
    html_table self = {.file = file, .of = of, .judged = !first->facts.patterns};
    self.axes = settings_axes(of->results->settings, &self.axis_count);
    for (size_t k = 0; k < of->results->series_count; k++) {
        const series *member = &of->results->series[k];
        if (!task_has(of, member))
            continue;
        self.keys |= member->axes;
        self.judged |= member->outcome.diverged_at > 0;
        self.metrics |= member->metrics;
        self.theory = self.theory || isfinite(series_final_theory(member));
        self.intervals |= member->plan.trials > 1;
        self.sizes_vary |= member->plan.trials != first->plan.trials ||
                           member->plan.samples != first->plan.samples;
    }
    self.metrics &=
        ~(METRIC_BIT(VAR_TARGET) | METRIC_BIT(VAR_OUTPUT) | METRIC_BIT(COV_TARGET_OUTPUT));
    if (!self.intervals)
        self.metrics &= ~(METRIC_BIT(BIAS2) | METRIC_BIT(VARIANCE));
    return self;
}

static void write_heading(html_table *self, bool wanted, bool of_words, const char *text)
{
    if (!wanted)
        return;
    fputs(of_words ? "<th class=\"word\">" : "<th>", self->file);
    write_html(self->file, text);
    fputs("</th>", self->file);
    self->columns++;
}

static void write_headings(html_table *self)
{
    fputs("<tr>", self->file);
    write_heading(self, true, true, "rule");
    for (size_t k = 0; k < self->axis_count; k++)
        write_heading(self, self->keys >> k & 1, false, self->axes[k].key);
    write_heading(self, self->sizes_vary, false, "trials × samples");
    write_heading(self, self->judged, true, "verdict");
    for (metric which = 0; which < METRIC_COUNT; which++) {
        write_heading(self, has_metric(self->metrics, which), false, metric_labels[which]);
        write_heading(self, which == WEIGHT_ERROR && self->theory, false, "theory");
    }
    write_heading(self, self->judged, false, "slope");
    write_heading(self, self->judged, false, "samples to target");

    fputs("</tr>\n", self->file);
}

static void write_cell(FILE *file, double value, double margin)
{
    fprintf(file, "<td>%s", show_number(value, 3).text);
    if (margin > 0 && isfinite(margin))
        fprintf(file, "<wbr><small> ± %s</small>", show_number(margin, 2).text);
    fputs("</td>", file);
}

static void write_measures(const html_table *self, const series *of)
{
    for (metric which = 0; which < METRIC_COUNT; which++) {
        estimate last = series_final_estimate(of, which);
        if (has_metric(self->metrics, which))
            write_cell(self->file, last.mean, last.high - last.mean);
        if (which == WEIGHT_ERROR && self->theory)
            write_cell(self->file, series_final_theory(of), NAN);
    }
}

static void write_pace(FILE *file, const findings *found)
{
    fprintf(file, "<td>%s</td>", show_slope(found).text);
    write_cell(file, round(found->samples_to_target), NAN);
}

static void write_verdict(FILE *file, const series *of, const findings *found)
{
    bool trouble = found->verdict == DIVERGED || found->verdict == GROWING ||
                   found->standing == LOSES_TO_BASELINE;
    fprintf(file, "<td class=\"word%s\">%s</td>", trouble ? " trouble" : "",
            show_verdict(of, found));
}

static void write_remarks(const html_table *self, const series *of, const findings *found,
                          bool best)
{
    FILE *file = self->file;
    char meaning[1024];
    findings_explain(of, found, meaning, sizeof meaning);
    bool automatic = best && of->automatic_rate && !of->traits.no_rate;
    bool undetermined = of->outcome.undetermined > 0 && !of->outcome.diverged_at;
    if (!*meaning && !automatic && !undetermined)
        return;
    fprintf(file, "<tr><td class=\"remark\" colspan=\"%zu\">", self->columns);
    write_html(file, meaning);
    if (undetermined)
        fprintf(file, " In the first trial, %zu weights were left undetermined, and are 0.",
                of->outcome.undetermined);
    if (automatic && isinf(of->setup.anneal))
        fprintf(file, " The automatic rate was %.3g, with no annealing.", of->setup.rate);
    else if (automatic)
        fprintf(file, " The automatic rate was %.3g, with anneal %.0f.", of->setup.rate,
                of->setup.anneal);
    fputs("</td></tr>\n", file);
}

static void write_row(const html_table *self, const series *of, bool best)
{
    FILE *file = self->file;
    fputs("<tr><td class=\"word\">", file);
    write_rule_name(file, self->of->results->settings, of->rule);
    fputs(best && of->axes && !of->outcome.diverged_at ? " <b>(best)</b></td>" : "</td>", file);
    for (size_t k = 0; k < self->axis_count; k++)
        if (self->keys >> k & 1) {
            const setting *value = series_swept(of, self->axes, k);
            fputs(value && strlen(value->text) > 24 ? "<td class=\"long\">" : "<td>", file);
            write_html(file, value ? value->text : "");
            fputs("</td>", file);
        }
    if (self->sizes_vary)
        fprintf(file, "<td>%zu × %" PRIu64 "</td>", of->plan.trials, of->plan.samples);
    findings found = findings_of(of);
    if (self->judged)
        write_verdict(file, of, &found);
    write_measures(self, of);
    if (self->judged)
        write_pace(file, &found);
    fputs("</tr>\n", file);
    write_remarks(self, of, &found, best);
}

/* Each rule's best, and an even pick of the rest. Returns how many that made. */
static size_t write_rows(const html_table *self)
{
    const task *of = self->of;
    size_t wanted = smaller(of->series_count, MOST_ROWS);
    size_t rank = 0, picked = 0, leader = 0, written = 0;
    for (size_t k = 0; k < of->results->series_count; k++) {
        const series *member = &of->results->series[k];
        if (!task_has(of, member))
            continue;
        bool best = leader < of->leader_count && member == of->leaders[leader];
        bool pick = rank++ == spread(picked, wanted, of->series_count);
        leader += best;
        picked += pick;
        written += best || pick;
        if (best || pick)
            write_row(self, member, best);
    }
    return written;
}

static void write_legend(const html_table *self, size_t rows)
{
    FILE *file = self->file;
    const series *first = self->of->leaders[0];
    fputs("<p class=\"aside\">", file);
    if (rows < self->of->series_count)
        fprintf(file,
                "Of %zu series, %zu are shown: each rule's best, and an even pick of the rest. "
                "summary.json has them all. ",
                self->of->series_count, rows);
    if (self->sizes_vary)
        fputs("Final values.", file);
    else
        fprintf(file, "Final values after %" PRIu64 " samples, from %zu trial%s.",
                first->plan.samples, first->plan.trials, self->intervals ? "s" : "");
    if (self->intervals)
        fputs(" Each is the mean over the trials, ± its 95% interval.", file);
    if (self->judged)
        fputs(" The slope is that of log error against log samples over the last decade, and the "
              "target is run.target times the starting error.",
              file);
    fputs("</p>\n", file);
}

void write_task_table(FILE *file, const task *of)
{
    html_table self = plan_table(file, of);
    fprintf(file, "<h2>%s</h2>\n<div class=\"wide\"><table>\n", of->title);
    write_headings(&self);
    size_t rows = write_rows(&self);
    fputs("</table></div>\n", file);
    write_legend(&self, rows);
}
