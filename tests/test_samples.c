/* `hebbsim samples`, and the example settings files. */
#include "core/matrix.h"
#include "support/command.h"
#include "support/files.h"
#include "support/generated.h"
#include "support/results.h"
#include <glob.h>

#define ODD "--set grid.input=7x5 --set grid.output=3x3 "

TEST(they_are_what_the_first_trial_trains_on)
{
    /* More than are drawn at once. */
    REQUIRE_DONE(run_hebbsim("samples -o drawn " ODD "--set run.samples=13001"));
    REQUIRE_DONE(run_hebbsim("--plugin=hebb --no-plots -o out " ODD "--set run.samples=13001"));
    test_matrix x = read_npy("drawn/inputs.npy"), t = read_npy("drawn/targets.npy");
    REQUIRE(x.rows == 13001 && x.columns == 35 && t.rows == 13001 && t.columns == 9);
    double mean[315];
    multiply(mean, 35, 0, 1.0 / 13001, hebb_transposed(hebb_view(t.values, t.rows, 9, 9)),
             hebb_view(x.values, x.rows, 35, 35));
    CHECK_ALL_NEAR(read_npy("out/hebb/weights.npy").values, mean, 315, 1e-12);
    const source *from = open_source((hebb_traits){}, "grid.input=7x5 grid.output=3x3").from;
    CHECK_ALL_NEAR(read_npy("drawn/optimum.npy").values, dense_optimum(from), 315, 0);
}

TEST(binary_values_are_written_as_0_and_1)
{
    REQUIRE_DONE(run_hebbsim("samples -o out " ODD "--set grid.values=binary --set run.samples=9"));
    opened_source self = open_source((hebb_traits){.inputs = HEBB_BINARY, .targets = HEBB_BINARY},
                                     "grid.input=7x5 grid.output=3x3");
    hebb_samples drawn = first_samples(&self, run_stream(&self.plan, 0), 9);
    CHECK_ALL_NEAR(read_npy("out/inputs.npy").values, drawn.x, 315, 0);
    CHECK_ALL_NEAR(read_npy("out/targets.npy").values, drawn.t, 81, 0);
}

TEST(numbers_from_a_file_stay_as_they_are_and_no_stale_file_is_left)
{
    write_text("rows.csv", "a,b\n-1,1\n1,-1\n");
    REQUIRE_DONE(run_hebbsim("samples -o out " ODD "--set run.samples=2"));
    REQUIRE_DONE(run_hebbsim("samples -o out --force --set data.inputs=rows.csv "
                             "--set data.shuffle=no --set run.samples=3"));
    const double cycled[] = {-1, 1, 1, -1, -1, 1};
    CHECK_ALL_NEAR(read_npy("out/inputs.npy").values, cycled, 6, 0);
    CHECK(!file_exists("out/targets.npy") && !file_exists("out/optimum.npy"));
}

TEST(a_memory_sees_each_pattern_once)
{
    REQUIRE_DONE(run_hebbsim("samples -o out --set patterns.random=3 --set patterns.shape=4x5"));
    test_matrix x = read_npy("out/inputs.npy");
    REQUIRE(x.rows == 3 && x.columns == 20);
    CHECK_ALL_NEAR(read_npy("out/targets.npy").values, x.values, 60, 0);
    CHECK_BELOW(dot(x.values, x.values, 60), 60);
}

TEST(nothing_is_overwritten_unasked)
{
    write_text("inputs.npy", "mine");
    write_text("notes.txt", "mine too");
    CHECK_REFUSED(run_hebbsim("samples -o . --set run.samples=1"), "--force");
    CHECK_REFUSED(run_hebbsim("samples -o . --force --set run.samples=1e12"), "GB");
    CHECK_TEXT(read_text("inputs.npy"), "mine");
    REQUIRE_DONE(run_hebbsim("samples -o . --force --set run.samples=1"));
    CHECK_EQUAL(read_npy("inputs.npy").columns, 256);
    CHECK_TEXT(read_text("notes.txt"), "mine too");
}

TEST(options_that_cannot_apply_are_refused)
{
    CHECK_REFUSED(run_hebbsim("samples"), "-o DIR");
    CHECK_REFUSED(run_hebbsim("samples -o out --plugin=hebb"), "loads no rule");
}

static void release_paths(void *paths)
{
    globfree(paths);
}

TEST(every_example_runs)
{
    glob_t *paths = test_allocate(1, sizeof *paths);
    REQUIRE(glob(SOURCE_DIR "/examples/*.ini", 0, nullptr, paths) == 0);
    test_keep_with(paths, release_paths);
    for (size_t k = 0; k < paths->gl_pathc; k++) {
        command_result result = run_hebbsim("-c '%s' -o out%zu --no-plots --set run.samples=200 "
                                            "--set run.trials=2 --set run.checkpoints=3",
                                            paths->gl_pathv[k], k);
        CHECK_THAT(result.status == 0, "%s: %s", paths->gl_pathv[k], result.err);
        CHECK_LACKS(result.err, "has no effect");
    }
}
