/* recall_rate, bit_error and spurious_rate, against the patterns stored so far.
 *
 * Each is a mean over the probed patterns, so a pattern that gets one probe more counts no more. */
#include "core/hash.h"
#include "core/team.h"
#include "sim/patterns/patterns.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* A trial's patterns, with a hash table that finds the first of them with given bits. */
typedef struct {
    uint32_t *bits;
    uint32_t *slots; /* a pattern's number plus 1, or 0 */
    size_t slot_count;
} catalogue;

/* Whole numbers, so that the order in which tiles add to them cannot matter. */
typedef struct {
    atomic_size_t exact, spurious, wrong_pixels;
} score;

typedef struct {
    const patterns *set;
    const observation *of;
    catalogue known;
    size_t stored;
    size_t probed; /* patterns, spread evenly over those stored */
    size_t probes; /* that are run: without flips, one stands for all of its pattern's */
    size_t tile_size;
    units memory;
    score *scores; /* for each probed pattern */
} exam;

static catalogue catalogue_carve(const patterns *set, carver *room)
{
    catalogue known = {.slot_count = 4};
    while (known.slot_count < 2 * set->count)
        known.slot_count *= 2;
    known.bits = carve(room, set->count * set->words, sizeof(uint32_t));
    known.slots = carve(room, known.slot_count, sizeof(uint32_t));
    return known;
}

/* The slot that holds these bits, or the empty one where they belong. */
static uint32_t *slot_for(const catalogue *known, const uint32_t *bits, size_t words)
{
    size_t bytes = words * sizeof *bits;
    for (uint64_t at = hash_bytes(0, bits, bytes);; at++) {
        uint32_t *slot = &known->slots[at & (known->slot_count - 1)];
        if (!*slot || memcmp(known->bits + (*slot - 1) * words, bits, bytes) == 0)
            return slot;
    }
}

static size_t catalogue_bytes(const measuring *with)
{
    carver sizes = {};
    catalogue_carve((const patterns *)with->from, &sizes);
    return sizes.used;
}

static bool list_patterns(const measuring *with, stream from, void *trial_work)
{
    const patterns *set = (const patterns *)with->from;
    catalogue known = catalogue_carve(set, &(carver){.base = trial_work});
    patterns_fetch(set, from, 0, set->count, known.bits);
    memset(known.slots, 0, known.slot_count * sizeof *known.slots);
    for (size_t p = set->count; p-- > 0;)
        *slot_for(&known, known.bits + p * set->words, set->words) = (uint32_t)p + 1;
    return true;
}

/* The probes of the k-th probed pattern run from first_probe(k) up to first_probe(k + 1). */
static size_t first_probe(const exam *self, size_t k)
{
    return pieces(k * self->probes, self->probed);
}

static size_t probed_pattern(const exam *self, size_t k)
{
    return (2 * k + 1) * self->stored / (2 * self->probed);
}

static const uint32_t *probed_bits(const exam *self, size_t k)
{
    return self->known.bits + probed_pattern(self, k) * self->set->words;
}

/* The tile's base b is the probed pattern `first` + b. */
HEBB_VECTORISED static void score_recall_tile(const exam *self, const recall_tile *tile,
                                              size_t first)
{
    size_t words = self->set->words;
    for (size_t base = 0, p = 0; base < tile->base_count; base++) {
        const uint32_t *pattern = probed_bits(self, first + base);
        size_t exact = 0, spurious = 0, wrong_pixels = 0;
        for (; p < tile->count && tile->base_of[p] == base; p++) {
            const uint32_t *result = tile->states + p * words;
            size_t wrong = bits_differing(result, pattern, words);
            wrong_pixels += wrong;
            exact += !wrong;
            if (wrong) {
                uint32_t match = *slot_for(&self->known, result, words);
                spurious += !match || match > self->stored;
            }
        }
        self->scores[first + base].exact += exact;
        self->scores[first + base].spurious += spurious;
        self->scores[first + base].wrong_pixels += wrong_pixels;
    }
}

static void examine_tile(void *context, size_t index, void *scratch)
{
    const exam *self = context;
    const patterns *set = self->set;
    recall_tile tile = recall_tile_carve(set->pixels, self->tile_size, &(carver){.base = scratch});
    size_t start = index * self->tile_size, end = smaller(start + self->tile_size, self->probes);
    size_t first = start * self->probed / self->probes;
    for (size_t k = first; start + tile.count < end; k++) {
        size_t count = smaller(first_probe(self, k + 1), end) - (start + tile.count);
        probes_add(set, probed_bits(self, k), count, &tile);
    }
    probes_flip(set, self->of->from, start, &tile);
    recall(&self->memory, set->run, &tile);
    score_recall_tile(self, &tile, first);
}

static void add_up(const exam *self, double *values)
{
    double exact = 0, spurious = 0, wrong_pixels = 0;
    for (size_t k = 0; k < self->probed; k++) {
        double probes = (double)(first_probe(self, k + 1) - first_probe(self, k));
        double rate = (double)self->scores[k].exact / probes;
        exact += rate;
        spurious += (double)self->scores[k].spurious / probes;
        wrong_pixels += (double)self->scores[k].wrong_pixels / probes;
        if (self->of->details)
            self->of->details[probed_pattern(self, k)] = rate;
    }
    values[RECALL_RATE] = exact / (double)self->probed;
    values[SPURIOUS_RATE] = spurious / (double)self->probed;
    values[BIT_ERROR] = wrong_pixels / (double)(self->probed * self->set->pixels);
}

/* Returns the room for the units. */
static void *exam_carve(exam *self, hebb_activation activation, carver *room)
{
    readout how = patterns_readout(self->set, activation);
    self->scores = carve(room, self->probed, sizeof(score));
    return carve(room, units_bytes(self->set->pixels, &how), 1);
}

static bool examine(exam *self, void *room, double *values)
{
    size_t pixels = self->set->pixels;
    readout how = patterns_readout(self->set, self->of->traits->activation);
    void *units_room = exam_carve(self, how.activation, &(carver){.base = room});
    units_init(&self->memory, self->of->weights, pixels, &how, units_room);
    if (!self->memory.finite)
        return true;
    memset(self->scores, 0, self->probed * sizeof(score));
    self->tile_size = recall_tile_size(pixels, self->probes);
    if (!team_for(pieces(self->probes, self->tile_size), recall_tile_bytes(pixels, self->tile_size),
                  examine_tile, self))
        return false;
    add_up(self, values);
    return true;
}

/* Before any training, all the patterns are probed, to give the error that learning starts from. */
static bool take_recall(const measuring *with, const observation *of, double *values)
{
    const patterns *set = (const patterns *)with->from;
    exam self = {.set = set, .of = of};
    self.known = catalogue_carve(set, &(carver){.base = (char *)of->trial_work});
    self.stored = of->seen ? smaller(of->seen, set->count) : set->count;
    self.probed = of->seen == with->plan->samples ? self.stored : smaller(self.stored, set->probes);
    self.probes = set->flips ? larger(set->probes, self.probed) : self.probed;
    for (size_t p = self.stored; of->details && p < set->count; p++)
        of->details[p] = NAN;
    carver sizes = {};
    exam_carve(&self, of->traits->activation, &sizes);
    void *room = reserve(sizes.used, 1, &(hebb_error){});
    bool done = room && examine(&self, room, values);
    free(room);
    return done;
}

static size_t most_scratch(const measuring *with)
{
    const patterns *set = (const patterns *)with->from;
    carver sizes = {};
    exam_carve(&(exam){.set = set, .probed = set->count},
               set->white_input == 0 ? HEBB_NOISY_OR : HEBB_LINEAR, &sizes);
    return sizes.used + recall_tile_bytes(set->pixels, recall_tile_limit(set->pixels));
}

static metric_set offer_recall(settings_view *, const source *, const run_plan *,
                               const hebb_traits *traits, double *)
{
    if (traits->targets == HEBB_NONE)
        return 0;
    return METRIC_BIT(RECALL_RATE) | METRIC_BIT(BIT_ERROR) | METRIC_BIT(SPURIOUS_RATE);
}

const measure recall_measure = {
    .offers = offer_recall,
    .trial_bytes = catalogue_bytes,
    .begin_trial = list_patterns,
    .scratch_bytes = most_scratch,
    .take = take_recall,
};
