/* Settings files as people save them, options, mistakes, and config.ini. */
#include "cli/ini.h"
#include "core/memory.h"
#include "io/output.h"
#include "sim/source.h"
#include "support/command.h"
#include "support/files.h"
#include "support/loading.h"
#include <stdlib.h>
#include <string.h>

static const char *in_this_folder(const char *name)
{
    return test_format("%s/%s", (char *)test_keep(realpath(".", nullptr)), name);
}

static char *repeated(const char *piece, size_t times)
{
    char *text = test_allocate(times * strlen(piece) + 1, 1), *end = text;
    for (size_t k = 0; k < times; k++)
        end = stpcpy(end, piece);
    return text;
}

static double rule_value(settings *all, size_t combination, const char *name)
{
    size_t count = 0, k = 0;
    const plugin *rule = settings_rules(all, &count);
    while (strcmp(rule->parameters[k].name, name) != 0)
        k++;
    return settings_rule_values(&(settings_view){all, combination, 0}, rule).of[k];
}

TEST(untidy_files_read_like_a_clean_one)
{
    const char *clean =
        config_of(load_settings("[run]\ntrials = 20\n[grid]\ninput = 4x3\nvalues = binary\n", ""));
    CHECK_CONTAINS(clean, "\ntrials = 20\n");
    CHECK_CONTAINS(clean, "\ninput = 4x3\n");
    const char *untidy[] = {
        "\xEF\xBB\xBF[run]\r\ntrials = 20\r\n[grid]\r\ninput = 4x3\r\nvalues = binary\r\n",
        "[run]\rtrials = 20\r[grid]\rinput = 4x3\rvalues = binary",
        "[RUN]\nTRIALS: 2E1\n[ Grid ]\n\tInput:4 X 3\n  VALUES =\tBINARY  \n",
        "[run] ; trials=1\ntrials = 20;twenty\n[grid]#\ninput = 4x3 # small\nvalues = binary; b\n",
        "; kept in C:\\runs\\\n[run]\ntrials = \"20\" ; it's\n[grid]\ninput='4x3'\nvalues=binary\n",
        "[grid]\ninput = 4x3\n[run]\ntrials\xC2\xA0=\xC2\xA0 020\n[grid]\nvalues = binary\n[oja]\n",
        test_format("#%s\n[run]\ntrials = 20 ;%s\n[grid]\ninput = 4x3\nvalues = binary\n",
                    repeated("long ", 1000), repeated("long ", 1000)),
    };
    for (size_t k = 0; k < COUNT_OF(untidy); k++)
        CHECK_TEXT(config_of(load_settings(untidy[k], "")), clean);
}

TEST(mistakes_name_the_place_the_key_and_the_cure)
{
    static const char *const cases[][4] = {
        {"[run]\nsampels = 10\n", "", "test.ini:2: [run] has no setting sampels", "samples"},
        {"[run]\r\n\r\nrotation = 10\r\n", "", "test.ini:3", "belongs in [grid]"},
        {"[run]\ndelta.rate = 1\n", "", "test.ini:2", "rate under [delta]"},
        {"\n[gird]\n", "", "test.ini:2", "nearest is [grid]"},
        {"[detla]\nrate = 1\n", "", "test.ini:1", "nearest is [delta]"},
        {"[delta]\nrate = 0,5\n", "", "test.ini:2: delta.rate", "0,5"},
        {"[delta]\nrate =\n", "", "test.ini:2: delta.rate", "missing"},
        {"[oja]\nrate = fast\n", "--plugin=hebb", "test.ini:2: oja.rate", "fast"},
        {"[run]\ntrials = 2\n[grid]\n[RUN]\nTrials = 2\n", "", "test.ini:5", "line 2"},
        {"trials = 2\n", "", "test.ini:1", "[run]"},
        {"[run\n", "", "test.ini:1", "]"},
        {"[run] trials = 2\n", "", "test.ini:1", "line of its own"},
        {"[run]\ntrials 2\n", "", "test.ini:2", "key = value"},
        {"[grid]\n[gaussian]\n", "", "test.ini:2", "[grid] (test.ini:1)"},
        {"[grid]\n", "--set recall.flip=1", "--set", "one source"},
        {"[grid]\n[sweep]\ngaussian.noise = 0, 1\n", "", "test.ini:3", "one source"},
        {"[run]\nplugins = hebb, HEBB\n", "", "test.ini:2: run.plugins", "twice"},
        {nullptr, "--plugin=,", "--plugin", "name a rule"},
        {nullptr, "--set trials=2", "--set trials=2", "SECTION.KEY=VALUE"},
        {nullptr, "--set run.trials=0", "--set: run.trials", "from 1"},
        {nullptr, "--set run.rng=a\nb", "--set: run.rng", "line break"},
        {nullptr, "--plugins=hebb", "--plugins", "nearest is --plugin"},
        {nullptr, "--run.trials=2", "--run.trials", "--set run.trials="},
        {nullptr, "--force=yes", "--force", "no value"},
        {nullptr, "-q -z", "-z", "--help"},
        {nullptr, "-q -o", "-o", "needs a value"},
        {nullptr, "-j 0", "-j", "from 1"},
        {nullptr, "-c a -c b", "-c", "twice"},
        {nullptr, "mine.ini", "mine.ini", "-c"},
        {nullptr, "--resume", "--resume", "-o"},
        {nullptr, "-o out --resume --force", "--force", "one of the two"},
        {nullptr, "-c absent.ini", "absent.ini", "No such file"},
        {nullptr, "-c .", ".:", "directory"},
        {nullptr, "-c /dev/zero", "/dev/zero", "1 MiB"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        const char *message = settings_mistake(cases[k][0], cases[k][1]);
        CHECK_CONTAINS(message, cases[k][2]);
        CHECK_CONTAINS(message, cases[k][3]);
    }
}

TEST(utf16_and_oversized_files_are_refused)
{
    write_bytes("wide.ini", "\xFF\xFE[\0r\0u\0n\0]\0", 12);
    CHECK_CONTAINS(settings_mistake(nullptr, "-c wide.ini"), "save as UTF-8");
    load_settings(repeated("\n", MAX_SETTINGS_BYTES), "");
    CHECK_CONTAINS(settings_mistake(repeated("\n", MAX_SETTINGS_BYTES + 1), ""), "1 MiB");
    CHECK_CONTAINS(settings_mistake(repeated("[run]\n", MAX_INI_ENTRIES + 1), ""), "at most 4096");
}

TEST(only_the_plugin_option_loads_code_by_path)
{
    REQUIRE_DONE(run_shell("cp '%s/delta.so' .", BUILD_PLUGIN_DIR));
    size_t count = 0;
    CHECK_TEXT(settings_rules(load_settings(nullptr, "--plugin=./delta.so"), &count)->rule.name,
               "delta");
    CHECK_CONTAINS(settings_mistake("[run]\nplugins = ./delta.so\n", ""), "test.ini:2");
    CHECK_CONTAINS(settings_mistake(nullptr, "--set run.plugins=./delta.so"), "run.plugins");
    CHECK_CONTAINS(settings_mistake("[./delta.so]\n", ""), "no section");
}

TEST(options_win_over_the_file)
{
    settings *all = load_settings("[run]\nplugins = absent\ntrials = 2\nseed = 5\n",
                                  "--set run.trials=3 --plugin=oja,hebb --set RUN.Trials=4 "
                                  "--plugin Delta");
    CHECK_EQUAL(setting_at(all, 0, "run.trials")->number, 4);
    CHECK_TEXT(setting_at(all, 0, "run.seed")->origin, "test.ini:4");
    CHECK(!setting_at(all, 0, "run.target")->origin);
    CHECK_CONTAINS(config_of(all), "plugins = oja, hebb, delta\n");
}

TEST(any_of_its_sections_selects_a_source)
{
    CHECK(settings_source(load_settings(nullptr, "")) == &grid_source);
    CHECK(settings_source(load_settings("[gaussian]\n", "")) == &gaussian_source);
    CHECK(settings_source(load_settings(nullptr, "--set sweep.gaussian.noise=0:1")) ==
          &gaussian_source);
    settings *all = load_settings("[recall]\n[patterns]\n", "");
    CHECK(settings_source(all) == &patterns_source);
    CHECK_CONTAINS(config_of(all), "plugins = hebb, pseudoinverse\n");
}

TEST(paths_start_from_where_they_are_given)
{
    hebb_error error;
    REQUIRE_OK(make_folder("deep", &error), &error);
    write_text("deep/a.ini", "[data]\ninputs = ./run#3.csv # log\nmissing = #N/A\n"
                             "targets = it's\\\ntest_inputs = \"a ; b.csv\" ; quoted\n");
    settings *all = load_settings(nullptr, "-c deep/a.ini --set data.test_targets=t;#.csv");
    CHECK_TEXT(setting_at(all, 0, "data.inputs")->text, in_this_folder("deep/run#3.csv"));
    CHECK_TEXT(setting_at(all, 0, "data.targets")->text, in_this_folder("deep/it's\\"));
    CHECK_TEXT(setting_at(all, 0, "data.test_inputs")->text, in_this_folder("deep/a ; b.csv"));
    CHECK_TEXT(setting_at(all, 0, "data.test_targets")->text, in_this_folder("t;#.csv"));
    CHECK_TEXT(setting_at(all, 0, "data.missing")->text, "#N/A");
}

TEST(settings_may_come_through_a_pipe)
{
    write_text("rows.csv", "x,y\n1,2\n2,4\n");
    REQUIRE_DONE(run_shell("printf '[data]\\ninputs = rows.csv\\ntarget_columns = y\\n' | " HEBBSIM
                           " -c /dev/stdin --plugin=pseudoinverse --no-plots -o out"));
    CHECK_CONTAINS(read_text("out/config.ini"), in_this_folder("rows.csv"));
}

TEST(a_rate_set_by_hand_turns_annealing_off)
{
    static const struct {
        const char *text;
        double first, second; /* anneal in two combinations; 0 stands for auto */
    } cases[] = {
        {"[delta]\n", 0, 0},
        {"[delta]\nrate = auto\n", 0, 0},
        {"[delta]\nrate = 0.1\n", ANNEAL_OFF, ANNEAL_OFF},
        {"[delta]\nrate = 0.1\nanneal = auto\n", 0, 0},
        {"[delta]\nrate = 0.1\nanneal = 50\n", 50, 50},
        {"[sweep]\ndelta.rate = auto, 0.1\n", 0, ANNEAL_OFF},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        settings *typed = load_settings(cases[k].text, "--plugin=delta");
        settings *both[] = {typed, load_settings(config_of(typed), "")};
        for (size_t i = 0; i < 4; i++) {
            double anneal = rule_value(both[i / 2], i % 2, "anneal");
            CHECK_EQUAL(isnan(anneal) ? 0 : anneal, i % 2 ? cases[k].second : cases[k].first);
        }
    }
}

TEST(config_keeps_odd_text)
{
    static const char *const odd[] = {"a #b", "a; b", "#",    "it's",    "say \"x\"", "a\\",
                                      "'a",   " a ",  "a, b", "\"a\",b", "\xC3\xA9",  "a = [b]"};
    for (size_t k = 0; k < COUNT_OF(odd); k++) {
        const char *quoted =
            strchr(odd[k], '"') ? test_format("'%s'", odd[k]) : test_format("\"%s\"", odd[k]);
        const char *config = config_of(load_settings(
            test_format("[data]\nlabels = %s\n[sweep]\ndata.inputs = x, %s\n", quoted, quoted),
            ""));
        settings *again = load_settings(config, "");
        CHECK_TEXT(config_of(again), config);
        CHECK_TEXT(setting_at(again, 0, "data.labels")->text, odd[k]);
        CHECK_TEXT(setting_at(again, 1, "data.inputs")->text, in_this_folder(odd[k]));
    }
}

TEST(config_of_every_source_reads_back_without_warnings)
{
    for (const source_type *const *type = source_types; *type; type++) {
        const char *config =
            config_of(load_settings(test_format("[%s]\n", (*type)->sections[0]->name), ""));
        settings *again = load_settings(config, "");
        CHECK_TEXT(config_of(again), config);
        CHECK_TEXT(unused_warnings(again), "");
    }
}

TEST(changes_that_nothing_asks_for_are_noted)
{
    settings *all = load_settings("[grid]\nnoise = 1\ncell = 2\n[hebb]\ndecay = 0.5\nrate = 2\n"
                                  "[oja]\nrate = 0.1\n",
                                  "--plugin=hebb --set delta.rate=0.1");
    setting_at(all, 0, "grid.cell");
    CHECK_EQUAL(rule_value(all, 0, "decay"), 0.5);
    const char *warnings = unused_warnings(all);
    CHECK_CONTAINS(warnings, "test.ini:2: grid.noise");
    CHECK_CONTAINS(warnings, "hebb.decay");
    CHECK_CONTAINS(warnings, "hebb.rate");
    CHECK_CONTAINS(warnings, "--set: delta.rate");
    CHECK_LACKS(warnings, "grid.cell");
    CHECK_LACKS(warnings, "oja");
}

TEST(without_rules_their_sections_are_passed_over)
{
    write_text("a.ini", "[run]\nplugins = mine\n[mine]\nx = 1\n[sweep]\ndelta.rate = 1, 2\n");
    hebb_error error;
    settings *all = settings_load(&(options){.config = "a.ini"}, false, &error);
    REQUIRE_OK(all, &error);
    CHECK_EQUAL(settings_combinations(all), 1);
    settings_free(all);
    write_text("a.ini", "[gird]\n");
    CHECK(!settings_load(&(options){.config = "a.ini"}, false, &error));
}

/* A bar would end the cell. */
static const char *without_bars(const char *text)
{
    const char *escaped = "";
    for (; *text; text++)
        escaped = test_format("%s%s%c", escaped, *text == '|' ? "\\" : "", *text);
    return escaped;
}

static void check_documented(const char *page, const section *part)
{
    for (const hebb_parameter *row = part->parameters; row->name; row++) {
        char accepted[256];
        parameter_describe(row, accepted, sizeof accepted);
        const char *preset = row->preset ? test_format("`%s` ", row->preset) : "";
        const char *line = test_format("| `%s.%s` | %s| %s | %s |\n", part->name, row->name, preset,
                                       accepted, without_bars(row->help));
        CHECK_THAT(strstr(page, line) != nullptr, "docs/settings.md lacks the row\n%s", line);
    }
}

TEST(the_reference_page_matches_the_tables)
{
    const char *page = read_text(SOURCE_DIR "/docs/settings.md");
    size_t rows = 0, keys = parameter_count(run_section.parameters);
    check_documented(page, &run_section);
    for (const source_type *const *type = source_types; *type; type++)
        for (const section *const *part = (*type)->sections; *part; part++) {
            check_documented(page, *part);
            keys += parameter_count((*part)->parameters);
        }
    for (const char *at = strstr(page, "## Reference"); at && (at = strstr(at, "\n| `")); at++)
        rows++;
    CHECK_EQUAL(rows, keys);
}
