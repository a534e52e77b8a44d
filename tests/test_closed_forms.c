/* Whole runs on generated sources: measured errors against closed forms, and their intervals. */
#include "core/matrix.h"
#include "core/memory.h"
#include "support/command.h"
#include "support/files.h"
#include "support/generated.h"
#include "support/results.h"

#define SMALL "--no-plots -o out --set grid.input=4x4 --set grid.output=4x4 "

static double small_optimum_norm2()
{
    return open_source((hebb_traits){}, "grid.input=4x4 grid.output=4x4").from->baseline;
}

/* The theory column is filled, and the mean is within four standard errors of it. */
static void check_against_theory(const char *rule, const char *name)
{
    double theory = curve_last("out", rule, name, "theory");
    double sd = curve_last("out", rule, name, "sd"), n = curve_last("out", rule, name, "n");
    double mean = curve_last("out", rule, name, "mean");
    CHECK_THAT(fabs(mean - theory) < 4 * sd / sqrt(n), "%s's %s is %g, against %g in theory", rule,
               name, mean, theory);
}

static void check_errors_against_theory(const char *rule)
{
    const char *const names[] = {"weight_error", "bias2", "variance", "test_error"};
    for (size_t k = 0; k < COUNT_OF(names); k++)
        check_against_theory(rule, names[k]);
}

TEST(continuous_errors_and_equation_4_follow_theory)
{
    REQUIRE_DONE(run_hebbsim(SMALL "--plugin=hebb,delta --set run.samples=100 --set run.trials=400 "
                                   "--set run.checkpoints=2 --set run.test_samples=100 "
                                   "--set grid.variance=2 --set grid.noise=0.3 "
                                   "--set delta.rate=0.004 --set run.update_variance=on"));
    double hebb = ((16 + 1.8 - 2) * small_optimum_norm2() + 256 * 0.09 / 2) / 100;
    CHECK_CLOSE(curve_last("out", "hebb", "weight_error", "mean"), hebb, 0.03);
    CHECK_CLOSE(curve_last("out", "hebb", "test_error", "theory"), 100 * 2 * hebb, 1e-12);
    check_errors_against_theory("hebb");
    check_errors_against_theory("delta");
    check_against_theory("hebb", "var_output");
    check_against_theory("hebb", "cov_target_output");
    check_against_theory("delta", "var_target");
    check_against_theory("delta", "update_variance");
    CHECK(isnan(curve_last("out", "delta", "var_output", "theory")));
}

TEST(binary_errors_follow_theory_for_both_independent_samplers)
{
    const char *const samplers[] = {"one_per_cell", "poisson"};
    for (size_t k = 0; k < COUNT_OF(samplers); k++) {
        REQUIRE_DONE(run_hebbsim(SMALL "--force --plugin=hebb,modified_hebb --set run.samples=1000 "
                                       "--set run.trials=200 --set run.checkpoints=1 "
                                       "--set run.test_samples=100 --set modified_hebb.u=known "
                                       "--set grid.values=binary --set grid.occupancy=0.3 "
                                       "--set grid.points=%s",
                                 samplers[k]));
        check_errors_against_theory("hebb");
        check_errors_against_theory("modified_hebb");
    }
}

TEST(intervals_cover_the_truth_95_times_in_100)
{
    write_text("seeds.ini", "[sweep]\nrun.seed = 1:400:1\n");
    REQUIRE_DONE(run_hebbsim(SMALL "-q -c seeds.ini --plugin=hebb --set run.samples=200 "
                                   "--set run.trials=6 --set run.checkpoints=1 "
                                   "--set run.test_samples=0"));
    double truth = (16 + 1.8 - 2) * small_optimum_norm2() / 200, covered = 0;
    for (int seed = 1; seed <= 400; seed++) {
        const char *point = test_format("hebb,%d", seed);
        covered += curve_last("out", point, "weight_error", "ci_low") < truth &&
                   truth < curve_last("out", point, "weight_error", "ci_high");
    }
    CHECK_NEAR(covered / 400, 0.95, 0.035);
}

TEST(correlated_inputs_bias_hebb_and_not_delta)
{
    REQUIRE_DONE(run_hebbsim("--no-plots -o out --plugin=hebb,delta --set gaussian.inputs=5 "
                             "--set gaussian.correlation=-0.6 --set run.samples=20000"));
    const source *from =
        open_source((hebb_traits){}, "gaussian.inputs=5 gaussian.correlation=-0.6").from;
    const double *map = dense_optimum(from);
    double covariance[25], limit[20];
    REQUIRE(from->type->second_moments(from, covariance));
    multiply(limit, 5, 0, 1, hebb_view(map, 4, 5, 5), hebb_view(covariance, 5, 5, 5));
    CHECK_ALL_NEAR(read_npy("out/hebb/weights_mean.npy").values, limit, 20, 0.02);
    CHECK_ALL_NEAR(read_npy("out/delta/weights.npy").values, map, 20, 1e-9);
}

TEST(on_the_grid_accuracy_stands_beside_the_linear_errors)
{
    REQUIRE_DONE(run_hebbsim(SMALL
                             "--plugin=perceptron --set run.samples=2000 --set grid.rotation=0 "
                             "--set grid.shift_x=0 --set grid.shift_y=0"));
    CHECK_BELOW(0.99, curve_last("out", "perceptron", "accuracy", "mean"));
    CHECK_BELOW(1000, curve_last("out", "perceptron", "test_error", "mean"));
}

TEST(the_perceptron_separates_gaussian_targets)
{
    REQUIRE_DONE(run_hebbsim("--no-plots -o out --plugin=perceptron --set gaussian.inputs=8 "
                             "--set run.samples=20000 --set run.trials=2"));
    CHECK_BELOW(0.97, curve_last("out", "perceptron", "accuracy", "mean"));
}
