/* Associative memories from the command line: the textbook's digits, and capacity. */
#include "support/command.h"
#include "support/files.h"
#include "support/results.h"
#include <stdlib.h>
#include <string.h>

#define EXAMPLES "'" SOURCE_DIR "/examples'"
#define DIGITS "--set patterns.file=" EXAMPLES "/digits.txt"

static command_result run_into(const char *folder, const char *words)
{
    return REQUIRE_DONE(run_hebbsim("%s -o %s --no-plots --force", words, folder));
}

static double final(const char *rule, const char *metric)
{
    return curve_last("out", rule, metric, "mean");
}

static void check_digit_rates(const char *rule, const double *wanted, double tolerance)
{
    const char *table = read_text("out/recall.csv");
    for (size_t p = 0; p < 3; p++) {
        const char *start = test_format("\n%s,%zu,", rule, p), *row = strstr(table, start);
        REQUIRE(row);
        CHECK_NEAR(strtod(row + strlen(start), nullptr), wanted[p], tolerance);
    }
}

TEST(weights_are_outer_products_of_the_digits_scanned_by_column)
{
    static const char *const digits[] = {".####.#....##....##....#.####.",
                                         "......#.....######............",
                                         "#.....#..####..#.#.##..#.....#"};
    run_into("out", "-c " EXAMPLES "/digits-half-hidden.ini");
    double wanted[900] = {};
    for (size_t p = 0; p < 3; p++)
        for (size_t k = 0; k < 900; k++)
            wanted[k] += digits[p][k / 30] == digits[p][k % 30] ? 1 : -1;
    CHECK_ALL_NEAR(read_npy("out/hebb/weights.npy").values, wanted, 900, 0);
}

TEST(half_hidden_digits_are_all_recalled)
{
    command_result run = run_into("out", "-c " EXAMPLES "/digits-half-hidden.ini");
    check_digit_rates("hebb", (double[]){1, 1, 1}, 0);
    CHECK_EQUAL(final("hebb", "bit_error"), 0);
    CHECK_CONTAINS(run.out, "recalled  .###.      .##..      ###..");
}

TEST(with_two_thirds_hidden_only_the_one_is_recalled)
{
    for (size_t by_rows = 0; by_rows < 2; by_rows++) {
        run_into("out", test_format("-c " EXAMPLES "/digits-two-thirds-hidden.ini %s",
                                    by_rows ? "--set patterns.scan=rows" : ""));
        check_digit_rates("hebb", (double[]){0, 1, 0}, 0);
        CHECK_NEAR(final("hebb", "spurious_rate"), 2.0 / 3, 1e-15);
    }
}

/* The rates over every choice of seven pixels. Four standard errors of 80000 probes are 0.005. */
TEST(seven_flips_are_repaired_as_often_as_a_full_count_says)
{
    run_into("out", "-c " EXAMPLES
                    "/digits-seven-flips.ini --set run.checkpoints=1 --set hebb.average=true");
    check_digit_rates("hebb", (double[]){0.9667, 0.8650, 0.9272}, 0.005);
    check_digit_rates("pseudoinverse", (double[]){0.9625, 0.9496, 0.9589}, 0.005);
}

TEST(capacity_of_three_rules)
{
    command_result run = run_into(
        "out",
        "--plugin=hebb,storkey,pseudoinverse --set patterns.random=120 --set patterns.shape=20x10 "
        "--set patterns.zero_diagonal=true --set recall.steps=50 --set run.trials=2 --set "
        "run.spacing=linear "
        "--set run.checkpoints=12");
    CHECK_BELOW(curve_at("out", "hebb", "bit_error", "mean", 20), 0.01);
    CHECK_BELOW(0.1, curve_at("out", "hebb", "bit_error", "mean", 50));
    CHECK_BELOW(curve_at("out", "storkey", "bit_error", "mean", 50), 0.01);
    CHECK_BELOW(0.1, final("storkey", "bit_error"));
    CHECK_EQUAL(final("pseudoinverse", "recall_rate"), 1);
    CHECK_CONTAINS(run.out, "pseudoinverse: with all 120 patterns, or 0.6 n");
    test_matrix weights = read_npy("out/pseudoinverse/weights.npy");
    CHECK(weights.values[0] == 0 && weights.values[1] != 0);
    CHECK_BELOW(0, curve_last("out", "hebb", "bit_error", "sd")); /* new patterns in each trial */
}

/* Flipping every pixel recalls the inverse, which here is stored second. */
TEST(a_result_is_spurious_until_it_has_been_stored)
{
    write_text("p.txt", "1 1 0 1 0\n0 0 1 0 1\n");
    run_into("out",
             "--plugin=hebb --set patterns.file=p.txt --set recall.flip=5 --set recall.probes=1");
    CHECK_EQUAL(curve_at("out", "hebb", "spurious_rate", "mean", 1), 1);
    CHECK_EQUAL(final("hebb", "spurious_rate"), 0);
    CHECK_EQUAL(final("hebb", "bit_error"), 1);
    CHECK_CONTAINS(read_text("out/recall.csv"), "hebb,0,0\nhebb,1,0\n");
}

TEST(rules_of_every_coding_recall_separate_bars)
{
    static const char *const rules[] = {"delta",   "perceptron",     "instar",
                                        "outstar", "modified_delta", "rls"};
    write_text("bars.txt",
               "######\n......\n......\n\n......\n######\n......\n\n......\n......\n######\n");
    for (size_t r = 0; r < sizeof rules / sizeof *rules; r++) {
        run_into("out",
                 test_format("--plugin=%s --set patterns.file=bars.txt --set patterns.epochs=300 "
                             "--set recall.flip=1 --set run.trials=1 --set run.checkpoints=1",
                             rules[r]));
        CHECK_THAT(final(rules[r], "bit_error") < 1.0 / 18, "%s", rules[r]);
    }
}

TEST(threads_change_nothing)
{
    const char *words =
        "--plugin=hebb,storkey --set patterns.random=300 --set patterns.shape=15x10 "
        "--set recall.flip=9 --set recall.steps=4 --set recall.order=sequential "
        "--set run.trials=1 --set run.checkpoints=4 --set recall.probes=200";
    run_into("one", test_format("%s -j 1", words));
    run_into("three", test_format("%s -j 3", words));
    CHECK(same_files("one/curves.csv", "three/curves.csv"));
    CHECK(same_files("one/recall.csv", "three/recall.csv"));
    CHECK(same_files("one/storkey/weights.npy", "three/storkey/weights.npy"));
}

TEST(apply_cleans_up_damaged_patterns)
{
    run_into("out", "-c " EXAMPLES "/digits-half-hidden.ini");
    const char *apply = "apply out/hebb " EXAMPLES "/digits-damaged.txt";
    CHECK_TEXT(REQUIRE_DONE(run_hebbsim("%s -o clean.txt", apply)).err, "");
    CHECK_TEXT(read_text("clean.txt"),
               strstr(read_text(SOURCE_DIR "/examples/digits.txt"), ".###."));

    const char *table = REQUIRE_DONE(run_hebbsim("%s", apply)).out;
    CHECK_CONTAINS(table, "\n-1,1,1,1,1,-1,1,-1,-1,-1,-1,1,1,-1,");
    write_text("clean.csv", table);
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("apply out/hebb clean.csv -o again.npy")).err,
                   "patterns.scan = columns");
    REQUIRE_DONE(run_hebbsim("apply out/hebb again.npy -o again.txt"));
    CHECK(same_files("clean.txt", "again.txt"));

    write_text("small.txt", "#.\n.#\n");
    CHECK_REFUSED(run_hebbsim("apply out/hebb small.txt"), "small.txt", "2x2", "5x6");
}

TEST(mistakes_name_their_key)
{
    write_text("row.txt", "1 0 1 1\n");
    CHECK_REFUSED(run_hebbsim(DIGITS " --set recall.flip=31 -o out"), "recall.flip", "30");
    CHECK_REFUSED(run_hebbsim(DIGITS " --set patterns.random=3 -o out"), "patterns.random");
    CHECK_REFUSED(run_hebbsim("--set patterns.random=3 -o out"), "patterns.shape");
    CHECK_REFUSED(run_hebbsim("--set patterns.scan=rows -o out"), "patterns.file");
    CHECK_REFUSED(run_hebbsim("--set patterns.random=1e6 --set patterns.shape=99x99 -o out"),
                  "limit");
    CHECK_REFUSED(run_hebbsim("--set patterns.file=row.txt --set recall.hide=0.5 -o out"),
                  "recall.hide", "patterns.shape");
    CHECK(!file_exists("out"));
}

/* Later passes start in the middle of a chunk of samples, and must meet the same patterns. */
TEST(random_patterns_repeat_in_each_epoch)
{
    const char *words = "--plugin=hebb --set hebb.average=false --set patterns.random=300 "
                        "--set patterns.shape=7x5 --set run.trials=1 --set run.checkpoints=1";
    run_into("once", words);
    run_into("thrice", test_format("%s --set patterns.epochs=3", words));
    test_matrix once = read_npy("once/hebb/weights.npy");
    for (size_t k = 0; k < once.rows * once.columns; k++)
        once.values[k] *= 3;
    CHECK_ALL_NEAR(read_npy("thrice/hebb/weights.npy").values, once.values,
                   once.rows * once.columns, 0);
}
