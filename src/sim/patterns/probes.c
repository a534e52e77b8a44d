/* A trial's patterns, and the damaged copies that probe the memory. Nothing here keeps state. */
#include "sim/patterns/patterns.h"
#include <string.h>

/* Seeding some generators is slow, so one seed serves several. */
constexpr size_t PATTERNS_A_CHUNK = 32;

constexpr size_t DRAWS_AT_ONCE = 64;

void patterns_fetch(const patterns *self, stream from, size_t first, size_t count, uint32_t *bits)
{
    size_t words = self->words;
    if (self->from_file) {
        memcpy(bits, self->from_file + first * words, count * words * sizeof *bits);
        return;
    }
    generator room;
    gsl_rng *rng = nullptr;
    for (size_t p = first - first % PATTERNS_A_CHUNK; count && p < first + count; p++) {
        if (p % PATTERNS_A_CHUNK == 0)
            rng = stream_open(&from, FOR_PATTERNS, p / PATTERNS_A_CHUNK, &room);
        uint32_t *pattern = bits + (p < first ? 0 : p - first) * words;
        random_words(rng, pattern, words);
        pattern[words - 1] &= last_word_mask(self->pixels);
    }
}

void probes_add(const patterns *self, const uint32_t *pattern, size_t count, recall_tile *tile)
{
    size_t words = self->words;
    uint32_t *base = tile->bases + tile->base_count * words;
    for (size_t s = 0; s < words; s++)
        base[s] = pattern[s] & self->visible[s];
    for (size_t k = 0; k < count; k++, tile->count++) {
        memcpy(tile->states + tile->count * words, base, words * sizeof *base);
        tile->base_of[tile->count] = (uint32_t)tile->base_count;
    }
    tile->base_count++;
}

/* Floyd's algorithm: every set of `flips` distinct pixels is as likely, at one draw a pixel. */
static void flip_distinct(const patterns *self, gsl_rng *rng, const uint32_t *base, uint32_t *state)
{
    uint32_t draws[DRAWS_AT_ONCE];
    for (size_t top = self->pixels - self->flips; top < self->pixels;) {
        size_t count = smaller(DRAWS_AT_ONCE, self->pixels - top);
        random_words(rng, draws, count);
        for (size_t k = 0; k < count; k++, top++) {
            size_t unit = ((uint64_t)draws[k] * (top + 1)) >> 32;
            bit_flip(state, bit_at(state, unit) == bit_at(base, unit) ? unit : top);
        }
    }
}

void probes_flip(const patterns *self, stream from, size_t first, const recall_tile *tile)
{
    generator room;
    gsl_rng *rng = nullptr;
    for (size_t k = 0; self->flips && k < tile->count; k++) {
        if (k % TILE_GRAIN == 0)
            rng = stream_open(&from, FOR_PROBES, (first + k) / TILE_GRAIN, &room);
        flip_distinct(self, rng, tile->bases + tile->base_of[k] * self->words,
                      tile->states + k * self->words);
    }
}
