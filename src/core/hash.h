/* A quick 64-bit hash, for seeds, fingerprints and checksums. It is not cryptographic. */
#ifndef CORE_HASH_H
#define CORE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Each folds more into `hash`, which may start as 0. */
uint64_t hash_word(uint64_t hash, uint64_t word);
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);

#endif
