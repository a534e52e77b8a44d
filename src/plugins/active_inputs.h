/* A digest for binary samples: the inputs that are on in each, which alone affect a noisy OR, and
 * the targets as bits. Panels then read little of what another core has drawn. */
#ifndef PLUGINS_ACTIVE_INPUTS_H
#define PLUGINS_ACTIVE_INPUTS_H

#include "lanes.h"

constexpr size_t WIDEST_PANEL = 2 * (size_t)HEBB_LANES;

/* The inputs that are on in one sample, in order, each as a multiple of its number. One made-up
 * input follows, numbered after the last real one, so that a loop may take two at a time. */
typedef struct {
    uint32_t count;
    uint32_t offsets[];
} active_list;

static inline size_t active_list_bytes(const hebb_source *source)
{
    return sizeof(active_list) + (source->inputs + 1) * sizeof(uint32_t);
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

static inline void list_active_inputs(const hebb_batch *batch, uint32_t multiple)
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
            list->offsets[count] = j * multiple;
            count += x[j] > 0;
        }
        list->count = (uint32_t)count;
        list->offsets[count] = inputs * multiple;
    }
}

/* A row of `width` for each sample: the panel's targets, and then `spare` for the rest. */
IN_KERNEL void panel_targets(const hebb_batch *batch, const hebb_panel *panel, size_t width,
                             double spare, double *restrict to)
{
    const uint64_t *words = (const uint64_t *)batch->digest + panel->first;
    double off[WIDEST_PANEL];
    for (size_t i = 0; i < width; i++)
        off[i] = i < panel->units ? 0 : spare;
    for (size_t first = 0; first < batch->count; first += HEBB_WORD_BITS) {
        uint64_t on[WIDEST_PANEL] = {};
        memcpy(on, words + first / HEBB_WORD_BITS * batch->setup->source->outputs,
               panel->units * sizeof *on);
        for (size_t s = 0; s < smaller(HEBB_WORD_BITS, batch->count - first); s++) {
            uint64_t bit = (uint64_t)1 << s;
#pragma omp simd
            for (size_t i = 0; i < width; i++) {
                double unless = off[i];
                to[(first + s) * width + i] = (on[i] & bit) == 0 ? unless : 1;
            }
        }
    }
}

#endif
