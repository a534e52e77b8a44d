/* Reads damaged patterns, recalls each as the saved memory was set to, and writes the results. */
#include "cli/apply_memory.h"
#include "cli/commands.h"
#include "core/team.h"
#include "io/model.h"
#include "io/npy.h"
#include "io/output.h"
#include "sim/patterns/recall.h"
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    units memory;
    dynamics run;
    scanning scan;
    size_t count, tile_size;
    uint32_t *bits; /* damaged, then recalled */
    int white;      /* as it is written */
    double *row;    /* room for one pattern in any form */
} cleaning;

static void clean_tile(void *context, size_t index, void *scratch)
{
    const cleaning *job = context;
    size_t words = job->memory.words, first = index * job->tile_size;
    recall_tile tile =
        recall_tile_carve(job->memory.pixels, job->tile_size, &(carver){.base = scratch});
    tile.count = tile.base_count = smaller(job->tile_size, job->count - first);
    tile.states = job->bits + first * words;
    memcpy(tile.bases, tile.states, tile.count * words * sizeof *tile.bases);
    for (uint32_t k = 0; k < tile.count; k++)
        tile.base_of[k] = k;
    recall(&job->memory, job->run, &tile);
}

static const uint32_t *result(const cleaning *job, size_t p)
{
    return job->bits + p * job->memory.words;
}

static bool write_csv(FILE *file, const void *context, hebb_error *)
{
    const cleaning *job = context;
    size_t n = job->memory.pixels;
    for (size_t j = 1; j <= n; j++)
        fprintf(file, "output_%zu%c", j, j < n ? ',' : '\n');
    for (size_t p = 0; p < job->count; p++)
        for (size_t j = 0; j < n; j++) {
            bool black = bit_at(result(job, p), j);
            if (!black && job->white < 0)
                putc_unlocked('-', file);
            putc_unlocked(black || job->white < 0 ? '1' : '0', file);
            putc_unlocked(j + 1 < n ? ',' : '\n', file);
        }
    return true;
}

static bool write_array(FILE *file, const void *context, hebb_error *)
{
    const cleaning *job = context;
    npy_write_header(file, job->count, job->memory.pixels);
    for (size_t p = 0; p < job->count; p++) {
        bits_to_values(result(job, p), job->memory.pixels, job->white, job->row);
        fwrite(job->row, sizeof *job->row, job->memory.pixels, file);
    }
    return true;
}

static bool write_pictures(FILE *file, const void *context, hebb_error *)
{
    const cleaning *job = context;
    for (size_t p = 0; p < job->count; p++) {
        if (p > 0)
            putc_unlocked('\n', file);
        for (size_t row = 0; row < job->scan.shape.rows; row++) {
            for (size_t column = 0; column < job->scan.shape.columns; column++)
                putc_unlocked(bit_at(result(job, p), unit_at(job->scan, row, column)) ? '#' : '.',
                              file);
            putc_unlocked('\n', file);
        }
    }
    return true;
}

static file_writer *writer_for(const char *output)
{
    const char *ending = output ? path_ending(output) : ".csv";
    if (strcasecmp(ending, ".csv") == 0)
        return write_csv;
    if (strcasecmp(ending, ".npy") == 0)
        return write_array;
    return strcasecmp(ending, ".txt") == 0 ? write_pictures : nullptr;
}

static bool clean_all(cleaning *job, hebb_error *error)
{
    size_t n = job->memory.pixels;
    if (!job->memory.finite)
        return REFUSE(error, "the model's weights are too large to add up; train it again");
    job->tile_size = recall_tile_size(n, job->count);
    return team_for(pieces(job->count, job->tile_size), recall_tile_bytes(n, job->tile_size),
                    clean_tile, job) ||
           FAIL(error, "out of memory");
}

static bool recall_and_write(cleaning *job, const readout *how, const double *weights,
                             const char *output, hebb_error *error)
{
    size_t n = job->scan.shape.columns * job->scan.shape.rows;
    size_t bytes = units_bytes(n, how);
    void *room = memory_check((double)bytes, "recall", error) ? reserve(bytes, 1, error) : nullptr;
    job->row = room ? reserve(n, sizeof(double), error) : nullptr;
    if (job->row)
        units_init(&job->memory, weights, n, how, room);
    bool done = job->row && clean_all(job, error) &&
                write_file_or_stdout(output, writer_for(output), job, error);
    free(job->row);
    free(room);
    return done;
}

/* Most programs flatten a picture row by row, and numbers alone do not show which way it was. */
static void point_out_scan(const char *inputs, const pattern_list *damaged, scanning scan)
{
    if (!damaged->vectors || !scan.by_columns || scan.shape.columns == 1 || scan.shape.rows == 1)
        return;
    notes said = {};
    notes_add(&said,
              "%s: each row is taken to run down a picture's columns, as the memory has "
              "patterns.scan = columns; if yours run along the rows, give them as pictures, or "
              "train with patterns.scan = rows",
              inputs);
    print_notes(&said);
    notes_free(&said);
}

bool apply_memory(const model *saved, const double *weights, const char *inputs, const char *output,
                  hebb_error *error)
{
    if (!writer_for(output))
        return REFUSE(error, "-o %s: the name must end in .csv, .npy or, for pictures, .txt",
                      output);
    const memory_model *memory = &saved->memory;
    readout how = {saved->activation, saved->prepare.coding == CODING_ZERO_ONE ? 0 : -1,
                   memory->zero_one_targets ? 0 : -1, memory->zero_diagonal};
    cleaning job = {.run = {memory->steps, memory->sequential},
                    .scan = {{memory->columns, memory->rows}, memory->scan_columns}};
    pattern_list damaged;
    if (!pattern_file_read(inputs, job.scan.shape, &damaged, error))
        return false;
    point_out_scan(inputs, &damaged, job.scan);
    job.count = damaged.count;
    job.white = !damaged.numbers ? how.white_target : damaged.zero_one ? 0 : -1;
    job.bits = bits_from_list(&damaged, job.scan.by_columns, error);
    free(damaged.pixels);
    bool done = job.bits && recall_and_write(&job, &how, weights, output, error);
    free(job.bits);
    return done;
}
