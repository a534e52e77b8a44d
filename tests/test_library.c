/* The engine as a library, through hebbsim.h alone. */
#include "support/command.h"
#include "support/random.h"
#include <hebbsim/hebbsim.h>

constexpr size_t COUNT = 1301; /* more than one call of the engine takes */
constexpr size_t INPUTS = 45;
constexpr size_t OUTPUTS = 7;
constexpr size_t WEIGHTS = INPUTS * OUTPUTS;

static const char *const steady[] = {"rate=0.01", nullptr};

static hebb_samples some_samples()
{
    return (hebb_samples){COUNT, INPUTS, OUTPUTS, random_matrix(COUNT, INPUTS, 1),
                          random_matrix(COUNT, OUTPUTS, 2)};
}

static hebb_samples part_of(hebb_samples all, size_t first, size_t count)
{
    return (hebb_samples){count, INPUTS, OUTPUTS, all.x + first * INPUTS, all.t + first * OUTPUTS};
}

static void release_network(void *network)
{
    hebb_network_free(network);
}

static hebb_network *network_for(const char *rule, hebb_samples typical,
                                 const char *const *settings)
{
    hebb_error error;
    hebb_network *network = hebb_network_new(rule, &typical, settings, &error);
    REQUIRE_OK(network, &error);
    return test_keep_with(network, release_network);
}

static double *weights_after(hebb_network *network, hebb_samples samples)
{
    hebb_error error;
    double *weights = test_allocate(WEIGHTS, sizeof *weights);
    REQUIRE_OK(hebb_network_train(network, &samples, &error), &error);
    REQUIRE_OK(hebb_network_weights(network, weights, &error), &error);
    return weights;
}

static double net_input(const double *w, const double *x)
{
    double sum = 0;
    for (size_t j = 0; j < INPUTS; j++)
        sum += w[j] * x[j];
    return sum;
}

static void plain_delta(double *w, hebb_samples samples, double rate, double anneal)
{
    for (size_t s = 0; s < samples.count; s++)
        for (size_t i = 0; i < OUTPUTS; i++) {
            const double *x = samples.x + s * INPUTS;
            double miss = samples.t[s * OUTPUTS + i] - net_input(w + i * INPUTS, x);
            for (size_t j = 0; j < INPUTS; j++)
                w[i * INPUTS + j] += rate / (1 + (double)s / anneal) * miss * x[j];
        }
}

TEST(training_in_pieces_equals_the_plain_loop)
{
    hebb_samples all = some_samples();
    hebb_network *network =
        network_for("delta", all, (const char *const[]){"rate=0.01", "anneal=200", nullptr});
    weights_after(network, part_of(all, 0, 1));
    weights_after(network, part_of(all, 1, 0));
    double expected[WEIGHTS] = {};
    plain_delta(expected, all, 0.01, 200);
    CHECK_ALL_NEAR(weights_after(network, part_of(all, 1, COUNT - 1)), expected, WEIGHTS, 1e-12);
}

TEST(a_restart_forgets_and_predictions_follow_the_weights)
{
    hebb_samples all = some_samples();
    hebb_network *network = network_for(BUILD_PLUGIN_DIR "/delta.so", all, steady);
    weights_after(network, all);
    double *expected = random_matrix(OUTPUTS, INPUTS, 3);
    hebb_network_restart(network, expected);
    plain_delta(expected, part_of(all, 0, 20), 0.01, INFINITY);
    CHECK_ALL_NEAR(weights_after(network, part_of(all, 0, 20)), expected, WEIGHTS, 1e-12);

    hebb_error error;
    double y[2 * OUTPUTS];
    REQUIRE_OK(hebb_network_predict(network, 2, all.x, y, &error), &error);
    CHECK_NEAR(y[OUTPUTS + 1], net_input(expected + INPUTS, all.x + INPUTS), 1e-12);
}

TEST(a_rule_without_targets_needs_none)
{
    hebb_samples all = some_samples();
    all.t = nullptr;
    const double *weights = weights_after(network_for("oja", all, steady), all);
    CHECK_NEAR(net_input(weights, weights), 1, 0.2);
}

static const char *refusal(const char *rule, hebb_samples typical, const char *setting)
{
    hebb_error error;
    REQUIRE(!hebb_network_new(rule, &typical, (const char *const[]){setting, nullptr}, &error));
    CHECK_EQUAL(error.status, HEBB_MISTAKE);
    return test_format("%s", error.message);
}

TEST(mistakes_come_back_as_values)
{
    hebb_samples all = some_samples();
    CHECK_CONTAINS(refusal("detla", all, nullptr), "detla");
    CHECK_CONTAINS(refusal("delta", all, "rate=fast"), "delta.rate");
    CHECK_CONTAINS(refusal("delta", all, "speed=1"), "speed");
    CHECK_CONTAINS(refusal("delta", part_of(all, 0, 0), nullptr), "at least one");
    CHECK_CONTAINS(refusal("modified_delta", all, nullptr), "0 or 1");
    all.t = nullptr;
    CHECK_CONTAINS(refusal("delta", all, nullptr), "targets");
}

TEST(refused_samples_leave_the_network_as_it_was)
{
    hebb_samples all = some_samples(), spoilt = all, narrow = all;
    hebb_network *network = network_for("delta", all, steady);
    const double *before = weights_after(network, all);
    double *x = random_matrix(COUNT, INPUTS, 4);
    x[INPUTS * 1000] = NAN;
    spoilt.x = x;
    narrow.inputs--;

    hebb_error error;
    CHECK(!hebb_network_train(network, &spoilt, &error));
    CHECK_CONTAINS(error.message, "row 1000");
    CHECK(!hebb_network_train(network, &narrow, &error));
    CHECK_CONTAINS(error.message, "44 inputs");
    CHECK_ALL_NEAR(weights_after(network, part_of(all, 0, 0)), before, WEIGHTS, 0);
}

TEST(divergence_is_a_failure)
{
    hebb_samples all = some_samples();
    hebb_error error;
    CHECK(!hebb_network_train(network_for("delta", all, (const char *const[]){"rate=9", nullptr}),
                              &all, &error));
    CHECK_EQUAL(error.status, HEBB_FAILURE);
    CHECK_CONTAINS(error.message, "diverged");
}

TEST(the_example_learns_its_calibration)
{
    command_result embed = REQUIRE_DONE(run_shell("'" BUILD_DIR "/embed'"));
    CHECK_TEXT(embed.out, "learned 2.000 a -0.500 b +1.000, which at a = 1, b = 2 gives 2.000\n");
    CHECK_TEXT(embed.err, "");
}
