/* A network is one flat block of weights and state, which its learner knows how to read. */
#ifndef CORE_NETWORK_H
#define CORE_NETWORK_H

#include "core/learner.h"
#include "core/stream.h"

/* Up to HEBB_MAX_BATCH samples that follow `seen` earlier ones. */
typedef struct {
    uint64_t seen;
    size_t count;
    const double *inputs, *targets;
} batch;

/* Fills in the sizes of a learner that has its method and its `memory`. */
void network_lay_out(learner *by);

/* Clears the state, and takes these weights, outputs by inputs, or zeros if null. */
void network_start(const learner *by, void *network, const double *weights);

/* Fills `weights` with the random rows that HEBB_START_RANDOM asks for. */
void network_random_weights(const learner *by, const stream *from, double *weights);

/* Presents the batches in order, with `work` of count * batch_bytes. The result depends on where
 * the batches are cut, by rounding only, and not on how they are spread over calls or threads.
 * This and network_read return false if memory ran out. */
bool network_train(const learner *by, void *network, const batch *batches, size_t count,
                   void *work);

/* Fills `weights`, outputs by inputs, and counts those that the samples left undetermined. */
bool network_read(const learner *by, const void *network, uint64_t seen, double *weights,
                  size_t *undetermined);

/* Whether the stored weights are not finite, or beyond any size that the data could explain. */
bool network_diverged(const learner *by, const void *network);

#endif
