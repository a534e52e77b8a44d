/* Hashing by Stafford's variant 13 of the MurmurHash3 finaliser, as in SplitMix64. */
#include "core/hash.h"

#include <stdio.h>
#include <string.h>

constexpr size_t LANES = 4;

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    /* Independent lanes, since one chain of multiplications would leave the processor waiting. */
    uint64_t lanes[LANES] = {}, words[LANES];
    const char *next = bytes;
    size_t left = size;
    constexpr size_t STEP = sizeof words;
    for (; left >= STEP; left -= STEP, next += STEP) {
        memcpy(words, next, STEP);
        for (size_t k = 0; k < LANES; k++)
            lanes[k] = hash_word(lanes[k], words[k]);
    }
    memset(words, 0, sizeof words);
    if (left > 0)
        memcpy(words, next, left);
    for (size_t k = 0; k < LANES; k++)
        hash = hash_word(hash, hash_word(lanes[k], words[k]));
    return hash_word(hash, size);
}

bool hash_file(uint64_t *hash, const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char piece[1 << 14];
    while (!feof(file) && !ferror(file))
        *hash = hash_bytes(*hash, piece, fread(piece, 1, sizeof piece, file));
    bool ok = !ferror(file);
    fclose(file);
    return ok;
}
