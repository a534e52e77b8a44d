/* On AVX2, thin products have a kernel of their own. The rest are products like any other. */
#include "core/thin_product.h"

#include "core/blas.h"
#include "core/matrix.h"
#include "core/thin_avx2.h"

size_t thin_side()
{
    return blas_in_use() == BLAS_AVX2 ? AVX2_SIDE : MOST_THIN_SIDE;
}

size_t thin_width()
{
    return blas_in_use() == BLAS_AVX2 ? HEBB_LANES : THIN_PANEL;
}

/* With AVX2, OpenBLAS's copies pay for themselves once no side is thin. */
static void multiply_thin(const thin_job *p)
{
    if (blas_in_use() == BLAS_AVX2 && smaller(p->a.rows, p->a.columns) <= THIN_PANEL) {
        multiply_by_avx2(p);
        return;
    }
    if (p->keep)
        scale_columns(p->c, p->a.rows, p->stride, p->b.columns, p->keep);
    multiply_alone(p->c, p->stride, p->adds, 1, p->a, p->b);
}

void thin_product(double *c, size_t stride, hebb_matrix a, hebb_matrix b)
{
    multiply_thin(&(thin_job){c, stride, false, nullptr, a, b});
}

void thin_update(double *c, size_t stride, const double *keep, hebb_matrix a, hebb_matrix b)
{
    multiply_thin(&(thin_job){c, stride, true, keep, a, b});
}
