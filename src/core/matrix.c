/* Dense products through BLAS, cut into tiles by their sizes alone. */
#include "core/matrix.h"

#include "core/memory.h"
#include "core/team.h"
#include <gsl/gsl_cblas.h>
#include <string.h>

enum {
    TILE_ROWS = 128,
    TILE_COLUMNS = 256,
    GRAM_TILE = 128,
    SUM_LANES = 16
};

typedef struct {
    double *c;
    size_t stride;
    double keep, scale;
    hebb_matrix a, b;
} product;

static hebb_matrix some_rows(hebb_matrix m, size_t first, size_t most)
{
    m.data += first * m.row_step;
    m.rows = smaller(most, m.rows - first);
    return m;
}

static hebb_matrix some_columns(hebb_matrix m, size_t first, size_t most)
{
    return hebb_transposed(some_rows(hebb_transposed(m), first, most));
}

/* Both steps may be 1 in a single row or column, and BLAS checks the stride even then. */
static bool lies_by_rows(hebb_matrix m)
{
    return m.column_step == 1 && m.row_step >= m.columns;
}

static enum CBLAS_TRANSPOSE blas_order(hebb_matrix m)
{
    return lies_by_rows(m) ? CblasNoTrans : CblasTrans;
}

static int blas_stride(hebb_matrix m)
{
    return (int)larger(1, lies_by_rows(m) ? m.row_step : larger(m.column_step, m.rows));
}

void multiply_alone(double *c, size_t stride, double keep, double scale, hebb_matrix a,
                    hebb_matrix b)
{
    cblas_dgemm(CblasRowMajor, blas_order(a), blas_order(b), (int)a.rows, (int)b.columns,
                (int)a.columns, scale, a.data, blas_stride(a), b.data, blas_stride(b), keep, c,
                (int)stride);
}

static void multiply_tile(void *context, size_t index, void *scratch)
{
    (void)scratch;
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

/* One band of the lower triangle and its mirror image. The longest bands go first. */
static void gram_band(void *context, size_t index, void *scratch)
{
    (void)scratch;
    const product *p = context;
    size_t size = p->stride, first = (pieces(size, GRAM_TILE) - 1 - index) * GRAM_TILE;
    hebb_matrix band = some_rows(p->a, first, GRAM_TILE);
    double *rows = p->c + first * size;
    if (first > 0)
        multiply_alone(rows, size, p->keep, 1, band, some_columns(p->b, 0, first));
    cblas_dsyrk(CblasRowMajor, CblasLower, blas_order(band), (int)band.rows, (int)band.columns, 1,
                band.data, blas_stride(band), p->keep, rows + first, (int)size);

    for (size_t j = 0; j < first + band.rows; j++)
        for (size_t i = larger(first, j + 1); i < first + band.rows; i++)
            p->c[j * size + i] = p->c[i * size + j];
}

void multiply_gram(double *c, double keep, hebb_matrix a)
{
    team_for(pieces(a.columns, GRAM_TILE), 0, gram_band,
             &(product){c, a.columns, keep, 1, hebb_transposed(a), a});
}

/* Sums run in a fixed number of lanes, so that every vector width adds in the same order. */
static inline double add_lanes(double *lanes)
{
    for (size_t k = 0; k < SUM_LANES / 2; k++)
        lanes[k] += lanes[k + SUM_LANES / 2];
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
           ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

HEBB_VECTORISED static double sum_products(const double *a, const double *b, size_t count)
{
    double lanes[SUM_LANES] = {0}, rest = 0;
    size_t i = 0;
    for (; i + SUM_LANES <= count; i += SUM_LANES)
        for (size_t k = 0; k < SUM_LANES; k++)
            lanes[k] += a[i + k] * b[i + k];
    for (; i < count; i++)
        rest += a[i] * b[i];
    return count < SUM_LANES ? rest : add_lanes(lanes) + rest;
}

HEBB_VECTORISED static double sum_squared_gaps(const double *a, const double *b, size_t count)
{
    double lanes[SUM_LANES] = {0}, rest = 0;
    size_t i = 0;
    for (; i + SUM_LANES <= count; i += SUM_LANES)
        for (size_t k = 0; k < SUM_LANES; k++)
            lanes[k] += (a[i + k] - b[i + k]) * (a[i + k] - b[i + k]);
    for (; i < count; i++)
        rest += (a[i] - b[i]) * (a[i] - b[i]);
    return add_lanes(lanes) + rest;
}

double dot_long(const double *a, const double *b, size_t count)
{
    return sum_products(a, b, count);
}

double distance2(const double *a, const double *b, size_t count)
{
    return sum_squared_gaps(a, b, count);
}

void matrix_copy(double *to, size_t stride, hebb_matrix from)
{
    if (from.column_step == 1) {
        for (size_t r = 0; r < from.rows; r++)
            memcpy(to + r * stride, from.data + r * from.row_step, from.columns * sizeof *to);
        return;
    }
    /* A cache line's worth of columns at a time, so that both sides use whole lines. */
    for (size_t first = 0; first < from.columns; first += HEBB_LANES)
        for (size_t r = 0; r < from.rows; r++)
            for (size_t c = first; c < smaller(first + HEBB_LANES, from.columns); c++)
                to[r * stride + c] = from.data[r * from.row_step + c * from.column_step];
}
