/* The rules of the first form, each against its formula in a plain loop. */
#include "support/online.h"
#include "support/random.h"
#include <string.h>

static void update_row(const online_step *at, size_t i, double keep, double gain)
{
    double *row = at->weights + i * at->inputs;
    for (size_t j = 0; j < at->inputs; j++)
        row[j] = keep * row[j] + gain * at->x[j];
}

static void decaying_hebb(const online_step *at)
{
    for (size_t i = 0; i < at->outputs; i++)
        update_row(at, i, 0.99, at->rate * at->t[i]);
}

TEST(hebb_with_rate_and_decay)
{
    check_online_on_awkward_sizes(&(online_case){
        "hebb", {"average=false", "decay=0.01"}, .rate = 0.1, .anneal = 70, .step = decaying_hebb});
}

static void summing_hebb(const online_step *at)
{
    for (size_t i = 0; i < at->outputs; i++)
        update_row(at, i, 1, at->t[i]);
}

TEST(hebb_without_averaging_adds_outer_products_by_default)
{
    check_online_on_awkward_sizes(&(online_case){"hebb", {"average=false"}, .step = summing_hebb});
}

TEST(averaged_hebb_divides_by_each_mean_square_and_ignores_decay)
{
    hebb_samples samples = {2, 3, 1, (double[]){1, 0, 20, 3, 0, -40}, (double[]){2, 4}};
    double *weights =
        engine_weights("hebb", (const char *[]){"decay=0.5", nullptr}, &samples, nullptr);
    CHECK_ALL_NEAR(weights, ((double[]){14.0 / 10, 0, -120.0 / 2000}), 3, 1e-15);
}

static void delta(const online_step *at)
{
    for (size_t i = 0; i < at->outputs; i++)
        update_row(at, i, 1, at->rate * (at->t[i] - at->y[i]));
}

TEST(delta)
{
    check_online_on_awkward_sizes(&(online_case){"delta", .rate = 0.03, .anneal = 300, delta});
}

static void nlms(const online_step *at)
{
    double divisor = 0.01;
    for (size_t j = 0; j < at->inputs; j++)
        divisor += at->x[j] * at->x[j];
    for (size_t i = 0; i < at->outputs; i++)
        update_row(at, i, 1, at->rate * (at->t[i] - at->y[i]) / divisor);
}

TEST(nlms)
{
    check_online_on_awkward_sizes(&(online_case){"nlms", {"epsilon=0.01"}, 0.5, .step = nlms});
}

TEST(nlms_passes_over_an_empty_sample_even_without_epsilon)
{
    hebb_samples samples = {2, 1, 1, (double[]){0, 2}, (double[]){5, 6}};
    const char *settings[] = {"epsilon=0", "rate=1", nullptr};
    CHECK_EQUAL(*engine_weights("nlms", settings, &samples, nullptr), 3);
}

static void perceptron(const online_step *at)
{
    for (size_t i = 0; i < at->outputs; i++)
        update_row(at, i, 1, at->t[i] - (at->y[i] >= 0));
}

TEST(perceptron_with_its_default_rate)
{
    check_online_on_awkward_sizes(&(online_case){"perceptron", .step = perceptron,
                                                 .binary_targets = true, .zero_start = true});
}

static void instar(const online_step *at)
{
    for (size_t i = 0; i < at->outputs; i++)
        update_row(at, i, 1 - at->rate * at->t[i], at->rate * at->t[i]);
}

TEST(instar_from_a_step_that_forgets_everything)
{
    check_online_on_awkward_sizes(
        &(online_case){"instar", .rate = 1, .anneal = 5, instar, .binary_targets = true});
}

/* No keep differs from 1 until the middle of a batch. */
TEST(instar_with_targets_that_start_late)
{
    size_t count = 90, n = 45, m = 37;
    double *t = random_binary_matrix(count, m, 0.4, 2);
    memset(t, 0, 50 * m * sizeof *t);
    hebb_samples samples = {count, n, m, random_matrix(count, n, 1), t};
    check_online(&(online_case){"instar", .rate = 0.3, .step = instar}, &samples,
                 random_matrix(m, n, 3));
}

static void oja(const online_step *at)
{
    for (size_t i = 0; i < at->outputs; i++)
        update_row(at, i, 1 - at->rate * at->y[i] * at->y[i], at->rate * at->y[i]);
}

TEST(oja)
{
    check_online_on_awkward_sizes(&(online_case){"oja", .rate = 0.03, .anneal = 200, oja});
}

static void bcm(const online_step *at)
{
    for (size_t i = 0; i < at->outputs; i++) {
        update_row(at, i, 1, at->rate * at->y[i] * (at->y[i] - at->state[i]));
        at->state[i] += (at->y[i] * at->y[i] - at->state[i]) / 20;
    }
}

TEST(bcm)
{
    check_online_on_awkward_sizes(&(online_case){"bcm", {"tau=20"}, 0.003, .step = bcm});
}

#define UNSUPERVISED_TEST(transfer, output)                                                        \
    static void transfer##_hebb(const online_step *at)                                             \
    {                                                                                              \
        for (size_t i = 0; i < at->outputs; i++) {                                                 \
            double y = at->y[i];                                                                   \
            update_row(at, i, 0.99, (output) * at->rate);                                          \
        }                                                                                          \
    }                                                                                              \
    TEST(unsupervised_hebb_##transfer)                                                             \
    {                                                                                              \
        check_online_on_awkward_sizes(&(online_case){"unsupervised_hebb",                          \
                                                     {"decay=0.01", "transfer=" #transfer},        \
                                                     .rate = 0.02,                                 \
                                                     .step = transfer##_hebb});                    \
    }

UNSUPERVISED_TEST(linear, y)
UNSUPERVISED_TEST(step, y >= 0 ? 1 : 0)
UNSUPERVISED_TEST(sign, y >= 0 ? 1 : -1)
UNSUPERVISED_TEST(tanh, tanh(y))
