/* Colours that stay apart for colour-blind readers: Okabe and Ito's, then some of Paul Tol's. */
#include "report/colour.h"

#include "core/memory.h"
#include <math.h>

unsigned rule_colour(size_t rule)
{
    static const unsigned colours[] = {0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9,
                                       0x332288, 0x999933, 0x882255, 0x777777, 0x117733, 0xAA4499,
                                       0x44AA99, 0xCC6677, 0x663333, 0x225555};
    return colours[rule % COUNT_OF(colours)];
}

unsigned shade_of(unsigned colour, size_t index, size_t count)
{
    if (count < 2)
        return colour;
    double reach = count == 2 ? 0.3 : count <= 4 ? 0.55 : 0.75;
    double darkness = reach * (2 * (double)index / (double)(count - 1) - 1);
    double extreme = darkness < 0 ? 255 : 0;
    double share = darkness < 0 ? -0.7 * darkness : darkness; /* pale lines fade sooner */
    unsigned shade = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double channel = colour >> shift & 0xFF;
        shade |= (unsigned)lround(channel + share * (extreme - channel)) << shift;
    }
    return shade;
}
