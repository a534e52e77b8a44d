/* The Kohonen rule: the row nearest to x moves,  w += g (x - w).  The first row wins a tie.
 * Kohonen (1982), Self-organized formation of topologically correct feature maps; here with no
 * neighbours, as in Hagan, Demuth and Beale's competitive layer.
 *
 * The nearest row has the least w'w / 2 - w'x. One product gives every w'x for a block of samples,
 * and when a row moves, the samples' products with each other bring its entries up to date. Rows
 * that rounding leaves too close to call are measured directly, so the winner is the true one. */
#include "rates.h"
#include "strips.h"
#include <float.h>
#include <string.h>

enum {
    MOST_BLOCK = 128,
    MOST_DIRECT_UNITS = 4, /* up to here, products cost more than they save */
    FEW_INPUTS = 8,
};

typedef struct {
    size_t n, m, stride;
    double *weights;
    double *halves;  /* w'w / 2 of each row */
    double greatest; /* of those so far */
} layer;

INLINED double distance2(const double *w, const double *x, size_t n)
{
    double sum = 0;
    if (n < HEBB_LANES) { /* too short to repay the summing of a vector's lanes */
        for (size_t j = 0; j < n; j++)
            sum += (x[j] - w[j]) * (x[j] - w[j]);
        return sum;
    }
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < n; j++)
        sum += (x[j] - w[j]) * (x[j] - w[j]);
    return sum;
}

/* The nearest row, of those whose score is not above `bar`. With no `products`, of them all. */
INLINED size_t measure_nearest(const layer *rows, const double *x, const double *products,
                               double bar)
{
    size_t winner = 0;
    double best = INFINITY;
    for (size_t i = 0; i < rows->m; i++) {
        if (products && rows->halves[i] - products[i] > bar)
            continue;
        double distance = distance2(rows->weights + i * rows->stride, x, rows->n);
        winner = distance < best ? i : winner;
        best = distance < best ? distance : best;
    }
    return winner;
}

INLINED double lower(double a, double b)
{
    return a < b ? a : b;
}

/* In lanes of its own, since Clang will not vectorise a reduction to the least. */
INLINED double least_score(const double *halves, const double *products, size_t m)
{
    double lanes[HEBB_LANES], best = INFINITY;
    size_t i = 0;
    for (size_t k = 0; k < HEBB_LANES; k++)
        lanes[k] = INFINITY;
    for (; i + HEBB_LANES <= m; i += HEBB_LANES)
#pragma omp simd
        for (size_t k = 0; k < HEBB_LANES; k++)
            lanes[k] = lower(halves[i + k] - products[i + k], lanes[k]);
    for (; i < m; i++)
        best = lower(halves[i] - products[i], best);
    for (size_t k = 0; k < HEBB_LANES / 2; k++)
        best = lower(lower(lanes[k], lanes[k + HEBB_LANES / 2]), best);
    return best;
}

INLINED size_t find_nearest(const layer *rows, const double *x, const double *products,
                            double doubt)
{
    const double *halves = rows->halves;
    /* The high half counts the close rows, and if there is just one, the low half names it. */
    const uint64_t one = (uint64_t)1 << 40;
    uint64_t close = 0;
    double bar = least_score(halves, products, rows->m) + doubt;
#pragma omp simd reduction(+ : close)
    for (size_t i = 0; i < rows->m; i++)
        close += halves[i] - products[i] > bar ? 0 : one + i;
    return close / one == 1 ? close % one : measure_nearest(rows, x, products, bar);
}

/* Moves a row towards x, and notes its new length. */
INLINED void move_row(layer *rows, size_t i, const double *x, double rate)
{
    double *w = rows->weights + i * rows->stride, sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < rows->n; j++) {
        w[j] += rate * (x[j] - w[j]);
        sum += w[j] * w[j];
    }
    rows->halves[i] = sum / 2;
    rows->greatest = sum / 2 > rows->greatest ? sum / 2 : rows->greatest;
}

typedef struct {
    const hebb_host *host;
    const layer *rows;
    hebb_matrix x;
    double *products, *gram;
} block_products;

/* The last task is the samples' products with each other. */
static void multiply_strip(void *context, size_t index, void *scratch)
{
    (void)scratch;
    const block_products *job = context;
    const layer *rows = job->rows;
    size_t first = index * STRIP;
    if (first >= rows->m) {
        job->host->multiply(job->gram, job->x.rows, 1, 1, job->x, hebb_transposed(job->x));
        return;
    }
    hebb_matrix strip = hebb_view(rows->weights + first * rows->stride,
                                  least(STRIP, rows->m - first), rows->n, rows->stride);
    job->host->multiply(job->products + first, rows->m, 1, 1, job->x, hebb_transposed(strip));
}

INLINED void present_block(const hebb_batch *batch, layer *rows, size_t first, size_t count)
{
    size_t n = rows->n, m = rows->m;
    double *products = rows->halves + m, *gram = products + count * m, reach = 0;
    hebb_matrix x = hebb_view(batch->inputs + first * n, count, n, n);
    memset(products, 0, sizeof(double) * count * (m + count)); /* faster than BLAS does it */
    share_out(batch->host, count * n * m, strips(m) + 1, multiply_strip,
              &(block_products){batch->host, rows, x, products, gram});
    for (size_t t = 0; t < count; t++) {
        const double *input = x.data + t * n, *with_later = gram + t * count;
        reach = with_later[t] > reach ? with_later[t] : reach;
        double doubt = 8 * (double)(n + count) * DBL_EPSILON * (reach + rows->greatest);
        double rate = batch->rates[first + t];
        size_t winner = find_nearest(rows, input, products + t * m, doubt);
        move_row(rows, winner, input, rate);
        for (size_t later = t + 1; later < count; later++) {
            double *product = products + later * m + winner;
            *product += rate * (with_later[later] - *product);
        }
    }
}

static bool goes_by_input(const hebb_source *source)
{
    return source->inputs <= FEW_INPUTS && source->outputs > MOST_DIRECT_UNITS;
}

/* With few inputs the distances are measured directly, a row in each lane. */
INLINED size_t nearest_by_input(const hebb_panel *panel, const double *x, size_t n)
{
    quad best = {INFINITY, INFINITY, INFINITY, INFINITY};
    quad_mask rows = {0, 1, 2, 3}, winners = {0};
    for (size_t i = 0; i < panel->units; i += 4, rows += 4) {
        quad distance = {0};
        for (size_t j = 0; j < n; j++) {
            quad gap = x[j] - *(const quad *)(panel->weights + j * panel->stride + i);
            distance += gap * gap;
        }
        quad_mask closer = (distance < best) & (rows < (int64_t)panel->units);
        best = (quad)((closer & (quad_mask)distance) | (~closer & (quad_mask)best));
        winners = (closer & rows) | (~closer & winners);
    }
    double least_distance = lower(lower(best[0], best[1]), lower(best[2], best[3]));
    quad_mask first = winners | ((best > least_distance) & INT64_MAX);
    return least(least((size_t)first[0], (size_t)first[1]),
                 least((size_t)first[2], (size_t)first[3]));
}

INLINED void present_by_input(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t n = batch->setup->source->inputs;
    for (size_t t = 0; t < batch->count; t++) {
        const double *x = batch->inputs + t * n;
        double *w = panel->weights + nearest_by_input(panel, x, n);
        for (size_t j = 0; j < n; j++, w += panel->stride)
            *w += batch->rates[t] * (x[j] - *w);
    }
}

/* The samples' products with each other should cost little beside those with the rows. */
static size_t block_size(size_t n, size_t m)
{
    return n < 16 || m < 64 ? 16 : m < 192 ? 32 : m < 768 ? 64 : MOST_BLOCK;
}

HEBB_VECTORISED static void kohonen_update(const hebb_batch *batch, const hebb_panel *panel)
{
    size_t n = batch->setup->source->inputs, m = panel->units, block = block_size(n, m);
    layer rows = {n, m, panel->stride, panel->weights, .halves = batch->scratch};
    if (goes_by_input(batch->setup->source)) {
        present_by_input(batch, panel);
        return;
    }
    if (m <= MOST_DIRECT_UNITS) {
        for (size_t t = 0; t < batch->count; t++) {
            const double *x = batch->inputs + t * n;
            double *w = rows.weights + measure_nearest(&rows, x, NULL, 0) * rows.stride;
#pragma omp simd
            for (size_t j = 0; j < n; j++)
                w[j] += batch->rates[t] * (x[j] - w[j]);
        }
        return;
    }
    for (size_t i = 0; i < m; i++)
        move_row(&rows, i, batch->inputs, 0);
    for (size_t t = 0; t < batch->count; t += block)
        present_block(batch, &rows, t, least(block, batch->count - t));
}

/* A row wins about one sample in m, and ends as a mean of its own, weighted to the later ones. */
static const char *prepare(hebb_setup *setup)
{
    suggest(&setup->rate, 0.5);
    suggest(&setup->anneal, 10 * (double)setup->source->outputs);
    return NULL;
}

static double stable_rate(const hebb_setup *setup)
{
    (void)setup;
    return 2;
}

static hebb_memory memory(const hebb_setup *setup)
{
    size_t m = setup->source->outputs, block = block_size(setup->source->inputs, m);
    return (hebb_memory){.scratch = sizeof(double) * (m + block * (m + block)),
                         .by_input = goes_by_input(setup->source)};
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "kohonen",
    .summary = "Competitive learning: the rows spread over the clusters of the inputs",
    .formula = "w += g (x - w), for the row w nearest to x",
    .citation = "Kohonen (1982), Self-organized formation of topologically correct feature maps, "
                "Biological Cybernetics 43",
    .traits = {.targets = HEBB_NONE,
               .start = HEBB_START_SAMPLES,
               .goal = HEBB_GOAL_CLUSTERS,
               .coupled = true},
    .update = kohonen_update,
    .prepare = prepare,
    .memory = memory,
    .stable_rate = stable_rate,
};
