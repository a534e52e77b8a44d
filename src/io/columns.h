/* Chooses a table's columns: as a user lists them, by default, or to match another table's. */
#ifndef IO_COLUMNS_H
#define IO_COLUMNS_H

#include "io/model.h"
#include "io/table.h"

/* Each fills a list that starts as {}. Free it either way. */

/* From names, numbers from 1 and ranges of either, with commas between them. */
bool columns_parse(table *from, const char *text, column_list *list, hebb_error *error);

/* Every column that holds numbers and is not `taken`, which may be null. Notes those left out. */
bool columns_rest(const table *from, const column_list *taken, column_list *list,
                  hebb_error *error);

/* The columns that stand for `wanted`: by name if both tables have names, else by place. */
bool columns_match(table *from, const column_list *wanted, column_list *list, hebb_error *error);

/* Copies the chosen columns' names, if each has one of its own. */
bool columns_name(const table *from, column_list *list, hebb_error *error);

void columns_free(column_list *list);

#endif
