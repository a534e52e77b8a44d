/* With AVX-512, OpenBLAS multiplies small matrices in place, close to the processor's peak. AVX2
 * has a kernel of its own, and all the rest go to OpenBLAS. */
#include "core/thin_product.h"

#include "core/matrix.h"
#include "core/thin_avx2.h"

enum {
    IN_PLACE_PRODUCTS = 1000000
};

/* In calls small enough for OpenBLAS to work in place. Larger ones run a third slower. */
static void multiply_in_slices(const thin_job *p)
{
    size_t room = IN_PLACE_PRODUCTS / p->b.columns;
    size_t depth = p->adds ? MOST_THIN_SIDE : larger(1, room / p->a.rows);
    size_t rows = larger(1, room / smaller(depth, p->a.columns));
    for (size_t r = 0; r < p->a.rows; r += rows)
        for (size_t k = 0; k < p->a.columns; k += depth)
            multiply_alone(p->c + r * p->stride, p->stride, p->adds || k > 0, 1,
                           some_columns(some_rows(p->a, r, rows), k, depth),
                           some_rows(p->b, k, depth));
}

size_t thin_side(void)
{
    return blas_uses_avx2() ? AVX2_SIDE : MOST_THIN_SIDE;
}

size_t thin_width(void)
{
    return blas_uses_avx2() ? HEBB_LANES : THIN_PANEL;
}

/* With AVX2, OpenBLAS's copies pay for themselves once no side is thin. */
static void multiply_thin(const thin_job *p)
{
    if (blas_uses_avx2() && smaller(p->a.rows, p->a.columns) <= THIN_PANEL) {
        multiply_by_avx2(p);
        return;
    }
    if (p->keep)
        scale_columns(p->c, p->a.rows, p->stride, p->b.columns, p->keep);
    if (blas_uses_avx2())
        multiply_alone(p->c, p->stride, p->adds, 1, p->a, p->b);
    else
        multiply_in_slices(p);
}

void thin_product(double *c, size_t stride, hebb_matrix a, hebb_matrix b)
{
    multiply_thin(&(thin_job){c, stride, false, NULL, a, b});
}

void thin_update(double *c, size_t stride, const double *keep, hebb_matrix a, hebb_matrix b)
{
    multiply_thin(&(thin_job){c, stride, true, keep, a, b});
}
