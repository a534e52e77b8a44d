/* The plain online loop, and the same samples through the library. */
#include "online.h"

#include "core/memory.h"
#include "random.h"
#include <string.h>

static void release_network(void *network)
{
    hebb_network_free(network);
}

double *engine_weights(const char *rule, const char *const *settings, const hebb_samples *samples,
                       const double *start)
{
    hebb_error error;
    hebb_network *network = hebb_network_new(rule, samples, settings, &error);
    REQUIRE_OK(network, &error);
    test_keep_with(network, release_network);
    if (start)
        hebb_network_restart(network, start);
    hebb_samples piece = *samples;
    for (size_t left = samples->count, size = 1; left > 0; left -= piece.count, size *= 37) {
        piece.count = smaller(size, left);
        REQUIRE_OK(hebb_network_train(network, &piece, &error), &error);
        piece.x += piece.count * piece.inputs;
        piece.t = piece.t ? piece.t + piece.count * piece.outputs : nullptr;
    }
    double *weights = test_allocate(samples->inputs * samples->outputs, sizeof *weights);
    REQUIRE_OK(hebb_network_weights(network, weights, &error), &error);
    return weights;
}

static double *plain_weights(const online_case *test, const hebb_samples *samples,
                             const double *start)
{
    size_t n = samples->inputs, m = samples->outputs;
    double *y = test_allocate(m, sizeof *y), *w = test_allocate(m * n, sizeof *w);
    double *state = test_allocate(larger(n, m) * larger(n, m), sizeof *state);
    memcpy(w, start, m * n * sizeof *w);
    for (size_t s = 0; s < samples->count; s++) {
        const double *x = samples->x + s * n, *t = samples->t ? samples->t + s * m : nullptr;
        for (size_t i = 0; i < m; i++) {
            y[i] = 0;
            for (size_t j = 0; j < n; j++)
                y[i] += w[i * n + j] * x[j];
        }
        double rate = test->anneal > 0 ? test->rate / (1 + (double)s / test->anneal) : test->rate;
        test->step(&(online_step){n, m, s, x, t, y, rate, w, state});
    }
    return w;
}

void check_online(const online_case *test, const hebb_samples *samples, const double *start)
{
    const char *settings[COUNT_OF(test->settings) + 3] = {nullptr};
    size_t used = 0, weights = samples->inputs * samples->outputs;
    for (; used < COUNT_OF(test->settings) && test->settings[used]; used++)
        settings[used] = test->settings[used];
    if (test->rate > 0)
        settings[used++] = test_format("rate=%.17g", test->rate);
    if (test->anneal > 0)
        settings[used] = test_format("anneal=%.17g", test->anneal);
    if (!start)
        start = test_allocate(weights, sizeof *start);
    check_all_near(
        SITE(test_format("%s, %zu by %zu", test->rule, samples->outputs, samples->inputs)),
        engine_weights(test->rule, settings, samples, start), plain_weights(test, samples, start),
        weights, test->tolerance > 0 ? test->tolerance : 1e-10);
}

static double *random_values(size_t rows, size_t columns, bool binary, unsigned seed)
{
    return binary ? random_binary_matrix(rows, columns, 0.4, seed)
                  : random_matrix(rows, columns, seed);
}

void check_online_on_awkward_sizes(const online_case *test)
{
    static const struct {
        size_t inputs, outputs, count;

    } sizes[] = {{1, 1, 40},    {3, 3, 301},   {67, 2, 70},   {2, 35, 70},
                 {41, 37, 601}, {45, 131, 90}, {53, 131, 150}};
    for (unsigned k = 0; k < COUNT_OF(sizes); k++) {
        size_t n = sizes[k].inputs, m = sizes[k].outputs, count = sizes[k].count;
        double *x = random_values(count, n, test->binary_inputs, 10 + k);
        /* The last has binary inputs for any rule, since the engine packs those into bits. */
        for (size_t e = 0; !test->binary_inputs && k + 1 == COUNT_OF(sizes) && e < count * n; e++)
            x[e] = copysign(1, x[e]);
        hebb_samples samples = {count, n, m, x,
                                random_values(count, m, test->binary_targets, 20 + k)};
        double *start = random_matrix(m, n, 30 + k);
        for (size_t w = 0; w < m * n; w++)
            start[w] = 0.1 * fabs(start[w]);
        check_online(test, &samples, test->zero_start ? nullptr : start);
    }
}
