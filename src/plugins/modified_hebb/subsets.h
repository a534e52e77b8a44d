/* Sums of gains over the samples in which an input is on, with no multiplying. A table holds the
 * sum over every subset of four samples, and the input's four bits pick the entry. That is a
 * quarter of the work of a matrix product. */
#ifndef MODIFIED_HEBB_SUBSETS_H
#define MODIFIED_HEBB_SUBSETS_H

#include "../lanes.h"

enum {
    WIDTH = 2 * HEBB_LANES, /* units in a panel */
    GROUP = 4,              /* samples in a table */
    SUBSETS = 1 << GROUP,
    TABLES = 8, /* in use at once: together they fit the nearest cache */
    SPAN = TABLES * GROUP,
};

typedef struct {
    _Alignas(64) double of[WIDTH];
} per_unit;

typedef struct {
    per_unit sums[TABLES][SUBSETS];
} subset_tables;

/* Takes the gains of SPAN samples. Entry k of a table sums those whose bits are set in k. */
IN_KERNEL void fill_tables(subset_tables *restrict tables, const per_unit *restrict gains)
{
    for (size_t t = 0; t < TABLES; t++, gains += GROUP) {
#pragma omp simd
        for (size_t i = 0; i < WIDTH; i++) {
            double a = gains[0].of[i], b = gains[1].of[i], c = gains[2].of[i], d = gains[3].of[i];
#pragma GCC unroll 16
            for (size_t k = 0; k < SUBSETS; k++)
                tables->sums[t][k].of[i] =
                    ((k & 1 ? a : 0) + (k & 2 ? b : 0)) + ((k & 4 ? c : 0) + (k & 8 ? d : 0));
        }
    }
}

/* Adds to each of the first `width` sums its gains in the samples that the low SPAN bits mark. */
IN_KERNEL void add_subset(double *restrict sums, size_t width, const subset_tables *restrict tables,
                          uint64_t bits)
{
    /* Offsets in bytes take half the instructions that indices would. */
    uint64_t offsets = bits * sizeof(per_unit), mask = (SUBSETS - 1) * sizeof(per_unit);
    const double *entry[TABLES];
#pragma GCC unroll 8
    for (size_t t = 0; t < TABLES; t++)
        entry[t] = (const void *)((const char *)tables->sums[t] + (offsets >> (t * GROUP) & mask));
#pragma omp simd
    for (size_t i = 0; i < width; i++)
        sums[i] += ((entry[0][i] + entry[1][i]) + (entry[2][i] + entry[3][i])) +
                   ((entry[4][i] + entry[5][i]) + (entry[6][i] + entry[7][i]));
}

#endif
