/* Writes a chart as data and gnuplot commands. */
#include "report/chart.h"

#include "core/memory.h"
#include "report/escape.h"
#include <math.h>

constexpr size_t WIDE = 500;
constexpr size_t NARROW = 320;
constexpr size_t HEIGHT = 320;
constexpr size_t MOST_BANDS = 10; /* more would hide one another */
constexpr size_t MARKERS_A_LINE = 8;
constexpr size_t DEEPEST_INTERVAL = 10;

/* The columns of a line's block of data. */
enum {
    X = 1,
    Y,
    LOW,
    HIGH,
    THEORY,
    AT_MOST,
    DIVERGED_AT,
    COLUMNS
};

/* The columns in which a block has any number. */
typedef struct {
    int number;
    bool has[COLUMNS];
} block;

static bool has_one_x(const chart *self)
{
    for (size_t k = 0; k < self->count; k++)
        if (self->lines[k].count > 1)
            return false;
    return true;
}

bool chart_has_bars(const chart *self)
{
    return self->bars || has_one_x(self);
}

bool chart_shows_intervals(const chart *self)
{
    return chart_has_bars(self) || self->count <= MOST_BANDS;
}

bool chart_cuts_interval(const scale *y, const chart_point *point)
{
    return y->log && point->kind != POINT_AT_MOST && point->y > 0 &&
           point->low < point->y / DEEPEST_INTERVAL;
}

static double held(const scale *along, double value)
{
    return isnan(value) ? value : fmax(along->low, fmin(value, along->high));
}

/* A line may leave the panel, but a log axis has no place for zero. */
static double drawable(const scale *along, double value)
{
    return along->log && value <= 0 ? along->low : value;
}

static void fill_row(const scale *y, const chart_point *point, double row[COLUMNS])
{
    for (int column = X; column < COLUMNS; column++)
        row[column] = NAN;
    row[X] = point->x;
    if (!y->log || point->theory > 0)
        row[THEORY] = point->theory;
    if (point->kind == POINT_DIVERGED) {
        row[DIVERGED_AT] = y->high;
    } else if (point->kind == POINT_AT_MOST) {
        /* A limit below a cropped panel is left out, as a mean there is. */
        if (!y->log || point->y <= 0 || point->y >= y->low)
            row[AT_MOST] = y->log ? held(y, point->y) : point->y;
    } else {
        row[Y] = drawable(y, point->y);
        bool inside = point->y <= y->high && (point->y >= y->low || point->y <= 0);
        row[LOW] = inside ? held(y, chart_cuts_interval(y, point) ? point->y / DEEPEST_INTERVAL
                                                                  : point->low)
                          : NAN;
        row[HIGH] = inside ? held(y, point->high) : NAN;
        if (y->log && point->y <= 0)
            row[AT_MOST] = y->low;
    }
}

static block write_block(const chart *self, const chart_line *line, figure *onto)
{
    block written = {.number = figure_begin_block(onto)};
    fputs("# x, mean, low, high, theory, upper limit, diverged\n", onto->data);
    for (size_t k = 0; k < line->count; k++) {
        double row[COLUMNS];
        fill_row(&self->y, &line->points[k], row);
        for (int column = X; column < COLUMNS; column++) {
            written.has[column] |= isfinite(row[column]);
            if (isfinite(row[column]))
                fprintf(onto->data, "%.8g", row[column]);
            else
                fputs("NaN", onto->data);
            fputc(column + 1 < COLUMNS ? ' ' : '\n', onto->data);
        }
    }
    figure_end_block(onto);
    return written;
}

int chart_key_width(const chart *self)
{
    size_t longest = sizeof "diverged";
    for (size_t k = 0; k < self->count; k++)
        longest = larger(longest, count_characters(self->lines[k].label));
    for (size_t k = 0; k < self->guide_count; k++)
        longest = larger(longest, count_characters(self->guides[k].label));
    return 64 + CHARACTER_WIDTH * (int)smaller(longest, LABEL_LIMIT);
}

static void set_frame(const chart *self, figure *onto)
{
    FILE *out = onto->commands;
    int width = self->narrow ? NARROW : WIDE;
    int height = HEIGHT + (self->count + self->guide_count > 13 ? 140 : 0);
    figure_panel(onto, &(panel){.width = width,
                                .height = height,
                                .left = self->y.log ? 76 : 88,
                                .right = self->keyless ? 16 : chart_key_width(self),
                                .below = 58 + words_depth(self->words, self->word_count, width),
                                .title = self->title,
                                .x_label = self->x.label,
                                .y_label = self->y.label});
    fputs("set border 3; set grid lt 1 lw 0.7 lc rgb '#e8e8e8'\n", out);
    scale_write(&self->x, 'x', width, out);
    scale_write(&self->y, 'y', height, out);
    if (self->words)
        figure_words(onto, 'x', self->words, self->word_count, width);
    if (!self->keyless)
        fprintf(out,
                "set key at screen %d/width, graph 1 left top Left reverse noenhanced "
                "samplen 2.5 maxrows 30\n",
                onto->x - chart_key_width(self) + 8);
}

static void end_entry(FILE *out, unsigned colour, const char *label)
{
    fprintf(out, " lc rgb '#%06x' title ", colour);
    write_string(out, label, LABEL_LIMIT);
}

/* The empty plot that opens the list lets every entry start with a comma. */
static void begin_entry(FILE *out, const block *of, int column)
{
    fprintf(out, ", \\\n    $data%d using 1:%d", of->number, column);
}

static void plot_interval(const chart *self, const chart_line *line, const block *data, FILE *out)
{
    if (!data->has[HIGH])
        return;
    if (chart_has_bars(self)) {
        begin_entry(out, data, Y);
        fprintf(out, ":%d:%d with yerrorbars ps 0", LOW, HIGH);
    } else {
        begin_entry(out, data, LOW);
        fprintf(out, ":%d with filledcurves fs transparent solid %g noborder", HIGH,
                self->count > 4 ? 0.08 : 0.18);
    }
    end_entry(out, line->colour, "");
}

static void plot_line(const chart *self, const chart_line *line, const block *data, FILE *out)
{
    static const int shapes[] = {7, 5, 9, 13, 6, 4, 8, 12};
    size_t apart = self->bars || data->has[AT_MOST] ? 1 : larger(1, line->count / MARKERS_A_LINE);
    if (data->has[Y])
        begin_entry(out, data, Y);
    else
        fputs(", \\\n    keyentry", out);
    int shape = shapes[line->marker % COUNT_OF(shapes)];
    if (self->words)
        fprintf(out, " with points lw 2 pt %d ps 1.1", shape);
    else
        fprintf(out, " with linespoints lw 2 pt %d ps 0.7 pointinterval %zu", shape, apart);
    end_entry(out, line->colour, line->label);
}

/* Draws one column of every line that has it, with one entry in the key. */
static void plot_column(const chart *self, const block *blocks, int column, const char *style,
                        const char *label, FILE *out)
{
    const unsigned black = 0;
    bool any = false;
    for (size_t k = 0; k < self->count; k++) {
        if (!blocks[k].has[column])
            continue;
        any = true;
        begin_entry(out, &blocks[k], column);
        fprintf(out, " with %s", style);
        end_entry(out, column == THEORY ? black : self->lines[k].colour, "");
    }
    if (any) {
        fprintf(out, ", \\\n    keyentry with %s", style);
        end_entry(out, black, label);
    }
}

static void set_guide(const chart_guide *guide, FILE *out)
{
    if (guide->upright)
        fprintf(out, "set arrow from first %.8g, graph 0 to first %.8g, graph 1", guide->at,
                guide->at);
    else
        fprintf(out, "set arrow from graph 0, first %.8g to graph 1, first %.8g", guide->at,
                guide->at);
    fprintf(out, " nohead lw 1.5 dt (2,5) lc rgb '#%06x'\n", guide->colour);
}

/* In a sweep the theory may hold at a lone point, which a line would not show. */
static const char *theory_style(const chart *self)
{
    if (self->words || has_one_x(self))
        return "points pt 1";
    return self->bars ? "linespoints pt 1 lw 1 dt (10,8)" : "lines lw 1 dt (10,8)";
}

void chart_draw(const chart *self, figure *onto)
{
    FILE *out = onto->commands;
    block blocks[CHART_LINES];
    for (size_t k = 0; k < self->count; k++)
        blocks[k] = write_block(self, &self->lines[k], onto);
    set_frame(self, onto);
    for (size_t k = 0; k < self->guide_count; k++)
        set_guide(&self->guides[k], out);

    fputs("plot NaN notitle", out);
    for (size_t k = 0; k < self->count && chart_shows_intervals(self); k++)
        plot_interval(self, &self->lines[k], &blocks[k], out);
    for (size_t k = 0; k < self->count; k++)
        plot_line(self, &self->lines[k], &blocks[k], out);
    plot_column(self, blocks, THEORY, theory_style(self), "theory", out);
    plot_column(self, blocks, AT_MOST, "points pt 10 ps 0.8", "at most", out);
    plot_column(self, blocks, DIVERGED_AT, "points pt 2 ps 1.1 lw 2", "diverged", out);
    for (size_t k = 0; k < self->guide_count; k++) {
        fputs(", \\\n    keyentry with lines lw 1.5 dt (2,5)", out);
        end_entry(out, self->guides[k].colour, self->guides[k].label);
    }
    fputc('\n', out);
}
