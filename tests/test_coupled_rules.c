/* Sanger's, Kohonen's and the outstar rule, against their plain loops. */
#include "core/memory.h"
#include "support/command.h"
#include "support/online.h"
#include "support/random.h"
#include "support/results.h"

static void plain_sanger(const online_step *at)
{
    for (size_t j = 0; j < at->inputs; j++) {
        double explained = 0;
        for (size_t i = 0; i < at->outputs; i++) {
            double *w = &at->weights[i * at->inputs + j];
            explained += at->y[i] * *w;
            *w += at->rate * at->y[i] * (at->x[j] - explained);
        }
    }
}

static void plain_kohonen(const online_step *at)
{
    size_t n = at->inputs, winner = 0;
    double best = INFINITY;
    for (size_t i = 0; i < at->outputs; i++) {
        double distance = 0;
        for (size_t j = 0; j < n; j++)
            distance += (at->x[j] - at->weights[i * n + j]) * (at->x[j] - at->weights[i * n + j]);
        winner = distance < best ? i : winner;
        best = fmin(best, distance);
    }
    for (size_t j = 0; j < n; j++)
        at->weights[winner * n + j] += at->rate * (at->x[j] - at->weights[winner * n + j]);
}

static void plain_outstar(const online_step *at)
{
    for (size_t i = 0; i < at->outputs; i++)
        for (size_t j = 0; j < at->inputs; j++) {
            double *w = &at->weights[i * at->inputs + j];
            *w += at->rate * (at->t[i] - *w) * at->x[j];
        }
}

static const online_case sanger = {"sanger", .rate = 0.004, .anneal = 90, .step = plain_sanger};
static const online_case kohonen = {"kohonen", .rate = 0.4, .anneal = 70, .step = plain_kohonen};

static void check_shape(const online_case *test, size_t count, size_t n, size_t m)
{
    double *start = random_matrix(m, n, 2);
    for (size_t k = 0; k < m * n; k++)
        start[k] /= sqrt((double)n);
    check_online(test, &(hebb_samples){count, n, m, random_matrix(count, n, 1), nullptr}, start);
}

TEST(sanger_equals_the_plain_loop)
{
    check_online_on_awkward_sizes(&sanger);
    check_shape(&sanger, 330, 259, 250); /* in every stage of the pipeline */
    check_shape(&sanger, 80, 2100, 9);
}

TEST(kohonen_equals_the_plain_loop)
{
    check_online_on_awkward_sizes(&kohonen);
    check_shape(&kohonen, 330, 17, 801); /* in the largest blocks */
    check_shape(&kohonen, 301, 32, 16); /* the most inputs that are measured four samples at once */
}

/* Far from the origin, products lose every digit that tells the rows apart. */
TEST(kohonen_finds_the_true_winner_where_products_cannot_tell)
{
    size_t count = 300, n = 19, m = 20;
    double *x = random_matrix(count, n, 3);
    for (size_t k = 0; k < count * n; k++)
        x[k] += 1e8;
    check_online(&kohonen, &(hebb_samples){count, 9, m, x, nullptr}, x + 900);
    /* An annealed rate may differ in its last bit, which is above the tolerance out here. */
    online_case steady = {"kohonen", .rate = 0.3, .step = plain_kohonen};
    for (size_t rows = m; rows <= 2 * m; rows += m) /* directly, and then by products */
        check_online(&steady, &(hebb_samples){count, n, rows, x, nullptr}, x + 100 * n);
}

TEST(kohonen_gives_a_tie_to_the_first_row)
{
    online_case jumping = {"kohonen", .rate = 1, .step = plain_kohonen};
    static const size_t widths[] = {2, 3, 7, 17};
    for (size_t k = 0; k < COUNT_OF(widths); k++) {
        size_t n = widths[k];
        hebb_samples corners = {403, n, 34, random_binary_matrix(403, n, 0.5, 4), nullptr};
        check_online(&jumping, &corners, random_binary_matrix(34, n, 0.5, 5));
        check_online(&kohonen, &corners, nullptr);
    }
}

TEST(outstar_equals_the_plain_loop)
{
    check_online_on_awkward_sizes(
        &(online_case){"outstar", .rate = 0.05, .anneal = 50, .step = plain_outstar});
    check_online_on_awkward_sizes(&(online_case){"outstar", .rate = 1, .step = plain_outstar,
                                                 .binary_inputs = true, .binary_targets = true});
}

TEST(outstar_finds_each_inputs_mean_target_in_any_unit)
{
    static const double units[] = {1e-6, 1, 1e6};
    size_t count = 20000, n = 4;
    for (size_t k = 0; k < COUNT_OF(units); k++) {
        double *x = random_binary_matrix(count, n, 0.2, 6), *t = test_allocate(count, sizeof *t);
        for (size_t s = 0; s < count; s++)
            t[s] = x[s * n] + 2 * x[s * n + 1];
        for (size_t e = 0; e < count * n; e++)
            x[e] *= units[k];
        const double *w =
            engine_weights("outstar", nullptr, &(hebb_samples){count, n, 1, x, t}, nullptr);
        CHECK_ALL_NEAR(w, ((double[]){1.4, 2.2, 0.6, 0.6}), n, 0.06);
    }
}

TEST(outstar_has_no_automatic_rate_for_negative_inputs)
{
    hebb_samples samples = {9, 3, 1, random_matrix(9, 3, 7), random_matrix(9, 1, 8)};
    hebb_error error;
    REQUIRE(!hebb_network_new("outstar", &samples, nullptr, &error));
    CHECK_CONTAINS(error.message, "negative input");
}

TEST(sanger_finds_the_components_in_any_unit)
{
    static const double units[] = {1e-6, 1, 1e6};
    size_t count = 20000, n = 5;
    for (size_t k = 0; k < COUNT_OF(units); k++) {
        double *x = random_matrix(count, n, 9);
        for (size_t e = 0; e < count * n; e++)
            x[e] *= units[k] / (double)(1 + e % n);
        const double *w =
            engine_weights("sanger", nullptr, &(hebb_samples){count, n, 3, x, nullptr}, nullptr);
        for (size_t i = 0; i < 3; i++)
            CHECK_NEAR(fabs(w[i * n + i]), 1, 0.02);
    }
}

TEST(sanger_finds_components_that_the_first_dwarfs)
{
    REQUIRE_DONE(run_hebbsim("--plugin=sanger --set gaussian.correlation=0.99 --set run.trials=2 "
                             "--set run.checkpoints=1 --no-plots -o out"));
    CHECK_BELOW(0.99, curve_last("out", "sanger", "alignment", "mean"));
}

TEST(kohonen_finds_the_centres_of_clusters)
{
    size_t count = 6000, n = 12, m = 6;
    double *x = random_matrix(count, n, 10), *centres = test_allocate(m * n, sizeof *centres);
    for (size_t i = 0; i < m; i++)
        centres[i * n + i] = 10;
    for (size_t e = 0; e < count * n; e++)
        x[e] += centres[e % (m * n)];
    CHECK_ALL_NEAR(
        engine_weights("kohonen", nullptr, &(hebb_samples){count, n, m, x, nullptr}, nullptr),
        centres, m * n, 0.15);
}
