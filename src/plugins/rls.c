/* Recursive least squares, from P = I / ridge and with forgetting factor f:
 *     P <- (P - P x x'P / (f + x'P x)) / f,   then   W += (t - y) (P x)'.
 * Plackett (1950), Some theorems in least squares.
 *
 * This is the delta rule with g(x) = P x, so the digest keeps P and the engine does the rest.
 * P is divided by f only once a period. Until then the k-th sample has f^k in the place of f. */
#include <hebbsim/rule.h>
#include <string.h>

#define INLINED static inline __attribute__((always_inline))

enum {
    FORGETTING,
    RIDGE,
};

enum {
    MOST_DIRECT = 24, /* inputs up to which matrix products do not pay */
    MOST_BLOCK = 64,  /* samples that change P in one product */
    STRIP = 64,       /* rows of P in one task */
};

typedef double quad __attribute__((vector_size(4 * sizeof(double)), may_alias));

/* Some samples within one period. */
typedef struct {
    const hebb_host *host;
    size_t n, stride, count;
    double *p;
    const double *x;
    double *g, *roots;  /* P x for each sample; rows v whose v v' come off P */
    double faded, fade; /* f^k for the sample before the first; f */
} stretch;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t padded(size_t n)
{
    return (n + 3) / 4 * 4;
}

/* With the number of quads a constant, P x stays in registers. P stays exactly symmetric. */
INLINED void step_quads(const stretch *s, size_t quads)
{
    quad *p = (quad *)s->p;
    double faded = s->faded;
    _Alignas(quad) double entries[MOST_DIRECT] = {0};
    for (size_t t = 0, n = s->n; t < s->count; t++) {
        const double *x = s->x + t * n;
        quad px[MOST_DIRECT / 4] = {0};
        for (size_t i = 0; i < n; i++)
            for (size_t q = 0; q < quads; q++)
                px[q] += x[i] * p[i * quads + q];
        double spread = 0;
        for (size_t q = 0; q < quads; q++)
            ((quad *)entries)[q] = px[q];
        for (size_t i = 0; i < n; i++)
            spread += x[i] * entries[i];
        faded *= s->fade;
        double share = 1 / (faded + (spread > 0 ? spread : 0));
        for (size_t i = 0; i < n; i++) {
            s->g[t * n + i] = entries[i] * share;
            for (size_t q = 0; q < quads; q++)
                p[i * quads + q] -= entries[i] * px[q] * share;
        }
    }
}

HEBB_VECTORISED static void rls_step_directly(const stretch *s)
{
    _Static_assert(MOST_DIRECT == 6 * 4, "one case for each number of quads");
    switch (s->stride / 4) {
    case 1:
        step_quads(s, 1);
        break;
    case 2:
        step_quads(s, 2);
        break;
    case 3:
        step_quads(s, 3);
        break;
    case 4:
        step_quads(s, 4);
        break;
    case 5:
        step_quads(s, 5);
        break;
    default:
        step_quads(s, 6);
    }
}

/* Given X P X', factors it plus diag(f^k) as L L'. Leaves the inverse of L in its place, and that
 * inverse's diagonal in `scales`. Rows are MOST_BLOCK apart. */
INLINED void invert_root(const stretch *s, double *matrix, double *scales)
{
    size_t count = s->count, quads = padded(count) / 4;
    double faded = s->faded;
    for (size_t k = 0; k < count; k++) {
        double *row = matrix + k * MOST_BLOCK;
        faded *= s->fade;
        double share = 1 / (faded + (row[k] > 0 ? row[k] : 0));
        row[k] = 1;
        for (size_t t = k + 1; t < count; t++) {
            double *later = matrix + t * MOST_BLOCK, factor = row[t] * share;
            for (size_t q = 0; q < quads; q++)
                ((quad *)later)[q] -= factor * ((const quad *)row)[q];
            later[k] = -factor;
        }
        scales[k] = sqrt(share);
        for (size_t t = 0; t < count; t++)
            row[t] = t <= k ? row[t] * scales[k] : 0;
    }
}

/* The last strip comes first, since it has the most of the lower triangle. */
static size_t strip_start(const stretch *s, size_t index)
{
    return ((s->n - 1) / STRIP - index) * STRIP;
}

static void project_strip(void *context, size_t index, void *scratch)
{
    (void)scratch;
    const stretch *s = context;
    size_t n = s->n, first = strip_start(s, index);
    s->host->multiply(s->g + first, n, 0, 1, hebb_view(s->x, s->count, n, n),
                      hebb_transposed(hebb_view(s->p + first * s->stride, least(STRIP, n - first),
                                                n, s->stride)));
}

/* Only the lower triangle is computed. Mirroring it keeps out the skew errors that would grow. */
static void shrink_strip(void *context, size_t index, void *scratch)
{
    (void)scratch;
    const stretch *s = context;
    size_t n = s->n, stride = s->stride, first = strip_start(s, index);
    size_t end = least(first + STRIP, n);
    double *p = s->p;
    s->host->multiply(p + first * stride, stride, 1, -1,
                      hebb_transposed(hebb_view(s->roots + first, s->count, end - first, n)),
                      hebb_view(s->roots, s->count, end, n));
    for (size_t top = first; top < end; top += HEBB_LANES) {
        size_t bottom = least(top + HEBB_LANES, end);
        for (size_t j = 0; j < bottom; j++)
            for (size_t i = j < top ? top : j + 1; i < bottom; i++)
                p[j * stride + i] = p[i * stride + j];
    }
}

/* Let X P X' + diag(f^k) = L L' and V = L^-1 X P. Sample k has P x = V_k / L_kk; P loses V'V. */
HEBB_VECTORISED static void rls_step_as_block(stretch *s)
{
    size_t n = s->n, count = s->count, strips = (n + STRIP - 1) / STRIP;
    _Alignas(quad) double small[MOST_BLOCK * MOST_BLOCK];
    double scales[MOST_BLOCK] = {0};
    hebb_matrix xp = hebb_view(s->g, count, n, n);
    memset(small, 0, sizeof(double) * count * MOST_BLOCK);
    s->host->for_each(strips, 0, project_strip, s);
    s->host->multiply(small, MOST_BLOCK, 1, 1, xp, hebb_transposed(hebb_view(s->x, count, n, n)));
    invert_root(s, small, scales);
    s->host->multiply(s->roots, n, 0, 1, hebb_view(small, count, count, MOST_BLOCK), xp);
    for (size_t t = 0; t < count; t++)
        for (size_t j = 0; j < n; j++)
            s->g[t * n + j] = s->roots[t * n + j] * scales[t];
    s->host->for_each(strips, 0, shrink_strip, s);
}

/* Acts as a sample of input j alone that has no error, and so brings P_jj below `level`. */
static void restrain(const stretch *s, size_t j, double level)
{
    size_t n = s->n, stride = s->stride;
    double *root = s->roots, scale = 1 / sqrt(s->p[j * stride + j] + level);
    for (size_t i = 0; i < n; i++)
        root[i] = s->p[j * stride + i] * scale;
    for (size_t i = 0; i < n; i++)
        for (size_t k = 0; root[i] != 0 && k < n; k++)
            s->p[i * stride + k] -= root[i] * root[k];
}

/* Forgetting makes P grow without bound in any direction that the inputs do not excite, until
 * rounding swamps the other directions. It is held at a size that real excitation never leaves. */
static void end_period(const stretch *s, const hebb_setup *setup, double growth)
{
    const hebb_source *source = setup->source;
    for (size_t i = 0; i < s->n * s->stride; i++)
        s->p[i] *= growth;
    for (size_t j = 0; j < s->n; j++) {
        double square = source->mean_square[j];
        double limit = fmax(square > 0 ? 1e8 / square : 0, 16 / setup->parameters[RIDGE]);
        if (s->p[j * s->stride + j] > limit)
            restrain(s, j, limit / 1024);
    }
}

/* Short enough that its first and last samples weigh about the same. */
static size_t period_of(double forgetting)
{
    size_t period = HEBB_MAX_BATCH;
    while (period > 1 && (double)period * (1 - forgetting) > 2)
        period /= 2;
    return period;
}

static void digest(const hebb_batch *batch)
{
    const hebb_setup *setup = batch->setup;
    size_t n = setup->source->inputs, period = period_of(setup->parameters[FORGETTING]);
    size_t block = n <= MOST_DIRECT ? period : n < 96 ? 16 : n < 384 ? 32 : MOST_BLOCK;
    stretch s = {.host = batch->host, .n = n, .stride = padded(n), .p = batch->shared_state};
    s.roots = batch->scratch;
    s.fade = setup->parameters[FORGETTING];
    for (size_t j = 0; batch->seen == 0 && j < n; j++)
        s.p[j * s.stride + j] = 1 / setup->parameters[RIDGE];
    for (size_t t = 0; t < batch->count; t += s.count) {
        size_t phase = (batch->seen + t) % period;
        s.count = least(least(block, period - phase), batch->count - t);
        s.x = batch->inputs + t * n;
        s.g = (double *)batch->digest + t * n;
        s.faded = pow(s.fade, (double)phase);
        if (n <= MOST_DIRECT)
            rls_step_directly(&s);
        else
            rls_step_as_block(&s);
        if (s.fade < 1 && phase + s.count == period)
            end_period(&s, setup, pow(s.fade, -(double)period));
    }
}

HEBB_VECTORISED static void rls_gain(const hebb_step *step, double *gain, double *keep)
{
    (void)keep;
#pragma omp simd
    for (size_t i = 0; i < step->units; i++)
        gain[i] = step->target[i] - step->net[i];
}

/* The ridge should be slight beside the weakest input, yet not lost in rounding beside them all. */
static const char *prepare(hebb_setup *setup)
{
    const hebb_source *source = setup->source;
    if (!isnan(setup->parameters[RIDGE]))
        return NULL;
    double weakest = source->mean_norm2 > 0 ? source->mean_norm2 : 1;
    for (size_t j = 0; j < source->inputs; j++)
        if (source->mean_square[j] > 0)
            weakest = fmin(weakest, source->mean_square[j]);
    double ridge = fmax(1e-4 * weakest, 1e-12 * source->mean_norm2);
    setup->parameters[RIDGE] = ridge;
    if (100 * ridge > weakest * fmax((double)source->samples, 100))
        return "the inputs differ so much in size that no ridge suits them all; set data.scale = "
               "standard, or use pseudoinverse";
    return NULL;
}

static hebb_memory memory(const hebb_setup *setup)
{
    size_t n = setup->source->inputs;
    return (hebb_memory){
        .shared_state = sizeof(double) * n * padded(n),
        .digest = sizeof(double) * n * HEBB_MAX_BATCH,
        .scratch = sizeof(double) * n * MOST_BLOCK,
    };
}

static const hebb_parameter parameters[] = {
    {"forgetting", HEBB_NUMBER, "1", .low = 0, .high = 1, .above = true,
     .help = "how much of its weight each earlier sample keeps at every step"},
    {"ridge", HEBB_NUMBER, "auto", .low = 0, .high = INFINITY, .above = true, .below = true,
     .help = "the pull towards the starting weights, in the inputs' unit squared"},
    {0},
};

const hebb_rule hebb_plugin = {
    HEBB_RULE,
    .name = "rls",
    .summary = "Recursive least squares: the best fit so far, after every sample",
    .formula = "P <- (P - P x x'P / (forgetting + x'P x)) / forgetting;  W += (t - y) (P x)'",
    .citation = "Plackett (1950), Some theorems in least squares, Biometrika 37",
    .parameters = parameters,
    .traits = {.no_rate = true, .one_pass = true},
    .gain = rls_gain,
    .digest = digest,
    .prepare = prepare,
    .memory = memory,
};
