/* Scales and copies matrices. */
#include "core/matrix.h"

#include <string.h>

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

/* Four of the eight values in two quads. */
#define PICK __builtin_shufflevector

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
