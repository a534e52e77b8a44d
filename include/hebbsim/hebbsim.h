/* The engine as a library: train any rule on samples of your own.
 *
 * Nothing here prints or exits. A call that can fail returns false or NULL, and fills `error`.
 * Calls on different networks may run side by side. Training uses OpenMP's threads. */
#ifndef HEBBSIM_HEBBSIM_H
#define HEBBSIM_HEBBSIM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    HEBB_FAILURE = 1, /* something went wrong while running, such as a full disk */
    HEBB_MISTAKE = 2, /* what was asked for will not do */
} hebb_status;

typedef struct {
    hebb_status status;
    char message[1024];
} hebb_error;

/* Samples, a row each. Binary values are coded as the rule declares: see `hebbsim plugins`. */
typedef struct {
    size_t count, inputs, outputs;
    const double *x; /* count by inputs */
    const double *t; /* count by outputs; may be NULL for a rule that uses no targets */
} hebb_samples;

typedef struct hebb_network hebb_network;

/* Makes a network for a rule, given by name or as the path of a .so file. `typical` gives the sizes
 * and the scale for automatic rates, and is not trained on. `settings` is NULL, or a list such as
 * {"rate=0.01", "anneal=off", NULL}. */
hebb_network *hebb_network_new(const char *rule, const hebb_samples *typical,
                               const char *const *settings, hebb_error *error);

void hebb_network_free(hebb_network *network);

/* Forgets all training and starts from these weights, outputs by inputs. */
void hebb_network_restart(hebb_network *network, const double *weights);

/* Presents the samples in order. Fails if they are not finite, or if the weights diverge. */
bool hebb_network_train(hebb_network *network, const hebb_samples *samples, hebb_error *error);

/* Fills `weights`, outputs by inputs. */
bool hebb_network_weights(hebb_network *network, double *weights, hebb_error *error);

/* Fills `y`, count by outputs, with the rule's activation of each row of `x`. */
bool hebb_network_predict(hebb_network *network, size_t count, const double *x, double *y,
                          hebb_error *error);

#ifdef __cplusplus
}
#endif

#endif
