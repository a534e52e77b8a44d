/* The method of stream_shuffle, a Feistel network applied until the result is in range, but in
 * 32-bit vector lanes: one sample at a time, it would cost more than a small network's update. */
#include "sim/data/order.h"
#include "core/hash.h"
#include "loops.h"
#include <string.h>

/* Places that are still out of range, each with its epoch's key and the sample that it is for. */
typedef struct {
    size_t count;
    uint32_t values[HEBB_MAX_BATCH], keys[HEBB_MAX_BATCH], samples[HEBB_MAX_BATCH];
} walk;

/* The 32-bit finaliser of MurmurHash3. */
static inline uint32_t mix(uint32_t word)
{
    word = (word ^ word >> 16) * 0x85EBCA6B;
    word = (word ^ word >> 13) * 0xC2B2AE35;
    return word ^ word >> 16;
}

HEBB_VECTORISED static void permute_places(walk *left, unsigned bits)
{
    unsigned low_bits = bits / 2;
    uint32_t low_mask = (1U << low_bits) - 1, high_mask = (1U << (bits - low_bits)) - 1;
    uint32_t rounds = bits > 8 ? 3 : 8; /* few bits mix slowly */
    for (uint32_t round = 0; round < rounds; round++)
#pragma omp simd
        for (size_t k = 0; k < left->count; k++) {
            uint32_t key = left->keys[k] + (round << 17);
            uint32_t high = left->values[k] >> low_bits, low = left->values[k] & low_mask;
            high = (high + mix(key + low)) & high_mask;
            low = (low + mix(key + high + (1U << 16))) & low_mask;
            left->values[k] = high << low_bits | low;
        }
}

/* Gives each sample its place in the file's own order, and its epoch's key. */
HEBB_VECTORISED static void start_walk(walk *left, uint64_t seed, uint32_t rows, uint64_t first)
{
    for (uint32_t k = 0, count = (uint32_t)left->count; k < count;) {
        uint32_t key = (uint32_t)hash_word(seed, (first + k) / rows);
        uint32_t place = (uint32_t)((first + k) % rows);
        uint32_t end = k + (uint32_t)smaller(count - k, rows - place);
        for (; k < end; k++) {
            left->values[k] = place++;
            left->keys[k] = key;
            left->samples[k] = k;
        }
    }
}

void order_rows(const stream *from, uint32_t rows, uint64_t first, size_t count, uint32_t *places)
{
    walk left;
    left.count = count;
    start_walk(&left, from ? hash_word(hash_word(from->seed, FOR_ORDER), from->trial) : 0, rows,
               first);
    memcpy(places, left.values, count * sizeof *places);
    while (from && rows > 1 && left.count > 0) {
        permute_places(&left, 32 - (unsigned)__builtin_clz(rows - 1));
        size_t kept = 0;
        for (size_t k = 0; k < left.count; k++) {
            uint32_t value = places[left.samples[k]] = left.values[k];
            left.values[kept] = value;
            left.keys[kept] = left.keys[k];
            left.samples[kept] = left.samples[k];
            kept += value >= rows;
        }
        left.count = kept;
    }
}
