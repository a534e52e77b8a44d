/* Turns what a series measured into points of a chart. */
#ifndef REPORT_TRACE_H
#define REPORT_TRACE_H

#include "report/chart.h"
#include "report/task.h"

/* A metric against samples, up to where the series diverged. */
void trace_curve(chart_line *line, const series *of, metric which);

/* A metric at the last checkpoint. */
chart_point trace_final(const series *of, metric which, double x);

/* Hopfield's estimate of how many random patterns a memory holds; NAN if it is no memory. */
double hopfield_capacity(const series *of);

/* Marks that number on the x axis, unless it lies far beyond the chart's points. */
void trace_capacity(chart *onto, double capacity, FILE *caption);

/* Says what the bands or bars, the dashes and the marks of fitted charts mean, if they have any. */
void trace_explain(const chart *charts, size_t count, FILE *caption);

#endif
