/* Loads settings as the command does. */
#include "loading.h"

#include "files.h"
#include <string.h>

static void release(void *all)
{
    settings_free(all);
}

static settings *try_load(const char *text, const char *words, hebb_error *error)
{
    if (text)
        write_text("test.ini", text);
    char *rest = test_format("hebbsim%s%s%s", text ? " -c test.ini" : "", *words ? " " : "", words);
    char **argv = (char **)test_allocate(strlen(rest), sizeof *argv);
    int argc = 0;
    while (rest)
        argv[argc++] = strsep(&rest, " ");

    options given;
    settings *all = nullptr;
    if (options_parse(&given, argc, argv, error))
        all = settings_load(&given, true, error);
    options_free(&given);
    return all ? test_keep_with(all, release) : nullptr;
}

settings *load_settings(const char *text, const char *words)
{
    hebb_error error = {};
    settings *all = try_load(text, words, &error);
    REQUIRE_OK(all, &error);
    return all;
}

const char *settings_mistake(const char *text, const char *words)
{
    hebb_error error = {};
    REQUIRE_THAT(!try_load(text, words, &error), "accepts %.200s %s", text ? text : "", words);
    CHECK_EQUAL(error.status, HEBB_MISTAKE);
    return test_format("%s", error.message);
}

const char *config_of(const settings *all)
{
    hebb_error error;
    return test_keep(settings_text(all, &error));
}

const char *unused_warnings(const settings *all)
{
    notes warnings = {};
    settings_note_unused(all, &warnings);
    const char *text = "";
    for (size_t k = 0; k < warnings.count; k++)
        text = test_format("%s%s\n", text, warnings.lines[k]);
    notes_free(&warnings);
    return text;
}

const setting *setting_at(settings *all, size_t combination, const char *key)
{
    return setting_get(&(settings_view){all, combination, 0}, key);
}
