/* Storkey's rule in block form, against the formula as it is printed. */
#include "support/harness.h"
#include "support/random.h"
#include <string.h>

static double local_field(const double *w, const double *x, size_t n, size_t i, size_t j)
{
    double sum = 0;
    for (size_t k = 0; k < n; k++)
        sum += k == i || k == j ? 0 : w[i * n + k] * x[k];
    return sum;
}

static void store_by_formula(double *w, const double *x, size_t n, double *old)
{
    memcpy(old, w, n * n * sizeof *w);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double change = x[i] * x[j] - x[i] * local_field(old, x, n, j, i) -
                            local_field(old, x, n, i, j) * x[j];
            w[i * n + j] = i == j ? 0 : old[i * n + j] + change / (double)n;
        }
}

static void free_network(void *network)
{
    hebb_network_free(network);
}

static void check_storing(size_t n, size_t count, double white, double *start)
{
    double *given = random_binary_matrix(count, n, 0.5, 1),
           *signs = test_allocate(count * n, sizeof(double));
    for (size_t k = 0; k < count * n; k++) {
        signs[k] = 2 * given[k] - 1;
        given[k] = given[k] > 0 ? 1 : white;
    }
    hebb_error error;
    hebb_samples samples = {count, n, n, given, given};
    hebb_network *network = hebb_network_new("storkey", &samples, nullptr, &error);
    REQUIRE_OK(network, &error);
    test_keep_with(network, free_network);
    if (start)
        hebb_network_restart(network, start);
    double *found = test_allocate(n * n, sizeof(double)),
           *old = test_allocate(n * n, sizeof(double));
    REQUIRE_OK(hebb_network_train(network, &samples, &error), &error);
    REQUIRE_OK(hebb_network_weights(network, found, &error), &error);

    double *wanted = start ? start : test_allocate(n * n, sizeof(double));
    for (size_t p = 0; p < count; p++)
        store_by_formula(wanted, signs + p * n, n, old);
    double largest = 0; /* far past its capacity, the weights grow into the hundreds */
    for (size_t k = 0; k < n * n; k++)
        largest = fmax(largest, fabs(wanted[k]));
    CHECK_ALL_NEAR(found, wanted, n * n, 1e-12 * largest);
}

TEST(blocks_match_the_formula)
{
    check_storing(2, 5, -1, nullptr);
    check_storing(5, 40, -1, nullptr);
    check_storing(37, 300, -1, nullptr);
    check_storing(131, 3, -1, nullptr);
}

TEST(zero_and_one_are_stored_as_signs)
{
    check_storing(20, 6, 0, nullptr);
}

TEST(any_starting_weights)
{
    size_t n = 19;
    check_storing(n, 25, -1, random_matrix(n, n, 2));
    double *symmetric = random_matrix(n, n, 3);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            symmetric[j * n + i] = symmetric[i * n + j];
    check_storing(n, 25, -1, symmetric);
}

TEST(what_is_not_square_and_binary_is_refused)
{
    hebb_error error;
    double *real = random_matrix(4, 3, 1), *binary = random_binary_matrix(4, 3, 0.5, 1);
    CHECK(!hebb_network_new("storkey", &(hebb_samples){4, 3, 3, real, real}, nullptr, &error));
    CHECK_CONTAINS(error.message, "binary patterns");
    CHECK(!hebb_network_new("storkey", &(hebb_samples){4, 3, 2, binary, binary}, nullptr, &error));
}
