/* Reads the end of a curve on log axes.
 *
 * The window is the last half-decade of samples, and widens up to two decades while it shows
 * nothing. Its two halves tell a curve that is levelling off from one that is merely slow: a slow
 * one keeps its pace. Checkpoints share their trials, so a change between two of them varies less
 * than if they were independent, and the margins err on the wide side. */
#include "sim/trend.h"

constexpr double HALF_DECADE = 3.16;
constexpr double DECADE = 10;
constexpr double COARSEST_STEP = 4; /* checkpoints further apart cannot make a window */
constexpr int WIDEST_WINDOW = 4;    /* in half-decades */

/* A running mean forgets slowest, yet its scatter across trials is new this often in each e-fold of
 * samples. So a window knows the scatter better than any one checkpoint does. */
constexpr double FRESH_SCATTERS = 1.5;

/* In 95% margins, over a window and over its second half. Errors of few weights are skewed, and
 * several windows are tried, so one margin would be passed by chance too often. */
constexpr double CLEAR_CHANGE = 2;
constexpr double CLEAR_LATE_CHANGE = 1.4;

constexpr double FLAT_SLOPE = 0.2;     /* a flat curve is surely less steep than this */
constexpr double LEVELLED_SLOPE = 0.1; /* and one that is slowing down is nearly there */
constexpr double STALLED_SLOPE = 0.02; /* too slow to matter, however sure */
constexpr double KEPT_PACE = 0.5;      /* of the window's slope, at its end */
constexpr double SETTLED_SHARE = 0.5;  /* of the way that the curve has come */

double loss_at(const series *of, metric which, size_t checkpoint)
{
    return metric_loss(which, series_estimate(of, which, checkpoint).mean);
}

double starting_loss(const series *of)
{
    return of->outcome.start.count > 0 ? metric_loss(of->lead, of->outcome.start.mean) : NAN;
}

size_t checkpoint_before(const series *of, double factor)
{
    size_t k = of->plan.checkpoints - 1;
    while (k > 0 && (double)of->samples[k] * factor > (double)of->plan.samples)
        k--;
    return k;
}

double fitted_slope(const series *of, metric which, size_t from, size_t to)
{
    double count = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t k = from; k <= to; k++) {
        double across = log((double)of->samples[k] / (double)of->samples[to]);
        double up = log(loss_at(of, which, k));
        count++;
        x += across;
        y += up;
        xx += across * across;
        xy += across * up;
    }
    double slope = (count * xy - x * y) / (count * xx - x * x);
    return isfinite(slope) ? slope : NAN;
}

typedef struct {
    const series *of;
    metric which;
    size_t first, middle, last;
    double margin; /* 95%, on the change in the log of the loss between two checkpoints */
} window;

typedef struct {
    double slope, margin;
} gradient;

static double log_span(const window *self, size_t from, size_t to)
{
    return log((double)self->of->samples[to] / (double)self->of->samples[from]);
}

/* NAN with one trial, or a loss that is not positive. */
static double pooled_margin(const window *self)
{
    double squares = 0, checkpoints = (double)(self->last - self->first + 1);
    size_t trials = series_estimate(self->of, self->which, self->last).n;
    if (trials < 2)
        return NAN;
    for (size_t k = self->first; k <= self->last; k++) {
        estimate value = series_estimate(self->of, self->which, k);
        double loss = metric_loss(self->which, value.mean), share = value.sd / loss;
        squares += loss > 0 ? share * share : NAN;
    }
    double fresh = fmin(checkpoints, 1 + FRESH_SCATTERS * log_span(self, self->first, self->last));
    size_t freedom = (size_t)(fresh * (double)(trials - 1));
    return student_975(freedom) * sqrt(2 * squares / checkpoints / (double)trials);
}

static window window_of(const series *of, metric which, double factor)
{
    window self = {of, which, checkpoint_before(of, factor), .last = of->plan.checkpoints - 1};
    self.middle = checkpoint_before(of, sqrt(factor));
    self.margin = pooled_margin(&self);
    return self;
}

static gradient gradient_of(const window *self, size_t from, size_t to)
{
    return (gradient){fitted_slope(self->of, self->which, from, to),
                      self->margin / log_span(self, from, to)};
}

/* A curve that has hardly left its start looks flat, but has come most of its way just now. */
static bool has_settled(const window *self)
{
    double end = loss_at(self->of, self->which, self->last);
    double furthest = fabs(starting_loss(self->of) - end);
    for (size_t k = 0; k < self->first; k++)
        furthest = fmax(furthest, fabs(loss_at(self->of, self->which, k) - end));
    double lately = fabs(loss_at(self->of, self->which, self->first) - end) + self->margin * end;
    return lately <= SETTLED_SHARE * furthest;
}

/* Chance seldom moves the means the same way at every checkpoint of a decade. */
static bool is_drifting(const window *self, gradient whole)
{
    for (size_t k = checkpoint_before(self->of, DECADE); k < self->last; k++)
        if (gradient_of(self, k, k + 1).slope / whole.slope < KEPT_PACE / 2)
            return false;
    return fabs(whole.slope) >= STALLED_SLOPE;
}

static bool is_gentle(gradient part)
{
    return fabs(part.slope) + part.margin < FLAT_SLOPE;
}

static bool is_flat(const window *self, gradient whole)
{
    return is_gentle(whole) && has_settled(self) && !is_drifting(self, whole);
}

/* A biased rule's error wanders about its level, and must not be said to grow. */
static bool is_idle_rise(const window *self, gradient whole)
{
    return whole.slope > 0 && is_gentle(whole) && !is_drifting(self, whole);
}

static bool is_clear(gradient part)
{
    return fabs(part.slope) > CLEAR_CHANGE * part.margin;
}

/* Fills `found`, or returns false if a wider window may tell. */
static bool read_change(const window *self, gradient whole, trend *found)
{
    gradient late = gradient_of(self, self->middle, self->last);
    gradient early = gradient_of(self, self->first, self->middle); /* NAN if there is no middle */
    gradient tail = gradient_of(self, checkpoint_before(self->of, sqrt(HALF_DECADE)), self->last);
    bool slowing = fabs(early.slope) - fabs(late.slope) > hypot(early.margin, late.margin);
    bool stalled = fabs(whole.slope) < STALLED_SLOPE && is_flat(self, whole);
    if (stalled || (slowing && fabs(late.slope) < LEVELLED_SLOPE && is_gentle(late)))
        *found = FLAT;
    else if (fmin(late.slope / whole.slope, tail.slope / whole.slope) <= KEPT_PACE)
        *found = UNCLEAR;
    else if (fabs(late.slope) > CLEAR_LATE_CHANGE * late.margin && !is_idle_rise(self, whole))
        *found = whole.slope < 0 ? FALLING : RISING;
    else
        return false;
    return true;
}

trend trend_of(const series *of, metric which)
{
    trend found = UNCLEAR;
    for (int halves = 1; halves <= WIDEST_WINDOW; halves++) {
        double factor = pow(HALF_DECADE, halves);
        window self = window_of(of, which, factor);
        double span = log_span(&self, self.first, self.last);
        /* One trial has no margin, and nor have trials that are all the same. */
        if (!(self.margin > 0) || span < log(factor) || span > log(factor * COARSEST_STEP))
            break;
        gradient whole = gradient_of(&self, self.first, self.last);
        if (is_clear(whole) && read_change(&self, whole, &found))
            break;
        if (!is_clear(whole) && is_flat(&self, whole))
            return FLAT;
    }
    return found;
}
