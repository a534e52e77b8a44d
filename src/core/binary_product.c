/* Four binary samples can weigh four rows of b in only sixteen ways. A table holds all those sums,
 * and each row of a picks one with its four bits. That is a quarter of the work of a product,
 * and is known as the method of the Four Russians. */
#include "core/binary_product.h"

#include "core/matrix.h"
#include <string.h>

constexpr size_t GROUP = 4; /* samples in a table */
constexpr size_t SUBSETS = 1 << GROUP;
constexpr size_t SPAN = PACKED_SPAN;
constexpr size_t TABLES = SPAN / GROUP; /* in use at once: together they fit the nearest cache */
constexpr size_t WIDTH = 2 * (size_t)HEBB_LANES;
constexpr size_t CACHED_DOUBLES = 1 << 16;
constexpr size_t ROWS_AHEAD = 16;

typedef struct {
    alignas(64) double of[WIDTH];
} strip;

/* Entry k of a table takes the rows whose bits are set in k, and `off` times the others. */
INLINED void fill_tables(strip (*restrict tables)[SUBSETS], hebb_matrix b, double off)
{
    alignas(CACHE_LINE) double rows[SPAN * WIDTH];
    if (b.rows < SPAN || b.columns < WIDTH) {
        memset(rows, 0, sizeof rows);
        matrix_copy(rows, WIDTH, b);
        b = hebb_view(rows, SPAN, WIDTH, WIDTH);
    }
    for (size_t t = 0; t < TABLES; t++, b.data += GROUP * b.row_step) {
#pragma omp simd
        for (size_t i = 0; i < WIDTH; i++) {
#define TERM(row) (b.data[(row) * b.row_step + i] * (k >> (row) & 1 ? 1 : off))
#pragma GCC unroll 16
            for (size_t k = 0; k < SUBSETS; k++)
                tables[t][k].of[i] = (TERM(0) + TERM(1)) + (TERM(2) + TERM(3));
#undef TERM
        }
    }
}

INLINED void add_entries(double *restrict sums, size_t width, strip (*restrict tables)[SUBSETS],
                         uint64_t bits)
{
    /* Offsets in bytes take half the instructions that indices would. */
    uint64_t offsets = bits * sizeof(strip), mask = (SUBSETS - 1) * sizeof(strip);
    const double *entry[TABLES];
#pragma GCC unroll 8
    for (size_t t = 0; t < TABLES; t++)
        entry[t] = (const void *)((const char *)tables[t] + (offsets >> (t * GROUP) & mask));
#pragma omp simd
    for (size_t i = 0; i < width; i++)
        sums[i] += ((entry[0][i] + entry[1][i]) + (entry[2][i] + entry[3][i])) +
                   ((entry[4][i] + entry[5][i]) + (entry[6][i] + entry[7][i]));
}

/* Takes the SPAN samples from `first` on, for a strip of c. */
HEBB_VECTORISED static void add_span(double *c, size_t stride, hebb_packed a, size_t first,
                                     hebb_matrix b)
{
    const uint64_t *words = a.words + first / HEBB_WORD_BITS * a.stride;
    size_t shift = first % HEBB_WORD_BITS;
    strip tables[TABLES][SUBSETS];
    fill_tables(tables, b, a.off);
    size_t j = 0;
    /* The processor does not foresee a walk down a strip of a large c. */
    for (; b.columns == WIDTH && a.values * stride > CACHED_DOUBLES && j + ROWS_AHEAD < a.values;
         j++) {
        __builtin_prefetch(c + (j + ROWS_AHEAD) * stride);
        __builtin_prefetch(c + (j + ROWS_AHEAD) * stride + HEBB_LANES);
        add_entries(c + j * stride, WIDTH, tables, words[j] >> shift);
    }
    for (; b.columns == WIDTH && j < a.values; j++)
        add_entries(c + j * stride, WIDTH, tables, words[j] >> shift);
    for (; j < a.values; j++)
        add_entries(c + j * stride, b.columns, tables, words[j] >> shift);
}

void add_packed_from(double *c, size_t stride, hebb_packed a, size_t first, hebb_matrix b)
{
    for (size_t row = 0; row < b.rows; row += SPAN)
        for (size_t column = 0; column < b.columns; column += WIDTH)
            add_span(c + column, stride, a, first + row,
                     some_columns(some_rows(b, row, SPAN), column, WIDTH));
}

void add_packed(double *c, size_t stride, hebb_packed a, hebb_matrix b)
{
    add_packed_from(c, stride, a, 0, b);
}

/* Each input is off + (1 - off) times its bit, so the products follow from counts of bits. */
HEBB_VECTORISED static void count_triangle(double *c, size_t stride, hebb_packed x, size_t inputs)
{
    double rise = 1 - x.off, own[SPAN];
    for (size_t t = 0; t < x.values; t++, c += stride) {
        int32_t both[SPAN] = {};
        for (size_t w = 0; w < pieces(inputs, HEBB_WORD_BITS); w++)
            for (size_t k = 0; k <= t; k++)
                both[k] +=
                    __builtin_popcountll(x.words[w * x.stride + t] & x.words[w * x.stride + k]);
        own[t] = x.off * (x.off * (double)inputs / 2 + rise * both[t]);
#pragma omp simd
        for (size_t k = 0; k <= t; k++)
            c[k] = rise * rise * both[k] + (own[t] + own[k]);
    }
}

void packed_triangle(double *c, size_t stride, hebb_packed x, size_t inputs)
{
    count_triangle(c, stride, x, inputs);
}
