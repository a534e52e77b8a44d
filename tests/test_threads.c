/* However the threads share a single trial, its results are the same bytes. */
#include "support/command.h"

static void check_same_at_any_threads(const char *job)
{
    const char *common = "--no-plots --set run.trials=1 --set run.checkpoints=7";
    REQUIRE_DONE(run_hebbsim("%s %s -j 1 -o one", common, job));
    for (int threads = 2; threads <= 19; threads += 17) {
        REQUIRE_DONE(run_hebbsim("%s %s -j %d -o j%d", common, job, threads, threads));
        CHECK_STATUS(run_shell("diff -r one j%d", threads), 0);
    }
}

TEST(a_narrow_network_whose_samples_are_drawn_ahead)
{
    check_same_at_any_threads("--plugin=delta --set gaussian.inputs=3 --set gaussian.outputs=2 "
                              "--set gaussian.noise=1 --set run.samples=30001");
}

TEST(a_coupled_rule_without_targets)
{
    check_same_at_any_threads("--plugin=kohonen --set gaussian.inputs=9 --set run.samples=17000");
}

TEST(many_panels_of_binary_samples)
{
    check_same_at_any_threads("--plugin=perceptron,instar,outstar --set grid.input=7x7 "
                              "--set grid.output=15x9 --set run.samples=4500");
}
