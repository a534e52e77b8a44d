/* Files that appear whole or not at all. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "core/error.h"
#include <stdio.h>

/* Writes a file's contents. It need not check each write: the stream's state is checked after. */
typedef bool file_writer(FILE *file, const void *context, hebb_error *error);

/* Writes beside the path, then renames. On any failure nothing is left, and the cause is named.
 * `folder` may be NULL. */
bool write_file(const char *folder, const char *name, file_writer *writer, const void *context,
                hebb_error *error);

bool write_text_file(const char *folder, const char *name, const char *text, hebb_error *error);

/* Makes a folder and its parents. It may exist already. */
bool make_folder(const char *path, hebb_error *error);

/* Removes a file, or a folder and all in it, following no links. */
void remove_tree(const char *path);

/* Writes one CSV cell of text, quoted if need be, that no spreadsheet will run as a formula. */
void write_text_cell(FILE *file, const char *text);

#endif
