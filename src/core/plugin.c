/* Loads a rule and checks all that can be checked without running it. */
#include "core/plugin.h"

#include "core/hash.h"
#include "core/memory.h"
#include "core/parameter.h"
#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const hebb_parameter STEP_PARAMETERS[] = {
    {"rate", HEBB_NUMBER, "auto", 0, INFINITY, .above = true, .help = "the step size"},
    {"anneal", HEBB_NUMBER, "auto", 0, INFINITY, .above = true, .words = "off",
     .help = "sample t uses rate / (1 + t / anneal); off if only the rate is set"},
};

bool is_plain_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    return islower((unsigned char)*name) && !name[length] && length <= MAX_NAME_LENGTH;
}

static bool check_row(const hebb_parameter *row, hebb_error *error)
{
    parameter_value value;
    bool numeric = row->kind == HEBB_NUMBER || row->kind == HEBB_COUNT;
    if (!is_plain_name(row->name))
        return REFUSE(error, "a name takes lower-case letters, digits and underscores");
    if ((unsigned)row->kind > HEBB_CHOICE)
        return REFUSE(error, "its kind must be a number, count, boolean or choice");
    if (row->kind == HEBB_CHOICE && !row->words)
        return REFUSE(error, "a choice needs .words, such as \"one, two\"");
    if (!(row->low <= row->high))
        return REFUSE(error, "its range is empty: .low is above .high; INFINITY is a fine .high");
    if (numeric && row->words && (row->low < 0 || row->high == 0))
        return REFUSE(error, "its words are read as -1, -2 and so on, so its range must start at 0 "
                             "or above");
    if (!row->preset)
        return REFUSE(error, "it needs a default in .preset, such as \"0.1\" or \"auto\"");
    return parameter_parse(row, row->preset, &value, error) || LOCATE(error, "its default");
}

static bool check_unique(const hebb_parameter *table, size_t count, hebb_error *error)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < i; k++)
            if (strcmp(table[i].name, table[k].name) == 0)
                return REFUSE(error,
                              "the parameter '%s' is there twice; note that the host adds "
                              "rate and anneal itself",
                              table[i].name);
    return true;
}

/* A table with no closing row runs on into other data, whose "texts" point anywhere. */
static bool is_row(const hebb_parameter *row)
{
    const char *texts[] = {row->name, row->preset, row->words, row->help};
    for (size_t k = 0; k < COUNT_OF(texts); k++)
        if (texts[k] && !dladdr(texts[k], &(Dl_info){}))
            return false;
    return true;
}

static bool take_parameters(plugin *self, hebb_error *error)
{
    size_t count = 0;
    for (const hebb_parameter *row = self->rule.parameters; row && row->name; row++) {
        if (count == HEBB_MAX_PARAMETERS)
            return REFUSE(error,
                          "it has more than %d parameters, or their table does not end "
                          "with {}",
                          HEBB_MAX_PARAMETERS);
        if (!is_row(row))
            return REFUSE(error, "its table of parameters must end with a row of {}, and hold "
                                 "constant texts only");
        if (!check_row(row, error))
            return LOCATE(error, "the parameter '%.64s'", row->name);
        self->parameters[count++] = *row;
    }
    self->own_parameters = count;
    for (size_t k = 0; !self->rule.traits.no_rate && k < COUNT_OF(STEP_PARAMETERS); k++)
        self->parameters[count++] = STEP_PARAMETERS[k];
    for (size_t k = 0; k < count; k++)
        if (!self->parameters[k].help)
            self->parameters[k].help = "";
    return check_unique(self->parameters, count, error);
}

static bool check_rule(const hebb_rule *rule, hebb_error *error)
{
    const hebb_traits *traits = &rule->traits;
    if (!rule->name || !is_plain_name(rule->name))
        return REFUSE(error,
                      "its .name must start with a letter, and have at most %d lower-case "
                      "letters, digits and underscores",
                      MAX_NAME_LENGTH);
    if (!rule->gain == !rule->update)
        return REFUSE(error, "it must set exactly one of .gain and .update");
    if ((unsigned)traits->activation > HEBB_NOISY_OR || (unsigned)traits->inputs > HEBB_BINARY ||
        (unsigned)traits->targets > HEBB_NONE || (unsigned)traits->start > HEBB_START_UNUSED ||
        (unsigned)traits->goal > HEBB_GOAL_CLUSTERS)
        return REFUSE(error, "one of its .traits has a value that rule.h does not list for it");
    return true;
}

/* Fields added to the end of hebb_rule keep the ABI: an older rule has them as zeros. */
static bool take_rule(plugin *self, const hebb_rule *exported, hebb_error *error)
{
    if (!exported)
        return REFUSE(error, "this is not a rule, since it defines no `hebb_plugin`");
    if (exported->abi != HEBB_ABI || exported->size > sizeof self->rule)
        return REFUSE(
            error,
            "it has ABI version %u and %u bytes, where this hebbsim has version %d and "
            "%zu; start the rule with HEBB_RULE, and compile it with this hebbsim's rule.h",
            exported->abi, exported->size, HEBB_ABI, sizeof self->rule);
    memcpy(&self->rule, exported, exported->size);
    return check_rule(&self->rule, error) && take_parameters(self, error);
}

static bool open_rule(plugin *self, const char *path, hebb_error *error)
{
    /* Without a slash, dlopen would search the system's libraries. */
    char absolute[PATH_MAX];
    if (!realpath(path, absolute))
        return REFUSE(error, "%s", strerror(errno));
    void *library = dlopen(absolute, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return REFUSE(error, "it cannot be loaded as a plugin (%s)", dlerror());
    bool ok = take_rule(self, dlsym(library, "hebb_plugin"), error) &&
              (hash_file(&self->fingerprint, absolute) || REFUSE(error, "%s", strerror(errno)));
    dlclose(library);
    return ok;
}

bool plugin_load(plugin *into, const char *path, hebb_error *error)
{
    *into = (plugin){};
    return open_rule(into, path, error) || LOCATE(error, "%s", path);
}
