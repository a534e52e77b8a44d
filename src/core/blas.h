/* Calls of BLAS on views, and which of OpenBLAS's kernels answer them. */
#ifndef CORE_BLAS_H
#define CORE_BLAS_H

#include <hebbsim/rule.h>

/* c <- keep c + scale a b, where the rows of c are `stride` apart. */
typedef struct {
    double *c;
    size_t stride;
    double keep, scale;
    hebb_matrix a, b;
} product;

void blas_product(product p);

/* For one column of b. Unlike a matrix product, it copies nothing. */
void blas_vector_product(product p);

/* On and below the diagonal, where b is the transpose of a. */
void blas_lower_product(product p);

typedef enum {
    BLAS_OTHER = 1,
    BLAS_AVX2,  /* copies both sides of every product */
    BLAS_AVX512 /* multiplies small matrices where they lie */
} blas_kernels;

blas_kernels blas_in_use();

#endif
