/* The modified Hebb and delta rules, against their formulas worked one weight at a time. */
#include "core/memory.h"
#include "core/network.h"
#include "core/survey.h"
#include "support/online.h"
#include "support/random.h"

static double clip(double w)
{
    return fmin(fmax(w, 0), 1);
}

/* The chance that no input but `left_out` turns the unit on. */
static double others_off(const double *row, const double *x, size_t inputs, size_t left_out)
{
    double product = 1;
    for (size_t k = 0; k < inputs; k++)
        if (x[k] != 0 && k != left_out)
            product *= 1 - row[k];
    return product;
}

static void modified_delta(const online_step *at)
{
    size_t n = at->inputs;
    double *old = at->state;
    for (size_t i = 0; i < at->outputs; i++) {
        double *row = at->weights + i * n;
        for (size_t j = 0; j < n; j++)
            old[j] = row[j] = clip(row[j]);
        double error = at->t[i] - (1 - others_off(old, at->x, n, n));
        for (size_t j = 0; j < n; j++)
            if (at->x[j] != 0)
                row[j] = clip(old[j] + 2 * at->rate * error * others_off(old, at->x, n, j));
    }
}

static online_case modified_delta_at(double rate)
{
    return (online_case){"modified_delta", .rate = rate,          .anneal = 300,
                         modified_delta,   .binary_inputs = true, .binary_targets = true};
}

TEST(modified_delta)
{
    online_case test = modified_delta_at(0.02);
    check_online_on_awkward_sizes(&test);
}

static hebb_samples binary_samples(size_t count, size_t inputs, size_t outputs, double occupancy)
{
    return (hebb_samples){count, inputs, outputs, random_binary_matrix(count, inputs, occupancy, 1),
                          random_binary_matrix(count, outputs, 0.5, 2)};
}

TEST(modified_delta_with_steps_that_reach_both_bounds)
{
    hebb_samples samples = binary_samples(25, 6, 11, 0.3);
    const double rates[] = {0.39, 0.41, 0.6, 3};
    for (size_t k = 0; k < COUNT_OF(rates); k++) {
        online_case test = modified_delta_at(rates[k]);
        check_online(&test, &samples, nullptr);
    }
}

TEST(modified_delta_from_weights_at_and_beyond_the_bounds)
{
    hebb_samples samples = binary_samples(50, 7, 9, 0.3);
    double *start = random_matrix(9, 7, 3);
    for (size_t k = 0; k < (size_t)9 * 7; k++)
        start[k] *= 1.5;
    online_case test = modified_delta_at(0.05);
    check_online(&test, &samples, start);
}

TEST(modified_delta_with_no_input_on_with_all_on_and_with_a_product_that_underflows)
{
    online_case test = modified_delta_at(0.001);
    double *start = test_allocate(400, sizeof *start);
    for (size_t j = 0; j < 400; j++)
        start[j] = 0.9;
    for (int occupancy = 0; occupancy <= 1; occupancy++) {
        hebb_samples samples = binary_samples(5, 400, 1, occupancy);
        check_online(&test, &samples, nullptr);
        check_online(&test, &samples, start);
    }
}

static double occupancy_of(const hebb_samples *samples, size_t j)
{
    double on = 0;
    for (size_t s = 0; s < samples->count; s++)
        on += samples->x[s * samples->inputs + j];
    return on / (double)samples->count;
}

static double causal_power(const hebb_samples *samples, size_t i, size_t j)
{
    double count[2] = {0, 0}, on[2] = {0, 0};
    for (size_t s = 0; s < samples->count; s++) {
        size_t x = samples->x[s * samples->inputs + j] != 0;
        count[x]++;
        on[x] += samples->t[s * samples->outputs + i];
    }
    double with = on[1] / count[1], without = on[0] / count[0];
    return (with - without) / (1 - without);
}

TEST(mean_u_gives_the_causal_power)
{
    hebb_samples samples = binary_samples(601, 41, 37, 0.3);
    double *expected = test_allocate((size_t)37 * 41, sizeof *expected);
    for (size_t k = 0; k < (size_t)37 * 41; k++)
        expected[k] = causal_power(&samples, k / 41, k % 41);
    CHECK_ALL_NEAR(engine_weights("modified_hebb", nullptr, &samples, nullptr), expected,
                   (size_t)37 * 41, 1e-13);
}

static double term(double t, double x, double p, double u)
{
    return (2 * t - 1) * (x - p) / (2 * p * (1 - p) * u);
}

TEST(current_u_is_exactly_online)
{
    constexpr size_t N = 7;
    constexpr size_t M = 11;
    constexpr size_t COUNT = 301;
    hebb_samples samples = binary_samples(COUNT, N, M, 0.4);
    double expected[M][N] = {{}}, held[N], p[N];
    for (size_t j = 0; j < N; j++)
        p[j] = occupancy_of(&samples, j);
    for (size_t k = 0; k < COUNT * M; k++) {
        size_t s = k / M;
        const double *x = samples.x + s * N;
        double *row = expected[k % M];
        for (size_t j = 0; j < N; j++)
            held[j] = clip(row[j]);
        for (size_t j = 0; j < N; j++) {
            double u = fmax(others_off(held, x, N, j), 0.2);
            row[j] += (term(samples.t[k], x[j], p[j], u) - row[j]) / (double)(s + 1);
        }
    }
    const char *settings[] = {"u=current", "floor=0.2", nullptr};
    CHECK_ALL_NEAR(engine_weights("modified_hebb", settings, &samples, nullptr), (double *)expected,
                   (size_t)M * N, 1e-9);
}

static hebb_sparse sparse_of(const double *dense, size_t rows, size_t columns)
{
    size_t *starts = test_allocate(rows + 1, sizeof *starts), used = 0;
    uint32_t *where = test_allocate(rows * columns, sizeof *where);
    double *values = test_allocate(rows * columns, sizeof *values);
    for (size_t k = 0; k < rows * columns; k++) {
        if (dense[k] != 0) {
            where[used] = (uint32_t)(k % columns);
            values[used++] = dense[k];
        }
        starts[k / columns + 1] = used;
    }
    return (hebb_sparse){starts, where, values};
}

typedef struct {
    double *weights;
    size_t undetermined;
    double occupancy;
} learned;

/* The library knows no optimum and counts no undetermined weights, so this drives the core. */
static learned learn(const char *u, const hebb_samples *samples, const double *optimum)
{
    size_t n = samples->inputs, m = samples->outputs;
    hebb_source source = {.inputs = n, .outputs = m};
    survey_add(&source, test_allocate(n, sizeof(double)), samples);
    hebb_sparse sparse = optimum ? sparse_of(optimum, m, n) : (hebb_sparse){};
    source.optimum = optimum ? &sparse : nullptr;

    hebb_error error;
    plugin rule;
    rule_values values;
    learner by;
    REQUIRE_OK(plugin_find(&rule, "modified_hebb", &error) &&
                   rule_values_parse(&rule, (const char *[]){u, nullptr}, &values, &error) &&
                   learner_init(&by, &rule, &values, &source, &error),
               &error);
    void *network = test_allocate(by.network_bytes, 1), *work = test_allocate(by.batch_bytes, 1);
    network_start(&by, network, nullptr);
    for (size_t s = 0; s < samples->count; s += HEBB_MAX_BATCH) {
        batch next = {s, smaller(HEBB_MAX_BATCH, samples->count - s), samples->x + s * n,
                      samples->t + s * m};
        REQUIRE(network_train(&by, network, &next, 1, work));
    }
    learned result = {test_allocate(m * n, sizeof(double)), 0, source.input.occupancy};
    REQUIRE(network_read(&by, network, samples->count, result.weights, &result.undetermined));
    return result;
}

TEST(counts_that_say_nothing_leave_a_weight_undetermined_and_zero)
{
    /* The inputs are always on, never on, and mixed. The second output is always on. */
    hebb_samples samples = {2, 3, 2, (double[]){1, 0, 1, 1, 0, 0}, (double[]){1, 1, 0, 1}};
    learned found = learn("u=mean", &samples, nullptr);
    CHECK_ALL_NEAR(found.weights, ((double[]){0, 0, 1, 0, 0, 0}), 6, 0);
    CHECK_EQUAL(found.undetermined, 5);
    CHECK_EQUAL(learn("u=current", &samples, nullptr).undetermined, 4);
}

/* NAN if u is 0 in every sample. */
static double mean_with_known_u(const hebb_samples *samples, const double *row, size_t i, size_t j,
                                double p)
{
    double sum = 0, count = 0;
    for (size_t s = 0; s < samples->count; s++) {
        const double *x = samples->x + s * samples->inputs;
        double u = others_off(row, x, samples->inputs, j);
        if (u > 0) {
            sum += term(samples->t[s * samples->outputs + i], x[j], p, u);
            count++;
        }
    }
    return sum / count;
}

/* A fifth of the optimum is not 0, and the share `sure` of that is 1. Returns the undetermined. */
static size_t check_known_u(size_t count, size_t n, size_t m, double sure)
{
    hebb_samples samples = binary_samples(count, n, m, 0.4);
    double *optimum = random_binary_matrix(m, n, 0.2, 5), *sizes = random_matrix(m, n, 6);
    for (size_t k = 0; k < m * n; k++)
        optimum[k] *= fabs(sizes[k]) < sure ? 1 : fabs(sizes[k]) / 2;
    learned found = learn("u=known", &samples, optimum);
    double *expected = test_allocate(m * n, sizeof *expected);
    size_t undetermined = 0;
    for (size_t k = 0; k < m * n; k++) {
        double mean =
            mean_with_known_u(&samples, optimum + k / n * n, k / n, k % n, found.occupancy);
        undetermined += isnan(mean) ? 1 : 0;
        expected[k] = isnan(mean) ? 0 : mean;
    }
    CHECK_ALL_NEAR(found.weights, expected, m * n, 1e-10);
    CHECK_EQUAL(found.undetermined, undetermined);
    return undetermined;
}

TEST(known_u_is_the_mean_of_the_modulated_products)
{
    check_known_u(40, 1, 1, 0);
    check_known_u(65, 3, 27, 0);
    check_known_u(601, 41, 37, 0);
}

TEST(known_u_leaves_out_the_samples_in_which_u_is_zero)
{
    check_known_u(301, 19, 37, 0.3);
    CHECK_BELOW(0, check_known_u(5, 19, 37, 0.8));
}

TEST(known_u_is_refused_without_an_optimum)
{
    hebb_samples samples = binary_samples(10, 2, 2, 0.5);
    hebb_error error;
    REQUIRE(
        !hebb_network_new("modified_hebb", &samples, (const char *[]){"u=known", nullptr}, &error));
    CHECK_CONTAINS(error.message, "u = mean");
}
