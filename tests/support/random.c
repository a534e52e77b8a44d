/* Seeded numbers for tests. */
#include "random.h"
#include "harness.h"
#include <gsl/gsl_rng.h>

double *random_matrix(size_t rows, size_t columns, unsigned seed)
{
    double *values = test_allocate(rows * columns, sizeof *values);
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    REQUIRE(rng);
    gsl_rng_set(rng, seed);
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = 2 * gsl_rng_uniform_pos(rng) - 1;
    gsl_rng_free(rng);
    return values;
}

double *random_binary_matrix(size_t rows, size_t columns, double occupancy, unsigned seed)
{
    double *values = random_matrix(rows, columns, seed);
    for (size_t i = 0; i < rows * columns; i++)
        values[i] = (values[i] + 1) / 2 < occupancy;
    return values;
}
