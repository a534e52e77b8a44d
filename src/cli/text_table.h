/* Aligned columns and wrapped paragraphs, for a terminal. */
#ifndef CLI_TEXT_TABLE_H
#define CLI_TEXT_TABLE_H

#include "core/error.h"
#include <stdio.h>

constexpr size_t TABLE_ROWS = 65; /* with the heading */
constexpr size_t TABLE_COLUMNS = 48;
constexpr size_t CELL_SIZE = 64;

/* Start from zeros. Row 0 is the heading. */
typedef struct {
    char cells[TABLE_ROWS][TABLE_COLUMNS][CELL_SIZE];
    size_t rows, columns;
} text_table;

void text_table_add_row(text_table *self);

/* Fills the next cell of the newest row. Every row must go through the same columns. */
PRINTF_LIKE(3) void text_table_put(text_table *self, const char *heading, const char *format, ...);

/* Leaves out the columns that have nothing in them. */
void text_table_print(const text_table *self, FILE *to);

/* Prints one paragraph, with its later lines indented. */
void print_wrapped(FILE *to, const char *text);

#endif
