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

/* Sums over the first `depth` samples, for a tile of c that is TILE_ROWS by `quads`. The last row
 * of a stands in for any that it lacks, and lanes past a row of b read on into the next. */
INLINED void sum_quads(double (*tile)[HEBB_LANES], hebb_matrix a, hebb_matrix b, size_t depth,
                       size_t quads)
{
    quad sums[TILE_ROWS][2] = {0};
    for (size_t k = 0; k < depth; k++, a.data += a.column_step, b.data += b.row_step)
#pragma GCC unroll 4
        for (size_t r = 0; r < TILE_ROWS; r++)
            for (size_t q = 0; q < quads; q++)
                sums[r][q] += a.data[smaller(r, a.rows - 1)] * ((const quad *)b.data)[q];
    memcpy(tile, sums, sizeof sums);
}

HEBB_VECTORISED static void sum_narrow_tile(double (*tile)[HEBB_LANES], hebb_matrix a,
                                            hebb_matrix b, size_t depth)
{
    if (b.columns <= 4)
        sum_quads(tile, a, b, depth, 1);
    else
        sum_quads(tile, a, b, depth, 2);
}

static void multiply_narrow_tile(product p)
{
    double tile[TILE_ROWS][HEBB_LANES];
    size_t depth = p.b.rows - pieces(HEBB_LANES - p.b.columns, p.b.row_step); /* stays inside b */
    sum_narrow_tile(tile, p.a, p.b, depth);
    for (size_t r = 0; r < p.a.rows; r++)
        for (size_t j = 0; j < p.b.columns; j++) {
            double *c = p.c + r * p.stride + j, sum = tile[r][j];
            for (size_t k = depth; k < p.b.rows; k++)
                sum += p.a.data[r + k * p.a.column_step] * p.b.data[k * p.b.row_step + j];
            *c = (p.keep == 0 ? 0 : p.keep * *c) + p.scale * sum;
        }
}

void multiply_narrow(product p)
{
    for (size_t r = 0; r < p.a.rows; r += TILE_ROWS)
        for (size_t j = 0; j < p.b.columns; j += HEBB_LANES)
            multiply_narrow_tile((product){p.c + r * p.stride + j, p.stride, p.keep, p.scale,
                                           some_rows(p.a, r, TILE_ROWS),
                                           some_columns(p.b, j, HEBB_LANES)});
}
