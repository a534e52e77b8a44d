/* Writes a picture as data and gnuplot commands. */
#include "report/picture.h"

#include "core/memory.h"
#include "report/escape.h"
#include "report/scale.h"
#include "report/shown.h"

constexpr int BAR_ROOM = 108;

static const char *const palettes[] = {
    [PALETTE_SIGNED] = "0 '#2166ac', 1 '#92c5de', 2 '#ffffff', 3 '#f4a582', 4 '#b2182b'",
    [PALETTE_AMOUNT] = "0 '#ffffff', 1 '#6baed6', 2 '#08306b'",
    [PALETTE_INK] = "0 '#ffffff', 1 '#000000'",
    [PALETTE_ERROR] = "0 '#fde725', 1 '#5ec962', 2 '#21918c', 3 '#3b528b', 4 '#440154'",
};

/* Where a value lies on the palette, from 0 to 1. */
static double position(const picture *self, double value)
{
    if (self->log)
        return log(value / self->low) / log(self->high / self->low);
    return (value - self->low) / (self->high - self->low);
}

static int write_cells(const picture *self, figure *onto)
{
    int block = figure_begin_block(onto);
    for (size_t r = 0; r < self->rows; r++)
        for (size_t c = 0; c < self->columns; c++) {
            double value = self->cells[r * self->columns + c];
            if (isfinite(value))
                fprintf(onto->data, "%.3g", fmax(self->low, fmin(value, self->high)));
            else
                fputs("Inf", onto->data);
            fputc(c + 1 < self->columns ? ' ' : '\n', onto->data);
        }
    figure_end_block(onto);
    return block;
}

static int write_notes(const picture *self, figure *onto)
{
    int block = figure_begin_block(onto);
    for (size_t k = 0; k < self->rows * self->columns; k++) {
        double along = position(self, self->cells[k]);
        bool on_dark = self->palette == PALETTE_SIGNED ? fabs(along - 0.5) > 0.37 : along > 0.55;
        if (isfinite(self->notes[k]))
            fprintf(onto->data, "%zu %zu %s %d\n", k % self->columns, k / self->columns,
                    show_number(self->notes[k], 2).text, on_dark ? 0xFFFFFF : 0);
    }
    figure_end_block(onto);
    return block;
}

static void set_tics(figure *onto, char direction, const picture_axis *side, size_t count,
                     int length)
{
    if (!side->label) {
        fprintf(onto->commands, "unset %ctics\n", direction);
    } else if (side->words) {
        figure_words(onto, direction, side->words, count, length);
    } else {
        size_t step = pieces(count * 40, (size_t)length);
        fprintf(onto->commands, "set %ctics %zu\n", direction, step > 2 ? round_up(step, 5) : step);
    }
}

static void set_colours(const picture *self, FILE *out)
{
    fprintf(out, "set palette defined (%s)\n", palettes[self->palette]);
    if (self->log)
        write_log_axis("cb", self->low, self->high, self->height, out);
    else
        fprintf(out,
                "set cbrange [%.8g:%.8g]; set format cb '%%.4g'; set cbtics (%.8g, %.8g, %.8g)\n",
                self->low, self->high, self->low, (self->low + self->high) / 2, self->high);
    if (!self->bar) {
        fputs("unset colorbox\n", out);
        return;
    }
    fprintf(out, "set colorbox user origin graph 1+10./%d, graph 0 size graph 12./%d, graph 1\n",
            self->width, self->width);
    fputs("set label ", out);
    write_string(out, self->bar, LABEL_LIMIT);
    fprintf(out, " at graph 1+%d./%d, 0.5 center rotate noenhanced\n", BAR_ROOM - 16, self->width);
}

static int room_beside(const picture *self)
{
    if (!self->y.label)
        return 16;
    return 48 + (self->y.words ? words_width(self->y.words, self->rows) : 16);
}

static int room_below(const picture *self)
{
    if (!self->x.label)
        return 16;
    return 58 + (self->x.words ? words_depth(self->x.words, self->columns, self->width) : 0);
}

/* A browser would blur an embedded image, so an SVG gets a rectangle for each cell. A matrix of
 * one row or column is no image to gnuplot. A gap is written as Inf, since NaN draws a warning. */
static void plot_cells(const picture *self, int block, FILE *out)
{
    fputs("known(v) = v < 1e300 ? v : NaN\n", out);
    fprintf(out, "cells = '$data%d matrix using 1:2:", block);
    if (self->rows > 1 && self->columns > 1)
        fputs("(known($3)) with image'.(format eq 'svg' ? ' pixels' : '')\n", out);
    else
        fputs("(0.5):(0.5):(known($3)) with boxxyerror fs solid noborder lc palette'\n", out);
}

void picture_draw(const picture *self, figure *onto)
{
    FILE *out = onto->commands;
    figure_panel(onto, &(panel){.width = self->width,
                                .height = self->height,
                                .left = room_beside(self),
                                .right = self->bar ? BAR_ROOM : 16,
                                .below = room_below(self),
                                .title = self->title,
                                .x_label = self->x.label,
                                .y_label = self->y.label});
    fprintf(out, "set xrange [-0.5:%zu-0.5]; set yrange [%zu-0.5:-0.5]\n", self->columns,
            self->rows);
    fputs("set object rectangle from graph 0,0 to graph 1,1 behind fs solid noborder "
          "fc rgb '#d0d0d0'\n",
          out);
    set_tics(onto, 'x', &self->x, self->columns, self->width);
    set_tics(onto, 'y', &self->y, self->rows, self->height);
    set_colours(self, out);
    plot_cells(self, write_cells(self, onto), out);
    if (self->notes)
        fprintf(out,
                "cells = cells.', $data%d using 1:2:3:4 with labels font \",11\" "
                "tc rgb variable'\n",
                write_notes(self, onto));
    fputs("evaluate 'plot '.cells\n", out);
}
