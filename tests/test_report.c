/* report.html and its figures, as a run leaves them. */
#include "support/command.h"
#include "support/files.h"
#include <string.h>

#define TINY "--set grid.input=3x3 --set grid.output=3x3 --set run.samples=300 "

/* With no gnuplot to be found, a run still writes its scripts, and is quick. */
static command_result run_undrawn(const char *arguments)
{
    return REQUIRE_DONE(run_shell("rm -rf out; PATH=/absent " HEBBSIM " -o out %s", arguments));
}

static const char *scripts()
{
    return REQUIRE_DONE(run_shell("cd out/figures && LC_ALL=C ls *.gp | sed 's/.gp$//' | xargs"))
        .out;
}

/* Runs the scripts by hand, as the note about gnuplot says to. */
static void check_drawable(const char *pattern)
{
    CHECK_TEXT(REQUIRE_DONE(run_shell("cd out/figures && gnuplot -d %s.gp", pattern)).err, "");
}

static char *script(const char *name)
{
    return read_text(test_format("out/figures/%s.gp", name));
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(the_page_holds_every_figure_and_needs_no_other_file)
{
    command_result run =
        REQUIRE_DONE(run_hebbsim("-o out --plugin=hebb,delta --set grid.noise=0.1 " TINY));
    CHECK_LACKS(run.err, "gnuplot");
    CHECK_TEXT(
        scripts(),
        "bias_variance_continuous grids test_error weight_error weights_delta weights_hebb\n");
    const char *page = read_text("out/report.html");
    CHECK_EQUAL(occurrences(page, "src=\"data:image/"), 6);
    CHECK_EQUAL(occurrences(page, "src="), 6);
    CHECK_LACKS(page, "href");
    CHECK_LACKS(page, "<script");
    CHECK_CONTAINS(page, "samples = 300");

    /* The first figure in the page, and the same drawn again from its script alone. */
    REQUIRE_DONE(run_shell("grep -m1 -o 'base64,[^\"]*' out/report.html | cut -c8- | base64 -d "
                           "> shown.svg && cp out/figures/weight_error.gp . && "
                           "gnuplot -d weight_error.gp"));
    CHECK(same_files("shown.svg", "out/figures/weight_error.svg"));
    CHECK(same_files("shown.svg", "weight_error.svg"));
    CHECK(same_files("weight_error.png", "out/figures/weight_error.png"));
}

TEST(without_plots_the_page_has_the_table_and_its_meaning)
{
    REQUIRE_DONE(run_hebbsim("-o out --no-plots --plugin=hebb,delta --set delta.rate=5 " TINY));
    CHECK(!file_exists("out/figures"));
    const char *page = read_text("out/report.html");
    CHECK_LACKS(page, "<img");
    CHECK_CONTAINS(page, ">diverged</td>");
    CHECK_CONTAINS(page, "past the stable rate");
}

TEST(a_missing_gnuplot_costs_one_line)
{
    const char *note = run_undrawn("-q --plugin=hebb " TINY).err;
    CHECK_EQUAL(occurrences(note, "\n"), 1);
    CHECK_CONTAINS(note, "gnuplot *.gp");
    CHECK_LACKS(note, "/");
    CHECK(file_exists("out/curves.csv") && file_exists("out/figures/grids.gp"));
    CHECK_CONTAINS(read_text("out/report.html"), "5 figures were not drawn");
}

TEST(a_figure_that_gnuplot_left_unfinished_is_dropped)
{
    write_text("gnuplot", "#!/bin/sh\necho '<svg> and so on, cut short' > grids.svg\n");
    command_result run = REQUIRE_DONE(
        run_shell("chmod +x gnuplot; PATH=\"$PWD\" " HEBBSIM " -o out --plugin=hebb " TINY));
    CHECK_CONTAINS(run.err, "gnuplot failed to draw 5 of the 5 figures");
    CHECK(!file_exists("out/figures/grids.svg"));
}

TEST(the_users_init_file_is_not_read)
{
    write_text(".gnuplot", "exit gnuplot\n");
    REQUIRE_DONE(run_shell("HOME=\"$PWD\" " HEBBSIM " -o out --plugin=hebb --set run.trials=1 "
                           "--set gaussian.inputs=2 --set run.samples=50"));
    CHECK(file_exists("out/figures/weights_hebb.png"));
}

TEST(tasks_stay_apart_and_a_rule_keeps_its_colour)
{
    run_undrawn("--plugin=hebb,modified_delta " TINY);
    char *continuous = script("weight_error");
    char *binary = strstr(continuous, "Binary samples");
    REQUIRE(binary);
    *binary++ = '\0';
    CHECK_CONTAINS(continuous, "'#0072b2' title 'hebb'");
    CHECK_CONTAINS(continuous, "title 'theory'");
    CHECK_CONTAINS(continuous, "set logscale y");
    CHECK_CONTAINS(continuous, "filledcurves");
    CHECK_LACKS(continuous, "modified_delta");
    CHECK_CONTAINS(binary, "'#d55e00' title 'modified_delta'");
    CHECK_CONTAINS(script("bias_variance_binary"), "'#d55e00' title 'modified_delta'");
    CHECK_EQUAL(occurrences(read_text("out/report.html"), "<table>"), 2);
}

TEST(a_curve_that_falls_to_rounding_is_shown_cropped_and_whole)
{
    run_undrawn("--plugin=hebb,pseudoinverse " TINY "--set grid.input=4x4");
    CHECK_LACKS(script("weight_error"), "'10^{-20}'");
    CHECK_CONTAINS(script("weight_error_whole"), "'10^{-20}'");
}

TEST(a_bias_that_may_be_zero_is_only_an_upper_limit)
{
    run_undrawn("--plugin=hebb " TINY);
    CHECK_CONTAINS(script("bias_variance_continuous"), "title 'at most'");
}

TEST(equation_4_appears_when_it_is_measured)
{
    run_undrawn("--plugin=delta --set run.update_variance=true " TINY);
    CHECK_CONTAINS(script("update_terms_continuous_delta"), "title 'cov[t x, y x]'");
    check_drawable("update*");
}

TEST(one_trial_and_one_checkpoint_are_drawn)
{
    run_undrawn("--plugin=delta --set run.trials=1 --set run.checkpoints=1 " TINY);
    CHECK_LACKS(scripts(), "bias_variance");
    check_drawable("weight_error*");
}

TEST(a_sweep_gets_lines_and_a_heat_map)
{
    write_text("sweep.ini", "[sweep]\ndelta.rate = 5, 0.001, 0.01, 0.1\n"
                            "grid.distribution = uniform, sign\n");
    run_undrawn("-c sweep.ini --plugin=hebb,delta " TINY);
    const char *by_rate = script("sweep_weight_error_continuous_delta.rate");
    CHECK_BELOW(strstr(by_rate, "\n0.1 ") - by_rate, strstr(by_rate, "\n5 NaN") - by_rate);
    CHECK_CONTAINS(by_rate, "title 'diverged'");
    CHECK_CONTAINS(by_rate, "title 'unstable past");
    CHECK_CONTAINS(by_rate, "title 'hebb, not affected'");
    CHECK_CONTAINS(script("sweep_weight_error_continuous_grid.distribution"),
                   "('uniform' 0, 'sign' 1)");
    CHECK_EQUAL(occurrences(script("heat_map_continuous_delta"), " Inf\n"), 2);
    CHECK_LACKS(scripts(), "heat_map_continuous_hebb");
    check_drawable("sweep*.gp heat*.gp weight_error_continuous_delta");
}

TEST(a_long_sweep_is_thinned_and_the_page_says_so)
{
    write_text("sweep.ini", "[run]\nsamples = 20\ntrials = 1\ntest_samples = 1\n"
                            "[gaussian]\ninputs = 2\n[sweep]\nrun.seed = 1:1000:1\n");
    run_undrawn("-c sweep.ini --plugin=delta");
    const char *page = read_text("out/report.html");
    CHECK_CONTAINS(page, "Of 1000 series, 10");
    CHECK_BELOW(occurrences(page, "class=\"spot\""), 103);
    CHECK_EQUAL(occurrences(page, "(best)"), 1);
    CHECK_EQUAL(occurrences(script("weight_error"), "with linespoints"), 20);
}

TEST(a_run_that_only_diverges_has_curves_but_no_weights)
{
    CHECK_STATUS(run_hebbsim("-o out --plugin=delta --set delta.rate=1e30 " TINY), 3);
    CHECK_LACKS(scripts(), "weights_delta");
    CHECK_CONTAINS(read_text("out/figures/weight_error.svg"), "diverged");
}

TEST(large_weights_are_shown_in_part)
{
    run_undrawn("--plugin=hebb --set grid.input=200x150 --set grid.output=3x2 "
                "--set run.samples=10 --set run.trials=1 --set run.test_samples=1");
    CHECK_BELOW(strlen(script("weights_hebb")), 100000);
    run_undrawn("--plugin=hebb --set gaussian.inputs=300 --set gaussian.outputs=200 "
                "--set run.samples=10 --set run.trials=1 --set run.test_samples=1");
    CHECK_BELOW(strlen(script("weights_hebb")), 100000);
}

TEST(a_rule_without_targets_gets_its_own_curves_and_pictures)
{
    run_undrawn("--plugin=oja,kohonen --set gaussian.inputs=4 --set run.samples=300");
    CHECK_TEXT(scripts(), "alignment quantization_error weight_norm weights_kohonen weights_oja\n");
    CHECK_LACKS(script("weights_oja"), "optimum");
}

TEST(a_memory_gets_its_pictures_and_a_capacity_curve)
{
    run_undrawn("--plugin=hebb --set patterns.random=20 --set patterns.shape=10x10 "
                "--set recall.flip=5 --set recall.probes=20 --set run.trials=2");
    CHECK_CONTAINS(script("recall_rate"), "set arrow from first 13.8,");
    CHECK_CONTAINS(script("recall_hebb"), "'damaged'");
    check_drawable("recall*");
}

TEST(a_table_gets_predicted_against_actual_values)
{
    write_text("rows.csv", "x,double\n1,2\n2,4\n3,6\n");
    run_undrawn("--plugin=pseudoinverse --set data.inputs=rows.csv "
                "--set data.target_columns=double");
    CHECK_CONTAINS(script("weights_pseudoinverse"), "('double' 0)");
    CHECK_CONTAINS(script("predictions_pseudoinverse"), "\n2 2\n4 4\n6 6\n");
    check_drawable("*");
}

TEST(a_confusion_matrix_counts_actual_labels_by_row)
{
    write_text("rows.csv", "a,b,kind\n1,0,p\n1,0,p\n1,0,p\n1,0,q\n0,1,q\n0,1,q\n");
    run_undrawn("--plugin=pseudoinverse --set data.inputs=rows.csv --set data.labels=kind");
    CHECK_CONTAINS(script("confusion_pseudoinverse"), "END\n3 0\n1 2\nEND");
}

TEST(of_many_labels_the_most_mistaken_are_shown)
{
    /* All rows look alike, so each gets the commonest label, which is the last. */
    REQUIRE_DONE(run_shell("(echo x,kind; seq 10 40; seq 30 39; echo 40; echo 40) | "
                           "sed '2,$s/^/1,/' > rows.csv"));
    run_undrawn("--plugin=pseudoinverse --set data.inputs=rows.csv --set data.labels=kind");
    const char *matrix = script("confusion_pseudoinverse");
    CHECK_CONTAINS(matrix, "'39' 23, '(any other)' 24)");
    CHECK_EQUAL(occurrences(matrix, " 0 2\n"), 10);
    CHECK_EQUAL(occurrences(matrix, " 0 1\n"), 14);
}

TEST(users_text_stays_text)
{
    write_text("rows.csv", "a,b,c,kind\n1,0,0,\"'`touch x`\n@a\"\n0,1,0,<b>&#x]]>\n"
                           "0,0,1,\"%n\"\"}\"\n");
    write_text("<i>\xFF.ini", "[data]\ninputs = rows.csv\nlabels = kind\n");
    command_result run = REQUIRE_DONE(run_hebbsim("-o out -c *.ini --plugin=pseudoinverse"));
    CHECK_LACKS(run.err, "gnuplot");
    CHECK(!file_exists("out/figures/x"));
    const char *figure = read_text("out/figures/confusion_pseudoinverse.svg");
    CHECK_CONTAINS(figure, ">’`touch x` @a<");
    CHECK_CONTAINS(figure, ">&lt;b>&amp;\u200B#x]]\u200B><");
    CHECK_CONTAINS(figure, ">%n\"}<");
    const char *page = read_text("out/report.html");
    CHECK_CONTAINS(page, "&lt;i&gt;\xEF\xBF\xBD.ini");
    CHECK_LACKS(page, "<i>");
}
