/* With D = W - W0, the sum of |t - W x|^2 is  sum r'r - 2 <D, sum r x'> + <D, D sum x x'>.
 * Near a good fit these terms cancel, unless W0 is a good fit itself. */
#include "sim/data/moments.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "core/team.h"
#include <lapacke.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t BLOCK_ROWS = 256;
constexpr size_t MAX_GROUPS = 32;
constexpr size_t PANEL_UNITS = 64;
constexpr int REFINEMENTS = 3;

/* Shares of the terms' size: an error below the first is not trusted, and a fit below the second
 * becomes the reference, well before that can happen. */
constexpr double LEAST_TRUSTED = 1e-6;
constexpr double CLOSE_FIT = 1e-3;

static void subtract_outputs(double *t, const double *x, size_t rows, hebb_matrix weights)
{
    multiply(t, weights.rows, 1, -1, hebb_view(x, rows, weights.columns, weights.columns),
             hebb_transposed(weights));
}

typedef struct {
    const data_samples *from;
    const row_set *set;
    const double *reference;
    size_t groups;
    moments parts[MAX_GROUPS];
} summing;

static void sum_group(void *context, size_t group, void *scratch)
{
    summing *job = context;
    size_t n = job->from->base.facts.inputs, m = job->from->base.facts.outputs;
    size_t start = job->set->count * group / job->groups;
    size_t end = job->set->count * (group + 1) / job->groups;
    moments *sums = &job->parts[group];
    double *x = scratch, *r = sums->cross ? x + BLOCK_ROWS * n : nullptr;
    for (size_t first = start; first < end; first += BLOCK_ROWS) {
        size_t rows = smaller(BLOCK_ROWS, end - first);
        double keep = first > start;
        data_fetch(job->from, job->set->of, job->set->rows + first, rows, x, r);
        multiply_gram(sums->gram, keep, hebb_view(x, rows, n, n));
        if (!r)
            continue;
        if (job->reference)
            subtract_outputs(r, x, rows, hebb_view(job->reference, m, n, n));
        multiply(sums->cross, n, keep, 1, hebb_transposed(hebb_view(r, rows, m, m)),
                 hebb_view(x, rows, n, n));
        sums->squares += dot(r, r, rows * m);
    }
}

static void add_to(double *sums, const double *more, size_t count)
{
    for (size_t k = 0; k < count; k++)
        sums[k] += more[k];
}

bool moments_sum(const data_samples *from, const row_set *set, const double *reference,
                 moments *into)
{
    size_t n = from->base.facts.inputs, m = into->cross ? from->base.facts.outputs : 0;
    /* So few groups that their sums take at most an eighth of the memory of the rows. */
    size_t groups = smaller(MAX_GROUPS, pieces(set->count, larger(8 * n, 4 * BLOCK_ROWS)));
    hebb_error ignored;
    double *room = reserve((groups - 1) * (n + m), n * sizeof *room, &ignored);
    summing job = {from, set, reference, groups, {{into->gram, into->cross, 0}}};
    for (size_t g = 1; room && g < groups; g++) {
        job.parts[g].gram = room + (g - 1) * (n + m) * n;
        job.parts[g].cross = m ? job.parts[g].gram + n * n : nullptr;
    }
    bool done = room && team_for(groups, BLOCK_ROWS * (n + m) * sizeof *room, sum_group, &job);
    into->squares = job.parts[0].squares;
    for (size_t g = 1; done && g < groups; g++) {
        add_to(into->gram, job.parts[g].gram, n * n);
        add_to(into->cross, job.parts[g].cross, m * n);
        into->squares += job.parts[g].squares;
    }
    free(room);
    return done;
}

/* The size of the terms that these weights bring, given the diagonal of the sum of x x'. */
static double size_of_terms(hebb_matrix weights, const double *diagonal)
{
    double size = 0;
    for (size_t i = 0; i < weights.rows; i++) {
        const double *w = weights.data + i * weights.row_step;
#pragma omp simd reduction(+ : size)
        for (size_t j = 0; j < weights.columns; j++)
            size += w[j] * w[j] * diagonal[j];
    }
    return size;
}

typedef struct {
    size_t rows;
    uint32_t *chosen;
    double *x, *r, *factor, *diagonal, *step;
} fitting;

static fitting carve_fitting(carver *block, size_t rows, size_t n, size_t m)
{
    fitting fit = {.rows = rows, .chosen = carve(block, rows, sizeof(uint32_t))};
    fit.x = carve(block, rows * n, sizeof(double));
    fit.r = carve(block, rows * m, sizeof(double));
    fit.factor = carve(block, n * n, sizeof(double));
    fit.diagonal = carve(block, n, sizeof(double));
    fit.step = carve(block, m * n, sizeof(double));
    return fit;
}

/* The normal equations will do here: any reference gives the right error, and a poor one is only
 * slower. A small ridge copes with dependent columns, and refinement takes its effect away. */
static bool fit_closely(const data_samples *from, const fitting *fit, double *weights)
{
    size_t n = from->base.facts.inputs, m = from->base.facts.outputs;
    const paired_rows *rows = from->sets[TRAIN].of;
    hebb_matrix x = hebb_view(fit->x, fit->rows, n, n), w = hebb_view(weights, m, n, n);
    data_fetch(from, rows, fit->chosen, fit->rows, fit->x, fit->r);
    double squares = dot(fit->r, fit->r, fit->rows * m);
    multiply_gram(fit->factor, 0, x);
    for (size_t j = 0; j < n; j++) {
        fit->diagonal[j] = fit->factor[j * n + j];
        fit->factor[j * n + j] = fit->diagonal[j] > 0 ? fit->diagonal[j] * (1 + 1e-12) : 1;
    }
    lapack_int size = (lapack_int)n;
    if (LAPACKE_dpotrf_work(LAPACK_COL_MAJOR, 'L', size, fit->factor, size) != 0)
        return false;
    memset(weights, 0, m * n * sizeof *weights);
    for (int round = 0; round < REFINEMENTS; round++) {
        multiply(fit->step, n, 0, 1, hebb_transposed(hebb_view(fit->r, fit->rows, m, m)), x);
        LAPACKE_dpotrs_work(LAPACK_COL_MAJOR, 'L', size, (lapack_int)m, fit->factor, size,
                            fit->step, size);
        add_to(weights, fit->step, m * n);
        data_fetch(from, rows, fit->chosen, fit->rows, nullptr, fit->r);
        subtract_outputs(fit->r, fit->x, fit->rows, w);
        double left = dot(fit->r, fit->r, fit->rows * m);
        if (!(left < CLOSE_FIT * (squares + size_of_terms(w, fit->diagonal))))
            return false;
    }
    return true;
}

bool moments_reference(const data_samples *from, double *weights, bool *close)
{
    const row_set *train = &from->sets[TRAIN];
    size_t n = from->base.facts.inputs, m = from->base.facts.outputs;
    size_t rows = smaller(train->count, 2 * n + BLOCK_ROWS);
    carver block = {};
    carve_fitting(&block, rows, n, m);
    hebb_error ignored;
    block = (carver){reserve(1, block.used, &ignored), 0};
    if (!block.base)
        return false;
    fitting fit = carve_fitting(&block, rows, n, m);
    for (size_t k = 0; k < rows; k++)
        fit.chosen[k] = train->rows[k * train->count / rows];
    *close = fit_closely(from, &fit, weights);
    free(block.base);
    return true;
}

typedef struct {
    const moments *of;
    const double *reference;
    hebb_matrix weights;
    size_t groups;
    double changes[MAX_GROUPS], sizes[MAX_GROUPS];
} comparing;

static void compare_group(void *context, size_t group, void *scratch)
{
    comparing *job = context;
    size_t n = job->weights.columns, m = job->weights.rows;
    double *diagonal = scratch, *gap = diagonal + n, *product = gap + smaller(PANEL_UNITS, m) * n;
    for (size_t j = 0; j < n; j++)
        diagonal[j] = job->of->gram[j * n + j];
    for (size_t first = group * PANEL_UNITS; first < m; first += job->groups * PANEL_UNITS) {
        size_t units = smaller(PANEL_UNITS, m - first);
        const double *d = job->weights.data + first * n;
        if (job->reference) {
            const double *reference = job->reference + first * n;
#pragma omp simd
            for (size_t k = 0; k < units * n; k++)
                gap[k] = d[k] - reference[k];
            d = gap;
        }
        multiply(product, n, 0, 1, hebb_view(d, units, n, n), hebb_view(job->of->gram, n, n, n));
        job->changes[group] +=
            dot(d, product, units * n) - 2 * dot(d, job->of->cross + first * n, units * n);
        job->sizes[group] += size_of_terms(hebb_view(d, units, n, n), diagonal);
    }
}

size_t moments_error_scratch(const hebb_source *sizes)
{
    return (1 + 2 * smaller(PANEL_UNITS, sizes->outputs)) * sizes->inputs * sizeof(double);
}

bool moments_error(const moments *of, const double *reference, hebb_matrix weights, double *error)
{
    comparing job = {of, reference, weights,
                     .groups = smaller(MAX_GROUPS, pieces(weights.rows, PANEL_UNITS))};
    hebb_source sizes = {.inputs = weights.columns, .outputs = weights.rows};
    if (!team_for(job.groups, moments_error_scratch(&sizes), compare_group, &job))
        return false;
    double sum = of->squares, size = of->squares;
    for (size_t g = 0; g < job.groups; g++) {
        sum += job.changes[g];
        size += job.sizes[g];
    }
    *error = sum >= LEAST_TRUSTED * size ? sum : NAN;
    return true;
}
