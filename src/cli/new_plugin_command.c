/* `hebbsim new-plugin NAME` writes a working rule to start from. */
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/selection.h"
#include "core/memory.h"
#include "core/parameter.h"
#include "core/plugin.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char scaffold[] = {
#embed "scaffold.c.in"
    , 0};

/* What stands for the rule's name in the scaffold. */
static const char placeholder[] = "my_rule";

/* A rule's name is also its section of the settings. */
static bool is_free(const char *name, hebb_error *error)
{
    suggestion taken = {.typed = name};
    notes rules = {};
    plugin_names(&rules);
    for (size_t i = 0; i < rules.count; i++)
        suggestion_offer(&taken, rules.lines[i]);
    offer_built_in_sections(&taken);
    bool found = taken.nearest && strcmp(taken.nearest, name) == 0;
    notes_free(&rules);
    return !found || REFUSE(error, "the name %s is taken; try my_%s", name, name);
}

static bool write_scaffold(const char *path, const char *name, hebb_error *error)
{
    FILE *file = fopen(path, "wx");
    if (!file && errno == EEXIST)
        return REFUSE(error, "%s exists already; choose another name, or move it away", path);
    if (!file)
        return FAIL(error, "cannot write %s: %s", path, strerror(errno));
    const char *rest = scaffold;
    for (const char *found; (found = strstr(rest, placeholder)); rest = found + strlen(placeholder))
        fprintf(file, "%.*s%s", (int)(found - rest), rest, name);
    bool written = fputs(rest, file) != EOF && !ferror(file);
    if (fclose(file) == 0 && written)
        return true;
    error_set(error, HEBB_FAILURE, "cannot write %s: %s", path, strerror(errno));
    remove(path);
    return false;
}

static bool new_plugin(const char *name, hebb_error *error)
{
    if (!is_plain_name(name))
        return REFUSE(error,
                      "'%s' will not do as a rule's name: start with a letter, and use at most %d "
                      "lower-case letters, digits and underscores, as in my_rule",
                      name, MAX_NAME_LENGTH);
    if (!is_free(name, error))
        return false;
    char *path = format_text(error, "%s.c", name);
    bool done = path && write_scaffold(path, name, error);
    if (done)
        printf("Wrote %s. Edit its function `learn`, then:\n"
               "  hebbsim check-plugin ./%s\n"
               "  hebbsim --plugin=./%s,delta\n",
               path, path, path);
    free(path);
    return done;
}

int new_plugin_command(int argc, char **argv)
{
    if (help_was_given(argc, argv,
                       "hebbsim new-plugin NAME\n\n"
                       "Writes NAME.c, a working rule to start from."))
        return EXIT_SUCCESS;
    hebb_error error;
    bool done = argc == 2 ? new_plugin(argv[1], &error)
                          : REFUSE(&error, "give one name, as in: hebbsim new-plugin my_rule");
    return done ? EXIT_SUCCESS : print_error(&error);
}
