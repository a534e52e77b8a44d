/* Chooses the source and the rules. */
#include "cli/selection.h"

#include "cli/compile.h"
#include "cli/value_text.h"
#include "sim/source.h"
#include <strings.h>

static const source_type *source_with_section(const char *name)
{
    for (const source_type *const *type = source_types; *type; type++)
        for (const section *const *part = (*type)->sections; *part; part++)
            if (strcasecmp((*part)->name, name) == 0)
                return *type;
    return nullptr;
}

void offer_built_in_sections(suggestion *best)
{
    suggestion_offer(best, run_section.name);
    suggestion_offer(best, "sweep");
    for (const source_type *const *type = source_types; *type; type++)
        for (const section *const *part = (*type)->sections; *part; part++)
            suggestion_offer(best, (*part)->name);
}

bool select_source(settings *all, const assignments *given, hebb_error *error)
{
    const assignment *first = nullptr;
    all->source = source_types[0];
    for (const assignment *item = given->items; item < given->items + given->count; item++) {
        const source_type *type = source_with_section(item->section);
        if (type && !first) {
            first = item;
            all->source = type;
        } else if (type && type != all->source) {
            return REFUSE(error,
                          "%s: [%s] cannot go with [%s] (%s); a run has one source of samples, "
                          "so keep one of the two",
                          item->origin, item->section, first->section, first->origin);
        }
    }
    if (!store_add_section(all, run_section, true, error))
        return false;
    for (const section *const *part = all->source->sections; *part; part++)
        if (!store_add_section(all, **part, true, error))
            return false;
    return true;
}

static slot_table *add_rule_section(settings *all, const plugin *rule, bool in_use,
                                    hebb_error *error)
{
    slot_table *table =
        store_add_section(all, (section){rule->rule.name, rule->parameters}, in_use, error);
    if (table)
        table->rule = rule;
    return table;
}

static bool check_rule_name(const settings *all, const char *name, hebb_error *error)
{
    suggestion built_in = {.typed = name};
    offer_built_in_sections(&built_in);
    if (built_in.nearest && strcasecmp(built_in.nearest, name) == 0)
        return REFUSE(error, "a rule cannot be named %s, which is a section of the settings", name);
    if (store_find_section(all, name))
        return REFUSE(error,
                      "the rule %s is selected twice; to compare settings of one rule use [sweep], "
                      "and give different rules different names",
                      name);
    return true;
}

typedef bool rule_loader(plugin *into, const char *word, hebb_error *error);

static bool add_rules(settings *all, const char *list, rule_loader *load, hebb_error *error)
{
    char *rest = store_copy(all, list, error);
    if (!rest)
        return false;
    rest = unquote(rest);
    size_t before = all->rule_count;
    for (char *word = next_item(&rest); word; word = next_item(&rest)) {
        if (!*word)
            continue;
        if (all->rule_count == MAX_RULES)
            return REFUSE(error, "a run compares at most %d rules", MAX_RULES);
        plugin *rule = &all->rules[all->rule_count];
        if (!load(rule, unquote(word), error) || !check_rule_name(all, rule->rule.name, error))
            return false;
        all->rule_tables[all->rule_count] = add_rule_section(all, rule, true, error);
        if (!all->rule_tables[all->rule_count++])
            return false;
    }
    return all->rule_count > before || REFUSE(error, "name a rule; `hebbsim plugins` lists them");
}

static const assignment *last_rule_list(const assignments *given)
{
    const assignment *last = nullptr;
    for (const assignment *item = given->items; item < given->items + given->count; item++)
        if (item->key && !item->swept && strcasecmp(item->section, "run") == 0 &&
            strcasecmp(item->key, "plugins") == 0)
            last = item;
    return last;
}

bool select_rules(settings *all, const assignments *given, const options *from, hebb_error *error)
{
    for (size_t k = 0; k < from->plugin_count; k++)
        if (!add_rules(all, from->plugins[k], plugin_from_word, error))
            return LOCATE(error, "--plugin");
    if (all->rule_count)
        return true;

    /* plugin_find takes names only, so settings never load code by path. */
    const assignment *list = last_rule_list(given);
    if (list)
        return add_rules(all, list->value, plugin_find, error) ||
               LOCATE(error, "%s: run.plugins", list->origin);
    return add_rules(all, all->source->default_rules, plugin_find, error);
}

slot_table *add_idle_rule(settings *all, const char *name, hebb_error *error)
{
    plugin *rule = store_allocate(all, 1, sizeof *rule, error);
    if (!rule || !plugin_find(rule, name, error))
        return nullptr;
    return add_rule_section(all, rule, false, error);
}

bool list_rule_names(settings *all, const assignments *given, notes *names, hebb_error *error)
{
    plugin_names(names);
    const assignment *list = last_rule_list(given);
    char *rest = store_copy(all, list ? list->value : "", error);
    if (!rest)
        return false;
    rest = unquote(rest);
    char *word = nullptr;
    for (size_t k = 0; k < MAX_RULES && (word = next_item(&rest)); k++)
        notes_add(names, "%s", unquote(word));
    return true;
}
