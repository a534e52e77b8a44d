/* Reads the settings at one combination of the sweep, and remembers what was read. */
#include "sim/settings_store.h"

#include <assert.h>
#include <string.h>

const source_type *settings_source(const settings *all)
{
    return all->source;
}

const plugin *settings_rules(const settings *all, size_t *count)
{
    *count = all->rule_count;
    return all->rules;
}

const axis *settings_axes(const settings *all, size_t *count)
{
    *count = all->axis_count;
    return all->axes;
}

size_t settings_combinations(const settings *all)
{
    return all->combinations;
}

static const setting *value_at(const slot *from, size_t combination)
{
    return from->swept ? axis_value(from->swept, combination) : &from->value;
}

static const setting *ask(settings_view *view, slot *from)
{
    from->asked = true;
    if (from->swept)
        view->asked |= (axis_set)1 << (from->swept - view->all->axes);
    return value_at(from, view->combination);
}

const setting *setting_get(settings_view *view, const char *key)
{
    ENTRY *found = nullptr;
    hsearch_r((ENTRY){.key = (char *)key}, FIND, &found, &view->all->index);
    assert(found && "the key is not in a section that is in use");
    return ask(view, found->data);
}

double setting_number(settings_view *view, const char *key)
{
    return setting_get(view, key)->number;
}

rule_values settings_rule_values(settings_view *view, const plugin *rule)
{
    const slot_table *table = view->all->rule_tables[rule - view->all->rules];
    rule_values values = {};
    for (size_t k = 0; k < table->count; k++)
        values.of[k] = value_at(&table->slots[k], view->combination)->number;

    hebb_traits traits = rule_traits(rule, &values);
    size_t own = rule->own_parameters;
    for (size_t k = 0; k < own; k++)
        if (!(traits.unused >> k & 1U))
            ask(view, &table->slots[k]);
    if (table->count > own && !traits.no_rate) {
        const setting *rate = ask(view, &table->slots[own]);
        if (anneal_defaults_to_off(rate, ask(view, &table->slots[own + 1])))
            values.of[own + 1] = ANNEAL_OFF;
    }
    return values;
}

/* A value that repeats the default changes nothing, and config.ini is full of those. */
static bool changed(const slot *key)
{
    if (key->swept)
        return true;
    return key->value.origin && (!key->preset || strcmp(key->preset, key->value.text) != 0);
}

void settings_note_unused(const settings *all, notes *warnings)
{
    for (const slot_table *table = all->tables; table; table = table->next)
        for (size_t k = 0; k < table->count; k++) {
            const slot *key = &table->slots[k];
            if (key->asked || !changed(key))
                continue;
            const setting *value = value_at(key, 0);
            notes_add(warnings, "%s: %s has no effect%s", value->origin, value->key,
                      table->in_use ? " on the selected rules with these settings"
                                    : ", since that rule is not selected");
        }
}

bool setting_blame(const setting *culprit, hebb_error *error)
{
    if (culprit->origin)
        return LOCATE(error, "%s: %s", culprit->origin, culprit->key);
    return LOCATE(error, "%s", culprit->key);
}
