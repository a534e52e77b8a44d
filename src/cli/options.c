/* Reads the options of the run command. */
#include "cli/options.h"

#include "core/memory.h"
#include "core/parameter.h"
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    PLUGIN = 256,
    SET,
    NO_PLOTS,
    FORCE,
    RESUME,
    VERSION,
};

static const struct option long_options[] = {
    {"config", required_argument, nullptr, 'c'},  {"plugin", required_argument, nullptr, PLUGIN},
    {"set", required_argument, nullptr, SET},     {"output", required_argument, nullptr, 'o'},
    {"threads", required_argument, nullptr, 'j'}, {"quiet", no_argument, nullptr, 'q'},
    {"no-plots", no_argument, nullptr, NO_PLOTS}, {"force", no_argument, nullptr, FORCE},
    {"resume", no_argument, nullptr, RESUME},     {"help", no_argument, nullptr, 'h'},
    {"version", no_argument, nullptr, VERSION},   {},
};

void options_describe(const options *self)
{
    if (self->version) {
        puts("hebbsim " PACKAGE_VERSION);
        return;
    }
    fputs("hebbsim runs Hebbian learning rules and measures how they learn.\n"
          "\n"
          "Usage:\n"
          "  hebbsim [OPTION]...                       run an experiment\n"
          "  hebbsim samples [-c FILE] [--set ...]... -o DIR\n"
          "                                            write the first trial's samples\n"
          "  hebbsim apply MODEL_DIR INPUTS [-o FILE]  run a saved model on new rows\n"
          "  hebbsim plugins [RULE]                    list the rules, or describe one\n"
          "  hebbsim new-plugin NAME                   start a rule of your own\n"
          "  hebbsim check-plugin RULE                 test a rule\n"
          "\n"
          "Options:\n"
          "  -c, --config FILE        read settings; every setting has a default\n"
          "  --plugin RULE[,RULE]...  the rules to compare: names, .so files or .c files\n"
          "  --set SECTION.KEY=VALUE  change one setting; wins over the file\n"
          "  -o, --output DIR         where results go; by default a new folder in results/\n"
          "  -j, --threads N          by default one a core; results do not depend on it\n"
          "  -q, --quiet              print only warnings and errors\n"
          "  --no-plots               skip the figures\n"
          "  --force                  replace the results in DIR\n"
          "  --resume                 go on with the interrupted run in DIR\n"
          "  -h, --help               show this\n"
          "  --version                show the version\n"
          "\n"
          "Examples:\n"
          "  hebbsim -c example.ini --plugin=modified_hebb\n"
          "  hebbsim --plugin=hebb,delta --set gaussian.correlation=0.8\n"
          "  hebbsim --plugin=delta --set sweep.delta.rate=0.001:0.008:0.001\n",
          stdout);
}

static bool set_once(const char **into, const char *option, const char *value, hebb_error *error)
{
    if (*into)
        return REFUSE(error, "%s is given twice; give it once", option);
    *into = value;
    return *value || REFUSE(error, "%s: the path is empty", option);
}

static bool set_threads(options *self, const char *text, hebb_error *error)
{
    static const hebb_parameter row = {"threads", HEBB_COUNT, .low = 1, .high = 4096};
    parameter_value value;
    if (!parameter_parse(&row, text, &value, error))
        return LOCATE(error, "-j");
    self->threads = (size_t)value.number;
    return true;
}

static bool refuse_option(const char *word, hebb_error *error)
{
    if (strncmp(word, "--", 2) != 0)
        return REFUSE(error, "there is no option %.100s; see hebbsim --help", word);
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    if (optopt)
        return REFUSE(error, "--%s takes no value", name);
    if (strchr(name, '.'))
        return REFUSE(error, "there is no option --%s; write --set %s=VALUE", name, name);
    suggestion best = {.typed = name};
    for (const struct option *known = long_options; known->name; known++)
        suggestion_offer(&best, known->name);
    return REFUSE(error, "there is no option --%s; the nearest is --%s", name, best.nearest);
}

static bool refuse_word(const char *word, hebb_error *error)
{
    if (strchr(word, '='))
        return REFUSE(error, "\"%.200s\" needs --set before it", word);
    if (strcasestr(word, ".ini"))
        return REFUSE(error, "\"%.200s\" needs -c before it", word);
    return REFUSE(error,
                  "\"%.200s\" is not a command or an option; quote a value that holds spaces, or "
                  "see hebbsim --help",
                  word);
}

static bool take_option(options *self, int code, const char *word, hebb_error *error)
{
    switch (code) {
    case 'c':
        return set_once(&self->config, "-c", optarg, error);
    case 'o':
        return set_once(&self->output, "-o", optarg, error);
    case 'j':
        return set_threads(self, optarg, error);
    case PLUGIN:
        self->plugins[self->plugin_count++] = optarg;
        return true;
    case SET:
        self->assignments[self->assignment_count++] = optarg;
        return true;
    case ':':
        return REFUSE(error, "%.100s needs a value; see hebbsim --help", word);
    case '?':
        return refuse_option(word, error);
    default:
        self->quiet |= code == 'q';
        self->no_plots |= code == NO_PLOTS;
        self->force |= code == FORCE;
        self->resume |= code == RESUME;
        self->help |= code == 'h';
        self->version |= code == VERSION;
        return true;
    }
}

bool options_parse(options *self, int argc, char **argv, hebb_error *error)
{
    *self = (options){
        .plugins = (const char **)allocate((size_t)argc, sizeof(char *), error),
        .assignments = (const char **)allocate((size_t)argc, sizeof(char *), error),
    };
    if (!self->plugins || !self->assignments)
        return false;

    optind = 0; /* starts getopt afresh */
    int code = 0;
    for (int at = 1; (code = getopt_long(argc, argv, "+:c:o:j:qh", long_options, nullptr)) != -1;
         at = optind)
        if (!take_option(self, code, argv[at], error))
            return false;
    if (optind < argc)
        return refuse_word(argv[optind], error);
    if (self->force && self->resume)
        return REFUSE(error, "--force starts again and --resume goes on; give one of the two");
    if (self->resume && !self->output)
        return REFUSE(error, "--resume needs -o with the folder of the interrupted run");
    return true;
}

void options_free(options *self)
{
    free((void *)self->plugins);
    free((void *)self->assignments);
    *self = (options){};
}
