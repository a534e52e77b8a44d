/* The nearest row has the least w'w / 2 - w'x. One product gives every w'x for a block of samples,
 * and when a row moves, the samples' products with each other bring its entries up to date. Rows
 * that rounding leaves too close to call are measured directly, so the winner is the true one. */
#ifndef PLUGINS_KOHONEN_PRODUCTS_H
#define PLUGINS_KOHONEN_PRODUCTS_H

#include "layer.h"
#include <float.h>
#include <string.h>

INLINED double lower(double a, double b)
{
    return a < b ? a : b;
}

/* In lanes of its own, since Clang will not vectorise a reduction to the least. */
INLINED double least_score(const double *halves, const double *products, size_t m)
{
    double lowest[HEBB_LANES], best = INFINITY;
    size_t i = 0;
    for (size_t k = 0; k < HEBB_LANES; k++)
        lowest[k] = INFINITY;
    for (; i + HEBB_LANES <= m; i += HEBB_LANES)
#pragma omp simd
        for (size_t k = 0; k < HEBB_LANES; k++)
            lowest[k] = lower(halves[i + k] - products[i + k], lowest[k]);
    for (; i < m; i++)
        best = lower(halves[i] - products[i], best);
    for (size_t k = 0; k < HEBB_LANES / 2; k++)
        best = lower(lower(lowest[k], lowest[k + HEBB_LANES / 2]), best);
    return best;
}

INLINED size_t find_nearest(const layer *rows, const double *x, const double *products,
                            double doubt)
{
    const double *halves = rows->halves;
    /* The high half counts the close rows, and if there is just one, the low half names it. */
    const uint64_t one = (uint64_t)1 << 40;
    uint64_t close = 0;
    double bar = least_score(halves, products, rows->m) + doubt;
#pragma omp simd reduction(+ : close)
    for (size_t i = 0; i < rows->m; i++)
        close += halves[i] - products[i] > bar ? 0 : one + i;
    return close / one == 1 ? close % one : measure_nearest(rows, x, products, bar);
}

/* Moves a row towards x, and notes its new length. */
INLINED void move_row(layer *rows, size_t i, const double *x, double rate)
{
    double *w = rows->weights + i * rows->stride, sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < rows->n; j++) {
        w[j] += rate * (x[j] - w[j]);
        sum += w[j] * w[j];
    }
    rows->halves[i] = sum / 2;
    rows->greatest = sum / 2 > rows->greatest ? sum / 2 : rows->greatest;
}

typedef struct {
    const hebb_host *host;
    const layer *rows;
    hebb_matrix x;
    double *products, *gram;
} block_products;

/* The last task is the samples' products with each other. */
static void multiply_strip(void *context, size_t index, void *)
{
    const block_products *job = context;
    const layer *rows = job->rows;
    size_t first = index * STRIP;
    if (first >= rows->m) {
        job->host->multiply(job->gram, job->x.rows, 1, 1, job->x, hebb_transposed(job->x));
        return;
    }
    hebb_matrix strip = hebb_view(rows->weights + first * rows->stride,
                                  smaller(STRIP, rows->m - first), rows->n, rows->stride);
    job->host->multiply(job->products + first, rows->m, 1, 1, job->x, hebb_transposed(strip));
}

INLINED void present_block(const hebb_batch *batch, layer *rows, size_t first, size_t count)
{
    size_t n = rows->n, m = rows->m;
    double *products = rows->halves + m, *gram = products + count * m, reach = 0;
    hebb_matrix x = hebb_view(batch->inputs + first * n, count, n, n);
    memset(products, 0, sizeof(double) * count * (m + count)); /* faster than BLAS does it */
    share_out(batch->host, count * n * m, strips(m) + 1, multiply_strip,
              &(block_products){batch->host, rows, x, products, gram});
    for (size_t t = 0; t < count; t++) {
        const double *input = x.data + t * n, *with_later = gram + t * count;
        reach = with_later[t] > reach ? with_later[t] : reach;
        double doubt = 8 * (double)(n + count) * DBL_EPSILON * (reach + rows->greatest);
        double rate = batch->rates[first + t];
        size_t winner = find_nearest(rows, input, products + t * m, doubt);
        move_row(rows, winner, input, rate);
        for (size_t later = t + 1; later < count; later++) {
            double *product = products + later * m + winner;
            *product += rate * (with_later[later] - *product);
        }
    }
}

/* The samples' products with each other should cost little beside those with the rows. */
static size_t block_size(size_t m)
{
    return m < 64 ? 16 : m < 192 ? 32 : m < 768 ? 64 : 128;
}

INLINED void present_in_blocks(const hebb_batch *batch, layer rows)
{
    size_t block = block_size(rows.m);
    for (size_t i = 0; i < rows.m; i++)
        move_row(&rows, i, batch->inputs, 0);
    for (size_t t = 0; t < batch->count; t += block)
        present_block(batch, &rows, t, smaller(block, batch->count - t));
}

#endif
