/* The products of a block's samples with each other. Without AVX-512, BLAS would spend longer
 * copying them than the loop here takes. */
#include "core/thin_product.h"

#include "core/blas.h"
#include "core/matrix.h"

constexpr size_t STRIP = MOST_THIN_SIDE / 2;
constexpr size_t SQUARE = 3; /* its sums and their factors fill the registers */

/* The products of SQUARE rows of a with as many of b. The last row stands in for any it lacks. */
INLINED void multiply_square(double *c, size_t stride, hebb_matrix a, hebb_matrix b)
{
    quad sums[SQUARE][SQUARE] = {};
    const double *x[SQUARE], *y[SQUARE];
    for (size_t r = 0; r < SQUARE; r++) {
        x[r] = a.data + smaller(r, a.rows - 1) * a.row_step;
        y[r] = b.data + smaller(r, b.rows - 1) * b.row_step;
    }
    for (size_t j = 0; j + 4 <= a.columns; j += 4)
        for (size_t r = 0; r < SQUARE; r++)
            for (size_t k = 0; k < SQUARE; k++)
                sums[r][k] += *(const quad *)(x[r] + j) * *(const quad *)(y[k] + j);
    for (size_t r = 0; r < a.rows; r++)
        for (size_t k = 0; k < b.rows; k++) {
            double sum = quad_total(sums[r][k]);
            for (size_t j = a.columns / 4 * 4; j < a.columns; j++)
                sum += x[r][j] * y[k][j];
            c[r * stride + k] = sum;
        }
}

HEBB_VECTORISED static void multiply_triangle(double *c, size_t stride, hebb_matrix a,
                                              hebb_matrix b)
{
    for (size_t r = 0; r < a.rows; r += SQUARE)
        for (size_t k = 0; k <= r; k += SQUARE)
            multiply_square(c + r * stride + k, stride, some_rows(a, r, SQUARE),
                            some_rows(b, k, SQUARE));
}

void thin_triangle(double *c, size_t stride, hebb_matrix a, hebb_matrix b)
{
    if (blas_in_use() != BLAS_AVX512)
        multiply_triangle(c, stride, a, b);
    else
        for (size_t r = 0; r < a.rows; r += STRIP)
            multiply_alone(c + r * stride, stride, 0, 1, some_rows(a, r, STRIP),
                           hebb_transposed(some_rows(b, 0, r + STRIP)));
}
