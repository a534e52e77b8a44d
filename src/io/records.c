/* Finds where records end: at LF, CR or both, unless inside quotes. */
#include "io/records.h"
#include "core/memory.h"
#include "io/npy.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

constexpr size_t WINDOW_BYTES = 2 << 20;
constexpr size_t MAX_RECORDS = 1 << 16; /* in a window */
constexpr size_t MIN_RECORDS = 8;       /* enough to see a header and some rows, however wide */

static bool starts_with(const char *text, size_t length, const char *prefix)
{
    return length >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

bool is_comment(const record *line)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    size_t indent = strspn(line->text, " ");
    if (indent >= line->length || line->text[indent] != '#')
        return false;
    for (size_t k = 0; k < COUNT_OF(errors); k++)
        if (starts_with(line->text + indent, line->length - indent, errors[k]))
            return false;
    return true;
}

bool is_empty(const record *line)
{
    return strspn(line->text, " \t,;|\"") >= line->length;
}

static bool check_start(record_reader *self, hebb_error *error)
{
    static const char *const packed[] = {"PK\3\4", "\x1f\x8b", "\xfd\x37zXZ", "\xd0\xcf\x11\xe0",
                                         "PAR1",   "\x89HDF",  "MATLAB 5.0"};
    const char *text = self->buffer;
    for (size_t k = 0; k < COUNT_OF(packed); k++)
        if (starts_with(text, self->filled, packed[k]) && memchr(text, 0, self->filled))
            return REFUSE(error,
                          "%s: this is a workbook, an archive or another binary file; unpack it, "
                          "or save it as CSV or .npy",
                          self->path);
    if (starts_with(text, self->filled, "\xff\xfe") ||
        starts_with(text, self->filled, "\xfe\xff") || memchr(text, 0, smaller(self->filled, 4)))
        return REFUSE(error, "%s:1: this is not UTF-8 text, and may be UTF-16; save it as UTF-8",
                      self->path);
    if (starts_with(text, self->filled, NPY_MAGIC))
        return REFUSE(error, "%s: a .npy array must be a file, not a pipe", self->path);
    if (starts_with(text, self->filled, "\xef\xbb\xbf"))
        self->used = 3;
    return true;
}

static bool refill(record_reader *self, size_t capacity, hebb_error *error)
{
    bool first = !self->buffer;
    if (first || capacity > self->capacity) {
        char *wider = realloc(self->buffer, capacity + 1);
        self->buffer = wider ? wider : self->buffer;
        free(self->records);
        self->records = reserve(smaller(MAX_RECORDS, capacity), sizeof(record), error);
        if (!wider || !self->records)
            return FAIL(error, "%s: out of memory", self->path);
        self->capacity = capacity;
    }
    self->filled -= self->used;
    memmove(self->buffer, self->buffer + self->used, self->filled);
    self->used = 0;
    while (!self->ended && self->filled < self->capacity) {
        ssize_t got = read(self->file, self->buffer + self->filled, self->capacity - self->filled);
        if (got < 0)
            return REFUSE(error, "%s: %s", self->path, strerror(errno));
        self->filled += (size_t)got;
        self->ended = got == 0;
    }
    self->buffer[self->filled] = '\0';
    return !first || check_start(self, error);
}

/* Where the record at `start` ends, or `end` if it does not. Counts the line ends inside it. */
static char *record_end(char *start, char *end, size_t *breaks)
{
    bool plain = start[strspn(start, " ")] == '#', quoted = false;
    for (char *p = start; (p += strcspn(p, "\n\r\"")) < end; p++) {
        if (*p == '\n' || *p == '\r') {
            if (!quoted)
                return p;
            *breaks += *p == '\n' || p[1] != '\n';
        } else if (*p == '"' && quoted) {
            quoted = p[1] == '"';
            p += quoted;
        } else if (*p == '"') {
            quoted = !plain && (p == start || strchr(",;\t |", p[-1]));
        }
    }
    return end;
}

/* Lists the whole records in the buffer, and says how much of it they take. */
static size_t cut(record_reader *self, size_t *lines)
{
    char *start = self->buffer + self->used, *end = self->buffer + self->filled;
    *lines = self->lines;
    for (self->count = 0; start < end && self->count < MAX_RECORDS; self->count++) {
        size_t breaks = 0;
        char *stop = record_end(start, end, &breaks);
        if (!self->ended && end - stop < 2)
            break;
        self->records[self->count] = (record){start, (size_t)(stop - start), *lines + 1};
        *lines += breaks + 1;
        start = stop + (stop < end) + (stop[0] == '\r' && stop[1] == '\n');
    }
    return (size_t)(start - self->buffer);
}

bool records_next(record_reader *self, hebb_error *error)
{
    size_t window = self->size ? smaller(self->size + 4, WINDOW_BYTES) : WINDOW_BYTES;
    size_t capacity = larger(self->capacity, window), lines = 0, used = 0;
    for (bool enough = self->count == MAX_RECORDS;; enough = false) {
        if (!enough && !refill(self, capacity, error))
            return false;
        used = cut(self, &lines);
        if (self->ended || self->count >= MIN_RECORDS ||
            (self->count > 0 && capacity >= MAX_RECORD_BYTES))
            break;
        if (!enough && capacity >= MAX_RECORD_BYTES)
            return REFUSE(error,
                          "%s:%zu: the row is longer than the limit of %d MiB; "
                          "is a closing quote missing?",
                          self->path, lines + 1, MAX_RECORD_BYTES >> 20);
        capacity *= enough ? 1 : 2;
    }
    self->used = used;
    self->lines = lines;
    return true;
}

void records_free(record_reader *self)
{
    free(self->buffer);
    free(self->records);
}
