/* A digest for binary samples: the inputs that are on in each, which alone affect a noisy OR, and
 * the targets as bits. Panels then read little of what another core has drawn. */
#ifndef PLUGINS_ACTIVE_INPUTS_H
#define PLUGINS_ACTIVE_INPUTS_H

#include "lanes.h"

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

static inline size_t target_bits_bytes(const hebb_source *source)
{
    return HEBB_MAX_BATCH / HEBB_WORD_BITS * source->outputs * sizeof(uint64_t);
}

static inline size_t active_digest_bytes(const hebb_source *source)
{
    return target_bits_bytes(source) + HEBB_MAX_BATCH * active_list_bytes(source);
}

static inline active_list *active_inputs(const hebb_batch *batch, size_t sample)
{
    const hebb_source *source = batch->setup->source;
    return (void *)((char *)batch->digest + target_bits_bytes(source) +
                    sample * active_list_bytes(source));
}

static inline void list_active_inputs(const hebb_batch *batch)
{
    uint32_t inputs = (uint32_t)batch->setup->source->inputs;
    size_t outputs = batch->setup->source->outputs;
    batch->host->pack(batch->digest, hebb_view(batch->targets, batch->count, outputs, outputs), 0);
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

/* The targets of a panel of up to HEBB_LANES units in each sample, and `spare` for the rest. */
IN_KERNEL void panel_targets(const hebb_batch *batch, const hebb_panel *panel, double spare,
                             lanes *restrict to)
{
    const uint64_t *words = (const uint64_t *)batch->digest + panel->first;
    lanes off;
    for (size_t i = 0; i < HEBB_LANES; i++)
        off.of[i] = i < panel->units ? 0 : spare;
    for (size_t first = 0; first < batch->count; first += HEBB_WORD_BITS) {
        uint64_t on[HEBB_LANES] = {0};
        memcpy(on, words + first / HEBB_WORD_BITS * batch->setup->source->outputs,
               panel->units * sizeof *on);
        for (size_t s = 0; s < smaller(HEBB_WORD_BITS, batch->count - first); s++) {
            uint64_t bit = (uint64_t)1 << s;
#pragma omp simd
            for (size_t i = 0; i < HEBB_LANES; i++) {
                double unless = off.of[i];
                to[first + s].of[i] = (on[i] & bit) == 0 ? unless : 1;
            }
        }
    }
}

#endif
