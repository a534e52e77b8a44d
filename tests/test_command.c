/* The run command from end to end: its files, its folder and its exit status. */
#include "support/command.h"
#include "support/files.h"
#include "support/results.h"

#define SMALL "--no-plots --set grid.input=4x4 --set grid.output=4x4 --set run.samples=200 "

TEST(results_depend_on_the_seed_and_not_on_the_threads)
{
    write_text("job.ini", "[run]\nsamples = 1500\ntrials = 3\ncheckpoints = 6\n"
                          "[grid]\ninput = 9x7\noutput = 15x9\n");
    REQUIRE_DONE(run_hebbsim("-c job.ini --no-plots -j 1 -o one"));
    for (int threads = 2; threads <= 7; threads += 5) {
        REQUIRE_DONE(run_hebbsim("-c job.ini --no-plots -j %d -o j%d", threads, threads));
        CHECK_STATUS(run_shell("diff -r one j%d", threads), 0);
    }
    REQUIRE_DONE(run_hebbsim("-c one/config.ini --no-plots -o again"));
    CHECK(same_files("one/curves.csv", "again/curves.csv"));
    REQUIRE_DONE(run_hebbsim("-c job.ini --no-plots --set run.seed=2 -o other"));
    CHECK(!same_files("one/curves.csv", "other/curves.csv"));
}

TEST(weights_are_averaged_over_the_trials)
{
    REQUIRE_DONE(run_hebbsim(SMALL "--plugin=hebb --set run.trials=2 -o out"));
    test_matrix first = read_npy("out/hebb/weights.npy"),
                mean = read_npy("out/hebb/weights_mean.npy");
    test_matrix variance = read_npy("out/hebb/weights_variance.npy");
    double total = 0;
    for (size_t k = 0; k < first.rows * first.columns; k++) {
        CHECK_NEAR(variance.values[k], 2 * pow(first.values[k] - mean.values[k], 2), 1e-14);
        total += variance.values[k];
    }
    CHECK_CLOSE(curve_last("out", "hebb", "variance", "mean"), total, 1e-12);
}

TEST(an_odd_trial_counts_for_all_but_the_pairs)
{
    REQUIRE_DONE(run_hebbsim(SMALL "--plugin=hebb --set run.trials=5 -o out"));
    CHECK_EQUAL(curve_last("out", "hebb", "weight_error", "n"), 5);
    CHECK_EQUAL(curve_last("out", "hebb", "bias2", "n"), 2);
}

TEST(divergence_stops_that_series_alone)
{
    command_result both =
        REQUIRE_DONE(run_hebbsim(SMALL "--plugin=hebb,delta --set delta.rate=1 -o out"));
    CHECK_CONTAINS(both.err, "delta.rate");
    CHECK_BELOW(number_in(summary_of("out", "delta"), "diverged_at"), 200);
    CHECK(isnan(number_in(summary_of("out", "hebb"), "diverged_at")));
    CHECK(file_exists("out/hebb/weights.npy") && !file_exists("out/delta"));
    CHECK_STATUS(run_hebbsim(SMALL "--plugin=delta --set delta.rate=1 -o alone"), 3);
}

TEST(without_a_folder_each_run_gets_a_new_one)
{
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim(SMALL "-q")).out, "results/");
    REQUIRE_DONE(run_hebbsim(SMALL "-q"));
    CHECK_TEXT(run_shell("ls results/*/curves.csv | wc -l").out, "2\n");
}

TEST(force_replaces_only_hebbsims_own_files)
{
    REQUIRE_DONE(run_hebbsim(SMALL "--plugin=hebb,modified_hebb -o out"));
    write_text("out/notes.txt", "mine");
    write_text("out/hebb/notes.txt", "mine too");
    CHECK_REFUSED(run_hebbsim(SMALL "--plugin=delta -o out"), "not empty", "--force");
    CHECK(file_exists("out/hebb/weights.npy") && !file_exists("out/.hebbsim-work"));

    REQUIRE_DONE(run_hebbsim(SMALL "--plugin=delta -o out --force"));
    CHECK(file_exists("out/delta/weights.npy") && !file_exists("out/hebb/weights.npy"));
    CHECK(!file_exists("out/modified_hebb"));
    CHECK_TEXT(read_text("out/notes.txt"), "mine");
    CHECK_TEXT(read_text("out/hebb/notes.txt"), "mine too");
}

TEST(force_spares_what_only_looks_like_its_own)
{
    REQUIRE_DONE(run_shell("mkdir out && echo mine >out/config.ini && echo mine >outside"));
    CHECK_REFUSED(run_hebbsim(SMALL "-o out --force"), "config.ini");
    write_text("out/summary.json", "{\"format\": 1, \"files\": [\"../outside\"]}");
    REQUIRE_DONE(run_hebbsim(SMALL "-o out --force"));
    CHECK(file_exists("outside"));
}

TEST(a_failed_write_keeps_the_earlier_results)
{
    REQUIRE_DONE(run_hebbsim(SMALL "--plugin=hebb -o out && cp -r out before"));
    command_result cut =
        run_shell("ulimit -f 100; " HEBBSIM " --plugin=hebb --no-plots -o out --force "
                  "--set run.samples=10 --set run.trials=1");
    CHECK_STATUS(cut, 1);
    CHECK_CONTAINS(cut.err, "File too large");
    CHECK_STATUS(run_shell("diff -r before out"), 0);
}

TEST(what_is_past_a_limit_is_refused_and_leaves_nothing)
{
    CHECK_REFUSED(run_hebbsim("--set run.samples=1000000000001"), "run.samples");
    CHECK_REFUSED(run_hebbsim("--set run.trials=1000001"), "run.trials");
    CHECK_REFUSED(run_hebbsim("--set grid.input=1025x1024"), "grid.input");
    CHECK_REFUSED(run_hebbsim("--set grid.input=1024x1024 --set grid.output=1024x1024"), "memory",
                  "GB");
    CHECK_REFUSED(run_hebbsim(SMALL "--set run.samples=1e9 --set run.checkpoints=1e6 "
                                    "--set sweep.run.seed=1:10000:1"),
                  "memory");
    CHECK(!file_exists("results"));
}

/* The address sanitizer cannot start under such a cap. */
#ifndef __SANITIZE_ADDRESS__
TEST(the_memory_estimate_respects_a_cap)
{
    CHECK_REFUSED(run_shell("ulimit -v 2000000; OPENBLAS_NUM_THREADS=1 " HEBBSIM " -j 2 "
                            "--set grid.input=80x80 --set grid.output=80x80"),
                  "memory");
}
#endif

TEST(a_bare_command_explains_itself)
{
    CHECK_CONTAINS(REQUIRE_DONE(run_shell(HEBBSIM)).out, "--plugin");
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("--version")).out, PACKAGE_VERSION);
    CHECK_REFUSED(run_hebbsim("aply"), "'apply'");
    CHECK_STATUS(run_hebbsim("--version >/dev/full"), 1);
}
