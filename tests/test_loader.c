/* Finding rules by name, and reading values by their tables. */
#include "support/command.h"
#include "support/files.h"

#include "core/parameter.h"
#include "core/plugin.h"

TEST(a_rule_is_found_in_any_case_and_gets_a_rate)
{
    plugin found;
    hebb_error error;
    REQUIRE_OK(plugin_find(&found, "Delta", &error), &error);
    CHECK_TEXT(found.parameters[found.own_parameters].name, "rate");
    CHECK(!plugin_find(&found, "detla", &error));
    CHECK_CONTAINS(error.message, "'delta'");
}

TEST(a_name_never_reaches_the_current_folder)
{
    REQUIRE_DONE(run_shell("cp '%s/delta.so' mine.so", BUILD_PLUGIN_DIR));
    CHECK_REFUSED(run_shell("HEBBSIM_PLUGIN_PATH=: " HEBBSIM " --plugin=mine"), "no rule 'mine'");
    write_text("theirs.ini", "[run]\nplugins = ./mine.so\n");
    CHECK_REFUSED(run_hebbsim("-c theirs.ini"), "theirs.ini:2", "command line");
    CHECK_REFUSED(run_shell("HEBBSIM_PLUGIN_PATH=$PWD " HEBBSIM " --plugin=mine"),
                  "called 'delta'");
}

TEST(what_is_no_plugin_is_refused_by_name)
{
    write_text("text.so", "hello");
    CHECK_REFUSED(run_hebbsim("--plugin=./text.so"), "text.so", "cannot be loaded");
    CHECK_REFUSED(run_hebbsim("--plugin=./absent.so"), "absent.so", "No such file");
}

TEST(a_table_without_its_closing_row_is_refused)
{
    write_text("open.c",
               "#include <hebbsim/rule.h>\n"
               "static const struct { hebb_parameter row; size_t after[8]; } data = {\n"
               "    {.name = \"a\", .preset = \"1\"}, {8}};\n"
               "static void learn(const hebb_step *s, double *gain, double *keep) {}\n"
               "const hebb_rule hebb_plugin = {\n"
               "    HEBB_RULE, .name = \"open\", .parameters = &data.row, .gain = learn};\n");
    CHECK_REFUSED(run_hebbsim("--plugin=./open.c"), "open.c", "{}");
}

TEST(a_value_is_wholly_a_number_in_range)
{
    static const hebb_parameter count = {"k", HEBB_COUNT, "auto", 1, 1e6, .words = "all, off"};
    static const char *const faulty[] = {"",   "0",   "1.5", "0,5", "10k",   "0x10",
                                         "-1", "nan", "inf", "1e7", "1e999", "of"};
    parameter_value value;
    hebb_error error;
    for (size_t k = 0; k < sizeof faulty / sizeof *faulty; k++)
        CHECK_THAT(!parameter_parse(&count, faulty[k], &value, &error), "took '%s'", faulty[k]);
    CHECK_CONTAINS(error.message, "from 1 to 1000000, or all, off, or auto");

    static const char *const sound[][2] = {
        {"1e5", "100000"}, {"010", "10"}, {"OFF", "off"}, {"Auto", "auto"}};
    for (size_t k = 0; k < sizeof sound / sizeof *sound; k++) {
        char text[VALUE_TEXT_SIZE];
        REQUIRE_OK(parameter_parse(&count, sound[k][0], &value, &error), &error);
        parameter_format(&count, value.number, text);
        CHECK_TEXT(text, sound[k][1]);
    }
}
