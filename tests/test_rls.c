/* Recursive least squares: the plain recursion, and long runs with forgetting. */
#include "core/memory.h"
#include "support/online.h"
#include "support/random.h"

constexpr double RIDGE = 0.5;

static void plain_rls(const online_step *at, double forgetting)
{
    size_t n = at->inputs;
    double *p = at->state, px[200] = {}, spread = forgetting;
    for (size_t i = 0; i < n; i++) {
        if (at->seen == 0)
            p[i * n + i] = 1 / RIDGE;
        for (size_t j = 0; j < n; j++)
            px[i] += p[i * n + j] * at->x[j];
        spread += px[i] * at->x[i];
    }
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < n; i++)
            p[i * n + j] = (p[i * n + j] - px[i] * px[j] / spread) / forgetting;
        for (size_t i = 0; i < at->outputs; i++)
            at->weights[i * n + j] += (at->t[i] - at->y[i]) * px[j] / spread;
    }
}

static void remembering(const online_step *at)
{
    plain_rls(at, 1);
}

static void forgetting(const online_step *at)
{
    plain_rls(at, 0.97);
}

static const online_case cases[] = {
    {"rls", {"ridge=0.5"}, .step = remembering},
    {"rls", {"ridge=0.5", "forgetting=0.97"}, .step = forgetting, .tolerance = 1e-9},
};

TEST(equals_the_plain_recursion)
{
    static const size_t widths[] = {7, 10, 16, 17, 131};
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        check_online_on_awkward_sizes(&cases[c]);
        for (size_t k = 0; k < COUNT_OF(widths); k++) {
            size_t n = widths[k];
            hebb_samples samples = {150, n, 3, random_matrix(150, n, 1), random_matrix(150, 3, 2)};
            check_online(&cases[c], &samples, nullptr);
        }
    }
}

/* Input 0 falls silent early, input 1 is always 0, and input 2 is the sum of the next two. */
static void make_degenerate(double *x, size_t count, size_t n, bool first_speaks)
{
    for (double *row = x; row < x + count * n; row += n) {
        row[0] = first_speaks ? row[0] : 0;
        row[1] = 0;
        row[2] = row[3] + row[4];
    }
}

/* The map changes sign at every later lap, so the rule must go on learning to the end. */
static void check_long_run(size_t n, size_t laps)
{
    size_t count = 10000;
    double *x = random_matrix(count, n, 3), *t = test_allocate(count, sizeof *t);
    hebb_samples samples = {count, n, 1, x, t};
    hebb_error error;
    make_degenerate(x, count, n, true);
    hebb_network *network =
        hebb_network_new("rls", &samples, (const char *[]){"forgetting=0.99", nullptr}, &error);
    REQUIRE_OK(network, &error);
    double *w = test_allocate(n, sizeof *w), sign = 1;
    for (size_t lap = 0; lap < laps; lap++) {
        sign = lap < 2 ? sign : -sign;
        make_degenerate(x, count, n, lap == 0);
        for (size_t s = 0; s < count; s++)
            t[s] = 5 * x[s * n] + sign * (x[s * n + 3] + 2 * x[s * n + 5]);
        CHECK(hebb_network_train(network, &samples, &error));
    }
    CHECK(hebb_network_weights(network, w, &error));
    hebb_network_free(network);
    CHECK_NEAR(w[0], 5, 1e-3);
    CHECK_EQUAL(w[1], 0);
    CHECK_BELOW(fabs(w[2]), 1);
    CHECK_NEAR(w[2] + w[3], sign, 1e-9);
    CHECK_NEAR(w[2] + w[4], 0, 1e-9);
    CHECK_NEAR(w[5], 2 * sign, 1e-9);
}

TEST(a_million_samples_with_forgetting_stay_stable_though_directions_go_unexcited)
{
    check_long_run(6, 100);
    check_long_run(19, 100);
}

TEST(the_automatic_ridge_suits_columns_in_any_unit)
{
    static const double units[] = {1e-9, 1, 1e9};
    size_t count = 500, n = 30;
    for (size_t k = 0; k < COUNT_OF(units); k++) {
        double *x = random_matrix(count, n, 4), *t = test_allocate(count, sizeof *t);
        for (size_t e = 0; e < count * n; e++) {
            t[e / n] += x[e];
            x[e] *= units[k] * (e % 2 ? 1e4 : 1);
        }
        const double *w =
            engine_weights("rls", nullptr, &(hebb_samples){count, n, 1, x, t}, nullptr);
        for (size_t j = 0; j < n; j++)
            CHECK_CLOSE(w[j] * units[k] * (j % 2 ? 1e4 : 1), 1, 1e-4);
    }
}

/* The last column repeats the first, so the samples leave one direction open. */
TEST(columns_of_very_different_sizes_lose_no_digits)
{
    static const double sizes[] = {1e7, 1, 1e5, 1e-6, 1e7};
    size_t count = 60, n = COUNT_OF(sizes);
    double *x = random_matrix(count, n, 5), *t = test_allocate(count, sizeof *t);
    for (size_t e = 0; e < count * n; e++) {
        t[e / n] += e % n < n - 1 ? x[e] : 0;
        x[e] = e % n < n - 1 ? x[e] * sizes[e % n] : x[e - (n - 1)];
    }
    const double *w = engine_weights("rls", nullptr, &(hebb_samples){count, n, 1, x, t}, nullptr);
    for (size_t j = 1; j < n - 1; j++)
        CHECK_CLOSE(w[j] * sizes[j], 1, 1e-7);
    CHECK_CLOSE((w[0] + w[n - 1]) * sizes[0], 1, 1e-7);
    CHECK_CLOSE(w[0], w[n - 1], 1e-3);
}

TEST(with_forgetting_columns_that_no_ridge_suits_are_refused_with_advice)
{
    const double x[] = {1e9, 1e-9, -1e9, 1e-9}, t[] = {1, 2};
    hebb_error error;
    REQUIRE(!hebb_network_new("rls", &(hebb_samples){2, 2, 1, x, t},
                              (const char *[]){"forgetting=0.99", nullptr}, &error));
    CHECK_CONTAINS(error.message, "data.scale = standard");
}
