/* A network's outputs for given inputs. */
#include "core/activation.h"

#include "core/matrix.h"
#include "core/memory.h"
#include "core/team.h"
#include <string.h>

constexpr size_t UNITS = 32;

const char *const activation_names[HEBB_NOISY_OR + 1] = {
    [HEBB_LINEAR] = "linear", [HEBB_STEP] = "step",         [HEBB_SIGN] = "sign",
    [HEBB_TANH] = "tanh",     [HEBB_NOISY_OR] = "noisy_or",
};

typedef struct {
    hebb_matrix weights, x;
    double *y;
} prediction;

static inline double probability(double value)
{
    return value > 0 ? (value < 1 ? value : 1) : 0;
}

/* Lists the inputs that are above 0, without a branch, and says whether all of those are 1. */
INLINED size_t list_active(const double *x, size_t inputs, uint32_t *active, bool *binary)
{
    int64_t partly_on = 0;
#pragma omp simd reduction(| : partly_on)
    for (size_t j = 0; j < inputs; j++)
        partly_on |= (int64_t)(x[j] > 0) & (int64_t)(x[j] < 1);
    *binary = !partly_on;
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t j = 0; j < inputs; j++) {
        active[count] = (uint32_t)j;
        count += x[j] > 0;
    }
    return count;
}

/* `misses` holds 1 - w for `width` units, input by input. */
INLINED void noisy_or_row(const double *misses, size_t width, const double *x, size_t inputs,
                          uint32_t *active, double *restrict y, size_t units)
{
    bool binary = false;
    size_t count = list_active(x, inputs, active, &binary);
    quad none[UNITS / 4];
    for (size_t q = 0; q < width / 4; q++)
        none[q] = (quad){1, 1, 1, 1};
    for (size_t k = 0; k < count; k++) {
        const quad *miss = (const quad *)(misses + active[k] * width);
        double on = probability(x[active[k]]);
#pragma GCC unroll 8
        for (size_t q = 0; q < width / 4; q++)
            if (binary)
                none[q] *= miss[q];
            else
                none[q] *= 1 - on + on * miss[q];
    }
    double chances[UNITS];
    for (size_t q = 0; q < width / 4; q++)
        ((quad *)chances)[q] = 1 - none[q];
    memcpy(y, chances, units * sizeof *y);
}

INLINED void noisy_or_units(const prediction *job, size_t first, size_t width, double *misses)
{
    size_t n = job->weights.columns, m = job->weights.rows, units = smaller(width, m - first);
    const double *rows = job->weights.data + first * job->weights.row_step;
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < width; i++)
            misses[j * width + i] =
                i < units ? 1 - probability(rows[i * job->weights.row_step + j]) : 1;
    for (size_t r = 0; r < job->x.rows; r++)
        noisy_or_row(misses, width, job->x.data + r * job->x.row_step, n,
                     (void *)(misses + n * width), job->y + r * m + first, units);
}

/* With a constant width, the products stay in registers. */
HEBB_VECTORISED static void noisy_or_panel(void *context, size_t index, void *scratch)
{
    const prediction *job = context;
    if (job->weights.rows - index * UNITS <= UNITS / 2)
        noisy_or_units(job, index * UNITS, UNITS / 2, scratch);
    else
        noisy_or_units(job, index * UNITS, UNITS, scratch);
}

void activate(hebb_activation activation, double *net, size_t count)
{
    double off = activation == HEBB_SIGN ? -1 : 0;
    if (activation == HEBB_TANH)
        for (size_t k = 0; k < count; k++)
            net[k] = tanh(net[k]);
    else if (activation == HEBB_STEP || activation == HEBB_SIGN)
        for (size_t k = 0; k < count; k++)
            net[k] = net[k] >= 0 ? 1 : off;
}

bool predict(hebb_activation activation, hebb_matrix weights, hebb_matrix x, double *y)
{
    if (activation == HEBB_NOISY_OR)
        return team_for(pieces(weights.rows, UNITS), (UNITS + 1) * weights.columns * sizeof *y,
                        noisy_or_panel, &(prediction){weights, x, y});
    multiply(y, weights.rows, 0, 1, x, hebb_transposed(weights));
    activate(activation, y, x.rows * weights.rows);
    return true;
}
