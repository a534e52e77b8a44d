/* test_error as in van Dam's figure 1: the squared error of a linear read-out, summed over the
 * outputs and over continuous, noise-free samples that are new in each trial.
 *
 * With D = W - W* and the test inputs X, that is |X D'|^2, which equals <D X'X, D>. The second form
 * pays once for X'X, and then needs no samples at all, and only half of that symmetric matrix. */
#include "sim/synthetic.h"

#include "core/matrix.h"
#include "core/memory.h"
#include "core/team.h"
#include "core/thin_product.h"
#include "sim/measures/fresh.h"
#include "sim/measures/miss.h"

constexpr size_t SAMPLE_TILE = 256; /* outputs in one task */
constexpr size_t MOMENT_TILE = 2 * MOST_THIN_SIDE;
constexpr size_t MOST_TILES = 256;
constexpr size_t MOST_HELD = 8 << 20;  /* test inputs' values that are worth holding to save time */
constexpr size_t MOMENT_OVERHEAD = 8;  /* operations that reading an entry of X'X is worth */
constexpr size_t SAMPLE_OVERHEAD = 16; /* and reading a test input */

static const source *test_source(const measuring *with)
{
    return ((const synthetic *)with->from)->continuous;
}

static bool by_moments(const measuring *with)
{
    const hebb_source *facts = &with->from->facts;
    double n = (double)facts->inputs, m = (double)facts->outputs, count = with->option;
    double checkpoints = (double)with->plan->checkpoints;
    double tiles = (double)pieces(facts->outputs, SAMPLE_TILE);
    double with_moments = n * n * (count + checkpoints * (m + tiles * MOMENT_OVERHEAD));
    double with_samples = checkpoints * count * n * (2 * m + SAMPLE_OVERHEAD);
    return with_moments < with_samples || (count * n > MOST_HELD && count > 4 * n);
}

static metric_set offers(settings_view *view, const source *from, const run_plan *,
                         const hebb_traits *traits, double *option)
{
    if (traits->targets == HEBB_NONE || !from->facts.optimum)
        return 0;
    return fresh_offer(view, 1, METRIC_BIT(TEST_ERROR), option);
}

/* X'X is held in strips of columns, each down to the end of its square on the diagonal. */
static size_t strip_start(size_t column)
{
    return column * (column + thin_width()) / 2;
}

static hebb_matrix strip_at(const double *strips, size_t n, size_t column)
{
    size_t width = round_up(smaller(thin_width(), n - column), HEBB_LANES);
    return hebb_view(strips + strip_start(column), smaller(column + thin_width(), n), width, width);
}

static size_t trial_bytes(const measuring *with)
{
    size_t n = with->from->facts.inputs;
    return sizeof(double) *
           (by_moments(with) ? strip_start(round_up(n, thin_width())) : fresh_count(with) * n);
}

static size_t gathering_bytes(const measuring *with)
{
    size_t n = with->from->facts.inputs;
    return (n + smaller(SLAB, fresh_count(with))) * n * sizeof(double);
}

static size_t tile_rows(const measuring *with)
{
    size_t least = by_moments(with) ? MOMENT_TILE : SAMPLE_TILE;
    return least * pieces(with->from->facts.outputs, least * MOST_TILES);
}

/* Of D. A thin product wants few, which then stay in the nearest caches. */
static size_t rows_at_once(const measuring *with)
{
    return smaller(by_moments(with) ? MOST_THIN_SIDE : SAMPLE_TILE, with->from->facts.outputs);
}

static size_t tile_bytes(const measuring *with)
{
    size_t n = with->from->facts.inputs;
    return rows_at_once(with) * (n + (by_moments(with) ? round_up(n, HEBB_LANES) : SLAB)) *
           sizeof(double);
}

static size_t scratch_bytes(const measuring *with)
{
    return larger(tile_bytes(with), by_moments(with) ? gathering_bytes(with) : 0);
}

/* An entry above a strip's square counts twice, since it stands for its mirror image too. */
static void cut_into_strips(double *strips, const double *moments, size_t n)
{
    for (size_t column = 0; column < n; column += thin_width()) {
        hebb_matrix shape = strip_at(strips, n, column);
        double *entry = strips + strip_start(column);
        for (size_t j = 0; j < shape.rows; j++)
            for (size_t k = column; k < column + shape.columns; k++)
                *entry++ = k < n ? (j < column ? 2 : 1) * moments[j * n + k] : 0;
    }
}

typedef struct {
    const measuring *with;
    stream from;
    double *strips;
} gathering;

static void gather_moments(void *context, size_t, void *scratch)
{
    const gathering *job = context;
    size_t n = job->with->from->facts.inputs, total = fresh_count(job->with);
    double *moments = scratch, *slab = moments + n * n;
    for (size_t first = 0; first < total; first += SLAB) {
        size_t count = smaller(SLAB, total - first);
        if (!source_draw(test_source(job->with), job->from, first, count, slab, nullptr))
            return; /* and the loop around this one fails too */
        multiply_gram(moments, first > 0, hebb_view(slab, count, n, n));
    }
    cut_into_strips(job->strips, moments, n);
}

static bool begin_trial(const measuring *with, stream from, void *trial_work)
{
    gathering job = {with, fresh_stream(from), trial_work};
    if (by_moments(with))
        return team_for(1, gathering_bytes(with), gather_moments, &job);
    return source_draw(test_source(with), job.from, 0, fresh_count(with), trial_work, nullptr);
}

static double error_from_moments(hebb_matrix miss, const double *strips, double *product)
{
    size_t n = miss.columns, stride = round_up(n, HEBB_LANES), width = thin_width();
    for (size_t column = 0; column < n; column += width) {
        hebb_matrix strip = strip_at(strips, n, column);
        thin_product(product + column, stride, some_columns(miss, 0, strip.rows), strip);
    }
    double error = 0;
    for (size_t r = 0; r < miss.rows; r++)
        error += dot(product + r * stride, miss.data + r * n, n);
    return error < 0 ? 0 : error;
}

static double error_from_samples(hebb_matrix miss, const double *inputs, size_t total, double *net)
{
    double error = 0;
    size_t n = miss.columns;
    for (size_t first = 0; first < total; first += SLAB) {
        hebb_samples slab = {smaller(SLAB, total - first), n, miss.rows, inputs + first * n,
                             nullptr};
        net_inputs(&slab, miss.data, net);
        error += dot(net, net, slab.count * slab.outputs);
    }
    return error;
}

typedef struct {
    const measuring *with;
    const observation *of;
    size_t rows;    /* in a tile */
    double *errors; /* of each tile */
} testing;

static void test_tile(void *context, size_t tile, void *scratch)
{
    const testing *job = context;
    const hebb_source *facts = &job->with->from->facts;
    size_t n = facts->inputs, first = tile * job->rows,
           total = smaller(job->rows, facts->outputs - first);
    size_t at_once = rows_at_once(job->with);
    double *differences = scratch, *work = differences + at_once * n, error = 0;
    const double *held = job->of->trial_work;
    miss_reader reader = miss_from_row(facts, job->of->weights, first);
    for (size_t done = 0; done < total; done += at_once) {
        hebb_matrix miss = hebb_view(differences, smaller(at_once, total - done), n, n);
        miss_read(&reader, miss.rows * n, differences);
        error += by_moments(job->with)
                     ? error_from_moments(miss, held, work)
                     : error_from_samples(miss, held, fresh_count(job->with), work);
    }
    job->errors[tile] = error;
}

static bool take(const measuring *with, const observation *of, double *values)
{
    if (!has_metric(of->wanted, TEST_ERROR))
        return true;
    double errors[MOST_TILES];
    size_t rows = tile_rows(with), tiles = pieces(with->from->facts.outputs, rows);
    if (!team_for(tiles, tile_bytes(with), test_tile, &(testing){with, of, rows, errors}))
        return false;
    values[TEST_ERROR] = 0;
    for (size_t tile = 0; tile < tiles; tile++)
        values[TEST_ERROR] += errors[tile];
    return true;
}

/* On correlated inputs it would depend on the direction of the error too. */
static void expect(const measuring *with, hebb_theory theory, double *values)
{
    const hebb_source *test = &test_source(with)->facts;
    if (test->independent)
        values[TEST_ERROR] =
            with->option * test->input.mean_square * (theory.bias2 + theory.variance);
}

const measure test_error_measure = {
    .offers = offers,
    .trial_bytes = trial_bytes,
    .begin_trial = begin_trial,
    .scratch_bytes = scratch_bytes,
    .take = take,
    .expect = expect,
};
