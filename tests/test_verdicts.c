/* Verdicts on curves whose truth is known, made up and simulated, and how they are printed. */
#include "core/memory.h"
#include "sim/findings.h"
#include "support/command.h"
#include "support/files.h"
#include "support/random.h"
#include "support/results.h"
#include <string.h>

#define SMALL "--no-plots --set grid.input=4x4 --set grid.output=4x4 --set run.samples=20000"

typedef hebb_theory curve(double samples);

static hebb_theory averaging(double n)
{
    return (hebb_theory){0, 50 / n};
}

static hebb_theory averaging_to_the_wrong_place(double n)
{
    return (hebb_theory){0.3, 500 / n};
}

static hebb_theory very_slow(double n)
{
    return (hebb_theory){exp(-n * 3e-7), 1e-10 * n};
}

static hebb_theory slow_and_annealed(double n)
{
    return (hebb_theory){pow(1 + n / 100, -0.08), 1e-5};
}

static hebb_theory jittering(double n)
{
    return (hebb_theory){exp(-n / 500), 0.01 * (1 - exp(-n / 500))};
}

static hebb_theory exact(double n)
{
    return (hebb_theory){0, 1e-30 + exp(-n / 500)};
}

static hebb_theory unstable(double n)
{
    return (hebb_theory){exp(-n / 500), exp(n / 30000) - 1};
}

/* The variance is at its peak, and so flat, at 1e5 samples. */
static hebb_theory nearly_unstable(double n)
{
    return (hebb_theory){exp(-n / 30000), exp(-n / 900000) - exp(-n / 30000)};
}

/* Starts from an error of 1. Each value scatters by up to `scatter` times the way that the curve
 * has come or has left to go, whichever is less, as real ones do. */
static series *made_up(curve *truth, size_t trials, size_t checkpoints, double scatter,
                       unsigned seed)
{
    static const plugin rule = {.rule.name = "mine"};
    series *made = test_allocate(1, sizeof *made);
    uint64_t *samples = test_allocate(checkpoints, sizeof *samples);
    *made = (series){
        .plugin = &rule,
        .plan = {.samples = 100000, .trials = trials, .checkpoints = checkpoints},
        .setup = {.rate = 0.5, .anneal = INFINITY},
        .facts.independent = true,
        .stable_rate = NAN,
        .baseline = 1,
        .target = 0.1,
        .metrics = METRIC_BIT(WEIGHT_ERROR) | METRIC_BIT(BIAS2) | METRIC_BIT(VARIANCE),
        .samples = samples,
        .outcome.start = {1, 1, 0},
        .tallies = test_allocate(3 * checkpoints, sizeof(tally)),
    };
    run_checkpoints(&made->plan, samples);
    const double *noise = random_matrix(checkpoints, 3 * trials, seed);
    for (size_t k = 0; k < checkpoints; k++) {
        hebb_theory parts = truth((double)samples[k]);
        double means[] = {parts.bias2 + parts.variance, parts.bias2, parts.variance};
        for (size_t m = 0; m < 3; m++)
            for (size_t trial = 0; trial < (m ? trials / 2 : trials); trial++)
                tally_add(&made->tallies[3 * k + m],
                          means[m] + scatter * fmin(means[m], fabs(1 - means[m])) * *noise++);
    }
    return made;
}

static const struct {
    curve *truth;
    verdict expected;
} known[] = {
    {averaging, CONVERGING},  {averaging_to_the_wrong_place, BIASED},
    {very_slow, CONVERGING},  {slow_and_annealed, CONVERGING},
    {jittering, NOISE_FLOOR}, {exact, CONVERGED},
    {unstable, GROWING},      {nearly_unstable, CONVERGING},
};

TEST(clear_curves_get_their_verdict)
{
    for (size_t k = 0; k < COUNT_OF(known); k++)
        CHECK_TEXT(verdict_names[findings_of(made_up(known[k].truth, 8, 30, 0.02, 1)).verdict],
                   verdict_names[known[k].expected]);
}

TEST(noisy_curves_get_it_or_none)
{
    size_t wrong = 0, undetermined = 0;
    for (unsigned seed = 1; seed <= 50; seed++)
        for (size_t k = 0; k < COUNT_OF(known); k++) {
            verdict found = findings_of(made_up(known[k].truth, 4, 30, 0.9, seed)).verdict;
            undetermined += found == UNDETERMINED;
            wrong += found != UNDETERMINED && found != known[k].expected;
        }
    CHECK_BELOW(wrong, 3);
    CHECK_BELOW(100, undetermined);
}

TEST(thin_evidence_gives_no_verdict)
{
    CHECK_EQUAL(findings_of(made_up(averaging, 1, 30, 0.02, 1)).verdict, UNDETERMINED);
    CHECK_EQUAL(findings_of(made_up(averaging, 8, 1, 0.02, 1)).verdict, UNDETERMINED);
    CHECK_EQUAL(findings_of(made_up(jittering, 8, 2, 0.02, 1)).verdict, UNDETERMINED);
    CHECK_EQUAL(findings_of(made_up(jittering, 8, 30, 0, 1)).verdict, UNDETERMINED);
    CHECK_EQUAL(findings_of(made_up(exact, 1, 1, 0, 1)).verdict, CONVERGED);
    /* One pair of trials cannot tell bias from variance. */
    CHECK_EQUAL(findings_of(made_up(jittering, 3, 30, 0.02, 1)).verdict, PLATEAU);
}

static size_t count_verdicts(const char *more, const char *wanted)
{
    REQUIRE_DONE(run_hebbsim("--no-plots --force -o out --set grid.input=3x3 --set grid.output=3x3 "
                             "--set run.samples=5000 --set run.trials=2 --set run.test_samples=0 "
                             "--set sweep.run.seed=1:20 %s",
                             more));
    size_t count = 0;
    for (const char *at = read_text("out/summary.json"); (at = strstr(at, wanted)); at++)
        count++;
    return count;
}

TEST(two_trials_decide_plain_curves)
{
    CHECK_BELOW(16, count_verdicts("--plugin=hebb", "converging"));
    CHECK_BELOW(
        16, count_verdicts("--plugin=delta --set delta.rate=0.03 --set grid.noise=0.2", "plateau"));
    CHECK_EQUAL(count_verdicts("--plugin=hebb --set grid.values=binary", "converging"), 0);
}

TEST(vast_targets_do_not_make_a_rule_without_any_converge)
{
    series *made = made_up(averaging, 8, 30, 0.02, 1);
    made->traits.targets = HEBB_NONE;
    made->baseline = 1e30;
    CHECK_EQUAL(findings_of(made).verdict, CONVERGING);
}

TEST(slope_target_and_baseline)
{
    series *made = made_up(averaging, 2, 30, 0, 1);
    findings found = findings_of(made);
    CHECK_NEAR(found.slope, -1, 1e-12);
    CHECK_NEAR(found.samples_to_target, 500, 1e-9);
    CHECK_EQUAL(found.standing, BEATS_BASELINE);
    CHECK(isnan(findings_of(made_up(very_slow, 2, 30, 0, 1)).samples_to_target));
    findings lone = findings_of(made_up(averaging, 2, 1, 0, 1));
    CHECK(isnan(lone.slope) && isnan(lone.samples_to_target));
    CHECK_EQUAL(findings_of(made_up(unstable, 2, 30, 0, 1)).standing, LOSES_TO_BASELINE);

    made->facts.patterns = true;
    found = findings_of(made);
    CHECK(found.verdict == UNDETERMINED && found.standing == NO_BASELINE && isnan(found.slope));
}

static const char *explained(const series *of)
{
    char text[1024];
    findings found = findings_of(of);
    findings_explain(of, &found, text, sizeof text);
    return test_format("%s", text);
}

TEST(causes_come_from_declarations_and_facts)
{
    CHECK_TEXT(explained(made_up(averaging, 8, 30, 0.02, 1)), "");
    CHECK_CONTAINS(explained(made_up(jittering, 8, 30, 0.02, 1)), "mine.anneal");

    series *biased = made_up(averaging_to_the_wrong_place, 8, 30, 0.02, 1);
    biased->facts.independent = false;
    CHECK_LACKS(explained(biased), "correlated");
    biased->traits.ignores_net = true;
    CHECK_CONTAINS(explained(biased), "correlated");

    series *lucky = made_up(averaging, 8, 30, 0.02, 1);
    lucky->stable_rate = 0.45;
    CHECK_CONTAINS(explained(lucky), "past the stable rate");

    series *runaway = made_up(unstable, 8, 30, 0.02, 1);
    runaway->stable_rate = 0.25;
    CHECK_CONTAINS(explained(runaway), "worse than zero weights");
    runaway->outcome.diverged_at = 300;
    CHECK_CONTAINS(explained(runaway), "diverged by sample 300");
    CHECK_CONTAINS(explained(runaway), "mine.rate below 0.25");
}

TEST(simulated_rules_get_their_verdict)
{
    static const char *const cases[][4] = {
        {"hebb", "", "converging", "±"},
        {"hebb", "--set grid.values=binary", "biased", "OR"},
        {"delta", "--set delta.rate=0.05", "converged", ""},
        {"delta", "--set delta.rate=1e-7", "converging", "slowly"},
        {"delta", "--set delta.rate=0.05 --set grid.noise=0.1", "noise_floor", "delta.anneal"},
        {"delta", "--set grid.noise=0.1", "converging", "automatic rate"},
        {"modified_hebb", "--set modified_hebb.u=current", "biased", "loses to baseline"},
        {"pseudoinverse", "--set run.trials=1", "converged", ""},
        {"unsupervised_hebb", "", "growing", "decay"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *folder = test_format("out%zu", k);
        command_result run = REQUIRE_DONE(
            run_hebbsim("--plugin=%s %s -o %s " SMALL, cases[k][0], cases[k][1], folder));
        CHECK_TEXT(text_in(summary_of(folder, cases[k][0]), "verdict"), cases[k][2]);
        CHECK_CONTAINS(run.out, cases[k][2]);
        CHECK_CONTAINS(run.out, cases[k][3]);
    }
}

TEST(losing_to_zero_weights_is_a_warning_with_a_cause)
{
    command_result run = REQUIRE_DONE(
        run_hebbsim("--plugin=hebb,delta --set gaussian.correlation=0.9 --set run.samples=5000 "
                    "--no-plots -o out"));
    CHECK_CONTAINS(run.err, "hebb: It ends");
    CHECK_CONTAINS(run.err, "correlated");
    CHECK_LACKS(run.err, "delta:");
}

TEST(weights_without_a_scale_are_not_judged)
{
    command_result run = REQUIRE_DONE(run_hebbsim("--plugin=perceptron -o out " SMALL));
    CHECK_CONTAINS(run.out, "judge it by accuracy");
    CHECK(json_is_null(json_object_get(summary_of("out", "perceptron"), "beats_baseline")));
}

TEST(continuous_and_binary_tasks_get_a_table_each)
{
    const char *text =
        REQUIRE_DONE(run_hebbsim("--plugin=modified_hebb,hebb,modified_delta -o out " SMALL)).out;
    const char *continuous = strstr(text, "continuous values");
    REQUIRE(continuous);
    CHECK_CONTAINS(test_format("%.*s", (int)(continuous - text), text), "  modified_delta ");
    CHECK_CONTAINS(continuous, "  hebb ");
    CHECK_LACKS(continuous, "  modified_");
}
