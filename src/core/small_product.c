/* Two kinds of small product, each with its sums or its factors held in registers. */
#include "core/small_product.h"

#include "core/matrix.h"
#include <string.h>

enum {
    TILE_ROWS = 4
};

/* One column of c, for a depth that is known when compiling. */
INLINED void multiply_column(product p, size_t column, size_t depth)
{
    double factors[TINY_SIDE];
    for (size_t k = 0; k < depth; k++)
        factors[k] = p.scale * p.b.data[k * p.b.row_step + column * p.b.column_step];
    for (size_t r = 0; r < p.a.rows; r++) {
        double *c = p.c + r * p.stride + column, sum = p.keep == 0 ? 0 : p.keep * *c;
        for (size_t k = 0; k < depth; k++)
            sum += p.a.data[r * p.a.row_step + k * p.a.column_step] * factors[k];
        *c = sum;
    }
}

void multiply_by_tiny(product p)
{
    for (size_t column = 0; column < p.b.columns; column++)
        if (p.b.rows == 1)
            multiply_column(p, column, 1);
        else if (p.b.rows == 2)
            multiply_column(p, column, 2);
        else if (p.b.rows == 3)
            multiply_column(p, column, 3);
        else
            multiply_column(p, column, 4);
}

/* Sums over the first `depth` samples, for TILE_ROWS rows of c. The last row of a stands in for any
 * that it lacks, and lanes past a row of b read on into the next. */
HEBB_VECTORISED static void sum_narrow_tile(quad *tile, hebb_matrix a, hebb_matrix b, size_t depth)
{
    quad sums[TILE_ROWS] = {0};
    for (size_t k = 0; k < depth; k++, a.data += a.column_step, b.data += b.row_step)
#pragma GCC unroll 4
        for (size_t r = 0; r < TILE_ROWS; r++)
            sums[r] += a.data[smaller(r, a.rows - 1)] * *(const quad *)b.data;
    memcpy(tile, sums, sizeof sums);
}

void multiply_narrow(product p)
{
    quad tile[TILE_ROWS];
    size_t depth = p.b.rows - pieces(4 - p.b.columns, p.b.columns); /* whose quads lie inside b */
    for (size_t r = 0; r < p.a.rows; r++) {
        if (r % TILE_ROWS == 0)
            sum_narrow_tile(tile, some_rows(p.a, r, TILE_ROWS), p.b, depth);
        for (size_t j = 0; j < p.b.columns; j++) {
            double *c = p.c + r * p.stride + j, sum = tile[r % TILE_ROWS][j];
            for (size_t k = depth; k < p.b.rows; k++)
                sum += p.a.data[r + k * p.a.column_step] * p.b.data[k * p.b.row_step + j];
            *c = (p.keep == 0 ? 0 : p.keep * *c) + p.scale * sum;
        }
    }
}
