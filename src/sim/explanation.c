/* Says in words what a verdict means. Causes come from what the rule declares and from the facts
 * about the source, so they serve a user's rule as well as a built-in one. */
#include "sim/findings.h"

#include "sim/trend.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const series *of;
    const char *rule;
    char *text;
    size_t size;
} speech;

/* Adds a sentence. */
PRINTF_LIKE(2) static void say(const speech *to, const char *format, ...)
{
    size_t used = strlen(to->text);
    if (used > 0 && used + 1 < to->size)
        to->text[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + used, to->size - used, format, arguments);
    va_end(arguments);
}

static bool on_files(const series *of)
{
    return of->facts.rows > 0;
}

static bool has_rate(const series *of)
{
    return !of->traits.no_rate;
}

static bool past_stable_rate(const series *of)
{
    return has_rate(of) && of->setup.rate >= of->stable_rate;
}

/* Such a rule cannot correct for what other inputs have already explained. */
static bool only_correlates(const series *of)
{
    return of->traits.ignores_net || (of->traits.activation == HEBB_NOISY_OR && !has_rate(of));
}

static void blame_rate(const speech *to)
{
    const series *of = to->of;
    if (past_stable_rate(of))
        say(to, "Its rate, %.3g, is past the stable rate: set %s.rate below %.3g.", of->setup.rate,
            to->rule, of->stable_rate);
    else if (has_rate(of) && of->setup.rate > of->stable_rate / 2)
        say(to, "Its rate, %.3g, is close to the stable rate of %.3g: lower %s.rate.",
            of->setup.rate, of->stable_rate, to->rule);
    else if (has_rate(of))
        say(to, "Try %s.rate well below %.3g.", to->rule, of->setup.rate);
    else
        say(to, "Check its settings under [%s].", to->rule);
}

static bool is_overfitting(const series *of)
{
    return of->lead == TEST_ERROR &&
           series_final(of, TRAIN_ERROR) < loss_at(of, TRAIN_ERROR, checkpoint_before(of, 3));
}

static void explain_growth(const speech *to)
{
    bool swelling = to->of->lead == WEIGHT_NORM && has_rate(to->of) && !past_stable_rate(to->of);
    if (swelling && series_final(to->of, WEIGHT_NORM) < 100 * starting_loss(to->of))
        say(to, "Its weights are still growing; more run.samples will show whether they settle.");
    else if (swelling)
        say(to,
            "Its weights keep growing. Lower %s.rate; but without decay or normalisation, that "
            "only delays it.",
            to->rule);
    else if (is_overfitting(to->of))
        say(to, "It fits the training rows ever better and the test rows ever worse: use fewer "
                "data.epochs, or more rows.");
    else
        blame_rate(to);
}

/* False if the rule's assumptions are not known to fail. */
static bool blame_assumptions(const speech *to)
{
    const series *of = to->of;
    if (only_correlates(of) && !of->facts.independent)
        say(to,
            "It assumes independent inputs, and these are %scorrelated; a rule that corrects its "
            "errors, such as %s, does not.",
            on_files(of) ? "likely " : "",
            of->traits.activation == HEBB_NOISY_OR ? "modified_delta" : "delta");
    else if (of->facts.input.binary && !on_files(of) && of->traits.activation != HEBB_NOISY_OR)
        say(to, "Binary inputs combine as an OR, not a sum; a noisy-OR rule, such as "
                "modified_delta, models that.");
    else
        return false;
    return true;
}

static void explain_bias(const speech *to)
{
    if (trend_of(to->of, BIAS2) == FALLING)
        say(to, "Training has led its mean weights away from the optimum.");
    else
        say(to, "It settles away from the optimum, and more samples will not help.");
    if (!blame_assumptions(to))
        say(to, "Either its settings under [%s] hold it there, or it learns something else.",
            to->rule);
}

static void explain_noise_floor(const speech *to)
{
    const series *of = to->of;
    if (has_rate(of) && isinf(of->setup.anneal))
        say(to,
            "A constant step keeps the weights jittering: set %s.anneal = auto, or lower "
            "%s.rate.",
            to->rule, to->rule);
    else if (has_rate(of))
        say(to,
            "The step is still large enough to keep the weights jittering: lower %s.anneal or "
            "%s.rate.",
            to->rule, to->rule);
    else
        say(to, "Its weights keep jittering, as they do when a rule forgets old samples.");
}

static void explain_doubt(const speech *to)
{
    const series *of = to->of;
    if (has_no_scale(of))
        say(to, "Its outputs are thresholded and its weights have no scale%s.",
            has_metric(of->metrics, ACCURACY) ? ": judge it by accuracy"
                                              : ", so their error says little");
    if (!curve_matters(of))
        return;
    if (of->plan.trials == 1)
        say(to, "One trial gives no intervals to judge by: raise run.trials.");
    else if (of->lead == WEIGHT_NORM && trend_of(of, of->lead) == FALLING)
        say(to, "Its weights are shrinking.");
    else
        say(to, "The end of its curve is unclear: raise run.%s.",
            of->plan.checkpoints < 10 ? "checkpoints" : "samples or run.trials");
}

/* False if there is nothing to say. */
static bool explain_verdict(const speech *to, verdict found)
{
    if (found == DIVERGED)
        say(to, "It diverged by sample %" PRIu64 ".", to->of->outcome.diverged_at);
    if (found == GROWING && to->of->lead != WEIGHT_NORM)
        say(to, "Its error is growing.");

    if (found == DIVERGED || found == GROWING)
        explain_growth(to);
    else if (found == BIASED)
        explain_bias(to);
    else if (found == NOISE_FLOOR)
        explain_noise_floor(to);
    else
        return false;
    return true;
}

static void explain_loss(const speech *to, const findings *found)
{
    const series *of = to->of;
    double ratio = series_final(of, of->lead) / of->baseline;
    const char *rival = on_files(of) ? "predicting the mean" : "zero weights";
    if (ratio >= 1e6 && isfinite(ratio))
        say(to, "It ends %.2g times worse than %s.", ratio, rival);
    else if (ratio >= 1.1 && isfinite(ratio))
        say(to, "It ends %.*f times worse than %s.", ratio < 10, ratio, rival);
    else
        say(to, "It ends no better than %s.", rival);
    double accuracy = series_final(of, ACCURACY);
    if (!isnan(accuracy))
        say(to, "That is in squared error; its accuracy is %.3g.", accuracy);

    if (explain_verdict(to, found->verdict) || blame_assumptions(to))
        return;
    if (past_stable_rate(of))
        blame_rate(to);
    else if (of->advice)
        return;
    else if (on_files(of))
        say(to, "The targets may need a constant (data.bias), or the inputs may not predict them.");
    else if (found->slope < -0.5)
        say(to, "Its error is falling, so it needs more run.samples.");
    else
        say(to, "Try more run.samples, or other settings under [%s].", to->rule);
}

/* Just past the stable rate most trials still fall, and rare ones carry the mean away. */
static bool was_lucky(const series *of)
{
    return past_stable_rate(of) && isinf(of->setup.anneal) && !on_files(of);
}

static void explain_luck(const speech *to)
{
    say(to, "These trials held, but others may not.");
    blame_rate(to);
}

void findings_explain(const series *of, const findings *found, char *text, size_t size)
{
    speech to = {of, of->plugin->rule.name, text, size};
    text[0] = '\0';
    if (found->verdict != DIVERGED && found->standing == LOSES_TO_BASELINE)
        explain_loss(&to, found);
    else if (found->verdict != DIVERGED && found->verdict != GROWING && was_lucky(of))
        explain_luck(&to);
    else if (found->verdict == UNDETERMINED)
        explain_doubt(&to);
    else if (found->verdict == CONVERGING && isnan(found->samples_to_target) && has_rate(of) &&
             found->slope > -0.5 && !on_files(of))
        say(&to, "It learns slowly: raise %s.rate or run.samples.", to.rule);
    else
        explain_verdict(&to, found->verdict);

    bool may_help = has_rate(of) || found->standing == LOSES_TO_BASELINE;
    if (of->advice && may_help && found->verdict != CONVERGED)
        say(&to, "%s", of->advice);
}
