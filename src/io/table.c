/* Tells the two formats of table apart by their first bytes. */
#include "io/table.h"
#include "io/npy.h"
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool table_open(table *self, const char *path, header_choice header, const char *missing,
                notes *skipped, hebb_error *error)
{
    *self = (table){.path = path, .notes = skipped, .missing = missing};
    self->marker = missing ? marker_value(missing) : NAN;
    self->file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (self->file < 0 || fstat(self->file, &status) != 0)
        return REFUSE(error, "%s: %s", path, strerror(errno));
    self->file_bytes = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    char magic[sizeof NPY_MAGIC - 1];
    if (pread(self->file, magic, sizeof magic, 0) == sizeof magic &&
        memcmp(magic, NPY_MAGIC, sizeof magic) == 0)
        return npy_open(self, error);
    self->text = (record_reader){.path = path, .file = self->file, .size = self->file_bytes};
    return text_open(self, header, error);
}

void table_close(table *self)
{
    if (self->file >= 0)
        close(self->file);
    records_free(&self->text);
    free(self->names);
    free(self->numeric);
}

bool table_read(table *self, const table_request *request, table_rows *into, hebb_error *error)
{
    *into = (table_rows){.columns = request->count};
    return self->array.kind ? npy_read(self, request, into, error)
                            : text_read(self, request, into, error);
}

void table_rows_free(table_rows *self)
{
    if (self->mapping)
        munmap(self->mapping, self->mapped_bytes);
    else
        free(self->values);
    free(self->lines);
}

void table_rows_compact(table_rows *self)
{
    if (!self->lines)
        return;
    size_t kept = 0, columns = self->columns;
    for (size_t r = 0; r < self->rows; r++) {
        if (row_is_empty(self, r))
            continue;
        memmove(self->values + kept * columns, self->values + r * columns,
                columns * sizeof(double));
        self->lines[kept++] = self->lines[r];
    }
    self->rows = kept;
}

bool is_marker(const table *self, cell text)
{
    return self->missing && strlen(self->missing) == text.length &&
           memcmp(self->missing, text.text, text.length) == 0;
}

bool suggests_decimal_commas(const table *self)
{
    bool found = self->separator == ';';
    for (size_t r = self->first_record; r < self->text.count && self->separator != ',' && !found;
         r++) {
        const record *line = &self->text.records[r];
        found = !is_comment(line) && memchr(line->text, ',', line->length);
    }
    return found;
}

place_text column_place(const table *self, size_t column)
{
    place_text place;
    const char *name = self->names && column < self->width ? self->names[column] : "";
    if (*name)
        snprintf(place.text, sizeof place.text, "column %zu (%s)", column + 1,
                 excerpt_of(name, strlen(name)).text);
    else
        snprintf(place.text, sizeof place.text, "column %zu", column + 1);
    return place;
}

place_text row_place(const table_rows *self, size_t row)
{
    place_text place;
    if (self->lines && self->lines[row])
        snprintf(place.text, sizeof place.text, ":%u", (unsigned)self->lines[row]);
    else
        snprintf(place.text, sizeof place.text, ": row %zu", row + 1);
    return place;
}

bool is_same_file(const char *one, const char *other)
{
    struct stat a, b;
    return strcmp(one, other) == 0 || (stat(one, &a) == 0 && stat(other, &b) == 0 &&
                                       a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}
