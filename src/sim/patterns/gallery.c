/* Recalls one probe of each of the first few patterns, and draws all three stages. */
#include "sim/patterns/gallery.h"
#include "sim/patterns/patterns.h"
#include <stdlib.h>

typedef struct {
    uint32_t *stored;
    recall_tile tile;
    void *units_room;
} studio;

static studio studio_carve(const patterns *set, const readout *how, carver *room)
{
    studio parts;
    parts.stored = carve(room, GALLERY_PATTERNS * set->words, sizeof(uint32_t));
    parts.tile = recall_tile_carve(set->pixels, GALLERY_PATTERNS, room);
    parts.units_room = carve(room, units_bytes(set->pixels, how), 1);
    return parts;
}

static void draw_stage(const gallery *into, const patterns *set, picture_stage stage,
                       const uint32_t *bits)
{
    for (size_t p = 0; p < into->count; p++)
        bits_to_picture(bits + p * set->words, set->scan, gallery_picture(into, p, stage));
}

static void draw_all(gallery *into, const patterns *set, stream trial, const units *memory,
                     studio *parts)
{
    size_t words = set->words;
    patterns_fetch(set, trial, 0, into->count, parts->stored);
    draw_stage(into, set, PICTURE_STORED, parts->stored);
    for (size_t p = 0; p < into->count; p++)
        probes_add(set, parts->stored + p * words, 1, &parts->tile);
    probes_flip(set, trial, 0, &parts->tile);
    draw_stage(into, set, PICTURE_DAMAGED, parts->tile.states);
    recall(memory, set->run, &parts->tile);
    draw_stage(into, set, PICTURE_RECALLED, parts->tile.states);
    for (size_t p = 0; p < into->count; p++)
        into->wrong[p] =
            bits_differing(parts->tile.states + p * words, parts->stored + p * words, words);
}

bool gallery_make(gallery *into, const source *from, const series *of, const double *weights,
                  hebb_error *error)
{
    const patterns *set = (const patterns *)from;
    *into = (gallery){
        .count = smaller(GALLERY_PATTERNS, smaller(set->count, of->plan.samples)),
        .columns = from->columns,
        .rows = from->rows,
    };
    readout how = patterns_readout(set, of->traits.activation);
    carver sizes = {};
    studio_carve(set, &how, &sizes);
    char *room = reserve(sizes.used, 1, error);
    if (!room)
        return false;
    studio parts = studio_carve(set, &how, &(carver){.base = room});
    units memory;
    units_init(&memory, weights, set->pixels, &how, parts.units_room);
    if (memory.finite)
        into->pixels = reserve(into->count * PICTURE_STAGES, set->pixels, error);
    else
        error_set(error, HEBB_FAILURE, "nothing can be recalled: the weights are not finite");
    if (into->pixels)
        draw_all(into, set, run_stream(&of->plan, 0), &memory, &parts);
    free(room);
    return into->pixels != nullptr;
}
