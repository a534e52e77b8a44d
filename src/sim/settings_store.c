/* Builds the store of settings, and owns its memory. */
#include "sim/settings_store.h"

#include "core/memory.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

constexpr size_t INDEX_SIZE = 2 * (size_t)MAX_RULES * (HEBB_MAX_PARAMETERS + 2);

struct kept_block {
    struct kept_block *next;
    max_align_t bytes[];
};

settings *store_new(hebb_error *error)
{
    settings *all = allocate(1, sizeof *all, error);
    if (!all)
        return nullptr;
    if (!hcreate_r(INDEX_SIZE, &all->index)) {
        error_set(error, HEBB_FAILURE, "out of memory for the settings");
        free(all);
        return nullptr;
    }
    all->combinations = 1;
    return all;
}

void store_free(settings *all)
{
    if (!all)
        return;
    while (all->kept) {
        struct kept_block *next = all->kept->next;
        free(all->kept);
        all->kept = next;
    }
    hdestroy_r(&all->index);
    free(all);
}

void *store_allocate(settings *all, size_t count, size_t size, hebb_error *error)
{
    struct kept_block *block = nullptr;
    if (count <= (SIZE_MAX - sizeof *block) / size)
        block = calloc(1, sizeof *block + count * size);
    if (!block) {
        error_set(error, HEBB_FAILURE, "out of memory for the settings");
        return nullptr;
    }
    block->next = all->kept;
    all->kept = block;
    return block->bytes;
}

char *store_copy(settings *all, const char *text, hebb_error *error)
{
    size_t size = strlen(text) + 1;
    char *copy = store_allocate(all, size, 1, error);
    return copy ? memcpy(copy, text, size) : nullptr;
}

bool store_parse(settings *all, const hebb_parameter *row, const char *text, setting *into,
                 hebb_error *error)
{
    parameter_value value = {NAN, NAN};
    if (!parameter_parse(row, text, &value, error))
        return false;
    char tidy[VALUE_TEXT_SIZE];
    if (row->kind == HEBB_SHAPE && value.number > 0)
        snprintf(tidy, sizeof tidy, "%.0fx%.0f", value.number, value.rows);
    else if (row->kind <= HEBB_SHAPE)
        parameter_format(row, value.number, tidy);
    into->number = value.number;
    into->rows = value.rows;
    into->text = store_copy(all, row->kind <= HEBB_SHAPE ? tidy : text, error);
    return into->text != nullptr;
}

static bool fill_slot(settings *all, slot *into, const slot_table *table, const hebb_parameter *row,
                      hebb_error *error)
{
    size_t size = strlen(table->name) + strlen(row->name) + 2;
    char *key = store_allocate(all, size, 1, error);
    if (!key)
        return false;
    snprintf(key, size, "%s.%s", table->name, row->name);
    *into = (slot){.row = row, .section = table->name};
    into->value = (setting){.key = key, .number = NAN, .rows = NAN};
    if (row->preset && !store_parse(all, row, row->preset, &into->value, error))
        return LOCATE(error, "the default of %s", key);
    into->preset = into->value.text;

    ENTRY *entered = nullptr;
    if (table->in_use && !hsearch_r((ENTRY){key, into}, ENTER, &entered, &all->index))
        return FAIL(error, "there is no room for the setting %s", key);
    return true;
}

slot_table *store_add_section(settings *all, section from, bool in_use, hebb_error *error)
{
    size_t count = parameter_count(from.parameters);
    slot_table *table = store_allocate(all, 1, sizeof *table, error);
    slot *slots = store_allocate(all, count, sizeof *slots, error);
    if (!table || !slots)
        return nullptr;
    *table = (slot_table){.name = from.name, .slots = slots, .count = count, .in_use = in_use};
    for (size_t k = 0; k < count; k++)
        if (!fill_slot(all, &slots[k], table, &from.parameters[k], error))
            return nullptr;

    slot_table **end = &all->tables;
    while (*end)
        end = &(*end)->next;
    *end = table;
    return table;
}

slot_table *store_find_section(const settings *all, const char *name)
{
    slot_table *table = all->tables;
    while (table && strcasecmp(table->name, name) != 0)
        table = table->next;
    return table;
}

slot *store_find_slot(const slot_table *table, const char *name)
{
    for (size_t k = 0; k < table->count; k++)
        if (strcasecmp(table->slots[k].row->name, name) == 0)
            return &table->slots[k];
    return nullptr;
}

bool anneal_defaults_to_off(const setting *rate, const setting *anneal)
{
    return rate->origin && !isnan(rate->number) && !anneal->origin;
}
