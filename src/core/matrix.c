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
    TINY_SIDE = 4
};

typedef struct {
    double *c;
    size_t stride;
    double keep, scale;
    hebb_matrix a, b;
} product;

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

/* At this size a call of BLAS is all overhead, and takes a lock that every thread shares. */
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

/* y <- keep y + scale m x, where x is one column. Unlike a product of matrices, it copies nothing.
 */
static void multiply_vector(double *y, size_t step, double keep, double scale, hebb_matrix m,
                            hebb_matrix x)
{
    hebb_matrix stored = lies_by_rows(m) ? m : hebb_transposed(m);
    cblas_dgemv(CblasRowMajor, blas_order(m), (int)stored.rows, (int)stored.columns, scale, m.data,
                blas_stride(m), x.data, (int)x.row_step, keep, y, (int)step);
}

void multiply_alone(double *c, size_t stride, double keep, double scale, hebb_matrix a,
                    hebb_matrix b)
{
    if (b.rows > 0 && b.rows <= TINY_SIDE && b.columns <= TINY_SIDE)
        multiply_by_tiny((product){c, stride, keep, scale, a, b});
    else if (b.rows > 1 && b.columns == 1)
        multiply_vector(c, stride, keep, scale, a, b);
    else if (b.rows > 1 && a.rows == 1)
        multiply_vector(c, 1, keep, scale, hebb_transposed(b), hebb_transposed(a));
    else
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

    /* A few rows at a time, so that the lines that are read stay in the nearest cache. */
    for (size_t top = first, end = first + band.rows; top < end; top += HEBB_LANES)
        for (size_t j = 0, stop = smaller(top + HEBB_LANES, end); j < stop; j++)
            for (size_t i = larger(top, j + 1); i < stop; i++)
                p->c[j * size + i] = p->c[i * size + j];
}

static void gram_of_tiny(double *c, double keep, hebb_matrix a)
{
    for (size_t i = 0; i < a.columns; i++)
        for (size_t j = 0; j <= i; j++) {
            const double *x = a.data + i * a.column_step, *y = a.data + j * a.column_step;
            double sums[4] = {keep == 0 ? 0 : keep * c[i * a.columns + j]};
            size_t r = 0;
            for (; r + 4 <= a.rows; r += 4)
                for (size_t k = 0; k < 4; k++)
                    sums[k] += x[(r + k) * a.row_step] * y[(r + k) * a.row_step];
            for (; r < a.rows; r++)
                sums[0] += x[r * a.row_step] * y[r * a.row_step];
            c[i * a.columns + j] = c[j * a.columns + i] = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        }
}

void multiply_gram(double *c, double keep, hebb_matrix a)
{
    if (a.columns <= TINY_SIDE)
        gram_of_tiny(c, keep, a);
    else
        team_for(pieces(a.columns, GRAM_TILE), 0, gram_band,
                 &(product){c, a.columns, keep, 1, hebb_transposed(a), a});
}

/* The sum of a b, or of (a - b)^2. The lanes are fixed, so every processor adds in one order. */
INLINED double sum_terms(const double *a, const double *b, size_t count, bool of_gaps)
{
#define TERM(x, y) (of_gaps ? ((x) - (y)) * ((x) - (y)) : (x) * (y))
    const quad *x = (const quad *)a, *y = (const quad *)b, *end = x + count / 4;
    quad first = {0}, second = {0}, third = {0}, fourth = {0};
    for (; end - x >= 4; x += 4, y += 4) {
        first += TERM(x[0], y[0]);
        second += TERM(x[1], y[1]);
        third += TERM(x[2], y[2]);
        fourth += TERM(x[3], y[3]);
    }
    for (; x < end; x++, y++)
        fourth += TERM(*x, *y);
    double rest = 0;
    for (size_t i = count / 4 * 4; i < count; i++)
        rest += TERM(a[i], b[i]);
    quad all = (first + second) + (third + fourth);
    return quad_total(all) + rest;
#undef TERM
}

HEBB_VECTORISED static double sum_products(const double *a, const double *b, size_t count)
{
    return sum_terms(a, b, count, false);
}

HEBB_VECTORISED static double sum_squared_gaps(const double *a, const double *b, size_t count)
{
    return sum_terms(a, b, count, true);
}

HEBB_VECTORISED static void sum_squares_by_row(double *sums, hebb_matrix rows)
{
    for (size_t r = 0; r < rows.rows; r++, rows.data += rows.row_step)
        sums[r] = rows.columns < HEBB_LANES ? dot(rows.data, rows.data, rows.columns)
                                            : sum_terms(rows.data, rows.data, rows.columns, false);
}

void row_norms2(double *norms2, hebb_matrix rows)
{
    sum_squares_by_row(norms2, rows);
}

double dot_long(const double *a, const double *b, size_t count)
{
    return sum_products(a, b, count);
}

double distance2(const double *a, const double *b, size_t count)
{
    return sum_squared_gaps(a, b, count);
}

HEBB_VECTORISED static void scale_each_row(double *c, size_t rows, size_t stride, size_t columns,
                                           const double *factors)
{
    for (size_t r = 0; r < rows; r++, c += stride) {
#pragma omp simd
        for (size_t i = 0; i < columns; i++)
            c[i] *= factors[i];
    }
}

void scale_columns(double *c, size_t rows, size_t stride, size_t columns, const double *factors)
{
    scale_each_row(c, rows, stride, columns, factors);
}

/* Four of the eight values in two quads. GCC has the first spelling only from version 12. */
#ifdef __clang__
#define PICK __builtin_shufflevector
#else
typedef int64_t quad_positions __attribute__((vector_size(32)));
#define PICK(a, b, ...) __builtin_shuffle(a, b, (quad_positions){__VA_ARGS__})
#endif

INLINED void transpose_square(double *to, size_t to_stride, const double *from, size_t from_stride)
{
    quad a = *(const quad *)from, b = *(const quad *)(from + from_stride);
    quad c = *(const quad *)(from + 2 * from_stride), d = *(const quad *)(from + 3 * from_stride);
    quad even_ab = PICK(a, b, 0, 4, 2, 6), odd_ab = PICK(a, b, 1, 5, 3, 7);
    quad even_cd = PICK(c, d, 0, 4, 2, 6), odd_cd = PICK(c, d, 1, 5, 3, 7);
    *(quad *)to = PICK(even_ab, even_cd, 0, 1, 4, 5);
    *(quad *)(to + to_stride) = PICK(odd_ab, odd_cd, 0, 1, 4, 5);
    *(quad *)(to + 2 * to_stride) = PICK(even_ab, even_cd, 2, 3, 6, 7);
    *(quad *)(to + 3 * to_stride) = PICK(odd_ab, odd_cd, 2, 3, 6, 7);
}

/* In squares of a cache line each way, so that both sides use whole lines. */
HEBB_VECTORISED static void copy_across(double *to, size_t stride, hebb_matrix from)
{
    size_t rows = from.rows / HEBB_LANES * HEBB_LANES, step = from.column_step;
    size_t columns = from.columns / HEBB_LANES * HEBB_LANES;
    for (size_t r = 0; r < rows; r += HEBB_LANES)
        for (size_t c = 0; c < columns; c += HEBB_LANES)
#pragma GCC unroll 4
            for (size_t k = 0; k < 4; k++) {
                size_t row = r + k / 2 * 4, column = c + k % 2 * 4;
                transpose_square(to + row * stride + column, stride,
                                 from.data + column * step + row, step);
            }
    for (size_t r = columns < from.columns ? 0 : rows; r < from.rows; r++)
        for (size_t c = r < rows ? columns : 0; c < from.columns; c++)
            to[r * stride + c] = from.data[r + c * step];
}

void matrix_copy(double *to, size_t stride, hebb_matrix from)
{
    if (from.column_step != 1)
        copy_across(to, stride, from);
    else
        for (size_t r = 0; r < from.rows; r++)
            memcpy(to + r * stride, from.data + r * from.row_step, from.columns * sizeof *to);
}
