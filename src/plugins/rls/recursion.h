/* The recursion itself, a block of samples at a time. The state is P.
 *
 * P is divided by the forgetting factor f only once a period. Until then, the period's k-th sample
 * has f^k in the place of f, which comes to the same. */
#ifndef PLUGINS_RLS_RECURSION_H
#define PLUGINS_RLS_RECURSION_H

#include "common.h"
#include <string.h>

constexpr size_t MOST_DIRECT = 16; /* inputs up to which matrix products do not pay */
constexpr size_t MOST_DIRECT_WEIGHTS = 128;
constexpr size_t MOST_BLOCK = 64; /* samples that change P in one product */

/* Some samples within one period. */
typedef struct {
    const hebb_host *host;
    const hebb_panel *panel;
    size_t n, m, stride, count; /* `stride` is between the rows of P */
    double *p;
    const double *x, *t;
    double faded, fade; /* f^k for the sample before the first; f */
    double *inverse;    /* of the block's L, with rows MOST_BLOCK apart */
    double *xp, *roots; /* X P, and the same times that inverse */
    double *errors;     /* T - X W' */
} stretch;

static size_t padded(size_t n)
{
    return (n + 3) / 4 * 4;
}

INLINED void correct_weights(const stretch *s, size_t sample, const double *px, double share)
{
    const double *x = s->x + sample * s->n;
    for (size_t i = 0; i < s->m; i++) {
        double *w = s->panel->weights + i * s->panel->stride, error = s->t[sample * s->m + i];
        for (size_t j = 0; j < s->n; j++)
            error -= w[j] * x[j];
        for (size_t j = 0; j < s->n; j++)
            w[j] += error * share * px[j];
    }
}

/* With the number of quads a constant, P x stays in registers. P stays exactly symmetric. */
INLINED void step_quads(const stretch *s, size_t quads)
{
    quad *p = (quad *)s->p;
    double faded = s->faded;
    alignas(64) double entries[MOST_DIRECT] = {};
    for (size_t t = 0, n = s->n; t < s->count; t++) {
        const double *x = s->x + t * n;
        quad px[MOST_DIRECT / 4] = {};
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
        for (size_t i = 0; i < n; i++)
            for (size_t q = 0; q < quads; q++)
                p[i * quads + q] -= entries[i] * px[q] * share;
        correct_weights(s, t, entries, share);
    }
}

HEBB_VECTORISED static void rls_step_directly(const stretch *s)
{
    if (s->n <= 4)
        step_quads(s, 1);
    else if (s->n <= 8)
        step_quads(s, 2);
    else if (s->n <= 12)
        step_quads(s, 3);
    else
        step_quads(s, MOST_DIRECT / 4);
}

/* Given X P X' in `inverse`, factors it plus diag(f^k) as L L', and leaves L^-1 in its place. */
HEBB_VECTORISED static void rls_invert_root(const stretch *s)
{
    size_t count = s->count, quads = padded(count) / 4;
    double faded = s->faded;
    for (size_t k = 0; k < count; k++) {
        double *row = s->inverse + k * MOST_BLOCK;
        faded *= s->fade;
        double share = 1 / (faded + (row[k] > 0 ? row[k] : 0)), scale = sqrt(share);
        for (size_t t = k + 1; t < count; t++) {
            double *later = s->inverse + t * MOST_BLOCK, factor = row[t] * share;
            for (size_t q = 0; q < quads; q++)
                ((quad *)later)[q] -= factor * ((const quad *)row)[q];
            later[k] = -factor;
        }
        row[k] = 1;
        for (size_t t = 0; t < count; t++)
            row[t] = t <= k ? row[t] * scale : 0;
    }
}

/* The strips of P come first, then those of the weights. */
static void project_strip(void *context, size_t index, void *)
{
    const stretch *s = context;
    size_t n = s->n, m = s->m, stride = s->panel->stride;
    hebb_matrix x = hebb_view(s->x, s->count, n, n);
    if (index < strips(n)) {
        size_t first = index * STRIP;
        hebb_matrix p =
            hebb_view(s->p + first * s->stride, smaller(STRIP, n - first), n, s->stride);
        s->host->multiply(s->xp + first, n, 0, 1, x, hebb_transposed(p));
        return;
    }
    size_t first = (index - strips(n)) * STRIP, units = smaller(STRIP, m - first);
    for (size_t t = 0; t < s->count; t++)
        memcpy(s->errors + t * m + first, s->t + t * m + first, sizeof(double) * units);
    hebb_matrix w = hebb_view(s->panel->weights + first * stride, units, n, stride);
    s->host->multiply(s->errors + first, m, 1, -1, x, hebb_transposed(w));
}

/* Only the lower triangle is computed. Mirroring it keeps out the skew errors that would grow. */
static void shrink_p(const stretch *s, size_t first)
{
    size_t n = s->n, stride = s->stride, end = smaller(first + STRIP, n);
    double *p = s->p;
    hebb_matrix roots = hebb_view(s->roots, s->count, end, n);
    s->host->multiply(p + first * stride, stride, 1, -1,
                      hebb_transposed(some_columns(roots, first, STRIP)), roots);
    for (size_t top = first; top < end; top += HEBB_LANES) {
        size_t bottom = smaller(top + HEBB_LANES, end);
        for (size_t j = 0; j < bottom; j++)
            for (size_t i = j < top ? top : j + 1; i < bottom; i++)
                p[j * stride + i] = p[i * stride + j];
    }
}

static void correct_strip(void *context, size_t index, void *)
{
    const stretch *s = context;
    size_t n = s->n, count = s->count, stride = s->panel->stride;
    if (index < strips(n)) {
        shrink_p(s, (strips(n) - 1 - index) * STRIP); /* the longest first */
        return;
    }
    size_t first = (index - strips(n)) * STRIP, units = smaller(STRIP, s->m - first);
    double surprises[MOST_BLOCK * STRIP];
    s->host->multiply(surprises, STRIP, 0, 1, hebb_view(s->inverse, count, count, MOST_BLOCK),
                      hebb_view(s->errors + first, count, units, s->m));
    s->host->multiply(s->panel->weights + first * stride, stride, 1, 1,
                      hebb_transposed(hebb_view(surprises, count, units, STRIP)),
                      hebb_view(s->roots, count, n, n));
}

/* Let X P X' + diag(f^k) = L L' and V = L^-1 X P. Then P loses V'V, and W gains (L^-1 E)'V. */
static void step_as_block(stretch *s)
{
    size_t n = s->n, count = s->count, tasks = strips(n) + strips(s->m);
    hebb_matrix xp = hebb_view(s->xp, count, n, n);
    share_out(s->host, count * n * (n + s->m), tasks, project_strip, s);
    memset(s->inverse, 0, sizeof(double) * count * MOST_BLOCK);
    s->host->multiply(s->inverse, MOST_BLOCK, 1, 1, xp,
                      hebb_transposed(hebb_view(s->x, count, n, n)));
    rls_invert_root(s);
    s->host->multiply(s->roots, n, 0, 1, hebb_view(s->inverse, count, count, MOST_BLOCK), xp);
    share_out(s->host, count * n * (n + s->m), tasks, correct_strip, s);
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

static void recursion_update(const hebb_batch *batch, const hebb_panel *panel)
{
    const hebb_setup *setup = batch->setup;
    size_t n = setup->source->inputs, m = panel->units;
    stretch s = {batch->host, panel, n, m, padded(n), .p = panel->state, .inverse = batch->scratch};
    s.xp = s.inverse + MOST_BLOCK * MOST_BLOCK;
    s.roots = s.xp + MOST_BLOCK * n;
    s.errors = s.roots + MOST_BLOCK * n;
    s.fade = setup->parameters[FORGETTING];
    for (size_t j = 0; batch->seen == 0 && j < n; j++)
        s.p[j * s.stride + j] = 1 / setup->parameters[RIDGE];

    bool direct = n <= MOST_DIRECT && n * m <= MOST_DIRECT_WEIGHTS;
    size_t period = period_of(s.fade);
    size_t block = direct ? period : n < 96 ? 16 : n < 384 ? 32 : MOST_BLOCK;
    for (size_t first = 0; first < batch->count; first += s.count) {
        size_t phase = (batch->seen + first) % period;
        s.count = smaller(smaller(block, period - phase), batch->count - first);
        s.x = batch->inputs + first * n;
        s.t = batch->targets + first * m;
        s.faded = pow(s.fade, (double)phase);
        if (direct)
            rls_step_directly(&s);
        else
            step_as_block(&s);
        if (s.fade < 1 && phase + s.count == period)
            end_period(&s, setup, pow(s.fade, -(double)period));
    }
}

static hebb_memory recursion_memory(size_t n, size_t m)
{
    return (hebb_memory){
        .unit_state = n * padded(n) / m + 1,
        .scratch = sizeof(double) * MOST_BLOCK * (MOST_BLOCK + 2 * n + m),
    };
}

#endif
