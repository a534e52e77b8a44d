/* The colours of rules, as 0xRRGGBB. */
#ifndef REPORT_COLOUR_H
#define REPORT_COLOUR_H

#include "sim/settings.h"

/* A rule's place in the palette, which also picks its marker. It follows from the rule's name, so
 * that figures of different runs agree. `rule` is its position among those selected. */
size_t rule_style(const settings *all, size_t rule);
unsigned rule_colour(const settings *all, size_t rule);

/* One of `count` shades of a colour, from light to dark. A single shade is the colour itself. */
unsigned shade_of(unsigned colour, size_t index, size_t count);

#endif
