/* model.json: all that a prediction needs besides the weights, which lie beside it. */
#ifndef IO_MODEL_H
#define IO_MODEL_H

#include "core/error.h"
#include <hebbsim/rule.h>

#define MODEL_NAME "model.json"
#define WEIGHTS_NAME "weights.npy"

/* How the network saw its inputs. Both binary codings take 1 as on, and 0 or -1 as off. */
typedef enum {
    CODING_AS_GIVEN,
    CODING_ZERO_ONE,
    CODING_SIGNS,
} coding;

typedef enum {
    SCALE_NONE,
    SCALE_UNIT,     /* each row to length 1 */
    SCALE_STANDARD, /* each column less its centre, over its spread */
} scaling;

constexpr int MODEL_FORMAT = 1;

extern const char *const coding_names[CODING_SIGNS + 1];
extern const char *const scaling_names[SCALE_STANDARD + 1];

/* A number that may be absent. */
typedef struct {
    bool given;
    double value;
} optional;

/* The steps from a file's cells to a network's inputs, in order. All zeros change nothing. */
typedef struct {
    const char *missing; /* the marker, a number or a word */
    optional missing_as, threshold;
    coding coding;
    scaling scale;
    const double *centres, *spreads; /* for SCALE_STANDARD, one for each column */
    bool bias;                       /* a last input of 1, which has no column */
} preparation;

/* Columns of a table. */
typedef struct {
    size_t count;
    const size_t *numbers;    /* from 0; null for the first `count` */
    const char *const *names; /* null if the table had no header */
    size_t table_width;       /* of the table that they were chosen from */
} column_list;

/* An associative memory, whose inputs and outputs are one picture. */
typedef struct {
    size_t columns, rows; /* both 0 if the model is no memory */
    bool scan_columns;    /* pixels are numbered down the columns, not along the rows */
    bool zero_diagonal;
    bool zero_one_targets; /* white is 0 in the outputs, not -1 */
    size_t steps;
    bool sequential;
} memory_model;

/* Start from zeros, and fill the first two lines and `prepare.coding`. That is a whole model for a
 * generator; other sources add the rest with source_type.describe. It only borrows its arrays. */
typedef struct model model;
struct model {
    const char *rule;
    hebb_activation activation;
    size_t inputs, outputs; /* of the weights, so the bias counts */
    preparation prepare;
    column_list columns;             /* of the inputs; if its count is 0, the whole table */
    const char *const *target_names; /* one for each output, or null */
    const char *const *labels;       /* for a classifier, one for each output; else null */
    const char *label_name;          /* the header of the class column, or null */
    memory_model memory;
};

/* The coding of values that a generator or patterns made. */
static inline coding coding_of(hebb_range values)
{
    if (!values.binary)
        return CODING_AS_GIVEN;
    return values.least < 0 ? CODING_SIGNS : CODING_ZERO_ONE;
}

bool model_write(const char *folder, const model *self, hebb_error *error);

/* Reads and checks FOLDER/model.json. Release the result with model_free. */
model *model_read(const char *folder, hebb_error *error);
void model_free(model *self);

#endif
