/* The spelling of values: blanks, quotes, lists, comments and paths.
 *
 * A quote, single or double, counts only where an item of a list starts, so an apostrophe in a path
 * is plain text. Inside quotes the quote itself is written twice, and a backslash is plain text. */
#ifndef CLI_VALUE_TEXT_H
#define CLI_VALUE_TEXT_H

#include "sim/settings_store.h"
#include <stdio.h>

/* These four change the text in place. */
char *trim(char *text);
char *unquote(char *text);

/* Takes the next item, trimmed but still quoted, off a comma list. Null when there is no more. */
char *next_item(char **list);

/* A comment starts at a ; or # that follows a blank. Unless `strict`, one that a blank or the end
 * of the line follows starts one too. */
char *cut_comment(char *value, bool strict);

/* Writes a value so that it reads back unchanged. */
void write_value(FILE *to, const char *text, bool in_list);

/* Fills `into`, whose key and origin are set, from unquoted text. A path starts from `folder`. */
bool read_value(settings *all, const hebb_parameter *row, const char *text, const char *folder,
                setting *into, hebb_error *error);

#endif
