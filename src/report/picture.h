/* A panel that shows a small matrix as coloured cells, with its first row at the top. */
#ifndef REPORT_PICTURE_H
#define REPORT_PICTURE_H

#include "report/figure.h"

typedef enum {
    PALETTE_SIGNED, /* blue, white and red */
    PALETTE_AMOUNT, /* white to dark blue */
    PALETTE_INK,    /* white to black */
    PALETTE_ERROR,  /* viridis, with the least error brightest */
} picture_palette;

typedef struct {
    const char *label;
    const char *const *words; /* one for each row or column; if null, they are counted from 0 */
} picture_axis;

typedef struct {
    const char *title;
    const double *cells; /* rows by columns; those that are not finite are grey */
    size_t rows, columns;
    int width, height; /* in pixels */
    picture_axis x, y; /* one with no label has no tics either */
    picture_palette palette;
    double low, high; /* the ends of the palette */
    bool log;
    const char *bar;     /* the label of the colour bar, or null for no bar */
    const double *notes; /* null, or a number to print in each cell; NAN for none */
} picture;

void picture_draw(const picture *self, figure *onto);

#endif
