/* Tells whether --resume is going on with the same run. */
#include "cli/identity.h"

#include "cli/configure.h"
#include "core/hash.h"
#include "core/memory.h"
#include "io/output.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char CODE_AND_DATA[] = "[fingerprints]";

bool identity_make(identity *self, const experiment *of, hebb_error *error)
{
    *self = (identity){.config = settings_text(of->settings, error)};
    if (!self->config)
        return false;
    self->text = format_text(error, "%s%s\nhebbsim's version = %s\nthe data = %016" PRIx64 "\n",
                             self->config, CODE_AND_DATA, PACKAGE_VERSION, of->fingerprint);
    size_t count;
    const plugin *rules = settings_rules(of->settings, &count);
    for (size_t i = 0; self->text && i < count; i++) {
        char *longer = format_text(error, "%sthe plugin %s = %016" PRIx64 "\n", self->text,
                                   rules[i].rule.name, rules[i].fingerprint);
        free(self->text);
        self->text = longer;
    }
    if (self->text)
        self->fingerprint = hash_bytes(0, self->text, strlen(self->text));
    return self->text != nullptr;
}

void identity_free(identity *self)
{
    free(self->config);
    free(self->text);
}

bool identity_stamp(const identity *self, const results_folder *folder, hebb_error *error)
{
    unlink(path_in(folder->work, STATE_NAME).text);
    return write_text_file(folder->work, IDENTITY_NAME, self->text, error);
}

/* Null if it cannot be read. */
static char *read_text_file(const char *folder, const char *name)
{
    char *text = nullptr;
    size_t size = 0;
    FILE *file = fopen(path_in(folder, name).text, "r");
    if (!file)
        return nullptr;
    if (getdelim(&text, &size, '\0', file) < 0) {
        free(text);
        text = nullptr;
    }
    fclose(file);
    return text;
}

static int length_to(const char *text, const char *ends)
{
    return (int)smaller(strcspn(text, ends), 300);
}

static bool name_difference(const char *before, const char *now, hebb_error *error)
{
    const char *heading = "[]";
    for (size_t length; *now && strncmp(before, now, length = strcspn(now, "\n") + 1) == 0;) {
        heading = *now == '[' ? now : heading;
        before += length;
        now += length;
    }
    if (!*before && !*now)
        return true;
    if (strncmp(heading, CODE_AND_DATA, strlen(CODE_AND_DATA)) == 0)
        return REFUSE(error, "%.*shas changed", length_to(now, "="), now);
    return REFUSE(error, "in %.*s, it had '%.*s' where this command has '%.*s'",
                  length_to(heading, "\n"), heading, length_to(before, "\n"), before,
                  length_to(now, "\n"), now);
}

static bool check_text(const char *folder, const char *name, const char *now, hebb_error *error)
{
    char *before = read_text_file(folder, name);
    bool ok = before ? name_difference(before, now, error)
                     : REFUSE(error, "%s/%s is missing or damaged", folder, name);
    free(before);
    return ok;
}

static bool check_finished(const identity *self, const char *folder, hebb_error *error)
{
    char wanted[32];
    snprintf(wanted, sizeof wanted, "\"%016" PRIx64 "\"", self->fingerprint);
    if (!check_text(folder, CONFIG_NAME, self->config, error))
        return false;
    char *summary = read_text_file(folder, SUMMARY_NAME);
    bool same = summary && strstr(summary, wanted);
    free(summary);
    return same || REFUSE(error, "the data, a plugin or hebbsim's version has changed");
}

bool identity_check(const identity *self, const results_folder *folder, holding *found,
                    hebb_error *error)
{
    bool ok;
    if (path_exists(folder->work, IDENTITY_NAME)) {
        *found = HOLDS_UNFINISHED;
        ok = check_text(folder->work, IDENTITY_NAME, self->text, error);
    } else if (path_exists(folder->path, SUMMARY_NAME)) {
        *found = HOLDS_FINISHED;
        ok = check_finished(self, folder->path, error);
    } else {
        *found = HOLDS_NOTHING;
        ok = folder_is_empty(folder->path) || REFUSE(error, "it holds other files, and no run");
    }
    return ok || LOCATE(error, "cannot resume the run in %s", folder->path);
}
