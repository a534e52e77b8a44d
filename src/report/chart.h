/* A panel of lines with intervals, theory and a key. It copes with any values. */
#ifndef REPORT_CHART_H
#define REPORT_CHART_H

#include "report/figure.h"
#include "report/scale.h"

constexpr size_t CHART_LINES = 20;
constexpr size_t CHART_POINTS = 101;
constexpr size_t CHART_GUIDES = 8;

typedef enum {
    POINT_MEASURED,
    POINT_RUNAWAY,  /* measured, but it may leave the panel so as not to squash the rest */
    POINT_AT_MOST,  /* y is only an upper limit */
    POINT_DIVERGED, /* there is no y */
} point_kind;

/* What is not known is NAN. */
typedef struct {
    double x, y, low, high, theory;
    point_kind kind;
} chart_point;

typedef struct {
    char label[LABEL_SIZE];
    unsigned colour;
    size_t marker; /* any number; neighbours get different shapes */
    size_t count;
    chart_point points[CHART_POINTS];
} chart_line;

/* A dotted line across the panel. */
typedef struct {
    bool upright; /* at a value of x, else of y */
    double at;
    unsigned colour;
    char label[LABEL_SIZE];
} chart_guide;

/* Large, so allocate it. Start from zeros. */
typedef struct {
    const char *title;
    scale x, y;
    const char *const *words; /* if not null, x counts these from 0 */
    size_t word_count;
    bool bars;   /* show intervals as bars at every point, not as bands */
    bool narrow; /* to share a figure with another */
    bool keyless;
    chart_line lines[CHART_LINES];
    size_t count;
    chart_guide guides[CHART_GUIDES];
    size_t guide_count;
} chart;

/* The chart must have room for another line. */
PRINTF_LIKE(4)
chart_line *chart_add_line(chart *self, unsigned colour, size_t marker, const char *format, ...);

/* Does nothing if the chart has no room for it. */
PRINTF_LIKE(5)
void chart_add_guide(chart *self, bool upright, double at, unsigned colour, const char *format,
                     ...);

/* Chooses both axes to suit the lines. They may be changed afterwards. */
void chart_fit(chart *self);

/* Keeps only the upper decades of a vast log axis, and is true if it did. */
bool chart_crop(chart *self);

int chart_key_width(const chart *self);
bool chart_shows_intervals(const chart *self);

/* On a log axis an interval that nears zero would plunge through the panel, so it is cut short. */
bool chart_cuts_interval(const scale *y, const chart_point *point);
bool chart_has_bars(const chart *self);

void chart_draw(const chart *self, figure *onto);

#endif
