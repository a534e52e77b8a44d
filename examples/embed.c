/* Embeds the engine: learns a sensor's calibration from readings that arrive a few at a time.
 *
 *   cc embed.c $(pkg-config --cflags --libs hebbsim) -lm -o embed && ./embed */
#include <hebbsim/hebbsim.h>
#include <math.h>
#include <stdio.h>

constexpr size_t INPUTS = 3; /* two channels, and a constant 1 for the offset */
constexpr size_t READINGS = 100;
constexpr size_t ROUNDS = 20;

/* Stands in for the sensor. The true calibration is 2 a - 0.5 b + 1. */
static hebb_samples take_readings(size_t round, double *x, double *t)
{
    for (size_t k = 0; k < READINGS; k++) {
        double moment = (double)(round * READINGS + k);
        double a = sin(moment), b = cos(0.37 * moment);
        x[k * INPUTS] = a;
        x[k * INPUTS + 1] = b;
        x[k * INPUTS + 2] = 1;
        t[k] = 2 * a - 0.5 * b + 1;
    }
    return (hebb_samples){.count = READINGS, .inputs = INPUTS, .outputs = 1, .x = x, .t = t};
}

int main()
{
    double x[READINGS * INPUTS], t[READINGS], w[INPUTS], y;
    hebb_error error;
    hebb_samples samples = take_readings(0, x, t);
    const char *settings[] = {"rate=0.5", nullptr};
    hebb_network *network = hebb_network_new("nlms", &samples, settings, &error);

    bool ok = network != nullptr;
    for (size_t round = 0; ok && round < ROUNDS; round++) {
        samples = take_readings(round, x, t);
        ok = hebb_network_train(network, &samples, &error);
    }
    ok = ok && hebb_network_weights(network, w, &error) &&
         hebb_network_predict(network, 1, (const double[]){1, 2, 1}, &y, &error);
    hebb_network_free(network);

    if (!ok) {
        fprintf(stderr, "embed: %s\n", error.message);
        return 1;
    }
    printf("learned %.3f a %+.3f b %+.3f, which at a = 1, b = 2 gives %.3f\n", w[0], w[1], w[2], y);
    return 0;
}
