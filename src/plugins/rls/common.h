/* What the two ways of running recursive least squares share. */
#ifndef PLUGINS_RLS_COMMON_H
#define PLUGINS_RLS_COMMON_H

#include <hebbsim/rule.h>

enum {
    FORGETTING,
    RIDGE,
};

enum {
    STRIP = 64, /* rows of a matrix in one task */
    WORTH_SHARING = 1 << 18,
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t strips(size_t rows)
{
    return (rows + STRIP - 1) / STRIP;
}

/* The last strip comes first, since it has the most of a lower triangle. */
static size_t strip_start(size_t rows, size_t index)
{
    return (strips(rows) - 1 - index) * STRIP;
}

/* Asks for other threads only if the products, in all, are worth the handing over. */
static void share_out(const hebb_host *host, size_t products, size_t count,
                      void (*task)(void *, size_t, void *), void *context)
{
    if (products >= WORTH_SHARING)
        host->for_each(count, 0, task, context);
    else
        for (size_t index = 0; index < count; index++)
            task(context, index, NULL);
}

/* Some columns of a matrix of `count` rows, as rows. */
static hebb_matrix columns_of(const double *matrix, size_t count, size_t stride, size_t first,
                              size_t end)
{
    return hebb_transposed(hebb_view(matrix + first, count, end - first, stride));
}

#endif
