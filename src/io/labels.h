/* The classes in a column of labels. */
#ifndef IO_LABELS_H
#define IO_LABELS_H

#include "io/cells.h"

constexpr int MAX_LABELS = 4096;
constexpr int MAX_LABEL_BYTES = 1024;

/* Start from {}. */
typedef struct {
    char **names;
    size_t count;
    struct json_t *spellings; /* from text to class */
} label_set;

/* Gives the class's number, and adds it if it is new. 1 and 1.0 are one class, but 01 is another.
 * The caller adds the place to any message. */
bool labels_find(label_set *self, cell label, char mark, double *number, hebb_error *error);

/* Orders the classes, numbers by value and before text, and gives each old number's new one. */
void labels_sort(label_set *self, size_t renumbered[MAX_LABELS]);

void labels_free(label_set *self);

#endif
