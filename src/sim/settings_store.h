/* How settings are kept. This is for the code that builds them; the simulator uses settings.h. */
#ifndef SIM_SETTINGS_STORE_H
#define SIM_SETTINGS_STORE_H

#include "sim/settings.h"
#include <search.h>

constexpr int MAX_RULES = 64;

/* One key. */
typedef struct {
    const hebb_parameter *row;
    const char *section;
    const char *preset; /* the default's text, tidied */
    setting value;
    const axis *swept;      /* if not null, this stands in for `value` */
    const char *sweep_text; /* the tidied list, with ranges left as ranges */
    bool asked;
} slot;

/* The keys of one section. */
typedef struct slot_table {
    const char *name;
    slot *slots;
    size_t count;
    bool in_use;        /* [run], the source's sections, and those of the selected rules */
    const plugin *rule; /* null for a built-in section */
    struct slot_table *next;
} slot_table;

struct settings {
    const source_type *source;
    slot_table *tables;
    plugin rules[MAX_RULES];
    slot_table *rule_tables[MAX_RULES];
    size_t rule_count;
    axis axes[MAX_AXES];
    size_t axis_count, combinations;
    struct hsearch_data index; /* from a key in use to its slot */
    struct kept_block *kept;
};

/* Settings with no sections yet. */
settings *store_new(hebb_error *error);
void store_free(settings *all);

/* Zeroed memory, and a copy of a string, that live as long as the settings. */
void *store_allocate(settings *all, size_t count, size_t size, hebb_error *error);
char *store_copy(settings *all, const char *text, hebb_error *error);

/* Adds a section with its defaults. The name and the rows must outlive the settings. */
slot_table *store_add_section(settings *all, section from, bool in_use, hebb_error *error);

/* Both ignore case, and give null if there is none. */
slot_table *store_find_section(const settings *all, const char *name);
slot *store_find_slot(const slot_table *table, const char *name);

/* Checks `text` against the row, and fills the number and the tidied text of `into`. */
bool store_parse(settings *all, const hebb_parameter *row, const char *text, setting *into,
                 hebb_error *error);

/* A rate set by hand turns annealing off, unless that is set too. */
bool anneal_defaults_to_off(const setting *rate, const setting *anneal);

#endif
