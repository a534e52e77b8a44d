/* The class that a network gives to each input. */
#ifndef CORE_CLASSIFY_H
#define CORE_CLASSIFY_H

#include <hebbsim/rule.h>

/* As `predict`, and unless `classes` is null, fills it with each row's most active unit, or the
 * first of equals. Where the activation is a step, the net input decides. */
bool predict_classes(hebb_activation activation, hebb_matrix weights, hebb_matrix x, double *y,
                     uint32_t *classes);

#endif
