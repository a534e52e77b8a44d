/* Lists and ranges, and sweeps from end to end. */
#include "core/memory.h"
#include "support/command.h"
#include "support/files.h"
#include "support/loading.h"
#include "support/results.h"
#include <stdlib.h>
#include <string.h>

#define SMALL "--no-plots --set grid.input=4x4 --set grid.output=4x4 --set run.samples=500"

/* The values of one line, with bars between them. */
static const char *values_of(const char *line)
{
    size_t count = 0;
    const axis *only = settings_axes(load_settings(test_format("[sweep]\n%s\n", line), ""), &count);
    REQUIRE(count == 1);
    const char *text = only->values[0].text;
    for (size_t k = 1; k < only->count; k++)
        text = test_format("%s|%s", text, only->values[k].text);
    return text;
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

TEST(lists_and_ranges)
{
    static const char *const cases[][2] = {
        {"grid.rotation = 0:0.3:0.1", "0|0.1|0.2|0.3"},
        {"grid.rotation: 0 : 50 : 15 ; degrees", "0|15|30|45"},
        {"grid.rotation = 0.3:-0.3:-0.3, 90,", "0.3|0|-0.3|90"},
        {"grid.rotation = 0,30,60", "0|30|60"},
        {"grid.rotation = 0, 5", "0|5"},
        {"grid.rotation = 7:7:1", "7"},
        {"delta.rate = 0.1,0.2", "0.1|0.2"},
        {"delta.rate = 1e-3,1e-2,AUTO", "0.001|0.01|auto"},
        {"delta.rate = \"1e-9:3e-9:1e-9\"", "1e-09|2e-09|3e-09"},
        {"run.seed = 1:3", "1|2|3"},
        {"run.trials = 2,4", "2|4"},
        {"run.samples = 100,200,400", "100|200|400"},
        {"run.samples = 1e5:3e5:1e5", "100000|200000|300000"},
        {"grid.input = 4 x 4, 8X2", "4x4|8x2"},
        {"hebb.average = yes, 0", "true|false"},
        {"data.input_columns = \"a, b\", 1:3", "a, b|1:3"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++)
        CHECK_TEXT(values_of(cases[k][0]), cases[k][1]);
}

TEST(a_range_gives_the_doubles_that_typing_would)
{
    settings *all = load_settings("[sweep]\ngrid.rotation = -1.23:8.77:0.007\n", "");
    REQUIRE(settings_combinations(all) == 1429);
    size_t exact = 0;
    for (size_t k = 0; k < 1429; k++)
        exact += setting_at(all, k, "grid.rotation")->number ==
                 strtod(test_format("%.3f", -1.23 + 0.007 * (double)k), nullptr);
    CHECK_EQUAL(exact, 1429);
    CHECK_CONTAINS(config_of(all), "grid.rotation = -1.23:8.77:0.007\n");
}

TEST(doubtful_lines_are_refused)
{
    static const char *const cases[][2] = {
        {"delta.rate = 0,5", "one number or a list"},
        {"grid.rotation = 1,5, 2,5", "one number or a list"},
        {"grid.rotation = 1,5:10:1", "one number or a list"},
        {"grid.noise = 0,01,1,02", "one number or a list"},
        {"run.samples = 1,000,000", "one number or a list"},
        {"run.samples = 2,500", "one number or a list"},
        {"delta.rate = 0.1; 0.2", "0.1; 0.2"},
        {"delta.rate = 0.1 0.2", "0.1 0.2"},
        {"delta.rate = 0.1, , 0.2", "missing"},
        {"delta.rate = 0.1, 1e-1", "twice"},
        {"delta.rate =", "give a list"},
        {"rate = 1, 2", "delta.rate"},
        {"delta.rat = 1, 2", "nearest is rate"},
        {"run.plugins = hebb, delta", "cannot be swept"},
        {"run.trials = 1:2:0.5", "1.5"},
        {"grid.rotation = 0:15:45", "FIRST:LAST:STEP"},
        {"grid.rotation = 45:0:15", "away"},
        {"grid.rotation = 0:45:0", "cannot be 0"},
        {"grid.rotation = 0:0.5", "FIRST:LAST:STEP"},
        {"grid.rotation = 0:1e300:1e-300", "too fine"},
        {"run.seed = 1:1e15:1", "limit is 100000"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *message = settings_mistake(test_format("[sweep]\n%s\n", cases[k][0]), "");
        CHECK_CONTAINS(message, "test.ini:2");
        CHECK_CONTAINS(message, cases[k][1]);
    }
}

TEST(the_limit_is_on_the_product)
{
    const char *text = "[sweep]\nrun.seed = 1:1000\ngrid.rotation = 0:100\n";
    CHECK_CONTAINS(settings_mistake(text, ""), "101000 combinations");
    CHECK_EQUAL(settings_combinations(load_settings(text, "--set sweep.grid.rotation=1:100")),
                MAX_COMBINATIONS);
}

TEST(the_last_line_varies_fastest_and_views_remember)
{
    settings *all = load_settings("[sweep]\nrun.seed = 1, 2\ngrid.cell = 1, 2, 3\n"
                                  "[grid]\ncell = 9\n",
                                  "");
    settings_view view = {all, 4, 0};
    setting_get(&view, "grid.noise");
    CHECK_EQUAL(view.asked, 0);
    CHECK_EQUAL(setting_number(&view, "grid.cell"), 2);
    CHECK_EQUAL(view.asked, 2);
    CHECK_EQUAL(setting_number(&view, "run.seed"), 2);
    CHECK_EQUAL(setting_at(all, 2, "run.seed")->number, 1);
}

TEST(set_replaces_or_removes_a_line)
{
    const char *text = "[sweep]\nrun.seed = 1, 2\ngrid.cell = 1, 2, 3\n";
    CHECK_CONTAINS(config_of(load_settings(text, "--set sweep.run.seed=5:9")),
                   "[sweep]\nrun.seed = 5:9:1\ngrid.cell = 1, 2, 3\n");
    settings *fixed = load_settings(text, "--set run.seed=7");
    CHECK_EQUAL(settings_combinations(fixed), 3);
    CHECK_EQUAL(setting_at(fixed, 2, "run.seed")->number, 7);
    CHECK_EQUAL(setting_at(fixed, 2, "grid.cell")->number, 3);
}

TEST(a_series_equals_its_run_alone_and_one_divergence_spares_the_rest)
{
    write_text("sweep.ini", "[sweep]\ndelta.rate = 0.01, 5, 0.02\ngrid.rotation = 0:0.3:0.1\n");
    command_result run = REQUIRE_DONE(run_hebbsim("-c sweep.ini --plugin=delta -o all " SMALL));
    CHECK_CONTAINS(run.err, "diverged");
    CHECK_CONTAINS(run.err, "delta.rate below");
    CHECK_EQUAL(json_array_size(summary_series("all")), 12);
    CHECK_EQUAL(count_of(read_text("all/summary.json"), "\"diverged\""), 4);

    REQUIRE_DONE(
        run_hebbsim("--plugin=delta --set delta.rate=0.02 --set grid.rotation=0.3 -o one " SMALL));
    static const char *const metrics[] = {"weight_error", "bias2", "variance", "test_error"};
    for (size_t k = 0; k < COUNT_OF(metrics); k++)
        CHECK_EQUAL(curve_last("all", "delta,0.02,0.3", metrics[k], "mean"),
                    curve_last("one", "delta", metrics[k], "mean"));

    REQUIRE_DONE(run_hebbsim("-c all/config.ini -o again --no-plots"));
    CHECK(same_files("all/curves.csv", "again/curves.csv"));
    CHECK(same_files("all/config.ini", "again/config.ini"));
}

TEST(a_rule_is_not_rerun_for_a_key_that_cannot_affect_it)
{
    write_text("sweep.ini", "[sweep]\ndelta.rate = 0.01, 0.02\nhebb.decay = 0, 0.1, 0.2\n");
    command_result run =
        REQUIRE_DONE(run_hebbsim("-c sweep.ini --plugin=hebb,delta -o out " SMALL));
    CHECK_EQUAL(json_array_size(summary_series("out")), 3);
    CHECK(curve_last("out", "hebb,,", "weight_error", "mean") > 0);
    CHECK_CONTAINS(run.err, "sweep.ini:3: hebb.decay has no effect");
}

TEST(a_long_sweep_prints_a_short_table)
{
    command_result run = REQUIRE_DONE(
        run_hebbsim("--plugin=delta --set sweep.delta.rate=0.005:1:0.005 --set run.trials=2 "
                    "--set run.test_samples=0 -o out " SMALL));
    CHECK_CONTAINS(run.out, "The best 5 of 200 series");
    CHECK_BELOW(count_of(run.out, "\n"), 20);
    CHECK_BELOW(count_of(run.err, "\n"), 6);
}
