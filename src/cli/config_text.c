/* Writes the settings as a file that reads back to the same run, and to the same text. */
#include "cli/configure.h"

#include "cli/value_text.h"
#include "io/output.h"
#include <string.h>

static void write_rule_names(FILE *to, const settings *all)
{
    fputs("plugins =", to);
    for (size_t k = 0; k < all->rule_count; k++)
        fprintf(to, "%s %s", k ? "," : "", all->rules[k].rule.name);
    fputc('\n', to);
}

static void write_setting(FILE *to, const char *name, const char *text)
{
    fprintf(to, "%s =", name);
    if (text) {
        fputc(' ', to);
        write_value(to, text, false);
    }
    fputc('\n', to);
}

/* Its default depends on the rate, so plain "auto" would read back as another run. */
static void write_anneal(FILE *to, const slot *rate, const slot *anneal)
{
    if (rate->swept && !anneal->value.origin)
        fputs("; anneal is off where the rate is a number, else auto\n", to);
    else if (anneal_defaults_to_off(&rate->value, &anneal->value))
        write_setting(to, "anneal", "off");
    else
        write_setting(to, "anneal", anneal->value.text);
}

static void write_section(FILE *to, const settings *all, const slot_table *table)
{
    fprintf(to, "\n[%s]\n", table->name);
    for (size_t k = 0; k < table->count; k++) {
        const slot *key = &table->slots[k];
        if (key->swept)
            fprintf(to, "; %s is swept\n", key->row->name);
        else if (strcmp(key->value.key, "run.plugins") == 0)
            write_rule_names(to, all);
        else if (table->rule && k == table->rule->own_parameters + 1)
            write_anneal(to, key - 1, key);
        else
            write_setting(to, key->row->name, key->value.text);
    }
}

static void write_settings(FILE *to, const settings *all)
{
    fputs("; Every setting of this run. Repeat it with: hebbsim -c config.ini\n"
          "; A rule that was given as a file needs its --plugin again.\n",
          to);
    for (const slot_table *table = all->tables; table; table = table->next)
        if (table->in_use && table->count)
            write_section(to, all, table);
    if (all->axis_count)
        fputs("\n[sweep]\n", to);
    for (const axis *line = all->axes; line < all->axes + all->axis_count; line++) {
        const slot_table *table = store_find_section(all, line->section);
        const slot *key = store_find_slot(table, line->key + strlen(line->section) + 1);
        fprintf(to, "%s = %s\n", line->key, key->sweep_text);
    }
}

char *settings_text(const settings *all, hebb_error *error)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *to = open_memstream(&text, &size);
    if (to)
        write_settings(to, all);
    if (!close_text(to, &text))
        error_set(error, HEBB_FAILURE, "out of memory for the text of the settings");
    return text;
}
