/* Dense products, sums and copies, in an order that depends on the sizes alone. */
#ifndef CORE_MATRIX_H
#define CORE_MATRIX_H

#include "core/memory.h"
#include <hebbsim/rule.h>

/* c <- keep c + scale a b, where the rows of c are `stride` apart. Idle threads help. */
void multiply(double *c, size_t stride, double keep, double scale, hebb_matrix a, hebb_matrix b);

/* The same on this thread alone, for products that are already cut to size. */
void multiply_alone(double *c, size_t stride, double keep, double scale, hebb_matrix a,
                    hebb_matrix b);

/* c <- keep c + a'a on and below the diagonal, on this thread alone. The rest of c may change. */
void multiply_lower(double *c, size_t stride, double keep, hebb_matrix a);

/* c <- keep c + a'a, for a square c with no gaps, at about half the cost of `multiply`. */
void multiply_gram(double *c, double keep, hebb_matrix a);

double dot_long(const double *a, const double *b, size_t count);

/* Short ones come once a sample, where a call would cost more than the sum. */
static inline double dot(const double *a, const double *b, size_t count)
{
    if (count >= HEBB_LANES)
        return dot_long(a, b, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Fills in x'x for each row x. */
void row_norms2(double *norms2, hebb_matrix rows);

/* The sum of (a - b)^2. */
double distance2(const double *a, const double *b, size_t count);

/* Multiplies each column of c, whose rows are `stride` apart, by its factor. */
void scale_columns(double *c, size_t rows, size_t stride, size_t columns, const double *factors);

/* Fills `to`, whose rows are `stride` apart, with the entries of any view. */
void matrix_copy(double *to, size_t stride, hebb_matrix from);

#endif
