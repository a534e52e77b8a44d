/* The pseudoinverse, RLS, Sanger, Kohonen and outstar rules, run by the program. */
#include "core/memory.h"
#include "support/command.h"
#include "support/files.h"
#include "support/online.h"
#include "support/random.h"
#include "support/results.h"

#define QUIETLY "-o out --no-plots -j 1 --set run.trials=2 --set run.checkpoints=4 "
#define SMALL_GRID "--set grid.input=4x4 --set grid.output=3x3 --set run.samples=20000 "

TEST(least_squares_rules_find_the_grids_overlaps)
{
    REQUIRE_DONE(run_hebbsim("--plugin=pseudoinverse,rls " QUIETLY SMALL_GRID));
    CHECK_BELOW(curve_last("out", "pseudoinverse", "weight_error", "mean"), 1e-25);
    CHECK_BELOW(curve_last("out", "rls", "weight_error", "mean"), 1e-15);
}

/* Least squares on N samples of n white inputs has an expected error of m n noise^2 / (N - n - 1).
 */
TEST(least_squares_rules_reach_the_known_error_on_noisy_targets)
{
    REQUIRE_DONE(run_hebbsim("--plugin=pseudoinverse,rls " QUIETLY
                             "--set gaussian.correlation=0 --set gaussian.outputs=20 "
                             "--set gaussian.noise=0.5 --set run.samples=2000"));
    double expected = 20 * 32 * 0.25 / (2000 - 33);
    CHECK_CLOSE(curve_last("out", "pseudoinverse", "weight_error", "mean"), expected, 0.15);
    CHECK_CLOSE(curve_last("out", "rls", "weight_error", "mean"), expected, 0.15);
}

/* A long run of known length keeps sums. The library, which knows no length, recurs. */
static void check_rls_sums(const char *forgetting, size_t count, size_t n)
{
    const size_t m = n + 3, weights = n * m;
    const char *source = test_format("--set gaussian.inputs=%zu --set gaussian.outputs=%zu "
                                     "--set gaussian.noise=1 --set run.samples=%zu",
                                     n, m, count);
    REQUIRE_DONE(run_hebbsim("samples --force -o drawn %s", source));
    REQUIRE_DONE(run_hebbsim("--plugin=rls --force " QUIETLY "%s --set rls.ridge=300 --set rls.%s "
                             "--set run.initial_weights=drawn/optimum.npy",
                             source, forgetting));
    hebb_samples samples = {count, n, m, read_npy("drawn/inputs.npy").values,
                            read_npy("drawn/targets.npy").values};
    const double *recurred =
        engine_weights("rls", (const char *[]){"ridge=300", forgetting, nullptr}, &samples,
                       read_npy("drawn/optimum.npy").values);
    CHECK_ALL_NEAR(read_npy("out/rls/weights.npy").values, recurred, weights, 1e-12);
}

TEST(rls_by_sums_equals_rls_by_recursion)
{
    check_rls_sums("forgetting=1", 1100, 67);
    check_rls_sums("forgetting=1", 150, 67); /* just enough to repay the four solves */
    check_rls_sums("forgetting=0.998", 1100, 67);
    check_rls_sums("forgetting=0.986", 1100, 67);
    check_rls_sums("forgetting=0.998", 700, 261); /* in three bands */
}

/* Six inputs and two targets. With `classes` of 3, the first three inputs add up to the fourth. */
static void write_classes_table(size_t classes, size_t silent_rows, double unit)
{
    constexpr size_t ROWS = 500;
    const double *r = random_matrix(ROWS, 4, 8);
    const char *text = "";
    for (size_t k = 0; k < ROWS; k++, r += 4)
        text =
            test_format("%s%d,%d,%d,1,%.6f,%.6f,%.6f,%.6f\n", text, k % classes == 0,
                        k % classes == 1, k % classes == 2, unit * r[0], k < silent_rows ? 0 : r[1],
                        (double)(k % classes) + r[0] + r[2], r[1] - r[3]);
    write_text("t.csv", text);
}

static void check_rls_against_pseudoinverse(size_t epochs, const char *shuffle)
{
    REQUIRE_DONE(run_hebbsim("--plugin=rls,pseudoinverse --force " QUIETLY
                             "--set data.inputs=t.csv --set data.target_columns=7-8 "
                             "--set data.epochs=%zu --set data.shuffle=%s",
                             epochs, shuffle));
    CHECK_ALL_NEAR(read_npy("out/rls/weights.npy").values,
                   read_npy("out/pseudoinverse/weights.npy").values, 12, 1e-6);
}

/* Sums alone would fill the open direction with their rounding, up to the size of the weights. */
TEST(rls_keeps_the_least_norm_on_dependent_columns_for_a_thousand_epochs)
{
    static const double units[] = {1, 1e5}; /* of a column that is not among them */
    for (size_t k = 0; k < COUNT_OF(units); k++) {
        write_classes_table(3, 0, units[k]);
        for (size_t epochs = 1; epochs <= 1000; epochs *= 10)
            check_rls_against_pseudoinverse(epochs, "true");
    }
}

/* The third input is the sum of the first two, which are so large that rounding loses the ridge. */
TEST(rls_keeps_its_starting_weights_in_a_direction_that_large_columns_leave_open)
{
    constexpr size_t ROWS = 500;
    const double *r = random_matrix(ROWS, 3, 9);
    const char *text = "";
    for (size_t k = 0; k < ROWS; k++, r += 3) {
        double a = round(1e5 * r[0]), b = round(1e5 * r[1]), small = round(100 * r[2]) / 100;
        text = test_format("%s%.0f,%.0f,%.0f,%.2f,%.2f\n", text, a, b, a + b, small, 3 * a + small);
    }
    write_text("t.csv", text);
    write_text("start.csv", "2,2,-2,0\n");
    for (size_t epochs = 1; epochs <= 1000; epochs *= 1000) {
        REQUIRE_DONE(run_hebbsim("--plugin=rls --force " QUIETLY "--set data.inputs=t.csv "
                                 "--set data.target_columns=5 --set data.epochs=%zu "
                                 "--set run.initial_weights=start.csv",
                                 epochs));
        /* The fit of least norm is (2, -1, 1, 1), and the start lies wholly in the open direction.
         */
        CHECK_ALL_NEAR(read_npy("out/rls/weights.npy").values, ((double[]){4, 1, -1, 1}), 4, 1e-5);
    }
}

TEST(rls_is_exact_on_a_file_whether_an_input_speaks_early_or_late)
{
    for (size_t silent_rows = 0; silent_rows <= 400; silent_rows += 400) {
        write_classes_table(4, silent_rows, 1);
        check_rls_against_pseudoinverse(200, "false");
    }
}

TEST(the_pseudoinverse_of_a_few_wide_rows_has_the_least_norm)
{
    write_text("fruit.csv", "1,-1,-1,-1\n1,1,-1,1\n");
    REQUIRE_DONE(run_hebbsim("--plugin=pseudoinverse " QUIETLY
                             "--set data.inputs=fruit.csv --set data.target_columns=4"));
    CHECK_ALL_NEAR(read_npy("out/pseudoinverse/weights.npy").values, ((double[]){0, 1, 0}), 3,
                   1e-14);
}

TEST(sanger_aligns_with_the_default_gaussian_components)
{
    REQUIRE_DONE(run_hebbsim("--plugin=sanger " QUIETLY "--set gaussian.inputs=32"));
    CHECK_BELOW(0.98, curve_last("out", "sanger", "alignment", "mean"));
}

/* The best four levels for a standard normal number leave 0.1175 (Max, 1960). */
TEST(kohonen_comes_close_to_the_best_quantizer)
{
    REQUIRE_DONE(run_hebbsim("--plugin=kohonen " QUIETLY
                             "--set gaussian.inputs=1 --set run.test_samples=50000"));
    CHECK_CLOSE(curve_last("out", "kohonen", "quantization_error", "mean"), 0.1175, 0.03);
}

/* On aligned grids a target is its own input, and is on half the time with any other. */
TEST(outstar_finds_the_chance_of_each_target_on_the_grid)
{
    REQUIRE_DONE(run_hebbsim("--plugin=outstar " QUIETLY SMALL_GRID
                             "--set grid.output=4x4 --set grid.rotation=0 "
                             "--set grid.shift_x=0 --set grid.shift_y=0"));
    test_matrix w = read_npy("out/outstar/weights.npy");
    for (size_t k = 0; k < w.rows * w.columns; k++)
        CHECK_NEAR(w.values[k], k % 17 == 0 ? 1 : 0.5, 0.03);
}
