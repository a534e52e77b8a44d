/* The pseudoinverse, against answers that are known by construction or come from GSL's own SVD. */
#include "core/memory.h"
#include "support/online.h"
#include "support/random.h"
#include <gsl/gsl_linalg.h>
#include <string.h>

static double *fit(hebb_samples all, const char *setting)
{
    return engine_weights("pseudoinverse", (const char *[]){setting, nullptr}, &all, nullptr);
}

/* The answer from GSL's SVD, which wants no fewer rows than columns, and so gets rows of zeros. */
static double *by_svd(hebb_samples all, double cutoff)
{
    size_t n = all.inputs, rows = larger(all.count, n);
    double *u = test_allocate(rows * n, sizeof(double)), *v = test_allocate(n * n, sizeof(double));
    double *s = test_allocate(2 * n, sizeof(double));
    double *weights = test_allocate(all.outputs * n, sizeof(double));
    memcpy(u, all.x, all.count * n * sizeof *u);
    gsl_matrix_view left = gsl_matrix_view_array(u, rows, n);
    gsl_matrix_view right = gsl_matrix_view_array(v, n, n);
    gsl_vector_view values = gsl_vector_view_array(s, n), work = gsl_vector_view_array(s + n, n);
    REQUIRE(gsl_linalg_SV_decomp(&left.matrix, &right.matrix, &values.vector, &work.vector) == 0);
    for (size_t k = 0; k < n && s[k] > cutoff * s[0]; k++)
        for (size_t i = 0; i < all.outputs; i++) {
            double along = 0;
            for (size_t r = 0; r < all.count; r++)
                along += u[r * n + k] * all.t[r * all.outputs + i];
            for (size_t j = 0; j < n; j++)
                weights[i * n + j] += along / s[k] * v[j * n + k];
        }
    return weights;
}

static void check_against_svd(size_t count, size_t n, size_t m, const double *x)
{
    hebb_samples all = {count, n, m, x, random_matrix(count, m, 2)};
    CHECK_ALL_NEAR(fit(all, nullptr), by_svd(all, 1e-11), n * m, 1e-9);
}

TEST(tall_square_and_wide_data_give_the_least_squares_answer)
{
    static const size_t shapes[][3] = {{1, 1, 1},     {300, 1, 3},   {5, 5, 2},
                                       {333, 67, 70}, {210, 131, 1}, {100, 100, 3},
                                       {1, 9, 4},     {41, 70, 130}, {110, 140, 5}};
    for (size_t k = 0; k < COUNT_OF(shapes); k++)
        check_against_svd(shapes[k][0], shapes[k][1], shapes[k][2],
                          random_matrix(shapes[k][0], shapes[k][1], 1));
}

TEST(dependent_and_blank_columns_give_the_least_norm)
{
    size_t count = 250, n = 20;
    double *x = random_matrix(count, n, 3);
    for (double *row = x; row < x + count * n; row += n) {
        row[2] = 0;
        row[7] = 64 * row[3];
        row[19] = row[0] - row[1] / 3;
    }
    check_against_svd(count, n, 3, x);
}

TEST(repeated_rows_of_wide_data_give_the_least_norm)
{
    size_t n = 50;
    double *x = random_matrix(12, n, 4);
    memcpy(x + 8 * n, x, 4 * n * sizeof *x);
    check_against_svd(12, n, 2, x);
    check_against_svd(12, n, 30, x);
}

TEST(inputs_that_are_all_zero_give_zero_weights)
{
    const double *zeros = test_allocate(40, sizeof(double));
    CHECK_ALL_NEAR(fit((hebb_samples){10, 4, 2, zeros, random_matrix(10, 2, 5)}, nullptr), zeros, 8,
                   0);
}

TEST(a_chosen_cutoff_drops_the_small_singular_values)
{
    hebb_samples all = {60, 30, 4, random_matrix(60, 30, 6), random_matrix(60, 4, 7)};
    const double *truncated = by_svd(all, 0.5);
    CHECK_ALL_NEAR(fit(all, "cutoff=0.5"), truncated, 120, 1e-12);
    CHECK_BELOW(1e-3, fabs(truncated[0] - fit(all, nullptr)[0]));
}

TEST(columns_in_very_different_units_keep_their_digits)
{
    static const double units[][4] = {{1e-12, 1, 1e9, 1e15}, {1e-12, 0, 1e9, 1e15}};
    for (size_t k = 0; k < COUNT_OF(units); k++) {
        size_t count = 500;
        double *x = random_matrix(count, 4, 8), *t = test_allocate(count, sizeof *t);
        for (size_t e = 0; e < count * 4; e++) {
            t[e / 4] += units[k][e % 4] == 0 ? 0 : x[e];
            x[e] *= units[k][e % 4];
        }
        const double *weights = fit((hebb_samples){count, 4, 1, x, t}, nullptr);
        for (size_t j = 0; j < 4; j++)
            if (units[k][j] == 0)
                CHECK_EQUAL(weights[j], 0);
            else
                CHECK_CLOSE(weights[j], 1 / units[k][j], 1e-12);
    }
}

/* Laeuchli's matrix. Its normal equations are exactly singular in double precision. */
TEST(data_too_ill_conditioned_to_square_are_solved)
{
    const double small = 1e-9, x[] = {1, 1, 1, small, 0, 0, 0, small, 0, 0, 0, small};
    const double t[] = {6, small, 2 * small, 3 * small}, expected[] = {1, 2, 3};
    CHECK_ALL_NEAR(fit((hebb_samples){4, 3, 1, x, t}, nullptr), expected, 3, 1e-6);
}
