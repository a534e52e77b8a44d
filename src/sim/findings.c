/* The verdict on a series, and the figures that sum up its curve. */
#include "sim/findings.h"

#include "sim/trend.h"

const char *const verdict_names[UNDETERMINED + 1] = {
    [DIVERGED] = "diverged", [CONVERGED] = "converged",       [GROWING] = "growing",
    [BIASED] = "biased",     [NOISE_FLOOR] = "noise_floor",   [CONVERGING] = "converging",
    [PLATEAU] = "plateau",   [UNDETERMINED] = "undetermined",
};

constexpr double CONVERGED_SHARE = 1e-20;
constexpr double COSINE_ROUNDING = 1e-14; /* 1 - alignment cannot get near 1e-20 */

static size_t last_of(const series *of)
{
    return of->plan.checkpoints - 1;
}

/* It is an error on the targets, so it says nothing about a rule that uses none. */
static bool has_baseline(const series *of)
{
    return !isnan(of->baseline) && of->traits.targets != HEBB_NONE;
}

static bool has_converged(const series *of)
{
    double loss = loss_at(of, of->lead, last_of(of));
    if (of->lead == ALIGNMENT)
        return loss < COSINE_ROUNDING;
    /* The baseline keeps the scale when training starts from the answer. */
    double scale = fmax(starting_loss(of), has_baseline(of) ? of->baseline : 0);
    return of->lead != WEIGHT_NORM && loss <= CONVERGED_SHARE * scale;
}

/* Runaway growth is ruled by the worst trial, so its intervals say nothing. It needs none. */
static bool is_running_away(const series *of)
{
    size_t first = checkpoint_before(of, 2), last = last_of(of);
    double end = loss_at(of, of->lead, last), highest = starting_loss(of);
    for (size_t k = 0; k <= first; k++)
        highest = fmax(highest, loss_at(of, of->lead, k));
    if (end > 1000 * highest)
        return true;
    /* The length of the weights varies little by chance, so a steady rise will do. */
    for (size_t k = first; k < last; k++)
        if (!(loss_at(of, of->lead, k + 1) > loss_at(of, of->lead, k)))
            return false;
    return of->lead == WEIGHT_NORM && last > first + 1 && end > 1.5 * highest;
}

static bool is_most_of_error(const series *of, metric part, metric rest)
{
    estimate mine = series_estimate(of, part, last_of(of));
    estimate other = series_estimate(of, rest, last_of(of));
    double half = (mine.mean + other.mean) / 2;
    return mine.low > half || other.high < half;
}

/* Since the run had 1 / factor of its samples. */
static double recent_fall(const series *of, metric which, double factor)
{
    return loss_at(of, which, checkpoint_before(of, factor)) - loss_at(of, which, last_of(of));
}

static bool variance_does_the_falling(const series *of, double factor)
{
    return fabs(recent_fall(of, BIAS2, factor)) < recent_fall(of, VARIANCE, factor);
}

static bool is_biased(const series *of, trend total)
{
    if (!is_most_of_error(of, BIAS2, VARIANCE))
        return false;
    /* Training has led the mean weights away. Creeping back a little does not mend that. */
    if (series_estimate(of, BIAS2, last_of(of)).low > starting_loss(of))
        return true;
    trend bias = trend_of(of, BIAS2);
    return total == FLAT ? bias != FALLING : bias == FLAT && variance_does_the_falling(of, 3);
}

/* The means say so, though there are too few pairs of trials to be sure. */
static bool may_be_biased(const series *of)
{
    double bias2 = series_final(of, BIAS2), variance = series_final(of, VARIANCE);
    if (bias2 > starting_loss(of) && bias2 > variance / 10)
        return true;
    bool variance_falls = variance_does_the_falling(of, 3) || variance_does_the_falling(of, 10) ||
                          variance_does_the_falling(of, 100);
    return bias2 > variance && variance_falls && trend_of(of, BIAS2) != FALLING;
}

/* The variance alone will not do: without any noise, it is flat at its peak on the way down. */
static bool is_on_noise_floor(const series *of, trend total)
{
    return total == FLAT && is_most_of_error(of, VARIANCE, BIAS2) &&
           trend_of(of, VARIANCE) != FALLING;
}

static verdict verdict_of(const series *of)
{
    if (has_converged(of))
        return CONVERGED;
    trend total = trend_of(of, of->lead);
    if (total == RISING || is_running_away(of))
        return GROWING;
    if (is_biased(of, total))
        return BIASED;
    if (is_on_noise_floor(of, total))
        return NOISE_FLOOR;
    if (total == FALLING && of->lead != WEIGHT_NORM && !may_be_biased(of))
        return CONVERGING;
    return total == FLAT ? PLATEAU : UNDETERMINED;
}

static double last_decade_slope(const series *of)
{
    size_t first = checkpoint_before(of, 10);
    first += of->samples[first] * 10 < of->plan.samples;
    return fitted_slope(of, of->lead, first, last_of(of));
}

/* On log axes, unless the error collapses, as it does once a solver has enough samples. */
static double crossing(const series *of, size_t k, double goal)
{
    double before = loss_at(of, of->lead, k - 1), after = loss_at(of, of->lead, k);
    double from = (double)of->samples[k - 1], to = (double)of->samples[k];
    if (after < 1e-10 * before)
        return from + (to - from) * (before - goal) / (before - after);
    return from * pow(to / from, log(before / goal) / log(before / after));
}

static double samples_to_target(const series *of)
{
    double goal = of->target * starting_loss(of);
    /* A lone checkpoint shows that the target was reached, but not when. */
    if (of->plan.checkpoints == 1)
        return NAN;
    for (size_t k = 0; of->lead != WEIGHT_NORM && k < series_length(of); k++)
        if (loss_at(of, of->lead, k) <= goal)
            return k == 0 ? (double)of->samples[0] : crossing(of, k, goal);
    return NAN;
}

static standing standing_of(const series *of)
{
    if (!has_baseline(of))
        return NO_BASELINE;
    return series_final(of, of->lead) < of->baseline ? BEATS_BASELINE : LOSES_TO_BASELINE;
}

bool has_no_scale(const series *of)
{
    hebb_activation output = of->traits.activation;
    return of->lead == WEIGHT_ERROR && (output == HEBB_STEP || output == HEBB_SIGN);
}

findings findings_of(const series *of)
{
    bool diverged = of->outcome.diverged_at != 0;
    findings found = {diverged ? DIVERGED : UNDETERMINED, NO_BASELINE, NAN, NAN};
    /* A memory's curve shows its capacity: each sample adds to the task. */
    if (of->facts.patterns || has_no_scale(of) || !has_metric(of->metrics, of->lead))
        return found;
    found.standing = standing_of(of);
    found.samples_to_target = samples_to_target(of);
    if (!diverged) {
        found.verdict = verdict_of(of);
        found.slope = last_decade_slope(of);
    }
    return found;
}

bool curve_matters(const series *of)
{
    return !of->facts.patterns && !has_no_scale(of) && !(of->facts.rows > 0 && of->traits.one_pass);
}
