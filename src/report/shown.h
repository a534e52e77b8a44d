/* Numbers and verdicts as the terminal and the page both show them. "" stands for nothing. */
#ifndef REPORT_SHOWN_H
#define REPORT_SHOWN_H

#include "sim/findings.h"

typedef struct {
    char text[32];
} shown_number;

/* To this many digits, but whole rather than with an exponent up to a million. */
shown_number show_number(double value, int digits);

shown_number show_slope(const findings *found);
const char *show_verdict(const series *of, const findings *found);

#endif
