/* Everything that one command asks for: its series, checked and grouped, ready to run. */
#ifndef SIM_EXPERIMENT_H
#define SIM_EXPERIMENT_H

#include "sim/series.h"
#include "sim/source.h"

typedef struct source_pool source_pool;
typedef struct group_plan group_plan;
typedef struct recipe recipe;
typedef struct start_file start_file;

typedef struct {
    settings *settings;
    series *series;  /* in the order of the result files: by rule, then by combination */
    recipe *recipes; /* one for each series */
    size_t series_count;
    group_plan *groups;
    size_t group_count;
    source_pool *sources;
    start_file *start_files;
    size_t jobs_at_once;  /* that the memory allows */
    uint64_t fingerprint; /* of all the data read from files */
    notes notes;
} experiment;

/* Finds every mistake that can be found before training. Free the experiment either way. */
bool experiment_plan(experiment *self, settings *all, hebb_error *error);
void experiment_free(experiment *self);

/* A series' source, opened again if need be. Give it back when done. */
const source *experiment_borrow_source(const experiment *self, const series *of, hebb_error *error);
void experiment_return_source(const experiment *self, const source *borrowed);

#endif
