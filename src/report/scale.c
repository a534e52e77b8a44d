/* Chooses an axis' range and tics for any values at all. */
#include "report/scale.h"

/* Beyond these, gnuplot's own arithmetic on an axis would overflow. */
constexpr double hugest = 1e100;
constexpr double tiniest = 1e-100;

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
    if (span.least > span.most || (span.least == 0 && span.most == 0))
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

/* The tics are listed, since gnuplot can hang when it steps through a vast range itself. */
void write_log_axis(const char *name, double low, double high, int length, FILE *out)
{
    double first = log10(low), last = log10(high);
    int step = (int)ceil((last - first) * 35 / length);
    int start = step * (int)ceil(first / step - 1e-9);
    /* Rounding would drop a tic that lay exactly on the edge. */
    fprintf(out, "set %srange [%.8g:%.8g]\n", name, low * (1 - 1e-6), high * (1 + 1e-6));
    fprintf(out, "set logscale %s; set %stics (", name, name);
    for (int power = start; power <= last + 1e-9; power += step)
        fprintf(out, "%s'10^{%d}' 1e%d", power > start ? ", " : "", power, power);
    fputs(")\n", out);
    if (step == 1)
        fprintf(out, "set for [e=%d:%d] for [m=2:9] %stics add ('' m*10.0**e 1)\n",
                (int)floor(first), (int)floor(last), name);
}

void scale_write(const scale *self, char direction, int length, FILE *out)
{
    if (self->log) {
        write_log_axis(direction == 'x' ? "x" : "y", self->low, self->high, length, out);
        return;
    }
    fprintf(out, "set %crange [%.8g:%.8g]\n", direction, self->low, self->high);
    double apart = direction == 'x' ? 56 : 36;
    double step = round_step((self->high - self->low) * apart / length);
    fprintf(out, "set format %c '%%g'; set %ctics %g\n", direction, direction,
            self->counts ? ceil(step) : step);
}
