/* Chooses an axis' range and tics for any values at all. */
#include "report/scale.h"

/* Beyond these, gnuplot's own arithmetic on an axis would overflow. */
static const double hugest = 1e100, tiniest = 1e-100;

void extent_add(extent *span, double value)
{
    if (!isfinite(value))
        return;
    value = fmax(-hugest, fmin(value, hugest));
    span->least = fmin(span->least, value);
    span->most = fmax(span->most, value);
    if (value > 0)
        span->least_positive = fmin(span->least_positive, fmax(value, tiniest));
}

static void fit_linear(scale *self, extent span)
{
    if (span.least > span.most)
        span = (extent){.least = 0, .most = 1};
    double size = fmax(fabs(span.least), fabs(span.most));
    double margin = 0.04 * (span.most - span.least);
    if (margin <= 1e-5 * size || size < tiniest)
        margin = size < tiniest ? 1 : 0.1 * size;
    self->low = span.least - margin;
    self->high = span.most + margin;
}

void scale_fit(scale *self, extent span, bool snug)
{
    self->log = self->log && span.most >= 10 * span.least_positive;
    if (!self->log) {
        fit_linear(self, span);
        return;
    }
    double low = log10(span.least_positive), high = log10(span.most);
    double margin = 0.02 * (high - low);
    if (span.least <= 0)
        low -= fmax(0.5, 3 * margin);
    snug = snug && floor(high) > ceil(low);
    self->low = pow(10, snug ? low - margin : floor(low));
    self->high = pow(10, snug ? high + margin : ceil(high));
}

/* The least of 1, 2 and 5 times a power of ten that is not below `least`. */
static double round_step(double least)
{
    double power = pow(10, floor(log10(least)));
    if (least <= power)
        return power;
    if (least <= 2 * power)
        return 2 * power;
    return least <= 5 * power ? 5 * power : 10 * power;
}

void scale_write(const scale *self, char direction, int length, FILE *out)
{
    fprintf(out, "set %crange [%.8g:%.8g]\n", direction, self->low, self->high);
    if (!self->log) {
        double apart = direction == 'x' ? 56 : 36;
        fprintf(out, "set format %c '%%g'; set %ctics %g\n", direction, direction,
                round_step((self->high - self->low) * apart / length));
        return;
    }
    /* gnuplot cannot step by more decades than a double has digits. */
    double step = fmin(ceil((log10(self->high) - log10(self->low)) * 36 / length), 15);
    fprintf(out, "set logscale %c; set format %c '10^{%%T}'; set %ctics 1e%.0f\n", direction,
            direction, direction, step);
    if (step > 1)
        fprintf(out, "unset m%ctics\n", direction);
}
