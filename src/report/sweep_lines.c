/* For each swept key, the final error against its values. */
#include "core/memory.h"
#include "report/colour.h"
#include "report/families.h"
#include "report/slice.h"
#include "report/trace.h"
#include <stdlib.h>
#include <string.h>

constexpr size_t MOST_BARS = 25;

/* Values such as 0.001, 0.01 and 0.1 want a log axis; those of a range do not. */
static bool suits_log(const side *along)
{
    double first = along->numbers[0], last = along->numbers[along->count - 1];
    double middle = along->numbers[(along->count - 1) / 2];
    return along->numeric && first > 0 && middle - first < (last - first) / 4;
}

/* A line if the key affects the rule, and a level if it does not. */
static void add_rule(chart *onto, const task *in, const series *leader, const side *along,
                     metric which)
{
    const char *name = leader->plugin->rule.name;
    unsigned colour = rule_colour(leader->rule);
    const series *cells[SIDE_VALUES];
    slice_fill(in, leader, along, nullptr, cells);
    bool varies = false;
    for (size_t k = 0; k < along->count; k++)
        varies |= cells[k] && cells[k] != leader;
    if (!varies) {
        if (!(leader->axes & along->bit) && isfinite(series_final(leader, which)))
            chart_add_guide(onto, false, series_final(leader, which), colour, "%s, not affected",
                            name);
        return;
    }
    chart_line *line = chart_add_line(onto, colour, leader->rule, "%s", name);
    for (size_t k = 0; k < along->count; k++)
        if (cells[k])
            line->points[line->count++] = trace_final(cells[k], which, along->numbers[k]);
    if (along->numeric && strcmp(short_key(along->key, leader), "rate") == 0 &&
        leader->stable_rate <= 2 * along->numbers[along->count - 1] &&
        leader->stable_rate >= along->numbers[0] / 2)
        chart_add_guide(onto, true, leader->stable_rate, 0, "unstable past %.3g",
                        leader->stable_rate);
}

static bool add_figure(album *into, const task *in, const side *along, metric which, chart *finals)
{
    char y_label[LABEL_SIZE];
    snprintf(y_label, sizeof y_label, "final %s", metric_labels[which]);
    *finals = (chart){.title = in->title,
                      .x = {.label = along->key->key, .log = suits_log(along)},
                      .y = {.label = y_label, .log = !metric_is_share(which)},
                      .words = along->numeric ? nullptr : along->words,
                      .word_count = along->numeric ? 0 : along->count,
                      .bars = !along->numeric || along->count <= MOST_BARS};
    axis_set others = 0;
    for (size_t k = 0; k < in->leader_count && finals->count < CHART_LINES; k++)
        if (has_metric(in->leaders[k]->metrics, which)) {
            add_rule(finals, in, in->leaders[k], along, which);
            others |= in->leaders[k]->axes & ~along->bit;
        }
    if (finals->count == 0)
        return true;

    figure made;
    if (!figure_begin(&made, into))
        return false;
    fprintf(made.caption, "The %s against %s.", y_label, along->key->key);
    if (others)
        fputs(" The other swept keys have the values of each rule's best series.", made.caption);
    side_explain(along, made.caption);
    if (strcmp(along->key->key, "patterns.random") == 0 && along->numeric)
        trace_capacity(finals, hopfield_capacity(in->leaders[0]), made.caption);
    chart_fit(finals);
    trace_explain(finals, 1, made.caption);
    chart_draw(finals, &made);
    return figure_end(&made, "sweep_%s_%s_%s", metric_names[which], in->values, along->key->key);
}

bool add_sweep_lines(album *into, const task *of)
{
    metric_set shown = 0;
    for (size_t k = 0; k < of->leader_count; k++)
        shown |= METRIC_BIT(of->leaders[k]->lead) |
                 (of->leaders[k]->metrics & (METRIC_BIT(ACCURACY) | METRIC_BIT(RECALL_RATE)));
    size_t keys;
    settings_axes(of->results->settings, &keys);
    chart *finals = reserve(1, sizeof *finals, into->error);
    bool done = finals != nullptr;
    for (size_t key = 0; key < keys && done; key++) {
        side along;
        side_pick(&along, of->results->settings, key, SIDE_VALUES);
        for (metric which = 0; which < METRIC_COUNT && done; which++)
            done = !has_metric(shown, which) || add_figure(into, of, &along, which, finals);
    }
    free(finals);
    return done;
}
