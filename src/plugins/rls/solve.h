/* From the sums to the weights. */
#ifndef PLUGINS_RLS_SOLVE_H
#define PLUGINS_RLS_SOLVE_H

#include "open_directions.h"
#include "sums.h"

typedef struct {
    double *root;   /* A's Cholesky factor */
    double *ridges; /* of each input */
    double *rest;   /* as much again, for any open directions */
} solving_room;

static size_t solving_bytes(size_t n)
{
    return sizeof(double) * 2 * n * (n + 1);
}

static solving_room room_of(const hebb_reading *reading)
{
    size_t n = reading->setup->source->inputs;
    double *root = reading->scratch;
    return (solving_room){root, root + n * n, root + n * (n + 1)};
}

typedef struct {
    const hebb_reading *reading;
    hebb_matrix open; /* directions in which the weights stay as they started */
} solving;

/* LAPACK reads by columns, and so sees an upper triangle, and the weights as right-hand sides. */
static void solve_strip(void *context, size_t index, void *parts)
{
    const hebb_reading *reading = ((const solving *)context)->reading;
    hebb_matrix open = ((const solving *)context)->open;
    size_t n = reading->setup->source->inputs, first = index * STRIP;
    size_t rows = smaller(STRIP, reading->setup->source->outputs - first);
    double *weights = reading->weights + first * n;
    const double *sums = reading->unit_state + (n + first) * n;
    solving_room room = room_of(reading);
    hebb_matrix w = hebb_view(weights, rows, n, n);
    if (open.rows > 0)
        reading->host->multiply(parts, open.rows, 0, 1, w, hebb_transposed(open));
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < n; j++)
            weights[i * n + j] = room.ridges[j] * weights[i * n + j] + sums[i * n + j];
    LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'U', (int)n, (int)rows, room.root, (int)n, weights,
                        (int)n);
    if (open.rows > 0) {
        reading->host->multiply(parts, open.rows, 1, -1, w, hebb_transposed(open));
        reading->host->multiply(weights, n, 1, 1, hebb_view(parts, rows, open.rows, open.rows),
                                open);
    }
}

/* With the ridges that are in the room. */
static bool factor_with_ridges(const hebb_reading *reading)
{
    size_t n = reading->setup->source->inputs;
    solving_room room = room_of(reading);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', (int)n, (int)n, reading->unit_state, (int)n,
                        room.root, (int)n);
    for (size_t j = 0; j < n; j++)
        room.root[j * n + j] += room.ridges[j];
    return LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'U', (int)n, room.root, (int)n) == 0;
}

/* Each input's ridge is at least `share` of its sum of squares. Returns whether every pivot is
 * clear of rounding. */
static bool factor(const hebb_reading *reading, double share)
{
    size_t n = reading->setup->source->inputs;
    const double *sums = reading->unit_state;
    solving_room room = room_of(reading);
    const double *values = reading->setup->parameters;
    double ridge = values[RIDGE] * pow(values[FORGETTING], (double)reading->seen);
    for (size_t j = 0; j < n; j++)
        room.ridges[j] = fmax(ridge, share * sums[j * n + j]);
    bool clear = factor_with_ridges(reading);
    for (size_t j = 0; clear && j < n; j++)
        clear =
            room.root[j * n + j] * room.root[j * n + j] >= CLEAR_OF_ROUNDING / 2 * sums[j * n + j];
    return clear;
}

/* Early in a run most directions are open, and finding them at each checkpoint would cost ten times
 * the run. The fit to the samples seen is right either way. */
static bool is_early(const hebb_reading *reading)
{
    const hebb_source *source = reading->setup->source;
    return reading->seen < smaller(source->inputs, source->samples);
}

/* Where the samples leave a direction open and rounding has lost the ridge, a larger one stands in.
 */
static void sums_read(hebb_reading reading)
{
    size_t n = reading.setup->source->inputs;
    solving_room room = room_of(&reading);
    solving job = {&reading, .open = {}};
    if (!factor(&reading, 0)) {
        if (!factor(&reading, CLEAR_OF_ROUNDING))
            room.root[0] = NAN; /* the sums overflowed, and the weights should say so */
        else if (!is_early(&reading))
            job.open =
                open_directions((factored){reading.host, n, room.root, room.ridges}, room.rest);
    }
    reading.host->for_each(strips(reading.setup->source->outputs),
                           sizeof(double) * STRIP * job.open.rows, solve_strip, &job);
}

static hebb_memory sums_memory(const hebb_setup *setup)
{
    size_t n = setup->source->inputs, m = setup->source->outputs;
    return (hebb_memory){.unit_state = n + n * n / m + 1,
                         .digest = sums_fade(setup) ? sizeof(double) * 2 * HEBB_MAX_BATCH * n : 0,
                         .read_scratch = solving_bytes(n)};
}

#endif
