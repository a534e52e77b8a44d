/* What a network puts out. Training-time measures and saved models share this code. */
#ifndef CORE_ACTIVATION_H
#define CORE_ACTIVATION_H

#include <hebbsim/rule.h>

extern const char *const activation_names[HEBB_NOISY_OR + 1];

/* Fills y, x.rows by weights.rows. Both views are plain rows. False if memory ran out. */
bool predict(hebb_activation activation, hebb_matrix weights, hebb_matrix x, double *y);

/* Turns net inputs into outputs. Those of a noisy OR are outputs already. */
void activate(hebb_activation activation, double *net, size_t count);

#endif
