/* The numeric axis of a panel. */
#ifndef REPORT_SCALE_H
#define REPORT_SCALE_H

#include <math.h>
#include <stdio.h>

/* Of the finite values added so far. */
typedef struct {
    double least, least_positive, most;
} extent;

#define NO_EXTENT ((extent){INFINITY, INFINITY, -INFINITY})

void extent_add(extent *span, double value);

typedef struct {
    const char *label;
    bool log;    /* a wish: values that span less than a decade get a linear axis */
    bool counts; /* so tics stand on whole numbers */
    double low, high;
} scale;

/* A log axis ends on whole decades, unless it is `snug` and has two of them to label anyway. */
void scale_fit(scale *self, extent span, bool snug);

/* Sets the range and the tics of axis 'x' or 'y', which is `length` pixels long. */
void scale_write(const scale *self, char direction, int length, FILE *out);

/* Makes the axis "x", "y" or "cb" logarithmic over this range, with tics at powers of ten. */
void write_log_axis(const char *name, double low, double high, int length, FILE *out);

#endif
