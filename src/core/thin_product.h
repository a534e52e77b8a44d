/* The products of a block of samples, each of which is thin on one side. */
#ifndef CORE_THIN_PRODUCT_H
#define CORE_THIN_PRODUCT_H

#include <hebbsim/rule.h>

constexpr size_t MOST_THIN_SIDE = 24;
constexpr size_t THIN_PANEL = 32; /* the width of b and c that runs fastest */

/* The number of samples in a block that suits this processor. */
size_t thin_side();

/* The fewest columns of b at which a product keeps its speed. */
size_t thin_width();

/* c <- a b, where the rows of c are `stride` apart. b lies by rows, of whole HEBB_LANES. */
void thin_product(double *c, size_t stride, hebb_matrix a, hebb_matrix b);

/* The same, added to c after each column is scaled by its `keep`, unless that is null. */
void thin_update(double *c, size_t stride, const double *keep, hebb_matrix a, hebb_matrix b);

/* c <- a b', on and below the diagonal. Both lie by rows, and have one shape. */
void thin_triangle(double *c, size_t stride, hebb_matrix a, hebb_matrix b);

#endif
