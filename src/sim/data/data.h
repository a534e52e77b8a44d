/* The [data] source: rows of a dataset, split, scaled and coded for a rule. */
#ifndef SIM_DATA_DATA_H
#define SIM_DATA_DATA_H

#include "sim/data/dataset.h"
#include "sim/measure.h"

typedef struct {
    data_files files;
    preparation inputs, targets; /* without the centres and spreads */
    size_t outputs;              /* if there are no targets */
    uint64_t epochs;
    bool supervised; /* the rule learns from the targets */
    bool shuffle, split_last;
    double holdout;
    stream seeding; /* for a random split */
} data_config;

/* The training rows or the test rows. */
typedef struct {
    const paired_rows *of;
    uint32_t *rows;
    size_t count;
    double target_squares; /* their sum, which is the error of zero weights */
} row_set;

enum {
    TRAIN,
    TEST,
    ROW_SETS
};

typedef struct {
    source base;
    const data_config *config;
    dataset *data;
    preparation inputs;
    row_set sets[ROW_SETS];
    double *numbers; /* holds the centres, the spreads and facts.mean_square */
} data_samples;

extern const section data_section;
extern const measure direct_error_measure, moment_error_measure;

bool data_configure(settings_view *view, const hebb_traits *traits, void *bytes, hebb_error *error);

/* Drops the rows that cannot be used, and splits the rest. */
bool data_split(data_samples *self, notes *said, hebb_error *error);

/* Fits the scaling, then finds the facts, the baseline and the advice. */
bool data_survey(data_samples *self, notes *said, hebb_error *error);

/* Fills `x` and `t`, either of which may be null, with these rows as the rule sees them. */
void data_fetch(const data_samples *self, const paired_rows *from, const uint32_t *rows,
                size_t count, double *x, double *t);

static inline bool data_has_targets(const data_samples *self)
{
    return self->data->main.t.values.columns > 0;
}

static inline size_t data_class(const paired_rows *from, size_t row)
{
    return (size_t)from->t.values.data[row * from->t.values.row_step];
}

/* The set that a series is judged on. */
static inline size_t data_lead_set(const data_samples *self)
{
    return self->sets[TEST].count > 0 ? TEST : TRAIN;
}

#endif
