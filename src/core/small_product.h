/* Products so small that a call of BLAS is mostly copying, and waiting for its lock. */
#ifndef CORE_SMALL_PRODUCT_H
#define CORE_SMALL_PRODUCT_H

#include <hebbsim/rule.h>

enum {
    TINY_SIDE = 4,
    NARROW_ROWS = 32
};

/* c <- keep c + scale a b, where the rows of c are `stride` apart. */
typedef struct {
    double *c;
    size_t stride;
    double keep, scale;
    hebb_matrix a, b;
} product;

/* Such as the weights of a very small network. */
static inline bool is_tiny(hebb_matrix b)
{
    return b.rows > 0 && b.rows <= TINY_SIDE && b.columns <= TINY_SIDE;
}

/* A small c that sums over many narrow samples, which are the rows of b and have no gaps. */
static inline bool is_narrow(hebb_matrix a, hebb_matrix b)
{
    return a.rows <= NARROW_ROWS && b.columns < TINY_SIDE && b.rows > TINY_SIDE &&
           a.row_step == 1 && b.column_step == 1 && b.row_step == b.columns;
}

void multiply_by_tiny(product p);
void multiply_narrow(product p);

#endif
