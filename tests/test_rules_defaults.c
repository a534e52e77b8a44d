/* With no rate given, each rule does its job on every kind of source, in any unit. */
#include "core/matrix.h"
#include "core/memory.h"
#include "support/command.h"
#include "support/online.h"
#include "support/random.h"
#include "support/results.h"

#define SMALL "--set grid.input=4x4 --set grid.output=4x4"

static const double UNITS[] = {1e-9, 1, 1e9};

static void run(const char *rules, unsigned samples, const char *settings)
{
    REQUIRE_DONE(run_hebbsim("--plugin=%s --set run.samples=%u --set run.trials=2 "
                             "--set run.test_samples=10 %s -o out --force --no-plots",
                             rules, samples, settings));
}

static double last(const char *rule, const char *metric)
{
    return curve_last("out", rule, metric, "mean");
}

TEST(delta_and_nlms_solve_noise_free_sources_exactly)
{
    static const char *const sources[] = {
        SMALL " --set grid.variance=1e-12",
        SMALL " --set grid.variance=1e12 --set grid.distribution=gaussian",
        "--set grid.input=1x1 --set grid.output=1x1 --set grid.distribution=gaussian",
        "--set gaussian.inputs=8 --set gaussian.correlation=-0.8",
    };
    for (size_t k = 0; k < COUNT_OF(sources); k++) {
        run("delta,nlms", 8000, sources[k]);
        CHECK_BELOW(last("delta", "weight_error"), 1e-20);
        CHECK_BELOW(last("nlms", "weight_error"), 1e-20);
    }
}

TEST(delta_and_nlms_anneal_through_noise)
{
    run("delta,nlms,pseudoinverse", 10000, SMALL " --set grid.noise=2");
    CHECK_BELOW(last("delta", "weight_error"), 2 * last("pseudoinverse", "weight_error"));
    CHECK_BELOW(last("nlms", "weight_error"), 2 * last("pseudoinverse", "weight_error"));
    run("delta,nlms,pseudoinverse", 10000, "--set gaussian.noise=0.5");
    CHECK_BELOW(last("delta", "weight_error"), 4 * last("pseudoinverse", "weight_error"));
    CHECK_BELOW(last("nlms", "weight_error"), 4 * last("pseudoinverse", "weight_error"));
}

TEST(modified_delta_beats_modified_hebb_on_sparse_dense_and_coarse_grids)
{
    static const char *const grids[] = {"occupancy=0.03", "occupancy=0.5", "occupancy=0.9",
                                        "cell=2",         "cell=0.4",      "points=poisson"};
    for (size_t k = 0; k < COUNT_OF(grids); k++) {
        run("modified_delta,modified_hebb", 30000, test_format(SMALL " --set grid.%s", grids[k]));
        CHECK_BELOW(last("modified_delta", "weight_error"), last("modified_hebb", "weight_error"));
    }
}

TEST(oja_finds_the_top_component)
{
    run("oja", 20000, "--set gaussian.inputs=12");
    CHECK_BELOW(0.99, last("oja", "alignment"));
    CHECK_NEAR(last("oja", "weight_norm"), 1, 0.01);
}

TEST(unsupervised_hebb_grows_without_diverging_unless_its_output_is_bounded)
{
    run("unsupervised_hebb", 5000, SMALL " --set grid.variance=1e6");
    CHECK_TEXT(text_in(summary_of("out", "unsupervised_hebb"), "verdict"), "growing");
    run("unsupervised_hebb", 30, SMALL);
    CHECK_BELOW(2, last("unsupervised_hebb", "weight_norm"));
    run("unsupervised_hebb", 5000,
        SMALL " --set unsupervised_hebb.transfer=tanh --set unsupervised_hebb.decay=0.01");
    CHECK_NEAR(last("unsupervised_hebb", "weight_norm"), 1.5, 1);
}

TEST(the_perceptron_parts_separable_classes)
{
    run("perceptron", 5000, "--set gaussian.inputs=4 --set run.test_samples=2000");
    CHECK_BELOW(0.95, last("perceptron", "accuracy"));
}

TEST(the_instar_refuses_to_choose_a_rate_for_negative_targets)
{
    CHECK_REFUSED(run_hebbsim("--plugin=instar --set grid.values=continuous"), "negative target");
}

static double *scaled(double *values, size_t count, double unit)
{
    for (size_t k = 0; k < count; k++)
        values[k] *= unit;
    return values;
}

static double squared_error(const hebb_samples *samples, const double *weights)
{
    double sum = 0;
    for (size_t s = 0; s < samples->count; s++) {
        double y = dot(weights, samples->x + s * samples->inputs, samples->inputs);
        sum += (samples->t[s] - y) * (samples->t[s] - y);
    }
    return sum;
}

static hebb_samples noisy_rows(size_t count, size_t inputs, double unit)
{
    double *x = random_matrix(count, inputs, 1), *t = random_matrix(count, 1, 2);
    const double *map = random_matrix(1, inputs, 3);
    for (size_t s = 0; s < count; s++)
        t[s] += dot(map, x + s * inputs, inputs);
    return (hebb_samples){count, inputs, 1, scaled(x, count * inputs, unit), t};
}

TEST(noisy_rows_in_any_unit_end_near_least_squares)
{
    for (size_t k = 0; k < COUNT_OF(UNITS); k++) {
        hebb_samples rows = noisy_rows(40000, 10, UNITS[k]);
        double least =
            squared_error(&rows, engine_weights("pseudoinverse", nullptr, &rows, nullptr));
        CHECK_BELOW(squared_error(&rows, engine_weights("delta", nullptr, &rows, nullptr)),
                    1.1 * least);
        CHECK_BELOW(squared_error(&rows, engine_weights("nlms", nullptr, &rows, nullptr)),
                    1.1 * least);
    }
}

/* The rows of a `size` by `size` identity matrix, over and over. */
static hebb_samples one_hot_rows(size_t count, size_t size, double unit)
{
    double *x = test_allocate(count * size, sizeof *x);
    for (size_t s = 0; s < count; s++)
        x[s * size + s % size] = unit;
    return (hebb_samples){count, size, 1, x, nullptr};
}

/* A unit comes to answer one of K patterns with K. One that starts below 0 for all falls silent. */
TEST(bcm_picks_one_pattern_in_any_unit)
{
    for (size_t k = 0; k < COUNT_OF(UNITS); k++) {
        hebb_samples rows = one_hot_rows(60000, 3, UNITS[k]);
        rows.outputs = 4;
        double *answers = scaled(engine_weights("bcm", nullptr, &rows, nullptr), 12, UNITS[k]);
        size_t selective = 0;
        for (const double *y = answers; y < answers + 12; y += 3) {
            double best = fmax(y[0], fmax(y[1], y[2])), expected = best > 0 ? 3 : 0;
            CHECK_NEAR(best, expected, 0.1);
            CHECK_NEAR(sqrt(dot(y, y, 3)), expected, 0.1);
            selective += best > 0;
        }
        CHECK_BELOW(1, selective);
    }
}

TEST(the_instar_finds_the_mean_input_of_its_class_in_any_unit)
{
    for (size_t k = 0; k < COUNT_OF(UNITS); k++) {
        hebb_samples rows = one_hot_rows(4000, 4, UNITS[k]);
        double *targets = test_allocate(rows.count, sizeof *targets);
        for (size_t s = 0; s < rows.count; s++)
            targets[s] = s % 4 < 2;
        rows.t = targets;
        double *weights =
            scaled(engine_weights("instar", nullptr, &rows, nullptr), 4, 1 / UNITS[k]);
        CHECK_ALL_NEAR(weights, ((double[]){0.5, 0.5, 0, 0}), 4, 0.01);
    }
}

TEST(no_rule_is_thrown_by_one_huge_row_or_by_inputs_that_are_all_zero)
{
    static const char *const rules[] = {"delta", "nlms", "oja", "bcm", "unsupervised_hebb"};
    hebb_samples spiked = noisy_rows(2000, 5, 1), empty = noisy_rows(50, 5, 0);
    scaled((double *)spiked.x + 500, 5, 1e4);
    for (size_t k = 0; k < COUNT_OF(rules); k++) {
        double *weights = engine_weights(rules[k], nullptr, &spiked, nullptr);
        CHECK_BELOW(dot(weights, weights, 5), 10);
        weights = engine_weights(rules[k], nullptr, &empty, nullptr);
        CHECK_BELOW(dot(weights, weights, 5), 1.001);
    }
}
