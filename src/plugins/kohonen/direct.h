/* With few inputs or few rows, distances are measured directly, for four samples at once. */
#ifndef PLUGINS_KOHONEN_DIRECT_H
#define PLUGINS_KOHONEN_DIRECT_H

#include "layer.h"

constexpr size_t FEW_INPUTS = 16;
constexpr size_t FEW_ROWS = 4;      /* and then the samples go one at a time */
constexpr size_t FEW_WEIGHTS = 512; /* and then twice as many inputs will do */

static inline bool suits_direct(size_t n, size_t m)
{
    return m <= FEW_ROWS || n <= (n * m <= FEW_WEIGHTS ? 2 * FEW_INPUTS : FEW_INPUTS);
}

INLINED void move_plainly(double *w, const double *x, size_t n, double rate)
{
    for (size_t j = 0; j < n; j++)
        w[j] += rate * (x[j] - w[j]);
}

/* For each of the four samples, a row and its squared distance. */
typedef struct {
    quad distance;
    quad_mask row;
} contenders;

/* For `count` rows from `first` on. */
INLINED void measure_four(const layer *rows, size_t first, size_t count, const quad *inputs,
                          contenders *to)
{
    const double *w = rows->weights + first * rows->stride;
    for (size_t k = 0; k < count; k++)
        to[k] = (contenders){.row = (quad_mask){} + (int64_t)first + (int64_t)k};
    for (size_t j = 0; j < rows->n; j++)
        for (size_t k = 0; k < count; k++) {
            quad gap = inputs[j] - w[k * rows->stride + j];
            to[k].distance += gap * gap;
        }
}

INLINED void keep_nearer(contenders *held, const contenders *later)
{
    quad_mask wins = later->distance < held->distance;
    held->distance =
        (quad)((wins & (quad_mask)later->distance) | (~wins & (quad_mask)held->distance));
    held->row = (wins & later->row) | (~wins & held->row);
}

/* Rows meet in fours first, so that few comparisons wait for the one before. */
INLINED void guess_winners(const layer *rows, const quad *inputs, contenders *best)
{
    measure_four(rows, 0, 1, inputs, best);
    for (size_t i = 1; i < rows->m; i += 4) {
        contenders next[4];
        measure_four(rows, smaller(i, rows->m - 4), 4, inputs, next);
        keep_nearer(&next[0], &next[1]);
        keep_nearer(&next[2], &next[3]);
        keep_nearer(&next[0], &next[2]);
        keep_nearer(best, &next[0]);
    }
}

/* All the winners are guessed before any row moves. A guess stands unless its row moves, or
 * another comes as near. */
INLINED void present_four(const layer *rows, const double *x, const double *rates)
{
    size_t n = rows->n;
    alignas(64) double by_input[2 * FEW_INPUTS * 4];
    for (size_t j = 0; j < n; j++)
        for (size_t t = 0; t < 4; t++)
            by_input[j * 4 + t] = x[t * n + j];
    const quad *inputs = (const quad *)by_input;
    contenders best = {}, moved = {};
    quad_mask stands = {-1, -1, -1, -1};
    guess_winners(rows, inputs, &best);
#pragma GCC unroll 4
    for (size_t t = 0; t < 4; t++, x += n) {
        size_t winner = stands[t] ? (size_t)best.row[t] : measure_nearest(rows, x, nullptr, 0);
        move_plainly(rows->weights + winner * rows->stride, x, n, rates[t]);
        measure_four(rows, winner, 1, inputs, &moved);
        stands &= (moved.distance > best.distance) & (moved.row != best.row);
    }
}

INLINED void present_directly(const hebb_batch *batch, layer rows)
{
    size_t t = 0, n = rows.n;
    for (; rows.m > FEW_ROWS && t + 4 <= batch->count; t += 4)
        present_four(&rows, batch->inputs + t * n, batch->rates + t);
    for (; t < batch->count; t++) {
        const double *x = batch->inputs + t * n;
        move_plainly(rows.weights + measure_nearest(&rows, x, nullptr, 0) * rows.stride, x, n,
                     batch->rates[t]);
    }
}

#endif
