/* Fills a chart, and chooses its axes. */
#include "report/chart.h"

#include <math.h>
#include <stdarg.h>

/* How far above the other points a runaway is followed. */
constexpr double runaway_room = 1e3;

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

typedef struct {
    extent x, y, runaways;
    double lowest_bound; /* of the intervals, which on a log axis may be nearly zero */
} bounds;

static void include_point(bounds *all, const chart_point *point)
{
    extent_add(&all->x, point->x);
    extent_add(point->kind == POINT_RUNAWAY ? &all->runaways : &all->y, point->y);
    if (point->kind == POINT_MEASURED) {
        extent_add(&all->y, point->high);
        all->lowest_bound = fmin(all->lowest_bound, point->low);
    }
}

static void include_runaways(bounds *all)
{
    if (all->runaways.least > all->runaways.most)
        return;
    double ceiling = all->y.most > 0 ? runaway_room * all->y.most : INFINITY;
    extent_add(&all->y, fmin(all->runaways.least, ceiling));
    extent_add(&all->y, fmin(all->runaways.most, ceiling));
}

void chart_fit(chart *self)
{
    bounds all = {NO_EXTENT, NO_EXTENT, NO_EXTENT, INFINITY};
    for (const chart_line *line = self->lines; line < self->lines + self->count; line++)
        for (size_t k = 0; k < line->count; k++)
            include_point(&all, &line->points[k]);
    include_runaways(&all);
    for (size_t k = 0; k < self->guide_count; k++)
        extent_add(self->guides[k].upright ? &all.x : &all.y, self->guides[k].at);
    if (self->words)
        all.x = (extent){.least = -0.3, .most = (double)self->word_count - 0.7};
    scale_fit(&self->x, all.x, true);
    scale_fit(&self->y, all.y, false);
    if (!self->y.log) {
        extent_add(&all.y, fmax(all.lowest_bound, 0));
        scale_fit(&self->y, all.y, false);
    }
}

bool chart_crop(chart *self)
{
    const double vast_range = 1e14, kept_range = 1e8, least_gain = 1e4;
    if (!self->y.log || self->y.high <= vast_range * self->y.low)
        return false;
    /* Every line still starts inside the panel. */
    double low = self->y.high / kept_range;
    for (size_t k = 0; k < self->count; k++)
        if (self->lines[k].count > 0 && self->lines[k].points[0].y > 0)
            low = fmin(low, pow(10, floor(log10(self->lines[k].points[0].y)) - 1));
    if (low < least_gain * self->y.low)
        return false;
    self->y.low = low;
    return true;
}
