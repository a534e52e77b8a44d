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

/* The last strip comes first, since it has the most of a lower triangle. */
static size_t strip_start(size_t rows, size_t index)
{
    return (strips(rows) - 1 - index) * STRIP;
}

/* Some columns of a matrix of `count` rows, as rows. */
static hebb_matrix columns_of(const double *matrix, size_t count, size_t stride, size_t first,
                              size_t end)
{
    return hebb_transposed(hebb_view(matrix + first, count, end - first, stride));
}

#endif
