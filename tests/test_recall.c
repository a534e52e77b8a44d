/* Recall in fixed point, against the plain loops in double precision. */
#include "sim/patterns/recall.h"
#include "support/harness.h"
#include "support/random.h"
#include <string.h>

constexpr size_t BASES = 4;
constexpr size_t PROBES = 12;

static const readout SIGNS = {HEBB_LINEAR, -1, -1, false};

typedef struct {
    size_t n;
    const double *weights;
    readout how;
    dynamics run;
} plain_memory;

static bool plain_unit(const plain_memory *m, size_t i, const uint8_t *state)
{
    double net = 0, magnitude = 0, none = 1;
    for (size_t j = 0; j < m->n; j++) {
        double w = m->weights[i * m->n + j];
        net += w * (state[j] ? 1 : m->how.white_input);
        magnitude += fabs(w);
        none *= 1 - fmin(fmax(w, 0), 1) * state[j];
    }
    if (m->how.activation == HEBB_NOISY_OR)
        return 1 - none >= 0.5;
    double level = m->how.activation == HEBB_STEP ? 0 : (1 + m->how.white_target) / 2.0;
    return (m->how.activation == HEBB_TANH ? tanh(net) : net) >= level - 1e-9 * magnitude;
}

static void plain_recall(const plain_memory *m, uint8_t *state)
{
    uint8_t *old = test_allocate(m->n, 1), *older = test_allocate(m->n, 1);
    for (size_t step = 0; step < m->run.steps; step++) {
        memcpy(older, step ? old : state, m->n);
        memcpy(old, state, m->n);
        for (size_t i = 0; i < m->n; i++)
            state[i] = plain_unit(m, i, m->run.sequential ? state : old);
        if (memcmp(state, old, m->n) == 0 || memcmp(state, older, m->n) == 0)
            return;
    }
}

/* Recalls `count` pictures in place. Probe p is counted from picture p % BASES. */
static void fast_recall(const plain_memory *m, uint8_t *pictures, size_t count)
{
    scanning scan = {{m->n, 1}, false};
    size_t words = words_for(m->n);
    units memory;
    units_init(&memory, m->weights, m->n, &m->how, test_allocate(units_bytes(m->n, &m->how), 1));
    REQUIRE(memory.finite);
    carver room = {.base = test_allocate(recall_tile_bytes(m->n, count), 1)};
    recall_tile tile = recall_tile_carve(m->n, count, &room);
    tile.count = count;
    tile.base_count = smaller(BASES, count);
    for (uint32_t p = 0; p < count; p++) {
        bits_from_picture(pictures + p * m->n, scan, tile.states + p * words);
        tile.base_of[p] = p % BASES;
    }
    memcpy(tile.bases, tile.states, tile.base_count * words * sizeof *tile.bases);
    recall(&memory, m->run, &tile);
    for (size_t p = 0; p < count; p++)
        bits_to_picture(tile.states + p * words, scan, pictures + p * m->n);
}

static void check_against_plain(size_t n, const double *weights, readout how)
{
    static const dynamics runs[] = {{1, false}, {3, false}, {25, false}, {1, true}, {25, true}};
    const double *coins = random_binary_matrix(PROBES, n, 0.5, 1);
    for (size_t r = 0; r < COUNT_OF(runs); r++) {
        plain_memory m = {n, weights, how, runs[r]};
        uint8_t *fast = test_allocate(PROBES, n), *plain = test_allocate(PROBES, n);
        for (size_t k = 0; k < PROBES * n; k++)
            fast[k] = plain[k] = coins[k] > 0;
        fast_recall(&m, fast, PROBES);
        for (size_t p = 0; p < PROBES; p++)
            plain_recall(&m, plain + p * n);
        CHECK_THAT(memcmp(fast, plain, PROBES * n) == 0, "%zu pixels, dynamics %zu", n, r);
    }
}

static const size_t SIZES[] = {1, 2, 7, 32, 33, 100};

/* Six patterns give many ties, and the division by 6 leaves them as rounding errors. */
TEST(hebbian_weights_with_ties)
{
    for (size_t s = 0; s < COUNT_OF(SIZES); s++) {
        size_t n = SIZES[s];
        double *x = random_binary_matrix(6, n, 0.5, 2), *w = test_allocate(n * n, sizeof *w);
        for (size_t p = 0; p < 6; p++)
            for (size_t k = 0; k < n * n; k++)
                w[k] += (x[p * n + k / n] == x[p * n + k % n] ? 1.0 : -1.0) / 6;
        check_against_plain(n, w, SIGNS);
        for (size_t i = 0; i < n; i++)
            w[i * n + i] = 0;
        check_against_plain(n, w, (readout){HEBB_SIGN, -1, -1, true});
    }
}

TEST(lopsided_weights_in_every_coding)
{
    static const readout readouts[] = {
        {HEBB_LINEAR, -1, -1, false}, {HEBB_LINEAR, -1, 0, false}, {HEBB_LINEAR, 0, 0, false},
        {HEBB_LINEAR, 0, -1, false},  {HEBB_STEP, -1, 0, false},   {HEBB_TANH, 0, 0, false},
    };
    for (size_t s = 0; s < COUNT_OF(SIZES); s++)
        for (size_t r = 0; r < COUNT_OF(readouts); r++)
            check_against_plain(SIZES[s], random_matrix(SIZES[s], SIZES[s], 3), readouts[r]);
}

TEST(noisy_or)
{
    size_t n = 40;
    double *w = random_matrix(n, n, 4);
    for (size_t k = 0; k < n * n; k++)
        w[k] = k % 151 ? w[k] * 5 / (double)n : 1.25;
    check_against_plain(n, w, (readout){HEBB_NOISY_OR, 0, 0, false});
}

/* The delta rule stores a pattern of k black pixels that shares none as a block of 1 / k. */
TEST(weights_that_reproduce_their_patterns_are_not_taken_for_votes)
{
    size_t n = 24, small = 4;
    double *w = test_allocate(n * n, sizeof *w);
    for (size_t k = 0; k < n * n; k++)
        if ((k / n < small) == (k % n < small))
            w[k] = 1 / (double)(k % n < small ? small : n - small);
    check_against_plain(n, w, (readout){HEBB_LINEAR, 0, 0, false});
}

TEST(rows_of_any_size_and_none)
{
    size_t n = 37;
    double *w = random_matrix(n, n, 5);
    static const double sizes[] = {0, 1e-290, 1e-9, 1e200};
    for (size_t k = 0; k < n * n; k++)
        w[k] *= sizes[k / n % COUNT_OF(sizes)];
    check_against_plain(n, w, SIGNS);
    double *zeros = test_allocate(n * n, sizeof *zeros);
    check_against_plain(n, zeros, SIGNS);
    check_against_plain(n, zeros, (readout){HEBB_LINEAR, 0, 0, false});
}

TEST(a_tie_reaches_to_a_billionth_of_the_row)
{
    double weights[] = {1, 1 + 1e-9, 1, 1 + 3e-9};
    uint8_t picture[] = {1, 0};
    fast_recall(&(plain_memory){2, weights, SIGNS, {1, false}}, picture, 1);
    CHECK(picture[0] == 1 && picture[1] == 0);
}

TEST(a_two_step_cycle_ends_the_recall)
{
    double swap[] = {0, 1, 1, 0};
    uint8_t picture[] = {1, 0};
    fast_recall(&(plain_memory){2, swap, SIGNS, {999, false}}, picture, 1);
    CHECK(picture[0] == 1 && picture[1] == 0);
    fast_recall(&(plain_memory){2, swap, SIGNS, {999, true}}, picture, 1);
    CHECK(picture[0] == 0 && picture[1] == 0);
}
