/* Sums of products along rows. */
#include "core/matrix.h"

/* The sum of a b, or of (a - b)^2. The lanes are fixed, so every processor adds in one order. */
INLINED double sum_terms(const double *a, const double *b, size_t count, bool of_gaps)
{
#define TERM(x, y) (of_gaps ? ((x) - (y)) * ((x) - (y)) : (x) * (y))
    const quad *x = (const quad *)a, *y = (const quad *)b, *end = x + count / 4;
    quad first = {}, second = {}, third = {}, fourth = {};
    for (; end - x >= 4; x += 4, y += 4) {
        first += TERM(x[0], y[0]);
        second += TERM(x[1], y[1]);
        third += TERM(x[2], y[2]);
        fourth += TERM(x[3], y[3]);
    }
    for (; x < end; x++, y++)
        fourth += TERM(*x, *y);
    double rest = 0;
    for (size_t i = count / 4 * 4; i < count; i++)
        rest += TERM(a[i], b[i]);
    quad all = (first + second) + (third + fourth);
    return quad_total(all) + rest;
#undef TERM
}

HEBB_VECTORISED static double sum_products(const double *a, const double *b, size_t count)
{
    return sum_terms(a, b, count, false);
}

HEBB_VECTORISED static double sum_squared_gaps(const double *a, const double *b, size_t count)
{
    return sum_terms(a, b, count, true);
}

INLINED void sum_short_rows(double *restrict sums, hebb_matrix rows, size_t columns)
{
    for (size_t r = 0; r < rows.rows; r++, rows.data += rows.row_step)
        sums[r] = dot(rows.data, rows.data, columns);
}

/* The shortest rows get loops of their own, since counting would cost more than adding. */
HEBB_VECTORISED static void sum_squares_by_row(double *sums, hebb_matrix rows)
{
    if (rows.columns == 2)
        sum_short_rows(sums, rows, 2);
    else if (rows.columns == 3)
        sum_short_rows(sums, rows, 3);
    else if (rows.columns < HEBB_LANES)
        sum_short_rows(sums, rows, rows.columns);
    else
        for (size_t r = 0; r < rows.rows; r++, rows.data += rows.row_step)
            sums[r] = sum_terms(rows.data, rows.data, rows.columns, false);
}

void row_norms2(double *norms2, hebb_matrix rows)
{
    sum_squares_by_row(norms2, rows);
}

double dot_long(const double *a, const double *b, size_t count)
{
    return sum_products(a, b, count);
}

double distance2(const double *a, const double *b, size_t count)
{
    return sum_squared_gaps(a, b, count);
}
