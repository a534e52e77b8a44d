/* A few patterns of the first trial as pictures: stored, damaged and recalled. */
#ifndef SIM_PATTERNS_GALLERY_H
#define SIM_PATTERNS_GALLERY_H

#include "sim/series.h"
#include "sim/source.h"

constexpr size_t GALLERY_PATTERNS = 6;

typedef enum {
    PICTURE_STORED,
    PICTURE_DAMAGED,
    PICTURE_RECALLED,
    PICTURE_STAGES,
} picture_stage;

typedef struct {
    size_t count; /* the pictures are of patterns 0 to count - 1 */
    size_t columns, rows;
    size_t wrong[GALLERY_PATTERNS]; /* pixels of each recalled picture; 0 for an exact recall */
    uint8_t *pixels;                /* release it with free() */
} gallery;

/* `from` is of the type patterns_source, and `weights` are the series' first trial's. */
bool gallery_make(gallery *into, const source *from, const series *of, const double *weights,
                  hebb_error *error);

/* Rows by columns, from the top left: 1 for black and 0 for white. */
static inline uint8_t *gallery_picture(const gallery *self, size_t pattern, picture_stage stage)
{
    return self->pixels + (pattern * PICTURE_STAGES + stage) * self->columns * self->rows;
}

#endif
