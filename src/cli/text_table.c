/* Aligned columns and wrapped paragraphs. */
#include "cli/text_table.h"

#include "core/memory.h"
#include "report/escape.h"
#include <stdarg.h>
#include <string.h>

constexpr size_t LINE_WIDTH = 96;

void text_table_add_row(text_table *self)
{
    self->rows++;
    self->columns = 0;
}

void text_table_put(text_table *self, const char *heading, const char *format, ...)
{
    snprintf(self->cells[0][self->columns], CELL_SIZE, "%s", heading);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->cells[self->rows][self->columns++], CELL_SIZE, format, arguments);
    va_end(arguments);
}

static size_t column_width(const text_table *self, size_t column)
{
    size_t width = 0;
    for (size_t row = 1; row <= self->rows; row++)
        width = larger(width, count_characters(self->cells[row][column]));
    return width ? larger(width, count_characters(self->cells[0][column])) : 0;
}

void text_table_print(const text_table *self, FILE *to)
{
    for (size_t row = 0; row <= self->rows; row++) {
        size_t gap = 2;
        for (size_t column = 0; column < self->columns; column++) {
            size_t width = column_width(self, column);
            if (width == 0)
                continue;
            const char *cell = *self->cells[row][column] ? self->cells[row][column] : "-";
            fprintf(to, "%*s%s", (int)gap, "", cell);
            gap = width - count_characters(cell) + 2;
        }
        fputc('\n', to);
    }
}

void print_wrapped(FILE *to, const char *text)
{
    for (size_t used = 0; *text; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        const char *gap = used ? " " : "";
        if (used && used + 1 + length > LINE_WIDTH) {
            gap = "\n  ";
            used = 1;
        }
        fprintf(to, "%s%.*s", gap, (int)length, text);
        used += (used > 0) + length;
        text += length;
    }
    fputc('\n', to);
}
