/* Products so small that a call of BLAS is mostly copying, and waiting for its lock. */
#ifndef CORE_SMALL_PRODUCT_H
#define CORE_SMALL_PRODUCT_H

#include <hebbsim/rule.h>

/* c <- keep c + scale a b, where the rows of c are `stride` apart. */
typedef struct {
    double *c;
    size_t stride;
    double keep, scale;
    hebb_matrix a, b;
} product;

/* Returns false, having done nothing, if BLAS would be faster. */
bool multiply_if_small(product p);

#endif
