/* Turns pictures into bits, and bits into pictures and numbers. */
#include "sim/patterns/bits.h"
#include <hebbsim/rule.h>
#include <string.h>

HEBB_VECTORISED static void spread_bits(const uint32_t *bits, size_t pixels, int white,
                                        double *values)
{
    for (size_t first = 0; first < pixels; first += WORD_BITS) {
        int32_t word = (int32_t)bits[first / WORD_BITS];
        int32_t count = (int32_t)smaller(WORD_BITS, pixels - first);
        double *part = values + first;
#pragma omp simd
        for (int32_t k = 0; k < count; k++)
            part[k] = ((word >> k) & 1) ? 1 : white;
    }
}

void bits_to_values(const uint32_t *bits, size_t pixels, int white, double *values)
{
    spread_bits(bits, pixels, white, values);
}

void bits_from_picture(const uint8_t *picture, scanning scan, uint32_t *bits)
{
    memset(bits, 0, words_for(scan.shape.columns * scan.shape.rows) * sizeof *bits);
    for (size_t row = 0; row < scan.shape.rows; row++)
        for (size_t column = 0; column < scan.shape.columns; column++) {
            size_t unit = unit_at(scan, row, column);
            bits[unit / WORD_BITS] |= (uint32_t)*picture++ << unit % WORD_BITS;
        }
}

void bits_to_picture(const uint32_t *bits, scanning scan, uint8_t *picture)
{
    for (size_t row = 0; row < scan.shape.rows; row++)
        for (size_t column = 0; column < scan.shape.columns; column++)
            *picture++ = bit_at(bits, unit_at(scan, row, column));
}

uint32_t *bits_from_list(const pattern_list *list, bool by_columns, hebb_error *error)
{
    scanning scan = {list->shape, by_columns && !list->vectors};
    size_t pixels = list->shape.columns * list->shape.rows, words = words_for(pixels);
    uint32_t *bits = reserve(list->count * words, sizeof *bits, error);
    for (size_t p = 0; bits && p < list->count; p++)
        bits_from_picture(list->pixels + p * pixels, scan, bits + p * words);
    return bits;
}
