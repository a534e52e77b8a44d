/* The engine's only calls of BLAS. */
#include "core/blas.h"

#include "core/memory.h"
#include <gsl/gsl_cblas.h>
#include <stdatomic.h>
#include <strings.h>

/* OpenBLAS's own header clashes with GSL's. */
const char *openblas_get_corename();

/* Both steps may be 1 in a single row or column, and BLAS checks the stride even then. */
static bool lies_by_rows(hebb_matrix m)
{
    return m.column_step == 1 && m.row_step >= m.columns;
}

static enum CBLAS_TRANSPOSE order_of(hebb_matrix m)
{
    return lies_by_rows(m) ? CblasNoTrans : CblasTrans;
}

static int stride_of(hebb_matrix m)
{
    return (int)larger(1, lies_by_rows(m) ? m.row_step : larger(m.column_step, m.rows));
}

void blas_product(product p)
{
    cblas_dgemm(CblasRowMajor, order_of(p.a), order_of(p.b), (int)p.a.rows, (int)p.b.columns,
                (int)p.a.columns, p.scale, p.a.data, stride_of(p.a), p.b.data, stride_of(p.b),
                p.keep, p.c, (int)p.stride);
}

void blas_vector_product(product p)
{
    /* Some versions of OpenBLAS would multiply what c holds by 0, and so keep a NaN. */
    for (size_t r = 0; p.keep == 0 && r < p.a.rows; r++)
        p.c[r * p.stride] = 0;
    hebb_matrix stored = lies_by_rows(p.a) ? p.a : hebb_transposed(p.a);
    cblas_dgemv(CblasRowMajor, order_of(p.a), (int)stored.rows, (int)stored.columns, p.scale,
                p.a.data, stride_of(p.a), p.b.data, (int)p.b.row_step, p.keep, p.c, (int)p.stride);
}

void blas_lower_product(product p)
{
    cblas_dsyrk(CblasRowMajor, CblasLower, order_of(p.a), (int)p.a.rows, (int)p.a.columns, p.scale,
                p.a.data, stride_of(p.a), p.keep, p.c, (int)p.stride);
}

static blas_kernels kernels_named(const char *core)
{
    static const struct {
        const char *core;
        blas_kernels kernels;
    } known[] = {
        {"Haswell", BLAS_AVX2},          {"Zen", BLAS_AVX2},
        {"SkylakeX", BLAS_AVX512},       {"Cooperlake", BLAS_AVX512},
        {"SapphireRapids", BLAS_AVX512},
    };
    for (size_t k = 0; k < COUNT_OF(known); k++)
        if (strcasecmp(core, known[k].core) == 0)
            return known[k].kernels;
    return BLAS_OTHER;
}

blas_kernels blas_in_use()
{
    static _Atomic blas_kernels known;
    if (!known)
        known = kernels_named(openblas_get_corename());
    return known;
}
