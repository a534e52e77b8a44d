/* The [data] source and its measures. */
#include "core/team.h"
#include "io/npy.h"
#include "sim/data/data.h"
#include "sim/data/order.h"
#include "sim/data/predictions.h"
#include "support/command.h"
#include "support/files.h"
#include "support/generated.h"
#include "support/loading.h"
#include "support/random.h"
#include "support/results.h"
#include <string.h>

#define RUN "--no-plots --force -o out "
#define ARRAYS RUN "--set data.inputs=x.npy --set data.targets=t.npy "
#define TABLE RUN "--set data.inputs=t.csv "

constexpr size_t ROWS = 3000;
constexpr size_t INPUTS = 6;

/* Writes x.npy and t.npy, whose one target is a linear map of the inputs, plus offset and noise. */
static hebb_samples write_arrays(double stretch, double offset, double noise)
{
    double *x = random_matrix(ROWS, INPUTS, 1), *t = random_matrix(ROWS, 1, 2);
    for (size_t r = 0; r < ROWS; r++) {
        t[r] = offset + noise * t[r];
        for (size_t j = 0; j < INPUTS; j++)
            t[r] += x[r * INPUTS + j] * (double)(j + 1) / 7;
        x[r * INPUTS] *= stretch;
    }
    hebb_error error;
    REQUIRE_OK(npy_write(nullptr, "x.npy", x, ROWS, INPUTS, &error), &error);
    REQUIRE_OK(npy_write(nullptr, "t.npy", t, ROWS, 1, &error), &error);
    return (hebb_samples){ROWS, INPUTS, 1, x, t};
}

static void close_data(void *from)
{
    dataset *data = ((data_samples *)from)->data;
    data_source.close(from);
    data_source.free_cache(data);
}

/* Opens t.csv with these lines of [data], in order. It lasts until the test ends. */
static opened_source open_data(hebb_traits traits, const char *lines)
{
    const char *text = test_format("[data]\ninputs = t.csv\nshuffle = off\n%s", lines);
    opened_source self = {.view = {.all = load_settings(text, "--plugin=delta")}, .traits = traits};
    void *config = test_allocate(1, SOURCE_CONFIG_BYTES);
    notes said = {};
    hebb_error error;
    team_set_size(1);
    REQUIRE_OK(data_source.configure(&self.view, &traits, config, &error), &error);
    source *from = data_source.open(config, &(source_context){.notes = &said}, &error);
    notes_free(&said);
    REQUIRE_OK(from, &error);
    self.from = test_keep_with(from, close_data);
    return self;
}

static double final(const char *rule, const char *name)
{
    return curve_last("out", rule, name, "mean");
}

TEST(each_epoch_has_every_row_once_in_a_new_order)
{
    for (uint32_t rows = 1; rows < 700; rows += 1 + rows / 3) {
        uint32_t *places = test_allocate(2 * (size_t)rows + 100, sizeof *places);
        size_t *seen = test_allocate(rows, sizeof *seen), wrong = 0, repeats = 0;
        for (size_t first = 0; first < 2 * (size_t)rows; first += 100)
            order_rows(&(stream){.seed = 1}, rows, first, 100, places + first);
        for (size_t k = 0; k < 2 * (size_t)rows; k++) {
            REQUIRE(places[k] < rows);
            wrong += seen[places[k]]++ != k / rows;
            repeats += k >= rows && places[k] == places[k - rows];
        }
        CHECK_EQUAL(wrong, 0);
        CHECK_BELOW(repeats, 7);
    }
}

/* Chi-squared over the 120 orders of five rows has mean 119 and standard deviation 15.4. */
TEST(all_orders_are_equally_likely)
{
    double counts[5 * 5 * 5 * 5] = {}, chi2 = 0, orders = 0;
    for (uint64_t epoch = 0; epoch < 24000; epoch++) {
        uint32_t p[5];
        order_rows(&(stream){.seed = 2}, 5, 5 * epoch, 5, p);
        counts[((p[0] * 5 + p[1]) * 5 + p[2]) * 5 + p[3]]++;
    }
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        orders += counts[k] > 0;
        chi2 += counts[k] > 0 ? (counts[k] - 200) * (counts[k] - 200) / 200 : 0;
    }
    CHECK_EQUAL(orders, 120);
    CHECK_BELOW(chi2, 180);
}

TEST(scaling_and_baseline_see_training_rows_only)
{
    write_text("t.csv", "a,c,y\n1,0.1,2\n3,0.1,4\n1000,7,10\n");
    opened_source data = open_data(
        (hebb_traits){}, "target_columns=y\nholdout=0.3\nsplit=last\nscale=standard\nbias=on");
    hebb_samples drawn = first_samples(&data, (stream){}, 3);
    CHECK_ALL_NEAR(drawn.x, ((double[]){-1, 0, 1, 1, 0, 1, -1, 0, 1}), 9, 0);
    CHECK_ALL_NEAR(drawn.t, ((double[]){2, 4, 2}), 3, 0);
    CHECK_EQUAL(data.from->baseline, 49);
    CHECK_EQUAL(data.from->facts.max_norm2, 2);

    predictions shown;
    hebb_error error;
    REQUIRE_OK(predictions_make(&shown, data.from, HEBB_LINEAR, (double[]){1, 0, 3}, &error),
               &error);
    CHECK(shown.on_test_rows && shown.point_count == 1);
    CHECK_EQUAL(shown.points[0].actual, 10);
    CHECK_EQUAL(shown.points[0].predicted, 1001);
    predictions_free(&shown);
}

TEST(labels_become_ordered_classes)
{
    write_text("t.csv", "x,k\n1,10\n-1,2\n2,10.0\n-3,10\n5,NA\n");
    opened_source data = open_data((hebb_traits){}, "labels=k");
    predictions shown;
    hebb_error error;
    REQUIRE_OK(predictions_make(&shown, data.from, HEBB_STEP, (double[]){-1, 1}, &error), &error);
    REQUIRE(shown.outputs == 2);
    CHECK_TEXT(shown.names[0], "2");
    CHECK_TEXT(shown.names[1], "10");
    CHECK(memcmp(shown.confusion, (size_t[]){1, 0, 1, 2}, 4 * sizeof(size_t)) == 0);
    predictions_free(&shown);
}

TEST(errors_from_moments_match_the_direct_sum)
{
    const double offsets[] = {0, 1e6}, noises[] = {0.5, 1e-3};
    for (size_t k = 0; k < 2; k++) {
        hebb_samples data = write_arrays(1, offsets[k], noises[k]);
        REQUIRE_DONE(run_hebbsim(ARRAYS "--plugin=delta --set run.trials=1 --set data.bias=true "
                                        "--set data.holdout=0.2 --set data.split=last"));
        const double *w = read_npy("out/delta/weights.npy").values;
        long double sums[2] = {};
        for (size_t r = 0; r < ROWS; r++) {
            long double miss = (long double)data.t[r] - w[INPUTS];
            for (size_t j = 0; j < INPUTS; j++)
                miss -= (long double)w[j] * data.x[r * INPUTS + j];
            sums[r >= ROWS * 4 / 5] += miss * miss;
        }
        CHECK_CLOSE(final("delta", "train_error"), (double)sums[0], k ? 1e-7 : 1e-12);
        CHECK_CLOSE(final("delta", "test_error"), (double)sums[1], k ? 1e-7 : 1e-12);
    }
}

TEST(an_exact_fit_has_an_error_at_the_level_of_rounding)
{
    write_arrays(1, 0, 0);
    REQUIRE_DONE(run_hebbsim(ARRAYS "--plugin=pseudoinverse"));
    CHECK(final("pseudoinverse", "train_error") >= 0);
    CHECK_BELOW(final("pseudoinverse", "train_error"), 1e-25);
}

TEST(the_advice_on_scaling_works)
{
    write_arrays(1e4, 50, 0.1);
    command_result raw = REQUIRE_DONE(run_hebbsim(ARRAYS "--set run.trials=1"));
    CHECK_CONTAINS(test_format("%s%s", raw.out, raw.err),
                   "data.scale = standard and data.bias = true");
    command_result mended = REQUIRE_DONE(
        run_hebbsim(ARRAYS "--set run.trials=1 --set data.scale=standard --set data.bias=true"));
    CHECK_BELOW(final("delta", "train_error"), 1.05 * final("pseudoinverse", "train_error"));
    CHECK_LACKS(mended.out, "data.scale");
}

TEST(mildly_uneven_columns_get_no_advice)
{
    write_arrays(20, 0, 0.1);
    command_result run = REQUIRE_DONE(run_hebbsim(ARRAYS "--set run.trials=1"));
    CHECK_BELOW(final("delta", "train_error"), 1.1 * final("pseudoinverse", "train_error"));
    CHECK_LACKS(test_format("%s%s", run.out, run.err), "data.scale");
}

TEST(a_bias_is_advised_only_to_rules_that_learn_the_targets)
{
    write_arrays(1, 5, 0.1);
    const char *run = ARRAYS "--set run.trials=1 --set data.epochs=1";
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("%s --plugin=delta", run)).err, "not centred");
    CHECK_LACKS(REQUIRE_DONE(run_hebbsim("%s --plugin=oja", run)).out, "not centred");
}

TEST(an_outsize_row_is_named_and_the_advice_works)
{
    hebb_samples data = write_arrays(1, 0, 0.1);
    double *x = (double *)data.x, *t = (double *)data.t;
    t[17] = 0;
    for (size_t j = 0; j < INPUTS; j++)
        t[17] += (x[(size_t)17 * INPUTS + j] *= 100) * (double)(j + 1) / 7;
    hebb_error error;
    REQUIRE_OK(npy_write(nullptr, "x.npy", x, ROWS, INPUTS, &error), &error);
    REQUIRE_OK(npy_write(nullptr, "t.npy", t, ROWS, 1, &error), &error);
    command_result run = REQUIRE_DONE(
        run_hebbsim(ARRAYS "--plugin=delta,nlms,rls,pseudoinverse --set run.trials=1"));
    CHECK_CONTAINS(run.err, "x.npy: row 18");
    CHECK_CONTAINS(test_format("%s%s", run.out, run.err), "nlms or rls");
    CHECK_BELOW(final("nlms", "train_error"), 1.5 * final("pseudoinverse", "train_error"));
    CHECK_BELOW(final("rls", "train_error"), 1.01 * final("pseudoinverse", "train_error"));
}

TEST(a_loggers_mark_is_noticed_only_far_from_its_column)
{
    const char *run = TABLE "--plugin=pseudoinverse --set data.target_columns=y";
    write_text("t.csv", "a,b,y\n20,1,200\n21,3,-250\n22,-999,999\n19,2,800\n");
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("%s", run)).err, "t.csv:4: column 2 holds -999");
    CHECK_LACKS(REQUIRE_DONE(run_hebbsim("%s --set data.input_columns=a", run)).err, "far from");
    CHECK_LACKS(REQUIRE_DONE(run_hebbsim("%s --set data.missing=-999", run)).err, "far from");
}

TEST(a_header_in_the_middle_is_refused_as_such)
{
    write_text("t.csv", "t1,y\n1,2\n2,4\nt1,y\n3,6\n");
    CHECK_REFUSED(run_hebbsim(TABLE "--set data.target_columns=y"), "t.csv:4",
                  "header is repeated");
}

TEST(a_class_without_training_rows_is_named)
{
    write_text("t.csv", "x,k\n1,a\n-1,b\n2,a\n-2,b\n5,c\n6,c\n");
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim(TABLE "--plugin=pseudoinverse --set data.labels=k "
                                                  "--set data.holdout=0.3 --set data.split=last"))
                       .err,
                   "no training row has the label 'c'");
}

TEST(a_lone_column_of_decimal_commas_is_never_split_in_silence)
{
    const char *run = TABLE "--plugin=pseudoinverse --set data.targets=y.csv";
    write_text("y.csv", "7,5\n-1,25\n");
    write_text("t.csv", "1,5;2\n3;4\n");
    CHECK_REFUSED(run_hebbsim("%s", run), "y.csv:1", "decimal commas");
    CHECK_LACKS(REQUIRE_DONE(run_hebbsim("%s --set data.target_columns=1-2", run)).err, "commas");
    write_text("t.csv", "1.5,2\n3,4\n");
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("%s", run)).err, "y.csv: read as two columns");
}

TEST(results_do_not_depend_on_threads)
{
    write_arrays(1, 0, 0.1);
    REQUIRE_DONE(run_hebbsim(ARRAYS "--set run.samples=9000 --set data.holdout=0.1 -j 1"));
    write_text("one.csv", read_text("out/curves.csv"));
    REQUIRE_DONE(run_hebbsim(ARRAYS "--set run.samples=9000 --set data.holdout=0.1 -j 3"));
    CHECK(same_files("one.csv", "out/curves.csv"));
}

TEST(missing_rows_are_dropped_aloud_or_filled_in)
{
    write_text("t.csv", "a,y\n1,2\n-200,6\n2,4\n");
    const char *run =
        TABLE "--plugin=pseudoinverse --set data.target_columns=y --set data.missing=-200";
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("%s", run)).err, "dropped 1 of 3 rows");
    CHECK_NEAR(*read_npy("out/pseudoinverse/weights.npy").values, 2, 1e-14);
    REQUIRE_DONE(run_hebbsim("%s --set data.missing_as=1", run));
    CHECK_NEAR(*read_npy("out/pseudoinverse/weights.npy").values, 16.0 / 6, 1e-14);
}

TEST(two_files_stay_in_line_and_test_files_match_by_name)
{
    write_text("t.csv", "a,b\n1,0\n9,9\n0,1\n");
    write_text("y.csv", "y\n2\n\n3\n");
    write_text("test.csv", "y,b,a\n8,1,1\n");
    REQUIRE_DONE(run_hebbsim(TABLE
                             "--plugin=pseudoinverse --set data.targets=y.csv "
                             "--set data.test_inputs=test.csv --set data.test_targets=test.csv"));
    CHECK_NEAR(final("pseudoinverse", "test_error"), 9, 1e-12);
    write_text("y.csv", "y\n2\n3\n");
    CHECK_REFUSED(run_hebbsim(TABLE "--set data.targets=y.csv"), "3 rows", "y.csv has 2");
}

TEST(a_missing_last_target_does_not_shift_the_rows)
{
    write_text("t.csv", "a,b\n1,0\n,\n0,1\n9,9\n");
    write_text("y.csv", "y\n2\n7\n3\n\"\"\n");
    REQUIRE_DONE(run_hebbsim(TABLE "--plugin=pseudoinverse --set data.targets=y.csv"));
    CHECK_ALL_NEAR(read_npy("out/pseudoinverse/weights.npy").values, ((double[]){2, 3}), 2, 1e-14);
}

TEST(binary_rules_take_either_coding_or_a_threshold)
{
    const char *const files[][2] = {{"1,0,1\n0,1,0\n", ""},
                                    {"1,-1,1\n-1,1,-1\n", ""},
                                    {"100,-1,100\n0,100,0\n", "threshold=50"}};
    for (size_t k = 0; k < 3; k++) {
        write_text("t.csv", files[k][0]);
        opened_source data = open_data((hebb_traits){.inputs = HEBB_BINARY, .targets = HEBB_BINARY},
                                       test_format("target_columns=3\n%s", files[k][1]));
        hebb_samples drawn = first_samples(&data, (stream){}, 2);
        CHECK_ALL_NEAR(drawn.x, ((double[]){1, 0, 0, 1}), 4, 0);
        CHECK_ALL_NEAR(drawn.t, ((double[]){1, 0}), 2, 0);
    }
    write_text("t.csv", "1,0,1\n-1,1,0\n");
    CHECK_REFUSED(run_hebbsim(TABLE "--plugin=modified_delta --set data.target_columns=3"),
                  "t.csv:2", "column 1", "data.threshold");
}

TEST(rules_without_targets_take_their_size_from_the_run)
{
    write_arrays(3, 0, 0);
    REQUIRE_DONE(run_hebbsim(RUN
                             "--plugin=oja --set data.inputs=x.npy --set data.input_columns=1-4 "
                             "--set run.outputs=3 --set run.trials=1"));
    CHECK_EQUAL(read_npy("out/oja/weights.npy").rows, 3);
    CHECK_BELOW(0.99, final("oja", "alignment"));
}

TEST(the_fingerprint_follows_the_values_and_not_their_spelling)
{
    const char *const files[] = {"1.5,2\n3,4\n", "1,5;2\r\n3;4e0", "1.5,2\n3,5\n"};
    uint64_t prints[3];
    for (size_t k = 0; k < 3; k++) {
        write_text("t.csv", files[k]);
        prints[k] = open_data((hebb_traits){}, "target_columns=2").from->fingerprint;
    }
    CHECK(prints[0] == prints[1] && prints[0] != prints[2]);
}

TEST(settings_that_cannot_work_are_refused)
{
    write_text("t.csv", "a,b,k\n1,,x\n2,3,x\n");
    CHECK_REFUSED(run_hebbsim(TABLE), "data.target_columns", "needs targets");
    CHECK_REFUSED(run_hebbsim(TABLE "--set data.labels=k"), "two classes");
    CHECK_REFUSED(run_hebbsim(TABLE "--set data.labels=k --set data.target_columns=a"), "not both");
    CHECK_REFUSED(run_hebbsim(TABLE "--set data.target_columns=a --set data.holdout=0.1"),
                  "data.holdout", "none for testing");
    CHECK_REFUSED(run_hebbsim(TABLE "--set data.target_columns=a --set data.missing=3"),
                  "every row");
    CHECK_REFUSED(run_hebbsim(TABLE "--set data.target_columns=a --set data.missing=-200,-999"),
                  "data.missing", "one marker");
}
