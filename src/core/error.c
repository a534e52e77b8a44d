/* Errors and notes. */
#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void error_set(hebb_error *error, hebb_status status, const char *format, ...)
{
    /* Built apart, since the old message may be one of the arguments. */
    hebb_error made = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
}

void error_locate(hebb_error *error, const char *format, ...)
{
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    error_set(error, error->status, "%s: %s", place, error->message);
}

static bool has_line(const notes *list, const char *line)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->lines[i], line) == 0)
            return true;
    return false;
}

void notes_add(notes *list, const char *format, ...)
{
    char *line;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&line, format, arguments);
    va_end(arguments);
    if (length < 0)
        return;

    char **lines =
        has_line(list, line) ? nullptr : reallocarray(list->lines, list->count + 1, sizeof *lines);
    if (!lines) {
        free(line);
        return;
    }
    lines[list->count++] = line;
    list->lines = lines;
}

void notes_free(notes *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->lines[i]);
    free(list->lines);
    *list = (notes){};
}
