/* Files that appear whole or not at all. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "io/path.h"
#include <stdio.h>

/* Writes a file's contents. It need not check each write: the stream's state is checked after. */
typedef bool file_writer(FILE *file, const void *context, hebb_error *error);

/* Writes beside the path, then renames. On any failure nothing is left, and the cause is named.
 * `folder` may be null. */
bool write_file(const char *folder, const char *name, file_writer *writer, const void *context,
                hebb_error *error);

bool write_text_file(const char *folder, const char *name, const char *text, hebb_error *error);

/* The same to a path, or to standard output if that is null. */
bool write_file_or_stdout(const char *path, file_writer *writer, const void *context,
                          hebb_error *error);

/* Fails if any write to standard output has. */
bool flush_stdout(hebb_error *error);

/* Closes what open_memstream gave for `text`, even null. If anything failed, frees the text and
 * leaves it null. */
bool close_text(FILE *stream, char **text);

/* Writes one CSV cell of text, quoted if need be, that no spreadsheet will run as a formula. */
void write_text_cell(FILE *file, const char *text);

#endif
