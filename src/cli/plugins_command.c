/* `hebbsim plugins [RULE]` describes rules from their own tables. With --markdown it writes the
 * reference page, docs/rules.md. */
#include "cli/commands.h"
#include "cli/compile.h"
#include "cli/help.h"
#include "core/activation.h"
#include "core/learner.h"
#include "core/parameter.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What stands around the parts of a description, on a terminal or on the page. */
typedef struct {
    const char *title, *after_title, *fact, *after_label, *code;
    const char *table, *row, *after_name, *after_default, *after_values, *after_row;
} layout;

static const layout terminal = {
    .title = "",
    .after_title = ": ",
    .fact = "  ",
    .after_label = ": ",
    .code = "",
    .table = "\nParameters, with their defaults:\n",
    .row = "  ",
    .after_name = " = ",
    .after_default = "  (",
    .after_values = ")\n      ",
    .after_row = "\n",
};

static const layout page = {
    .title = "\n## ",
    .after_title = "\n\n",
    .fact = "- **",
    .after_label = ":** ",
    .code = "`",
    .table = "\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|\n",
    .row = "| `",
    .after_name = "` | ",
    .after_default = " | ",
    .after_values = " | ",
    .after_row = " |\n",
};

static const char page_opening[] =
    "# The rules\n\n"
    "<!-- `make rules-page` writes this page from the rules' own tables. -->\n\n"
    "`hebbsim plugins` lists the rules, and `hebbsim plugins RULE` prints an entry of this page.\n"
    "To add a rule, see [Writing a rule](plugins.md).\n\n"
    "In the formulas x is the input, t the target, W the weights, y = W x, "
    "and x' the transpose of\n"
    "x. The step g for sample number n, counted from 0, is rate / (1 + n / anneal).\n\n"
    "A rule's parameters go in the section of its name, as in `--set delta.rate=0.01`. A value of\n"
    "`auto` is chosen to suit the samples, and is reported in `summary.json`. "
    "Once `rate` is set by\n"
    "hand, `anneal` defaults to `off`.\n";

static const char *const signals[] = {
    [HEBB_ANY] = "any numbers; binary ones as -1 and +1",
    [HEBB_ZERO_ONE] = "any numbers; binary ones as 0 and 1",
    [HEBB_BINARY] = "binary only, as 0 and 1",
    [HEBB_NONE] = "none",
};

static const char *const starts[] = {
    [HEBB_START_ZERO] = "zero weights",
    [HEBB_START_RANDOM] = "random weights",
    [HEBB_START_SAMPLES] = "training inputs as weights",
    [HEBB_START_UNUSED] = "nothing, as the weights come from sums",
};

static const char *or_blank(const char *text)
{
    return text ? text : "";
}

static void print_fact(const layout *as, const char *label, const char *quote, const char *text)
{
    if (text)
        printf("%s%s%s%s%s%s\n", as->fact, label, as->after_label, quote, text, quote);
}

static bool describe(const plugin *one, const layout *as, hebb_error *error)
{
    rule_values defaults;
    if (!rule_values_parse(one, nullptr, &defaults, error))
        return false;
    hebb_traits traits = rule_traits(one, &defaults);
    printf("%s%s%s%s\n\n", as->title, one->rule.name, one->rule.summary ? as->after_title : "",
           or_blank(one->rule.summary));
    print_fact(as, "Formula", as->code, one->rule.formula);
    print_fact(as, "Source", "", one->rule.citation);
    print_fact(as, "Inputs", "", signals[traits.inputs]);
    print_fact(as, "Targets", "", signals[traits.targets]);
    print_fact(as, "Activation", "", activation_names[traits.activation]);
    print_fact(as, "Starts from", "", starts[traits.start]);

    if (one->parameters[0].name)
        fputs(as->table, stdout);
    for (const hebb_parameter *row = one->parameters; row->name; row++) {
        char values[256];
        parameter_describe(row, values, sizeof values);
        printf("%s%s%s%s%s%s%s%s%s", as->row, row->name, as->after_name, or_blank(row->preset),
               as->after_default, values, as->after_values, or_blank(row->help), as->after_row);
    }
    return true;
}

/* One rule that does not load hides none of the others. */
static void print_list(const notes *names)
{
    for (size_t i = 0; i < names->count; i++) {
        plugin one;
        hebb_error error;
        if (plugin_find(&one, names->lines[i], &error))
            printf("%-18s %s\n", names->lines[i], or_blank(one.rule.summary));
        else
            printf("%-18s cannot be used: %s\n", names->lines[i], error.message);
    }
    puts("\n`hebbsim plugins RULE` tells more. "
         "`hebbsim new-plugin NAME` starts a rule of your own.");
}

static bool print_page(const notes *names, hebb_error *error)
{
    fputs(page_opening, stdout);
    for (size_t i = 0; i < names->count; i++) {
        plugin one;
        if (!plugin_find(&one, names->lines[i], error) || !describe(&one, &page, error))
            return false;
    }
    return true;
}

static bool print_plugins(const char *word, hebb_error *error)
{
    if (word && strcmp(word, "--markdown") != 0) {
        plugin one;
        return plugin_from_word(&one, word, error) && describe(&one, &terminal, error);
    }
    notes names = {};
    plugin_names(&names);
    bool done = true;
    if (word)
        done = print_page(&names, error);
    else
        print_list(&names);
    notes_free(&names);
    return done;
}

int plugins_command(int argc, char **argv)
{
    if (help_was_given(argc, argv,
                       "hebbsim plugins [RULE]\n\n"
                       "Lists the rules, or gives one rule's formula, source and parameters."))
        return EXIT_SUCCESS;
    hebb_error error;
    bool done = argc <= 2 ? print_plugins(argv[1], &error)
                          : REFUSE(&error, "give one rule at most, as in: hebbsim plugins delta");
    return done ? EXIT_SUCCESS : print_error(&error);
}
