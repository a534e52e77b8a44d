/* How a text table is written: its separator and its decimal mark. */
#ifndef IO_DIALECT_H
#define IO_DIALECT_H

#include "io/table.h"

constexpr size_t SAMPLE_RECORDS = 256;

/* The first records that are neither empty nor comments. The later half is taken to be data. */
typedef struct {
    const record *of[SAMPLE_RECORDS];
    size_t count;
    cells row; /* room to split them */
} text_sample;

/* Gives the separator, and the number of cells that most rows have with it. */
char dialect_separator(text_sample *sample, size_t *usual_count);

/* What rows such as 7,5 are. */
typedef enum {
    TWO_COLUMNS,     /* some row is no number, or the second column has only 0 and 1 */
    MAYBE_DECIMALS,  /* nothing speaks for either reading */
    LIKELY_DECIMALS, /* some row is as odd a pair as 7,05 or -0,5 */
} pair_reading;

/* Judges the records from `first` on, which commas seem to split in two. */
pair_reading dialect_pairs(const text_sample *sample, size_t first);

/* Sets `mark` if the `used` columns of these records show it. Refuses numbers such as 1,234 if
 * nothing shows whether they are thousands. */
bool dialect_mark(const table *from, const record *records, size_t count, const bool *used,
                  char *mark, hebb_error *error);

#endif
