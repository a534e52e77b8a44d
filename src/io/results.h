/* The files of numbers that a run leaves. */
#ifndef IO_RESULTS_H
#define IO_RESULTS_H

#include "sim/experiment.h"

constexpr int RESULTS_FORMAT = 1;
constexpr size_t FOLDER_NAME_SIZE = 96;

/* curves.csv and, for patterns, recall.csv. */
bool write_tables(const char *folder, const experiment *results, hebb_error *error);

/* summary.json, which lists every other file in the folder and so is written last. */
bool write_summary(const char *folder, const experiment *results, uint64_t fingerprint,
                   hebb_error *error);

/* Where a series' weights are, within the results. False if they are not saved. */
bool series_folder(const series *of, char name[FOLDER_NAME_SIZE]);

/* A series_keeper whose context is the folder. It saves those that run.save_weights = all asks for,
 * since they cannot all wait in memory. */
bool write_finished_series(void *folder, const source *from, series *finished, hebb_error *error);

/* Whether what that wrote is still there, unchanged. */
bool finished_series_intact(const char *folder, const series *finished);

/* The weights and model of each rule's best series. */
bool write_best_series(const char *folder, const experiment *results, hebb_error *error);

#endif
