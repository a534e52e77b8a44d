/* report.html and its figures. */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include "sim/experiment.h"

typedef struct {
    const experiment *results;
    const char *title;  /* the name of the settings file, or null */
    const char *config; /* the text of config.ini */
    bool plots;
} report_request;

/* Writes FOLDER/report.html and, if plots are wanted, FOLDER/figures/. If gnuplot is missing or
 * fails, the page and the scripts are still written, and a note says how to get the figures. */
bool report_write(const char *folder, const report_request *request, notes *warnings,
                  hebb_error *error);

#endif
