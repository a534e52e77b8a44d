/* The rules' closed forms: against figures worked out apart, and against the measurements. */
#include "core/learner.h"
#include "support/command.h"
#include "support/results.h"

#define SMALL "--set grid.input=4x4 --set grid.output=4x4 --set run.test_samples=1"

static void run(const char *rule, const char *settings)
{
    REQUIRE_DONE(run_hebbsim("--plugin=%s %s --set run.checkpoints=1 -o out --force --no-plots",
                             rule, settings));
}

static double theory_of(const char *rule, const char *metric)
{
    return curve_last("out", rule, metric, "theory");
}

/* Within two half-widths of the 95% interval, which itself must be narrow. */
static void check_theory_holds(const char *rule, const char *settings)
{
    run(rule, test_format(SMALL " --set run.samples=300 --set run.trials=400 %s", settings));
    const char *metrics[] = {"weight_error", "bias2", "variance"};
    for (size_t k = 0; k < 3; k++) {
        double mean = curve_last("out", rule, metrics[k], "mean");
        double margin = 2 * (curve_last("out", rule, metrics[k], "ci_high") - mean);
        CHECK_NEAR(mean, theory_of(rule, metrics[k]), margin);
        CHECK_BELOW(margin, 0.1 * theory_of(rule, "weight_error"));
    }
}

TEST(hebb_theory_holds)
{
    check_theory_holds("hebb", "--set grid.variance=3 --set grid.noise=0.8");
    check_theory_holds("hebb", "--set grid.distribution=sign");
    check_theory_holds("hebb", "--set grid.values=binary --set grid.occupancy=0.3");
}

TEST(delta_theory_holds)
{
    check_theory_holds("delta", "--set grid.variance=3 --set grid.noise=0.8");
    check_theory_holds("delta", "--set grid.distribution=gaussian --set grid.noise=0.3 "
                                "--set delta.rate=0.01 --set delta.anneal=100");
}

TEST(modified_hebb_theory_holds)
{
    check_theory_holds("modified_hebb", "--set modified_hebb.u=known --set grid.occupancy=0.3");
    check_theory_holds("modified_hebb", "--set modified_hebb.u=known --set grid.points=poisson");
}

TEST(the_default_grid_has_its_known_constants)
{
    run("hebb,modified_hebb", "--set grid.values=binary --set modified_hebb.u=known "
                              "--set run.samples=10 --set run.trials=2 --set run.test_samples=1");
    CHECK_NEAR(theory_of("hebb", "bias2"), 4.664, 5e-4);
    CHECK_NEAR(10 * theory_of("hebb", "variance"), 65474, 0.5);
    CHECK_NEAR(10 * theory_of("modified_hebb", "variance"), 403797, 0.5);
}

TEST(there_is_no_theory_where_its_assumptions_fail)
{
    static const char *const cases[][2] = {
        {"hebb", "--set gaussian.correlation=0.5"},
        {"delta", "--set gaussian.correlation=0.5"},
        {"hebb", SMALL " --set hebb.average=false"},
        {"hebb", SMALL " --set grid.values=binary --set grid.points=9"},
        {"delta", SMALL " --set grid.values=binary"},
        {"modified_hebb", SMALL},
        {"modified_hebb", SMALL " --set modified_hebb.u=known --set grid.points=9"},
        {"modified_hebb", SMALL " --set modified_hebb.u=known --set grid.cell=3"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        run(cases[k][0], test_format("%s --set run.samples=20", cases[k][1]));
        CHECK_THAT(isnan(theory_of(cases[k][0], "weight_error")), "%s %s", cases[k][0],
                   cases[k][1]);
    }
}

/* One weight whose optimum is 2, with Gaussian inputs of variance 1 and noise of 0.5. */
static double delta_theory(double rate, double anneal, uint64_t samples)
{
    hebb_error error;
    plugin delta;
    REQUIRE_OK(plugin_find(&delta, "delta", &error), &error);
    hebb_sparse optimum = {(size_t[]){0, 1}, (uint32_t[]){0}, (double[]){2}};
    hebb_source source = {.inputs = 1,
                          .outputs = 1,
                          .input.mean_square = 1,
                          .independent = true,
                          .kurtosis = 3,
                          .noise = 0.5,
                          .optimum = &optimum};
    hebb_theory theory;
    REQUIRE(delta.rule.theory(&(hebb_setup){&source, .rate = rate, .anneal = anneal}, 1, &samples,
                              &theory));
    return theory.bias2 + theory.variance;
}

TEST(delta_theory_leaps_through_long_runs_without_losing_accuracy)
{
    double error = 4;
    for (int t = 0; t < 3000000; t++) {
        double g = 0.01 / (1 + t / 100.0);
        error = (1 - 2 * g + 3 * g * g) * error + g * g / 4;
    }
    CHECK_CLOSE(delta_theory(0.01, 100, 3000000), error, 1e-8);
    CHECK_CLOSE(delta_theory(0.01, 100, 1000000000000), 0.25e-12, 1e-4);
    CHECK_CLOSE(delta_theory(0.01, INFINITY, 1000000000000), 0.01 / 4 / (2 - 0.03), 1e-12);
}
