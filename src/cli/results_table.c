/* Chooses the rows and the columns of a task's table, and prints it. */
#include "cli/results_table.h"

#include "cli/text_table.h"
#include "core/memory.h"
#include "report/shown.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t LONGEST_WHOLE_TABLE = 24;
constexpr size_t BEST_OF_EACH_RULE = 5;

typedef struct {
    const experiment *results;
    const series *first;
    const series *shown[TABLE_ROWS - 1];
    size_t shown_count, count, rules;
    bool sizes_vary, trials_vary, samples_vary, targets_vary;
} task;

bool same_task(const series *a, const series *b)
{
    return a->lead == b->lead && strcmp(a->values, b->values) == 0;
}

/* The next series of the task, or null. */
static const series *next_of(const task *self, const series *after)
{
    const series *end = self->results->series + self->results->series_count;
    while (++after < end)
        if (same_task(after, self->first))
            return after;
    return nullptr;
}

static void survey_task(task *self)
{
    const series *first = self->first, *previous = nullptr;
    for (const series *one = first; one; previous = one, one = next_of(self, one)) {
        self->count++;
        self->rules += !previous || previous->rule != one->rule;
        self->sizes_vary |=
            one->facts.inputs != first->facts.inputs || one->facts.outputs != first->facts.outputs;
        self->trials_vary |= one->plan.trials != first->plan.trials;
        self->samples_vary |= one->plan.samples != first->plan.samples;
        self->targets_vary |= one->target != first->target;
    }
}

static double final_loss(const series *one)
{
    double loss = metric_loss(one->lead, series_final(one, one->lead));
    return isnan(loss) ? INFINITY : loss;
}

/* Keeps the best `most` of the rule whose rows start at `start`, in order. */
static void offer_row(task *self, const series *one, size_t start, size_t most)
{
    size_t at = self->shown_count;
    while (at > start && final_loss(one) < final_loss(self->shown[at - 1]))
        at--;
    if (at == start + most)
        return;
    self->shown_count = smaller(self->shown_count + 1, start + most);
    for (size_t k = self->shown_count - 1; k > at; k--)
        self->shown[k] = self->shown[k - 1];
    self->shown[at] = one;
}

static void choose_rows(task *self)
{
    size_t most =
        smaller(BEST_OF_EACH_RULE, larger(LONGEST_WHOLE_TABLE / larger(self->rules, 1), 1));
    size_t start = 0;
    for (const series *one = self->first; one; one = next_of(self, one)) {
        if (self->shown_count && self->shown[start]->rule != one->rule)
            start = self->shown_count;
        if (self->count <= LONGEST_WHOLE_TABLE)
            self->shown[self->shown_count++] = one;
        else if (start + most < TABLE_ROWS)
            offer_row(self, one, start, most);
    }
}

static void put_number(text_table *table, const char *heading, double value)
{
    text_table_put(table, heading, "%s", show_number(value, 3).text);
}

static void put_point(text_table *table, const settings *all, const series *one)
{
    size_t count = 0;
    const axis *axes = settings_axes(all, &count);
    for (size_t k = 0; k < count; k++) {
        const setting *value = series_swept(one, axes, k);
        const char *text = value ? value->text : "";
        size_t length = strlen(text), room = CELL_SIZE / 2;
        /* Long paths differ at their ends. */
        text_table_put(table, axes[k].key, "%s%s", length > room ? "..." : "",
                       text + length - smaller(length, room));
    }
}

static void put_estimate(text_table *table, const series *one, metric which)
{
    estimate value = series_final_estimate(one, which);
    double margin = value.high - value.mean;
    if (margin > 0 && isfinite(margin))
        text_table_put(table, metric_names[which], "%s ± %s", show_number(value.mean, 3).text,
                       show_number(margin, 2).text);
    else
        put_number(table, metric_names[which], value.mean);
}

static void put_measures(text_table *table, const series *one)
{
    static const metric headline[] = {RECALL_RATE, ACCURACY};
    for (size_t k = 0; k < COUNT_OF(headline); k++)
        put_estimate(table, one, headline[k]);
    put_estimate(table, one, one->lead);
    put_number(table, "theory", series_final_theory(one));

    static const metric others[] = {BIAS2, VARIANCE, TRAIN_ERROR, SPURIOUS_RATE, WEIGHT_NORM};
    for (size_t k = 0; k < COUNT_OF(others); k++)
        if (others[k] != one->lead)
            put_number(table, metric_names[others[k]], series_final(one, others[k]));
}

static void put_findings(text_table *table, const task *self, const series *one)
{
    findings found = findings_of(one);
    text_table_put(table, "slope", "%s", show_slope(&found).text);
    char heading[CELL_SIZE];
    snprintf(heading, sizeof heading, "%g%% at", 100 * one->target);
    put_number(table, self->targets_vary ? "target at" : heading, round(found.samples_to_target));

    const char *judgement = show_verdict(one, &found);
    bool lost = found.standing == LOSES_TO_BASELINE && found.verdict != DIVERGED;
    text_table_put(table, "verdict", "%s%s%s", judgement, *judgement && lost ? ", " : "",
                   lost ? "loses to baseline" : "");
}

static void put_row(text_table *table, const task *self, const series *one)
{
    text_table_add_row(table);
    text_table_put(table, "rule", "%s", one->plugin->rule.name);
    put_point(table, self->results->settings, one);
    put_number(table, "trials", self->trials_vary ? (double)one->plan.trials : NAN);
    put_number(table, "samples", self->samples_vary ? (double)one->plan.samples : NAN);
    put_measures(table, one);
    put_findings(table, self, one);
}

static void print_heading(const task *self)
{
    const series *first = self->first;
    printf("[%s] %s values", first->source_type->sections[0]->name, first->values);
    if (!self->sizes_vary)
        printf(", %zu input%s, %zu output%s", first->facts.inputs, plural(first->facts.inputs),
               first->facts.outputs, plural(first->facts.outputs));
    if (!self->trials_vary)
        printf(", %zu trial%s", first->plan.trials, plural(first->plan.trials));
    if (!self->samples_vary)
        printf(", %" PRIu64 " sample%s", first->plan.samples, plural(first->plan.samples));
    puts(self->trials_vary || first->plan.trials > 1 ? " (± is the 95% interval)" : "");
}

static void print_tally(const task *self)
{
    size_t counts[UNDETERMINED + 1] = {};
    for (const series *one = self->first; one; one = next_of(self, one))
        counts[findings_of(one).verdict]++;
    printf("  The best %zu of %zu series; summary.json has all", self->shown_count, self->count);
    const char *separator = ": ";
    for (size_t k = 0; k < COUNT_OF(counts) && !self->first->facts.patterns; k++)
        if (counts[k]) {
            printf("%s%zu %s", separator, counts[k], verdict_names[k]);
            separator = ", ";
        }
    puts(".");
}

/* One line for each rule, from the first of its rows that has one. */
static void print_automatic_rates(const task *self)
{
    const series *told = nullptr;
    for (size_t k = 0; k < self->shown_count; k++) {
        const series *one = self->shown[k];
        if (!one->automatic_rate || one->traits.no_rate || (told && told->rule == one->rule))
            continue;
        told = one;
        shown_number rate = show_number(one->setup.rate, 3);
        shown_number anneal = show_number(one->setup.anneal, 3);
        char point[256];
        series_point(one, self->results->settings, point, sizeof point);
        printf("  %s used an automatic rate of %s, anneal %s%s%s.\n", one->plugin->rule.name,
               rate.text, isinf(one->setup.anneal) ? "off" : anneal.text, *point ? ", at " : "",
               point);
    }
}

void print_task(const experiment *results, const series *first)
{
    task self = {.results = results, .first = first};
    survey_task(&self);
    choose_rows(&self);

    text_table table = {};
    for (size_t k = 0; k < self.shown_count; k++)
        put_row(&table, &self, self.shown[k]);
    print_heading(&self);
    text_table_print(&table, stdout);
    if (self.shown_count < self.count)
        print_tally(&self);
    print_automatic_rates(&self);
}
