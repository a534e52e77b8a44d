/* Any bytes at all, written so that they stay text. What is not UTF-8 becomes U+FFFD. */
#ifndef REPORT_ESCAPE_H
#define REPORT_ESCAPE_H

#include <stdio.h>

/* For an element's contents or a quoted attribute. */
void write_html(FILE *file, const char *text);

/* A gnuplot string, with its quotes. Text of over `limit` characters loses its middle. */
void write_string(FILE *file, const char *text, size_t limit);

/* The same for the label of a tic, which gnuplot takes as a format. */
void write_tic_string(FILE *file, const char *text, size_t limit);

size_t count_characters(const char *text);

#endif
