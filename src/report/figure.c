/* Puts a figure's script together: its data, then commands that draw it as SVG and as PNG. */
#include "report/figure.h"

#include "core/memory.h"
#include "io/output.h"
#include "report/escape.h"
#include <stdarg.h>
#include <stdlib.h>

enum {
    DATA,
    COMMANDS,
    CAPTION
};

constexpr int TITLE_ROOM = 40;
constexpr int WORD_LIMIT = 18;

/* Cairo takes a font's size in points, and SVG in pixels, so 1.125 makes it 1.5 times as large. */
static const char terminals[] =
    "do for [format in 'svg png'] {\n"
    "if (format eq 'svg') {\n"
    "    set terminal svg size width,height dynamic font 'Arial,13' background 'white'\n"
    "} else {\n"
    "    set terminal pngcairo size 1.5*width,1.5*height font 'Arial,13' fontscale 1.125 \\\n"
    "        linewidth 1.5 dashlength 1.8 pointscale 1.5 background 'white'\n"
    "}\n"
    "set output name.'.'.format\n"
    "set multiplot\n";

typedef struct {
    const figure *of;
    const char *name;
} script;

static bool write_script(FILE *file, const void *context, hebb_error *)
{
    const script *self = context;
    fprintf(file, "# To draw this figure again, run: gnuplot %s.gp\n", self->name);
    fprintf(file, "set encoding utf8\nname = '%s'\n", self->name);
    fprintf(file, "width = %d.0\nheight = %d.0\n\n", self->of->width, self->of->height);
    fprintf(file, "%s\n%s%s", self->of->parts[DATA].text, terminals,
            self->of->parts[COMMANDS].text);
    fputs("\nunset multiplot\nunset output\n}\n", file);
    return true;
}

static bool close_streams(figure *self)
{
    bool sound = close_text(self->data, &self->parts[DATA].text);
    sound &= close_text(self->commands, &self->parts[COMMANDS].text);
    sound &= close_text(self->caption, &self->parts[CAPTION].text);
    return sound || FAIL(self->into->error, "out of memory while making a figure");
}

static void free_parts(figure *self)
{
    for (size_t k = 0; k < COUNT_OF(self->parts); k++)
        free(self->parts[k].text);
}

bool figure_begin(figure *self, album *into)
{
    *self = (figure){.into = into};
    self->data = open_memstream(&self->parts[DATA].text, &self->parts[DATA].size);
    self->commands = open_memstream(&self->parts[COMMANDS].text, &self->parts[COMMANDS].size);
    self->caption = open_memstream(&self->parts[CAPTION].text, &self->parts[CAPTION].size);
    if (self->data && self->commands && self->caption)
        return true;
    close_streams(self);
    free_parts(self);
    return false;
}

static bool album_add(album *self, const char *name, const figure *made)
{
    album_entry *entries = reallocarray(self->entries, self->count + 1, sizeof *entries);
    if (!entries)
        return FAIL(self->error, "out of memory while listing the figures");
    self->entries = entries;
    album_entry *entry = &entries[self->count++];
    *entry = (album_entry){.name = format_text(self->error, "%s", name),
                           .caption = format_text(self->error, "%s", made->parts[CAPTION].text),
                           .width = made->width};
    return entry->name && entry->caption;
}

void album_free(album *self)
{
    for (size_t k = 0; k < self->count; k++) {
        free(self->entries[k].name);
        free(self->entries[k].caption);
    }
    free(self->entries);
}

bool figure_end(figure *self, const char *name_format, ...)
{
    char name[200];
    va_list arguments;
    va_start(arguments, name_format);
    vsnprintf(name, sizeof name, name_format, arguments);
    va_end(arguments);
    char file_name[sizeof name + sizeof ".gp"];
    snprintf(file_name, sizeof file_name, "%s.gp", name);

    album *into = self->into;
    bool done =
        close_streams(self) &&
        write_file(into->folder, file_name, write_script, &(script){self, name}, into->error) &&
        album_add(into, name, self);
    free_parts(self);
    return done;
}

/* gnuplot only guesses how wide tics are, so labels get places of their own. */
static void put_label(figure *self, const char *text, int x, int y, int room, const char *style)
{
    if (!text)
        return;
    fputs("set label ", self->commands);
    write_string(self->commands, text, (size_t)(room / CHARACTER_WIDTH));
    fprintf(self->commands, " at screen %d/width, 1-%d/height center noenhanced%s\n", x, y, style);
}

void figure_panel(figure *self, const panel *frame)
{
    int left = self->x + frame->left, right = left + frame->width;
    int top = self->y + TITLE_ROOM, bottom = top + frame->height;
    fprintf(self->commands,
            "\nreset\nunset key\nset border lw 0.7\n"
            "set tics out nomirror scale 0.6,0.3; set xtics offset 0,0.2; set ytics offset 0.3,0\n"
            "set lmargin at screen %d/width; set rmargin at screen %d/width\n"
            "set tmargin at screen 1-%d/height; set bmargin at screen 1-%d/height\n",
            left, right, top, bottom);
    int middle = (left + right) / 2, room = frame->width + frame->left;
    put_label(self, frame->title, middle, top - 18, room, " font ',14'");
    put_label(self, frame->x_label, middle, bottom + frame->below - 16, room, "");
    put_label(self, frame->y_label, self->x + 16, (top + bottom) / 2,
              frame->height + 2 * TITLE_ROOM, " rotate");

    self->x = right + frame->right;
    if (self->x > self->width)
        self->width = self->x;
    if (bottom + frame->below > self->height)
        self->height = bottom + frame->below;
}

void figure_new_row(figure *self)
{
    self->x = 0;
    self->y = self->height;
}

int figure_begin_block(figure *self)
{
    fprintf(self->data, "$data%d << END\n", ++self->blocks);
    return self->blocks;
}

void figure_end_block(figure *self)
{
    fputs("END\n", self->data);
}

int words_width(const char *const *words, size_t count)
{
    size_t longest = 0;
    for (size_t k = 0; k < count; k++)
        longest = larger(longest, count_characters(words[k]));
    return (int)smaller(longest, WORD_LIMIT) * CHARACTER_WIDTH;
}

int words_depth(const char *const *words, size_t count, int length)
{
    int width = words_width(words, count);
    return (width + CHARACTER_WIDTH) * (int)count > length ? width : 0;
}

void figure_words(figure *self, char direction, const char *const *words, size_t count, int length)
{
    bool upright = direction == 'x' && words_depth(words, count, length) > 0;
    size_t step = pieces(count * 2 * CHARACTER_WIDTH, (size_t)length);
    fprintf(self->commands, "set %ctics noenhanced %s(", direction,
            upright ? "rotate by 90 right " : "");
    for (size_t k = 0; k < count; k += step) {
        fputs(k ? ", " : "", self->commands);
        write_tic_string(self->commands, words[k], WORD_LIMIT);
        fprintf(self->commands, " %zu", k);
    }
    fputs(")\n", self->commands);
}
