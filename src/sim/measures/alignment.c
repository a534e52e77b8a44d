/* alignment: the mean |cosine| between each row and the principal component that it should find.
 *
 * Components are the eigenvectors of the mean of x x', which is what Hebbian rules find: the inputs
 * are not centred. Where eigenvalues tie, any direction among theirs is as good, so the cosine is
 * taken with the space that they span. A row for which no component is left is not counted. */
#include "sim/measure.h"

#include "core/matrix.h"
#include "core/memory.h"
#include <float.h>
#include <lapacke.h>
#include <stdlib.h>

constexpr size_t MOST_INPUTS = 4096; /* past this, finding the components would dwarf most runs */

/* The top `count` eigenvalues, ascending. Their vectors follow in the same block. */
typedef struct {
    size_t count;
    double *vectors; /* count by inputs */
    double values[];
} components;

static metric_set offers(settings_view *, const source *from, const run_plan *,
                         const hebb_traits *traits, double *)
{
    const hebb_source *facts = &from->facts;
    bool seeks = traits->goal == HEBB_GOAL_TOP_COMPONENT || traits->goal == HEBB_GOAL_COMPONENTS;
    bool isotropic =
        facts->top_eigenvalue * (double)facts->inputs <= facts->mean_norm2 * (1 + 1e-9);
    if (!seeks || isotropic || !from->type->second_moments || facts->inputs > MOST_INPUTS)
        return 0;
    return METRIC_BIT(ALIGNMENT);
}

static double eigenvalue(const components *found, size_t rank)
{
    return found->values[found->count - 1 - rank];
}

/* Eigenvalues this close are equal but for rounding. */
static double rounding(const components *found, size_t inputs)
{
    return 64 * (double)inputs * DBL_EPSILON * eigenvalue(found, 0);
}

static bool tied(const components *found, size_t inputs, size_t rank, size_t other)
{
    return fabs(eigenvalue(found, rank) - eigenvalue(found, other)) <= rounding(found, inputs);
}

static bool solve(components *found, const source *from, double *moments, lapack_int *support,
                  hebb_error *error)
{
    if (!from->type->second_moments(from, moments))
        return FAIL(error, "out of memory while finding the principal components");
    lapack_int n = (lapack_int)from->facts.inputs, count = 0;
    lapack_int status = LAPACKE_dsyevr(LAPACK_COL_MAJOR, 'V', 'I', 'L', n, moments, n, 0, 0,
                                       n - (lapack_int)found->count + 1, n, 0, &count,
                                       found->values, found->vectors, n, support);
    if (status != 0 || (size_t)count != found->count)
        return FAIL(error, "cannot find the principal components (LAPACK status %d)", (int)status);
    return true;
}

static components *top_components(const source *from, size_t count, hebb_error *error)
{
    size_t n = from->facts.inputs;
    if (!memory_check((double)((n + count) * n * sizeof(double)), "the principal components",
                      error))
        return nullptr;
    components *found = allocate(1, sizeof *found + (count + 1) * n * sizeof(double), error);
    double *moments = allocate(n * n, sizeof *moments, error);
    lapack_int *support = allocate(2 * n, sizeof *support, error);
    bool solved = found && moments && support;
    if (solved) {
        found->count = count;
        found->vectors = found->values + n;
        solved = solve(found, from, moments, support, error);
    }
    free(moments);
    free(support);
    if (solved)
        return found;
    free(found);
    return nullptr;
}

/* One more than the rows can use shows whether a tie goes on past them. */
static void *open_components(const source *from, hebb_error *error)
{
    size_t n = from->facts.inputs, count = smaller(from->facts.outputs + 1, n);
    components *found = top_components(from, count, error);
    if (!found || count == n || !tied(found, n, count - 2, count - 1) ||
        eigenvalue(found, count - 2) <= rounding(found, n))
        return found;
    free(found);
    return top_components(from, n, error);
}

static double cosine(const components *found, size_t inputs, const double *row, size_t rank)
{
    double inside = 0, whole = dot(row, row, inputs);
    for (size_t other = 0; other < found->count; other++)
        if (tied(found, inputs, rank, other)) {
            double along = dot(row, found->vectors + (found->count - 1 - other) * inputs, inputs);
            inside += along * along;
        }
    return whole > 0 ? fmin(sqrt(inside / whole), 1) : 0;
}

static bool take(const measuring *with, const observation *of, double *values)
{
    const components *found = with->fixed;
    size_t n = with->from->facts.inputs, counted = 0;
    double sum = 0;
    for (; counted < with->from->facts.outputs; counted++) {
        size_t rank = of->traits->goal == HEBB_GOAL_COMPONENTS ? counted : 0;
        if (rank >= found->count || eigenvalue(found, rank) <= rounding(found, n))
            break;
        sum += cosine(found, n, of->weights + counted * n, rank);
    }
    values[ALIGNMENT] = counted > 0 ? sum / (double)counted : NAN;
    return true;
}

const measure alignment_measure = {.offers = offers, .open = open_components, .take = take};
