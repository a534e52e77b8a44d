/* Applies the settings file and the options to the store, and names each mistake. */
#include "cli/configure.h"

#include "cli/selection.h"
#include "cli/sweep.h"
#include "cli/value_text.h"
#include <string.h>
#include <strings.h>

typedef struct {
    settings *all;
    bool with_rules;
    notes rule_names; /* of all the rules whose sections may appear */
    sweep sweep;
} loader;

static bool names_rule(const loader *self, const char *name)
{
    for (size_t k = 0; k < self->rule_names.count; k++)
        if (strcasecmp(self->rule_names.lines[k], name) == 0)
            return true;
    return false;
}

static bool refuse_section(const loader *self, const assignment *item, hebb_error *error)
{
    suggestion best = {.typed = item->section};
    offer_built_in_sections(&best);
    for (size_t k = 0; k < self->all->rule_count; k++)
        suggestion_offer(&best, self->all->rules[k].rule.name);
    for (size_t k = 0; k < self->rule_names.count; k++)
        suggestion_offer(&best, self->rule_names.lines[k]);
    return REFUSE(error,
                  "%s: there is no section or rule [%.100s]; the nearest is [%s]. A rule of your "
                  "own needs --plugin or HEBBSIM_PLUGIN_PATH",
                  item->origin, item->section, best.nearest);
}

static bool refuse_key(const settings *all, const slot_table *table, const assignment *item,
                       hebb_error *error)
{
    const char *home = nullptr; /* a key under the wrong heading is as common as a misspelt one */
    for (const slot_table *other = all->tables; other && !home; other = other->next)
        if (other->in_use && !(table->rule && other->rule) && store_find_slot(other, item->key))
            home = other->name;
    suggestion best = {.typed = item->key};
    for (size_t k = 0; k < table->count; k++)
        suggestion_offer(&best, table->slots[k].row->name);
    const char *dot = strchr(item->key, '.');

    if (dot && item->in_file && !item->swept)
        error_set(error, HEBB_MISTAKE, "write %s under [%.*s]; only [sweep] takes names with a dot",
                  dot + 1, (int)(dot - item->key), item->key);
    else if (home)
        error_set(error, HEBB_MISTAKE, "it belongs in [%s]", home);
    else if (best.nearest)
        error_set(error, HEBB_MISTAKE, "the nearest is %s", best.nearest);
    else
        error_set(error, HEBB_MISTAKE, "this rule takes none");
    return LOCATE(error, "%s: [%s] has no setting %.100s", item->origin, table->name, item->key);
}

static bool set_value(settings *all, slot *key, const assignment *item, hebb_error *error)
{
    /* Only text can hold ; or #. After anything else they start a comment, as in 12.5;degrees. */
    if (item->in_file && key->row->kind < HEBB_TEXT)
        item->value[strcspn(item->value, ";#")] = '\0';
    const char *text = unquote(trim(item->value));
    key->value = (setting){.key = key->value.key, .number = NAN, .rows = NAN};
    if (!*text && !key->preset)
        return true;
    key->value.origin = item->origin;
    return read_value(all, key->row, text, item->folder, &key->value, error);
}

static bool apply_to_section(loader *self, const slot_table *table, const assignment *item,
                             hebb_error *error)
{
    slot *key = store_find_slot(table, item->key);
    if (!key)
        return refuse_key(self->all, table, item, error);
    bool lists_rules = strcmp(key->value.key, "run.plugins") == 0;
    if (item->swept && lists_rules)
        return REFUSE(error,
                      "%s: run.plugins cannot be swept; list the rules under [run], and each runs "
                      "at every combination",
                      item->origin);
    if (item->swept)
        return sweep_put(&self->sweep, key, item, error);

    if (!item->in_file)
        sweep_remove(&self->sweep, key);
    /* A file may keep sections for rules that this run leaves out, and is not warned of them. */
    key->asked = lists_rules || (item->in_file && !table->in_use);
    return set_value(self->all, key, item, error);
}

static bool apply(loader *self, const assignment *item, hebb_error *error)
{
    const slot_table *table = store_find_section(self->all, item->section);
    if (!table) {
        if (!names_rule(self, item->section))
            return refuse_section(self, item, error);
        if (!self->with_rules)
            return true;
        table = add_idle_rule(self->all, item->section, error);
        if (!table)
            return LOCATE(error, "%s: [%s]", item->origin, item->section);
    }
    return !item->key || apply_to_section(self, table, item, error);
}

static bool load(loader *self, const assignments *given, const options *from, hebb_error *error)
{
    if (!select_source(self->all, given, error) ||
        (self->with_rules && !select_rules(self->all, given, from, error)) ||
        !list_rule_names(self->all, given, &self->rule_names, error))
        return false;
    for (size_t k = 0; k < given->count; k++)
        if (!apply(self, &given->items[k], error))
            return false;
    return sweep_expand(&self->sweep, self->all, error);
}

settings *settings_load(const options *from, bool with_rules, hebb_error *error)
{
    loader self = {.all = store_new(error), .with_rules = with_rules};
    if (!self.all)
        return nullptr;
    assignments given;
    bool loaded =
        assignments_read(&given, self.all, from, error) && load(&self, &given, from, error);
    assignments_free(&given);
    notes_free(&self.rule_names);
    if (loaded)
        return self.all;
    store_free(self.all);
    return nullptr;
}

void settings_free(settings *all)
{
    store_free(all);
}
