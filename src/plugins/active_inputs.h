/* A digest for binary samples: the inputs that are on in each, which alone affect a noisy OR. */
#ifndef PLUGINS_ACTIVE_INPUTS_H
#define PLUGINS_ACTIVE_INPUTS_H

#include <hebbsim/rule.h>

enum {
    LIST_PADDING = 4
};

/* The inputs that are on in one sample, in order. Each is given as HEBB_LANES times its number:
 * where its weights start in a by_input panel of that many units. LIST_PADDING made-up inputs
 * follow, numbered on from the last real one, so that a loop may take several at a time. */
typedef struct {
    uint32_t count;
    uint32_t offsets[];
} active_list;

static inline size_t active_list_bytes(const hebb_source *source)
{
    return sizeof(active_list) + (source->inputs + LIST_PADDING) * sizeof(uint32_t);
}

static inline active_list *active_inputs(const hebb_batch *batch, size_t sample)
{
    return (void *)((char *)batch->digest + sample * active_list_bytes(batch->setup->source));
}

/* A digest of HEBB_MAX_BATCH * active_list_bytes. */
static inline void list_active_inputs(const hebb_batch *batch)
{
    uint32_t inputs = (uint32_t)batch->setup->source->inputs;
    for (size_t s = 0; s < batch->count; s++) {
        const double *x = batch->inputs + s * inputs;
        active_list *list = active_inputs(batch, s);
        size_t count = 0;
#pragma GCC unroll 4
        for (uint32_t j = 0; j < inputs; j++) {
            list->offsets[count] = j * HEBB_LANES;
            count += x[j] > 0;
        }
        list->count = (uint32_t)count;
        for (uint32_t k = 0; k < LIST_PADDING; k++)
            list->offsets[count + k] = (inputs + k) * HEBB_LANES;
    }
}

#endif
