/* A quick 64-bit hash, for seeds, fingerprints and checksums. It is not cryptographic. */
#ifndef CORE_HASH_H
#define CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Each folds more into `hash`, which may start as 0. */
static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    /* The odd factor keeps (a, b) apart from (b, a). */
    uint64_t z = hash * 0xd1342543de82ef95U + word + 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

/* False, with errno set, if the file cannot be read. */
bool hash_file(uint64_t *hash, const char *path);

#endif
