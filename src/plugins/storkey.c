/* Storkey's rule:  w_ij += (x_i x_j - x_i h_ji - h_ij x_j) / n,  with x in {-1, 1} and no diagonal.
 * The local field h_ij is the sum of w_ik x_k over k other than i and j.
 *
 * Storkey (1997), "Increasing the capacity of a Hopfield network without sacrificing
 * functionality".
 *
 * With h = W x, the local fields are h_ij = h_i - w_ij x_j. So a pattern costs n^2, not n^3:
 *
 *     W <- W + (W + W')/n + a x' + x a',  where a = (x/2 - h)/n,  and then the diagonal is cleared.
 *
 * A symmetric W stays so, and merely grows by 1 + 2/n besides the two outer products. A block of
 * patterns then needs one matrix product for its fields and one for its update. */
#include "../loops.h"
#include <hebbsim/rule.h>
#include <string.h>

constexpr size_t BLOCK = 32; /* patterns */
constexpr size_t BAND = 128; /* rows of W updated at once, as far as the diagonal */
constexpr size_t TILE = 8;

/* The state of the first unit: what the starting weights were found to be. */
constexpr double UNSEEN = 0;
constexpr double SYMMETRIC = 1;
constexpr double LOPSIDED = 2;

typedef struct {
    const hebb_host *host;
    size_t n, count; /* pixels, and patterns in the block */
    double *weights;
    size_t stride;
    double *x, *a, *x_again; /* `count` rows each, adjacent, so that [x; a] and [a; x] are views */
    double *diagonal;        /* what the block so far would have left on the diagonal */
} block;

static void clear_diagonal(const block *b)
{
    for (size_t i = 0; i < b->n; i++)
        b->weights[i * b->stride + i] = 0;
}

static bool is_symmetric(const block *b)
{
    for (size_t left = 0; left < b->n; left += TILE)
        for (size_t i = left; i < b->n; i++)
            for (size_t j = left; j < left + TILE && j < i; j++)
                if (b->weights[i * b->stride + j] != b->weights[j * b->stride + i])
                    return false;
    return true;
}

static void mirror_lower_half(const block *b)
{
    for (size_t left = 0; left < b->n; left += TILE)
        for (size_t i = left; i < b->n; i++)
            for (size_t j = left; j < left + TILE && j < i; j++)
                b->weights[j * b->stride + i] = b->weights[i * b->stride + j];
}

/* Adds to the field h of pattern x what an earlier pattern's a u' + u a' gives, times `growth`. */
INLINED void add_earlier(double *h, const double *x, const double *u, const double *a,
                         double growth, size_t n)
{
    double ux = 0, ax = 0;
#pragma omp simd reduction(+ : ux, ax)
    for (size_t i = 0; i < n; i++) {
        ux += u[i] * x[i];
        ax += a[i] * x[i];
    }
    ux *= growth;
    ax *= growth;
#pragma omp simd
    for (size_t i = 0; i < n; i++)
        h[i] += a[i] * ux + u[i] * ax;
}

/* Turns each row of `a` from the field under the block's starting weights into the true a. */
HEBB_VECTORISED static void storkey_solve_block(const block *b, const double *growth)
{
    size_t n = b->n;
    double *diagonal = b->diagonal, share = 1 / (double)n;
    memset(diagonal, 0, n * sizeof *diagonal);
    for (size_t t = 0; t < b->count; t++) {
        const double *x = b->x + t * n;
        double *h = b->a + t * n;
#pragma omp simd
        for (size_t i = 0; i < n; i++)
            h[i] = growth[t] * h[i] - diagonal[i] * x[i];
        for (size_t s = 0; s < t; s++)
            add_earlier(h, x, b->x + s * n, b->a + s * n, growth[t - 1 - s], n);
#pragma omp simd
        for (size_t i = 0; i < n; i++) {
            h[i] = (x[i] / 2 - h[i]) * share;
            diagonal[i] = growth[1] * diagonal[i] + 2 * h[i] * x[i];
        }
    }
    for (size_t t = 0; t < b->count; t++) {
        double *a = b->a + t * n, since = growth[b->count - 1 - t];
#pragma omp simd
        for (size_t i = 0; i < n; i++)
            a[i] *= since;
    }
}

typedef struct {
    const block *of;
    double growth;
} band_job;

/* The widest bands go first, so that threads finish together. */
static void update_band(void *context, size_t index, void *)
{
    const band_job *job = context;
    const block *b = job->of;
    size_t top = ((b->n - 1) / BAND - index) * BAND, end = smaller(top + BAND, b->n);
    b->host->multiply(b->weights + top * b->stride, b->stride, job->growth, 1,
                      hebb_transposed(hebb_view(b->x + top, 2 * b->count, end - top, b->n)),
                      hebb_view(b->a, 2 * b->count, end, b->n));
}

static void store_block(const block *b)
{
    double growth[BLOCK + 1] = {1};
    for (size_t t = 1; t <= BLOCK; t++)
        growth[t] = growth[t - 1] * (1 + 2 / (double)b->n);
    storkey_solve_block(b, growth);
    memcpy(b->x_again, b->x, b->count * b->n * sizeof *b->x);
    band_job job = {b, growth[b->count]};
    (void)b->host->for_each(pieces(b->n, BAND), 0, update_band, &job);
    mirror_lower_half(b);
}

/* For starting weights that are not symmetric. The block is one pattern, and `a` its field. */
static void store_one(const block *b)
{
    double n = (double)b->n;
    for (size_t i = 0; i < b->n; i++)
        for (size_t j = 0; j < i; j++) {
            double *ij = &b->weights[i * b->stride + j], *ji = &b->weights[j * b->stride + i];
            double change =
                (*ij + *ji + b->x[i] * b->x[j] - b->a[i] * b->x[j] - b->x[i] * b->a[j]) / n;
            *ij += change;
            *ji += change;
        }
}

/* Takes the block's patterns as -1 and +1, whichever way they are coded, and finds their fields. */
static void begin_block(block *b, const double *inputs, double *scratch)
{
    size_t size = b->count * b->n;
    b->x = scratch;
    b->a = b->x + size;
    b->x_again = b->a + size;
    b->diagonal = b->x_again + size;
    for (size_t k = 0; k < size; k++)
        b->x[k] = 2 * (inputs[k] > 0) - 1;
    b->host->multiply(b->a, b->n, 0, 1, hebb_view(b->x, b->count, b->n, b->n),
                      hebb_transposed(hebb_view(b->weights, b->n, b->n, b->stride)));
}

static void update(const hebb_batch *batch, const hebb_panel *panel)
{
    block b = {batch->host, panel->units, .weights = panel->weights, .stride = panel->stride};
    if (panel->state[0] == UNSEEN) {
        clear_diagonal(&b);
        panel->state[0] = is_symmetric(&b) ? SYMMETRIC : LOPSIDED;
    }
    /* At most n patterns, since rounding grows with (1 + 2/n) to the power of their number. */
    size_t most = panel->state[0] == LOPSIDED ? 1 : smaller(b.n, BLOCK);
    for (size_t done = 0; done < batch->count; done += b.count) {
        b.count = smaller(batch->count - done, most);
        begin_block(&b, batch->inputs + done * b.n, batch->scratch);
        if (panel->state[0] == LOPSIDED)
            store_one(&b);
        else
            store_block(&b);
        clear_diagonal(&b);
    }
}

static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    if (source->patterns || (source->inputs == source->outputs && source->input.binary))
        return nullptr;
    return "it stores binary patterns, with an output for each input; give it [patterns]";
}

static hebb_memory memory(const hebb_setup *setup)
{
    return (hebb_memory){
        .unit_state = 1,
        .scratch = (3 * BLOCK + 1) * setup->source->inputs * sizeof(double),
    };
}

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "storkey",
    .summary = "A memory that takes the crosstalk of earlier patterns out of each new one",
    .formula = "w_ij += (x_i x_j - x_i h_ji - h_ij x_j) / n, with h_ij = sum of w_ik x_k over "
               "k other than i and j, and w_ii = 0",
    .citation = "Storkey (1997), Increasing the capacity of a Hopfield network without "
                "sacrificing functionality",
    .traits = {.activation = HEBB_SIGN, .no_rate = true, .one_pass = true, .coupled = true},
    .update = update,
    .prepare = prepare,
    .memory = memory,
};
