/* The colours of rules, as 0xRRGGBB. */
#ifndef REPORT_COLOUR_H
#define REPORT_COLOUR_H

#include <stddef.h>

/* By its position among the selected rules, so that the first few are the easiest to tell apart. */
unsigned rule_colour(size_t rule);

/* One of `count` shades of a colour, from light to dark. A single shade is the colour itself. */
unsigned shade_of(unsigned colour, size_t index, size_t count);

#endif
