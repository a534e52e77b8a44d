/* The spelling of values: blanks, quotes, lists, comments and paths. */
#include "cli/value_text.h"

#include "core/memory.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char no_break_space[] = "\xC2\xA0"; /* comes with text pasted from a web page */

static bool is_blank(char c)
{
    return isspace((unsigned char)c);
}

static char *skip_blanks(char *text)
{
    while (is_blank(*text) || strncmp(text, no_break_space, 2) == 0)
        text += is_blank(*text) ? 1 : 2;
    return text;
}

char *trim(char *text)
{
    text = skip_blanks(text);
    char *end = text;
    for (char *at = text; *at; at = skip_blanks(at))
        end = ++at;
    *end = '\0';
    return text;
}

/* Past the closing quote, or `text` itself if no quotation starts there. */
static char *skip_quotation(char *text)
{
    char quote = *text;
    if (quote != '"' && quote != '\'')
        return text;
    for (char *at = strchr(text + 1, quote); at; at = strchr(at + 2, quote))
        if (at[1] != quote)
            return at + 1;
    return text;
}

char *unquote(char *text)
{
    char *end = skip_quotation(text);
    if (end == text || *end)
        return text;
    char quote = *text, *to = text;
    for (const char *at = text + 1; at < end - 1; at += *at == quote ? 2 : 1)
        *to++ = *at;
    *to = '\0';
    return text;
}

char *next_item(char **list)
{
    char *item = skip_blanks(*list);
    if (!*item)
        return nullptr;
    char *end = strchrnul(skip_quotation(item), ',');
    *list = *end ? end + 1 : end;
    *end = '\0';
    return trim(item);
}

static bool starts_comment(const char *value, const char *at, bool strict)
{
    if (*at != ';' && *at != '#')
        return false;
    bool blank_follows = !at[1] || is_blank(at[1]);
    if (at == value) /* a spreadsheet's #N/A is a value */
        return *at == ';' || blank_follows;
    return is_blank(at[-1]) || (blank_follows && !strict);
}

char *cut_comment(char *value, bool strict)
{
    value = skip_blanks(value);
    char *at = skip_quotation(value);
    while (*at && !starts_comment(value, at, strict))
        at = *at == ',' ? skip_quotation(skip_blanks(at + 1)) : at + 1;
    *at = '\0';
    return trim(value);
}

/* Whether trimming is sure to leave both ends alone. */
static bool has_plain_ends(const char *text)
{
    return isgraph((unsigned char)text[0]) && isgraph((unsigned char)text[strlen(text) - 1]);
}

void write_value(FILE *to, const char *text, bool in_list)
{
    if (has_plain_ends(text) && !strpbrk(text, in_list ? ";#\"'," : ";#\"'")) {
        fputs(text, to);
        return;
    }
    fputc('"', to);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', to);
        fputc(*text, to);
    }
    fputc('"', to);
}

static char *absolute_path(const char *path, const char *folder, hebb_error *error)
{
    const char *home = getenv("HOME");
    if (strncmp(path, "~/", 2) == 0 && home && *home == '/')
        return format_text(error, "%s%s", home, path + 1);
    if (*path == '/')
        return format_text(error, "%s", path);
    if (!folder) {
        error_set(error, HEBB_MISTAKE, "the current folder is gone; give the whole path");
        return nullptr;
    }
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    return format_text(error, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, path);
}

static bool read_line_of_text(settings *all, const hebb_parameter *row, const char *text,
                              setting *into, hebb_error *error)
{
    if (strpbrk(text, "\r\n"))
        return REFUSE(error, "a value cannot hold a line break");
    return store_parse(all, row, text, into, error);
}

bool read_value(settings *all, const hebb_parameter *row, const char *text, const char *folder,
                setting *into, hebb_error *error)
{
    if (row->kind != HEBB_PATH || !*text)
        return read_line_of_text(all, row, text, into, error) || setting_blame(into, error);
    char *path = absolute_path(text, folder, error);
    bool done = path && read_line_of_text(all, row, path, into, error);
    free(path);
    return done || setting_blame(into, error);
}
