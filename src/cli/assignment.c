/* Gathers the lines of the settings file and the --set options. */
#include "cli/assignment.h"

#include "cli/value_text.h"
#include "core/memory.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static bool is_sweep(const char *section_name)
{
    return strcasecmp(section_name, "sweep") == 0;
}

/* Splits "section.key" in place. */
static bool split_name(char *name, assignment *into)
{
    char *dot = strchr(name, '.');
    if (!dot || dot == name || !dot[1])
        return false;
    *dot = '\0';
    into->section = trim(name);
    into->key = trim(dot + 1);
    return true;
}

static bool split_swept_name(char *name, assignment *into, hebb_error *error)
{
    into->swept = true;
    return split_name(name, into) ||
           REFUSE(error, "%s: sweep.%.100s: name the section too, as in delta.rate", into->origin,
                  name);
}

static bool add_entry(assignments *self, settings *all, const char *path, const ini_entry *entry,
                      hebb_error *error)
{
    bool swept = is_sweep(entry->section);
    if (swept && !entry->key)
        return true;
    char *place = format_text(error, "%s:%zu", path, entry->line);
    const char *origin = place ? store_copy(all, place, error) : nullptr;
    free(place);
    if (!origin)
        return false;

    assignment *into = &self->items[self->count++];
    *into = (assignment){
        .section = entry->section,
        .key = entry->key,
        /* In a sweep, "0.1; 0.2" is a list gone wrong, and must not be read as 0.1 alone. */
        .value = entry->key ? cut_comment(entry->value, swept) : nullptr,
        .origin = origin,
        .folder = self->file.folder ? self->file.folder : self->current_folder,
        .in_file = true,
    };
    return !swept || split_swept_name(entry->key, into, error);
}

static bool add_option(assignments *self, settings *all, const char *word, hebb_error *error)
{
    char *name = store_copy(all, word, error);
    if (!name)
        return false;
    assignment *into = &self->items[self->count++];
    *into = (assignment){.origin = "--set", .folder = self->current_folder};

    char *equals = strchr(name, '=');
    if (equals)
        *equals = '\0';
    if (!equals || !split_name(name, into))
        return REFUSE(error, "--set %.100s: write SECTION.KEY=VALUE, as in --set run.trials=4",
                      word);
    into->value = trim(equals + 1);
    return !is_sweep(into->section) || split_swept_name(into->key, into, error);
}

bool assignments_read(assignments *self, settings *all, const options *from, hebb_error *error)
{
    *self = (assignments){.current_folder = getcwd(nullptr, 0)};
    if (from->config && !ini_read(&self->file, from->config, error))
        return false;
    self->items =
        allocate(self->file.count + from->assignment_count + 1, sizeof *self->items, error);
    if (!self->items)
        return false;
    for (size_t k = 0; k < self->file.count; k++)
        if (!add_entry(self, all, from->config, &self->file.entries[k], error))
            return false;
    for (size_t k = 0; k < from->assignment_count; k++)
        if (!add_option(self, all, from->assignments[k], error))
            return false;
    return true;
}

void assignments_free(assignments *self)
{
    ini_free(&self->file);
    free(self->items);
    free(self->current_folder);
}
