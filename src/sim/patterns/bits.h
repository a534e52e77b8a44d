/* Patterns as bits. Bit k of word s is 1 if unit 32 s + k is black, and spare bits are 0. */
#ifndef SIM_PATTERNS_BITS_H
#define SIM_PATTERNS_BITS_H

#include "core/memory.h"
#include "io/pattern_file.h"

constexpr size_t WORD_BITS = 32;

/* How a picture's pixels are numbered as units. */
typedef struct {
    picture_shape shape;
    bool by_columns;
} scanning;

static inline size_t unit_at(scanning scan, size_t row, size_t column)
{
    return scan.by_columns ? column * scan.shape.rows + row : row * scan.shape.columns + column;
}

static inline size_t words_for(size_t pixels)
{
    return pieces(pixels, WORD_BITS);
}

/* The bits of the last word that are in use. */
static inline uint32_t last_word_mask(size_t pixels)
{
    return UINT32_MAX >> (round_up(pixels, WORD_BITS) - pixels);
}

static inline bool bit_at(const uint32_t *bits, size_t unit)
{
    return (bits[unit / WORD_BITS] >> unit % WORD_BITS) & 1;
}

static inline void bit_flip(uint32_t *bits, size_t unit)
{
    bits[unit / WORD_BITS] ^= 1U << unit % WORD_BITS;
}

static inline size_t bits_differing(const uint32_t *a, const uint32_t *b, size_t words)
{
    size_t count = 0;
    for (size_t s = 0; s < words; s++)
        count += (size_t)__builtin_popcount(a[s] ^ b[s]);
    return count;
}

/* Fills `values` with 1 for black and `white` for white. */
void bits_to_values(const uint32_t *bits, size_t pixels, int white, double *values);

/* A picture is a byte a pixel, row by row. */
void bits_from_picture(const uint8_t *picture, scanning scan, uint32_t *bits);
void bits_to_picture(const uint32_t *bits, scanning scan, uint8_t *picture);

/* All the patterns of a file, one after another. Release the result with free(). */
uint32_t *bits_from_list(const pattern_list *list, bool by_columns, hebb_error *error);

#endif
