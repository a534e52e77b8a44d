/* Reads and describes values by their row in a table of parameters. */
#ifndef CORE_PARAMETER_H
#define CORE_PARAMETER_H

#include "core/error.h"
#include <hebbsim/rule.h>

constexpr size_t VALUE_TEXT_SIZE = 64;

/* "auto", and a parameter with no default, are NAN. A shape is `number` columns by `rows`. */
typedef struct {
    double number, rows;
} parameter_value;

size_t parameter_count(const hebb_parameter *table);

/* The message quotes the text and says what would do. The caller adds the place and the key. */
bool parameter_parse(const hebb_parameter *row, const char *text, parameter_value *value,
                     hebb_error *error);

/* The shortest text that reads back as `number`: a word, true or false, "auto", or digits. */
void parameter_format(const hebb_parameter *row, double number, char text[VALUE_TEXT_SIZE]);

/* What the row accepts, as in "a number above 0, or off". */
void parameter_describe(const hebb_parameter *row, char *text, size_t size);

/* Finds the known name that is nearest to a mistyped one. Start from {.typed = name}. */
typedef struct {
    const char *typed;
    const char *nearest; /* null until a name is offered */
    size_t distance;
} suggestion;

void suggestion_offer(suggestion *best, const char *known);

#endif
