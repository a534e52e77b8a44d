/* Picks the most active unit. Training-time accuracy and saved models share this code. */
#include "core/classify.h"
#include "core/activation.h"

static uint32_t largest(const double *values, size_t count)
{
    uint32_t best = 0;
    double most = values[0];
    for (uint32_t k = 1; k < count; k++) {
        best = values[k] > most ? k : best;
        most = values[k] > most ? values[k] : most;
    }
    return best;
}

bool predict_classes(hebb_activation activation, hebb_matrix weights, hebb_matrix x, double *y,
                     uint32_t *classes)
{
    if (!classes)
        return predict(activation, weights, x, y);
    hebb_activation ranking = activation == HEBB_NOISY_OR ? activation : HEBB_LINEAR;
    if (!predict(ranking, weights, x, y))
        return false;
    for (size_t r = 0; r < x.rows; r++)
        classes[r] = largest(y + r * weights.rows, weights.rows);
    activate(activation, y, x.rows * weights.rows);
    return true;
}
