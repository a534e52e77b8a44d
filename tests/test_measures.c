/* The measures of generated sources and of rules without targets, against plain loops. */
#include "core/memory.h"
#include "sim/measures/fresh.h"
#include "sim/synthetic.h"
#include "support/generated.h"
#include "support/random.h"

static const hebb_traits supervised = {};

static hebb_traits seeking(hebb_goal goal)
{
    return (hebb_traits){.targets = HEBB_NONE, .goal = goal};
}

static metric_set offered(const measure *which, opened_source self)
{
    double option = 0;
    return which->offers(&self.view, self.from, &self.plan, &self.traits, &option);
}

/* All metrics of these weights in the first trial. */
static const double *measured(const measure *which, opened_source self, const double *weights)
{
    measuring with = {self.from, &self.plan, 0, nullptr};
    observation of = {run_stream(&self.plan, 0), .traits = &self.traits, .weights = weights};
    of.wanted = which->offers(&self.view, self.from, &self.plan, &self.traits, &with.option);
    REQUIRE(of.wanted != 0);
    hebb_error error;
    if (which->open)
        with.fixed = test_keep(which->open(self.from, &error));
    if (which->begin_trial) {
        void *work = test_allocate(1, which->trial_bytes(&with) + 1);
        REQUIRE(which->begin_trial(&with, of.from, work));
        of.trial_work = work;
    }
    double *values = test_allocate(METRIC_COUNT, sizeof *values);
    REQUIRE(which->take(&with, &of, values));
    return values;
}

static hebb_samples test_samples(opened_source self, size_t count)
{
    return first_samples(&self, fresh_stream(run_stream(&self.plan, 0)), count);
}

static double *some_weights(opened_source self, unsigned seed)
{
    return random_matrix(self.from->facts.outputs, self.from->facts.inputs, seed);
}

static double output(hebb_samples samples, const double *weights, size_t s, size_t i)
{
    double sum = 0;
    for (size_t j = 0; j < samples.inputs; j++)
        sum += weights[i * samples.inputs + j] * samples.x[s * samples.inputs + j];
    return sum;
}

TEST(weight_error_and_its_parts)
{
    const char *const sources[] = {"grid.input=9x7 grid.output=11x13", "gaussian.inputs=1500"};
    for (size_t k = 0; k < COUNT_OF(sources); k++) {
        opened_source self = open_source(supervised, sources[k]);
        const double *a = some_weights(self, 1), *b = some_weights(self, 2);
        const double *best = dense_optimum(self.from);
        double error = 0, bias2 = 0, variance = 0, pair[METRIC_COUNT];
        for (size_t at = 0; at < self.from->facts.inputs * self.from->facts.outputs; at++) {
            error += pow(a[at] - best[at], 2);
            bias2 += (a[at] - best[at]) * (b[at] - best[at]);
            variance += pow(a[at] - b[at], 2) / 2;
        }
        observed_pair both = {
            {a, b},
            {measured(&weight_error_measure, self, a), measured(&weight_error_measure, self, b)}};
        weight_error_measure.take_pair(&(measuring){.from = self.from}, &both, pair);
        CHECK_CLOSE(both.values[0][WEIGHT_ERROR], error, 1e-12);
        CHECK_NEAR(pair[BIAS2], bias2, 1e-10);
        CHECK_CLOSE(pair[VARIANCE], variance, 1e-12);
        CHECK_EQUAL(measured(&weight_error_measure, self, best)[WEIGHT_ERROR], 0);
    }
}

TEST(test_error_is_the_same_from_samples_and_from_moments)
{
    const char *const sources[] = {"grid.input=9x7 grid.output=17x17 grid.variance=3",
                                   "gaussian.inputs=70 gaussian.outputs=2"};
    for (size_t k = 0; k < 2 * COUNT_OF(sources); k++) {
        /* One checkpoint and few samples or outputs favour the samples, and many the moments. */
        size_t count = k == 0 ? 20 : 1100;
        opened_source self =
            open_source(supervised, test_format("%s run.checkpoints=%d run.test_samples=%zu",
                                                sources[k / 2], k % 2 ? 50 : 1, count));
        hebb_samples tests = test_samples(self, count);
        const double *weights = some_weights(self, 3);
        double error = 0;
        for (size_t s = 0; s < count; s++)
            for (size_t i = 0; i < tests.outputs; i++)
                error += pow(tests.t[s * tests.outputs + i] - output(tests, weights, s, i), 2);
        CHECK_CLOSE(measured(&test_error_measure, self, weights)[TEST_ERROR], error, 1e-11);
        CHECK_EQUAL(measured(&test_error_measure, self, dense_optimum(self.from))[TEST_ERROR], 0);
    }
}

TEST(test_samples_are_continuous_noise_free_and_not_trained_on)
{
    opened_source plain = open_source(supervised, "grid.input=4x5");
    const double *weights = some_weights(plain, 4);
    double expected = measured(&test_error_measure, plain, weights)[TEST_ERROR];
    opened_source binary = open_source(supervised, "grid.input=4x5 grid.values=binary");
    opened_source noisy = open_source(supervised, "grid.input=4x5 grid.noise=2");
    CHECK_EQUAL(measured(&test_error_measure, binary, weights)[TEST_ERROR], expected);
    CHECK_EQUAL(measured(&test_error_measure, noisy, weights)[TEST_ERROR], expected);
    CHECK(test_samples(plain, 1).x[0] != first_samples(&plain, run_stream(&plain.plan, 0), 1).x[0]);
}

TEST(equation_4_sums_the_variance_of_every_weight)
{
    opened_source self = open_source(supervised, "grid.input=3x2 grid.output=2x2 grid.noise=0.3 "
                                                 "run.update_variance=on run.test_samples=600");
    hebb_samples tests = test_samples(self, 600);
    const double *weights = some_weights(self, 5);
    double tt = 0, yy = 0, ty = 0;
    for (size_t at = 0; at < 24; at++) {
        double sum_a = 0, sum_b = 0;
        for (size_t s = 0; s < 600; s++) {
            double x = tests.x[s * 6 + at % 6];
            double a = tests.t[s * 4 + at / 6] * x, b = output(tests, weights, s, at / 6) * x;
            sum_a += a, sum_b += b, tt += a * a, yy += b * b, ty += a * b;
        }
        tt -= sum_a * sum_a / 600, yy -= sum_b * sum_b / 600, ty -= sum_a * sum_b / 600;
    }
    const double *values = measured(&update_variance_measure, self, weights);
    CHECK_CLOSE(values[VAR_TARGET], tt / 599, 1e-11);
    CHECK_CLOSE(values[VAR_OUTPUT], yy / 599, 1e-11);
    CHECK_NEAR(values[COV_TARGET_OUTPUT], ty / 599, 1e-11);
    CHECK_CLOSE(values[UPDATE_VARIANCE], (tt + yy - 2 * ty) / 599, 1e-11);
}

TEST(separation_depends_on_direction_alone)
{
    opened_source self = open_source((hebb_traits){.targets = HEBB_ZERO_ONE}, "gaussian.inputs=32");
    double *map = dense_optimum(open_source(supervised, "gaussian.inputs=32").from);
    for (size_t k = 0; k < 128; k++)
        map[k] *= k < 32 ? -1 : 7;
    const double *values = measured(&separation_measure, self, map);
    CHECK_EQUAL(values[TEST_ERROR], 1000);
    CHECK_EQUAL(values[ACCURACY], 0.75);
}

TEST(accuracy_on_binary_inputs_matches_a_plain_loop)
{
    for (hebb_signal coding = HEBB_ANY; coding <= HEBB_BINARY; coding++) {
        hebb_traits traits = {.activation = HEBB_STEP, .inputs = coding, .targets = HEBB_BINARY};
        opened_source self = open_source(traits, "grid.input=9x11 grid.output=7x8");
        const double *weights = some_weights(self, 1);
        hebb_samples samples = test_samples(self, 1000);
        size_t right = 0, m = samples.outputs;
        for (size_t k = 0; k < samples.count * m; k++)
            right += (output(samples, weights, k / m, k % m) >= 0) == (samples.t[k] == 1);
        CHECK_CLOSE(measured(&separation_measure, self, weights)[ACCURACY],
                    (double)right / (double)(samples.count * m), 1e-14);
    }
}

TEST(measures_are_offered_only_where_they_mean_something)
{
    hebb_traits top = seeking(HEBB_GOAL_TOP_COMPONENT);
    CHECK_EQUAL(offered(&weight_error_measure, open_source(supervised, "run.trials=1")),
                METRIC_BIT(WEIGHT_ERROR));
    CHECK(!offered(&weight_error_measure, open_source(top, "")));
    CHECK(!offered(&test_error_measure, open_source(supervised, "run.test_samples=0")));
    CHECK(!offered(&update_variance_measure, open_source(supervised, "")));
    CHECK(!offered(&norm_measure, open_source(supervised, "")));
    CHECK(!offered(&alignment_measure, open_source(top, "")));
    CHECK(!offered(&alignment_measure, open_source(top, "gaussian.correlation=0")));
    CHECK(!offered(&quantization_measure, open_source(top, "")));
}

TEST(norm_and_alignment_of_known_rows)
{
    /* The components are (1, 1) and then (1, -1). None is left for the third row. */
    const char *pair = "gaussian.inputs=2 gaussian.outputs=3";
    const double rows[] = {-3, -3, 4, 0, 0, 0};
    opened_source each = open_source(seeking(HEBB_GOAL_COMPONENTS), pair);
    opened_source top = open_source(seeking(HEBB_GOAL_TOP_COMPONENT), pair);
    CHECK_CLOSE(measured(&norm_measure, top, rows)[WEIGHT_NORM], (sqrt(18) + 4) / 3, 1e-15);
    CHECK_CLOSE(measured(&alignment_measure, each, rows)[ALIGNMENT], (1 + M_SQRT1_2) / 2, 1e-14);
    CHECK_CLOSE(measured(&alignment_measure, top, rows)[ALIGNMENT], (1 + M_SQRT1_2) / 3, 1e-14);
}

TEST(any_direction_among_tied_components_is_aligned)
{
    /* After the direction of the mean, all others tie. */
    opened_source self = open_source(seeking(HEBB_GOAL_COMPONENTS),
                                     "grid.input=5x1 grid.output=2x1 grid.values=binary "
                                     "grid.occupancy=0.2");
    const double inside[] = {1, 1, 1, 1, 1, 3, -1, 0, -4, 2};
    const double astride[] = {1, 1, 1, 1, 1, 1, 0, 0, 0, 0};
    CHECK_CLOSE(measured(&alignment_measure, self, inside)[ALIGNMENT], 1, 1e-14);
    CHECK_CLOSE(measured(&alignment_measure, self, astride)[ALIGNMENT], (1 + sqrt(0.8)) / 2, 1e-14);
}

TEST(quantization_error_is_the_distance_to_the_nearest_row)
{
    const size_t counts[] = {300, 30000}; /* held, and drawn again */
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        opened_source self = open_source(
            seeking(HEBB_GOAL_CLUSTERS),
            test_format("grid.input=7x5 grid.output=5x1 run.test_samples=%zu", counts[k]));
        hebb_samples tests = test_samples(self, counts[k]);
        const double *rows = some_weights(self, 6);
        double sum = 0;
        for (size_t s = 0; s < tests.count; s++) {
            double nearest = INFINITY;
            for (size_t i = 0; i < 5; i++) {
                double distance = 0;
                for (size_t j = 0; j < 35; j++)
                    distance += pow(tests.x[s * 35 + j] - rows[i * 35 + j], 2);
                nearest = fmin(nearest, distance);
            }
            sum += nearest;
        }
        CHECK_CLOSE(measured(&quantization_measure, self, rows)[QUANTIZATION_ERROR],
                    sum / (double)tests.count, 1e-12);
    }
}
