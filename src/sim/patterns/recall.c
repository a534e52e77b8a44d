/* The probes of a tile step together, strip by strip, so that a strip's weights stay in cache. */
#include "sim/patterns/recall.h"
#include "core/matrix.h"
#include "core/team.h"
#include <string.h>

/* As wide as AVX2's registers, since wider types spill there. */
typedef int32_t lanes __attribute__((vector_size(32), may_alias));

constexpr size_t LANES = sizeof(lanes) / sizeof(int32_t);
constexpr size_t STRIP_VECTORS = WORD_BITS / LANES;

/* The net inputs of one strip. */
typedef struct {
    lanes part[STRIP_VECTORS];
} strip_nets;

/* A probe that has not settled. A change is a unit, with the top bit set if it turned white. */
typedef struct {
    uint32_t index;
    bool from_base;        /* its net inputs start from its base's, not from its last ones */
    uint32_t first, count; /* its changes since then, in `changes` */
    uint32_t fresh;        /* changes so far in this sequential step */
} probe;

typedef struct {
    const units *memory;
    const recall_tile *tile;
    size_t active;
    probe *probes;
    strip_nets *base_nets, *nets; /* strip by strip */
    uint32_t *last, *next;        /* the states one step ago, which `nets` are for, and one ahead */
    uint32_t *changes, *fresh;
    double *work;
} stepping;

static void lay_out(stepping *self, size_t pixels, size_t size, carver *room)
{
    size_t words = words_for(pixels);
    self->probes = carve(room, size, sizeof(probe));
    self->last = carve(room, size * words, sizeof(uint32_t));
    self->next = carve(room, size * words, sizeof(uint32_t));
    self->base_nets = carve(room, size * words, sizeof(strip_nets));
    self->nets = carve(room, size * words, sizeof(strip_nets));
    self->changes = carve(room, size * pixels, sizeof(uint32_t));
    self->fresh = carve(room, size * pixels, sizeof(uint32_t));
    self->work = carve(room, pixels, sizeof(double));
}

size_t recall_tile_limit(size_t pixels)
{
    return round_up(smaller(512, (1 << 20) / pixels), TILE_GRAIN);
}

size_t recall_tile_size(size_t pixels, size_t probes)
{
    size_t tiles =
        larger(pieces(probes, recall_tile_limit(pixels)), team_has_idle() ? team_size() : 1);
    return round_up(pieces(probes, tiles), TILE_GRAIN);
}

recall_tile recall_tile_carve(size_t pixels, size_t size, carver *room)
{
    recall_tile tile = {};
    tile.states = carve(room, size * words_for(pixels), sizeof(uint32_t));
    tile.bases = carve(room, size * words_for(pixels), sizeof(uint32_t));
    tile.base_of = carve(room, size, sizeof(uint32_t));
    carver work = {};
    lay_out(&(stepping){}, pixels, size, &work);
    tile.work = carve(room, work.used, 1);
    return tile;
}

size_t recall_tile_bytes(size_t pixels, size_t size)
{
    carver sizes = {};
    recall_tile_carve(pixels, size, &sizes);
    return sizes.used;
}

INLINED uint32_t change_of(size_t unit, bool to_black)
{
    return (uint32_t)unit | (uint32_t)!to_black << 31;
}

/* Lists how each probe differs from its last state or from its base, whichever is nearer. */
HEBB_VECTORISED static void list_probe_changes(stepping *self, bool first_step)
{
    size_t words = self->memory->words;
    uint32_t listed = 0;
    for (probe *p = self->probes; p < self->probes + self->active; p++) {
        const uint32_t *state = self->tile->states + p->index * words;
        const uint32_t *base = self->tile->bases + self->tile->base_of[p->index] * words;
        const uint32_t *last = self->last + p->index * words;
        p->from_base =
            first_step || bits_differing(state, base, words) <= bits_differing(state, last, words);
        const uint32_t *from = p->from_base ? base : last;
        p->first = listed;
        for (size_t s = 0; s < words; s++)
            for (uint32_t left = state[s] ^ from[s]; left; left &= left - 1) {
                unsigned k = (unsigned)__builtin_ctz(left);
                self->changes[listed++] = change_of(s * WORD_BITS + k, (state[s] >> k) & 1);
            }
        p->count = listed - p->first;
        p->fresh = 0;
    }
}

/* Adds or subtracts a column for each change, with no branch: -x is (x ^ -1) + 1. */
INLINED void add_changes(strip_nets *nets, const strip_nets *columns, const uint32_t *changes,
                         size_t count)
{
    static_assert(MAX_PATTERN_PIXELS - 1 <= UINT16_MAX, "a unit must fit in 16 bits");
    lanes signs = {};
    for (size_t c = 0; c < count; c++) {
        const strip_nets *column = columns + (uint16_t)changes[c];
        lanes sign = ((lanes){} + (int32_t)changes[c]) >> 31;
        signs += sign;
#pragma GCC unroll 4
        for (size_t v = 0; v < STRIP_VECTORS; v++)
            nets->part[v] += column->part[v] ^ sign;
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < STRIP_VECTORS; v++)
        nets->part[v] -= signs;
}

/* A bit for each unit whose net input is above `level`. */
INLINED uint32_t units_above(const strip_nets *nets, int32_t level)
{
    static const lanes bit[STRIP_VECTORS] = {
        {1 << 0, 1 << 1, 1 << 2, 1 << 3, 1 << 4, 1 << 5, 1 << 6, 1 << 7},
        {1 << 8, 1 << 9, 1 << 10, 1 << 11, 1 << 12, 1 << 13, 1 << 14, 1 << 15},
        {1 << 16, 1 << 17, 1 << 18, 1 << 19, 1 << 20, 1 << 21, 1 << 22, 1 << 23},
        {1 << 24, 1 << 25, 1 << 26, 1 << 27, 1 << 28, 1 << 29, 1 << 30, INT32_MIN},
    };
    lanes all = {};
#pragma GCC unroll 4
    for (size_t v = 0; v < STRIP_VECTORS; v++)
        all |= (nets->part[v] > level) & bit[v];
    all |= (lanes){all[4], all[5], all[6], all[7], all[0], all[1], all[2], all[3]};
    all |= (lanes){all[2], all[3], all[0], all[1], all[6], all[7], all[4], all[5]};
    return (uint32_t)(all[0] | all[1]);
}

INLINED uint32_t update_together(const stepping *self, size_t strip, const strip_nets *nets,
                                 const uint32_t *state)
{
    const units *memory = self->memory;
    uint32_t black = units_above(nets, memory->doubt);
    for (uint32_t left = units_above(nets, -memory->doubt) & ~black; left; left &= left - 1) {
        unsigned k = (unsigned)__builtin_ctz(left);
        black |= (uint32_t)units_decide(memory, strip * WORD_BITS + k, state, self->work) << k;
    }
    return black;
}

/* Skips from one unit that may change to the next. */
INLINED void update_in_turn(const stepping *self, size_t strip, const strip_nets *columns,
                            strip_nets *nets, probe *p)
{
    const units *memory = self->memory;
    uint32_t *state = self->next + p->index * memory->words;
    uint32_t *fresh = self->fresh + p->index * memory->pixels;
    add_changes(nets, columns, fresh, p->fresh);
    for (uint32_t ahead = UINT32_MAX;;) {
        uint32_t black = units_above(nets, memory->doubt);
        uint32_t doubtful = units_above(nets, -memory->doubt) & ~black;
        uint32_t due = ((black ^ state[strip]) | doubtful) & ahead;
        if (!due)
            return;
        unsigned k = (unsigned)__builtin_ctz(due);
        size_t unit = strip * WORD_BITS + k;
        bool was_black = bit_at(state, unit);
        ahead = (UINT32_MAX - 1) << k;
        if (((doubtful >> k) & 1) && units_decide(memory, unit, state, self->work) == was_black)
            continue;
        bit_flip(state, unit);
        fresh[p->fresh] = change_of(unit, !was_black);
        add_changes(nets, columns, fresh + p->fresh++, 1);
    }
}

INLINED void copy_nets(strip_nets *to, const strip_nets *from)
{
#pragma GCC unroll 4
    for (size_t v = 0; v < STRIP_VECTORS; v++)
        to->part[v] = from->part[v];
}

static const strip_nets *columns_of(const units *memory, size_t strip)
{
    return (const strip_nets *)memory->strips + strip * memory->pixels;
}

INLINED void add_nets(strip_nets *to, const strip_nets *a, const strip_nets *b)
{
#pragma GCC unroll 4
    for (size_t v = 0; v < STRIP_VECTORS; v++)
        to->part[v] = a->part[v] + b->part[v];
}

/* Four pixels can be black in only sixteen ways, so each base picks their sum from a table. */
HEBB_VECTORISED static void sum_bases_on_strip(const stepping *self, size_t strip)
{
    const units *memory = self->memory;
    const strip_nets *columns = columns_of(memory, strip);
    size_t count = self->tile->base_count;
    strip_nets *bases = self->base_nets + strip * count, tables[WORD_BITS / 4][16] = {};
    for (size_t b = 0; b < count; b++)
        copy_nets(bases + b, (const strip_nets *)memory->all_white + strip);
    for (size_t word = 0; word < memory->words; word++, columns += WORD_BITS) {
        for (size_t k = 0; k < smaller(WORD_BITS, memory->pixels - word * WORD_BITS); k++)
            for (size_t bit = 1U << k % 4, without = 0; without < bit; without++)
                add_nets(&tables[k / 4][bit + without], &tables[k / 4][without], columns + k);
        for (size_t b = 0; b < count; b++) {
            uint32_t black = self->tile->bases[b * memory->words + word];
            strip_nets sum;
            copy_nets(&sum, bases + b);
#pragma GCC unroll 8
            for (size_t t = 0; t < WORD_BITS / 4; t++)
                add_nets(&sum, &sum, &tables[t][black >> 4 * t & 15]);
            copy_nets(bases + b, &sum);
        }
    }
}

HEBB_VECTORISED static void step_probes_on_strip(const stepping *self, size_t strip,
                                                 bool sequential, bool last_step)
{
    const units *memory = self->memory;
    const recall_tile *tile = self->tile;
    const strip_nets *columns = columns_of(memory, strip);
    const strip_nets *bases = self->base_nets + strip * tile->base_count;
    for (probe *p = self->probes; p < self->probes + self->active; p++) {
        strip_nets nets, *kept = self->nets + strip * tile->count + p->index;
        copy_nets(&nets, p->from_base ? bases + tile->base_of[p->index] : kept);
        add_changes(&nets, columns, self->changes + p->first, p->count);
        if (!last_step)
            copy_nets(kept, &nets);
        size_t start = p->index * memory->words;
        if (sequential)
            update_in_turn(self, strip, columns, &nets, p);
        else
            self->next[start + strip] = update_together(self, strip, &nets, tile->states + start);
    }
}

/* Moves each probe on, and drops those that are back where they were one or two steps ago. */
static void advance(stepping *self)
{
    size_t words = self->memory->words, still_active = 0;
    for (const probe *p = self->probes; p < self->probes + self->active; p++) {
        size_t start = p->index * words;
        uint32_t *state = self->tile->states + start, *last = self->last + start;
        const uint32_t *next = self->next + start;
        uint32_t since_one = 0, since_two = 0;
        for (size_t s = 0; s < words; s++) {
            since_one |= next[s] ^ state[s];
            since_two |= next[s] ^ last[s];
            last[s] = state[s];
            state[s] = next[s];
        }
        self->probes[still_active] = *p;
        still_active += since_one && since_two;
    }
    self->active = still_active;
}

/* Every run is scored at its start, when its weights are mostly zero. */
static void recall_from_blank(const units *memory, const recall_tile *tile)
{
    size_t words = memory->words;
    memset(tile->states, memory->threshold > 0 ? 0 : 0xFF, tile->count * words * sizeof(uint32_t));
    for (size_t p = 1; p <= tile->count; p++)
        tile->states[p * words - 1] &= last_word_mask(memory->pixels);
}

void recall(const units *memory, dynamics run, const recall_tile *tile)
{
    if (memory->blank) {
        recall_from_blank(memory, tile);
        return;
    }
    stepping self = {.memory = memory, .tile = tile, .active = tile->count};
    lay_out(&self, memory->pixels, tile->count, &(carver){.base = tile->work});

    memcpy(self.last, tile->states, tile->count * memory->words * sizeof(uint32_t));
    memcpy(self.next, tile->states, tile->count * memory->words * sizeof(uint32_t));
    for (uint32_t index = 0; index < tile->count; index++)
        self.probes[index].index = index;

    for (size_t step = 0; step < run.steps && self.active; step++) {
        list_probe_changes(&self, step == 0);
        for (size_t strip = 0; strip < memory->words; strip++) {
            if (step == 0)
                sum_bases_on_strip(&self, strip);
            step_probes_on_strip(&self, strip, run.sequential, step + 1 == run.steps);
        }
        advance(&self);
    }
}
