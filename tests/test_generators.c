/* The samples of [grid] and [gaussian], against their optima and against what their facts claim. */
#include "core/matrix.h"
#include "core/memory.h"
#include "support/command.h"
#include "support/generated.h"
#include <lapacke.h>
#include <string.h>

#define ODD "grid.input=7x5 grid.output=3x6 "
#define BINARY ODD "grid.values=binary "

static const hebb_traits any = {}, zero_one = {.inputs = HEBB_BINARY, .targets = HEBB_BINARY};

static const char *const every_kind[] = {
    ODD,
    ODD "grid.distribution=gaussian grid.variance=4 grid.noise=0.5",
    ODD "grid.distribution=sign grid.variance=0.25",
    BINARY,
    BINARY "grid.occupancy=0.07 run.rng=minstd",
    BINARY "grid.input=11x9 grid.occupancy=0.9",
    BINARY "grid.points=poisson grid.occupancy=0.3",
    BINARY "grid.points=20",
    "grid.input=1x1 grid.output=1x1",
    "gaussian.inputs=9 gaussian.outputs=3 gaussian.correlation=-0.7 gaussian.noise=0.5",
    "gaussian.inputs=6 gaussian.values=binary",
};

static hebb_samples training(const opened_source *self, size_t count)
{
    return first_samples(self, run_stream(&self->plan, 0), count);
}

static void check_range(hebb_range claimed, const double *values, size_t count)
{
    size_t outside = 0, on = 0;
    for (size_t k = 0; k < count; k++) {
        outside += values[k] < claimed.least || values[k] > claimed.most ||
                   (claimed.binary && values[k] != claimed.least && values[k] != claimed.most);
        on += values[k] == claimed.most;
    }
    CHECK_EQUAL(outside, 0);
    CHECK_CLOSE(dot(values, values, count) / (double)count, claimed.mean_square, 0.03);
    if (claimed.binary)
        CHECK_NEAR((double)on / (double)count, claimed.occupancy, 0.005);
}

/* LAPACK's eigenvalues are good only to a share of the largest. The Rayleigh quotient of its
 * eigenvector is good to the last digit. */
static double rayleigh_quotient(const double *matrix, const double *vector, size_t n)
{
    long double above = 0, below = 0;
    for (size_t j = 0; j < n; j++) {
        below += (long double)vector[j] * vector[j];
        for (size_t k = 0; k < n; k++)
            above += (long double)vector[j] * matrix[j * n + k] * vector[k];
    }
    return (double)(above / below);
}

/* They are exact on the grid, and close bounds for [gaussian]. */
static void check_eigenvalues(const source *from, const double *moments)
{
    size_t n = from->facts.inputs;
    double *values = test_allocate(n, sizeof *values),
           *vectors = test_allocate(n * n, sizeof *vectors);
    memcpy(vectors, moments, n * n * sizeof *vectors);
    REQUIRE(LAPACKE_dsyev(LAPACK_COL_MAJOR, 'V', 'L', (lapack_int)n, vectors, (lapack_int)n,
                          values) == 0);
    values[0] = rayleigh_quotient(moments, vectors, n);
    double slack = from->type == &grid_source ? 1e-12 : 0.15;
    CHECK_CLOSE(from->facts.least_eigenvalue, values[0], slack);
    CHECK_CLOSE(from->facts.top_eigenvalue, values[n - 1], slack);
    CHECK_BELOW(from->facts.least_eigenvalue, values[0] + 1e-12);
    CHECK_BELOW(values[n - 1], from->facts.top_eigenvalue + 1e-12);
}

static void check_moments(const source *from, hebb_samples drawn)
{
    size_t n = drawn.inputs, beyond = 0;
    double *claimed = test_allocate(n * n, sizeof(double)), trace = 0;
    double *measured = test_allocate(n * n, sizeof(double));
    hebb_matrix x = hebb_view(drawn.x, drawn.count, n, n);
    multiply(measured, n, 0, 1 / (double)drawn.count, hebb_transposed(x), x);
    REQUIRE(from->type->second_moments(from, claimed));
    CHECK_ALL_NEAR(measured, claimed, n * n, 0.04 * fmax(claimed[0], 0.5));
    for (size_t j = 0; j < n; j++)
        trace += from->facts.mean_square[j];
    CHECK_CLOSE(from->facts.mean_norm2, trace, 1e-12);
    check_eigenvalues(from, claimed);
    for (size_t s = 0; s < drawn.count; s++)
        beyond += dot(drawn.x + s * n, drawn.x + s * n, n) > from->facts.max_norm2;
    CHECK_BELOW(beyond, isinf(from->facts.input.most) ? 3 : 1);
}

TEST(the_facts_are_true_of_the_samples)
{
    for (size_t k = 0; k < COUNT_OF(every_kind); k++)
        for (int coded = 0; coded <= (strstr(every_kind[k], "grid.values") != nullptr); coded++) {
            opened_source self = open_source(coded ? zero_one : any, every_kind[k]);
            hebb_samples drawn = training(&self, 20000);
            check_range(self.from->facts.input, drawn.x, drawn.count * drawn.inputs);
            check_range(self.from->facts.target, drawn.t, drawn.count * drawn.outputs);
            check_moments(self.from, drawn);
        }
}

TEST(asking_for_less_gives_the_same_first_samples)
{
    const size_t counts[] = {1, 7, 9, 256, 259};
    for (size_t k = 0; k < COUNT_OF(every_kind); k++) {
        opened_source self = open_source(any, every_kind[k]);
        hebb_samples all = training(&self, 300);
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            hebb_samples few = training(&self, counts[c]);
            CHECK_ALL_NEAR(few.x, all.x, few.count * few.inputs, 0);
            CHECK_ALL_NEAR(few.t, all.t, few.count * few.outputs, 1e-14);
        }
        double *alone = test_allocate(all.count * all.inputs, sizeof *alone);
        REQUIRE(source_draw(self.from, run_stream(&self.plan, 0), 0, all.count, alone, nullptr));
        CHECK_ALL_NEAR(alone, all.x, all.count * all.inputs, 0);
    }
}

/* Some take the bytes that others leave. With one input, a run of eight samples shares six words.
 */
TEST(uniform_values_are_even_and_unrelated_at_every_place)
{
    constexpr size_t RUN = 8;
    constexpr size_t RUNS = 20000;
    constexpr size_t BINS = 16;
    opened_source self = open_source(any, "grid.input=1x1 grid.output=1x1");
    const double *x = training(&self, RUN * RUNS).x;
    double counts[RUN][BINS] = {{}}, products[RUN][RUN] = {{}};
    for (const double *run = x; run < x + RUN * RUNS; run += RUN)
        for (size_t s = 0; s < RUN; s++) {
            counts[s][(size_t)((run[s] / sqrt(3) + 1) * BINS / 2)]++;
            for (size_t k = 0; k < s; k++)
                products[s][k] += run[s] * run[k];
        }
    for (size_t s = 0; s < RUN; s++) {
        for (size_t bin = 0; bin < BINS; bin++)
            CHECK_NEAR(counts[s][bin], (double)RUNS / BINS, 4 * sqrt((double)RUNS / BINS));
        for (size_t k = 0; k < s; k++)
            CHECK_NEAR(products[s][k], 0, 4 * sqrt(RUNS));
    }
}

TEST(continuous_targets_are_the_optimum_plus_noise)
{
    for (size_t k = 0; k < COUNT_OF(every_kind); k++) {
        opened_source self = open_source(any, every_kind[k]);
        const hebb_source *facts = &self.from->facts;
        if (facts->target.binary)
            continue;
        hebb_samples drawn = training(&self, 20003);
        const double *optimum = dense_optimum(self.from);
        size_t n = drawn.inputs, m = drawn.outputs;
        double squares = 0, fourth = 0;
        for (size_t at = 0; at < drawn.count * m; at++)
            squares += pow(drawn.t[at] - dot(optimum + at % m * n, drawn.x + at / m * n, n), 2);
        for (size_t at = 0; at < drawn.count * n; at++)
            fourth += pow(drawn.x[at] * drawn.x[at] / facts->input.mean_square, 2);
        CHECK_NEAR(sqrt(squares / (double)(drawn.count * m)), facts->noise,
                   0.01 * facts->noise + 1e-15);
        CHECK_CLOSE(fourth / (double)(drawn.count * n), facts->kurtosis, 0.03);
        CHECK_CLOSE(self.from->baseline, dot(optimum, optimum, m * n), 1e-14);
    }
}

/* Over samples with one input on, the mean target is that input's column of the optimum. */
static void check_lone_inputs(const char *assignments, size_t count)
{
    opened_source self = open_source(zero_one, assignments);
    hebb_samples drawn = training(&self, count);
    size_t n = drawn.inputs, m = drawn.outputs;
    double *hits = test_allocate(m * n, sizeof *hits), *times = test_allocate(n, sizeof *times);
    for (size_t s = 0; s < count; s++) {
        const double *x = drawn.x + s * n;
        for (size_t j = 0; j < n; j++)
            if (x[j] == 1 && dot(x, x, n) == 1) {
                times[j]++;
                for (size_t i = 0; i < m; i++)
                    hits[i * n + j] += drawn.t[s * m + i];
            }
    }
    const double *w = dense_optimum(self.from);
    for (size_t k = 0; k < m * n; k++)
        CHECK_NEAR(hits[k] / times[k % n], w[k], 5 * sqrt(w[k] * (1 - w[k]) / times[k % n]));
}

TEST(each_sampler_has_its_own_optimum)
{
    check_lone_inputs("grid.input=2x2 grid.output=3x2 grid.occupancy=0.25", 200000);
    check_lone_inputs("grid.input=2x1 grid.output=2x3 grid.points=poisson", 200000);
    check_lone_inputs("grid.input=3x2 grid.output=3x3 grid.points=1", 100000);
    /* More pieces than a byte can tell apart. */
    check_lone_inputs("grid.input=1x1 grid.output=20x20 grid.cell=0.05 grid.rotation=0 "
                      "grid.shift_x=0 grid.shift_y=0.25 grid.occupancy=0.99",
                      10000);
}

TEST(an_overlap_smaller_than_a_bin_is_hit_as_often_as_it_should_be)
{
    check_lone_inputs("grid.input=1x1 grid.output=2x1 grid.rotation=0 grid.shift_x=0.499 "
                      "grid.shift_y=0 grid.occupancy=0.99",
                      400000);
}

TEST(a_fixed_count_is_not_independent_and_has_a_larger_optimum)
{
    opened_source counted = open_source(zero_one, ODD "grid.points=20");
    opened_source single = open_source(zero_one, ODD);
    const double *areas = dense_optimum(single.from), *found = dense_optimum(counted.from);
    for (size_t k = 0; k < 630; k++)
        CHECK_NEAR(found[k], (1 - pow(1 - areas[k] / 35, 20)) / (1 - pow(34.0 / 35, 20)), 1e-13);
    CHECK(single.from->facts.independent && !counted.from->facts.independent);
}

TEST(codings_differ_only_in_the_value_of_off)
{
    opened_source signs = open_source(any, BINARY), bits = open_source(zero_one, ODD);
    hebb_samples a = training(&signs, 50), b = training(&bits, 50);
    for (size_t k = 0; k < a.count * a.inputs; k++)
        CHECK_EQUAL(a.x[k], 2 * b.x[k] - 1);
    for (size_t k = 0; k < a.count * a.outputs; k++)
        CHECK_EQUAL(a.t[k], 2 * b.t[k] - 1);
}

static bool share(hebb_traits a, hebb_traits b, const char *assignments)
{
    return memcmp(open_source(a, assignments).config, open_source(b, assignments).config,
                  SOURCE_CONFIG_BYTES) == 0;
}

TEST(rules_with_the_same_coding_share_a_source)
{
    hebb_traits unsupervised = {.targets = HEBB_NONE};
    CHECK(share(any, unsupervised, "grid.noise=0.1"));
    CHECK(share(any, unsupervised, BINARY));
    CHECK(share(any, unsupervised, "gaussian.noise=0.1"));
    CHECK(share(zero_one, (hebb_traits){.inputs = HEBB_ZERO_ONE, .targets = HEBB_ZERO_ONE}, ODD));
    CHECK(!share(any, zero_one, BINARY));
}

TEST(the_seed_alone_fixes_the_gaussian_map)
{
    const double *map = dense_optimum(open_source(any, "gaussian.noise=0").from);
    CHECK_ALL_NEAR(dense_optimum(open_source(any, "gaussian.correlation=0.9").from), map, 128, 0);
    CHECK(dense_optimum(open_source(any, "gaussian.noise=0 run.seed=2").from)[0] != map[0]);
}

TEST(impossible_tasks_are_refused_with_their_cause)
{
    CHECK_REFUSED(run_hebbsim("--set grid.shift_y=-40"), "grid.shift_y", "overlap");
    CHECK_REFUSED(run_hebbsim("--set grid.input=1000x1000 --set grid.output=1000x1000"), "memory");
    CHECK_REFUSED(run_hebbsim("--set gaussian.inputs=1e6 --set gaussian.outputs=1e6"), "memory");
    CHECK_REFUSED(run_hebbsim("--plugin=modified_delta --set grid.values=continuous"),
                  "grid.values", "binary");
    CHECK_REFUSED(run_hebbsim("--plugin=modified_hebb --set gaussian.inputs=4"), "binary inputs");
    CHECK_REFUSED(run_hebbsim("--plugin=modified_hebb --set grid.points=1e5"), "grid.points");
}
