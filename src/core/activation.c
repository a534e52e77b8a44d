/* A network's outputs for given inputs. */
#include "core/activation.h"

#include "core/matrix.h"
#include "core/memory.h"
#include "core/team.h"

enum {
    UNITS = 32
};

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

/* `w` holds UNITS weights for each input. Inputs that are off are passed over without a branch. */
HEBB_VECTORISED static void chances_of_none(const double *w, const double *x, size_t inputs,
                                            uint32_t *active, double *restrict none)
{
    size_t count = 0;
    for (size_t j = 0; j < inputs; j++) {
        active[count] = (uint32_t)j;
        count += x[j] > 0;
    }
    double product[UNITS];
    for (size_t i = 0; i < UNITS; i++)
        product[i] = 1;
    for (size_t k = 0; k < count; k++) {
        const double *column = w + (size_t)active[k] * UNITS;
        double on = probability(x[active[k]]);
        for (size_t i = 0; i < UNITS; i++)
            product[i] *= 1 - column[i] * on;
    }
    for (size_t i = 0; i < UNITS; i++)
        none[i] = product[i];
}

static void noisy_or_panel(void *context, size_t index, void *scratch)
{
    const prediction *job = context;
    size_t n = job->weights.columns, m = job->weights.rows;
    size_t first = index * UNITS, units = smaller(UNITS, m - first);
    const double *rows = job->weights.data + first * job->weights.row_step;
    double *w = scratch, none[UNITS];
    for (size_t j = 0; j < n; j++)
        for (size_t i = 0; i < UNITS; i++)
            w[j * UNITS + i] = i < units ? probability(rows[i * job->weights.row_step + j]) : 0;

    for (size_t r = 0; r < job->x.rows; r++) {
        chances_of_none(w, job->x.data + r * job->x.row_step, n, (void *)(w + n * UNITS), none);
        for (size_t i = 0; i < units; i++)
            job->y[r * m + first + i] = 1 - none[i];
    }
}

static double activate(hebb_activation activation, double net)
{
    if (activation == HEBB_TANH)
        return tanh(net);
    double off = activation == HEBB_SIGN ? -1 : 0;
    return net >= 0 ? 1 : off;
}

bool predict(hebb_activation activation, hebb_matrix weights, hebb_matrix x, double *y)
{
    if (activation == HEBB_NOISY_OR)
        return team_for(pieces(weights.rows, UNITS), (UNITS + 1) * weights.columns * sizeof *y,
                        noisy_or_panel, &(prediction){weights, x, y});
    multiply(y, weights.rows, 0, 1, x, hebb_transposed(weights));
    for (size_t k = 0; activation != HEBB_LINEAR && k < x.rows * weights.rows; k++)
        y[k] = activate(activation, y[k]);
    return true;
}
