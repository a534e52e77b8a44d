/* Reads a settings file.
 *
 * iniparser keeps no line numbers, lets a repeated key overwrite the first, and rejects or damages
 * some ordinary lines. So a first pass numbers and checks the lines, and iniparser parses a clean
 * copy. The few values that it would damage stay out of the copy, and are kept as written. */
#include "cli/ini.h"

#include "cli/value_text.h"
#include "core/memory.h"
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#if __has_include(<iniparser/iniparser.h>)
#include <iniparser/iniparser.h>
#else
#include <iniparser.h>
#endif

constexpr size_t MAX_PARSED_VALUE = 900; /* with its key, within iniparser's 1022 bytes a line */

static bool read_text(ini_file *self, const char *path, hebb_error *error)
{
    self->text = reserve(MAX_SETTINGS_BYTES + 2, 1, error);
    if (!self->text)
        return false;
    FILE *file = fopen(path, "rb");
    if (!file)
        return REFUSE(error, "cannot open the settings: %s", strerror(errno));
    size_t size = fread(self->text, 1, MAX_SETTINGS_BYTES + 1, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    self->text[size] = '\0';

    if (cause)
        return REFUSE(error, "cannot read the settings: %s", strerror(cause));
    if (size > MAX_SETTINGS_BYTES)
        return REFUSE(error, "a settings file may hold at most 1 MiB");
    if (strlen(self->text) < size)
        return REFUSE(error, "this is UTF-16 or not text at all; save as UTF-8");
    return true;
}

static void find_folder(ini_file *self, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        self->folder = realpath(path, nullptr);
    if (self->folder) {
        char *slash = strrchr(self->folder, '/');
        slash[slash == self->folder] = '\0';
    }
}

/* Lines end in LF, CRLF or CR. Files that were joined have a byte-order mark at each start. */
static char *next_line(char **rest)
{
    char *line = *rest;
    if (!*line)
        return nullptr;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    return trim(strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? line + 3 : line);
}

static bool is_comment(const char *text)
{
    return !*text || *text == ';' || *text == '#';
}

static bool check_name(const char *name, hebb_error *error)
{
    if (!*name)
        return REFUSE(error, "a name is missing; write [section] or key = value");
    if (strlen(name) > MAX_INI_NAME)
        return REFUSE(error, "\"%.40s...\" is too long for a name", name);
    return true;
}

static bool split_heading(char *line, ini_entry *into, hebb_error *error)
{
    char *close = strchr(line, ']');
    if (!close)
        return REFUSE(error, "\"%.60s\" lacks its closing ]", line);
    *close = '\0';
    const char *after = trim(close + 1);
    if (!is_comment(after))
        return REFUSE(error, "\"%.60s\" follows the section's name; give it a line of its own",
                      after);
    into->section = trim(line + 1);
    return check_name(into->section, error);
}

static bool split_setting(char *line, ini_entry *into, hebb_error *error)
{
    char *separator = line + strcspn(line, "=:;#");
    if (*separator != '=' && *separator != ':')
        return REFUSE(error,
                      "\"%.60s\" is not a setting; write key = value on one line, or start a "
                      "comment with ; or #",
                      line);
    *separator = '\0';
    into->key = trim(line);
    into->value = trim(separator + 1);
    if (!check_name(into->key, error))
        return false;
    if (!into->section)
        return REFUSE(error, "%s comes before any section; put a heading such as [run] above it",
                      into->key);
    return true;
}

static bool check_unique(const ini_file *self, const ini_entry *entry, hebb_error *error)
{
    for (const ini_entry *old = self->entries; old < self->entries + self->count; old++)
        if (entry->key && old->key && strcasecmp(old->key, entry->key) == 0 &&
            strcasecmp(old->section, entry->section) == 0)
            return REFUSE(error, "%s.%s is already set on line %zu; keep one of the two",
                          old->section, old->key, old->line);
    return true;
}

static bool split_lines(ini_file *self, const char *path, hebb_error *error)
{
    self->entries = reserve(MAX_INI_ENTRIES, sizeof *self->entries, error);
    if (!self->entries)
        return false;
    char *rest = self->text, *line = nullptr;
    const char *section_name = nullptr;
    for (size_t number = 1; (line = next_line(&rest)); number++) {
        if (is_comment(line))
            continue;
        if (self->count == MAX_INI_ENTRIES)
            return REFUSE(error, "%s:%zu: a file may hold at most %d settings", path, number,
                          MAX_INI_ENTRIES);
        ini_entry entry = {.line = number, .section = section_name};
        if (!(*line == '[' ? split_heading : split_setting)(line, &entry, error) ||
            !check_unique(self, &entry, error))
            return LOCATE(error, "%s:%zu", path, number);
        section_name = entry.section;
        self->entries[self->count++] = entry;
    }
    return true;
}

/* It would drop all but the first item of a quoted list, join the next line to one that ends in a
 * backslash, and take the # of run#3.csv for a comment. */
static bool survives_iniparser(const char *value)
{
    const char *stop = value + strcspn(value, ";#\"'");
    bool plain = !*stop || (stop > value && isblank((unsigned char)stop[-1]) && is_comment(stop));
    size_t length = strlen(value);
    return plain && length > 0 && length <= MAX_PARSED_VALUE && value[length - 1] != '\\';
}

/* iniparser loads by path only. */
static dictionary *parse_clean_copy(const ini_file *self, hebb_error *error)
{
    dictionary *parsed = nullptr;
    FILE *copy = tmpfile();
    if (copy) {
        for (const ini_entry *entry = self->entries; entry < self->entries + self->count; entry++)
            if (!entry->key)
                fprintf(copy, "[%s]\n", entry->section);
            else if (survives_iniparser(entry->value))
                fprintf(copy, "%s = %s\n", entry->key, entry->value);
        char path[32];
        snprintf(path, sizeof path, "/dev/fd/%d", fileno(copy));
        if (fseek(copy, 0, SEEK_SET) == 0 && !ferror(copy))
            parsed = iniparser_load(path);
    }
    if (!parsed)
        error_set(error, HEBB_FAILURE, "cannot make a temporary copy of the settings: %s",
                  strerror(errno));
    if (copy)
        fclose(copy);
    return parsed;
}

/* A parsed value is a part of its line, and so fits in its place. */
static void take_values(const ini_file *self, const dictionary *parsed)
{
    for (const ini_entry *entry = self->entries; entry < self->entries + self->count; entry++) {
        if (!entry->key)
            continue;
        char name[2 * MAX_INI_NAME + 2];
        snprintf(name, sizeof name, "%s:%s", entry->section, entry->key);
        const char *value = iniparser_getstring(parsed, name, nullptr);
        if (value)
            snprintf(entry->value, strlen(entry->value) + 1, "%s", value);
    }
}

bool ini_read(ini_file *self, const char *path, hebb_error *error)
{
    *self = (ini_file){};
    if (!read_text(self, path, error))
        return LOCATE(error, "%s", path);
    find_folder(self, path);
    if (!split_lines(self, path, error))
        return false;
    dictionary *parsed = parse_clean_copy(self, error);
    if (!parsed)
        return false;
    take_values(self, parsed);
    iniparser_freedict(parsed);
    return true;
}

void ini_free(ini_file *self)
{
    free(self->entries);
    free(self->folder);
    free(self->text);
}
