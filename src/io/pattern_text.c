/* Patterns as people type them: gathers rows into blocks, and blocks into patterns. */
#include "core/memory.h"
#include "io/pattern_formats.h"
#include "io/pattern_line.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t line, height;
} block;

/* One way to part the rows into blocks. */
typedef struct {
    size_t blocks;
    block open, first, odd; /* `odd` is the first whose height is not that of `first` */
    bool lone_row;          /* some block is a single row */
} parting;

typedef struct {
    const pattern_bytes *file;
    bool drawn;         /* in # and ., not in numbers */
    size_t drawn_width; /* of the first row with a dot, or 0 */
    uint8_t *pixels;
    size_t width, rows;
    white_codes whites;
    parting at_gaps;   /* at every line that is no row */
    parting at_blanks; /* at blank lines only */
} reading;

/* Moves past a line. It ends in LF, CR, CR LF, or the CR CR LF of a double conversion. */
static pattern_line take_line(const char **at)
{
    const char *start = *at, *end = start + strcspn(start, "\r\n");
    size_t ending = strncmp(end, "\r\r\n", 3) == 0 ? 3 : strncmp(end, "\r\n", 2) == 0 ? 2 : 1;
    *at = *end ? end + ending : end;
    return pattern_line_classify(start, end);
}

/* A file is drawn if it has a row with a dot, or else has no numbers. */
static void find_style(reading *self)
{
    self->drawn = true;
    for (const char *at = self->file->start; *at;) {
        pattern_line line = take_line(&at);
        if (line.kind == LINE_PICTURE && line.marks) {
            self->drawn = true;
            self->drawn_width = line.marks;
            return;
        }
        self->drawn &= line.kind != LINE_NUMBERS;
    }
}

/* A bare # or a long rule belongs to a comment. A nearer miss is a ragged row. */
static bool is_decoration(const reading *self, size_t hashes)
{
    size_t width = self->drawn_width;
    return !self->drawn || (width > 1 && (hashes == 1 || hashes > width + 3));
}

/* pandas names its columns 0, 1, 2 and so on. */
static bool is_numbered_header(const pattern_line *line)
{
    static const char *const openings[] = {"0,1,2", "0;1;2", "0\t1\t2", "1,2,3", "1;2;3"};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (strncmp(line->start, openings[i], strlen(openings[i])) == 0)
            return true;
    return false;
}

static bool is_row(const reading *self, const pattern_line *line)
{
    bool follows_row = self->at_gaps.open.height > 0;
    switch (line->kind) {
    case LINE_PICTURE:
        return true;
    case LINE_HASHES:
        return !is_decoration(self, line->marks);
    case LINE_NUMBERS: /* above a picture, it is a caption */
        return self->drawn ? follows_row : self->rows > 0 || !is_numbered_header(line);
    case LINE_CAPTION: /* in the midst of rows, it is a row that went wrong */
        return follows_row && !self->drawn;
    default:
        return false;
    }
}

static void close_block(parting *self)
{
    if (!self->open.height)
        return;
    if (self->blocks++ == 0)
        self->first = self->open;
    if (self->open.height != self->first.height && !self->odd.height)
        self->odd = self->open;
    self->lone_row |= self->open.height == 1;
    self->open = (block){};
}

static void extend_block(parting *self, size_t line)
{
    if (self->open.height++ == 0)
        self->open.line = line;
}

static bool add_row(reading *self, const pattern_line *line, size_t number, hebb_error *error)
{
    uint8_t *pixels = self->pixels + self->rows * self->width;
    const parting *parts = &self->at_gaps;
    size_t width;
    if (!(self->drawn ? pattern_line_picture(line, pixels, &width, error)
                      : pattern_line_numbers(line, &self->whites, pixels, &width, error)))
        return false;
    if (self->rows && width != self->width)
        return REFUSE(error, "this row has %zu pixels, but line %zu has %zu; all must be as wide",
                      width, parts->blocks ? parts->first.line : parts->open.line, self->width);
    self->width = width;
    self->rows++;
    extend_block(&self->at_gaps, number);
    extend_block(&self->at_blanks, number);
    return true;
}

static bool read_rows(reading *self, hebb_error *error)
{
    size_t number = 1;
    for (const char *at = self->file->start; *at; number++) {
        pattern_line line = take_line(&at);
        if (line.kind == LINE_BLANK)
            close_block(&self->at_blanks);
        if (!is_row(self, &line))
            close_block(&self->at_gaps);
        else if (!add_row(self, &line, number, error))
            return LOCATE(error, "%s:%zu", self->file->path, number);
    }
    close_block(&self->at_gaps);
    close_block(&self->at_blanks);
    if (!self->rows || !self->width)
        return REFUSE(error,
                      "%s: holds no patterns; give pictures in # and . with a blank line between "
                      "them, PBM images, or rows of 0 and 1 or of -1 and 1",
                      self->file->path);
    return true;
}

/* Numbers are a pattern a row, unless they are laid out like pictures or the shape says so. */
static bool rows_are_patterns(const reading *self)
{
    picture_shape expected = self->file->expected;
    if (expected.columns)
        return self->width == expected.columns * expected.rows ||
               (!self->drawn && self->width != expected.columns);
    return !self->drawn && (self->at_gaps.blocks == 1 || self->at_gaps.lone_row);
}

static bool blanks_part_evenly(const reading *self)
{
    return self->at_blanks.blocks > 1 && !self->at_blanks.odd.height;
}

/* A comment between two rows parts pictures, unless the heights show that it lies inside one. */
static const parting *choose_parting(const reading *self)
{
    const parting *blanks = &self->at_blanks;
    size_t wanted = self->file->expected.rows;
    bool inside = wanted ? !blanks->odd.height && blanks->first.height == wanted
                         : blanks_part_evenly(self) && self->at_gaps.odd.height;
    return inside ? blanks : &self->at_gaps;
}

static bool check_heights(const reading *self, const parting *parts, hebb_error *error)
{
    size_t height = parts->first.height, between_blanks = self->at_blanks.first.height;
    if (parts->odd.height)
        return REFUSE(error,
                      "%s:%zu: this picture has %zu row%s, but the one at line %zu has %zu; all "
                      "must be as tall%s",
                      self->file->path, parts->odd.line, parts->odd.height,
                      plural(parts->odd.height), parts->first.line, height,
                      self->drawn ? "" : ". If each row is a pattern, leave no gaps between rows");
    if (!self->file->expected.rows && blanks_part_evenly(self) && height != between_blanks)
        return REFUSE(error,
                      "%s:%zu: comments part the pictures after %zu rows, but blank lines after "
                      "%zu; set patterns.shape to %zux%zu or %zux%zu",
                      self->file->path, parts->first.line, height, between_blanks, self->width,
                      height, self->width, between_blanks);
    return true;
}

static bool cut_into_patterns(const reading *self, pattern_list *into, hebb_error *error)
{
    picture_shape expected = self->file->expected;
    into->numbers = !self->drawn;
    into->zero_one = self->whites.zero;
    if (rows_are_patterns(self)) {
        list_as_vectors(into, self->rows, self->width, expected);
        return true;
    }
    const parting *parts = choose_parting(self);
    if (!check_heights(self, parts, error))
        return false;
    bool stacked = expected.rows && parts->blocks == 1 && self->rows % expected.rows == 0;
    into->shape = (picture_shape){self->width, stacked ? expected.rows : parts->first.height};
    into->count = self->rows / into->shape.rows;
    return true;
}

bool pattern_text_parse(const pattern_bytes *file, pattern_list *into, hebb_error *error)
{
    into->pixels = reserve((size_t)(file->end - file->start) + 1, 1, error);
    if (!into->pixels)
        return false;
    reading self = {.file = file, .pixels = into->pixels};
    find_style(&self);
    return read_rows(&self, error) && cut_into_patterns(&self, into, error) &&
           (pattern_limits_check(into->count, into->shape, error) ||
            LOCATE(error, "%s", file->path));
}
