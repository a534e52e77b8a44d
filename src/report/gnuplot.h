/* Runs gnuplot on an album's scripts. */
#ifndef REPORT_GNUPLOT_H
#define REPORT_GNUPLOT_H

#include "report/figure.h"

/* Marks the figures that were drawn whole. If any was not, a note says what to do. */
bool album_draw(album *self, notes *warnings);

#endif
