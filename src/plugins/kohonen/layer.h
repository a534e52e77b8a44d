/* The rows, and the plain search for the one that is nearest to a sample. */
#ifndef PLUGINS_KOHONEN_LAYER_H
#define PLUGINS_KOHONEN_LAYER_H

#include "../strips.h"

typedef struct {
    size_t n, m, stride;
    double *weights;
    double *halves;  /* w'w / 2 of each row */
    double greatest; /* of those so far */
} layer;

INLINED double distance2(const double *w, const double *x, size_t n)
{
    double sum = 0;
    if (n < HEBB_LANES) { /* too short to repay the summing of a vector's lanes */
        for (size_t j = 0; j < n; j++)
            sum += (x[j] - w[j]) * (x[j] - w[j]);
        return sum;
    }
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < n; j++)
        sum += (x[j] - w[j]) * (x[j] - w[j]);
    return sum;
}

/* The nearest row, of those whose score is not above `bar`. With no `products`, of them all. */
INLINED size_t measure_nearest(const layer *rows, const double *x, const double *products,
                               double bar)
{
    size_t winner = 0;
    double best = INFINITY;
    for (size_t i = 0; i < rows->m; i++) {
        if (products && rows->halves[i] - products[i] > bar)
            continue;
        double distance = distance2(rows->weights + i * rows->stride, x, rows->n);
        winner = distance < best ? i : winner;
        best = distance < best ? distance : best;
    }
    return winner;
}

#endif
