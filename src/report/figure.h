/* A figure is a gnuplot script with its data inside, and a caption. An album collects them. */
#ifndef REPORT_FIGURE_H
#define REPORT_FIGURE_H

#include "core/error.h"
#include <stdio.h>

constexpr size_t LABEL_SIZE = 512; /* bytes */
constexpr int LABEL_LIMIT = 56;    /* characters that a figure shows of one label */
constexpr int CHARACTER_WIDTH = 7; /* in pixels, roughly */

typedef struct {
    char *name; /* of its files, without the ending */
    char *caption;
    int width; /* in pixels */
    bool drawn;
} album_entry;

typedef struct {
    const char *folder;
    hebb_error *error; /* filled by whatever fails to add a figure */
    album_entry *entries;
    size_t count;
} album;

void album_free(album *self);

typedef struct {
    char *text;
    size_t size;
} figure_part;

/* Write to the three streams freely: figure_end checks them. */
typedef struct {
    FILE *data, *commands, *caption;
    figure_part parts[3];
    album *into;
    int blocks;        /* of data so far */
    int width, height; /* of the panels so far, in pixels */
    int x, y;          /* where the next panel starts */
} figure;

/* The plotting area in pixels, and the room around it for tics, labels and keys. */
typedef struct {
    int width, height;
    int left, right, below;
    const char *title, *x_label, *y_label; /* each may be null */
} panel;

/* Each figure that was begun must be ended, and may not move in between. */
bool figure_begin(figure *self, album *into);

/* Writes NAME.gp, and enters the figure in the album. */
PRINTF_LIKE(2) bool figure_end(figure *self, const char *name_format, ...);

/* Starts a panel to the right of those so far, with gnuplot's settings reset. */
void figure_panel(figure *self, const panel *frame);
void figure_new_row(figure *self);

/* The rows written to `data` between these two are the block $dataN. The first returns N. */
int figure_begin_block(figure *self);
void figure_end_block(figure *self);

/* Labels positions 0 to count - 1 of axis 'x' or 'y', which is `length` pixels long, with words. */
void figure_words(figure *self, char direction, const char *const *words, size_t count, int length);

/* The room that the words take beside a y axis, and the extra room below an x axis. */
int words_width(const char *const *words, size_t count);
int words_depth(const char *const *words, size_t count, int length);

#endif
