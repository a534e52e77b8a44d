/* Three kinds of small product, each with its sums or its factors held in registers. */
#include "core/small_product.h"

#include "core/matrix.h"
#include "core/thin_avx2.h"
#include <string.h>

constexpr size_t TINY_SIDE = 4;
constexpr size_t NARROW_ROWS = 32;
constexpr size_t TILE_ROWS = 4;
constexpr size_t SHALLOW = 32;
constexpr size_t CLOSE_ROWS = 128; /* doubles apart */
constexpr size_t MOST_TURNED = 1 << 14;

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

static void multiply_by_tiny(product p)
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

/* A small c that sums over many narrow samples, which are the rows of b and have no gaps. */
static bool is_narrow(hebb_matrix a, hebb_matrix b)
{
    return a.rows <= NARROW_ROWS && b.columns > 0 && b.columns < TINY_SIDE && b.rows > TINY_SIDE &&
           a.row_step == 1 && b.column_step == 1 && b.row_step == b.columns;
}

/* Sums over the first `depth` samples, for TILE_ROWS rows of c. The last row of a stands in for any
 * that it lacks, and lanes past a row of b read on into the next. */
HEBB_VECTORISED static void sum_narrow_tile(quad *tile, hebb_matrix a, hebb_matrix b, size_t depth)
{
    quad sums[TILE_ROWS] = {};
    for (size_t k = 0; k < depth; k++, a.data += a.column_step, b.data += b.row_step)
#pragma GCC unroll 4
        for (size_t r = 0; r < TILE_ROWS; r++)
            sums[r] += a.data[smaller(r, a.rows - 1)] * *(const quad *)b.data;
    memcpy(tile, sums, sizeof sums);
}

static void multiply_narrow(product p)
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

/* With AVX2, OpenBLAS copies both sides. That pays only if the product is deep, and its rows lie
 * far apart. A b that lies by columns must be small enough to turn round first. */
static bool suits_avx2(product p)
{
    bool by_rows = p.b.column_step == 1;
    bool turns = p.b.rows * p.b.columns <= MOST_TURNED && p.a.rows >= SHALLOW / 2;
    bool close =
        (by_rows ? p.b.row_step : p.b.columns) < CLOSE_ROWS && p.a.column_step < 2 * CLOSE_ROWS;
    return p.scale == 1 && (p.keep == 0 || p.keep == 1) && p.b.rows > 0 && p.b.columns >= 4 &&
           (by_rows || turns) && (close || p.b.rows <= SHALLOW) && blas_in_use() == BLAS_AVX2;
}

static void multiply_in_place(product p)
{
    alignas(CACHE_LINE) double turned[MOST_TURNED];
    if (p.b.column_step != 1) {
        matrix_copy(turned, p.b.columns, p.b);
        p.b = hebb_view(turned, p.b.rows, p.b.columns, p.b.columns);
    }
    multiply_ragged_by_avx2(&(thin_job){p.c, p.stride, p.keep == 1, nullptr, p.a, p.b});
}

bool multiply_if_small(product p)
{
    if (p.b.rows > 0 && p.b.rows <= TINY_SIDE && p.b.columns <= TINY_SIDE)
        multiply_by_tiny(p);
    else if (is_narrow(p.a, p.b))
        multiply_narrow(p);
    else if (suits_avx2(p))
        multiply_in_place(p);
    else
        return false;
    return true;
}
