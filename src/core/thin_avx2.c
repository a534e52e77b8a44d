/* A product in tiles whose sums stay in registers, with both matrices read where they lie. */
#include "core/thin_avx2.h"

#ifdef __x86_64__
#include "core/matrix.h"
#include "core/thin_product.h"
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,fma")))

/* A tile has two vectors a row. An update stores its tile after few steps, and a longer burst of
 * stores would stall the next tile. */
constexpr size_t PRODUCT_ROWS = 6;
constexpr size_t MOST_SUMS = 2 * PRODUCT_ROWS;
constexpr size_t UPDATE_ROWS = 4;
constexpr size_t SLICE = 64;

/* `rows` by `width` vectors, which start `apart` columns from each other. Less than 4 apart they
 * overlap, and then find the same sums. */
typedef struct {
    size_t row, rows, column, width, apart;
} tile;

AVX2 INLINED void multiply_tile(thin_job p, tile at)
{
    double *c = p.c + at.row * p.stride + at.column;
    const double *a = p.a.data + at.row * p.a.row_step, *b = p.b.data + at.column;
    __m256d sums[MOST_SUMS];
#pragma GCC unroll 12
    for (size_t s = 0; s < at.rows * at.width; s++) {
        size_t row = s / at.width, column = s % at.width * at.apart;
        sums[s] = p.adds ? _mm256_loadu_pd(c + row * p.stride + column) : _mm256_setzero_pd();
        if (p.keep)
            sums[s] = _mm256_mul_pd(sums[s], _mm256_loadu_pd(p.keep + at.column + column));
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < p.a.columns; k++, a += p.a.column_step, b += p.b.row_step)
#pragma GCC unroll 12
        for (size_t s = 0; s < at.rows * at.width; s++)
            sums[s] = _mm256_fmadd_pd(_mm256_set1_pd(a[s / at.width * p.a.row_step]),
                                      _mm256_loadu_pd(b + s % at.width * at.apart), sums[s]);
#pragma GCC unroll 12
    for (size_t s = 0; s < at.rows * at.width; s++)
        _mm256_storeu_pd(c + s / at.width * p.stride + s % at.width * at.apart, sums[s]);
}

/* The next block's samples follow this one's, and may lie in another core's cache. */
INLINED void prefetch_next_block(hebb_matrix a, size_t row, size_t rows)
{
    const double *next = a.data + a.columns * (a.column_step + row);
    for (size_t k = 0; k < rows * a.columns; k += HEBB_LANES)
        __builtin_prefetch(next + k, 0, 2);
}

/* Takes `rows` at a time from `first` on, and returns the first row that is left over. */
AVX2 INLINED size_t multiply_rows(thin_job p, size_t first, size_t rows)
{
    for (; first + rows <= p.a.rows; first += rows) {
        if (p.adds)
            prefetch_next_block(p.a, first, rows);
#pragma GCC unroll 4
        for (size_t column = 0; column < p.b.columns; column += HEBB_LANES)
            multiply_tile(p, (tile){first, rows, column, 2, 4});
    }
    return first;
}

/* A lone row needs a wider tile, or each sum would wait for itself. */
AVX2 INLINED void multiply_last_rows(thin_job p, size_t first)
{
    for (; p.b.columns == THIN_PANEL && first < p.a.rows; first++)
        multiply_tile(p, (tile){first, 1, 0, THIN_PANEL / 4, 4});
    multiply_rows(p, first, 1);
}

AVX2 INLINED void update_rows(thin_job p)
{
    multiply_rows(p, multiply_rows(p, 0, UPDATE_ROWS), 1);
}

/* Each case spells out what it knows, so that the compiler makes a loop for it. */
AVX2 void multiply_by_avx2(const thin_job *p)
{
    if (!p->adds) {
        thin_job plain = {p->c, p->stride, false, nullptr, p->a, p->b};
        multiply_last_rows(plain, multiply_rows(plain, multiply_rows(plain, 0, PRODUCT_ROWS), 4));
    } else if (p->a.columns == AVX2_SIDE && p->a.row_step == 1 && p->stride == THIN_PANEL &&
               p->b.row_step == THIN_PANEL && p->b.columns == THIN_PANEL) {
        hebb_matrix a = {p->a.data, p->a.rows, AVX2_SIDE, 1, p->a.column_step};
        hebb_matrix b = hebb_view(p->b.data, AVX2_SIDE, THIN_PANEL, THIN_PANEL);
        if (p->keep)
            update_rows((thin_job){p->c, THIN_PANEL, true, p->keep, a, b});
        else
            update_rows((thin_job){p->c, THIN_PANEL, true, nullptr, a, b});
    } else {
        update_rows(*p);
    }
}

/* For any number of columns from 4 up. Only the last two vectors overlap. */
AVX2 INLINED size_t multiply_ragged_rows(thin_job p, size_t first, size_t rows)
{
    size_t columns = p.b.columns, odd = pieces(columns, 4) % 2;
    for (; first + rows <= p.a.rows; first += rows) {
        if (odd)
            multiply_tile(p, (tile){first, rows, 0, 1, 4});
        for (size_t column = 4 * odd; column < columns; column += HEBB_LANES)
            multiply_tile(p, (tile){first, rows, column, 2, smaller(4, columns - 4 - column)});
    }
    return first;
}

/* In slices of depth, so that the rows of b in use stay in the nearest caches. */
AVX2 void multiply_ragged_by_avx2(const thin_job *p)
{
    for (size_t k = 0; k < p->a.columns; k += SLICE) {
        thin_job slice = {p->c,
                          p->stride,
                          p->adds || k > 0,
                          nullptr,
                          some_columns(p->a, k, SLICE),
                          some_rows(p->b, k, SLICE)};
        size_t first = multiply_ragged_rows(slice, 0, PRODUCT_ROWS);
        first = multiply_ragged_rows(slice, multiply_ragged_rows(slice, first, 4), 2);
        multiply_ragged_rows(slice, first, 1);
    }
}
#endif
