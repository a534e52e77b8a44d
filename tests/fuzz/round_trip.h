/* The property that both the settings and the sweep targets hold the reader to. */
#ifndef FUZZ_ROUND_TRIP_H
#define FUZZ_ROUND_TRIP_H

#include "cli/configure.h"
#include <stdlib.h>
#include <string.h>

static inline char *text_of_settings(const options *from, hebb_error *error)
{
    settings *all = settings_load(from, true, error);
    char *text = all ? settings_text(all, error) : nullptr;
    settings_free(all);
    return text;
}

/* Settings are refused as a mistake, or give a config.ini that reads back to the same text. */
static inline void check_round_trip(const options *from)
{
    hebb_error error = {};
    char *text = text_of_settings(from, &error);
    if (!text) {
        if (error.status != HEBB_MISTAKE || !*error.message)
            abort();
        return;
    }
    FILE *file = tmpfile();
    if (!file || fputs(text, file) < 0 || fseek(file, 0, SEEK_SET) != 0)
        abort();
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    char *again = text_of_settings(&(options){.config = path}, &error);
    if (!again || strcmp(again, text) != 0) {
        fprintf(stderr, "%s\nreads back as\n%s\n", text, again ? again : error.message);
        abort();
    }
    fclose(file);
    free(again);
    free(text);
}

#endif
