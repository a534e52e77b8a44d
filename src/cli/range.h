/* Inclusive ranges, FIRST:LAST:STEP, counted in decimal so that 0:0.3:0.1 ends at exactly 0.3. */
#ifndef CLI_RANGE_H
#define CLI_RANGE_H

#include "core/parameter.h"
#include <stdio.h>

/* The three numbers are whole multiples of 10^exponent. */
typedef struct {
    int64_t first, last, step;
    int exponent;
} range;

/* The step may be left out between whole numbers, and is then 1. */
bool range_parse(range *self, const char *text, hebb_error *error);

uint64_t range_count(const range *self);

/* Value k, as a user would type it. */
void range_value(const range *self, uint64_t k, char text[VALUE_TEXT_SIZE]);

void range_write(const range *self, FILE *to);

#endif
