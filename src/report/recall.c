/* A memory's patterns side by side: stored, damaged and recalled. */
#include "core/memory.h"
#include "report/families.h"
#include "report/mosaic.h"
#include "sim/patterns/gallery.h"
#include <stdlib.h>

constexpr size_t SIDE = 280;

static void draw_stage(const gallery *patterns, picture_stage stage, const char *title,
                       const mosaic *tiles, double *pixels, figure *onto)
{
    for (size_t k = 0; k < tiles->count; k++) {
        const uint8_t *black = gallery_picture(patterns, k, stage);
        for (size_t pixel = 0; pixel < patterns->columns * patterns->rows; pixel++)
            pixels[pixel] = black[pixel];
        mosaic_put(tiles, k, pixels, false);
    }
    picture shown = mosaic_picture(tiles, SIDE);
    shown.title = title;
    shown.palette = PALETTE_INK;
    shown.high = 1;
    picture_draw(&shown, onto);
}

static void write_caption(const subject *best, const gallery *patterns, const mosaic *tiles,
                          FILE *caption)
{
    fprintf(caption, "Recall in the first trial by %s.", best->label);
    if (tiles->count < best->of->facts.rows)
        fprintf(caption, " Shown are the first %zu of %zu patterns.", tiles->count,
                (size_t)best->of->facts.rows);
    if (tiles->shrink > 1)
        fprintf(caption, " Each cell is the mean of %zu × %zu pixels.", tiles->shrink,
                tiles->shrink);
    fputs(" Wrong pixels after recall:", caption);
    for (size_t k = 0; k < tiles->count; k++)
        fprintf(caption, " %zu%c", patterns->wrong[k], k + 1 < tiles->count ? ',' : '.');
}

static bool add_figure(album *into, const subject *best, const gallery *patterns,
                       const mosaic *tiles, double *pixels)
{
    figure made;
    if (!figure_begin(&made, into))
        return false;
    const char *name = best->of->plugin->rule.name;
    char recalled[LABEL_SIZE];
    snprintf(recalled, sizeof recalled, "recalled by %s", name);
    draw_stage(patterns, PICTURE_STORED, "stored", tiles, pixels, &made);
    draw_stage(patterns, PICTURE_DAMAGED, "damaged", tiles, pixels, &made);
    draw_stage(patterns, PICTURE_RECALLED, recalled, tiles, pixels, &made);
    write_caption(best, patterns, tiles, made.caption);
    return figure_end(&made, "recall_%s", name);
}

bool add_recall(album *into, const subject *best)
{
    if (!has_metric(best->of->metrics, RECALL_RATE))
        return true;
    gallery patterns = {};
    mosaic tiles = {};
    double *pixels = reserve(best->of->facts.inputs, sizeof *pixels, into->error);
    bool done =
        pixels &&
        gallery_make(&patterns, best->from, best->of, best->of->weights.first, into->error) &&
        mosaic_make(&tiles, patterns.columns, patterns.rows, patterns.count, into->error) &&
        add_figure(into, best, &patterns, &tiles, pixels);
    free(tiles.cells);
    free(patterns.pixels);
    free(pixels);
    return done;
}
