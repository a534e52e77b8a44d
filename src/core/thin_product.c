/* With AVX-512, OpenBLAS multiplies small matrices in place, close to the processor's peak. With
 * AVX2 it first copies both, which costs a quarter of a thin product. So that one case has a kernel
 * here, and all the rest go to OpenBLAS. */
#include "core/thin_product.h"

#include "core/matrix.h"
#include "core/memory.h"
#include <string.h>

enum {
    IN_PLACE_PRODUCTS = 1000000,
    AVX2_SIDE = 12,
    SQUARE = 3,
};

typedef struct {
    double *c;
    size_t stride;
    bool adds;
    const double *keep;
    hebb_matrix a, b;
} product;

/* In calls small enough for OpenBLAS to work in place. Larger ones run a third slower. */
static void multiply_in_slices(const product *p)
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

#ifdef __x86_64__
#include <immintrin.h>
#include <stdatomic.h>

#define AVX2 __attribute__((target("avx2,fma")))

const char *openblas_get_corename(void);

/* A tile has two vectors a row. An update stores its tile after few steps, and a longer burst of
 * stores would stall the next tile. */
enum {
    PRODUCT_ROWS = 6,
    UPDATE_ROWS = 4
};

AVX2 INLINED void multiply_tile(product p, size_t row, size_t rows, size_t column)
{
    double *c = p.c + row * p.stride + column;
    const double *a = p.a.data + row * p.a.row_step, *b = p.b.data + column;
    __m256d sums[PRODUCT_ROWS][2];
#pragma GCC unroll 12
    for (size_t k = 0; k < 2 * rows; k++) {
        __m256d sum =
            p.adds ? _mm256_loadu_pd(c + k / 2 * p.stride + k % 2 * 4) : _mm256_setzero_pd();
        if (p.keep)
            sum = _mm256_mul_pd(sum, _mm256_loadu_pd(p.keep + column + k % 2 * 4));
        sums[k / 2][k % 2] = sum;
    }
#pragma GCC unroll 4
    for (size_t k = 0; k < p.a.columns; k++, a += p.a.column_step, b += p.b.row_step) {
        __m256d left = _mm256_loadu_pd(b), right = _mm256_loadu_pd(b + 4);
#pragma GCC unroll 6
        for (size_t r = 0; r < rows; r++) {
            __m256d factor = _mm256_broadcast_sd(a + r * p.a.row_step);
            sums[r][0] = _mm256_fmadd_pd(factor, left, sums[r][0]);
            sums[r][1] = _mm256_fmadd_pd(factor, right, sums[r][1]);
        }
    }
#pragma GCC unroll 12
    for (size_t k = 0; k < 2 * rows; k++)
        _mm256_storeu_pd(c + k / 2 * p.stride + k % 2 * 4, sums[k / 2][k % 2]);
}

/* The next block's samples follow this one's, and may lie in another core's cache. */
INLINED void prefetch_next_block(hebb_matrix a, size_t row, size_t rows)
{
    const double *next = a.data + a.columns * (a.column_step + row);
    for (size_t k = 0; k < rows * a.columns; k += HEBB_LANES)
        __builtin_prefetch(next + k, 0, 2);
}

/* Takes `rows` at a time from `first` on, and returns the first row that is left over. */
AVX2 INLINED size_t multiply_rows(product p, size_t first, size_t rows)
{
    for (; first + rows <= p.a.rows; first += rows) {
        if (p.adds)
            prefetch_next_block(p.a, first, rows);
        _Pragma("GCC unroll 4") for (size_t column = 0; column < p.b.columns; column += HEBB_LANES)
            multiply_tile(p, first, rows, column);
    }
    return first;
}

AVX2 INLINED void update_rows(product p)
{
    multiply_rows(p, multiply_rows(p, 0, UPDATE_ROWS), 1);
}

/* Each case spells out what it knows, so that the compiler makes a loop for it. */
AVX2 static void multiply_by_avx2(const product *p)
{
    if (!p->adds) {
        product plain = {p->c, p->stride, false, NULL, p->a, p->b};
        multiply_rows(plain, multiply_rows(plain, multiply_rows(plain, 0, PRODUCT_ROWS), 4), 1);
    } else if (p->a.columns == AVX2_SIDE && p->a.row_step == 1 && p->stride == THIN_PANEL &&
               p->b.row_step == THIN_PANEL && p->b.columns == THIN_PANEL) {
        hebb_matrix a = {p->a.data, p->a.rows, AVX2_SIDE, 1, p->a.column_step};
        hebb_matrix b = hebb_view(p->b.data, AVX2_SIDE, THIN_PANEL, THIN_PANEL);
        if (p->keep)
            update_rows((product){p->c, THIN_PANEL, true, p->keep, a, b});
        else
            update_rows((product){p->c, THIN_PANEL, true, NULL, a, b});
    } else {
        update_rows(*p);
    }
}

static bool blas_uses_avx2(void)
{
    static atomic_int answer; /* 0 until it is known */
    if (!answer) {
        const char *core = openblas_get_corename();
        answer = strcasecmp(core, "Haswell") == 0 || strcasecmp(core, "Zen") == 0 ? 1 : -1;
    }
    return answer > 0;
}
#else
#define blas_uses_avx2() false
#define multiply_by_avx2 multiply_in_slices
#endif

size_t thin_side(void)
{
    return blas_uses_avx2() ? AVX2_SIDE : MOST_THIN_SIDE;
}

/* With AVX2, OpenBLAS's copies pay for themselves once no side is thin. */
static void multiply_thin(const product *p)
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
    multiply_thin(&(product){c, stride, false, NULL, a, b});
}

void thin_update(double *c, size_t stride, const double *keep, hebb_matrix a, hebb_matrix b)
{
    multiply_thin(&(product){c, stride, true, keep, a, b});
}

/* The products of SQUARE rows of a with as many of b. The last row stands in for any it lacks. */
INLINED void multiply_square(double *c, size_t stride, hebb_matrix a, hebb_matrix b)
{
    quad sums[SQUARE][SQUARE] = {0};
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

/* BLAS would spend longer copying than this takes. */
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
    multiply_triangle(c, stride, a, b);
}
