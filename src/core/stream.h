/* Random numbers that depend on (seed, trial, purpose, chunk) and on nothing else, so that threads
 * can draw side by side and a run can resume anywhere. */
#ifndef CORE_STREAM_H
#define CORE_STREAM_H

#include <gsl/gsl_rng.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    FOR_INPUTS,
    FOR_NOISE,
    FOR_TEST_INPUTS,

    FOR_START,
    FOR_MAP,
    FOR_SPLIT,
    FOR_ORDER,
    FOR_PATTERNS,
    FOR_PROBES,
} purpose;

typedef struct {
    const gsl_rng_type *type;
    uint64_t seed, trial;
} stream;

/* Room on the stack for the state of any of GSL's generators; gfsr4's is the largest. */
typedef struct {
    gsl_rng rng;
    unsigned long state[16400];
} generator;

/* Seeds `room` for one chunk. No two chunks of one trial and purpose start alike. */
gsl_rng *stream_open(const stream *from, purpose use, uint64_t chunk, generator *room);

/* draw(state) gives 32 random bits, whatever the generator's own range. */
typedef struct {
    unsigned long (*draw)(void *state);
    void *state;
} word_source;

word_source words_of(gsl_rng *rng);

static inline void draw_words(word_source next, uint32_t *words, size_t count)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)next.draw(next.state);
}

/* Both give the same first values whatever the count. */
void random_words(gsl_rng *rng, uint32_t *words, size_t count);
void random_normals(gsl_rng *rng, double deviation, double *values, size_t count);

/* Where `index` goes in a random permutation of `count` items. Needs no table. */
uint64_t stream_shuffle(const stream *from, purpose use, uint64_t epoch, uint64_t count,
                        uint64_t index);

/* The generator of that name in any case, or null. */
const gsl_rng_type *generator_named(const char *name);

#endif
