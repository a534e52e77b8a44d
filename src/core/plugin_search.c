/* Finds rules by name. */
#include "core/location.h"
#include "core/parameter.h"
#include "core/plugin.h"

#include <ctype.h>
#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* An empty entry in the path would mean the current folder, so it is passed over. */
static notes search_folders()
{
    notes folders = {};
    const char *path = getenv("HEBBSIM_PLUGIN_PATH");
    while (path && *(path += strspn(path, ":"))) {
        size_t length = strcspn(path, ":");
        notes_add(&folders, "%.*s", (int)length, path);
        path += length;
    }
    notes_add(&folders, "%s", built_in_folder(BUILD_PLUGIN_DIR, PLUGIN_DIR));
    return folders;
}

static void add_names_in(const char *folder, notes *names)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (struct dirent *entry; (entry = readdir(listing));) {
        char *ending = strrchr(entry->d_name, '.');
        if (!ending || strcmp(ending, ".so") != 0)
            continue;
        *ending = '\0';
        if (is_plain_name(entry->d_name))
            notes_add(names, "%s", entry->d_name);
    }
    closedir(listing);
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void plugin_names(notes *names)
{
    notes folders = search_folders();
    for (size_t i = 0; i < folders.count; i++)
        add_names_in(folders.lines[i], names);
    notes_free(&folders);
    if (names->count > 0)
        qsort(names->lines, names->count, sizeof *names->lines, by_text);
}

static bool locate(const char *name, char path[PATH_MAX])
{
    notes folders = search_folders();
    bool found = false;
    for (size_t i = 0; !found && i < folders.count; i++)
        found = snprintf(path, PATH_MAX, "%s/%s.so", folders.lines[i], name) < PATH_MAX &&
                access(path, F_OK) == 0;
    notes_free(&folders);
    return found;
}

static bool refuse_unknown(const char *name, hebb_error *error)
{
    notes names = {};
    plugin_names(&names);
    suggestion best = {.typed = name};
    for (size_t i = 0; i < names.count; i++)
        suggestion_offer(&best, names.lines[i]);
    if (best.nearest)
        error_set(error, HEBB_MISTAKE,
                  "there is no rule '%s'; did you mean '%s'? `hebbsim plugins` lists them", name,
                  best.nearest);
    else
        error_set(error, HEBB_MISTAKE, "there is no rule '%s', nor any other in %s", name,
                  built_in_folder(BUILD_PLUGIN_DIR, PLUGIN_DIR));
    notes_free(&names);
    return false;
}

bool plugin_find(plugin *into, const char *name, hebb_error *error)
{
    char lower[MAX_NAME_LENGTH + 2] = "", path[PATH_MAX];
    for (size_t i = 0; i <= MAX_NAME_LENGTH && name[i]; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    if (!is_plain_name(lower))
        return REFUSE(error,
                      "'%.200s' is not the name of a rule; a path to code goes on the command "
                      "line, as in --plugin=./my_rule.c",
                      name);
    if (!locate(lower, path))
        return refuse_unknown(lower, error);
    if (!plugin_load(into, path, error))
        return false;
    if (strcmp(into->rule.name, lower) != 0)
        return REFUSE(error, "%s: the rule in it is called '%s'; give the file that name", path,
                      into->rule.name);
    return true;
}
