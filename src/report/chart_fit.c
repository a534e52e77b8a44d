/* Fills a chart, and chooses its axes. */
#include "report/chart.h"

#include <math.h>
#include <stdarg.h>

/* How far above the other points a runaway is followed. */
static const double runaway_room = 1e3;

chart_line *chart_add_line(chart *self, unsigned colour, size_t marker, const char *format, ...)
{
    chart_line *line = &self->lines[self->count++];
    *line = (chart_line){.colour = colour, .marker = marker};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->label, sizeof line->label, format, arguments);
    va_end(arguments);
    return line;
}

void chart_add_guide(chart *self, bool upright, double at, unsigned colour, const char *format, ...)
{
    if (self->guide_count == CHART_GUIDES)
        return;
    chart_guide *guide = &self->guides[self->guide_count++];
    *guide = (chart_guide){.upright = upright, .at = at, .colour = colour};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(guide->label, sizeof guide->label, format, arguments);
    va_end(arguments);
}

static void include_line(const chart *self, const chart_line *line, extent *x, extent *y,
                         double *highest)
{
    for (size_t k = 0; k < line->count; k++) {
        const chart_point *point = &line->points[k];
        extent_add(x, point->x);
        if (point->kind == POINT_RUNAWAY) {
            *highest = fmax(*highest, point->y);
            extent_add(y, fmin(point->y, y->most));
            continue;
        }
        extent_add(y, point->y);
        if (point->kind != POINT_MEASURED)
            continue;
        extent_add(y, point->high);
        if (!self->y.log && point->low >= 0)
            extent_add(y, point->low);
    }
}

void chart_fit(chart *self)
{
    extent x = NO_EXTENT, y = NO_EXTENT;
    double highest = -INFINITY;
    for (size_t k = 0; k < self->count; k++)
        include_line(self, &self->lines[k], &x, &y, &highest);
    extent_add(&y, y.most > 0 ? fmin(highest, runaway_room * y.most) : highest);
    for (size_t k = 0; k < self->guide_count; k++)
        extent_add(self->guides[k].upright ? &x : &y, self->guides[k].at);
    if (self->words)
        x = (extent){.least = -0.3, .most = (double)self->word_count - 0.7};
    scale_fit(&self->x, x, true);
    scale_fit(&self->y, y, false);
}

bool chart_crop(chart *self)
{
    const double vast_range = 1e14, kept_range = 1e8;
    if (!self->y.log || self->y.high <= vast_range * self->y.low)
        return false;
    /* Every line still starts inside the panel. */
    double low = self->y.high / kept_range;
    for (size_t k = 0; k < self->count; k++)
        if (self->lines[k].count > 0 && self->lines[k].points[0].y > 0)
            low = fmin(low, pow(10, floor(log10(self->lines[k].points[0].y)) - 1));
    if (low <= self->y.low)
        return false;
    self->y.low = low;
    return true;
}
