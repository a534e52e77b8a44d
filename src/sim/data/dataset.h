/* The values in a user's files, as read. Sources that differ in other settings share one. */
#ifndef SIM_DATA_DATASET_H
#define SIM_DATA_DATASET_H

#include "io/prepare.h"
#include <stdatomic.h>

/* The settings that decide what is read. Each text is null if it is not set. */
typedef struct {
    const char *inputs, *targets, *test_inputs, *test_targets;
    const char *input_columns, *target_columns, *labels, *missing;
    header_choice header;
    bool rest_are_targets; /* nothing names the targets, and the rule needs some */
} data_files;

typedef enum {
    ROW_WHOLE,
    ROW_GAPS, /* some values are missing */
    ROW_UNLABELLED,
    ROW_EMPTY, /* no sample at all */
} row_state;

/* Inputs and their targets, from one file or two. Labels are a column of class numbers. */
typedef struct {
    table_view x, t; /* `t` has no columns if there are no targets */
    unsigned char *states;
    table_rows read[2];
    column_list columns[2];
} paired_rows;

typedef struct dataset dataset;
struct dataset {
    data_files files;
    paired_rows main, test; /* the latter has no rows unless there are test files */
    label_set labels;
    uint64_t fingerprint;
    atomic_size_t users;
    dataset *next; /* in the cache */
};

/* Finds the dataset in `cache`, a list that starts as null, or reads it. Release it when done. */
dataset *dataset_acquire(void **cache, const data_files *files, notes *said, hebb_error *error);
void dataset_release(dataset *self);
void dataset_free_cache(void *cache);

/* For dataset.c: reads the main files, or the test files once those are read. */
bool dataset_read(dataset *self, paired_rows *into, notes *said, hebb_error *error);

#endif
