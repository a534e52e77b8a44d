/* Finds the directions that the samples leave open: those in which A, as factored, is mostly its
 * ridges. The weights should be where they started in these, but a ridge that differs from input to
 * input moves them there, and so does rounding. */
#ifndef PLUGINS_RLS_OPEN_DIRECTIONS_H
#define PLUGINS_RLS_OPEN_DIRECTIONS_H

#include "common.h"
#include <float.h>
#include <lapacke.h>
#include <string.h>

/* A = L L', where L is the lower triangle of `root`. */
typedef struct {
    const hebb_host *host;
    size_t n;
    const double *root, *ridges;
} factored;

static double ridges_along(factored a, const double *v)
{
    double sum = 0;
    for (size_t j = 0; j < a.n; j++)
        sum += a.ridges[j] * v[j] * v[j];
    return sum;
}

static double length2(const double *v, size_t n)
{
    double sum = 0;
    for (size_t j = 0; j < n; j++)
        sum += v[j] * v[j];
    return sum;
}

static bool is_open(factored a, const double *v, double *work)
{
    memset(work, 0, a.n * sizeof *work);
    for (size_t i = 0; i < a.n; i++)
        for (size_t j = 0; j <= i; j++)
            work[j] += v[i] * a.root[i * a.n + j];
    return 2 * ridges_along(a, v) > length2(work, a.n);
}

/* An entry that is only rounding could stand for a huge weight on a tiny input. */
static void drop_rounding(factored a, double *v)
{
    double least = DBL_EPSILON * ridges_along(a, v);
    for (size_t j = 0; j < a.n; j++)
        v[j] = a.ridges[j] * v[j] * v[j] < least ? 0 : v[j];
}

/* By Gram and Schmidt's method, twice over, which keeps zeros where all the vectors have them. */
static void make_orthonormal(factored a, hebb_matrix earlier, double *v, double *work)
{
    for (int pass = 0; pass < 2 && earlier.rows > 0; pass++) {
        a.host->multiply(work, earlier.rows, 0, 1, hebb_view(v, 1, a.n, a.n),
                         hebb_transposed(earlier));
        a.host->multiply(v, a.n, 1, -1, hebb_view(work, 1, earlier.rows, earlier.rows), earlier);
    }
    drop_rounding(a, v);
    double scale = 1 / sqrt(length2(v, a.n));
    for (size_t j = 0; j < a.n; j++)
        v[j] *= scale;
}

/* Gives them as orthonormal rows, in `room` for n + 1 rows. Row j of L^-1 takes from input j what
 * the inputs before it explain, and so is an open direction if they explain it all. */
static hebb_matrix open_directions(factored a, double *room)
{
    size_t n = a.n;
    double *work = room + n * n;
    hebb_matrix found = hebb_view(room, 0, n, n);
    memset(room, 0, n * n * sizeof *room);
    LAPACKE_dlacpy_work(LAPACK_COL_MAJOR, 'U', (int)n, (int)n, a.root, (int)n, room, (int)n);
    LAPACKE_dtrtri_work(LAPACK_COL_MAJOR, 'U', 'N', (int)n, room, (int)n);
    for (size_t j = 0; j < n; j++) {
        double *v = memmove(room + found.rows * n, room + j * n, n * sizeof *room);
        drop_rounding(a, v);
        if (!is_open(a, v, work))
            continue;
        make_orthonormal(a, found, v, work);
        found.rows += is_open(a, v, work); /* unless that has cost it too many digits */
    }
    return found;
}

#endif
