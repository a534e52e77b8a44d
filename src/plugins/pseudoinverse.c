/* The pseudoinverse rule:  W = T P+, the least-squares answer of least norm.
 * Hagan, Demuth and Beale, Neural Network Design, chapter 7.
 *
 * The state is one matrix [A B] of at most n rows, for n inputs, and W' = A+ B. Its rows are the
 * first n samples as they came. After those it is reflected so that A is upper triangular, and each
 * batch is reflected into it: a streaming QR factorisation, which never squares the data.
 * All matrices are stored by columns, as LAPACK likes. That makes the weights W'. */
#include "rates.h"
#include <float.h>
#include <lapacke.h>
#include <limits.h>
#include <string.h>

enum {
    CUTOFF
};

constexpr double ROUNDING = -1; /* what the cutoff's word reads as */
constexpr int TILE = 64;        /* columns in one task */
constexpr int BLOCK = 32;       /* the most reflections applied as one */
constexpr int BY_COLUMNS = LAPACK_COL_MAJOR;

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static size_t area(int rows, int columns)
{
    return (size_t)rows * (size_t)columns;
}

static size_t tiles(int columns)
{
    return (size_t)(columns + TILE - 1) / TILE;
}

/* The rows that the state has room for. */
static int capacity(const hebb_source *source)
{
    return (int)(source->samples && source->samples < source->inputs ? source->samples
                                                                     : source->inputs);
}

/* Sets to[c * to_step + r] = from[r * from_step + c], a cache line of `to` at a time. */
static void transpose(double *to, int to_step, const double *from, int from_step, int rows,
                      int columns)
{
    for (int top = 0; top < rows; top += HEBB_LANES)
        for (int c = 0; c < columns; c++)
            for (int r = top, end = smaller(top + HEBB_LANES, rows); r < end; r++)
                to[area(c, to_step) + (size_t)r] = from[area(r, from_step) + (size_t)c];
}

/* One sweep of reflections over the tiles of [A B]. */
typedef struct {
    int n, m;
    double *state;
    const double *inputs, *targets; /* new samples to take in, or null to triangulate the state */
    int count;
    double *below;   /* those samples by columns, then the reflections that removed them */
    double *factors; /* BLOCK by n: each block's triangular factor */
    size_t done;     /* tiles of A that are triangular */
} sweep;

/* Narrow blocks leave less to matrix-vector products, and wide ones make better matrix products. */
static int block_size(int n, int columns)
{
    return smaller(columns, n <= 48 ? BLOCK / 4 : n <= 192 ? BLOCK / 2 : BLOCK);
}

static void triangulate_tile(const sweep *s, int first, int width, double *work)
{
    int n = s->n, block = block_size(n, width);
    double *corner = s->state + area(first, n + 1), *factors = s->factors + area(first, BLOCK);
    if (s->inputs)
        LAPACKE_dtpqrt_work(BY_COLUMNS, s->count, width, 0, block, corner, n,
                            s->below + area(first, s->count), s->count, factors, BLOCK, work);
    else
        LAPACKE_dgeqrt_work(BY_COLUMNS, n - first, width, block, corner, n, factors, BLOCK, work);
}

/* Applies the reflections that triangulated the latest tile. */
static void reflect_tile(const sweep *s, int first, int width, double *work)
{
    int n = s->n, top = (int)(s->done - 1) * TILE, height = smaller(TILE, n - top);
    int block = block_size(n, height), count = s->count;
    const double *factors = s->factors + area(top, BLOCK);
    double *tile = s->state + area(first, n) + top;
    if (s->inputs)
        LAPACKE_dtpmqrt_work(BY_COLUMNS, 'L', 'T', count, width, height, 0, block,
                             s->below + area(top, count), count, factors, BLOCK, tile, n,
                             s->below + area(first, count), count, work);
    else
        LAPACKE_dgemqrt_work(BY_COLUMNS, 'L', 'T', n - top, width, height, block,
                             s->state + area(top, n + 1), n, factors, BLOCK, tile, n, work);
}

/* The first task also triangulates its tile, while the others are still being reflected. */
static void advance_tile(void *context, size_t index, void *work)
{
    const sweep *s = context;
    size_t tile = s->done + index;
    bool of_inputs = tile < tiles(s->n);
    int offset = (int)(of_inputs ? tile : tile - tiles(s->n)) * TILE;
    int side = of_inputs ? s->n : s->m, width = smaller(TILE, side - offset);
    int first = of_inputs ? offset : s->n + offset;
    if (s->done)
        reflect_tile(s, first, width, work);
    else if (s->inputs)
        transpose(s->below + area(first, s->count), s->count,
                  (of_inputs ? s->inputs : s->targets) + offset, side, s->count, width);
    if (of_inputs && index == 0)
        triangulate_tile(s, first, width, work);
}

static void run_sweep(const hebb_host *host, sweep s)
{
    double work[BLOCK * TILE];
    for (; s.done <= tiles(s.n); s.done++) {
        size_t count = tiles(s.n) + tiles(s.m) - s.done;
        if (tiles(s.n + s.m) > 1)
            host->for_each(count, sizeof work, advance_tile, &s);
        else /* too little to hand to another thread */
            for (size_t index = 0; index < count; index++)
                advance_tile(&s, index, work);
    }
}

static void update(const hebb_batch *batch, const hebb_panel *panel)
{
    const hebb_source *source = batch->setup->source;
    int n = (int)source->inputs, m = (int)source->outputs, room = capacity(source), kept = 0;
    sweep s = {.n = n, .m = m, .state = panel->state, .factors = batch->scratch};
    if (batch->seen < (uint64_t)room) {
        double *row = s.state + batch->seen;
        kept = smaller((int)batch->count, room - (int)batch->seen);
        transpose(row, room, batch->inputs, n, kept, n);
        transpose(row + area(n, room), room, batch->targets, m, kept, m);
        if ((int)batch->seen + kept == n)
            run_sweep(batch->host, s);
    }
    s.count = (int)batch->count - kept;
    if (s.count && room == n) {
        s.inputs = batch->inputs + area(kept, n);
        s.targets = batch->targets + area(kept, m);
        s.below = s.factors + area(BLOCK, n);
        run_sweep(batch->host, s);
    }
}

/* The task of finding x = A+ b, with b of `sides` columns. */
typedef struct {
    const hebb_host *host;
    int rows, n, sides, step; /* `step` is between the columns of a and b */
    const double *a, *b;      /* a null b is the identity */
    double *x;                /* n by sides */
    double cutoff;
    bool exact; /* the cutoff is there for rounding errors alone */
    double *scales, *copy, *work;
    int work_size, *integers;
} problem;

/* Enough for each routine below, at any number of rows up to this one. */
static size_t work_doubles(int rows, int n, int m)
{
    return area(rows, rows + m + 400) + area(n + m, 72) + 8192;
}

static int column_height(const problem *p, int column)
{
    return p->rows == p->n ? column + 1 : p->rows;
}

/* Finds powers of two that bring the columns to one size, and counts those that are not blank. */
static int find_scales(const problem *p)
{
    int used = 0;
    for (int c = 0; c < p->n; c++) {
        const double *column = p->a + area(c, p->step);
        double most = 0;
        for (int r = 0, height = column_height(p, c); r < height; r++)
            most = fabs(column[r]) > most ? fabs(column[r]) : most;
        p->scales[c] = most < DBL_MIN ? 0 : p->exact ? ldexp(1, -ilogb(most)) : 1;
        used += most >= DBL_MIN;
    }
    return used;
}

static void load_a(const problem *p, bool scaled)
{
    for (int c = 0; c < p->n; c++) {
        double *to = p->copy + area(c, p->rows), scale = scaled ? p->scales[c] : 1;
        const double *from = p->a + area(c, p->step);
        int height = column_height(p, c);
        for (int r = 0; r < height; r++)
            to[r] = scale * from[r];
        memset(to + height, 0, sizeof(double) * (size_t)(p->rows - height));
    }
}

static void load_b(const problem *p, int first, int width)
{
    for (int c = first; c < first + width; c++) {
        double *to = memset(p->x + area(c, p->n), 0, sizeof(double) * (size_t)p->n);
        if (p->b)
            memcpy(to, p->b + area(c, p->step), sizeof(double) * (size_t)p->rows);
        else
            to[c] = 1;
    }
}

/* Whether no singular value of the triangle in `copy` can be near the cutoff. The margin covers
 * the change of norm, and the error of the estimate. */
static bool clear_of_cutoff(const problem *p, int size, int step)
{
    double inverse_condition = 0;
    LAPACKE_dtrcon_work(BY_COLUMNS, '1', 'U', 'N', size, p->copy, step, &inverse_condition, p->work,
                        p->integers);
    return inverse_condition > 10.0 * size * fmax(p->cutoff, DBL_EPSILON);
}

/* A square A is triangular already. A wide one has been factored as R'Q', so x = Q (R')^-1 b. */
static void substitute_tile(void *context, size_t index, void *work)
{
    const problem *p = context;
    int first = (int)index * TILE, width = smaller(TILE, p->sides - first), n = p->n, k = p->rows;
    double *x = p->x + area(first, n);
    load_b(p, first, width);
    LAPACKE_dtrtrs_work(BY_COLUMNS, 'U', k < n ? 'T' : 'N', 'N', k, width, k < n ? p->copy : p->a,
                        n, x, n);
    if (k < n)
        LAPACKE_dgemqrt_work(BY_COLUMNS, 'L', 'N', n, width, k, smaller(k, BLOCK), p->copy, n,
                             p->work, BLOCK, x, n, work);
}

/* The usual case, and by far the cheapest. False unless A is safely of full rank. */
static bool solve_full_rank(problem *p)
{
    int n = p->n, k = p->rows;
    problem checker = *p;
    checker.work += area(BLOCK, k); /* past the factors of Q */
    if (k == n) {
        load_a(p, true);
    } else {
        transpose(p->copy, n, p->a, p->step, n, k);
        LAPACKE_dgeqrt_work(BY_COLUMNS, n, k, smaller(k, BLOCK), p->copy, n, p->work, BLOCK,
                            checker.work);
    }
    if (!clear_of_cutoff(&checker, k, n))
        return false;
    p->host->for_each(tiles(p->sides), sizeof(double[BLOCK][TILE]), substitute_tile, p);
    return true;
}

/* Returns the rank. Pivoted QR is trusted only where it finds a wide gap at rounding level. */
static int solve_any_rank(const problem *p, bool scaled)
{
    int n = p->n, k = p->rows, rank = 0;
    if (p->exact) {
        load_a(p, scaled);
        load_b(p, 0, p->sides);
        memset(p->integers, 0, sizeof(int) * (size_t)n);
        LAPACKE_dgelsy_work(BY_COLUMNS, k, n, p->sides, p->copy, k, p->x, n, p->integers, p->cutoff,
                            &rank, p->work, p->work_size);
        if (clear_of_cutoff(p, rank, k))
            return rank;
    }
    load_a(p, scaled);
    load_b(p, 0, p->sides);
    if (LAPACKE_dgelsd_work(BY_COLUMNS, k, n, p->sides, p->copy, k, p->x, n, p->work, p->cutoff,
                            &rank, p->work + k, p->work_size - k, p->integers))
        LAPACKE_dlaset_work(BY_COLUMNS, 'A', n, p->sides, NAN, NAN, p->x, n);
    return rank;
}

/* Scaling the columns saves digits, but would change which of many answers has the least norm. */
static void solve_deficient(const problem *p, int used)
{
    bool scaled = p->exact && used <= p->rows && solve_any_rank(p, true) == used;
    if (!scaled)
        solve_any_rank(p, false);
    for (int side = 0; side < p->sides; side++)
        for (int c = 0; c < p->n; c++)
            if (scaled || p->scales[c] == 0)
                p->x[area(side, p->n) + (size_t)c] *= p->scales[c];
}

/* Counts as undetermined the weights of inputs that were always 0. */
static size_t read_weights(const hebb_reading *reading)
{
    const hebb_source *source = reading->setup->source;
    int n = (int)source->inputs, m = (int)source->outputs, room = capacity(source);
    int k = reading->seen < (uint64_t)room ? (int)reading->seen : room;
    if (k == 0) {
        memset(reading->weights, 0, sizeof(double) * area(m, n));
        return area(m, n);
    }
    /* With more outputs than samples, it is cheaper to find A+ itself and then multiply. */
    bool by_inverse = m > k && k < n;
    const double *b = reading->unit_state + area(n, room);
    double cutoff = reading->setup->parameters[CUTOFF], *inverse = reading->scratch;
    problem p = {.host = reading->host, .rows = k, .n = n, .step = room, .a = reading->unit_state};
    p.sides = by_inverse ? k : m;
    p.b = by_inverse ? nullptr : b;
    p.x = by_inverse ? inverse : reading->weights;
    p.exact = cutoff == ROUNDING;
    p.cutoff = p.exact ? fmax((double)reading->seen, n) * DBL_EPSILON : cutoff;
    p.copy = inverse + area(n, smaller(room, m));
    p.scales = p.copy + area(n, room);
    p.work = p.scales + n;
    p.work_size = (int)work_doubles(room, n, m);
    p.integers = (int *)(p.work + p.work_size);

    int used = find_scales(&p);
    if (used < k || !solve_full_rank(&p))
        solve_deficient(&p, used);
    if (by_inverse)
        reading->host->multiply(reading->weights, (size_t)n, 0, 1,
                                hebb_view(b, (size_t)m, (size_t)k, (size_t)room),
                                hebb_view(inverse, (size_t)k, (size_t)n, (size_t)n));
    return area(m, n - used);
}

static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    suggest(&setup->parameters[CUTOFF], ROUNDING);
    if (work_doubles(capacity(source), (int)source->inputs, (int)source->outputs) > INT_MAX)
        return "LAPACK cannot factor so many inputs and samples at once; use delta or nlms";
    return nullptr;
}

static hebb_memory memory(const hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    int n = (int)source->inputs, m = (int)source->outputs, room = capacity(source);
    size_t updating = room < n ? 0 : area(BLOCK, n) + area(HEBB_MAX_BATCH, n + m);
    size_t reading = area(n, smaller(room, m) + room + 1) + work_doubles(room, n, m);
    return (hebb_memory){
        .unit_state = area(room, n + m) / (size_t)m + 1,
        .scratch = sizeof(double) * updating,
        .read_scratch = sizeof(double) * reading + sizeof(int) * (area(room, 72) + (size_t)n),
    };
}

static const hebb_parameter parameters[] = {
    {"cutoff", HEBB_NUMBER, "auto", .low = 0, .high = 1, .above = true, .below = true,
     .words = "rounding",
     .help = "drops singular values below this share of the largest; auto drops only rounding"},
    {},
};

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "pseudoinverse",
    .summary = "The least-squares answer of least norm, in one pass",
    .formula = "W = T P+",
    .citation = "Hagan, Demuth and Beale (1996), Neural Network Design, chapter 7",
    .parameters = parameters,
    .traits = {.start = HEBB_START_UNUSED,
               .no_rate = true,
               .one_pass = true,
               .any_order = true,
               .coupled = true},
    .update = update,
    .read = read_weights,
    .prepare = prepare,
    .memory = memory,
};
