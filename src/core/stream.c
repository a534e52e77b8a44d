/* Seeds for GSL's generators, and permutations that need no table. */
#include "core/stream.h"

#include "core/hash.h"
#include <strings.h>

constexpr size_t FEISTEL_ROUNDS = 3;

static uint64_t low_bits(uint64_t value, unsigned bits)
{
    return value & (((uint64_t)1 << bits) - 1);
}

/* A Feistel network on the fewest bits that hold `count`, applied until the result is in range
 * (Black and Rogaway, Ciphers with Arbitrary Finite Domains, 2002). */
uint64_t stream_shuffle(const stream *from, purpose use, uint64_t epoch, uint64_t count,
                        uint64_t index)
{
    if (count < 2)
        return 0;
    uint64_t key = hash_word(hash_word(hash_word(from->seed, use), from->trial), epoch);
    unsigned bits = 64 - (unsigned)__builtin_clzll(count - 1), right_bits = bits / 2;
    do {
        uint64_t left = index >> right_bits, right = low_bits(index, right_bits);
        for (uint64_t round = 0; round < FEISTEL_ROUNDS; round++) {
            left = low_bits(left + hash_word(key + 2 * round, right), bits - right_bits);
            right = low_bits(right + hash_word(key + 2 * round + 1, left), right_bits);
        }
        index = left << right_bits | right;
    } while (index >= count);
    return index;
}

/* GSL uses 32 bits of a seed, and takes 0 for another. Hashed seeds would soon collide, and
 * consecutive ones correlate, so the chunks get a random permutation of the seeds. */
gsl_rng *stream_open(const stream *from, purpose use, uint64_t chunk, generator *room)
{
    uint64_t seed =
        1 + stream_shuffle(from, use, chunk / UINT32_MAX, UINT32_MAX, chunk % UINT32_MAX);
    room->rng = (gsl_rng){from->type, room->state};
    gsl_rng_set(&room->rng, seed);
    return &room->rng;
}

/* Most of GSL's older generators give fewer bits, or low ones that hardly change. */
static bool gives_sound_words(const gsl_rng_type *type)
{
    return type == gsl_rng_taus2 || type == gsl_rng_taus || type == gsl_rng_taus113 ||
           type == gsl_rng_mt19937 || type == gsl_rng_gfsr4;
}

static unsigned long word_from_bytes(void *rng)
{
    unsigned long word = 0;
    for (size_t k = 0; k < sizeof(uint32_t); k++)
        word = word << 8 | gsl_rng_uniform_int(rng, 256);
    return word;
}

word_source words_of(gsl_rng *rng)
{
    return gives_sound_words(rng->type) ? (word_source){rng->type->get, rng->state}
                                        : (word_source){word_from_bytes, rng};
}

void random_words(gsl_rng *rng, uint32_t *words, size_t count)
{
    draw_words(words_of(rng), words, count);
}

const gsl_rng_type *generator_named(const char *name)
{
    for (const gsl_rng_type **type = gsl_rng_types_setup(); *type; type++)
        if (strcasecmp((*type)->name, name) == 0 && (*type)->size <= sizeof((generator *)0)->state)
            return *type;
    return nullptr;
}
