/* What the two ways of running recursive least squares share. */
#ifndef PLUGINS_RLS_COMMON_H
#define PLUGINS_RLS_COMMON_H

#include "../strips.h"

enum {
    FORGETTING,
    RIDGE,
};

/* With a smaller ridge, rounding swamps the recursion's first updates of P. */
static double ridge_for_recursion(const hebb_source *source)
{
    return 1e-12 * source->mean_norm2;
}

#endif
