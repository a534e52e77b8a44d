/* Colours that stay apart for colour-blind readers: Okabe and Ito's, then some of Paul Tol's. */
#include "report/colour.h"

#include "core/hash.h"
#include "core/memory.h"
#include <math.h>
#include <string.h>

/* Rules that are often compared have colours that are far apart. */
static const struct {
    unsigned colour;
    const char *owner;
} palette[] = {
    {0x0072B2, "hebb"},           {0xD55E00, "delta"},         {0x009E73, "modified_hebb"},
    {0xCC79A7, "modified_delta"}, {0x44AA99, "pseudoinverse"}, {0xE69F00, "storkey"},
    {0x56B4E9, "nlms"},           {0x117733, "rls"},           {0x882255, "oja"},
    {0x332288, "perceptron"},     {0x999933, "sanger"},        {0x777777, "unsupervised_hebb"},
    {0xAA4499, "instar"},         {0x663333, "outstar"},       {0xCC6677, "bcm"},
    {0x225555, "kohonen"},
};

enum {
    STYLES = COUNT_OF(palette)
};

/* STYLES if it owns none. */
static size_t owned_style(const char *name)
{
    size_t style = 0;
    while (style < STYLES && strcmp(palette[style].owner, name) != 0)
        style++;
    return style;
}

/* Any other rule borrows the colour that its name points to, or the next that the run leaves free.
 */
static size_t borrow_style(const char *name, bool taken[STYLES])
{
    size_t style = hash_bytes(0, name, strlen(name)) % STYLES;
    for (size_t tries = 0; tries < STYLES && taken[style]; tries++)
        style = (style + 1) % STYLES;
    taken[style] = true;
    return style;
}

size_t rule_style(const settings *all, size_t rule)
{
    size_t count;
    const plugin *rules = settings_rules(all, &count);
    bool taken[STYLES + 1] = {false};
    for (size_t k = 0; k < count; k++)
        taken[owned_style(rules[k].rule.name)] = true;
    size_t style = 0;
    for (size_t k = 0; k <= rule; k++) {
        style = owned_style(rules[k].rule.name);
        if (style == STYLES)
            style = borrow_style(rules[k].rule.name, taken);
    }
    return style;
}

unsigned rule_colour(const settings *all, size_t rule)
{
    return palette[rule_style(all, rule)].colour;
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
