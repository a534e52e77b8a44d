/* Dense products through BLAS, cut into tiles by their sizes alone. */
#include "core/matrix.h"

#include "core/memory.h"
#include "core/sliced_product.h"
#include "core/small_product.h"
#include "core/team.h"

constexpr size_t TILE_ROWS = 256;
constexpr size_t TILE_COLUMNS = 256;
constexpr size_t GRAM_TILE = 128;
constexpr size_t SMALL_GRAM = 32; /* columns, up to which the whole is quicker than a triangle */

void multiply_alone(double *c, size_t stride, double keep, double scale, hebb_matrix a,
                    hebb_matrix b)
{
    product whole = {c, stride, keep, scale, a, b};
    if (multiply_if_small(whole))
        return;
    if (b.rows > 1 && b.columns > 0 && b.columns < 4)
        for (size_t j = 0; j < b.columns; j++)
            blas_vector_product((product){c + j, stride, keep, scale, a, some_columns(b, j, 1)});
    else if (b.rows > 1 && a.rows == 1)
        blas_vector_product((product){c, 1, keep, scale, hebb_transposed(b), hebb_transposed(a)});
    else if (b.rows > 0 && blas_in_use() == BLAS_AVX512)
        multiply_in_slices(whole);
    else
        blas_product(whole);
}

static void multiply_tile(void *context, size_t index, void *)
{
    const product *p = context;
    size_t across = pieces(p->b.columns, TILE_COLUMNS);
    size_t row = index / across * TILE_ROWS, column = index % across * TILE_COLUMNS;
    multiply_alone(p->c + row * p->stride + column, p->stride, p->keep, p->scale,
                   some_rows(p->a, row, TILE_ROWS), some_columns(p->b, column, TILE_COLUMNS));
}

void multiply(double *c, size_t stride, double keep, double scale, hebb_matrix a, hebb_matrix b)
{
    size_t tiles = pieces(a.rows, TILE_ROWS) * pieces(b.columns, TILE_COLUMNS);
    if (tiles == 1)
        multiply_alone(c, stride, keep, scale, a, b);
    else
        team_for(tiles, 0, multiply_tile, &(product){c, stride, keep, scale, a, b});
}

/* On AVX-512, strips that are multiplied in place beat BLAS's own routine. */
void multiply_lower(double *c, size_t stride, double keep, hebb_matrix a)
{
    hebb_matrix turned = hebb_transposed(a);
    if (a.columns > SMALL_GRAM && blas_in_use() != BLAS_AVX512) {
        blas_lower_product((product){c, stride, keep, 1, turned, a});
        return;
    }
    for (size_t r = 0; r < a.columns; r += SMALL_GRAM)
        multiply_alone(c + r * stride, stride, keep, 1, some_rows(turned, r, SMALL_GRAM),
                       some_columns(a, 0, r + SMALL_GRAM));
}

/* One band of the lower triangle and its mirror image. The longest bands go first. */
static void gram_band(void *context, size_t index, void *)
{
    const product *p = context;
    size_t size = p->stride, first = (pieces(size, GRAM_TILE) - 1 - index) * GRAM_TILE;
    hebb_matrix band = some_rows(p->a, first, GRAM_TILE);
    double *rows = p->c + first * size;
    if (first > 0)
        multiply_alone(rows, size, p->keep, 1, band, some_columns(p->b, 0, first));
    multiply_lower(rows + first, size, p->keep, hebb_transposed(band));

    /* A few rows at a time, so that the lines that are read stay in the nearest cache. */
    for (size_t top = first, end = first + band.rows; top < end; top += HEBB_LANES)
        for (size_t j = 0, stop = smaller(top + HEBB_LANES, end); j < stop; j++)
            for (size_t i = larger(top, j + 1); i < stop; i++)
                p->c[j * size + i] = p->c[i * size + j];
}

void multiply_gram(double *c, double keep, hebb_matrix a)
{
    if (a.columns <= SMALL_GRAM)
        multiply_alone(c, a.columns, keep, 1, hebb_transposed(a), a);
    else
        team_for(pieces(a.columns, GRAM_TILE), 0, gram_band,
                 &(product){c, a.columns, keep, 1, hebb_transposed(a), a});
}
