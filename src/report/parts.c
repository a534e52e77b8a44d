/* What errors are made of: bias² and variance, and the terms of van Dam's equation 4. */
#include "core/memory.h"
#include "report/colour.h"
#include "report/families.h"
#include "report/lineup.h"
#include "report/trace.h"
#include <stdlib.h>

static bool has_pairs(const lineup *lines)
{
    for (size_t k = 0; k < lines->count; k++)
        if (lines->shown[k]->plan.trials > 1)
            return true;
    return false;
}

static void chart_part(chart *part, const lineup *lines, metric which)
{
    *part = (chart){.title = lines->in->title,
                    .x = {.label = "training samples", .log = true, .counts = true},
                    .y = {.label = metric_labels[which], .log = true},
                    .narrow = true};
    lineup_trace(lines, which, part);
    chart_fit(part);
}

static bool add_bias_and_variance(album *into, const task *of, chart charts[2])
{
    lineup lines = short_lineup_of(of, VARIANCE);
    if (!has_pairs(&lines))
        return true;
    chart *variance = &charts[0], *bias = &charts[1];
    chart_part(variance, &lines, VARIANCE);
    chart_part(bias, &lines, BIAS2);
    if (variance->y.log && bias->y.log) {
        variance->y.low = bias->y.low = fmin(variance->y.low, bias->y.low);
        variance->y.high = bias->y.high = fmax(variance->y.high, bias->y.high);
    }
    figure made;
    if (!figure_begin(&made, into))
        return false;
    variance->keyless = true;
    bool cropped = chart_crop(variance);
    if (cropped && bias->y.log)
        bias->y.low = variance->y.low;
    chart_draw(variance, &made);
    chart_draw(bias, &made);
    fputs("The two parts of the weight error: the variance between trials, and the squared bias "
          "that they share.",
          made.caption);
    lineup_explain(&lines, made.caption);
    if (lines.shown[0]->plan.trials < 4)
        fputs(" One pair of trials gives no interval, "
              "so a bias² far below the variance may be chance.",
              made.caption);
    trace_explain(charts, 2, made.caption);
    if (cropped)
        fputs(" The lower decades are left out.", made.caption);
    return figure_end(&made, "bias_variance_%s", of->values);
}

static bool add_update_terms(album *into, const task *in, const series *of, chart *terms)
{
    static const metric shown[] = {VAR_TARGET, VAR_OUTPUT, COV_TARGET_OUTPUT, UPDATE_VARIANCE};
    const double widest_range = 1e6;
    char label[LABEL_SIZE];
    series_label(of, in->results, label, sizeof label);
    *terms = (chart){.title = label,
                     .x = {.label = "training samples", .log = true, .counts = true},
                     .y = {.label = "sum over all weights", .log = true}};
    for (size_t k = 0; k < COUNT_OF(shown); k++) {
        unsigned colour = shade_of(rule_colour(of->rule), k, COUNT_OF(shown));
        trace_curve(chart_add_line(terms, colour, k, "%s", metric_labels[shown[k]]), of, shown[k]);
    }
    chart_fit(terms);
    if (terms->y.log)
        terms->y.low = fmax(terms->y.low, terms->y.high / widest_range);

    figure made;
    if (!figure_begin(&made, into))
        return false;
    chart_draw(terms, &made);
    fprintf(made.caption,
            "Van Dam's equation 4, var[(t − y) x] = var[t x] + var[y x] − 2 cov[t x, y x], at the "
            "weights learned by %s. The δ-rule's update varies less than Hebb's where the total "
            "lies below var[t x].",
            label);
    trace_explain(terms, 1, made.caption);
    return figure_end(&made, "update_terms_%s_%s", in->values, of->plugin->rule.name);
}

bool add_error_parts(album *into, const task *of)
{
    chart *charts = reserve(2, sizeof *charts, into->error);
    bool done = charts && add_bias_and_variance(into, of, charts);
    for (size_t k = 0; k < of->leader_count && done; k++)
        if (has_metric(of->leaders[k]->metrics, UPDATE_VARIANCE))
            done = add_update_terms(into, of, of->leaders[k], charts);
    free(charts);
    return done;
}
