/* Reads the end of a curve on log axes.
 *
 * The window is the last half-decade of samples, or the last decade if that shows nothing. Its two
 * halves tell a curve that is levelling off from one that is merely slow: a slow one keeps its
 * pace. Checkpoints share their trials, so treating them as independent only widens the margins. */
#include "sim/trend.h"

static const double HALF_DECADE = 3.16, DECADE = 10;
static const double COARSEST_STEP = 4; /* checkpoints further apart cannot make a window */

/* In 95% margins. Chance gives so large a change about once in 500 curves. */
static const double CLEAR_CHANGE = 1.6;

static const double FLAT_SLOPE = 0.2;     /* a flat curve is surely less steep than this */
static const double LEVELLED_SLOPE = 0.1; /* and one that is slowing down is nearly there */
static const double STALLED_SLOPE = 0.02; /* too slow to matter, however sure */
static const double KEPT_PACE = 0.5;      /* of the window's slope, at its end */
static const double SETTLED_SHARE = 0.5;  /* of the way that the curve has come */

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

typedef struct {
    const series *of;
    metric which;
    size_t first, middle, last;
    double margin; /* 95%, on the change in the log of the loss between two checkpoints */
} window;

typedef struct {
    double slope, margin;
} gradient;

static window window_of(const series *of, metric which, double factor)
{
    window self = {of, which, checkpoint_before(of, factor), .last = of->plan.checkpoints - 1};
    self.middle = checkpoint_before(of, sqrt(factor));
    double squares = 0;
    for (size_t k = self.first; k <= self.last; k++) {
        estimate value = series_estimate(of, which, k);
        double loss = metric_loss(which, value.mean), share = (value.high - value.mean) / loss;
        squares += loss > 0 ? share * share : NAN;
    }
    self.margin = sqrt(2 * squares / (double)(self.last - self.first + 1));
    return self;
}

static double log_span(const window *self, size_t from, size_t to)
{
    return log((double)self->of->samples[to] / (double)self->of->samples[from]);
}

static gradient gradient_of(const window *self, size_t from, size_t to)
{
    double change = log(loss_at(self->of, self->which, to) / loss_at(self->of, self->which, from));
    double span = log_span(self, from, to);
    return (gradient){change / span, self->margin / span};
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
    else if (fabs(late.slope) > late.margin)
        *found = whole.slope < 0 ? FALLING : RISING;
    else
        return false;
    return true;
}

trend trend_of(const series *of, metric which)
{
    trend found = UNCLEAR;
    for (int halves = 1; halves <= 2; halves++) {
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
