/* Reads a text table window by window. The rows of a window are parsed side by side. */
#include "core/memory.h"
#include "core/team.h"
#include "io/dialect.h"
#include "io/text_row.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

constexpr size_t PIECES = 64; /* of a window */

typedef struct {
    table *from;
    table_rows *into;
    row_format format;
    char mark;                   /* 0 until a number shows it */
    size_t capacity;             /* in rows */
    size_t bytes;                /* of text so far */
    size_t written_rows;         /* up to the last that is not a bare line end */
    size_t filled_rows;          /* up to the last that is not empty */
    size_t totals_line;          /* of the last such row, if it looks like a sum of the others */
    size_t hidden, first_hidden; /* comments that look like rows, and the first one's line */
    cells room;
    /* The window's rows. */
    record *lines;
    size_t count;
    cell *labels;
    bool failed[PIECES];
    hebb_error errors[PIECES];
} reading;

/* Keeps the records that are rows. A row of bare separators is one, since the rows of two files,
 * and those of a prediction, must stay in line. An empty line is one only if there is one column.
 */
static void pick_rows(reading *job, size_t first)
{
    const table *from = job->from;
    job->lines = from->text.records;
    job->count = 0;
    for (size_t r = first; r < from->text.count; r++) {
        record line = from->text.records[r];
        job->bytes += line.length + 1;
        if (is_comment(&line)) {
            cells_split(&job->room, &line, from->separator);
            if (job->room.count == from->width &&
                strpbrk(job->room.of[from->width - 1].text, "0123456789") && job->hidden++ == 0)
                job->first_hidden = line.line;
        } else if (!is_empty(&line) ||
                   (line.length + 1 >= from->width && from->separator != ' ' &&
                    (from->width == 1 || memchr(line.text, from->separator, line.length)))) {
            job->lines[job->count++] = line;
        }
    }
}

static bool looks_like_totals(reading *job, const record *line)
{
    static const char *const words[] = {"total", "totals", "grand total", "sum", "average", "mean"};
    cells_split(&job->room, line, job->from->separator);
    size_t c = 0;
    while (c < job->room.count && job->room.of[c].length == 0)
        c++;
    for (size_t k = 0; k < COUNT_OF(words) && c < job->room.count; k++) {
        const char *text = job->room.of[c].text;
        size_t length = strlen(words[k]);
        if (strncasecmp(text, words[k], length) == 0 && (!text[length] || text[length] == ':'))
            return true;
    }
    return false;
}

/* Guesses the whole file's rows from those so far, so that the values seldom move. */
static bool make_room(reading *job, hebb_error *error)
{
    table_rows *into = job->into;
    size_t rows = into->rows + job->count;
    if (rows <= job->capacity)
        return true;
    if (job->lines[job->count - 1].line > MAX_TABLE_ROWS)
        return REFUSE(error, "%s: the file is past the limit of %d lines", job->from->path,
                      MAX_TABLE_ROWS);
    size_t file_bytes = job->from->file_bytes, row_bytes = into->columns * sizeof(double);
    double expected = (double)rows * fmax((double)file_bytes / (double)job->bytes, 1);
    double spare = 0.25 * expected; /* costs nothing until it is used */
    if (!memory_check((expected + spare - (double)job->capacity) *
                          (double)(row_bytes + sizeof(uint32_t)),
                      job->from->path, error))
        return false;
    job->capacity = (size_t)(expected + spare);
    double *values = into->values || !file_bytes ? realloc(into->values, job->capacity * row_bytes)
                                                 : reserve(job->capacity, row_bytes, error);
    into->values = values ? values : into->values;
    uint32_t *lines = realloc(into->lines, job->capacity * sizeof *lines);
    into->lines = lines ? lines : into->lines;
    return (values && lines) || FAIL(error, "%s: out of memory", job->from->path);
}

static void read_piece(void *context, size_t piece, void *scratch)
{
    reading *job = context;
    const size_t *columns = job->format.request->columns, count = job->into->columns;
    const double marker = job->from->marker;
    double *cell_values = scratch;
    cells room = {};
    if (job->format.request->labels)
        cell_values[job->format.label_column] = NAN;
    for (size_t r = job->count * piece / PIECES; r < job->count * (piece + 1) / PIECES; r++) {
        size_t row = job->into->rows + r;
        double *to = job->into->values + row * count;
        bool empty = is_empty(&job->lines[r]);
        job->into->lines[row] = empty ? 0 : (uint32_t)job->lines[r].line;
        job->labels[r].length = 0;
        job->failed[piece] = !empty && !row_read(&job->format, &job->lines[r], &room, cell_values,
                                                 &job->labels[r], &job->errors[piece]);
        if (job->failed[piece])
            break;
        for (size_t c = 0; c < count; c++)
            to[c] = empty || cell_values[columns[c]] == marker ? NAN : cell_values[columns[c]];
    }
    cells_free(&room);
}

static bool number_labels(reading *job, hebb_error *error)
{
    table_rows *into = job->into;
    for (size_t r = 0; r < job->count; r++) {
        double *number = &into->values[(into->rows + r + 1) * into->columns - 1];
        if (job->labels[r].length > 0 && !labels_find(job->format.request->labels, job->labels[r],
                                                      job->format.mark, number, error))
            return LOCATE(error, "%s:%zu: %s", job->from->path, job->lines[r].line,
                          column_place(job->from, job->format.label_column).text);
    }
    return true;
}

static bool parse_rows(reading *job, hebb_error *error)
{
    if (!team_for(PIECES, job->from->width * sizeof(double), read_piece, job))
        return FAIL(error, "%s: out of memory", job->from->path);
    for (size_t piece = 0; piece < PIECES; piece++)
        if (job->failed[piece]) {
            *error = job->errors[piece];
            return false;
        }
    return !job->format.request->labels || number_labels(job, error);
}

static bool read_window(reading *job, size_t first, hebb_error *error)
{
    pick_rows(job, first);
    if (job->count == 0)
        return true;
    size_t filled = job->count;
    while (filled > 0 && job->lines[filled - 1].length == 0)
        filled--;
    job->written_rows = filled > 0 ? job->into->rows + filled : job->written_rows;
    while (filled > 0 && is_empty(&job->lines[filled - 1]))
        filled--;
    if (filled > 0) {
        job->filled_rows = job->into->rows + filled;
        bool totals = looks_like_totals(job, &job->lines[filled - 1]) &&
                      !looks_like_totals(job, &job->lines[0]);
        job->totals_line = totals ? job->lines[filled - 1].line : 0;
    }
    if (!job->mark &&
        !dialect_mark(job->from, job->lines, job->count, job->format.numbers, &job->mark, error))
        return false;
    job->format.mark = (char)(job->mark ? job->mark : '.');
    if (!make_room(job, error) || !(job->labels = reserve(job->count, sizeof(cell), error)))
        return false;
    bool done = parse_rows(job, error);
    free(job->labels);
    job->into->rows += job->count;
    return done;
}

static bool read_windows(reading *job, hebb_error *error)
{
    table *from = job->from;
    for (size_t first = from->first_record; from->text.count > 0; first = 0)
        if (!read_window(job, first, error) || !records_next(&from->text, error))
            return false;
    job->into->rows = job->filled_rows;
    job->into->trailing = job->written_rows - job->filled_rows;
    if (job->room.failed)
        return FAIL(error, "%s: out of memory", from->path);
    if (job->filled_rows == 0)
        return REFUSE(error, "%s: there are no rows of data below the header", from->path);
    if (job->totals_line)
        return REFUSE(error,
                      "%s:%zu: the last row looks like a total or an average of the others; "
                      "delete it or start it with #, or move it up if it is a sample",
                      from->path, job->totals_line);
    if (job->hidden > 0)
        notes_add(from->notes, "%s:%zu: skipped %zu row%s with # in front, from here on",
                  from->path, job->first_hidden, job->hidden, plural(job->hidden));
    return true;
}

bool text_read(table *self, const table_request *request, table_rows *into, hebb_error *error)
{
    reading *job = allocate(1, sizeof *job + self->width * sizeof(bool), error);
    if (!job)
        return false;
    bool *numbers = (bool *)(job + 1);
    size_t count = request->count - (request->labels != nullptr);
    for (size_t c = 0; c < count; c++)
        numbers[request->columns[c]] = true;
    job->from = self;
    job->into = into;
    job->format = (row_format){.from = self, .request = request, .numbers = numbers};
    job->format.label_column = request->labels ? request->columns[count] : SIZE_MAX;
    bool done = read_windows(job, error);
    cells_free(&job->room);
    free(job);
    return done;
}
