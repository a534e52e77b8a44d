/* Keeps datasets for the sources that share them, and looks over their rows once. */
#include "sim/data/dataset.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/team.h"
#include "io/columns.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

constexpr size_t SCAN_PIECES = 64;

/* The most that datasets out of use may hold when another is read. */
constexpr size_t IDLE_VALUES = 1 << 25;

typedef struct {
    paired_rows *rows;
    bool labelled;
    uint64_t hashes[SCAN_PIECES];
} scan;

static row_state state_of(const scan *job, size_t row)
{
    const table_view *x = &job->rows->x, *t = &job->rows->t;
    if (row_is_empty(x->read, row) && row_is_empty(t->read, row))
        return ROW_EMPTY;
    if (x->read->complete && t->read->complete)
        return ROW_WHOLE;
    if (any_missing(t->values.data + row * t->values.row_step, t->values.columns))
        return job->labelled ? ROW_UNLABELLED : ROW_GAPS;
    return any_missing(x->values.data + row * x->values.row_step, x->values.columns) ? ROW_GAPS
                                                                                     : ROW_WHOLE;
}

static void scan_piece(void *context, size_t piece, void *)
{
    scan *job = context;
    const table_rows *read = job->rows->read;
    size_t end = read->rows * (piece + 1) / SCAN_PIECES;
    size_t step = pieces(4096, read[0].columns + read[1].columns);
    for (size_t first = read->rows * piece / SCAN_PIECES; first < end; first += step) {
        size_t count = smaller(step, end - first);
        for (size_t row = first; row < first + count; row++)
            job->rows->states[row] = (unsigned char)state_of(job, row);
        for (size_t k = 0; k < 2 && read[k].values; k++)
            job->hashes[piece] =
                hash_bytes(job->hashes[piece], read[k].values + first * read[k].columns,
                           count * read[k].columns * sizeof(double));
    }
}

static bool scan_rows(dataset *self, paired_rows *rows, hebb_error *error)
{
    scan job = {.rows = rows, .labelled = self->files.labels};
    if (!(rows->states = reserve(rows->x.values.rows, 1, error)))
        return false;
    team_for(SCAN_PIECES, 0, scan_piece, &job);
    self->fingerprint = hash_word(self->fingerprint, rows->x.values.columns);
    self->fingerprint = hash_bytes(self->fingerprint, job.hashes, sizeof job.hashes);
    return true;
}

static void renumber(paired_rows *rows, const size_t *numbers, size_t *counts)
{
    hebb_matrix classes = rows->t.values;
    for (size_t r = 0; r < classes.rows; r++) {
        double *label = (double *)classes.data + r * classes.row_step;
        if (!isnan(*label)) {
            *label = (double)numbers[(size_t)*label];
            counts[(size_t)*label]++;
        }
    }
}

/* A misspelt label would become a class of its own. */
static void note_odd_labels(const dataset *self, const size_t *counts, notes *said)
{
    char *const *names = self->labels.names;
    size_t classes = self->labels.count, rows = self->main.x.values.rows;
    for (size_t k = 0, noted = 0; k < classes && noted < 4; k++) {
        size_t twin = 0;
        while (twin < k && strcasecmp(names[twin], names[k]) != 0)
            twin++;
        excerpt name = excerpt_of(names[k], strlen(names[k]));
        bool alike = twin < k && strlen(names[k]) > 1, lone = counts[k] == 1 && rows > classes;
        if (alike)
            notes_add(said, "%s: the labels '%s' and '%s' differ only in case, and are two classes",
                      self->main.t.path, excerpt_of(names[twin], strlen(names[twin])).text,
                      name.text);
        else if (lone)
            notes_add(said, "%s: only one row has the label '%s'; is it misspelt?",
                      self->main.t.path, name.text);
        noted += alike || lone;
    }
}

static bool order_labels(dataset *self, notes *said, hebb_error *error)
{
    size_t numbers[MAX_LABELS], counts[MAX_LABELS] = {};
    if (self->labels.count < 2)
        return REFUSE(error, "data.labels: %s has %s; there must be at least two classes",
                      self->main.t.path, self->labels.count ? "one label only" : "no labels");
    labels_sort(&self->labels, numbers);
    renumber(&self->main, numbers, counts);
    renumber(&self->test, numbers, counts);
    note_odd_labels(self, counts, said);
    for (size_t k = 0; k < self->labels.count; k++) {
        const char *name = self->labels.names[k];
        self->fingerprint = hash_bytes(self->fingerprint, name, strlen(name));
    }
    return true;
}

static bool load(dataset *self, notes *said, hebb_error *error)
{
    bool tested = self->files.test_inputs;
    return dataset_read(self, &self->main, said, error) &&
           (!tested || dataset_read(self, &self->test, said, error)) &&
           (!self->files.labels || order_labels(self, said, error)) &&
           scan_rows(self, &self->main, error) && (!tested || scan_rows(self, &self->test, error));
}

static void free_rows(paired_rows *rows)
{
    free(rows->states);
    for (size_t k = 0; k < 2; k++) {
        table_rows_free(&rows->read[k]);
        columns_free(&rows->columns[k]);
    }
}

static void dataset_free(dataset *self)
{
    free_rows(&self->main);
    free_rows(&self->test);
    labels_free(&self->labels);
    free(self);
}

static size_t values_in(const paired_rows *rows)
{
    return rows->x.values.rows * (rows->x.values.columns + rows->t.values.columns);
}

/* Keeps the newest of the datasets that are out of use, as far as they are small. */
static dataset *prune(dataset *first)
{
    size_t idle = 0;
    for (dataset **link = &first; *link;) {
        dataset *entry = *link;
        bool unused = entry->users == 0;
        idle += unused ? values_in(&entry->main) + values_in(&entry->test) + MAX_LABELS : 0;
        if (unused && idle > IDLE_VALUES) {
            *link = entry->next;
            dataset_free(entry);
        } else {
            link = &entry->next;
        }
    }
    return first;
}

static bool same_files(const data_files *a, const data_files *b)
{
    return memcmp(a, b, offsetof(data_files, header)) == 0 && a->header == b->header &&
           a->rest_are_targets == b->rest_are_targets;
}

dataset *dataset_acquire(void **cache, const data_files *files, notes *said, hebb_error *error)
{
    dataset *self = *cache;
    while (self && !same_files(&self->files, files))
        self = self->next;
    if (!self) {
        *cache = prune(*cache);
        if (!(self = allocate(1, sizeof *self, error)))
            return nullptr;
        self->files = *files;
        if (!load(self, said, error)) {
            dataset_free(self);
            return nullptr;
        }
        self->next = *cache;
        *cache = self;
    }
    self->users++;
    return self;
}

void dataset_release(dataset *self)
{
    if (self)
        self->users--;
}

void dataset_free_cache(void *cache)
{
    for (dataset *entry = cache, *next = nullptr; entry; entry = next) {
        next = entry->next;
        dataset_free(entry);
    }
}
