/* Writing a rule: new-plugin, compiling, the listing and the guide's examples. */
#include "cli/compile.h"
#include "support/command.h"
#include "support/files.h"
#include "support/results.h"
#include <string.h>

#define QUICK "--set grid.input=4x4 --set grid.output=3x3 --set run.trials=2 --no-plots -q"

static void write_rule(const char *path, const char *gain)
{
    write_text(path, test_format("#include <hebbsim/rule.h>\n"
                                 "static void f(const hebb_step *s, double *gain, double *keep)\n"
                                 "{ for (size_t i = 0; i < s->units; i++) gain[i] = %s; }\n"
                                 "const hebb_rule hebb_plugin = "
                                 "{HEBB_RULE, .name = \"mine\", .gain = f};\n",
                                 gain));
}

static plugin compiled(const char *word)
{
    plugin rule;
    hebb_error error;
    REQUIRE_OK(plugin_from_word(&rule, word, &error), &error);
    return rule;
}

static double gain_of(plugin rule)
{
    double gain = 0, keep = 1;
    rule.rule.gain(&(hebb_step){.units = 1}, &gain, &keep);
    return gain;
}

TEST(the_scaffold_is_short_and_learns_as_delta_does)
{
    REQUIRE_DONE(run_hebbsim("new-plugin my_rule"));
    REQUIRE_DONE(run_shell("test $(wc -l <my_rule.c) -le 45"));
    CHECK_TEXT(REQUIRE_DONE(run_hebbsim("check-plugin my_rule.c")).err, "");
    REQUIRE_DONE(run_hebbsim("--plugin=./my_rule.c,delta --set my_rule.rate=0.02 "
                             "--set delta.rate=0.02 --set run.samples=300 -o out " QUICK));
    test_matrix delta = read_npy("out/delta/weights.npy");
    CHECK_ALL_NEAR(read_npy("out/my_rule/weights.npy").values, delta.values,
                   delta.rows * delta.columns, 1e-12);
}

TEST(new_plugin_overwrites_nothing_and_takes_plain_names)
{
    write_text("mine.c", "precious");
    CHECK_REFUSED(run_hebbsim("new-plugin mine"), "mine.c", "exists");
    CHECK_TEXT(read_text("mine.c"), "precious");
    CHECK_REFUSED(run_shell("ln -s elsewhere link.c; " HEBBSIM " new-plugin link"), "exists");
    CHECK(!file_exists("elsewhere"));
    CHECK_REFUSED(run_hebbsim("new-plugin ../up"), "lower-case");
    CHECK_REFUSED(run_hebbsim("new-plugin My-Rule"), "lower-case");
    CHECK_REFUSED(run_hebbsim("new-plugin delta"), "my_delta");
    CHECK_REFUSED(run_hebbsim("new-plugin grid"), "my_grid");
    CHECK_REFUSED(run_hebbsim("new-plugin"), "one name");
}

TEST(the_code_is_fresh_and_its_fingerprint_follows_it)
{
    write_rule("mine.c", "1");
    plugin first = compiled("mine.c");
    CHECK(compiled("./mine.c").fingerprint == first.fingerprint);
    write_rule("mine.c", "2");
    plugin edited = compiled("mine.c");
    CHECK(edited.fingerprint != first.fingerprint);
    CHECK_EQUAL(gain_of(first), 1);
    CHECK_EQUAL(gain_of(edited), 2);
}

TEST(a_file_name_is_only_a_name)
{
    const char *names[] = {"a b;touch made $(touch made).c", "-ofast.c", "@words.c"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        write_rule(names[i], "3");
        CHECK_EQUAL(gain_of(compiled(names[i])), 3);
    }
    CHECK(!file_exists("made"));
}

TEST(the_compilers_errors_reach_the_user_and_nothing_is_left)
{
    write_rule("mine.c", "undeclared_thing");
    command_result result = run_shell("mkdir tmp; TMPDIR=tmp " HEBBSIM " plugins mine.c");
    CHECK_REFUSED(result, "mine.c:3:", "undeclared_thing", "does not compile");
    CHECK_TEXT(result.out, "");
    write_rule("mine.c", "1");
    REQUIRE_DONE(
        run_shell("TMPDIR=tmp CC='cc -DSOMETHING' " HEBBSIM " plugins mine.c && rmdir tmp"));
    CHECK_REFUSED(run_shell("CC=no-such-compiler " HEBBSIM " plugins mine.c"), "no-such-compiler");
    CHECK_REFUSED(run_hebbsim("plugins absent.c"), "absent.c", "No such file");
    CHECK_REFUSED(run_hebbsim("plugins mine"), "./mine.c");

    write_text("empty.c", "int nothing;\n");
    result = run_hebbsim("plugins empty.c");
    CHECK_REFUSED(result, "empty.c", "hebb_plugin");
    CHECK_LACKS(result.err, "rule.so");
}

TEST(a_rule_is_described_from_its_table)
{
    const char *text = REQUIRE_DONE(run_hebbsim("plugins HEBB")).out;
    CHECK_CONTAINS(text, compiled("hebb").rule.formula);
    CHECK_CONTAINS(text, "average = true");
    CHECK_CONTAINS(text, "rate = auto");
    CHECK_REFUSED(run_hebbsim("plugins hebbb"), "hebbb");
}

TEST(each_command_has_its_help)
{
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("plugins --help")).out, "hebbsim plugins [RULE]");
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("new-plugin -h")).out, "NAME.c");
    CHECK_CONTAINS(REQUIRE_DONE(run_hebbsim("check-plugin delta --help")).out, "--timeout");
}

TEST(a_broken_plugin_hides_no_other)
{
    write_text("broken.so", "hello");
    const char *listing =
        REQUIRE_DONE(run_shell("HEBBSIM_PLUGIN_PATH=$PWD " HEBBSIM " plugins")).out;
    CHECK_CONTAINS(listing, "cannot be used");
    CHECK_CONTAINS(listing, "delta");
}

static void run_example(const char *rule, const char *options)
{
    const char *path = test_format("'" SOURCE_DIR "/examples/plugins/%s.c'", rule);
    CHECK_TEXT(REQUIRE_DONE(run_hebbsim("check-plugin %s", path)).err, "");
    REQUIRE_DONE(run_hebbsim("--plugin=%s %s -o out --no-plots -q", path, options));
}

/* On white inputs of variance 1, ridge regression shrinks the optimum by 1 + ridge. */
TEST(the_first_example_finds_the_ridge_answer)
{
    run_example("leaky_delta", "--set gaussian.inputs=4 --set gaussian.correlation=0 "
                               "--set leaky_delta.ridge=1 --set run.samples=20000");
    REQUIRE_DONE(run_hebbsim("samples --set gaussian.inputs=4 --set gaussian.correlation=0 --set "
                             "run.samples=10 -o source"));
    test_matrix optimum = read_npy("source/optimum.npy");
    const double *weights = read_npy("out/leaky_delta/weights_mean.npy").values;
    for (size_t k = 0; k < optimum.rows * optimum.columns; k++)
        CHECK_NEAR(weights[k], optimum.values[k] / 2, 0.02);
}

TEST(the_second_example_keeps_its_bound_and_gains_by_it)
{
    run_example("excitatory", "--plugin=delta --set grid.input=6x6 --set grid.output=6x6 --set "
                              "run.samples=200 --set excitatory.rate=0.025 --set delta.rate=0.025");
    test_matrix weights = read_npy("out/excitatory/weights.npy");
    double least = INFINITY;
    for (size_t k = 0; k < weights.rows * weights.columns; k++)
        least = fmin(least, weights.values[k]);
    CHECK_EQUAL(least, 0);
    CHECK_BELOW(curve_last("out", "excitatory", "weight_error", "ci_high"),
                curve_last("out", "delta", "weight_error", "ci_low"));
}

TEST(the_example_with_a_theory_follows_it)
{
    const char *rule = "'" SOURCE_DIR "/examples/plugins/running_hebb.c'";
    REQUIRE_DONE(run_hebbsim("check-plugin %s", rule));
    REQUIRE_DONE(run_hebbsim("--plugin=%s --set grid.input=8x8 --set grid.output=8x8 "
                             "--set run.samples=1000 --no-plots -o out",
                             rule));
    CHECK_CLOSE(curve_last("out", "running_hebb", "weight_error", "mean"),
                curve_last("out", "running_hebb", "weight_error", "theory"), 0.05);
}

/* Each block of C in the guide is part of an example, or else a whole rule that passes. */
TEST(the_guide_shows_working_code)
{
    const char *examples = REQUIRE_DONE(run_shell("cat '" SOURCE_DIR "'/examples/plugins/*.c")).out;
    size_t blocks = 0;
    for (char *rest = read_text(SOURCE_DIR "/docs/plugins.md"); (rest = strstr(rest, "```c\n"));
         blocks++) {
        rest += strlen("```c\n");
        const char *code = strsep(&rest, "`");
        REQUIRE(rest);
        if (strstr(code, "HEBB_RULE")) {
            write_text("guide.c", code);
            CHECK_TEXT(REQUIRE_DONE(run_hebbsim("check-plugin guide.c")).err, "");
        } else {
            CHECK_CONTAINS(examples, code);
        }
    }
    CHECK(blocks >= 3);
}
