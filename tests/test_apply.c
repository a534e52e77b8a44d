/* Saved models, and `hebbsim apply`. */
#include "core/memory.h"
#include "io/npy.h"
#include "support/command.h"
#include "support/files.h"
#include "support/results.h"

#define RUN "-q --no-plots --force -o out "
#define TRAIN RUN "--plugin=pseudoinverse --set data.inputs=t.csv "
#define APPLY "apply out/pseudoinverse "

/* Saves a model of y = 2 a + 3 b + 1, which needs its scaling and bias. */
static void train_plane()
{
    write_text("t.csv", "a,day,b,y\n1,Mon,10,33\n2,Tue,30,95\n4,Wed,20,69\n0,Thu,0,1\n");
    REQUIRE_DONE(run_hebbsim(TRAIN "--set data.target_columns=y --set data.scale=standard "
                                   "--set data.bias=true --set data.missing=-200"));
}

static test_matrix predict_for(const char *text)
{
    write_text("new.csv", text);
    REQUIRE_DONE(run_hebbsim(APPLY "new.csv -o y.npy"));
    return read_npy("y.npy");
}

TEST(columns_match_by_name_or_else_by_place)
{
    train_plane();
    const char *const files[] = {"B;extra;a\n1;7;0,5\n", "0.5,Fri,1,0\n", "0.5 1\n"};
    for (size_t k = 0; k < 3; k++)
        CHECK_NEAR(*predict_for(files[k]).values, 5, 1e-12);
    write_text("new.csv", "a,bb\n1,2\n");
    CHECK_REFUSED(run_hebbsim(APPLY "new.csv"), "no column 'b'", "nearest");
    write_text("new.csv", "1,2,3\n");
    CHECK_REFUSED(run_hebbsim(APPLY "new.csv"), "3 columns");
}

TEST(rows_with_missing_values_keep_their_place)
{
    train_plane();
    test_matrix y = predict_for("a,b\n-200,1\n1,1\n,\n2,NA\n0,0\n");
    REQUIRE(y.rows == 5);
    CHECK(isnan(y.values[0]) && isnan(y.values[2]) && isnan(y.values[3]));
    CHECK_NEAR(y.values[1], 6, 1e-12);
    CHECK_NEAR(y.values[4], 1, 1e-12);
    command_result text = REQUIRE_DONE(run_hebbsim(APPLY "new.csv"));
    CHECK_TEXT(text.out,
               test_format("y\n\"\"\n%.17g\n\"\"\n\"\"\n%.17g\n", y.values[1], y.values[4]));
    CHECK_CONTAINS(text.err, "3 of 5 rows");
    CHECK_TEXT(REQUIRE_DONE(run_shell("cat new.csv | " HEBBSIM " " APPLY "-")).out, text.out);
}

/* With no mark for missing values, the array is read where it lies. */
TEST(a_plain_array_is_screened_and_predicted)
{
    write_text("t.csv", "1,0,2\n0,1,3\n");
    REQUIRE_DONE(run_hebbsim(TRAIN "--set data.target_columns=3"));
    hebb_error error;
    REQUIRE_OK(npy_write(".", "x.npy", (double[]){1, 1, NAN, 0, 2, -1}, 3, 2, &error), &error);
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim(APPLY "x.npy -o y.npy")).err, "1 of 3 rows");
    test_matrix y = read_npy("y.npy");
    CHECK_NEAR(y.values[0], 5, 1e-12);
    CHECK(isnan(y.values[1]));
    CHECK_NEAR(y.values[2], 1, 1e-12);
    REQUIRE_OK(npy_write(".", "x.npy", (double[]){1, 1, 0, 1e200}, 2, 2, &error), &error);
    CHECK_REFUSED(run_hebbsim(APPLY "x.npy"), "row 2, column 2");
}

/* Enough rows for many blocks, with a gap in every seventh. */
TEST(long_arrays_keep_their_order_and_gaps_on_any_threads)
{
    constexpr size_t ROWS = 3000;
    double *x = test_allocate(ROWS, 2 * sizeof *x);
    for (size_t r = 0; r < ROWS; r++)
        x[2 * r] = r % 7 ? (double)r : NAN;
    hebb_error error;
    REQUIRE_OK(npy_write(".", "x.npy", x, ROWS, 2, &error), &error);
    train_plane();
    REQUIRE_DONE(run_shell("OMP_NUM_THREADS=5 " HEBBSIM " " APPLY "x.npy -o y.npy"));
    test_matrix y = read_npy("y.npy");
    REQUIRE(y.rows == ROWS);
    for (size_t r = 0; r < ROWS; r++)
        CHECK(r % 7 ? fabs(y.values[r] - (2 * (double)r + 1)) < 1e-8 : isnan(y.values[r]));

    command_result full = run_hebbsim(APPLY "x.npy >/dev/full");
    CHECK_STATUS(full, 1);
    CHECK_CONTAINS(full.err, "No space left");
}

TEST(labels_stay_text_in_a_spreadsheet)
{
    write_text("t.csv", "a,b,=kind\n1,0,=1+1\n0,1,\"x, y\"\n");
    REQUIRE_DONE(run_hebbsim(TRAIN "--set data.labels=3"));
    const char *text = REQUIRE_DONE(run_shell("cat t.csv | " HEBBSIM " " APPLY "/dev/stdin")).out;
    CHECK_CONTAINS(text, "\"'=kind\",");
    CHECK_CONTAINS(text, "\n\"'=1+1\",");
    CHECK_CONTAINS(text, "\n\"x, y\",");
}

TEST(predictions_give_the_training_error)
{
    REQUIRE_DONE(run_hebbsim("samples -o s --set grid.input=3x3 --set grid.output=2x2 "
                             "--set grid.values=binary --set run.samples=9000"));
    REQUIRE_DONE(run_hebbsim(RUN
                             "--plugin=modified_delta --set data.inputs=s/inputs.npy --set "
                             "data.targets=s/targets.npy --set run.trials=1 --set data.epochs=1"));
    REQUIRE_DONE(run_hebbsim("apply out/modified_delta s/inputs.npy -o y.npy"));
    test_matrix y = read_npy("y.npy"), t = read_npy("s/targets.npy");
    double sum = 0;
    for (size_t k = 0; k < t.rows * t.columns; k++)
        sum += (y.values[k] - t.values[k]) * (y.values[k] - t.values[k]);
    CHECK_CLOSE(sum, curve_last("out", "modified_delta", "train_error", "mean"), 1e-12);
}

TEST(a_model_of_signs_takes_zeros_and_ones)
{
    REQUIRE_DONE(run_hebbsim(RUN
                             "--plugin=pseudoinverse --set grid.input=2x1 --set grid.output=1x1 "
                             "--set grid.values=binary --set run.samples=200"));
    const double *w = read_npy("out/pseudoinverse/weights.npy").values;
    CHECK_NEAR(*predict_for("0,1\n").values, w[1] - w[0], 1e-15);
    write_text("new.csv", "0,1\n0.5,1\n");
    CHECK_REFUSED(run_hebbsim(APPLY "new.csv"), "new.csv:2", "binary");
}

TEST(inputs_and_models_are_never_overwritten)
{
    train_plane();
    REQUIRE_DONE(run_shell("ln -s t.csv link.csv"));
    CHECK_REFUSED(run_hebbsim(APPLY "t.csv -o link.csv"), "overwrite");
    CHECK_REFUSED(run_hebbsim(APPLY "t.csv -o out/pseudoinverse/weights.npy"), "overwrite");
    CHECK_REFUSED(run_hebbsim(APPLY "t.csv -o y.txt"), ".csv or .npy");
    CHECK_STATUS(run_hebbsim(APPLY "t.csv > /dev/full"), 1);
}

TEST(damaged_models_are_refused)
{
    train_plane();
    CHECK_REFUSED(run_hebbsim("apply out t.csv"), "model.json", "rule's folder");
    const char *good = read_text("out/pseudoinverse/model.json");
    const char *const damage[][2] = {{"s/\"format\": 1/\"format\": 2/", "format 1"},
                                     {"s/\"inputs\": 3/\"inputs\": 4/", "list of 3"},
                                     {"s/linear/cubic/", "cubic"},
                                     {"s/\"table_width\": 4/\"table_width\": 2/", "numbers"},
                                     {"$d", "model.json:"}};
    for (size_t k = 0; k < sizeof damage / sizeof *damage; k++) {
        write_text("good.json", good);
        REQUIRE_DONE(run_shell("sed '%s' good.json > out/pseudoinverse/model.json", damage[k][0]));
        CHECK_REFUSED(run_hebbsim(APPLY "t.csv"), damage[k][1]);
    }
}

/* The folders in tests/models are users' saved work: never write them again. */
TEST(models_of_format_1_predict_as_they_did)
{
    const struct {
        const char *name;
        size_t count;
        double outputs[12];
    } cases[] = {
        {"plane", 2, {5, 24}}, /* 2 a + 3 b + 1, with 7 for a missing b */
        {"classifier", 4, {4.0 / 5, 3.0 / 5, 5.0 / 13, 12.0 / 13}},
        {"noisy_or", 3, {0.375, 0, 0.375}},
        {"memory", 12, {1, 1, 1, -1, -1, -1, 1, 1, 1, -1, -1, -1}},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *folder = test_format("'" SOURCE_DIR "/tests/models/%s'", cases[k].name);
        REQUIRE_DONE(run_hebbsim("apply %s %s/inputs.txt -o y.npy", folder, folder));
        test_matrix y = read_npy("y.npy");
        REQUIRE(y.rows * y.columns == cases[k].count);
        CHECK_ALL_NEAR(y.values, cases[k].outputs, cases[k].count, 1e-12);
    }
    write_text("new.csv", "v,u\n4,3\n");
    CHECK_CONTAINS(
        REQUIRE_DONE(run_hebbsim("apply '" SOURCE_DIR "/tests/models/classifier' new.csv")).out,
        "kind,score_bolt,score_nut\nbolt,");
}

TEST(the_examples_do_what_they_say)
{
    REQUIRE_DONE(run_hebbsim(RUN "-c '" SOURCE_DIR "/examples/fruit.ini'"));
    REQUIRE_DONE(run_hebbsim("apply out/hebb '" SOURCE_DIR "/examples/data/fruit.csv' -o y.npy"));
    CHECK_ALL_NEAR(read_npy("y.npy").values, ((double[]){-2.0 / 3, 2.0 / 3}), 2, 1e-15);
    REQUIRE_DONE(run_hebbsim(RUN "-c '" SOURCE_DIR "/examples/classifier.ini' --set run.trials=1"));
    CHECK_BELOW(0.9, curve_last("out", "perceptron", "accuracy", "mean"));
    REQUIRE_DONE(run_hebbsim(RUN "-c '" SOURCE_DIR "/examples/sensors.ini' --set run.trials=1"));
    CHECK_CLOSE(curve_last("out", "delta", "test_error", "mean"),
                curve_last("out", "pseudoinverse", "test_error", "mean"), 0.05);
}

/* The pipe holds the program back until the array has been cut. */
TEST(an_array_that_is_cut_short_meanwhile_ends_the_run_with_the_cause)
{
    const char *source = "--set gaussian.inputs=8 --set gaussian.outputs=8";
    REQUIRE_DONE(run_hebbsim("samples -o drawn %s --set run.samples=50000", source));
    REQUIRE_DONE(run_hebbsim(RUN "--plugin=pseudoinverse %s --set run.samples=50", source));
    command_result result =
        run_shell("mkfifo y.npy; (head -c 1; : >drawn/inputs.npy; cat) <y.npy >/dev/null & "
                  "OMP_NUM_THREADS=2 " HEBBSIM " " APPLY "drawn/inputs.npy -o y.npy");
    CHECK_STATUS(result, 1);
    CHECK_CONTAINS(result.err, "shrank");
}
