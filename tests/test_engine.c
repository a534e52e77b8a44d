/* The engine's parts: threads, random streams and checkpoints. */
#include "support/harness.h"
#include "support/random.h"

#include "core/matrix.h"
#include "core/stream.h"
#include "core/survey.h"
#include "core/team.h"
#include "sim/run.h"
#include "sim/statistics.h"
#include <gsl/gsl_cdf.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t OUTER = 5;
constexpr size_t INNER = 37;

static void count_visit(void *context, size_t index, void *scratch)
{
    ((atomic_int *)context)[index] += (uintptr_t)scratch % 64 == 0 ? 1 : 100;
}

static void visit_row(void *context, size_t index, void *)
{
    team_for(INNER, 24, count_visit, (atomic_int *)context + index * INNER);
}

TEST(nested_loops_visit_each_index_once_with_aligned_scratch)
{
    size_t before = team_size();
    for (size_t threads = 1; threads <= 9; threads += 4) {
        atomic_int visits[OUTER * INNER] = {};
        team_set_size(threads);
        CHECK(team_for(OUTER, 0, visit_row, visits));
        for (size_t k = 0; k < OUTER * INNER; k++)
            CHECK_EQUAL(visits[k], 1);
    }
    team_set_size(before);
}

/* Bins a tenth wide, out into the tails, each within five standard errors. */
TEST(normal_values_are_normal)
{
    constexpr size_t COUNT = 4000000;
    constexpr size_t BINS = 84;
    double *values = test_allocate(COUNT, sizeof *values), counts[BINS] = {};
    generator *room = test_allocate(1, sizeof *room);
    random_normals(stream_open(&(stream){gsl_rng_taus2, 1, 0}, FOR_NOISE, 0, room), 2, values,
                   COUNT);
    for (size_t k = 0; k < COUNT; k++)
        counts[(size_t)fmin(fmax(5 * values[k] + BINS / 2.0, 0), BINS - 1)]++;
    double chi2 = 0;
    for (size_t k = 0; k < BINS; k++) {
        double low = ((double)k - BINS / 2.0) / 10;
        double expected = COUNT * ((k + 1 < BINS ? gsl_cdf_ugaussian_P(low + 0.1) : 1) -
                                   (k > 0 ? gsl_cdf_ugaussian_P(low) : 0));
        CHECK_NEAR(counts[k], expected, 5 * sqrt(expected));
        chi2 += pow(counts[k] - expected, 2) / expected;
    }
    CHECK_BELOW(chi2, gsl_cdf_chisq_Pinv(0.999, BINS - 1));
}

TEST(a_shuffle_is_a_permutation)
{
    stream from = {gsl_rng_taus2, 3, 1};
    for (uint64_t count = 1; count < 1100; count += count / 2 + 1) {
        char *hit = test_allocate(count, 1);
        for (uint64_t i = 0; i < count; i++) {
            uint64_t to = stream_shuffle(&from, FOR_ORDER, 0, count, i);
            REQUIRE(to < count && !hit[to]);
            hit[to] = 1;
        }
    }
}

TEST(a_shuffle_sends_an_item_everywhere_equally_often)
{
    constexpr size_t COUNT = 11;
    constexpr size_t EPOCHS = 22000;
    double landed[COUNT] = {};
    for (uint64_t epoch = 0; epoch < EPOCHS; epoch++)
        landed[stream_shuffle(&(stream){gsl_rng_taus2, 1, 0}, FOR_ORDER, epoch, COUNT, 4)]++;
    for (size_t k = 0; k < COUNT; k++)
        CHECK_CLOSE(landed[k], (double)EPOCHS / COUNT, 0.1);
}

static int by_value(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

/* Hashed 32-bit seeds would collide some ten times here. */
TEST(no_two_chunks_of_a_trial_start_alike)
{
    constexpr size_t CHUNKS = 300000;
    generator *room = test_allocate(1, sizeof *room);
    uint32_t (*starts)[2] = test_allocate(CHUNKS, sizeof *starts);
    for (uint64_t chunk = 0; chunk < CHUNKS; chunk++)
        random_words(stream_open(&(stream){gsl_rng_taus2, 1, 0}, FOR_INPUTS, chunk, room),
                     starts[chunk], 2);
    qsort(starts, CHUNKS, sizeof *starts, by_value);
    size_t repeats = 0;
    for (size_t k = 1; k < CHUNKS; k++)
        repeats += by_value(starts[k - 1], starts[k]) == 0;
    CHECK_EQUAL(repeats, 0);
}

TEST(every_generator_fills_all_32_bits)
{
    generator *room = test_allocate(1, sizeof *room);
    for (const gsl_rng_type **type = gsl_rng_types_setup(); *type; type++) {
        uint32_t words[64], any = 0, all = UINT32_MAX;
        REQUIRE(generator_named((*type)->name) == *type);
        random_words(stream_open(&(stream){*type, 1, 0}, FOR_INPUTS, 0, room), words, 64);
        for (size_t k = 0; k < 64; k++) {
            any |= words[k];
            all &= words[k];
        }
        CHECK_THAT(any == UINT32_MAX && all == 0, "%s has a stuck bit", (*type)->name);
    }
}

TEST(checkpoints_rise_without_repeats_to_the_last_sample)
{
    uint64_t at[40];
    for (uint64_t samples = 1; samples < 1000000000000; samples += samples / 3 + 1)
        for (size_t count = 1; count <= 40 && count <= samples; count += 13)
            for (unsigned linear = 0; linear < 2; linear++) {
                run_checkpoints(
                    &(run_plan){.samples = samples, .checkpoints = count, .linear_spacing = linear},
                    at);
                REQUIRE(at[0] >= 1 && at[count - 1] == samples);
                REQUIRE(count == 1 || samples < 50 || at[0] == 10);
                for (size_t k = 1; k < count; k++)
                    REQUIRE(at[k] > at[k - 1]);
            }
}

TEST(intervals_are_students)
{
    tally sums = {};
    tally_add(&sums, 1);
    CHECK(isnan(tally_estimate(&sums).low));
    tally_add(&sums, NAN);
    tally_add(&sums, 2);
    tally_add(&sums, 6);
    estimate found = tally_estimate(&sums);
    CHECK_EQUAL(found.n, 3);
    CHECK_NEAR(found.sd, sqrt(7), 1e-14);
    CHECK_NEAR(found.high, 3 + 4.302652729749 * sqrt(7.0 / 3), 1e-9);
}

TEST(a_survey_in_pieces_describes_the_whole)
{
    static const double x[] = {1, 0, 0, 0, 1, 1}, t[] = {-1, 1, 0};
    double mean_square[2] = {};
    hebb_source facts = {.inputs = 2, .outputs = 1};
    survey_add(&facts, mean_square, &(hebb_samples){2, 2, 1, x, t});
    CHECK(facts.target.binary);
    survey_add(&facts, mean_square, &(hebb_samples){1, 2, 1, x + 4, t + 2});
    CHECK(facts.input.binary && !facts.target.binary);
    CHECK_NEAR(facts.input.occupancy, 0.5, 1e-15);
    CHECK_NEAR(facts.mean_square[1], 1.0 / 3, 1e-15);
    CHECK_NEAR(facts.mean_norm2, 1, 1e-15);
    CHECK_EQUAL(facts.max_norm2, 2);
}

TEST(joined_surveys_describe_the_whole)
{
    static const double bits[] = {1, 0, 0, 0}, signs[] = {-1, 1};
    double squares[3][2] = {};
    hebb_source first = {.inputs = 2}, second = first, whole = first;
    survey_add(&first, squares[0], &(hebb_samples){2, 2, .x = bits});
    survey_add(&second, squares[1], &(hebb_samples){1, 2, .x = signs});
    survey_join(&whole, squares[2], &first);
    CHECK(whole.input.binary && second.input.binary);
    survey_join(&whole, squares[2], &second);
    CHECK(!whole.input.binary);
    CHECK(whole.rows == 3 && whole.input.least == -1 && whole.input.most == 1);
    CHECK_NEAR(whole.mean_square[0], 2.0 / 3, 1e-15);
    CHECK_NEAR(whole.mean_square[1], 1.0 / 3, 1e-15);
    CHECK_NEAR(whole.mean_norm2, 1, 1e-15);
    CHECK_EQUAL(whole.max_norm2, 2);
}
